//! A line above a board that states its size.

use super::error::{Flaw, Parsed, quoted};
use super::{number, rows::words};

/// `4`, `4 3` or `4x3`. People write the width and the height in either order.
#[derive(Clone, Copy)]
pub(crate) struct SizeLine<'t> {
    line: &'t str,
    sides: (u64, u64),
}

impl<'t> SizeLine<'t> {
    pub fn parse(line: &'t str) -> Option<Self> {
        let parts = words(line).flat_map(|word| word.split(['x', 'X', '×']));
        // A side such as `-1` or `2.5` is 0, which fits no board.
        let side =
            |part: &str| number(part).or(part.parse().is_ok_and(f64::is_finite).then_some(0));
        let mut numbers = parts.filter(|part| !part.is_empty()).map(side);
        let first = numbers.next()??;
        let sides = (first, numbers.next().unwrap_or(Some(first))?);
        numbers.next().is_none().then_some(Self { line: line.trim(), sides })
    }

    pub fn cells(self) -> u64 {
        self.sides.0.saturating_mul(self.sides.1)
    }

    pub fn check(self, width: usize, height: usize) -> Parsed<'t, ()> {
        let (across, down) = (width as u64, height as u64);
        if [(across, down), (down, across)].contains(&self.sides) {
            return Ok(());
        }
        let found =
            format!("{}, which is neither a size nor a row of this board", quoted(self.line));
        Err(Flaw::new(self.line, found, format!("{width}x{height} or a whole row")))
    }
}

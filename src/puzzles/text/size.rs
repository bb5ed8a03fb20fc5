//! A line above a board that states its size.

use super::error::{Flaw, Parsed, quoted};
use super::marks::{has_open_bracket, is_bracket, words};
use super::number;
use super::rows::Row;

/// `4`, `4 3` or `4x3`. People write the width and the height in either order.
#[derive(Clone, Copy)]
pub(crate) struct SizeLine<'t> {
    line: &'t str,
    sides: (u64, u64),
}

impl<'t> SizeLine<'t> {
    #[inline]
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

    /// The line of `row`, unless that is within the brackets around a board.
    #[inline]
    pub fn of(row: &Row<'t>) -> Option<Self> {
        let is_apart = !row.is_in_brackets || row.line.contains(is_bracket);
        Self::parse(row.line).filter(|_| is_apart && !has_open_bracket(row.line))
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

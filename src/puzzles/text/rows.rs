//! Gathers a board's rows of cells, and reads the line above them that may state its size. Limits
//! keep them small, whatever the text holds.

use super::error::{Flaw, Parsed, quoted};
use super::marks::{has_open_bracket, is_bracket, words};
use super::memory::push;
use super::number;
use super::parts::Part;

/// The most rows that are gathered, and the most cells of each.
pub(crate) const MOST: usize = 512;

/// Cells that belong together. At least one of them is not empty.
#[derive(Clone)]
pub(crate) struct Row<'t> {
    /// The line that the row starts on.
    pub line: &'t str,
    pub cells: Vec<&'t str>,
    pub is_in_brackets: bool,
}

impl<'t> Row<'t> {
    pub fn filled(&self) -> impl Iterator<Item = &'t str> {
        self.cells.iter().copied().filter(|cell| !cell.is_empty())
    }

    /// How many empty cells it starts with.
    #[inline]
    pub fn margin(&self) -> usize {
        self.cells.iter().take_while(|cell| cell.is_empty()).count()
    }

    pub fn first(&self) -> &'t str {
        self.filled().next().unwrap_or(self.line)
    }
}

/// The rows of one board.
pub(crate) fn rows<'t>(parts: impl Iterator<Item = Part<'t>> + Clone) -> Parsed<'t, Vec<Row<'t>>> {
    let mut rows = Vec::new();
    for row in each_row(parts) {
        let row = row?;
        let at = row.first();
        push_row(&mut rows, row, at)?;
    }
    Ok(rows)
}

/// Joins `parts` into rows.
pub(crate) fn each_row<'t>(
    mut parts: impl Iterator<Item = Part<'t>> + Clone,
) -> impl Iterator<Item = Parsed<'t, Row<'t>>> + Clone {
    std::iter::from_fn(move || Some(row(parts.next()?, &mut parts)))
}

/// The row that begins with `first`, and may go on in the `next` parts.
#[inline]
fn row<'t>(first: Part<'t>, next: &mut dyn Iterator<Item = Part<'t>>) -> Parsed<'t, Row<'t>> {
    let mut row = Row { line: first.line, cells: Vec::new(), is_in_brackets: first.is_in_brackets };
    let parts = std::iter::successors(Some(first), |part| (!part.ends_row).then(|| next.next())?);
    for cell in parts.flat_map(Part::cells) {
        if row.cells.len() < MOST {
            push(&mut row.cells, cell, cell)?;
        } else if !cell.is_empty() {
            return Err(too_many(cell, "cells in a row"));
        }
    }
    Ok(row)
}

fn too_many<'t>(at: &'t str, what: &str) -> Flaw<'t> {
    Flaw::new(at, format!("more than {MOST} {what}"), "one board")
}

/// Adds a `row` that begins `at` some text, unless there are more than any board has.
pub(super) fn push_row<'t, T>(rows: &mut Vec<T>, row: T, at: &'t str) -> Parsed<'t, ()> {
    if rows.len() == MOST {
        return Err(too_many(at, "rows"));
    }
    push(rows, row, at)
}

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

    #[inline]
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

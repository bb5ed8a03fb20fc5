//! Joins rows of numbers into one list, unless they look like a table or like several lists.

use crate::puzzles::text::{self, Flaw, Parsed, Row};

const ONE_LIST: &str = "one list: on one line, in one pair of brackets, or one number to a line";

/// Whether `line` has one heading for each of that many `columns`.
pub(super) fn heads(line: &str, columns: usize) -> bool {
    text::words(line).count() == columns
}

/// The numbers so far, and enough about their rows to tell a list from a table.
#[derive(Default)]
pub(super) struct List<'t> {
    text: &'t str,
    has_lines: bool,
    last_line: Option<&'t str>,
    numbers: Vec<u64>,
    /// Rows in a run of equal length are kept as one, since a column may have millions.
    runs: Vec<Run<'t>>,
    is_finished: bool,
    has_break: bool,
}

struct Run<'t> {
    first_cell: &'t str,
    width: usize,
    rows: usize,
    is_in_brackets: bool,
}

impl<'t> List<'t> {
    pub fn new(text: &'t str, has_lines: bool) -> Self {
        Self { text, has_lines, ..Self::default() }
    }

    pub fn push(&mut self, row: &Row<'t>) -> Parsed<'t, ()> {
        if self.is_finished {
            return Err(Flaw::new(row.first(), "a second list", ONE_LIST));
        }
        let width = row.filled().count();
        let above = self.last_line.replace(row.line);
        if let Some(above) = above.filter(|&above| !std::ptr::eq(above, row.line)) {
            text::refuse_empty_row(above, row, self.text)?;
            self.has_break |= width > 1 && self.breaks_off(above, row);
        }
        // Empty cells after the last number are padding, and so are those left of a column.
        let margin = if width == 1 { row.margin() } else { 0 };
        for &cell in &row.cells[margin..margin + width] {
            let number = text::number(cell).ok_or_else(|| {
                let is_top = self.runs.is_empty() && self.has_lines;
                let advice = if is_top { text::title_advice(row) } else { "" };
                Flaw::quoting(cell, format!("a whole number from 0 to {}{advice}", u64::MAX))
            })?;
            self.numbers.push(number);
        }
        self.is_finished = row.is_closed && width > 1;
        let is_in_brackets = row.is_in_brackets;
        match self.runs.last_mut() {
            Some(run) if (run.width, run.is_in_brackets) == (width, is_in_brackets) => {
                run.rows += 1
            }
            _ => self.runs.push(Run { first_cell: row.first(), width, rows: 1, is_in_brackets }),
        }
        Ok(())
    }

    /// Whether `above` ends as a line of a wrapped list would not: with no comma, or with a gap.
    fn breaks_off(&self, above: &str, row: &Row) -> bool {
        let content = above.trim();
        content.contains(text::is_delimiter) && !content.ends_with(text::is_delimiter)
            || text::skipped(above, row, self.text).next().is_some()
    }

    pub fn finish(mut self, heading: Option<&str>) -> Parsed<'t, Vec<u64>> {
        let Some((top, below)) = self.runs.split_first() else { return Ok(self.numbers) };
        let others = self.numbers.len() - 1;
        let counts_the_others = self.numbers[0] == others as u64 && others > 0;
        let flaw = |found: &str, expected: &str| Err(Flaw::new(top.first_cell, found, expected));
        match (top.width, top.rows, below) {
            _ if top.is_in_brackets => {
                if let Some(outside) = below.iter().find(|run| !run.is_in_brackets) {
                    return Err(Flaw::new(outside.first_cell, "a second list", ONE_LIST));
                }
            }
            (1, 1, [_, ..]) if counts_the_others => _ = self.numbers.remove(0),
            (1, 1, [_, ..]) => {
                let expected = format!("the count of the numbers below, which is {others}");
                return Err(Flaw::quoting(top.first_cell, expected));
            }
            (1, _, []) if counts_the_others && !heading.is_some_and(|line| heads(line, 1)) => {
                return flaw(
                    "a number that may be the first jump or the count of the others",
                    "a one-word heading above the first jump, or the list on one line",
                );
            }
            (1, _, [wider, ..]) => {
                return Err(Flaw::new(wider.first_cell, "several numbers in a column", ONE_LIST));
            }
            (_, _, [Run { width: 1, rows: 2.., .. }, ..]) => {
                return flaw("several numbers in a column", ONE_LIST);
            }
            (width @ 2.., 2.., []) if self.is_table(width, heading) => {
                return flaw(&format!("a table of {width} columns"), ONE_LIST);
            }
            _ => {}
        }
        Ok(self.numbers)
    }

    /// Whether rows of one width are columns side by side, rather than a list that wraps.
    fn is_table(&self, width: usize, heading: Option<&str>) -> bool {
        let first_column = self.numbers.iter().step_by(width);
        let is_numbered = |from: u64| first_column.clone().zip(from..).all(|(&a, b)| a == b);
        let has_headings = heading.is_some_and(|line| heads(line, width));
        width == 2 || self.has_break || has_headings || is_numbered(0) || is_numbered(1)
    }
}

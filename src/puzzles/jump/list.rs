//! Joins rows of numbers into one list, unless they look like a table or like several lists.

use crate::puzzles::text::{self, Flaw, Parsed, Part};

const ONE_LIST: &str = "one list: on one line, in one pair of brackets, or one number to a line";

/// Whether `line` has one heading for each of that many `columns`.
#[inline]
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
    row: Option<OpenRow<'t>>,
    /// The first three runs of like rows, which are enough to tell the shape.
    runs: Vec<LikeRows<'t>>,
    is_finished: bool,
    has_break: bool,
}

/// The row that is being read.
struct OpenRow<'t> {
    line: &'t str,
    first_cell: &'t str,
    width: usize,
    /// Its first empty cell.
    gap: Option<&'t str>,
}

struct LikeRows<'t> {
    first_cell: &'t str,
    width: usize,
    rows: usize,
    is_in_brackets: bool,
}

impl<'t> List<'t> {
    pub fn new(text: &'t str, has_lines: bool) -> Self {
        Self { text, has_lines, ..Self::default() }
    }

    #[inline]
    pub fn push(&mut self, part: Part<'t>) -> Parsed<'t, ()> {
        let line = part.line;
        let mut row =
            self.row.take().unwrap_or(OpenRow { line, first_cell: line, width: 0, gap: None });
        for cell in part.cells() {
            if cell.is_empty() {
                row.gap.get_or_insert(cell);
                continue;
            } else if row.width == 0 {
                row.first_cell = cell;
                self.begin_row(&row, part.is_in_brackets)?;
            }
            // Empty cells after the last number are padding, and so are those left of a column.
            let cell = row.gap.filter(|_| row.width > 0).unwrap_or(cell);
            let number = text::number(cell).ok_or_else(|| {
                let is_top = self.runs.is_empty() && self.has_lines;
                let advice = if is_top { text::title_advice(row.line) } else { "" };
                Flaw::quoting(cell, format!("a whole number from 0 to {}{advice}", u64::MAX))
            })?;
            text::push(&mut self.numbers, number, cell)?;
            row.width += 1;
        }
        if part.ends_row {
            self.end_row(&row, part);
        } else {
            self.row = Some(row);
        }
        Ok(())
    }

    #[inline]
    fn begin_row(&self, row: &OpenRow<'t>, is_in_brackets: bool) -> Parsed<'t, ()> {
        let is_outside = !is_in_brackets && self.runs.first().is_some_and(|top| top.is_in_brackets);
        if self.is_finished || is_outside {
            return Err(Flaw::new(row.first_cell, "a second list", ONE_LIST));
        }
        let above = self.last_line.filter(|_| !is_in_brackets);
        above.map_or(Ok(()), |above| text::refuse_empty_row(above, row.line, self.text))
    }

    #[inline]
    fn end_row(&mut self, &OpenRow { line, first_cell, width, .. }: &OpenRow<'t>, last: Part<'t>) {
        let Part { is_in_brackets, is_closed, .. } = last;
        if let Some(above) = self.last_line.replace(line).filter(|&at| !std::ptr::eq(at, line)) {
            self.has_break |= width > 1 && self.breaks_off(above, line);
        }
        self.is_finished = is_closed && width > 1;
        match &mut self.runs[..] {
            [.., run] if (run.width, run.is_in_brackets) == (width, is_in_brackets) => {
                run.rows += 1
            }
            [_, _, _] => {}
            _ => self.runs.push(LikeRows { first_cell, width, rows: 1, is_in_brackets }),
        }
    }

    /// Whether `above` ends as a line of a wrapped list would not: with no comma, or with a gap.
    #[inline]
    fn breaks_off(&self, above: &str, line: &str) -> bool {
        let content = above.trim();
        content.contains(text::is_delimiter) && !content.ends_with(text::is_delimiter)
            || text::skipped(above, line, self.text).next().is_some()
    }

    #[inline]
    pub fn finish(mut self, heading: Option<&str>) -> Parsed<'t, Vec<u64>> {
        let Some((top, below)) = self.runs.split_first() else { return Ok(self.numbers) };
        let others = self.numbers.len() - 1;
        let counts_the_others = self.numbers[0] == others as u64 && others > 0;
        let flaw =
            |found: &str, expected| Err(Flaw::new(top.first_cell, found.to_owned(), expected));
        match (top.width, top.rows, below) {
            _ if top.is_in_brackets => {}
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
            (_, _, [LikeRows { width: 1, rows: 2.., .. }, ..]) => {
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
    #[inline]
    fn is_table(&self, width: usize, heading: Option<&str>) -> bool {
        let first_column = self.numbers.iter().step_by(width);
        let is_numbered = |from: u64| first_column.clone().zip(from..).all(|(&a, b)| a == b);
        let has_headings = heading.is_some_and(|line| heads(line, width));
        width == 2 || self.has_break || has_headings || is_numbered(0) || is_numbered(1)
    }
}

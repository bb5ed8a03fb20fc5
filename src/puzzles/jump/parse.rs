//! Reads a jump line from text.

use std::str::FromStr;

use super::JumpLine;
use crate::puzzles::text::{self, Flaw, ParseError, Parsed, Row};

const MAX_TITLE_CELLS: usize = 64;
const ONE_LIST: &str = "one list: on one line, in one pair of brackets, or one number to a line";

/// Reads a list in any of the [usual forms](crate::guide::command#file-formats).
impl FromStr for JumpLine {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        numbers(text).map(Self::new).map_err(|flaw| flaw.place_in(text))
    }
}

fn numbers(text: &str) -> Parsed<'_, Vec<u64>> {
    let mut lines = text::lines(text, text::comment_start).peekable();
    let mut heading = None;
    // Below a column's heading, a word is a damaged number.
    while let Some(&line) = lines.peek().filter(|_| !heads_column(heading)) {
        match lines.clone().nth(1) {
            Some(next) if is_title(line, next, heading.is_none()) => heading = lines.next(),
            _ => break,
        }
    }
    if lines.peek().is_none() {
        return Err(Flaw::at_end_of(text, "a list of numbers"));
    }
    if let Some(gap) = text.lines().map(str::trim).find(|&line| line == "\"\"") {
        return Err(Flaw::quoting(&gap[..0], "a number"));
    }
    lines.clone().try_for_each(refuse_split_number)?;
    let mut list = List { text, has_lines: lines.clone().nth(1).is_some(), ..List::default() };
    text::each_row(lines, |row| list.push(&row))?;
    list.finish(heading)
}

fn heads_column(heading: Option<&str>) -> bool {
    heading.is_some_and(|line| text::words(line).count() == 1)
}

/// Whether `line` cannot be the start of the list, damaged.
fn is_title(line: &str, next: &str, is_first: bool) -> bool {
    let cells = Vec::from_iter(text::words(line).take(MAX_TITLE_CELLS));
    let is_list = |pair: &[&str]| pair.iter().all(|cell| text::number(cell).is_some());
    if text::is_never_title(line) || cells.windows(2).any(is_list) {
        return false;
    }
    let words = cells.iter().filter(|cell| text::has_word(cell)).count();
    let numbers = cells.iter().filter_map(|cell| text::number(cell)).count();
    if words == 0 || numbers == 0 {
        return words > 0;
    }
    // "Level 2 of 9" is a title, but "about 2" may top a column, and "one 2 4" a wrapped list.
    let could_be_row = match text::words(next).take(MAX_TITLE_CELLS).count() {
        1 if words_are_numbers(next) => !is_first || !cells[0].starts_with(char::is_uppercase),
        length => length == cells.len() && words_are_numbers(next),
    };
    numbers <= words + 1 && text::number(cells[0]).is_none() && !could_be_row
}

fn words_are_numbers(line: &str) -> bool {
    text::words(line).take(MAX_TITLE_CELLS).all(|cell| text::number(cell).is_some())
}

/// In `1,5;2`, `1'000` and `7,"1,500"`, what would part two numbers may be within one.
fn refuse_split_number(line: &str) -> Parsed<'_, ()> {
    let has_digits_around = |field: &str, mark: char| {
        let is_digits = |part: &str| part.parse::<u64>().is_ok();
        field.split_once(mark).is_some_and(|(left, right)| is_digits(left) && is_digits(right))
    };
    let inside = line.trim_matches(text::is_punctuation);
    for mark in [',', '/', '\'', '’'].into_iter().filter(|&mark| line.contains(mark)) {
        // A mark that parts numbers stands between all of them.
        let mut gaps = inside.split(|symbol| !text::is_punctuation(symbol));
        let is_separator = text::is_delimiter(mark)
            && gaps
                .all(|gap| gap.is_empty() || gap.contains(mark) || gap.contains(text::is_bracket));
        let fields = line.split(|symbol| symbol != mark && text::is_punctuation(symbol));
        let within_quotes = line.split('"').skip(1).step_by(2).map(str::trim);
        let mut doubtful = fields.filter(|_| !is_separator).chain(within_quotes);
        if let Some(field) = doubtful.find(|field| has_digits_around(field, mark)) {
            return Err(Flaw::quoting(field, format!("a whole number with no {mark:?} in it")));
        }
    }
    Ok(())
}

/// The numbers so far, and enough about their rows to tell a list from a table.
#[derive(Default)]
struct List<'t> {
    text: &'t str,
    has_lines: bool,
    last_line: Option<&'t str>,
    numbers: Vec<u64>,
    /// Rows in a run of equal length are kept as one, since a column may have millions.
    runs: Vec<Run<'t>>,
    is_finished: bool,
    /// Whether a row ends as that of a wrapped list would not: with its comma missing, or a gap.
    has_break: bool,
}

struct Run<'t> {
    first_cell: &'t str,
    width: usize,
    rows: usize,
    is_in_brackets: bool,
}

impl<'t> List<'t> {
    fn push(&mut self, row: &Row<'t>) -> Parsed<'t, ()> {
        if self.is_finished {
            return Err(Flaw::new(row.first(), "a second list", ONE_LIST));
        }
        if let Some(above) = self.last_line.replace(row.line) {
            text::refuse_empty_row(above, row, self.text)?;
            let lacks_delimiter = above.trim().contains(text::is_delimiter)
                && !above.trim_end().ends_with(text::is_delimiter);
            self.has_break |=
                lacks_delimiter || text::skipped(above, row, self.text).next().is_some();
        }
        let width = row.filled().count();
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

    fn finish(mut self, heading: Option<&str>) -> Parsed<'t, Vec<u64>> {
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
            (1, _, []) if counts_the_others && !heads_column(heading) => {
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
        let has_headings = heading.is_some_and(|line| text::words(line).count() == width);
        width == 2 || self.has_break || has_headings || is_numbered(0) || is_numbered(1)
    }
}

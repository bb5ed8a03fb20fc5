//! Splits lines into rows of cells.

use super::error::{Flaw, Parsed};

const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];
/// Two of these in a row have an empty cell between them; two spaces do not.
const DELIMITERS: [char; 6] = [',', ';', '\t', '|', '│', '/'];
const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];

/// Cells that belong together. At least one of them is not empty.
#[derive(Clone)]
pub(crate) struct Row<'t> {
    /// The line that the row starts on.
    pub line: &'t str,
    pub cells: Vec<&'t str>,
    pub is_in_brackets: bool,
    /// Whether it ends at a closing bracket or within its line, rather than at a line break.
    pub is_closed: bool,
}

impl<'t> Row<'t> {
    pub fn filled(&self) -> impl Iterator<Item = &'t str> {
        self.cells.iter().copied().filter(|cell| !cell.is_empty())
    }

    /// How many empty cells it starts with.
    pub fn margin(&self) -> usize {
        self.cells.iter().take_while(|cell| cell.is_empty()).count()
    }

    pub fn first(&self) -> &'t str {
        self.filled().next().unwrap_or(self.line)
    }
}

pub(crate) fn is_bracket(symbol: char) -> bool {
    OPENING.contains(&symbol) || CLOSING.contains(&symbol)
}

pub(super) fn has_open_bracket(line: &str) -> bool {
    line.matches(OPENING).count() > line.matches(CLOSING).count()
}

pub(crate) fn is_delimiter(symbol: char) -> bool {
    DELIMITERS.contains(&symbol)
}

fn is_padding(symbol: char) -> bool {
    symbol.is_whitespace() || QUOTES.contains(&symbol) || symbol == '\u{200B}'
}

/// Whether `symbol` only stands around cells, and is never part of one.
pub(crate) fn is_punctuation(symbol: char) -> bool {
    !symbol.is_ascii_alphanumeric()
        && (is_padding(symbol) || is_bracket(symbol) || is_delimiter(symbol))
}

/// The cells of `text` that are not empty.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_punctuation).filter(|word| !word.is_empty())
}

pub(crate) fn rows<'t>(lines: impl IntoIterator<Item = &'t str>) -> Parsed<'t, Vec<Row<'t>>> {
    let mut rows = Vec::new();
    each_row(lines, |row| {
        rows.push(row);
        Ok(())
    })?;
    Ok(rows)
}

/// Calls `take` with each row. A row ends at a bracket, and at a line break unless it is within
/// two pairs of brackets.
pub(crate) fn each_row<'t>(
    lines: impl IntoIterator<Item = &'t str>,
    mut take: impl FnMut(Row<'t>) -> Parsed<'t, ()>,
) -> Parsed<'t, ()> {
    let mut open: Vec<&str> = Vec::new();
    let mut unfinished: Option<Row> = None;
    for line in lines {
        for piece in line.split_inclusive(is_bracket) {
            let (content, bracket) = piece.split_at(piece.trim_end_matches(is_bracket).len());
            let groups = groups(content);
            let is_closed = !bracket.is_empty() || groups.len() > 1;
            for group in groups {
                let is_in_brackets = !open.is_empty();
                let new = Row { line, cells: Vec::new(), is_in_brackets, is_closed };
                let mut row = Row { is_closed, ..unfinished.take().unwrap_or(new) };
                push_cells(group, &mut row.cells);
                if row.filled().next().is_none() {
                    continue;
                } else if is_closed || open.len() < 2 {
                    take(row)?;
                } else {
                    row.cells.pop_if(|cell| cell.is_empty());
                    unfinished = Some(row);
                }
            }
            if bracket.starts_with(OPENING) {
                open.push(bracket);
            } else if !bracket.is_empty() && open.pop().is_none() {
                return Err(Flaw::quoting(bracket, "an opening bracket before it"));
            }
        }
    }
    open.pop().map_or(Ok(()), |bracket| Err(Flaw::quoting(bracket, "a closing bracket after it")))
}

/// The rows within `text`: several for `1 2; 3 4`, where a delimiter parts equal groups of cells.
fn groups(text: &str) -> Vec<&str> {
    let split_by = |delimiter| {
        let groups = text.split(delimiter).filter(|group| words(group).next().is_some());
        let mut sizes = groups.clone().map(|group| words(group).count());
        let (first, second) = (sizes.next()?, sizes.next()?);
        (first > 1 && second == first && sizes.all(|size| size == first)).then(|| groups.collect())
    };
    let present = DELIMITERS.into_iter().filter(|&delimiter| text.contains(delimiter));
    present.filter_map(split_by).next().unwrap_or_else(|| vec![text])
}

fn push_cells<'t>(text: &'t str, cells: &mut Vec<&'t str>) {
    let is_delimited = text.contains(DELIMITERS);
    for field in text.split(DELIMITERS) {
        let count = cells.len();
        cells.extend(words(field));
        if cells.len() == count && is_delimited {
            cells.push(&field[..0]);
        }
    }
}

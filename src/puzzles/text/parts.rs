//! Finds the rows in lines. Nothing is stored, since a list may have millions of cells.

use super::error::{Flaw, Parsed};
use super::marks::{CLOSING, DELIMITERS, OPENING, is_bracket, words};
use super::stage::stage;

/// As much of a row as is on one line.
#[derive(Clone, Copy)]
pub(crate) struct Part<'t> {
    pub line: &'t str,
    text: &'t str,
    pub is_in_brackets: bool,
    /// Whether it ends at a bracket or within its line, rather than at a line break.
    pub is_closed: bool,
    pub ends_row: bool,
}

impl<'t> Part<'t> {
    /// Its cells, with the empty ones.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = &'t str> {
        let is_delimited = self.text.contains(DELIMITERS);
        let end = self.text.as_bytes().as_ptr_range().end;
        self.text.split(DELIMITERS).flat_map(move |field| {
            // After the last delimiter of a line, the cell is on the next line.
            let is_cut = !self.ends_row && field.as_bytes().as_ptr_range().end == end;
            let mut words = words(field);
            let first = words.next().or((is_delimited && !is_cut).then_some(&field[..0]));
            first.into_iter().chain(words)
        })
    }
}

/// The parts of each row that is not all empty. A row ends at a bracket, and at a line break
/// unless it is within two pairs of brackets.
pub(crate) fn parts<'t>(
    lines: impl Iterator<Item = &'t str> + Clone,
) -> Parsed<'t, impl Iterator<Item = Part<'t>> + Clone> {
    refuse_lone_bracket(lines.clone().flat_map(|line| line.matches(is_bracket)))?;
    let pieces = lines.flat_map(|line| line.split_inclusive(is_bracket).map(move |at| (line, at)));
    let (mut open, mut is_within_row) = (0, false);
    let parts = pieces.flat_map(move |(line, piece)| {
        let (content, depth) = (piece.trim_end_matches(is_bracket), open);
        open += usize::from(piece.ends_with(OPENING));
        open -= usize::from(piece.ends_with(CLOSING));
        let between_rows = row_delimiter(content);
        let is_closed = content.len() < piece.len() || between_rows.is_some();
        let (is_in_brackets, ends_row) = (depth > 0, is_closed || depth < 2);
        let (most, delimiter) = between_rows.map_or((1, ' '), |delimiter| (usize::MAX, delimiter));
        let texts = content.splitn(most, delimiter);
        let texts = texts.filter(move |text| most == 1 || words(text).next().is_some());
        texts.map(move |text| Part { line, text, is_in_brackets, is_closed, ends_row })
    });
    Ok(stage(parts.filter(move |part| {
        let is_kept = is_within_row || words(part.text).next().is_some();
        is_within_row = is_kept && !part.ends_row;
        is_kept
    })))
}

fn refuse_lone_bracket<'t>(brackets: impl Iterator<Item = &'t str> + Clone) -> Parsed<'t, ()> {
    let depths = brackets.scan(0, |depth: &mut isize, bracket| {
        *depth += if bracket.starts_with(OPENING) { 1 } else { -1 };
        Some((bracket, *depth))
    });
    let left_open = depths.clone().try_fold(0, |_, (bracket, depth)| match depth {
        ..0 => Err(Flaw::quoting(bracket, "an opening bracket before it")),
        _ => Ok(depth),
    })?;
    if left_open == 0 {
        return Ok(());
    }
    let unclosed = depths.filter(|&(at, depth)| depth == left_open && at.starts_with(OPENING));
    unclosed.last().map_or(Ok(()), |(at, _)| Err(Flaw::quoting(at, "a closing bracket after it")))
}

/// The `;` of `1 2; 3 4`: a delimiter that parts equal groups of cells.
#[inline]
fn row_delimiter(text: &str) -> Option<char> {
    words(text).nth(3)?;
    DELIMITERS.into_iter().filter(|&delimiter| text.contains(delimiter)).find(|&delimiter| {
        let sizes = text.split(delimiter).map(|group| words(group).count());
        let mut sizes = sizes.filter(|&size| size > 0);
        let (first, second) = (sizes.next(), sizes.next());
        first > Some(1) && second == first && sizes.all(|size| Some(size) == first)
    })
}

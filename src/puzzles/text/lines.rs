//! Splits text into lines, without their comments.

use super::error::{Flaw, Parsed, before};
use super::marks::{is_bracket, is_delimiter, is_punctuation, words};
use super::stage::stage;

/// The lines that hold something, each cut off at `//` or where `comment_start` says.
pub(crate) fn lines(
    text: &str,
    comment_start: impl Fn(&str) -> Option<usize> + Clone,
) -> impl Iterator<Item = &str> + Clone {
    let content = move |line| {
        let start = comment_start(line).filter(|&start| !starts_cell(line, start));
        &line[..start.unwrap_or(line.len())]
    };
    // Joined files have a byte-order mark in the middle, and DOS ends a file with Ctrl-Z.
    let lines = (text.split(['\n', '\r']).map(|line| line.trim_matches(['\u{FEFF}', '\x1A'])))
        .map(|line| line.split_once("//").map_or(line, |(content, _)| content))
        .map(content);
    stage(
        lines.filter(|line| {
            line.chars().any(|symbol| is_bracket(symbol) || !is_punctuation(symbol))
        }),
    )
}

/// Where a `#` comment starts, for puzzles that have no other use for that sign.
#[inline]
pub(crate) fn comment_start(line: &str) -> Option<usize> {
    let sign = line.find('#').filter(|&at| !line[..at].ends_with(|symbol| !is_punctuation(symbol)));
    is_markup(line).then_some(0).or(sign)
}

/// Whether `line` is a Markdown code fence or a spreadsheet's `sep=;`, which count as comments.
#[inline]
pub(crate) fn is_markup(line: &str) -> bool {
    let is_language = |name: &str| {
        name.is_empty() || name.starts_with(char::is_alphabetic) && !name.contains(is_punctuation)
    };
    let line = line.trim();
    let is_fence = line.starts_with("```") || line.starts_with("~~~");
    is_fence && is_language(line.trim_start_matches(['`', '~', ' ']))
        || line.contains('=')
            && words(line).map(|word| word.eq_ignore_ascii_case("sep=")).eq([true])
}

/// Whether a `#` at `start` begins what a spreadsheet writes for a failed formula, in any
/// language: `#REF!`, `#NV`, `###`. Taken for a comment, that would drop cells.
#[inline]
fn starts_cell(line: &str, start: usize) -> bool {
    let (left, rest) = line.split_at(start);
    if !rest.starts_with('#') {
        return false;
    }
    let (word, right) = rest.split_at(rest.find(is_punctuation).unwrap_or(rest.len()));
    let is_delimited = right.starts_with(|symbol| is_delimiter(symbol) || symbol == '"');
    if word.contains(char::is_lowercase) || word == "#" {
        return word != "#" && is_delimited && left.ends_with(is_delimiter);
    }
    let is_overflow = word.ends_with('#');
    let has_capitals = word.contains(char::is_uppercase);
    let is_last = right.is_empty();
    word.ends_with(['!', '?']) && word.contains(char::is_alphanumeric)
        || has_capitals && (is_delimited || is_last && word.chars().count() <= "#N/A".len())
        || is_overflow && (is_delimited || is_last && left.ends_with(is_delimiter))
}

/// The lines of `text` that were skipped between two others.
#[inline]
pub(crate) fn skipped<'t>(
    above: &str,
    below: &str,
    text: &'t str,
) -> impl Iterator<Item = &'t str> {
    let gap = before(below, text).get(before(above, text).len()..).unwrap_or_default();
    let ending = if gap.contains('\n') { '\n' } else { '\r' };
    gap.split_inclusive(ending).skip(1).filter(move |line| line.ends_with(ending))
}

/// Refuses a spreadsheet's empty row between two others, since skipping it would move the rest.
/// Within brackets, such a line is only a separator.
#[inline]
pub(crate) fn refuse_empty_row<'t>(above: &str, below: &str, text: &'t str) -> Parsed<'t, ()> {
    let is_empty_row = |line: &&str| line.contains([',', ';']) && line.chars().all(is_punctuation);
    match skipped(above, below, text).find(is_empty_row) {
        Some(row) => Err(Flaw::new(row, "a row of empty cells", "none between the other rows")),
        None => Ok(()),
    }
}

//! Splits text into lines, without their comments.

use super::rows::{is_bracket, is_punctuation};

/// What spreadsheets write in place of a value. Taken for comments, they would drop a cell.
const FAILED_FORMULAS: [&str; 7] =
    ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"];

/// The lines that hold something, each cut off at `//` or where `comment_start` says.
pub(crate) fn lines(
    text: &str,
    comment_start: impl Fn(&str) -> Option<usize> + Clone,
) -> impl Iterator<Item = &str> + Clone {
    // Joined files have a byte-order mark in the middle, and DOS ends a file with Ctrl-Z.
    (text.split(['\n', '\r']).map(|line| line.trim_matches(['\u{FEFF}', '\x1A'])))
        .map(|line| line.split_once("//").map_or(line, |(content, _)| content))
        .map(move |line| &line[..comment_start(line).unwrap_or(line.len())])
        .filter(|line| line.chars().any(|symbol| is_bracket(symbol) || !is_punctuation(symbol)))
}

/// Where a `#` comment starts, for puzzles that have no other use for that sign.
pub(crate) fn comment_start(line: &str) -> Option<usize> {
    let start = line.find('#')?;
    let is_in_cell = line[..start].ends_with(|symbol| !is_punctuation(symbol));
    let is_formula = FAILED_FORMULAS.iter().any(|formula| line[start..].starts_with(formula));
    (!is_in_cell && !is_formula).then_some(start)
}

/// Whether `text` has three letters in a row, as a mistyped number hardly does.
pub(crate) fn has_word(text: &str) -> bool {
    let is_word = |run: &str| run.len() >= 3;
    text.split(|symbol: char| !symbol.is_alphabetic()).any(is_word)
}

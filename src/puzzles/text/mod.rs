//! What the puzzles' parsers share: text becomes lines, then rows, then cells.
//!
//! A *row* is cells that belong together, which brackets may spread over several lines; a *part* is
//! as much of a row as is on one line. A *flaw* is an error whose line and column are not yet
//! known.
//!
//! Every piece stays a slice of the original text, which is how a flaw finds its place. Only the
//! result grows with the text, and it grows in a way that can fail. Read `lines`, then `parts`.

mod batch;
mod decode;
mod error;
mod lines;
mod marks;
mod memory;
mod parts;
mod rows;
mod stage;
mod titles;

pub use decode::read_text;
pub use error::{ParseError, ParseErrorKind};

pub(super) use batch::{blocks, by_line, placed, puzzles};
pub(super) use error::{Flaw, Parsed, UNDECODED, before, line_breaks};
pub(super) use lines::{comment_start, is_markup, lines, refuse_empty_row, skipped};
pub(super) use marks::{is_bracket, is_delimiter, is_punctuation, words};
pub(super) use memory::{ensure_room, push};
pub(super) use parts::{Part, parts};
pub(super) use rows::{MOST, Row, SizeLine, each_row, rows};
pub(super) use titles::{count_titles, has_word, is_letter, is_stand_in, title_advice};

/// A whole number, also as a spreadsheet writes one. `1.000` may be a thousand, so it is none.
#[inline]
pub(super) fn number(cell: &str) -> Option<u64> {
    cell.strip_suffix(".0").or(cell.strip_suffix(".00")).unwrap_or(cell).parse().ok()
}

/// The length that most of the first few rows have, so that the odd row out gets the blame even if
/// it is the first. The longer one wins a tie.
#[inline]
pub(super) fn commonest(lengths: &[usize]) -> usize {
    let first_few = || lengths.iter().copied().take(16);
    let votes = |length| first_few().filter(|&other| other == length).count();
    first_few().max_by_key(|&length| (votes(length), length)).unwrap_or(0)
}

pub(super) fn cells(count: usize) -> String {
    if count == 1 { "1 cell".into() } else { format!("{count} cells") }
}

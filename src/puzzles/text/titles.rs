//! Tells the titles above a puzzle from its first row.
//!
//! Skipping a damaged row would silently change the puzzle, so any line that might be one is kept,
//! and the parser then refuses it.

use super::error::UNDECODED;
use super::marks::{has_open_bracket, words};

/// What programs and people put in a cell in place of its number.
const STAND_INS: &str = "nan null none nil inf true false undefined error \
    zero one two three four five six seven eight nine ten";

/// How many of `lines` are titles. `could_be_row` is the puzzle's own test of a line that has
/// words in it, given the line below. The last line is never a title.
pub(crate) fn count_titles<'t>(
    lines: impl Iterator<Item = &'t str> + Clone,
    mut could_be_row: impl FnMut(&'t str, &'t str) -> bool,
) -> usize {
    let is_title = |&(line, below): &(&'t str, &'t str)| {
        let is_failed_formula = words(line).next().is_some_and(|cell| cell.starts_with('#'));
        let has_letters = words(line).any(|cell| has_letter(cell) && !is_stand_in(cell));
        has_letters && !is_failed_formula && !has_open_bracket(line) && !could_be_row(line, below)
    };
    lines.clone().zip(lines.skip(1)).take_while(is_title).count()
}

/// Whether `cell` is a number gone wrong, such as `NaN`, `#REF!`, `Err:502` or the date `1-Jan`.
#[inline]
pub(crate) fn is_stand_in(cell: &str) -> bool {
    let is_code = |(left, right): (&str, &str)| {
        let [digits, letters] =
            if left.parse::<u64>().is_ok() { [left, right] } else { [right, left] };
        digits.parse::<u64>().is_ok() && letters.chars().count() <= 3
    };
    cell.starts_with('#')
        || cell.split_once(['-', ':', '.']).is_some_and(is_code)
        || STAND_INS.split(' ').any(|word| cell.eq_ignore_ascii_case(word))
}

/// Whether `symbol` is a letter, or may have been one in a legacy encoding.
pub(crate) fn is_letter(symbol: char) -> bool {
    symbol.is_alphabetic() || symbol == UNDECODED
}

/// A few lost characters on their own may have been dots or dashes. Many are a word in another
/// script.
#[inline]
fn has_letter(text: &str) -> bool {
    text.contains(char::is_alphabetic) || text.matches(UNDECODED).count() > 3
}

/// Whether `text` has a run of letters that takes three bytes, as a mistyped number hardly does.
#[inline]
pub(crate) fn has_word(text: &str) -> bool {
    // A lost letter counts as the two bytes of an accented one.
    let is_word = |run: &str| has_letter(run) && run.len() - run.matches(UNDECODED).count() >= 3;
    // What is lost between bare digits is more likely a space or a quote.
    let is_numbers =
        |cell: &str| cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic);
    let mut cells = words(text).filter(|cell| !is_stand_in(cell) && !is_numbers(cell));
    cells.any(|cell| cell.split(|symbol| !is_letter(symbol)).any(is_word))
}

/// How to get past a title, if `line` was taken for the first of several rows.
#[inline]
pub(crate) fn title_advice(line: &str) -> &'static str {
    let is_word = |cell: &str| cell.starts_with(char::is_alphabetic);
    if (words(line).next().is_some_and(is_word) || has_word(line)) && !has_open_bracket(line) {
        " (if this line is a title, start it with //)"
    } else {
        ""
    }
}

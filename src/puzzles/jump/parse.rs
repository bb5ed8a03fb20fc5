//! Reads a jump line from text.

use std::str::FromStr;

use super::JumpLine;
use super::list::{List, heads};
use crate::puzzles::text::{self, Flaw, ParseError, Parsed};

const MAX_TITLE_CELLS: usize = 64;

impl JumpLine {
    /// Reads a list from each line of `text`, one by one. It ends after an error.
    ///
    /// ```
    /// use fewest::puzzles::jump::JumpLine;
    ///
    /// let lengths = JumpLine::batch("1 2 4\n# a short one\n[1, 1]").map(|line| line.unwrap().numbers().len());
    /// assert!(lengths.eq([3, 2]));
    /// ```
    pub fn batch(text: &str) -> impl Iterator<Item = Result<Self, ParseError>> + Clone + Send {
        text::placed(
            text::lines(text, text::comment_start).map(|line| numbers(line).map(Self::of)),
            text,
        )
    }
}

/// Reads a list in any of the [usual forms](crate::guide::formats#puzzles).
impl FromStr for JumpLine {
    type Err = ParseError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, ParseError> {
        numbers(text).map(Self::of).map_err(|flaw| flaw.place_in(text))
    }
}

#[inline]
fn numbers(text: &str) -> Parsed<'_, Vec<u64>> {
    // A long list is often one line, and its clones then share the search for that line's end.
    let (mut lines, mut heading) = (text::lines(text, text::comment_start).peekable(), None);
    if lines.peek().is_none() {
        return Err(Flaw::at_end_of(text, "a list of numbers"));
    }
    let titles = text::count_titles(lines.clone(), |line, below| {
        let is_row = could_be_row(heading, line, below);
        heading = if is_row { heading } else { Some(line) };
        is_row
    });
    let lines = lines.skip(titles);
    let below_titles = &text[heading.map_or(0, |line| text::before(line, text).len())..];
    if let Some(gap) = below_titles.split(['\n', '\r']).map(str::trim).find(|&line| line == "\"\"")
    {
        return Err(Flaw::quoting(&gap[..0], "a number"));
    }
    lines.clone().try_for_each(refuse_split_number)?;
    let mut list = List::new(text, lines.clone().nth(1).is_some());
    text::parts(lines)?.try_for_each(|part| list.push(part))?;
    list.finish(heading)
}

/// Whether `line` could be the start of the list, damaged. `title` is the line above it.
#[inline]
fn could_be_row(title: Option<&str>, line: &str, below: &str) -> bool {
    // Below a column's heading, a word is a damaged number. A capital suggests a title instead.
    let is_in_column =
        title.is_some_and(|title| heads(title, 1) && !title.contains(may_be_capital));
    let cells = Vec::from_iter(text::words(line).take(MAX_TITLE_CELLS));
    let is_number = |cell: &&str| text::number(cell).is_some();
    let words = cells.iter().filter(|cell| text::has_word(cell)).count();
    let numbers = cells.iter().copied().filter(is_number).count();
    if is_in_column || words == 0 || cells.windows(2).any(|pair| pair.iter().all(is_number)) {
        return true;
    }
    // "Level 2 of 9" is a title, but "about 2" may top a column, and "one 2 4" a wrapped list.
    let below = Vec::from_iter(text::words(below).take(MAX_TITLE_CELLS));
    let is_like_below = below.iter().all(is_number)
        && match below.len() {
            1 => title.is_some() || !cells[0].starts_with(may_be_capital),
            length => length == cells.len(),
        };
    numbers > 0 && (numbers > words + 1 || is_number(&cells[0]) || is_like_below)
}

fn may_be_capital(symbol: char) -> bool {
    symbol.is_uppercase() || symbol == text::UNDECODED
}

/// In `1,5;2`, `1'000` and `7,"1,500"`, what would part two numbers may be within one.
#[inline]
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

//! The characters that draw a board, and telling a row of them from prose.

use std::error::Error;
use std::str::FromStr;

use crate::messages::messages;
use crate::puzzles::text::{UNDECODED, is_letter, is_markup, is_punctuation, words};

/// Letters that often draw a board, but mean different things to different people.
const DISPUTED: [char; 4] = ['o', 'O', 'x', 'X'];

/// The characters that stand for a peg, an empty cell and a cell off the board.
///
/// The default has those that people agree on: `P`, `*` or `●`; `.` or `○`; and `#`. Others parse
/// from two or three characters in that order, such as `xo` or `10-`. A letter's case counts only
/// where it tells two symbols apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbols {
    /// Each symbol, with the one that [`Board::from_rows`](super::Board::from_rows) has for it.
    meanings: Vec<(char, char)>,
}

/// Text that does not name [`Symbols`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InvalidSymbols;

messages! {
    InvalidSymbols,
    Self =>
        "expected two or three different characters (peg, empty, off the board), such as xo or xo-; \
         spaces, quotes, brackets and separators cannot be symbols",
}

impl Error for InvalidSymbols {}

impl Default for Symbols {
    #[inline]
    fn default() -> Self {
        Self { meanings: "P*●.○#".chars().zip("PPP..#".chars()).collect() }
    }
}

impl FromStr for Symbols {
    type Err = InvalidSymbols;

    #[inline]
    fn from_str(text: &str) -> Result<Self, InvalidSymbols> {
        let mut symbols: Vec<char> = text.chars().filter(|&symbol| symbol != ',').collect();
        if symbols.len() == 2 && !symbols.contains(&'#') {
            symbols.push('#');
        }
        let is_usable =
            |at: usize| !is_punctuation(symbols[at]) && !symbols[..at].contains(&symbols[at]);
        if !(2..=3).contains(&symbols.len()) || !(0..symbols.len()).all(is_usable) {
            return Err(InvalidSymbols);
        }
        Ok(Self { meanings: symbols.into_iter().zip("P.#".chars()).collect() })
    }
}

impl Symbols {
    /// `P`, `.` or `#`.
    #[inline]
    pub(super) fn meaning(&self, symbol: char) -> Option<char> {
        let exact = self.meanings.iter().find(|(known, _)| *known == symbol);
        let any_case =
            || self.meanings.iter().find(|(known, _)| known.eq_ignore_ascii_case(&symbol));
        exact.or_else(any_case).map(|&(_, meaning)| meaning)
    }

    /// What a message says that it expected.
    #[inline]
    pub(super) fn describe(&self) -> String {
        let kinds = [('P', "a peg"), ('.', "an empty cell"), ('#', "off the board")];
        let described = kinds.into_iter().filter_map(|(kind, name)| {
            let (symbol, _) = self.meanings.iter().find(|&&(_, meaning)| meaning == kind)?;
            Some(format!("{symbol:?} for {name}"))
        });
        described.collect::<Vec<_>>().join(", ")
    }

    #[inline]
    pub(super) fn is_foreign(&self, symbol: char) -> bool {
        self.meaning(symbol).is_none() && !is_punctuation(symbol)
    }

    /// Whether `symbol` is a letter that nobody draws a board with.
    #[inline]
    pub(super) fn is_plain_letter(&self, symbol: char) -> bool {
        is_letter(symbol) && self.is_foreign(symbol) && !DISPUTED.contains(&symbol)
    }

    /// Whether `line` could be a damaged row, or has a row before or after its words.
    #[inline]
    pub(super) fn could_be_row(&self, line: &str, below: &str) -> bool {
        let drawn = words(line).filter(|word| !word.contains(|c| self.is_foreign(c)));
        let width = |line| words(line).flat_map(str::chars).count();
        // Characters that were all lost in decoding can be told from a row only by their number.
        let is_lost_row = !line.contains(char::is_alphabetic) && width(line) == width(below);
        is_lost_row || !self.is_prose(line) || drawn.flat_map(str::chars).count() >= 2
    }

    /// Whether `text` is words, rather than a row with a few wrong characters in it.
    #[inline]
    fn is_prose(&self, text: &str) -> bool {
        let letters = text.chars().filter(|&symbol| self.is_plain_letter(symbol));
        let is_varied = letters.clone().min() != letters.clone().max() || text.contains(UNDECODED);
        let starts_as_row =
            words(text).next().is_some_and(|word| !word.contains(|c| self.is_foreign(c)));
        is_varied && !starts_as_row && letters.count() > self.count_in(text)
    }

    /// Where a comment starts. A line of nothing but symbols has none, nor has a damaged row.
    #[inline]
    pub(super) fn comment_start(&self, line: &str) -> Option<usize> {
        let is_foreign = |symbol| symbol != '#' && self.is_foreign(symbol);
        let drawn = &line[..line.find(is_foreign)?];
        if is_markup(line) {
            return Some(0);
        }
        let sign = drawn.rfind('#')?;
        let (before, after) = (line[..sign].trim_end_matches('#'), &line[sign + 1..]);
        let is_spaced_row =
            words(after).count() > 1 && words(after).all(|word| word.chars().count() == 1);
        let is_remark = after.starts_with([' ', '\t'])
            && !is_spaced_row
            && 2 * self.count_in(after) < words(after).flat_map(str::chars).count();
        let stands_apart = before.chars().last().is_none_or(is_punctuation);
        (stands_apart && (is_remark || self.is_prose(after))).then_some(before.len())
    }

    #[inline]
    fn count_in(&self, text: &str) -> usize {
        text.chars().filter(|&symbol| self.meaning(symbol).is_some()).count()
    }
}

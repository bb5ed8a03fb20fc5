//! Reads lines, numbers, and the blocks of rows that definitions and scramble files share.

use std::ops::RangeInclusive;

use super::pieces::{Piece, Set};
use crate::puzzles::text::{Flaw, Parsed};

/// The words that begin a statement. Inside a block, one shows that an `End` is missing.
pub(super) const KEYWORDS: [&str; 12] = [
    "Name",
    "Set",
    "Solved",
    "StartState",
    "Move",
    "MoveTransformation",
    "MoveSequence",
    "MoveAlias",
    "Illegal",
    "Scramble",
    "ScrambleState",
    "ScrambleAlg",
];

/// A line's first word, and the others.
pub(super) type Line<'t> = (&'t str, Words<'t>);

/// The words that are left of a line. It may have millions, so they are never all held.
#[derive(Clone)]
pub(super) struct Words<'t>(&'t str);

impl<'t> Iterator for Words<'t> {
    type Item = &'t str;

    #[inline]
    fn next(&mut self) -> Option<&'t str> {
        // Joined files have a byte-order mark in the middle, and DOS ends a file with Ctrl-Z.
        let is_gap = |symbol: char| symbol.is_whitespace() || ",\u{FEFF}\x1A".contains(symbol);
        let rest = self.0.trim_start_matches(is_gap);
        let word;
        (word, self.0) = rest.split_at(rest.find(is_gap).unwrap_or(rest.len()));
        (!word.is_empty()).then_some(word)
    }
}

/// The lines of a text that hold more than a comment.
#[derive(Clone)]
pub(super) struct Lines<'t>(std::str::Split<'t, [char; 2]>);

impl<'t> Lines<'t> {
    pub fn of(text: &'t str) -> Self {
        Self(text.split(['\n', '\r']))
    }

    /// The next line of the block that `opener` began, or `None` at its `End`.
    #[inline]
    pub fn in_block(&mut self, opener: &'t str) -> Parsed<'t, Option<Line<'t>>> {
        match self.next() {
            Some(("End", rest)) => exactly("End", rest, "").map(|[]| None),
            Some(line) if !KEYWORDS.contains(&line.0) => Ok(Some(line)),
            Some((next, _)) => {
                Err(Flaw::quoting(next, format!("End, to close the {opener} above")))
            }
            None => Err(Flaw::new(opener, format!("a {opener} that is never closed"), "its End")),
        }
    }
}

impl<'t> Iterator for Lines<'t> {
    type Item = Line<'t>;

    #[inline]
    fn next(&mut self) -> Option<Line<'t>> {
        self.0.find_map(|line| {
            let mut words = Words(line.split_once('#').map_or(line, |(content, _)| content));
            Some((words.next()?, words))
        })
    }
}

/// The `N` words after `first`, which `wanted` describes.
pub(super) fn exactly<'t, const N: usize>(
    first: &'t str,
    rest: impl Iterator<Item = &'t str>,
    wanted: &'static str,
) -> Parsed<'t, [&'t str; N]> {
    let rest = Vec::from_iter(rest.take(N + 1));
    rest[..].try_into().map_err(|_| match rest.get(N) {
        Some(extra) => Flaw::quoting(extra, "the end of the line"),
        None => Flaw::new(first, format!("too few words after {first}"), wanted),
    })
}

#[inline]
pub(super) fn number<'t>(
    word: &'t str,
    what: &str,
    range: RangeInclusive<usize>,
) -> Parsed<'t, usize> {
    let flaw = || Flaw::quoting(word, format!("{what} from {} to {}", range.start(), range.end()));
    word.parse().ok().filter(|number| range.contains(number)).ok_or_else(flaw)
}

#[inline]
pub(super) fn set_named<'t>(word: &'t str, sets: &[Set]) -> Parsed<'t, usize> {
    let known = sets.iter().position(|set| set.name == word);
    known.ok_or_else(|| Flaw::quoting(word, "the name of a set that Set has declared"))
}

/// What a block says of one set: a word for each place, and perhaps a second.
pub(super) struct Rows<'t> {
    pub set: usize,
    pub heading: &'t str,
    pub pieces: Vec<&'t str>,
    orientations: Vec<&'t str>,
    /// The number of the first piece.
    pub base: usize,
}

impl<'t> Rows<'t> {
    #[inline]
    pub fn orientation(&self, place: usize, set: &Set) -> Parsed<'t, u8> {
        let Some(word) = self.orientations.get(place) else { return Ok(0) };
        Ok(number(word, "an orientation", 0..=usize::from(set.orientations) - 1)? as u8)
    }

    /// The rows as a position, in which pieces may repeat and an orientation may be `?`.
    #[inline]
    pub fn position(&self, set: &Set) -> Parsed<'t, Vec<Piece>> {
        let piece = |(place, word)| {
            let number = number(word, "a piece", self.base..=u16::MAX.into())? + 1 - self.base;
            let orientation = match self.orientations.get(place) {
                Some(&"?") => (set.orientations == 1).then_some(0),
                _ => Some(self.orientation(place, set)?),
            };
            Ok(Piece { number: number as u32, orientation })
        };
        self.pieces.iter().copied().enumerate().map(piece).collect()
    }
}

/// Reads up to the `End` of the block that `opener` began.
#[inline]
pub(super) fn block<'t>(
    opener: &'t str,
    lines: &mut Lines<'t>,
    sets: &[Set],
) -> Parsed<'t, Vec<Rows<'t>>> {
    let base = usize::from(matches!(opener, "Solved" | "Move" | "Scramble"));
    let mut all: Vec<Rows> = Vec::new();
    while let Some((first, words)) = lines.in_block(opener)? {
        let is_row =
            first.starts_with(|symbol: char| symbol.is_ascii_digit() || "?-+".contains(symbol));
        if !is_row || words.clone().next().is_none() && sets.iter().any(|set| set.name == first) {
            let set = set_named(first, sets)?;
            let [] = exactly(first, words, "")?;
            if all.iter().any(|rows| rows.set == set) {
                return Err(Flaw::quoting(first, "each set only once in a block"));
            }
            all.push(Rows { set, heading: first, pieces: vec![], orientations: vec![], base });
            continue;
        }
        let rows = all.last_mut().filter(|rows| rows.orientations.is_empty());
        let rows = rows.ok_or_else(|| Flaw::new(first, "a row", "the name of a set, or End"))?;
        let words = [first].into_iter().chain(words);
        let (found, Set { name, places, .. }) = (words.clone().count(), &sets[rows.set]);
        if found != places.len() {
            let expected = format!("{}, one for each piece of {name}", places.len());
            return Err(Flaw::new(first, format!("a row of {found}"), expected));
        }
        *if rows.pieces.is_empty() { &mut rows.pieces } else { &mut rows.orientations } =
            words.collect();
    }
    match all.iter().find(|rows| rows.pieces.is_empty()) {
        Some(rows) => Err(Flaw::new(rows.heading, "a set with no rows", "a row of its pieces")),
        None => Ok(all),
    }
}

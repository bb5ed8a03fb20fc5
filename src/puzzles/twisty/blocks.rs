//! Reads numbers, and the blocks of rows that definitions and scramble files share.

use std::ops::RangeInclusive;

use super::lines::{Line, Lines, exactly};
use super::pieces::{Ignorable, Piece, Set};
use crate::puzzles::text::{Flaw, Parsed};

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
        orientation(self.words(place)[1], set)
    }

    /// What the two rows say of `place`. A row that is left out says 0.
    pub fn words(&self, place: usize) -> [&'t str; 2] {
        [self.pieces[place], self.orientations.get(place).unwrap_or(&"0")]
    }

    /// In a scramble: the piece in `place`, counted from 1, which may be a hint after a `?`.
    pub fn piece(&self, place: usize) -> Parsed<'t, Option<u32>> {
        hint(self.pieces[place]).map(|word| self.piece_number(word)).transpose()
    }

    /// The same for its orientation.
    pub fn hinted_orientation(&self, place: usize, set: &Set) -> Parsed<'t, Option<u8>> {
        match hint(self.words(place)[1]) {
            Some(word) => orientation(word, set).map(Some),
            None => Ok((set.orientations == 1).then_some(0)),
        }
    }

    fn piece_number(&self, word: &'t str) -> Parsed<'t, u32> {
        Ok((number(word, "a piece", self.base..=u16::MAX.into())? + 1 - self.base) as u32)
    }

    /// The rows of an `Ignore`.
    pub fn ignorable(&self) -> Parsed<'t, Vec<Ignorable>> {
        let is_set = |word| number(word, "a flag", 0..=1).map(|flag| flag == 1);
        let flags = |place| {
            let [piece, orientation] = self.words(place).map(is_set);
            Ok(Ignorable { piece: piece?, orientation: orientation? })
        };
        (0..self.pieces.len()).map(flags).collect()
    }

    /// The rows as a solved position, in which pieces may repeat and an orientation may be `?`.
    #[inline]
    pub fn position(&self, set: &Set) -> Parsed<'t, Vec<Piece>> {
        let piece = |(place, word)| {
            let number = self.piece_number(word)?;
            let orientation = match self.orientations.get(place) {
                Some(&"?") => (set.orientations == 1).then_some(0),
                _ => Some(self.orientation(place, set)?),
            };
            Ok(Piece { number, orientation })
        };
        self.pieces.iter().copied().enumerate().map(piece).collect()
    }
}

fn orientation<'t>(word: &'t str, set: &Set) -> Parsed<'t, u8> {
    Ok(number(word, "an orientation", 0..=usize::from(set.orientations) - 1)? as u8)
}

/// The number in `3` or `?3`.
fn hint(word: &str) -> Option<&str> {
    Some(word.strip_prefix('?').unwrap_or(word)).filter(|number| !number.is_empty())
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
    while let Some(Line { first, rest: words, .. }) = lines.in_block(opener)? {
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

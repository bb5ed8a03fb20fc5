//! Sets of pieces, the byte that stands for each piece, positions, and ways to rearrange them.

use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::ops::Range;

use crate::puzzles::text::{Flaw, Parsed};

/// Places whose pieces trade only among themselves.
///
/// A piece's byte is `orientation * oriented + kind`, so a twist adds to it and wraps around at
/// [`span`](Self::span). The kinds whose orientation is ignored have the bytes from there on.
#[derive(Clone, Debug)]
pub(super) struct Set {
    pub name: String,
    pub places: Range<usize>,
    pub orientations: u8,
    /// The number of each kind of piece, counted from 1. Those with an orientation come first.
    pub kinds: Vec<u32>,
    /// How many of them have one.
    pub oriented: u8,
    /// For each place, if the definition has an `Ignore` for this set.
    pub ignorable: Vec<Ignorable>,
}

/// What a scramble may ignore in one place.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ignorable {
    pub piece: bool,
    pub orientation: bool,
}

/// The number that all the pieces get that a scramble ignores. No file can give it.
pub(super) const IGNORED: u32 = u32::MAX;

/// A piece as a file gives it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Piece {
    pub number: u32,
    /// `None` for `?`.
    pub orientation: Option<u8>,
}

impl Set {
    /// Learns which kinds of piece it has, from its solved position.
    #[inline]
    pub fn learn_kinds<'t>(&mut self, pieces: &[Piece], at: &'t str) -> Parsed<'t, ()> {
        let mut is_oriented = BTreeMap::new();
        for &Piece { number, orientation } in pieces {
            if is_oriented.insert(number, orientation.is_some()) == Some(orientation.is_none()) {
                return Err(Flaw::new(
                    at,
                    "identical pieces of which only some have ?",
                    "all or none",
                ));
            }
        }
        self.kinds = is_oriented.keys().copied().collect();
        self.kinds.sort_by_key(|number| !is_oriented[number]);
        let oriented = is_oriented.values().filter(|&&is_oriented| is_oriented).count();
        let looks = self.kinds.len() + oriented * usize::from(self.orientations - 1);
        if looks > u8::MAX.into() {
            let found = format!("{looks} ways to fill a place of {}", self.name);
            return Err(Flaw::new(at, found, "at most 255 (kinds of piece times orientations)"));
        }
        self.oriented = oriented as u8;
        Ok(())
    }

    pub fn span(&self) -> u8 {
        self.oriented * self.orientations
    }

    pub fn is_unoriented(&self, number: u32) -> bool {
        self.kinds[self.oriented.into()..].contains(&number)
    }

    /// Its pieces in `position`. That of another puzzle may lack some.
    pub fn pieces_in(&self, position: &Position) -> Vec<Piece> {
        let bytes = position.0.get(self.places.clone()).unwrap_or_default();
        bytes.iter().filter_map(|&byte| self.decode(byte)).collect()
    }

    /// `None` if the set has no such piece, or if it needs an orientation and has none.
    pub fn encode(&self, piece: Piece) -> Option<u8> {
        let kind = self.kinds.iter().position(|&number| number == piece.number)? as u8;
        match kind.checked_sub(self.oriented) {
            Some(unoriented) => Some(self.span() + unoriented),
            None => Some(piece.orientation? * self.oriented + kind),
        }
    }

    /// `None` if the byte stands for no piece.
    pub fn decode(&self, byte: u8) -> Option<Piece> {
        let (kind, orientation) = match byte.checked_sub(self.span()) {
            Some(unoriented) => (self.oriented + unoriented, None),
            None => (byte % self.oriented, Some(byte / self.oriented)),
        };
        Some(Piece { number: *self.kinds.get(usize::from(kind))?, orientation })
    }
}

/// Where one place takes its piece from, and how far it twists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Source {
    pub from: u16,
    pub twist: u8,
    pub orientations: u8,
}

/// What a move does: a source for each place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Transform(pub Vec<Source>);

impl Transform {
    #[inline]
    pub fn identity(sets: &[Set]) -> Self {
        let stay = |set: &Set| {
            let orientations = set.orientations;
            set.places.clone().map(move |from| Source { from: from as u16, twist: 0, orientations })
        };
        Self(sets.iter().flat_map(stay).collect())
    }

    #[inline]
    pub fn then(&self, next: &Self) -> Self {
        Self(next.0.iter().map(|&last| self.before(last)).collect())
    }

    fn before(&self, last: Source) -> Source {
        let first = self.0[usize::from(last.from)];
        Source { twist: twisted(first.twist, last.twist, last.orientations), ..first }
    }

    #[inline]
    pub fn inverse(&self) -> Self {
        let mut inverse = self.clone();
        for (to, &Source { from, twist, orientations }) in (0..).zip(&self.0) {
            let twist = (orientations - twist) % orientations;
            inverse.0[usize::from(from)] = Source { from: to, twist, orientations };
        }
        inverse
    }

    #[inline]
    pub fn commutes_with(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(&own, &its)| self.before(its) == other.before(own))
    }

    /// What it does to `places` alone, which are in order, and trade only among themselves.
    #[inline]
    pub fn restricted(&self, places: &[usize]) -> Self {
        let rank = |place: u16| places.partition_point(|&other| other < place.into()) as u16;
        let sources = places.iter().map(|&place| self.0[place]);
        Self(sources.map(|source| Source { from: rank(source.from), ..source }).collect())
    }

    pub fn disturbs(&self, place: usize) -> bool {
        usize::from(self.0[place].from) != place || self.0[place].twist != 0
    }

    /// What it does to the bytes of a position, with the twists first.
    #[inline]
    pub fn changes(&self, sets: &[Set]) -> Vec<Change> {
        let places = sets.iter().flat_map(|set| set.places.clone().map(move |to| (set, to)));
        let change = |(set, to): (&Set, usize)| {
            let Source { from, twist, .. } = self.0[to];
            Change { to: to as u16, from, step: twist * set.oriented, span: set.span() }
        };
        let mut changes: Vec<_> = places.filter(|&(_, to)| self.disturbs(to)).map(change).collect();
        changes.sort_by_key(|change| change.step == 0);
        changes
    }
}

/// One place takes the byte of another, [`twisted`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    pub to: u16,
    pub from: u16,
    pub step: u8,
    pub span: u8,
}

/// `byte + step` modulo `span`, if `byte` is below `span`. With masks for branches, a loop over
/// this compiles to vector code.
#[inline(always)]
pub(super) fn twisted(byte: u8, step: u8, span: u8) -> u8 {
    let when = |condition: bool| u8::from(condition).wrapping_neg();
    let change = step.wrapping_sub(span & when(byte >= span.wrapping_sub(step)));
    byte.wrapping_add(change & when(byte < span))
}

pub(super) fn all_differ(pieces: &[Piece]) -> bool {
    let mut numbers = Vec::from_iter(pieces.iter().map(|piece| piece.number));
    numbers.sort_unstable();
    numbers.windows(2).all(|pair| pair[0] != pair[1])
}

pub(super) fn common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

/// Which piece is in each place, and which way round. [`Twisty::describe`](super::Twisty::describe)
/// spells it out.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Position(pub(super) SmallVec<[u8; 24]>);

/// A power of a move, such as `R2`. [`Twisty::name`](super::Twisty::name) gives its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Turn(pub(super) u16);

impl Position {
    #[inline]
    pub(super) fn of(bytes: &[u8]) -> Self {
        Self(SmallVec::from_slice(bytes))
    }

    pub(super) fn restricted(&self, places: &[usize]) -> Self {
        Self(places.iter().map(|&place| self.0[place]).collect())
    }

    #[inline]
    pub(super) fn after(&self, changes: &[Change]) -> Self {
        let mut next = self.clone();
        let (old, new) = (&self.0[..], &mut next.0[..]);
        for &Change { to, from, .. } in changes {
            new[usize::from(to)] = old[usize::from(from)];
        }
        for &Change { to, step, span, .. } in changes.iter().take_while(|change| change.step > 0) {
            new[usize::from(to)] = twisted(new[usize::from(to)], step, span);
        }
        next
    }
}

// A derived clone would copy one byte at a time.
impl Clone for Position {
    #[inline]
    fn clone(&self) -> Self {
        Self::of(&self.0)
    }
}

//! What no turn can change, whether or not the pieces all differ.
//!
//! An *orbit* is the places that one piece can reach. It keeps its pieces, and often something of
//! their orientations.

use super::definition::Definition;
use super::pieces::{Piece, Position, Transform, common_divisor};

pub(super) struct Orbit {
    pub set: usize,
    /// Each place, with the twist that a piece gains on some way from there to the first.
    places: Vec<(usize, usize)>,
    /// The twist that a piece can gain on a round trip is a multiple of this.
    piece_step: usize,
    /// So is, of this, what a turn adds to the orientations of the whole orbit.
    sum_step: usize,
    /// Whether it is one place that no turn twists.
    pub is_still: bool,
}

impl Orbit {
    #[inline]
    pub fn all(definition: &Definition, turns: &[&Transform]) -> Vec<Self> {
        let (mut orbits, mut twists) = (Vec::new(), vec![None; definition.solved.0.len()]);
        for (index, set) in definition.sets.iter().enumerate() {
            for first in set.places.clone() {
                if twists[first].is_none() {
                    let orientations = set.orientations.into();
                    orbits.push(Self::around(first, index, orientations, turns, &mut twists));
                }
            }
        }
        orbits
    }

    fn around(
        first: usize,
        set: usize,
        orientations: usize,
        turns: &[&Transform],
        twists: &mut [Option<usize>],
    ) -> Self {
        let (mut places, mut piece_step, mut done) = (vec![(first, 0)], orientations, 0);
        twists[first] = Some(0);
        while let Some(&(place, onward)) = places.get(done) {
            for source in turns.iter().map(|turn| turn.0[place]) {
                let (from, twist) = (usize::from(source.from), usize::from(source.twist) + onward);
                let known = *twists[from].get_or_insert_with(|| {
                    places.push((from, twist % orientations));
                    twist % orientations
                });
                piece_step = common_divisor(piece_step, twist.abs_diff(known));
            }
            done += 1;
        }
        let added = |turn: &&Transform| -> usize {
            places.iter().map(|&(place, _)| usize::from(turn.0[place].twist)).sum()
        };
        let sum_step = turns.iter().map(added).fold(orientations, common_divisor);
        let is_still = places.len() == 1 && piece_step == orientations;
        Self { set, places, piece_step, sum_step, is_still }
    }

    pub fn places(&self) -> impl Iterator<Item = usize> + Clone {
        self.places.iter().map(|&(place, _)| place)
    }

    /// In the order of its places. A position of another puzzle may lack some.
    pub fn pieces(&self, definition: &Definition, position: &Position) -> Vec<Piece> {
        let piece = |place| definition.sets[self.set].decode(*position.0.get(place)?);
        self.places().map_while(piece).collect()
    }

    /// It is the same for any two positions that turns lead between.
    #[inline]
    pub fn invariant(
        &self,
        definition: &Definition,
        position: &Position,
    ) -> impl PartialEq + use<> {
        let pieces = self.pieces(definition, position);
        let orientations = pieces.iter().map(|piece| piece.orientation.map(usize::from));
        let sum: Option<usize> = orientations.clone().sum();
        let brought_home = orientations.zip(&self.places).map(|(orientation, &(_, twist))| {
            orientation.map(|orientation| (orientation + twist) % self.piece_step)
        });
        let mut kinds = Vec::from_iter(pieces.iter().map(|piece| piece.number).zip(brought_home));
        kinds.sort_unstable();
        (kinds, sum.map(|sum| sum % self.sum_step))
    }
}

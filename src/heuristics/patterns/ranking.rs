//! Numbers the ways to put different pieces on different places.

use crate::model::DenseIndex;

/// More pieces have more orders than 64 bits can count.
const MOST_PIECES: usize = 20;
const MOST_PLACES: usize = 256;

/// Numbers partial permutations from 0, in lexicographic order and with no gaps.
///
/// A *placement* lists the place of each piece. Its rank is a [`dense_index`](crate::Puzzle::dense_index).
///
/// ```
/// use fewest::patterns::Ranking;
///
/// let ranking = Ranking::new(8, 3).unwrap();
/// assert_eq!(ranking.count(), 8 * 7 * 6);
/// assert_eq!(ranking.dense_index(&[0, 2, 1]).unwrap().index, 6);
/// assert_eq!(ranking.unrank(6), Some([0, 2, 1]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ranking {
    places: usize,
    pieces: usize,
    /// A piece's digit is its place, counted among those still free. This is what it is worth.
    weights: [usize; MOST_PIECES],
    count: usize,
}

impl Ranking {
    /// `None` if there are more than 256 places, more pieces than places, or more placements than
    /// a `usize` can count.
    pub fn new(places: usize, pieces: usize) -> Option<Self> {
        if places > MOST_PLACES || pieces > places {
            return None;
        }
        let (mut weights, mut count) = ([0; MOST_PIECES], 1_usize);
        for piece in (0..pieces).rev() {
            *weights.get_mut(piece)? = count;
            count = count.checked_mul(places - piece)?;
        }
        Some(Self { places, pieces, weights, count })
    }

    /// How many placements there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    /// The rank of `placement`, or `None` unless it gives each piece a place of its own.
    #[inline(always)]
    pub fn dense_index(&self, placement: &[u8]) -> Option<DenseIndex> {
        let is_free = |(piece, &place): (usize, &u8)| {
            usize::from(place) < self.places
                && placement[..piece].iter().all(|&other| other != place)
        };
        (placement.len() == self.pieces && placement.iter().enumerate().all(is_free))
            .then(|| DenseIndex { index: self.rank(placement), count: self.count })
    }

    /// As [`dense_index`](Self::dense_index), with no test: what is no placement gets a meaningless
    /// number. Entries beyond the pieces are ignored, so a longer array will do.
    #[inline(always)]
    pub fn rank(&self, placement: &[u8]) -> usize {
        let mut rank = 0_usize;
        for piece in 0..placement.len().min(MOST_PIECES) {
            let (place, weight) = (placement[piece], self.weights[piece]);
            let taken_below = placement[..piece].iter().filter(|&&other| other < place).count();
            let digit = usize::from(place).wrapping_sub(taken_below);
            rank = rank.wrapping_add(weight.wrapping_mul(digit));
        }
        rank
    }

    /// The placement of this `rank`, or `None` if there is none or the array is too short for it.
    /// A longer array goes on with the lowest places left.
    pub fn unrank<const N: usize>(&self, mut rank: usize) -> Option<[u8; N]> {
        if rank >= self.count || !(self.pieces..=MOST_PLACES).contains(&N) {
            return None;
        }
        let mut placement = [0; N];
        for (digit, &weight) in placement.iter_mut().zip(&self.weights[..self.pieces]) {
            (*digit, rank) = ((rank / weight) as u8, rank % weight);
        }
        // Each piece, from the last to the first, pushes the later ones past its place.
        for piece in (0..N).rev() {
            let place = placement[piece];
            placement[piece + 1..].iter_mut().for_each(|later| *later += u8::from(*later >= place));
        }
        Some(placement)
    }
}

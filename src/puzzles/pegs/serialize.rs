//! Moves and states as rows and columns, so that saved ones do not depend on the bitboards.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::bits::{self, Place, SIDE};
use super::{Move, State};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Move", expecting = "a move with `from` and `to`")]
struct Ends {
    from: (usize, usize),
    to: (usize, usize),
}

/// `from` and `to`, each a (row, column).
impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Ends { from: Move::from(*self), to: self.to() }.serialize(serializer)
    }
}

/// Refuses what is not a step or a jump on any board.
impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Ends { from, to } = Ends::deserialize(deserializer)?;
        let length = (from.0.abs_diff(to.0), from.1.abs_diff(to.1));
        match (length, Place::new(from), Place::new(to)) {
            ((0, 1 | 2) | (1 | 2, 0), Some(from), Some(to)) => Ok(Self { from, to }),
            _ => Err(Error::custom(format_args!("no peg can move from {from:?} to {to:?}"))),
        }
    }
}

/// The (row, column) of each peg, in reading order, counted from [`Board::corner`](super::Board::corner).
///
/// A state is eight bytes, which leaves it no room to say how its board is padded. On a board that
/// does not fit 8×8, the `n`th hole in reading order is written as `(n / 8, n % 8)`.
impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let pegs = bits::each(self.0).map(|peg| peg.trailing_zeros() as usize);
        // Compact formats need the length first.
        Vec::from_iter(pegs.map(|peg| (peg / SIDE, peg % SIDE))).serialize(serializer)
    }
}

//! Moves and states as rows and columns, so that saved ones do not depend on the bitboards.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::bits::{SIDE, at};
use super::moves::row_and_column;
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
        let fits = [from.0, from.1, to.0, to.1].iter().all(|&place| place < SIDE);
        match (from.0.abs_diff(to.0), from.1.abs_diff(to.1)) {
            (0, 1 | 2) | (1 | 2, 0) if fits => Ok(Self::between(at(from), at(to))),
            _ => Err(Error::custom(format_args!("no peg can move from {from:?} to {to:?}"))),
        }
    }
}

/// The (row, column) of each peg, in reading order.
impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let pegs = (0..64).map(row_and_column).filter(|&cell| self.0 & at(cell) != 0);
        // Compact formats need the length first.
        pegs.collect::<Vec<_>>().serialize(serializer)
    }
}

//! Finding the legal moves.

use std::fmt;

use super::bits::{SIDE, above, below, left_of, right_of};

/// A step or a jump. It prints as `jump 5,4 to 5,2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    from: u8,
    to: u8,
}

pub(super) fn row_and_column(cell: u8) -> (usize, usize) {
    (usize::from(cell) / SIDE, usize::from(cell) % SIDE)
}

impl Move {
    /// The (row, column) that the peg leaves.
    pub fn from(self) -> (usize, usize) {
        row_and_column(self.from)
    }

    /// The (row, column) where the peg lands.
    pub fn to(self) -> (usize, usize) {
        row_and_column(self.to)
    }

    /// Whether it removes the peg in between.
    pub fn is_jump(self) -> bool {
        matches!(self.from.abs_diff(self.to), 2 | 16)
    }

    /// The move between two bitboards of one cell each.
    pub(super) fn between(from: u64, to: u64) -> Self {
        Self { from: from.trailing_zeros() as u8, to: to.trailing_zeros() as u8 }
    }

    pub(super) fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.is_jump() { "jump" } else { "step" };
        let (from, to) = (self.from(), self.to());
        write!(f, "{kind} {},{} to {},{}", from.0, from.1, to.0, to.1)
    }
}

/// How far each kind of move takes a peg: jumps up, left, right and down, then steps.
const OFFSETS: [i8; 8] = [-16, -2, 2, 16, -8, -1, 1, 8];

/// The cells that each kind of move flips, for a peg on cell 0. Negative cells wrap around.
const FLIPS: [u64; 8] = {
    let mut flips = [0; 8];
    let mut kind = 0;
    while kind < 8 {
        let offset = OFFSETS[kind];
        let jumped = if kind < 4 { offset / 2 } else { offset };
        flips[kind] = 1 | 1_u64.rotate_left(offset as u32) | 1_u64.rotate_left(jumped as u32);
        kind += 1;
    }
    flips
};

/// Each move in order, with the cells that it flips.
pub(super) struct Moves {
    /// For each kind of move, the pegs that can make it.
    movers: [u64; 8],
    kind: usize,
    /// The pegs of the current kind that are still to come.
    pending: u64,
}

impl Moves {
    /// The moves of `pegs` into `holes`, with jumps going over `jumpable`.
    #[inline]
    pub fn new(pegs: u64, jumpable: u64, holes: u64, allows_steps: bool) -> Self {
        let steppers = if allows_steps { pegs } else { 0 };
        let movers = [
            pegs & below(jumpable & below(holes)),
            pegs & right_of(jumpable & right_of(holes)),
            pegs & left_of(jumpable & left_of(holes)),
            pegs & above(jumpable & above(holes)),
            steppers & below(holes),
            steppers & right_of(holes),
            steppers & left_of(holes),
            steppers & above(holes),
        ];
        Self { movers, kind: 0, pending: movers[0] }
    }
}

impl Iterator for Moves {
    type Item = (Move, u64);

    #[inline]
    fn next(&mut self) -> Option<(Move, u64)> {
        while self.pending == 0 {
            self.pending = *self.movers.get(self.kind + 1)?;
            self.kind += 1;
        }
        let from = self.pending.trailing_zeros();
        self.pending &= self.pending - 1;
        let to = (from as u8).wrapping_add_signed(OFFSETS[self.kind % 8]);
        Some((Move { from: from as u8, to }, FLIPS[self.kind % 8].rotate_left(from)))
    }
}

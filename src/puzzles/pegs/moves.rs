//! Finding the legal moves.

use std::fmt;

use super::bits::{Place, above, below, left_of, right_of};

/// A step or a jump. It prints as `jump 5,4 to 5,2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub(super) from: Place,
    pub(super) to: Place,
}

impl Move {
    /// The (row, column) that the peg leaves.
    pub fn from(self) -> (usize, usize) {
        self.from.row_and_column()
    }

    /// The (row, column) where the peg lands.
    pub fn to(self) -> (usize, usize) {
        self.to.row_and_column()
    }

    /// Whether it removes the peg in between.
    pub fn is_jump(self) -> bool {
        let (from, to) = (self.from(), self.to());
        from.0.abs_diff(to.0) + from.1.abs_diff(to.1) == 2
    }

    /// The move between two bits of a bitboard that has `corner` at its top left.
    #[inline]
    pub(super) fn between(corner: Place, from: u32, to: u32) -> Self {
        Self { from: corner.of_bit(from), to: corner.of_bit(to) }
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

/// Each move in order: the bit that its peg leaves, the bit where it lands, and the cells it flips.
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
    type Item = (u32, u32, u64);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        while self.pending == 0 {
            self.pending = *self.movers.get(self.kind + 1)?;
            self.kind += 1;
        }
        let from = self.pending.trailing_zeros();
        self.pending &= self.pending - 1;
        let to = from.wrapping_add_signed(OFFSETS[self.kind % 8].into());
        Some((from, to, FLIPS[self.kind % 8].rotate_left(from)))
    }
}

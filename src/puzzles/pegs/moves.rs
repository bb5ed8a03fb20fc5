//! Finding the legal moves.

use std::fmt;

use super::bits::{Place, SHIFTS};
use super::grid::{Grid, Listed, MAX_HOLES, MoveTable};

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

    /// The move between two bits of a board whose `table` counts from `corner`.
    #[inline(always)]
    pub(super) fn between(corner: Place, table: &MoveTable, from: u32, to: u32) -> Self {
        let place = |bit: u32| corner.plus(table.places[bit as usize % MAX_HOLES]);
        Self { from: place(from), to: place(to) }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.is_jump() { "jump" } else { "step" };
        let (from, to) = (self.from(), self.to());
        write!(f, "{kind} {},{} to {},{}", from.0, from.1, to.0, to.1)
    }
}

/// Each move in order: the bit that its peg leaves, the bit where it lands, and the cells it flips.
pub(super) struct Moves<'g> {
    table: &'g MoveTable,
    /// For each kind of move, the pegs that can make it.
    movers: [u64; 8],
    kind: usize,
    /// The pegs of the current kind that are still to come.
    pending: u64,
}

impl<'g> Moves<'g> {
    /// The moves of `pegs` into `holes`, with jumps going over `jumpable`.
    #[inline]
    pub fn new(grid: &'g Grid, pegs: u64, jumpable: u64, holes: u64, allows_steps: bool) -> Self {
        let (listed, cells) = (grid.listed(), [pegs, jumpable, holes]);
        let movers = match listed {
            None => movers(cells, allows_steps, |direction, cells| SHIFTS[direction](cells)),
            Some(listed) => listed_movers(listed, cells, allows_steps),
        };
        Self { table: grid.moves(), movers, kind: 0, pending: movers[0] }
    }
}

#[inline(always)]
fn movers(
    [pegs, jumpable, holes]: [u64; 3],
    allows_steps: bool,
    shift: impl Fn(usize, u64) -> u64,
) -> [u64; 8] {
    let (steppers, mut movers) = (if allows_steps { pegs } else { 0 }, [0; 8]);
    for direction in 0..4 {
        let before_a_hole = shift(3 - direction, holes);
        movers[direction] = pegs & shift(3 - direction, jumpable & before_a_hole);
        movers[4 + direction] = steppers & before_a_hole;
    }
    movers
}

#[cold]
fn listed_movers(listed: &Listed, cells: [u64; 3], allows_steps: bool) -> [u64; 8] {
    movers(cells, allows_steps, |direction, cells| listed.shift(direction, cells))
}

impl Iterator for Moves<'_> {
    type Item = (u32, u32, u64);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        while self.pending == 0 {
            self.pending = *self.movers.get(self.kind + 1)?;
            self.kind += 1;
        }
        let (from, kind) = (self.pending.trailing_zeros(), self.kind % 8);
        self.pending &= self.pending - 1;
        let bit = from as usize % MAX_HOLES;
        Some((from, self.table.landings[kind][bit].into(), self.table.flips[kind][bit]))
    }
}

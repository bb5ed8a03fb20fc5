//! The puzzle if pegs could share a cell, which needs no search.
//!
//! Then the order of moves does not matter, and a solution is a tree: each jump joins two groups
//! of pegs that have each been brought down to one. So the best for a group follows from the best
//! for its parts. No real solution is shorter, and on a sparse board it is nearly always real.

use super::bits::{self, SHIFTS, neighbours};
use crate::Cost;

/// The work grows as 3 to the power of the pegs, and as the square of the steps.
const MAX_PEGS: u32 = 11;
const MAX_STEPS: usize = 16;

/// A subset of the pegs, one bit each.
type PegSet = usize;

/// The cell that a peg leaves, and the cell where it lands.
type PlannedMove = (u64, u64);

pub(super) enum Relaxed {
    /// The moves of a shortest solution, in no useful order.
    Plan(Vec<PlannedMove>),
    BeyondLimit,
    /// Finding out would take longer than a search.
    Unknown,
}

#[inline]
pub(super) fn solve(pegs: u64, cells: u64, goal: u64, limit: Cost) -> Relaxed {
    let Some(spare) = limit.checked_sub(Cost::from(pegs.count_ones()) - 1) else {
        return Relaxed::BeyondLimit;
    };
    if pegs.count_ones() > MAX_PEGS {
        return Relaxed::Unknown;
    }
    let homes: Vec<u64> = bits::each(pegs).collect();
    let everyone = (1 << homes.len()) - 1;
    let mut endings =
        Endings { cells, ends: Vec::new(), fewest: vec![MAX_STEPS + 1; everyone + 1] };
    for steps in 0..=MAX_STEPS {
        if endings.add_step(&homes) & goal != 0 {
            let mut moves = Vec::new();
            endings.trace(everyone, steps, goal, &mut moves);
            return Relaxed::Plan(moves);
        } else if steps as Cost == spare {
            return Relaxed::BeyondLimit;
        }
    }
    Relaxed::Unknown
}

struct Endings {
    cells: u64,
    /// By steps allowed, then by group: the cells on which the group can end as one peg.
    ends: Vec<Vec<u64>>,
    /// By group: the fewest steps that let it end anywhere.
    fewest: Vec<usize>,
}

/// Each way to split `group` in two, once.
fn splits(group: PegSet) -> impl Iterator<Item = (PegSet, PegSet)> {
    let others = group & (group - 1);
    let parts =
        std::iter::successors(Some(others), move |part| Some(part.checked_sub(1)? & others));
    parts.take_while(|&part| part != 0).map(move |part| (part, group ^ part))
}

/// Where a peg on one of `a` and a peg on one of `b` can leave one, by either jumping the other.
fn landings(a: u64, b: u64) -> u64 {
    SHIFTS.iter().fold(0, |cells, shift| cells | shift(shift(a) & b | shift(b) & a))
}

impl Endings {
    /// Allows one step more, and returns where all the pegs together can end.
    #[inline]
    fn add_step(&mut self, homes: &[u64]) -> u64 {
        let steps = self.ends.len();
        let mut ends = vec![0; self.fewest.len()];
        match self.ends.last() {
            Some(before) => {
                ends = before.iter().map(|&at| at | neighbours(at) & self.cells).collect()
            }
            None => homes.iter().enumerate().for_each(|(peg, &home)| ends[1 << peg] = home),
        }
        self.ends.push(ends);
        for group in 1..self.fewest.len() {
            let landed = splits(group).fold(0, |landed, (a, b)| {
                self.shares(a, b, steps).fold(landed, |landed, (for_a, for_b)| {
                    landed | landings(self.ends[for_a][a], self.ends[for_b][b])
                })
            });
            self.ends[steps][group] |= landed & self.cells;
            if self.ends[steps][group] != 0 {
                self.fewest[group] = self.fewest[group].min(steps);
            }
        }
        self.ends[steps][self.fewest.len() - 1]
    }

    /// The ways to share `steps` between two groups so that each can end somewhere.
    fn shares(&self, a: PegSet, b: PegSet, steps: usize) -> impl Iterator<Item = (usize, usize)> {
        (self.fewest[a]..(steps + 1).saturating_sub(self.fewest[b]))
            .map(move |for_a| (for_a, steps - for_a))
    }

    /// Adds the moves that bring `group` down to one peg on `end`, which takes it `steps` steps.
    #[inline]
    fn trace(&self, group: PegSet, steps: usize, end: u64, moves: &mut Vec<PlannedMove>) {
        for (jumper, jumped) in splits(group).flat_map(|(a, b)| [(a, b), (b, a)]) {
            for (for_jumper, for_jumped) in self.shares(jumper, jumped, steps) {
                for shift in SHIFTS {
                    let over = shift(end) & self.ends[for_jumped][jumped];
                    let from = shift(over) & self.ends[for_jumper][jumper];
                    if from != 0 {
                        moves.push((from, end));
                        self.trace(jumper, for_jumper, from, moves);
                        return self.trace(jumped, for_jumped, over, moves);
                    }
                }
            }
        }
        if let Some(before) = steps.checked_sub(1) {
            let from = 1 << (neighbours(end) & self.ends[before][group]).trailing_zeros();
            moves.push((from, end));
            self.trace(group, before, from, moves);
        }
    }
}

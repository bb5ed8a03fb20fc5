//! How untidy a position is. Pegs that stay in one lump near the goal can mostly be cleared.

use super::bits::{self, SHIFTS, below, right_of};
use crate::Cost;

/// Scores a position by the length of the border around its pegs, and their distance from a goal.
#[derive(Clone, Debug)]
pub(super) struct Untidiness {
    /// What a peg scores on each cell, as one bitboard for each binary digit.
    digits: [u64; 5],
}

impl Untidiness {
    /// A peg scores 1 for each step to the nearest goal, and 1 for each side on the board's edge.
    #[inline]
    pub fn new(cells: u64, goals: u64) -> Self {
        let near = std::iter::successors(Some(goals), |&near| Some(near | bits::neighbours(near)));
        let beyond = near.map(|near| cells & !near).take_while(|&far| far != 0);
        let edges = SHIFTS.map(|shift| cells & !shift(cells));
        let mut digits = [0; 5];
        for mut carry in beyond.chain(edges) {
            for digit in &mut digits {
                (*digit, carry) = (*digit ^ carry, *digit & carry);
            }
        }
        Self { digits }
    }

    /// Each side that a peg shares with an empty cell scores 2 more.
    #[inline]
    pub fn of(&self, pegs: u64, cells: u64) -> Cost {
        let across = (pegs ^ right_of(pegs)) & cells & right_of(cells);
        let down = (pegs ^ below(pegs)) & cells & below(cells);
        let placing =
            self.digits.iter().rfold(0, |sum, digit| 2 * sum + (pegs & digit).count_ones());
        (2 * (across.count_ones() + down.count_ones()) + placing).into()
    }
}

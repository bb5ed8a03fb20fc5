//! How far a position is from solved: a lower bound, and a guess.
//!
//! Every solution has one jump for each peg but the last, so what is left to bound is the number of
//! steps. Each argument here holds on a board of any shape. The guess is how untidy a position is,
//! since pegs that stay in one lump near the goal can mostly be cleared.

use super::bits::{self, below, right_of};
use super::grid::{DOWN, Grid, Listed, RIGHT};
use crate::Cost;

/// Bounds the moves that leave one peg on any of some goal cells.
#[derive(Clone, Debug)]
pub(super) struct Bound {
    /// By position class: the steps that it takes to reach the class of a goal.
    class_steps: [u8; 16],
    /// The goal cell, if there is only one.
    anchor: u64,
    /// On a listed board: for each bit of a class, the holes whose pegs flip it.
    colours: [u64; 4],
}

impl Bound {
    #[inline]
    pub fn new(grid: &Grid, goals: u64) -> Self {
        let mut colours = [0; 4];
        for (hole, &(row, column)) in
            grid.listed().into_iter().flat_map(|listed| &listed.cells).enumerate()
        {
            let class = CLASSES[1 << (3 * (row % 3) + column % 3)];
            for (bit, holes) in colours.iter_mut().enumerate() {
                *holes |= u64::from(class >> bit & 1) << hole;
            }
        }
        let anchor = if goals.is_power_of_two() { goals } else { 0 };
        let mut bound = Self { class_steps: [u8::MAX; 16], anchor, colours };
        for goal in bits::each(goals) {
            let goal = bound.class(grid, goal);
            for (from, steps) in bound.class_steps.iter_mut().enumerate() {
                *steps = steps_to_mend(from ^ goal).min(*steps);
            }
        }
        bound
    }

    #[inline(always)]
    pub fn with_steps(&self, grid: &Grid, pegs: u64) -> Option<Cost> {
        let jumps = pegs.count_ones().checked_sub(1)?;
        if let Some(listed) = grid.listed() {
            return Some((jumps + self.listed_steps(listed, pegs, jumps)).into());
        }
        let mut steps = u32::from(self.class_steps[class(pegs)]);
        if jumps < 7 {
            // A jump draws one side of the box around the pegs and the goal in by two, at most.
            steps = steps.max(span(pegs | self.anchor).saturating_sub(2 * jumps));
        }
        Some((jumps + steps).into())
    }

    /// The same two arguments, on a listed board.
    #[cold]
    fn listed_steps(&self, listed: &Listed, pegs: u64, jumps: u32) -> u32 {
        let extent = |axis: fn((usize, usize)) -> usize| {
            let values = listed.each(pegs | self.anchor).map(axis);
            values.clone().max().unwrap_or(0) - values.min().unwrap_or(0)
        };
        let span = (extent(|cell| cell.0) + extent(|cell| cell.1)) as u32;
        u32::from(self.class_steps[self.listed_class(pegs)]).max(span.saturating_sub(2 * jumps))
    }

    #[inline]
    pub fn jumps_only(&self, grid: &Grid, pegs: u64) -> Option<Cost> {
        let jumps = pegs.count_ones().checked_sub(1)?;
        (self.class_steps[self.class(grid, pegs)] == 0).then_some(jumps.into())
    }

    #[inline(always)]
    fn class(&self, grid: &Grid, pegs: u64) -> usize {
        if grid.listed().is_none() { class(pegs) } else { self.listed_class(pegs) }
    }

    #[cold]
    fn listed_class(&self, pegs: u64) -> usize {
        let parity = |holes: &u64| (pegs & holes).count_ones() as usize % 2;
        self.colours.iter().rfold(0, |class, holes| 2 * class + parity(holes))
    }
}

/// The width plus the height of the box around `cells`, not counting the first cell of each.
#[inline]
fn span(cells: u64) -> u32 {
    let columns = bits::columns(cells);
    columns.ilog2() - columns.trailing_zeros() + cells.ilog2() / 8 - cells.trailing_zeros() / 8
}

/// The position class, which no jump changes: two bits for each direction of diagonals.
///
/// Colour the diagonals that run one way with three colours in turn, and give their pegs the values
/// 1, 2 and 3. A jump flips one cell of each colour, so it keeps the exclusive or of all the values.
#[inline]
fn class(pegs: u64) -> usize {
    // Colours repeat every three rows and columns, so the board folds onto a 3×3 block.
    let rows = pegs ^ pegs >> 24 ^ pegs >> 48;
    let block = rows & 0x07_0707 ^ rows >> 3 & 0x07_0707 ^ rows >> 6 & 0x03_0303;
    usize::from(CLASSES[(block & 0o7 | block >> 5 & 0o70 | block >> 10 & 0o700) as usize] % 16)
}

/// The steps between two classes, given their exclusive or. Every step changes both halves.
fn steps_to_mend(difference: usize) -> u8 {
    match (difference / 4, difference % 4) {
        (0, 0) => 0,
        (1.., 1..) => 1,
        _ => 2,
    }
}

/// By the cells of the 3×3 block, in reading order.
const CLASSES: [u8; 512] = {
    let mut classes = [0; 512];
    let mut block = 1_usize;
    while block < 512 {
        let cell = block.trailing_zeros() as u8;
        let (row, column) = (cell / 3, cell % 3);
        let (rising, falling) = (1 + (row + column) % 3, 1 + (row + 2 * column) % 3);
        classes[block] = classes[block & (block - 1)] ^ (4 * rising + falling);
        block += 1;
    }
    classes
};

/// The most steps that count. With its four sides, a peg then scores no more than five digits hold.
const FARTHEST: usize = 27;

/// Scores a position by the length of the border around its pegs, and their distance from a goal.
#[derive(Clone, Debug)]
pub(super) struct Untidiness {
    /// What a peg scores on each cell, as one bitboard for each binary digit.
    digits: [u64; 5],
}

impl Untidiness {
    /// A peg scores 1 for each step to the nearest goal, and 1 for each side on the board's edge.
    #[inline]
    pub fn new(grid: &Grid, cells: u64, goals: u64) -> Self {
        let near = std::iter::successors(Some(goals), |&near| Some(near | grid.neighbours(near)));
        let beyond = near.map(|near| cells & !near).take_while(|&far| far != 0).take(FARTHEST);
        let edges = [0, 1, 2, 3].map(|direction| cells & !grid.shift(direction, cells));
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
    pub fn of(&self, grid: &Grid, pegs: u64, cells: u64) -> Cost {
        let border =
            |[pegs_moved, cells_moved]: [u64; 2]| (pegs ^ pegs_moved) & cells & cells_moved;
        let (across, down) = match grid.listed() {
            None => (border([pegs, cells].map(right_of)), border([pegs, cells].map(below))),
            Some(listed) => {
                let moved = |direction| [pegs, cells].map(|set| listed.shift(direction, set));
                (border(moved(RIGHT)), border(moved(DOWN)))
            }
        };
        let placing =
            self.digits.iter().rfold(0, |sum, digit| 2 * sum + (pegs & digit).count_ones());
        (2 * (across.count_ones() + down.count_ones()) + placing).into()
    }
}

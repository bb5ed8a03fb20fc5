//! Lower bounds.

use super::bits::{self, SIDE};
use crate::Cost;

#[derive(Clone, Debug)]
pub(super) struct Bound {
    goal: u64,
}

const fn class_masks() -> [u64; 4] {
    let mut masks = [0; 4];
    let mut cell = 0;
    while cell < 64 {
        let (row, column) = (cell / SIDE, cell % SIDE);
        let (rising, falling) = ((row + column) % 3, (row + 2 * column) % 3);
        masks[0] |= ((rising != 0) as u64) << cell;
        masks[1] |= ((rising != 1) as u64) << cell;
        masks[2] |= ((falling != 0) as u64) << cell;
        masks[3] |= ((falling != 1) as u64) << cell;
        cell += 1;
    }
    masks
}
const CLASS_MASKS: [u64; 4] = class_masks();

impl Bound {
    pub fn new(_cells: u64, goal: (usize, usize)) -> Self {
        Self { goal: bits::at(goal) }
    }

    #[inline]
    fn class_steps(&self, pegs: u64) -> u32 {
        let [a, b, c, d] = CLASS_MASKS.map(|mask| ((pegs ^ self.goal) & mask).count_ones() & 1);
        match (a | b) + (c | d) {
            0 => 0,
            2 => 1,
            _ => 2,
        }
    }

    #[inline]
    pub fn with_steps(&self, pegs: u64) -> Option<Cost> {
        let jumps = pegs.count_ones().checked_sub(1)?;
        let all = pegs | self.goal;
        let columns = bits::columns(all);
        let span = 7 - columns.leading_zeros() - columns.trailing_zeros()
            + (63 - all.leading_zeros()) / 8
            - all.trailing_zeros() / 8;
        Some((jumps + self.class_steps(pegs).max(span.saturating_sub(2 * jumps))).into())
    }

    #[inline]
    pub fn jumps_only(&self, pegs: u64) -> Option<Cost> {
        let jumps = pegs.count_ones().checked_sub(1)?;
        (self.class_steps(pegs) == 0).then_some(jumps.into())
    }
}

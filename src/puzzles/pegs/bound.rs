//! Lower bounds. Every solution has one jump for each peg but the last, so what is left to bound
//! is the number of steps. Each argument here holds on a board of any shape.

use super::bits;
use crate::Cost;

/// The moves still needed where steps are allowed.
#[inline(always)]
pub(super) fn with_steps(pegs: u64, goal: u64) -> Option<Cost> {
    let jumps = pegs.count_ones().checked_sub(1)?;
    let mut steps = class_steps(pegs ^ goal);
    if jumps < 7 {
        // A jump draws one side of the box around the pegs and the goal in by two, at most.
        steps = steps.max(span(pegs | goal).saturating_sub(2 * jumps));
    }
    Some((jumps + steps).into())
}

#[inline]
pub(super) fn jumps_only(pegs: u64, goal: u64) -> Option<Cost> {
    let jumps = pegs.count_ones().checked_sub(1)?;
    (class_steps(pegs ^ goal) == 0).then_some(jumps.into())
}

/// The width plus the height of the box around `cells`, not counting the first cell of each.
#[inline]
fn span(cells: u64) -> u32 {
    let columns = bits::columns(cells);
    columns.ilog2() - columns.trailing_zeros() + cells.ilog2() / 8 - cells.trailing_zeros() / 8
}

/// The steps that it takes to put right the position class, given the cells that must change.
///
/// Colour the diagonals that run one way with three colours in turn. A jump flips one cell of each
/// colour, so it keeps whether the three counts have equal parity; a step flips two, and upsets or
/// restores that. The same goes for the other diagonals, and one step always affects both.
#[inline]
fn class_steps(differing: u64) -> u32 {
    // Colours repeat every three rows and columns, so the board folds onto a 3×3 block.
    let rows = differing ^ differing >> 24 ^ differing >> 48;
    let block = rows & 0x07_0707 ^ rows >> 3 & 0x07_0707 ^ rows >> 6 & 0x03_0303;
    CLASS_STEPS[(block & 0o7 | block >> 5 & 0o70 | block >> 10 & 0o700) as usize].into()
}

/// By the cells of the 3×3 block, in reading order.
const CLASS_STEPS: [u8; 512] = {
    let mut steps = [0; 512];
    let mut block = 0;
    while block < 512 {
        let (mut rising, mut falling, mut cell) = (0, 0, 0);
        while cell < 9 {
            let (row, column, is_set) = (cell / 3, cell % 3, block >> cell & 1);
            rising ^= is_set << ((row + column) % 3);
            falling ^= is_set << ((row + 2 * column) % 3);
            cell += 1;
        }
        steps[block] = match (rising % 0b111 == 0, falling % 0b111 == 0) {
            (true, true) => 0,
            (false, false) => 1,
            _ => 2,
        };
        block += 1;
    }
    steps
};

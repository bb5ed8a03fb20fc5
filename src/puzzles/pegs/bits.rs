//! Sets of cells as bitboards: bit `8 * row + column`, whatever the board's size.

pub(super) const SIDE: usize = 8;
pub(super) const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
const LAST_COLUMN: u64 = FIRST_COLUMN << 7;

pub(super) const fn at((row, column): (usize, usize)) -> u64 {
    1 << (SIDE * row + column)
}

/// The cells whose neighbour above is in `cells`. The next three are alike.
#[inline]
pub(super) fn below(cells: u64) -> u64 {
    cells << 8
}

#[inline]
pub(super) fn above(cells: u64) -> u64 {
    cells >> 8
}

#[inline]
pub(super) fn right_of(cells: u64) -> u64 {
    (cells << 1) & !FIRST_COLUMN
}

#[inline]
pub(super) fn left_of(cells: u64) -> u64 {
    (cells >> 1) & !LAST_COLUMN
}

/// One bit for each column that has a cell in `cells`.
#[inline]
pub(super) fn columns(cells: u64) -> u8 {
    let folded = cells | cells >> 32;
    let folded = folded | folded >> 16;
    (folded | folded >> 8) as u8
}

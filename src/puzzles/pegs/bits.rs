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

pub(super) const SHIFTS: [fn(u64) -> u64; 4] = [above, left_of, right_of, below];

pub(super) fn neighbours(cells: u64) -> u64 {
    SHIFTS.iter().fold(0, |near, shift| near | shift(cells))
}

/// Each of `cells` by itself, in reading order.
pub(super) fn each(cells: u64) -> impl Iterator<Item = u64> {
    let rests = std::iter::successors(Some(cells), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| 1 << rest.trailing_zeros())
}

/// One bit for each column that has a cell in `cells`.
#[inline]
pub(super) fn columns(cells: u64) -> u8 {
    let folded = cells | cells >> 32;
    let folded = folded | folded >> 16;
    (folded | folded >> 8) as u8
}

//! Sets of cells as bitboards, with bit `8 * row + column` for a board within 8×8, and cells as
//! the user counts them, with any padding around the board.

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
pub(super) fn each(cells: u64) -> impl Iterator<Item = u64> + Clone {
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

/// The most rows and columns that a board may have, with its padding.
pub(super) const MAX_PADDED_SIDE: usize = 256;

/// A row and a column, a byte each.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Place(u16);

impl Place {
    pub fn new((row, column): (usize, usize)) -> Option<Self> {
        Some(Self(u16::from_be_bytes([row.try_into().ok()?, column.try_into().ok()?])))
    }

    pub fn row_and_column(self) -> (usize, usize) {
        let [row, column] = self.0.to_be_bytes();
        (row.into(), column.into())
    }

    /// The place of a bit, from the top left of its bitboard.
    pub const fn in_square(bit: u8) -> Self {
        Self(u16::from_be_bytes([bit / 8, bit % 8]))
    }

    /// The place that is `offset` down and to the right of this one.
    #[inline]
    pub fn plus(self, offset: Self) -> Self {
        Self(self.0 + offset.0)
    }

    /// The bit for `cell` in a bitboard that has this place at its top left, or else 0.
    pub fn bit(self, cell: (usize, usize)) -> u64 {
        let (top, left) = self.row_and_column();
        let (row, column) = (cell.0.wrapping_sub(top), cell.1.wrapping_sub(left));
        if row < SIDE && column < SIDE { at((row, column)) } else { 0 }
    }
}

impl std::fmt::Debug for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.row_and_column().fmt(f)
    }
}

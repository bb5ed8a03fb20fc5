//! Cells as the user counts them, with any padding around the board.

use super::bits::{self, SIDE};

/// The most rows and columns that a board may have, with its padding.
pub(super) const MAX_PADDED_SIDE: usize = 256;

/// A row and a column, a byte each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place(u16);

impl Place {
    pub fn new((row, column): (usize, usize)) -> Option<Self> {
        Some(Self(u16::from_be_bytes([row.try_into().ok()?, column.try_into().ok()?])))
    }

    pub fn row_and_column(self) -> (usize, usize) {
        let [row, column] = self.0.to_be_bytes();
        (row.into(), column.into())
    }

    /// The place of bit `index` in a bitboard that has this one at its top left.
    #[inline]
    pub fn of_bit(self, index: u32) -> Self {
        Self(self.0 + u16::from_be_bytes([index as u8 / 8, index as u8 % 8]))
    }

    /// The bit for `cell` in a bitboard that has this place at its top left, or else 0.
    pub fn bit(self, cell: (usize, usize)) -> u64 {
        let (top, left) = self.row_and_column();
        let (row, column) = (cell.0.wrapping_sub(top), cell.1.wrapping_sub(left));
        if row < SIDE && column < SIDE { bits::at((row, column)) } else { 0 }
    }
}

impl std::fmt::Debug for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.row_and_column().fmt(f)
    }
}

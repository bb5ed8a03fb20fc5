//! A board packed into one integer.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use super::Board;

/// An integer that tiles are packed into: `u64` for up to 16 cells, `u128` for up to 25.
pub trait Word: sealed::Packing + Copy + Debug + Default + Eq + Hash + Send + Sync {}

mod sealed {
    pub trait Packing {
        const CELLS: usize;
        fn tile_at(self, cell: usize) -> u8;
        /// Puts `tile` into an empty `cell`, or takes it out.
        fn toggle(self, cell: usize, tile: u8) -> Self;
    }
}

macro_rules! word {
    ($word:ty, $bits:literal) => {
        impl Word for $word {}

        impl sealed::Packing for $word {
            const CELLS: usize = <$word>::BITS as usize / $bits;

            #[inline]
            fn tile_at(self, cell: usize) -> u8 {
                self.wrapping_shr($bits * cell as u32) as u8 & ((1 << $bits) - 1)
            }

            #[inline]
            fn toggle(self, cell: usize, tile: u8) -> Self {
                self ^ Self::from(tile).wrapping_shl($bits * cell as u32)
            }
        }
    };
}
word!(u64, 4);
word!(u128, 5);

/// Where the tiles are. [`Tiles::board`](super::Tiles::board) turns it into something to look at.
// The blank and the distance follow from the tiles, but each move updates them far more cheaply
// than they can be found. Packing spares the padding, six bytes in sixteen.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub struct State<W = u64> {
    tiles: W,
    blank: u8,
    manhattan: u8,
}

impl<W: Word> State<W> {
    pub(super) fn new(board: &Board, goal: &Board) -> Self {
        let mut state = Self { tiles: W::default(), blank: board.cell_of(0) as u8, manhattan: 0 };
        for (cell, &tile) in board.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0) {
            state.tiles = { state.tiles }.toggle(cell, tile);
            state.manhattan += board.grid().distance(cell, goal.cell_of(tile)) as u8;
        }
        state
    }

    #[inline]
    pub(super) fn tile_at(self, cell: usize) -> u8 {
        { self.tiles }.tile_at(cell)
    }

    #[inline]
    pub(super) fn blank(self) -> usize {
        self.blank.into()
    }

    #[inline]
    pub(super) fn manhattan(self) -> u8 {
        self.manhattan
    }

    /// The state after the blank moves `to` a neighbouring cell.
    #[inline]
    pub(super) fn slid(self, to: u8, change: &[i8; 32]) -> Self {
        let tile = self.tile_at(to.into());
        Self {
            tiles: { self.tiles }.toggle(to.into(), tile).toggle(self.blank(), tile),
            blank: to,
            manhattan: self.manhattan.wrapping_add_signed(change[usize::from(tile)]),
        }
    }
}

impl<W: Word> PartialEq for State<W> {
    /// The blank comes first because a move knows it before it has moved any tile.
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.blank == other.blank && { self.tiles } == { other.tiles }
    }
}

impl<W: Word> Eq for State<W> {}

impl<W: Word> Hash for State<W> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        { self.tiles }.hash(hasher);
    }
}

impl<W: Word> Debug for State<W> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let highest = (0..W::CELLS).map(|cell| self.tile_at(cell)).max().unwrap_or(0);
        f.debug_list().entries((0..=highest).map(|cell| self.tile_at(cell.into()))).finish()
    }
}

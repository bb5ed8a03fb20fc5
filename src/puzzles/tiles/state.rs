//! A board packed into one integer.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use super::{Board, Move};

/// An integer that tiles are packed into: `u64` for up to 16 cells, `u128` for up to 25.
pub trait Word: sealed::Packing + Copy + Debug + Default + Eq + Hash + Send + Sync {}

mod sealed {
    pub trait Packing: Sized {
        const TILE_BITS: usize;
        const CELLS: usize = 8 * size_of::<Self>() / Self::TILE_BITS;
        /// The tile whose bits begin at `shift`.
        fn tile(self, shift: u8) -> u8;
        /// The word with tile 1 in each of `cells`.
        fn ones(cells: &[usize]) -> Self;
        /// Puts `tile` into each empty cell where `ones` has a 1, and takes it out of the others.
        fn toggle(self, tile: u8, ones: Self) -> Self;
    }
}

macro_rules! word {
    ($word:ty, $bits:literal) => {
        impl Word for $word {}

        impl sealed::Packing for $word {
            const TILE_BITS: usize = $bits;

            #[inline]
            fn tile(self, shift: u8) -> u8 {
                self.wrapping_shr(shift.into()) as u8 & ((1 << $bits) - 1)
            }

            fn ones(cells: &[usize]) -> Self {
                cells.iter().fold(0, |ones, cell| ones | 1 << ($bits * cell))
            }

            #[inline]
            fn toggle(self, tile: u8, ones: Self) -> Self {
                self ^ ones.wrapping_mul(tile.into())
            }
        }
    };
}
word!(u64, 4);
word!(u128, 5);

/// A move of the blank between two given cells, with all that can be worked out beforehand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slide<W> {
    pub direction: Move,
    to: u8,
    shift: u8,
    both_cells: W,
    /// What the move adds to the Manhattan distance, for each tile that it might move.
    change: [i8; 32],
}

impl<W: Word> Slide<W> {
    pub fn new(from: usize, (direction, to): (Move, usize), goal: &Board) -> Self {
        let mut change = [0; 32];
        for (home, &tile) in goal.tiles().iter().enumerate() {
            let distance = |cell| goal.grid().distance(cell, home) as i8;
            change[usize::from(tile)] = distance(from) - distance(to);
        }
        let shift = (to * W::TILE_BITS) as u8;
        Self { direction, to: to as u8, shift, both_cells: W::ones(&[from, to]), change }
    }
}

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
            state.tiles = { state.tiles }.toggle(tile, W::ones(&[cell]));
            state.manhattan += board.grid().distance(cell, goal.cell_of(tile)) as u8;
        }
        state
    }

    #[inline]
    pub(super) fn tile_at(self, cell: usize) -> u8 {
        { self.tiles }.tile((cell * W::TILE_BITS) as u8)
    }

    #[inline]
    pub(super) fn blank(self) -> usize {
        self.blank.into()
    }

    #[inline]
    pub(super) fn manhattan(self) -> u8 {
        self.manhattan
    }

    #[inline]
    pub(super) fn after(self, slide: &Slide<W>) -> Self {
        let tile = { self.tiles }.tile(slide.shift);
        Self {
            tiles: { self.tiles }.toggle(tile, slide.both_cells),
            blank: slide.to,
            manhattan: self.manhattan.wrapping_add_signed(slide.change[usize::from(tile)]),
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

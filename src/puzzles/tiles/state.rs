//! A packed board, and what a move does to it.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use super::board::MAX_CELLS;
use super::word::{Summary, Word};
use super::{Board, Move};

/// A move of the blank between two given cells, with all that can be worked out beforehand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slide<W> {
    pub direction: Move,
    to: u8,
    shift: u8,
    both_cells: W,
    /// What the move adds to the Manhattan distance, for each tile that it might move.
    change: [i8; MAX_CELLS],
}

impl<W: Word> Slide<W> {
    pub fn new(from: usize, (direction, to): (Move, usize), goal: &Board) -> Self {
        let mut change = [0; MAX_CELLS];
        for (home, &tile) in goal.tiles().iter().enumerate() {
            let distance = |cell| goal.grid().distance(cell, home) as i8;
            change[usize::from(tile)] = distance(from) - distance(to);
        }
        let shift = (to * W::STRIDE) as u8;
        Self { direction, to: to as u8, shift, both_cells: W::ones(&[from, to]), change }
    }
}

/// Where the tiles are. [`Tiles::board`](super::Tiles::board) turns it into something to look at.
// Packing spares the padding, six bytes in sixteen.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub struct State<W = u64> {
    tiles: W,
    summary: Summary,
}

impl<W: Word> State<W> {
    pub(super) fn new(board: &Board, goal: &Board) -> Self {
        let mut tiles = W::default();
        let mut manhattan = if board.can_reach(goal) { 0 } else { W::UNSOLVABLE };
        for (cell, &tile) in board.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0) {
            tiles = tiles.toggle(tile, W::ones(&[cell]));
            manhattan += board.grid().distance(cell, goal.cell_of(tile)) as u16;
        }
        Self { tiles, summary: W::summary(board.cell_of(0) as u8, manhattan) }
    }

    #[inline]
    pub(super) fn tile_at(self, cell: usize) -> u8 {
        { self.tiles }.tile((cell * W::STRIDE) as u8)
    }

    fn in_reading_order(self) -> impl Iterator<Item = u8> {
        let highest = (0..W::CELLS).map(|cell| self.tile_at(cell)).max().unwrap_or(0);
        (0..=highest).map(move |cell| self.tile_at(cell.into()))
    }

    #[inline]
    pub(super) fn blank(self) -> usize {
        { self.tiles }.blank(self.summary).into()
    }

    /// It is `W::UNSOLVABLE` more if no moves lead to the goal.
    #[inline]
    pub(super) fn manhattan(self) -> u16 {
        W::manhattan(self.summary)
    }

    #[inline]
    pub(super) fn after(self, slide: &Slide<W>) -> Self {
        let tile = { self.tiles }.tile(slide.shift);
        let change = slide.change[usize::from(tile)].into();
        Self {
            tiles: { self.tiles }.toggle(tile, slide.both_cells),
            summary: W::summary(slide.to, self.manhattan().wrapping_add_signed(change)),
        }
    }
}

impl<W: Word> PartialEq for State<W> {
    /// The blank comes first because a move knows it before it has moved any tile.
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.blank() == other.blank() && { self.tiles } == { other.tiles }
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
        f.debug_list().entries(self.in_reading_order()).finish()
    }
}

/// The tiles in reading order, with 0 for the blank.
#[cfg(feature = "serde")]
impl<W: Word> serde::Serialize for State<W> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.in_reading_order())
    }
}

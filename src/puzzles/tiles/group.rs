//! The abstract puzzle behind a pattern table: a few tiles, with all the others alike.

use smallvec::SmallVec;

use super::board::Grid;
use crate::patterns::Pattern;
use crate::{DenseIndex, Puzzle};

pub(super) const MAX_TILES: usize = 6;

/// Bring a group of tiles home. Only their own moves count, so the tables of disjoint groups add up.
///
/// The blank passes the other tiles for free, so a state records only which region it is in.
#[derive(Clone, Debug)]
pub(super) struct Group {
    grid: Grid,
    homes: SmallVec<[u8; MAX_TILES]>,
    blank_home: u8,
    /// Sets of cells, one bit each.
    all: u64,
    first_column: u64,
    last_column: u64,
    /// How many ways there are to place the group's tiles.
    placements: usize,
    /// What each tile's digit is worth in a key; 0 beyond the group's size.
    weights: [u32; MAX_TILES],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Placement {
    /// The cell of each tile. Entries beyond the group's size do not count.
    pub cells: [u8; MAX_TILES],
    /// The first cell of the blank's region.
    pub blank: u8,
}

impl Group {
    pub fn new(grid: Grid, homes: &[u8], blank_home: u8) -> Self {
        let first_column = (0..grid.height).map(|row| 1 << (row * grid.width)).sum();
        Self {
            grid,
            homes: homes.into(),
            blank_home,
            all: u64::MAX >> (64 - grid.cells()),
            first_column,
            last_column: first_column << (grid.width - 1),
            placements: placements(grid.cells(), homes.len()),
            weights: std::array::from_fn(|tile| {
                let later = homes.len().checked_sub(tile + 1);
                later.map_or(0, |later| placements(grid.cells() - tile - 1, later) as u32)
            }),
        }
    }

    #[inline]
    pub fn homes(&self) -> &[u8] {
        &self.homes
    }

    fn free_cells(&self, cells: &[u8; MAX_TILES]) -> u64 {
        cells[..self.homes.len()].iter().fold(self.all, |free, cell| free & !(1 << cell))
    }

    fn next_to(&self, set: u64) -> u64 {
        let sideways = (set & !self.last_column) << 1 | (set & !self.first_column) >> 1;
        sideways | set << self.grid.width | set >> self.grid.width
    }

    /// The cells that a blank at `cell` can wander to.
    fn region(&self, cell: u8, free: u64) -> u64 {
        let mut region = 1_u64 << cell;
        loop {
            let grown = region | self.next_to(region) & free;
            if grown == region {
                return region;
            }
            region = grown;
        }
    }

    fn placement(&self, cells: [u8; MAX_TILES], blank: u8, free: u64) -> Placement {
        Placement { cells, blank: self.region(blank, free).trailing_zeros() as u8 }
    }
}

/// How many ways there are to put `tiles` different tiles on `cells` cells.
pub(super) fn placements(cells: usize, tiles: usize) -> usize {
    (0..tiles).map(|placed| cells.saturating_sub(placed)).fold(1, usize::saturating_mul)
}

impl Puzzle for Group {
    type State = Placement;
    type Move = ();

    fn start(&self) -> Placement {
        let cells = std::array::from_fn(|tile| self.homes.get(tile).copied().unwrap_or(0));
        self.placement(cells, self.blank_home, self.free_cells(&cells))
    }

    fn successors(&self, state: &Placement) -> impl IntoIterator<Item = ((), Placement)> {
        let free = self.free_cells(&state.cells);
        let region = self.region(state.blank, free);
        let mut successors = SmallVec::<[_; 4 * MAX_TILES]>::new();
        for (tile, &from) in state.cells[..self.homes.len()].iter().enumerate() {
            let mut targets = self.next_to(1 << from) & region;
            while targets != 0 {
                let mut cells = state.cells;
                cells[tile] = targets.trailing_zeros() as u8;
                targets &= targets - 1;
                let free = free ^ (1 << from) ^ (1 << cells[tile]);
                successors.push(((), self.placement(cells, from, free)));
            }
        }
        successors
    }

    fn is_goal(&self, state: &Placement) -> bool {
        *state == self.start()
    }

    fn predecessors(&self, state: &Placement) -> Option<impl IntoIterator<Item = ((), Placement)>> {
        Some(self.successors(state))
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = Placement>> {
        Some([self.start()])
    }

    #[inline]
    fn dense_index(&self, state: &Placement) -> Option<DenseIndex> {
        let key = self.key(state)?;
        let tiles = &state.cells[..self.homes.len()];
        let blank =
            usize::from(state.blank) - tiles.iter().filter(|&&cell| cell < state.blank).count();
        let free = self.grid.cells() - tiles.len();
        Some(DenseIndex { index: blank * key.count + key.index, count: free * key.count })
    }
}

impl Pattern for Group {
    fn identity(&self) -> String {
        let homes: Vec<String> = self.homes.iter().map(u8::to_string).collect();
        let Grid { width, height } = self.grid;
        format!("tiles-{width}x{height}-blank-{}-cells-{}", self.blank_home, homes.join("-"))
    }

    /// Ranks the tiles' cells, and drops the blank: each cell is counted among those still free.
    #[inline(always)]
    fn key(&self, state: &Placement) -> Option<DenseIndex> {
        let mut index = 0_u32;
        for tile in 0..MAX_TILES {
            let cell = state.cells[tile];
            let taken_below: u32 =
                state.cells[..tile].iter().map(|&other| u32::from(other < cell)).sum();
            index += self.weights[tile] * u32::from(cell).wrapping_sub(taken_below);
        }
        Some(DenseIndex { index: index as usize, count: self.placements })
    }
}

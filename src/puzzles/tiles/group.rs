//! The abstract puzzle behind a pattern table: a few tiles, with all the others alike.

use std::sync::{Arc, OnceLock};

use super::board::Grid;
use super::ranking::GroupRanking;
use super::shapes::{NO_CELL, Shapes, reading_order};
use crate::patterns::Pattern;
use crate::{DenseIndex, Puzzle};

/// The [`Pattern`] for one table of a [`Partition`](super::Partition): bring a group of tiles home.
///
/// Only the group's own moves count, so the tables of disjoint groups add up. The blank passes the
/// other tiles for free, so a state records only which region it is in.
#[derive(Clone, Debug)]
pub struct Group {
    grid: Grid,
    homes: Vec<u8>,
    blank_home: u8,
    keys: GroupRanking,
    orders: GroupRanking,
    /// Only building needs these, and they take far longer to find than a small table to load.
    shapes: OnceLock<Arc<Shapes>>,
}

/// Where a [`Group`]'s tiles and the blank are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    key: u32,
    shape: u32,
    order: u16,
}

impl Placement {
    /// Good only for looking up a distance.
    #[inline]
    pub(super) fn with_key(key: u32) -> Self {
        Self { key, shape: 0, order: 0 }
    }
}

impl Group {
    #[inline]
    pub(super) fn new(grid: Grid, homes: Vec<u8>, blank_home: u8) -> Self {
        let [keys, orders] =
            [grid.cells(), homes.len()].map(|len| GroupRanking::new(len, homes.len()));
        Self { grid, homes, blank_home, keys, orders, shapes: OnceLock::new() }
    }

    /// The name under which [`Patterns::save`](super::Patterns::save) stores this group's table.
    #[inline]
    pub fn file_name(&self) -> String {
        self.identity() + ".pattern"
    }

    pub(super) fn homes(&self) -> &[u8] {
        &self.homes
    }

    #[inline]
    fn shapes(&self) -> &Shapes {
        self.shapes.get_or_init(|| Shapes::new(self.grid, &self.homes, self.blank_home).into())
    }

    /// Inlining lets the compiler drop the key where only the index is wanted.
    #[inline(always)]
    fn placement(&self, shapes: &Shapes, shape: u32, order: u16) -> Placement {
        let key =
            if let Some(cells) = shapes.cells(shape, order) { self.keys.rank(&cells) } else { 0 };
        Placement { key, shape, order }
    }
}

impl Puzzle for Group {
    type State = Placement;
    type Move = ();

    #[inline]
    fn start(&self) -> Placement {
        let cells = std::array::from_fn(|tile| self.homes.get(tile).copied().unwrap_or(NO_CELL));
        let order = self.orders.rank(&reading_order(&cells)) as u16;
        Placement { key: self.keys.rank(&cells), shape: 0, order }
    }

    #[inline]
    fn successors(&self, &state: &Placement) -> impl IntoIterator<Item = ((), Placement)> {
        let shapes = self.shapes();
        let steps = shapes.steps(state.shape, state.order);
        steps.map(move |(shape, order)| ((), self.placement(shapes, shape, order)))
    }

    #[inline]
    fn is_goal(&self, state: &Placement) -> bool {
        *state == self.start()
    }

    #[inline]
    fn predecessors(&self, state: &Placement) -> Option<impl IntoIterator<Item = ((), Placement)>> {
        Some(self.successors(state))
    }

    #[inline]
    fn goals(&self) -> Option<impl IntoIterator<Item = Placement>> {
        Some([self.start()])
    }

    #[inline]
    fn dense_index(&self, state: &Placement) -> Option<DenseIndex> {
        let orders = self.orders.count;
        let index = (state.shape as usize).wrapping_mul(orders).wrapping_add(state.order.into());
        Some(DenseIndex { index, count: self.shapes().len().saturating_mul(orders) })
    }
}

impl Pattern for Group {
    // The grid and the homes are all there is to a group, and its identity has them.
    const IS_AUDITED: bool = false;

    #[inline]
    fn identity(&self) -> String {
        let homes: Vec<String> = self.homes.iter().map(u8::to_string).collect();
        let Grid { width, height } = self.grid;
        format!("tiles-{width}x{height}-blank-{}-cells-{}", self.blank_home, homes.join("-"))
    }

    /// Ranks the tiles' cells, and drops the blank.
    #[inline(always)]
    fn key(&self, state: &Placement) -> Option<DenseIndex> {
        Some(DenseIndex { index: state.key as usize, count: self.keys.count })
    }

    #[inline(always)]
    fn state_at(&self, index: usize) -> Option<Placement> {
        let (shape, order) = (index / self.orders.count, index % self.orders.count);
        let shapes = self.shapes();
        (shape < shapes.len()).then(|| self.placement(shapes, shape as u32, order as u16))
    }
}

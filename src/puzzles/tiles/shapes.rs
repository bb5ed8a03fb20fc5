//! The moves of a group of tiles, worked out once for all the orders that the tiles can be in.
//!
//! A placement is a *shape* (the cells taken, and the blank's region) and an *order* (which tile
//! comes where in reading order). The shape alone decides what moves there are. Numbering the
//! placements shape by shape wastes no index, and keeps each step of a sweep within the cache.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;

use super::board::Grid;
use super::ranking::{Cells, GroupRanking, MAX_TILES};

/// Stands for the cell of a tile that the group does not have.
pub(super) const NO_CELL: u8 = u8::MAX;

/// Cells, one bit each.
pub(super) type CellSet = u64;

pub(super) fn set_of(cells: &[u8]) -> CellSet {
    cells.iter().fold(0, |set, cell| set | 1 << cell)
}

pub(super) fn members(mut set: CellSet) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let cell = set.trailing_zeros() as u8;
        set &= set.checked_sub(1)?;
        Some(cell)
    })
}

/// For each of `cells`, how many of the others come before it.
#[inline]
pub(super) fn reading_order(cells: &Cells) -> Cells {
    cells.map(|cell| cells.iter().filter(|&&other| other < cell).count() as u8)
}

/// Finds where the blank can go.
#[derive(Clone, Copy)]
pub(super) struct Regions {
    width: usize,
    all: CellSet,
    first_column: CellSet,
}

impl Regions {
    pub fn new(grid: Grid) -> Self {
        let first_column = (0..grid.height).map(|row| 1 << (row * grid.width)).sum();
        Self { width: grid.width, all: CellSet::MAX >> (64 - grid.cells()), first_column }
    }

    fn next_to(self, set: CellSet) -> CellSet {
        let sideways = set << 1 & !self.first_column | (set & !self.first_column) >> 1;
        (sideways | set << self.width | set >> self.width) & self.all
    }

    /// The cells that a blank at `cell` can wander to.
    pub fn around(self, cell: u8, taken: CellSet) -> CellSet {
        let mut region = 1 << cell;
        loop {
            let grown = region | self.next_to(region) & !taken;
            if grown == region {
                return region;
            }
            region = grown;
        }
    }
}

/// Every shape that a group can reach. Number 0 is its goal.
pub(super) struct Shapes {
    shapes: Vec<Shape>,
    steps: Vec<ShapeMove>,
    /// For each order, each tile's place in reading order.
    orders: Vec<Cells>,
    /// The order after a tile has gone from one place to another: a row for each pair of places.
    reordered: Vec<u16>,
}

struct Shape {
    /// In reading order.
    cells: Cells,
    steps: Range<u32>,
}

/// A move from one shape to another.
struct ShapeMove {
    shape: u32,
    /// The row of `Shapes::reordered`.
    row: u8,
}

impl Shapes {
    #[inline]
    pub fn new(grid: Grid, homes: &[u8], blank_home: u8) -> Self {
        let (regions, tiles) = (Regions::new(grid), homes.len() as u8);
        let goal = (set_of(homes), regions.around(blank_home, set_of(homes)));
        let (mut found, mut numbers) = (vec![goal], HashMap::from([(goal, 0)]));
        let (mut shapes, mut steps) = (Vec::new(), Vec::new());
        while let Some(&(taken, region)) = found.get(shapes.len()) {
            let (mut cells, first_step) = ([NO_CELL; MAX_TILES], steps.len() as u32);
            for (place, from) in (0..).zip(members(taken)) {
                cells[usize::from(place)] = from;
                for to in members(regions.next_to(1 << from) & region) {
                    let taken = taken ^ set_of(&[from, to]);
                    let next = (taken, regions.around(from, taken));
                    let shape = *numbers.entry(next).or_insert_with(|| {
                        found.push(next);
                        found.len() as u32 - 1
                    });
                    let new_place = (taken & ((1 << to) - 1)).count_ones() as u8;
                    steps.push(ShapeMove { shape, row: place * tiles + new_place });
                }
            }
            shapes.push(Shape { cells, steps: first_step..steps.len() as u32 });
        }

        let ranking = GroupRanking::new(homes.len(), homes.len());
        let orders = Vec::from_iter((0..ranking.count).map(|order| ranking.unrank(order)));
        let row = |row: u8| {
            let mut moved: Cells = std::array::from_fn(|place| place as u8);
            let (from, to) = (usize::from(row / tiles), usize::from(row % tiles));
            // The tiles that are passed close the gap.
            if from < to {
                moved[from..=to].rotate_right(1);
            } else {
                moved[to..=from].rotate_left(1);
            }
            let after = move |places: &Cells| places.map(|place| moved[usize::from(place)]);
            orders.iter().map(move |places| ranking.rank(&after(places)) as u16)
        };
        let reordered = (0..tiles * tiles).flat_map(row).collect();
        Self { shapes, steps, orders, reordered }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.shapes.len()
    }

    #[inline(always)]
    pub fn cells(&self, shape: u32, order: u16) -> Option<Cells> {
        let cells = &self.shapes.get(shape as usize)?.cells;
        let mut ordered = *self.orders.get(usize::from(order))?;
        // `map` is left as a call in a build without link-time optimisation, at three times the cost.
        for place in &mut ordered {
            *place = cells[usize::from(*place) % MAX_TILES];
        }
        Some(ordered)
    }

    /// The shape and order after each move from a placement.
    #[inline]
    pub fn steps(&self, shape: u32, order: u16) -> impl Iterator<Item = (u32, u16)> {
        let (orders, order) = (self.orders.len(), usize::from(order));
        // Another group's placement may be out of range.
        let shape = self.shapes.get(shape as usize).filter(|_| order < orders);
        let range = shape.map_or(0..0, |shape| shape.steps.clone());
        let reordered = self.reordered.as_slice();
        (self.steps[range.start as usize..range.end as usize].iter())
            .map(move |step| (step.shape, reordered[usize::from(step.row) * orders + order]))
    }
}

impl fmt::Debug for Shapes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shapes").field("len", &self.len()).finish_non_exhaustive()
    }
}

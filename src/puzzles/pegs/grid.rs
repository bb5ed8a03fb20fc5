//! Which bit stands for which hole, on a board of any shape.
//!
//! A board that fits within 8×8 has the [`bits`] of that square, where a neighbour is a fixed shift
//! away. Any other has its holes *listed* in reading order.

use std::sync::Arc;

use super::bits::{self, Place, SHIFTS};

/// A position has a bit for each hole.
pub(super) const MAX_HOLES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Layout {
    Square { corner: Place },
    Listed { places: [Place; MAX_HOLES], count: u8 },
}

impl Layout {
    /// What the places of its [`MoveTable`] count from.
    #[inline(always)]
    pub fn corner(&self) -> Place {
        if let Self::Square { corner } = self { *corner } else { Place::default() }
    }

    /// The bit for `cell`, or 0 if it has none.
    #[inline]
    pub fn bit(&self, cell: (usize, usize)) -> u64 {
        match self {
            Self::Square { corner } => corner.bit(cell),
            Self::Listed { places, count } => {
                let listed = &places[..usize::from(*count)];
                listed
                    .binary_search_by_key(&cell, |place| place.row_and_column())
                    .map_or(0, |bit| 1 << bit)
            }
        }
    }
}

/// What each kind of move does from each hole that allows it. The kinds are jumps in the four
/// directions, and then steps. Both layouts have one, so that making a move need not ask which it is.
#[derive(Debug)]
pub(super) struct MoveTable {
    pub places: [Place; MAX_HOLES],
    /// The bit where the peg lands.
    pub landings: [[u8; MAX_HOLES]; 8],
    /// The holes that change.
    pub flips: [[u64; MAX_HOLES]; 8],
}

impl MoveTable {
    const fn new(places: [Place; MAX_HOLES], neighbours: &[[u8; MAX_HOLES]; 4]) -> Self {
        let (mut landings, mut flips) = ([[0; MAX_HOLES]; 8], [[0; MAX_HOLES]; 8]);
        let mut entry = 0;
        while entry < 8 * MAX_HOLES {
            let (kind, from) = (entry / MAX_HOLES, entry % MAX_HOLES);
            let next = neighbours[kind % 4][from];
            let to = if kind < 4 { neighbours[kind][next as usize] } else { next };
            (landings[kind][from], flips[kind][from]) = (to, 1 << from | 1 << next | 1 << to);
            entry += 1;
        }
        Self { places, landings, flips }
    }
}

static SQUARE: MoveTable = {
    let (mut places, mut neighbours) = ([Place::in_square(0); MAX_HOLES], [[0; MAX_HOLES]; 4]);
    let mut bit = 0;
    while bit < MAX_HOLES {
        places[bit] = Place::in_square(bit as u8);
        neighbours[0][bit] = (bit as u8 + 64 - 8) % 64;
        neighbours[1][bit] = (bit as u8 + 64 - 1) % 64;
        neighbours[2][bit] = (bit as u8 + 1) % 64;
        neighbours[3][bit] = (bit as u8 + 8) % 64;
        bit += 1;
    }
    MoveTable::new(places, &neighbours)
};

/// How the holes of a board adjoin. A direction is up, left, right or down, from 0 to 3.
#[derive(Clone, Debug)]
pub(super) struct Grid(Option<Arc<Listed>>);

pub(super) const RIGHT: usize = 2;
pub(super) const DOWN: usize = 3;

#[derive(Debug)]
pub(super) struct Listed {
    /// The row and column of each bit.
    pub cells: Vec<(usize, usize)>,
    moves: MoveTable,
    /// For each direction, the holes whose neighbours are equally many bits away, and that rotation.
    rotations: [Vec<(u64, u32)>; 4],
}

impl Grid {
    #[inline]
    pub fn new(layout: &Layout) -> Self {
        let Layout::Listed { places, count } = layout else { return Self(None) };
        let cells = places[..usize::from(*count)].iter().map(|place| place.row_and_column());
        let cells = Vec::from_iter(cells);
        let (mut neighbours, mut rotations) = ([[0; MAX_HOLES]; 4], <[Vec<_>; 4]>::default());
        for (bit, &(row, column)) in cells.iter().enumerate() {
            let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
            let around = [(up, column), (row, left), (row, column + 1), (row + 1, column)];
            for (direction, cell) in around.into_iter().enumerate() {
                let Ok(neighbour) = cells.binary_search(&cell) else { continue };
                neighbours[direction][bit] = neighbour as u8;
                let (rotations, by) =
                    (&mut rotations[direction], neighbour.wrapping_sub(bit) as u32);
                match rotations.iter_mut().find(|(_, other)| *other == by) {
                    Some((holes, _)) => *holes |= 1 << bit,
                    None => rotations.push((1 << bit, by)),
                }
            }
        }
        let moves = MoveTable::new(*places, &neighbours);
        Self(Some(Listed { cells, moves, rotations }.into()))
    }

    /// `None` for a board within 8×8.
    #[inline(always)]
    pub fn listed(&self) -> Option<&Listed> {
        self.0.as_deref()
    }

    #[inline(always)]
    pub fn moves(&self) -> &MoveTable {
        self.0.as_ref().map_or(&SQUARE, |listed| &listed.moves)
    }

    /// `cells`, each moved to its neighbour in one direction.
    #[inline(always)]
    pub fn shift(&self, direction: usize, cells: u64) -> u64 {
        match &self.0 {
            None => SHIFTS[direction](cells),
            Some(listed) => listed.shift(direction, cells),
        }
    }

    #[inline]
    pub fn neighbours(&self, cells: u64) -> u64 {
        match &self.0 {
            None => bits::neighbours(cells),
            Some(listed) => (0..4).fold(0, |near, direction| near | listed.shift(direction, cells)),
        }
    }
}

impl Listed {
    /// It is out of line, so that it takes no registers from a search of a square board.
    #[inline(never)]
    pub fn shift(&self, direction: usize, cells: u64) -> u64 {
        let moved = |&(holes, by): &(u64, u32)| (cells & holes).rotate_left(by);
        self.rotations[direction].iter().map(moved).fold(0, |all, part| all | part)
    }

    /// The row and column of each of `cells`.
    pub fn each(&self, cells: u64) -> impl Iterator<Item = (usize, usize)> + Clone {
        bits::each(cells).map(|cell| self.cells[cell.trailing_zeros() as usize])
    }
}

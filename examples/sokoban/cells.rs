//! Sets of floor cells.

/// A floor cell's number.
pub type Cell = usize;

const WORDS: usize = 5;
/// The last number stands for every wall.
pub const WALL: Cell = 64 * WORDS - 1;

/// One bit for each cell, so that a state needs no heap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cells([u64; WORDS]);

impl Cells {
    pub fn has(&self, cell: Cell) -> bool {
        self.0[cell / 64] >> (cell % 64) & 1 == 1
    }

    /// Adds `cell`, or removes it if it is there.
    pub fn flip(&mut self, cell: Cell) {
        self.0[cell / 64] ^= 1 << (cell % 64);
    }

    pub fn iter(self) -> impl Iterator<Item = Cell> {
        (0..WORDS).flat_map(move |word| {
            let unless_empty = |bits: u64| (bits != 0).then_some(bits);
            std::iter::successors(unless_empty(self.0[word]), move |bits| {
                unless_empty(bits & (bits - 1))
            })
            .map(move |bits| 64 * word + bits.trailing_zeros() as usize)
        })
    }
}

impl FromIterator<Cell> for Cells {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut words = [0; WORDS];
        cells.into_iter().for_each(|cell| words[cell / 64] |= 1 << (cell % 64));
        Self(words)
    }
}

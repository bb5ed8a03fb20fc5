//! The ways to pack tiles into bits.

use std::fmt::Debug;
use std::hash::Hash;

/// What tiles are packed into: `u64` for up to 16 cells, `u128` for 25, and `[u64; 6]` for 64.
pub trait Word: sealed::Packing + Copy + Debug + Default + Eq + Hash + Send + Sync {}

/// What a state keeps beside its tiles: the blank's cell and the Manhattan distance. Both follow
/// from the tiles, but each move updates them far more cheaply than they can be found.
pub(super) type Summary = [u8; 2];

mod sealed {
    use super::Summary;

    pub trait Packing: Sized {
        const CELLS: usize;
        /// How many bits apart two cells are.
        const STRIDE: usize;
        /// What is added to the Manhattan distance of a board that cannot reach its goal. No real
        /// distance is as large, and every move carries it along for free.
        const UNSOLVABLE: u16;
        /// The tile whose bits begin at `shift`.
        fn tile(self, shift: u8) -> u8;
        /// A mask of `cells`, for `toggle`.
        fn ones(cells: &[usize]) -> Self;
        /// Puts `tile` into each empty cell of the mask `ones`, and takes it out of the others.
        fn toggle(self, tile: u8, ones: Self) -> Self;

        #[inline]
        fn summary(blank: u8, manhattan: u16) -> Summary {
            [blank, manhattan as u8]
        }
        #[inline]
        fn blank(self, [blank, _]: Summary) -> u8 {
            blank
        }
        #[inline]
        fn manhattan([_, manhattan]: Summary) -> u16 {
            manhattan.into()
        }
    }
}

macro_rules! word {
    ($word:ty, $bits:literal, $($more:tt)*) => {
        impl Word for $word {}

        impl sealed::Packing for $word {
            const CELLS: usize = <$word>::BITS as usize / $bits;
            const STRIDE: usize = $bits;
            $($more)*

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
word!(u64, 4, const UNSOLVABLE: u16 = 1 << 7;);
word! {
    u128,
    5,
    const UNSOLVABLE: u16 = 1 << 10;

    /// The distance needs more than a byte here, and the blank only five bits.
    #[inline]
    fn summary(blank: u8, manhattan: u16) -> Summary {
        (manhattan << 5 | u16::from(blank)).to_le_bytes()
    }

    #[inline]
    fn blank(self, [low, _]: Summary) -> u8 {
        low % 32
    }

    #[inline]
    fn manhattan(summary: Summary) -> u16 {
        u16::from_le_bytes(summary) >> 5
    }
}

impl Word for [u64; 6] {}

/// Bit planes: each word holds one bit of every cell's tile, so no tile straddles two words.
impl sealed::Packing for [u64; 6] {
    const CELLS: usize = 64;
    const STRIDE: usize = 1;
    const UNSOLVABLE: u16 = 1 << 15;

    #[inline]
    fn tile(self, shift: u8) -> u8 {
        self.iter().rfold(0, |tile, plane| 2 * tile + (plane.wrapping_shr(shift.into()) & 1) as u8)
    }

    fn ones(cells: &[usize]) -> Self {
        [cells.iter().fold(0, |ones, cell| ones | 1 << cell); 6]
    }

    #[inline]
    fn toggle(self, tile: u8, [ones, ..]: Self) -> Self {
        std::array::from_fn(|bit| self[bit] ^ (ones * u64::from(tile >> bit & 1)))
    }

    /// The distance needs both bytes, and here the blank is quickly found.
    #[inline]
    fn summary(_: u8, manhattan: u16) -> Summary {
        manhattan.to_le_bytes()
    }

    #[inline]
    fn blank(self, _: Summary) -> u8 {
        self.iter().fold(0, |taken, plane| taken | plane).trailing_ones() as u8
    }

    #[inline]
    fn manhattan(summary: Summary) -> u16 {
        u16::from_le_bytes(summary)
    }
}

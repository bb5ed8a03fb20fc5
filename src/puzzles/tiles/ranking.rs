//! Numbers the ways to put different tiles on different cells.

use crate::patterns;

/// The most tiles in a group.
pub(super) const MAX_TILES: usize = 8;

/// The cell of each tile of a group. Entries beyond the group's size do not count.
pub(super) type Cells = [u8; MAX_TILES];

/// How many ways there are to put `tiles` different tiles on `cells` cells.
pub(super) fn placements(cells: usize, tiles: usize) -> u64 {
    (0..tiles).map(|placed| cells.saturating_sub(placed) as u64).fold(1, u64::saturating_mul)
}

/// [`patterns::Ranking`], for arrays of one length.
#[derive(Clone, Copy, Debug)]
pub(super) struct GroupRanking {
    tiles: usize,
    placements: patterns::Ranking,
    pub count: usize,
}

impl GroupRanking {
    /// The placements must fit a `u32`.
    pub fn new(cells: usize, tiles: usize) -> Self {
        let placements =
            patterns::Ranking::new(cells, tiles).expect("a partition's groups are small");
        Self { tiles, placements, count: placements.count() }
    }

    #[inline(always)]
    pub fn rank(&self, cells: &Cells) -> u32 {
        // Fixed lengths unroll, which more than pays for the tiles that are not there.
        match self.tiles {
            ..=3 => self.placements.rank(&cells[..3]) as u32,
            4..=6 => self.placements.rank(&cells[..6]) as u32,
            _ => self.placements.rank(cells) as u32,
        }
    }

    /// The inverse of `rank`. Entries beyond the group's size are the lowest cells left.
    #[inline]
    pub fn unrank(&self, rank: usize) -> Cells {
        self.placements.unrank(rank).unwrap_or_default()
    }
}

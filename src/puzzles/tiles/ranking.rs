//! Numbers the ways to put different tiles on different cells.

/// The most tiles in a group.
pub(super) const MAX_TILES: usize = 8;

/// The cell of each tile of a group. Entries beyond the group's size do not count.
pub(super) type Cells = [u8; MAX_TILES];

/// How many ways there are to put `tiles` different tiles on `cells` cells.
pub(super) fn placements(cells: usize, tiles: usize) -> u64 {
    (0..tiles).map(|placed| cells.saturating_sub(placed) as u64).fold(1, u64::saturating_mul)
}

/// Lexicographic order: each tile's digit is its cell, counted among those still free.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ranking {
    tiles: usize,
    /// What each tile's digit is worth; 0 beyond the group's size.
    weights: [u32; MAX_TILES],
    pub count: usize,
}

impl Ranking {
    /// The placements must fit a `u32`.
    pub fn new(cells: usize, tiles: usize) -> Self {
        let weights = std::array::from_fn(|tile| {
            let later = tiles.checked_sub(tile + 1);
            later.map_or(0, |later| placements(cells - tile - 1, later) as u32)
        });
        Self { tiles, weights, count: placements(cells, tiles) as usize }
    }

    #[inline(always)]
    pub fn rank(&self, cells: &Cells) -> u32 {
        // Fixed lengths unroll, which more than pays for the tiles that are not there.
        match self.tiles {
            ..=3 => self.rank_first::<3>(cells),
            4..=6 => self.rank_first::<6>(cells),
            _ => self.rank_first::<MAX_TILES>(cells),
        }
    }

    #[inline(always)]
    fn rank_first<const TILES: usize>(&self, cells: &Cells) -> u32 {
        let mut rank = 0_u32;
        for tile in 0..TILES {
            let cell = cells[tile];
            let taken_below: u32 = cells[..tile].iter().map(|&other| u32::from(other < cell)).sum();
            let digit = u32::from(cell).wrapping_sub(taken_below);
            rank = rank.wrapping_add(self.weights[tile].wrapping_mul(digit));
        }
        rank
    }

    /// The inverse of `rank`. Entries beyond the group's size are the lowest cells left.
    pub fn unrank(&self, mut rank: usize) -> Cells {
        let mut free = u64::MAX;
        self.weights.map(|weight| {
            let digit = rank.checked_div(weight as usize).unwrap_or(0);
            rank -= digit * weight as usize;
            let cell = (0..digit).fold(free, |free, _| free & (free - 1)).trailing_zeros();
            free ^= 1 << cell;
            cell as u8
        })
    }
}

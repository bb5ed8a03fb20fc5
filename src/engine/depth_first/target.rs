//! What a pass looks for.

use super::table::Stamp;
use crate::model::{Cost, Distance};

#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub stamp: Stamp,
    /// The longest solution of interest.
    pub limit: Distance,
    /// No solution is cheaper than this.
    pub floor: Cost,
    /// Whether equally cheap paths are equally good, however many moves they have.
    pub ranks_by_cost: bool,
}

impl Target {
    pub(super) const NONE: Self = Self {
        stamp: Stamp { first_of_pass: 0, own: 0 },
        limit: Distance::ZERO,
        floor: 0,
        ranks_by_cost: false,
    };

    /// What the pass compares paths by.
    #[inline(always)]
    pub fn rank(&self, distance: Distance) -> Distance {
        Distance { moves: if self.ranks_by_cost { 0 } else { distance.moves }, ..distance }
    }

    /// Lowers the limit so that only solutions better than `found` are of interest. Returns
    /// `false` if there can be none.
    pub fn tighten(&mut self, found: Distance) -> bool {
        if found.moves == 0 || self.ranks_by_cost && found.cost <= self.floor {
            return false;
        }
        self.limit = if self.ranks_by_cost {
            Distance::any_costing(found.cost - 1)
        } else {
            Distance { moves: found.moves - 1, ..found }
        };
        true
    }
}

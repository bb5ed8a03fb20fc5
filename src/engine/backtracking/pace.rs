//! Decides how much a backtracking search does without its table.
//!
//! Each entry in the table uses up a *credit*, and each state that is met again earns some. While
//! there is credit, every state is looked up. Once the table is in debt, scouts get an *allowance*
//! that grows with the debt, and only subtrees larger than that get an entry.
//!
//! So on a tree the entries grow only with the square root of the work. Yet repeats cannot stay
//! hidden, since the allowance is never more than a multiple of the states in the table. It counts
//! and never times, and all work is measured in states generated.

use crate::run::{Monitor, Tunings};

/// About the work that an entry takes.
const ENTRY_COST: u32 = 16;
/// Old savings must not keep the table busy for ever in a part of the space that is a tree.
const MOST_CREDIT: i64 = 1 << 16;

pub(super) struct Pace {
    credit: i64,
    /// What a search begins with, and the least that a meeting earns.
    advance: i64,
    /// All that the table has saved. It may wrap, since only differences are used.
    saved: u64,
}

impl Pace {
    #[inline]
    pub fn new(tunings: &Tunings) -> Self {
        let advance = tunings.entries_before_scouting.into();
        Self { credit: advance, advance, saved: 0 }
    }

    /// The work that the search would have done so far with no table.
    #[inline(always)]
    pub fn work(&self, monitor: &Monitor) -> u64 {
        monitor.generated().wrapping_add(self.saved)
    }

    #[inline(always)]
    pub fn allowance(&self) -> u64 {
        u64::from(ENTRY_COST) * self.credit.min(0).unsigned_abs()
    }

    /// Notes that a state stays in a table of `len` states.
    #[inline(always)]
    pub fn note_entry(&mut self, len: usize) {
        self.credit = (self.credit - 1).max(-(len as i64));
    }

    /// Notes a state that need not be searched again, which has saved `work`. One such cancels all
    /// debt, since a table in debt sees few of the meetings that there are.
    #[inline(always)]
    pub fn note_meeting(&mut self, work: u32) {
        self.saved = self.saved.wrapping_add(work.into());
        let earned = self.credit.max(0) + i64::from(work / ENTRY_COST);
        self.credit = earned.min(MOST_CREDIT) + self.advance;
    }
}

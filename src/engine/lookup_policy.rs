//! Decides where a depth-first search consults its table.
//!
//! A lookup is likely a cache miss, and takes as long as generating a dozen simple states. Near
//! the limit there is little below a state to save, so on a puzzle with few transpositions
//! (sliding tiles) it pays to skip the table there. On one with many (a grid), skipping is
//! exponential. So the search estimates what lookups save, and adjusts. It counts and never times,
//! so every run decides alike.
//!
//! All work here is measured in states generated.

use crate::model::Cost;
use crate::run::Tunings;

/// Lookups between two adjustments.
const WINDOW: u64 = 512;
const LOOKUP_COST: u64 = 12;
/// After this much work without a lookup, the search may be on a plateau, and asks again.
const LONGEST_SKIP: u64 = 8192;

pub(super) struct LookupPolicy {
    /// States whose estimate is nearer to the limit than this skip the table...
    min_slack: Cost,
    /// ...until the search has done this much work.
    skip_until: u64,
    window: Window,
}

#[derive(Default)]
struct Window {
    work_before: u64,
    lookups: u64,
    prunes: u64,
    /// Lookups made only because a skip had run out.
    forced: u64,
}

impl LookupPolicy {
    #[inline]
    pub fn new() -> Self {
        Self { min_slack: 0, skip_until: 0, window: Window::default() }
    }

    pub fn never() -> Self {
        Self { min_slack: Cost::MAX, skip_until: u64::MAX, ..Self::new() }
    }

    #[inline(always)]
    pub fn is_worth_asking(&self, slack: Cost, work: u64) -> bool {
        slack >= self.min_slack || work >= self.skip_until
    }

    /// Notes a lookup, and whether it pruned the search.
    #[inline]
    pub fn observe(&mut self, slack: Cost, work: u64, pruned: bool, tunings: &Tunings) {
        self.window.lookups += 1;
        self.window.prunes += u64::from(pruned);
        if slack >= self.min_slack {
            self.skip_until = work + LONGEST_SKIP;
        } else {
            self.window.forced += 1;
        }
        if self.window.lookups == WINDOW {
            self.adjust(work, tunings);
        }
    }

    fn adjust(&mut self, work: u64, tunings: &Tunings) {
        let next = Window { work_before: work, ..Window::default() };
        let Window { work_before, prunes, forced, .. } = std::mem::replace(&mut self.window, next);
        // A pruned state would have led to as much work as the others did, and more where
        // transpositions are so common that the work would multiply.
        let saved = prunes * work.saturating_sub(work_before) / (WINDOW - prunes).max(1);
        let (spent, are_common) = (WINDOW * LOOKUP_COST, prunes > WINDOW / 3);
        if forced > WINDOW / 2 || saved > 8 * spent || prunes > WINDOW / 2 {
            self.min_slack = self.min_slack.saturating_sub(1);
        } else if saved < spent && !are_common {
            self.min_slack = tunings.most_skipped_slack.min(self.min_slack + 1);
        }
        if !are_common {
            self.skip_until = work + LONGEST_SKIP;
        }
    }
}

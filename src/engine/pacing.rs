//! Decides where a depth-first search consults its table.
//!
//! A lookup is likely a cache miss, and takes as long as dozens of cheap expansions. Near the
//! limit there is little below a state to save, so on a puzzle with few transpositions (sliding
//! tiles) it pays to skip the table there. On one with many (a grid), skipping is exponential.
//! So the search watches how often the table helps, and adjusts. It counts and never times, so
//! every run decides alike.

use crate::cost::Cost;

/// Lookups between two adjustments.
const WINDOW: u64 = 256;
/// With this many expansions to a lookup, lookups are cheap enough.
const SPARSE: u64 = 32;
/// After this many expansions without a lookup, the search is on a plateau and needs the table.
const LONGEST_SKIP: u64 = 4096;
const MAX_MIN_SLACK: Cost = 8;

pub(super) struct Pacing {
    /// States whose estimate is nearer to the limit than this skip the table...
    min_slack: Cost,
    /// ...until this many have been expanded.
    skip_until: u64,
    lookups: u64,
    prunes: u64,
    window_start: u64,
}

impl Pacing {
    pub fn new() -> Self {
        Self { min_slack: 0, skip_until: 0, lookups: 0, prunes: 0, window_start: 0 }
    }

    pub fn never() -> Self {
        Self { min_slack: Cost::MAX, skip_until: u64::MAX, ..Self::new() }
    }

    #[inline(always)]
    pub fn is_worth_asking(&mut self, slack: Cost, expanded: u64) -> bool {
        if slack >= self.min_slack {
            self.skip_until = expanded + LONGEST_SKIP;
            return true;
        }
        expanded >= self.skip_until
    }

    /// Notes whether a lookup pruned the search.
    #[inline]
    pub fn observe(&mut self, pruned: bool, expanded: u64) {
        self.lookups += 1;
        self.prunes += u64::from(pruned);
        if self.lookups < WINDOW {
            return;
        }
        let work = expanded.saturating_sub(self.window_start);
        if self.prunes > WINDOW / 2 {
            self.min_slack = self.min_slack.saturating_sub(1);
        } else if self.prunes < WINDOW / 4 && work < WINDOW * SPARSE {
            self.min_slack = MAX_MIN_SLACK.min(self.min_slack.saturating_add(1));
        }
        (self.lookups, self.prunes, self.window_start) = (0, 0, expanded);
    }
}

//! The table that keeps a depth-first search from going over the same state twice.

use super::pacing::Pacing;
use crate::cost::Cost;
use crate::monitor::Monitor;
use crate::puzzle::Puzzle;
use crate::report::StopReason;
use crate::storage::{Arrival, Arrivals, Id, Key, Store};

const DEFAULT_ENTRIES: usize = 1 << 22;
const DEFAULT_BYTES: usize = 256 << 20;
/// About what an entry takes besides its state.
const ENTRY_OVERHEAD: usize = 24;

/// Arrivals from this pass and earlier ones. It starts empty, grows to its capacity, and then
/// replaces old entries. Losing an entry costs time but never changes the answer.
pub(crate) struct Transpositions<'p, P: Puzzle> {
    arrivals: Arrivals<'p, P>,
    capacity: usize,
    /// The table stops growing when less than this is left of the memory budget.
    spare_memory: usize,
    /// Where the search for an entry to replace goes on.
    hand: usize,
    pacing: Pacing,
}

impl<'p, P: Puzzle> Transpositions<'p, P> {
    /// A table of `entries` states at most, or of the default size. With 0 it is off.
    ///
    /// It aims for half of the `memory` given, and leaves the rest to the recursion.
    pub fn new(puzzle: &'p P, entries: Option<usize>, memory: usize) -> Self {
        let fitting = |bytes: usize| bytes / (size_of::<P::State>() + ENTRY_OVERHEAD);
        let capacity = entries.unwrap_or(DEFAULT_ENTRIES.min(fitting(DEFAULT_BYTES)));
        Self {
            arrivals: Arrivals::new(Store::hashed(puzzle)),
            capacity,
            spare_memory: memory / 2,
            hand: 0,
            pacing: if capacity == 0 { Pacing::never() } else { Pacing::new() },
        }
    }

    /// A table with no limit of its own, which starts with what a best-first search learned.
    pub fn reusing(arrivals: Arrivals<'p, P>) -> Self {
        Self { arrivals, capacity: usize::MAX, spare_memory: 0, hand: 0, pacing: Pacing::new() }
    }

    /// Whether to call [`is_news`](Self::is_news) for a state whose estimate is `slack` below the
    /// limit.
    #[inline(always)]
    pub fn is_worth_asking(&self, slack: Cost, monitor: &Monitor) -> bool {
        self.pacing.is_worth_asking(slack, monitor.generated())
    }

    /// Records an arrival, and says whether to search on from it.
    ///
    /// A worse arrival than a known one is never news. An equal one is, if the known one is from
    /// an earlier pass: this pass reaches further.
    #[inline(never)]
    pub fn is_news(
        &mut self,
        state: &P::State,
        arrival: Arrival,
        slack: Cost,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        let Arrival { distance, pass } = arrival;
        let key = self.arrivals.states().key(state);
        let mut is_news = true;
        if let Some(id) = self.arrivals.states().find(state, &key) {
            let known = self.arrivals.get(id);
            is_news = distance < known.distance || distance == known.distance && known.pass != pass;
            if is_news {
                self.arrivals.set(id, arrival);
            }
        } else {
            match self.add(state, &key, arrival, monitor) {
                Err(StopReason::Memory) => self.capacity = self.arrivals.states().len(),
                added => added?,
            }
        }
        self.pacing.observe(slack, monitor.generated(), !is_news);
        Ok(is_news)
    }

    #[inline]
    fn add(
        &mut self,
        state: &P::State,
        key: &Key<P::State>,
        arrival: Arrival,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let len = self.arrivals.states().len();
        if len < self.capacity && monitor.memory_left() > self.spare_memory {
            self.arrivals.push(state.clone(), key, arrival, monitor)?;
        } else if let Some(victim) = self.victim() {
            self.arrivals.replace(victim, state.clone(), key, arrival, monitor)?;
        }
        Ok(())
    }

    /// The deepest of the next few entries: it has the least search below it to save.
    fn victim(&mut self) -> Option<Id> {
        let len = self.arrivals.states().len();
        let candidates = self.hand..len.min(self.hand + 4);
        self.hand = if candidates.end < len { candidates.end } else { 0 };
        candidates.map(|id| id as Id).max_by_key(|&id| self.arrivals.get(id).distance)
    }
}

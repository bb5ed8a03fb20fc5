//! The table that keeps a depth-first search from going over the same state twice.

use std::hash::Hash;
use std::sync::{Arc, Mutex};

use super::pacing::Pacing;
use super::visits::{Stamp, Visit, Visits};
use crate::model::{Cost, Distance, Puzzle, StopReason};
use crate::run::Monitor;
use crate::run::threads::lock;
use crate::storage::hash;

/// Fewer repeats than this are not worth avoiding.
const EVIDENCE: u64 = if cfg!(test) { 40 } else { 1 << 12 };

/// Visits from this pass and earlier ones, and what asking about them has been worth.
pub(crate) struct Transpositions<S> {
    pub visits: Visits<S>,
    /// Takes the place of `visits` for threads, in parts that each have their own lock.
    pub shared: Option<Arc<[Mutex<Visits<S>>]>>,
    pacing: Pacing,
    /// How often it was asked, how often that saved a search, and how often a state that it held
    /// had to be searched again.
    lookups: u64,
    duplicates: u64,
    revisits: u64,
}

impl<S: Clone + Eq + Hash> Transpositions<S> {
    /// As [`Visits::new`].
    pub fn new(entries: Option<usize>, memory: usize) -> Self {
        let pacing = if entries == Some(0) { Pacing::never() } else { Pacing::new() };
        let visits = Visits::new(entries, memory);
        Self { visits, shared: None, pacing, lookups: 0, duplicates: 0, revisits: 0 }
    }

    /// Whether to call [`is_duplicate`](Self::is_duplicate) for a state whose estimate is `slack`
    /// below the limit.
    #[inline(always)]
    pub fn is_worth_asking(&self, slack: Cost, monitor: &Monitor) -> bool {
        self.pacing.is_worth_asking(slack, monitor.generated())
    }

    /// Records a visit, and says whether searching on from it would repeat work.
    #[inline]
    pub fn is_duplicate(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: &S,
        path: (Distance, Stamp),
        slack: Cost,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        let mut locked;
        let visits = match &self.shared {
            Some(parts) if cfg!(feature = "parallel") => {
                // Hashed twice, so that the states of one part still differ in every bit.
                let part = hash(&hash(puzzle.representative(state).as_ref().unwrap_or(state)));
                let part = &parts[((u64::from(part) * parts.len() as u64) >> 32) as usize];
                locked = lock(part);
                &mut *locked
            }
            _ => &mut self.visits,
        };
        let visit = visits.record(puzzle, state, path, monitor)?;
        self.lookups += 1;
        self.duplicates += u64::from(visit == Visit::Duplicate);
        self.revisits += u64::from(visit == Visit::Again);
        self.pacing.observe(slack, monitor.generated(), visit == Visit::Duplicate);
        Ok(visit == Visit::Duplicate)
    }

    /// Whether a search that has made `expanded` expansions has spent them going over the same few
    /// states again and again.
    pub fn is_churning(&self, expanded: u64) -> bool {
        self.revisits > (2 * self.visits.len() as u64).max(EVIDENCE).max(expanded / 4)
    }

    /// Whether many states are reached by several paths.
    pub fn has_many_duplicates(&self) -> bool {
        self.duplicates > (self.lookups / 5).max(EVIDENCE)
    }
}

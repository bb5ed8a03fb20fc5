//! The table that keeps a depth-first search from going over the same state twice.

use std::hash::Hash;
use std::sync::{Arc, Mutex};

use super::table::{Stamp, TranspositionTable, Visit};
use crate::engine::lookup_policy::LookupPolicy;
use crate::model::{Cost, Distance, Puzzle, StopReason};
use crate::run::Monitor;
use crate::run::threads::lock;
use crate::storage::hash;

/// A table of the visits from this pass and earlier ones, and what asking about them has been
/// worth.
pub(crate) struct DuplicateDetector<S> {
    pub table: TranspositionTable<S>,
    /// Takes the place of `table` for threads, in parts that each have their own lock.
    pub shared: Option<Arc<[Mutex<TranspositionTable<S>>]>>,
    policy: LookupPolicy,
    pub repeats: Repeats,
}

/// How many lookups had each kind of [`Visit`].
#[derive(Default)]
pub(crate) struct Repeats {
    pub first: u64,
    again: u64,
    duplicate: u64,
}

impl Repeats {
    /// Whether a search has spent its `expanded` expansions going over the same few states again
    /// and again.
    pub fn are_mostly_repeats(&self, expanded: u64, evidence: u64) -> bool {
        self.again > (2 * self.first).max(evidence).max(expanded / 4)
    }

    /// Whether many states are reached by several paths.
    pub fn has_many_duplicates(&self, evidence: u64) -> bool {
        self.duplicate > ((self.first + self.again) / 4).max(evidence)
    }

    #[cfg(feature = "parallel")]
    pub fn take_from(&mut self, other: &mut Self) {
        let Self { first, again, duplicate } = std::mem::take(other);
        *self = Self {
            first: self.first + first,
            again: self.again + again,
            duplicate: self.duplicate + duplicate,
        };
    }
}

impl<S: Clone + Eq + Hash> DuplicateDetector<S> {
    #[inline]
    pub(super) fn new(table: TranspositionTable<S>) -> Self {
        let policy = if table.is_off() { LookupPolicy::never() } else { LookupPolicy::new() };
        Self { table, shared: None, policy, repeats: Repeats::default() }
    }

    /// Whether to call [`is_duplicate`](Self::is_duplicate) for a state whose estimate is `slack`
    /// below the limit.
    #[inline(always)]
    pub fn is_worth_asking(&self, slack: Cost, monitor: &Monitor) -> bool {
        self.policy.is_worth_asking(slack, monitor.generated())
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
        let table = match &self.shared {
            Some(parts) if cfg!(feature = "parallel") => {
                // Hashed twice, so that the states of one part still differ in every bit.
                let part = hash(&hash(puzzle.representative(state).as_ref().unwrap_or(state)));
                let part = &parts[((u64::from(part) * parts.len() as u64) >> 32) as usize];
                locked = lock(part);
                &mut *locked
            }
            _ => &mut self.table,
        };
        let visit = table.record(puzzle, state, path, monitor)?;
        match visit {
            Visit::First => self.repeats.first += 1,
            Visit::Again => self.repeats.again += 1,
            Visit::Duplicate => self.repeats.duplicate += 1,
        }
        let is_duplicate = visit == Visit::Duplicate;
        self.policy.observe(slack, monitor.generated(), is_duplicate, monitor.tunings());
        Ok(is_duplicate)
    }
}

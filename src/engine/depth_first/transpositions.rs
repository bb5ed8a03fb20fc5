//! The table that keeps a depth-first search from going over the same state twice.

use std::hash::Hash;
use std::sync::{Arc, Mutex};

use super::visits::{Stamp, Visit, Visits};
use crate::engine::pacing::Pacing;
use crate::model::{Cost, Distance, Puzzle, StopReason};
use crate::run::Monitor;
use crate::run::threads::lock;
use crate::storage::hash;

/// Visits from this pass and earlier ones, and what asking about them has been worth.
pub(crate) struct Transpositions<S> {
    pub visits: Visits<S>,
    /// Takes the place of `visits` for threads, in parts that each have their own lock.
    pub shared: Option<Arc<[Mutex<Visits<S>>]>>,
    pacing: Pacing,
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
    pub fn is_churn(&self, expanded: u64, evidence: u64) -> bool {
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

impl<S: Clone + Eq + Hash> Transpositions<S> {
    #[inline]
    pub(super) fn new(visits: Visits<S>) -> Self {
        let pacing = if visits.is_off() { Pacing::never() } else { Pacing::new() };
        Self { visits, shared: None, pacing, repeats: Repeats::default() }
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
        match visit {
            Visit::First => self.repeats.first += 1,
            Visit::Again => self.repeats.again += 1,
            Visit::Duplicate => self.repeats.duplicate += 1,
        }
        let is_duplicate = visit == Visit::Duplicate;
        self.pacing.observe(slack, monitor.generated(), is_duplicate, monitor.tunings());
        Ok(is_duplicate)
    }
}

//! In a large search every lookup misses the cache. States that are equally good are expanded back to
//! back while their successors wait, so that the misses overlap.
//!
//! How long they wait can decide a tie. So it must not depend on the index, or on which stale
//! entries the queue still holds.

use std::hash::Hash;
use std::mem::needs_drop;

use super::frontier::{Arrival, Frontier};
use super::graph::NodeStatus;
use super::{BestFirst, Order};
use crate::model::{Over, StopReason};
use crate::run::Monitor;
use crate::storage::{Adder, Id, metered};

/// How many successors wait to be looked up.
const BATCH: usize = 96;

impl<S: Clone + Eq + Hash, M: Clone, O: Order> BestFirst<S, M, O> {
    /// A state that owns memory never waits: if it is a duplicate, it is best freed at once. Nor do
    /// the successors of a state that has no equal, which would wait alone.
    #[inline(always)]
    pub(super) fn is_batched(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        Ok(!needs_drop::<S>()
            && self.states.len() > monitor.tunings().best_first_batches_from
            && (!self.batch.is_empty() || self.frontier.has_equal(puzzle, monitor)?))
    }

    /// Out of line, so that a small search has the registers to itself.
    #[inline(never)]
    pub(super) fn expand_into_batch(
        &mut self,
        puzzle: &impl Over<S, M>,
        id: Id,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        self.expand::<true, _>(puzzle, id, monitor)
    }

    #[inline]
    pub(super) fn relax_batch(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        if self.batch.is_empty() {
            return Ok(());
        }
        self.frontier.relax_all(puzzle, self.states.adder(), &mut self.batch, monitor)?;
        self.batch.clear();
        Ok(())
    }

    /// A store that grows may change from hashes to the dense index.
    #[cold]
    pub(super) fn renew_keys(&mut self, puzzle: &impl Over<S, M>) {
        for arrival in self.batch.iter_mut().flatten() {
            arrival.key = self.states.key(puzzle, &arrival.state);
        }
    }
}

impl<M: Clone, O: Order> Frontier<M, O> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn relax_soon<S: Clone + Eq + Hash>(
        &mut self,
        puzzle: &impl Over<S, M>,
        states: &mut Adder<S, true>,
        arrival: Arrival<S, M>,
        batch: &mut Vec<Option<Arrival<S, M>>>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        states.prefetch(&arrival.key);
        metered::push(batch, Some(arrival), monitor)?;
        if batch.len() >= BATCH {
            self.relax_all(puzzle, states.reborrow(), batch, monitor)?;
            batch.clear();
        }
        Ok(())
    }

    /// Takes each of the `arrivals`, and leaves `None`.
    ///
    /// [`relax`](Self::relax) is long, so the starts come this way too, and share its copy.
    #[inline(never)]
    pub(super) fn relax_all<S: Clone + Eq + Hash>(
        &mut self,
        puzzle: &impl Over<S, M>,
        mut states: Adder<S, true>,
        arrivals: &mut [Option<Arrival<S, M>>],
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        for arrival in arrivals.iter().flatten() {
            self.graph.prefetch(puzzle, states.guess(&arrival.key));
        }
        for arrival in arrivals.iter_mut().filter_map(Option::take) {
            // A parent that has been reopened meanwhile will send better arrivals.
            let parent = arrival.step.as_ref().map(|step| step.0);
            if parent.is_none_or(|parent| self.graph.status(parent) == NodeStatus::Closed) {
                self.relax(puzzle, &mut states, arrival, monitor)?;
            }
        }
        Ok(())
    }
}

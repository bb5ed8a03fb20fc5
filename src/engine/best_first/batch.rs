//! In a large search every lookup misses the cache. States that are equally good are expanded back to
//! back while their successors wait, so that the misses overlap.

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
    /// A state that owns memory never waits: if it is a duplicate, it is best freed at once.
    #[inline(always)]
    pub(super) fn is_batched(&self, monitor: &Monitor) -> bool {
        !needs_drop::<S>() && self.states.len() > monitor.tunings().best_first_batches_from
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
        self.frontier.relax_all(puzzle, self.states.adder(), &mut self.batch, monitor)
    }
}

impl<M: Clone, O: Order> Frontier<M, O> {
    /// Whether the next state may be expanded before the successors of the last are known.
    #[inline]
    pub(super) fn has_equal(&self) -> bool {
        self.open.is_next(self.priority)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn relax_soon<S: Clone + Eq + Hash>(
        &mut self,
        puzzle: &impl Over<S, M>,
        states: &mut Adder<S, true>,
        arrival: Arrival<S, M>,
        batch: &mut Vec<Arrival<S, M>>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        states.prefetch(&arrival.key);
        metered::push(batch, arrival, monitor)?;
        if batch.len() >= BATCH {
            self.relax_all(puzzle, states.reborrow(), batch, monitor)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn relax_all<S: Clone + Eq + Hash>(
        &mut self,
        puzzle: &impl Over<S, M>,
        mut states: Adder<S, true>,
        batch: &mut Vec<Arrival<S, M>>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        batch.iter().for_each(|arrival| self.graph.prefetch(puzzle, states.guess(&arrival.key)));
        for arrival in batch.drain(..) {
            // A parent that has been reopened meanwhile will send better arrivals.
            if let Some((parent, _)) = arrival.step
                && self.graph.status(parent) == NodeStatus::Closed
            {
                self.relax_out_of_line(puzzle, &mut states, arrival, monitor)?;
            }
        }
        Ok(())
    }
}

//! Best-first search: A*, which is Dijkstra's algorithm where the lower bound is zero, and its
//! weighted and greedy kin.
//!
//! A state is *open* while it waits in the queue, and *closed* once it is chosen. To *relax* a move
//! is to open the state that it leads to, if no path as good is known. A closed state is *reopened*
//! if a better path turns up, which only an inconsistent bound or an inexact order allows.
//!
//! Under a true lower bound, some state of every best solution is open at its least cost. So no
//! solution is cheaper than the least estimate in the queue, and the first goal out is a cheapest.
//!
//! The loop is [`BestFirst::step`]. `frontier` chooses and relaxes, `order` has the queue's keys,
//! and `graph` the paths. `path_search` goes from the first goal to the canonical solution, and
//! `arrays` keeps a search's memory for the next.

mod arrays;
mod batch;
mod frontier;
mod graph;
mod order;
mod path_search;
mod trail;
mod walk;

use std::hash::Hash;

pub(crate) use arrays::Arrays;
use frontier::{Arrival, Frontier};
pub(crate) use graph::{Kept, NodeStatus};
pub(crate) use order::{Approximate, AsGiven, Guessing, Optimal, Order, Ties};
pub(crate) use path_search::PathSearch;

use super::path::keeps_moves;
use crate::model::{Distance, Event, Over, StopReason, UnitCosts};
use crate::run::{Monitor, Stepped};
use crate::storage::{Id, StateIds, is_light};

/// Always expands the open state that comes first in its [`Order`].
pub(crate) struct BestFirst<S, M, O = Optimal> {
    pub states: StateIds<S>,
    pub frontier: Frontier<M, O>,
    /// A state that is closed, and is to be expanded before any other.
    pub chosen: Option<Id>,
    /// Successors that wait to be relaxed. Each is an `Option` so that it can be taken from a slice.
    batch: Vec<Option<Arrival<S, M>>>,
}

impl<S: Clone + Eq + Hash, M: Clone, O: Order> BestFirst<S, M, O> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(
        puzzle: &impl Over<S, M>,
        starts: impl IntoIterator<Item = S>,
        order: O,
        kept: Kept,
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let mut search = Self::empty(order, kept, monitor);
        search.add_starts(puzzle, starts, monitor).map(|()| search)
    }

    #[inline(always)]
    fn empty(order: O, kept: Kept, monitor: &Monitor) -> Self {
        let frontier = Frontier::new(order, kept, monitor);
        Self { states: StateIds::default(), frontier, chosen: None, batch: Vec::new() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_starts(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: impl IntoIterator<Item = S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let (Self { states, frontier, .. }, mut starts) = (self, starts.into_iter().peekable());
        states.prepare_for(puzzle, starts.peek(), monitor)?;
        for (round, state) in starts.enumerate() {
            monitor.poll_round(round)?;
            let key = states.key(puzzle, &state);
            let arrival = Arrival { state, key, step: None, distance: Distance::ZERO };
            frontier.relax_all(puzzle, states.adder(), &mut [Some(arrival)], monitor)?;
        }
        Ok(())
    }

    /// Searches on until it chooses a state that is wanted, which it has yet to expand, or until
    /// no state is open.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn step(
        &mut self,
        puzzle: &impl Over<S, M>,
        mut is_wanted: impl FnMut(&S) -> bool,
        monitor: &mut Monitor,
    ) -> Stepped<Option<Id>> {
        loop {
            if let Some(id) = self.chosen {
                if monitor.is_turn_over() || !self.has_room(puzzle, monitor)? {
                    return Ok(None);
                }
                if self.is_batched(puzzle, monitor)? {
                    self.expand_into_batch(puzzle, id, monitor)?;
                } else {
                    self.expand::<false, _>(puzzle, id, monitor)?;
                }
            }
            // A waiting successor might come before any state that is worse than its parent.
            if !self.batch.is_empty() && !self.frontier.has_equal(puzzle, monitor)? {
                self.relax_batch(puzzle, monitor)?;
            }
            self.chosen = self.frontier.choose(puzzle, monitor)?;
            // A goal counts when it is chosen, not when it is generated: a cheaper path may be open.
            if self.chosen.is_none_or(|id| is_wanted(&self.states[id])) {
                break;
            }
        }
        self.relax_batch(puzzle, monitor).map(|()| Some(self.chosen))
    }

    /// As [`step`](Self::step), for a caller that never pauses.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn search_until(
        &mut self,
        puzzle: &impl Over<S, M>,
        mut is_wanted: impl FnMut(&S) -> bool,
        monitor: &mut Monitor,
    ) -> Result<Option<Id>, StopReason> {
        loop {
            if let Some(chosen) = self.step(puzzle, &mut is_wanted, monitor)? {
                return Ok(chosen);
            }
        }
    }

    /// Grows the store if it is crowded, which may take several turns.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn has_room(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        if !self.states.is_crowded() {
            return Ok(true);
        }
        let is_grown = self.states.grow(puzzle, monitor)?.is_some();
        self.renew_keys(puzzle);
        Ok(is_grown)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn expand<const IS_BATCHED: bool, P: Over<S, M>>(
        &mut self,
        puzzle: &P,
        id: Id,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        monitor.expand()?;
        let Self { states, frontier, batch, .. } = self;
        frontier.count_expansion(states.len(), monitor)?;
        if const { P::UNIT_COSTS && O::IS_OPTIMAL }
            && frontier.graph.kept == Kept::Children
            && states.len() > monitor.tunings().keeps_children_up_to
        {
            frontier.graph.forget_children(monitor);
        }
        let so_far = frontier.graph.distance(puzzle, id);
        // The move back to the parent is not counted as generated. Skipping it saves a lookup, but
        // for a light state in the cache that is quicker than a branch that is hard to predict.
        let skips_back = IS_BATCHED || !is_light::<S>();
        let parent = if O::REPORTS || skips_back { frontier.graph.first_parent(id) } else { None };
        // If there is no parent, or it does not matter, the state stands in for it.
        let parent = parent.unwrap_or(id);
        // The successors may borrow their parent, which lies in the store that they are added to.
        let (from, back, mut adder) = states.lend(id, parent);
        puzzle.trace(Event::Expand { state: &from, distance: Some(so_far), bound: None });
        for (mv, state) in puzzle.successors(&from) {
            let Some(distance) = monitor.add_move(so_far, puzzle.cost(&from, &mv, &state))? else {
                monitor.ledger.stats.generated += u64::from(O::REPORTS && state != *back);
                frontier.overflow(puzzle, adder.reborrow(), state);
                continue;
            };
            let key = adder.key(puzzle, &state);
            let is_back = adder.may_be(parent, &key) && state == *back;
            if O::REPORTS {
                monitor.ledger.stats.generated += u64::from(!is_back);
            }
            // Only a free move back can tie.
            if skips_back && is_back && distance.cost > so_far.cost {
                continue;
            }
            let step = Some((id, keeps_moves(puzzle).then_some(mv)));
            let arrival = Arrival { key, state, step, distance };
            if IS_BATCHED {
                frontier.relax_soon(puzzle, &mut adder, arrival, batch, monitor)?;
            } else {
                frontier.relax(puzzle, &mut adder, arrival, monitor)?;
            }
        }
        states.settle(monitor)
    }
}

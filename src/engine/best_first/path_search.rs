//! A best-first search for one solution: the canonical one, any cheapest, or just the first.

use std::hash::Hash;

use super::{BestFirst, Kept, Order, Ties};
use crate::engine::depth_first::{DepthFirst, Event};
use crate::engine::path::retrace;
use crate::model::{Cost, Over, Solution, StopReason, has_unit_costs};
use crate::run::{Incumbent, Monitor, Outcome, Stepped};
use crate::storage::Id;

/// A path of more moves than this needs the room that the index takes.
const LONG: u32 = 1 << 15;

pub(crate) struct PathSearch<S, M> {
    search: BestFirst<S, M>,
    last_pass: Option<LastPass<S, M>>,
}

/// The pass that finds the canonical path, and the path to show until it has.
struct LastPass<S, M> {
    pass: DepthFirst<S, M>,
    first_path: Option<(Vec<S>, Vec<M>)>,
}

impl Order {
    /// A* for the solution that the search asks for.
    #[inline]
    pub fn optimal(monitor: &Monitor) -> Self {
        Self::Optimal(if monitor.any_optimal() { Ties::Cost } else { Ties::CostAndMoves })
    }
}

impl<S: Clone + Eq + Hash, M: Clone> PathSearch<S, M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(
        puzzle: &impl Over<S, M>,
        starts: &[S],
        order: Order,
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let kept = if order.counts_moves(puzzle) { Kept::AllParents } else { Kept::FirstParent };
        let search = BestFirst::new(puzzle, starts.iter().cloned(), order, kept, monitor)?;
        let search = Self { search, last_pass: None };
        search.prove_the_least_estimate(puzzle, Cost::MAX, monitor).map(|()| search)
    }

    pub fn step(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        let outcome = match &mut self.last_pass {
            Some(last_pass) if has_unit_costs(puzzle) => {
                last_pass.step(puzzle, starts, best, monitor)?.map(Outcome::Solved)
            }
            _ => match self.search.step(puzzle, |state| puzzle.is_goal(state), monitor)? {
                None => None,
                Some(None) => Some(self.search.frontier.cutoffs.conclude(monitor)?),
                Some(Some(goal)) => self.settle(puzzle, goal, best, monitor)?.map(Outcome::Solved),
            },
        };
        outcome.map(|outcome| best.vet(outcome, monitor)).transpose()
    }

    /// Draws the conclusion from the first goal, unless that takes the last pass.
    #[inline]
    fn settle(
        &mut self,
        puzzle: &impl Over<S, M>,
        goal: Id,
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Solution<S, M>> {
        let search = &mut self.search;
        let (order, length) = (search.frontier.order, search.frontier.graph.distance(puzzle, goal));
        // If the lower bound was too high, no path can be proved best.
        let needs_canonical =
            order == Order::Optimal(Ties::CostAndMoves) && length.cost >= monitor.lower_bound();
        let mut stop = (!matches!(order, Order::Optimal(_))).then_some(StopReason::GoodEnough);
        if needs_canonical && !has_unit_costs(puzzle) {
            match search.earliest_of_the_ties(puzzle, goal, monitor) {
                Ok(None) => {}
                Ok(earliest) => return Ok(earliest),
                Err(reason) => stop = Some(reason),
            }
        }
        let needs_pass = needs_canonical && has_unit_costs(puzzle);
        if length.moves > LONG && !needs_pass {
            search.states.drop_index(monitor);
        }
        let (states, moves) =
            search.frontier.graph.trail_to(puzzle, search.states.states(), goal, monitor)?;
        if needs_pass {
            let pass = search.become_a_pass(puzzle, length.cost, monitor)?;
            self.last_pass = Some(LastPass { pass, first_path: Some((states, moves)) });
            return Ok(None);
        }
        let solution = retrace(puzzle, states, moves, monitor)?;
        let (Some(reason), cost) = (stop, solution.cost()) else { return Ok(Some(solution)) };
        best.offer(solution, monitor);
        self.prove_the_least_estimate(puzzle, cost, monitor)?;
        Err(reason)
    }

    /// Weighted and greedy search prove nothing as they go. But any solution that costs less than
    /// `known` must pass through an open state.
    #[inline]
    fn prove_the_least_estimate(
        &self,
        puzzle: &impl Over<S, M>,
        known: Cost,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let BestFirst { states, frontier, .. } = &self.search;
        if let Order::Weighted(_) | Order::Greedy = frontier.order {
            let mut least = known.min(monitor.cost_limit());
            for id in (0..states.len() as Id).filter(|&id| frontier.graph.status(id).is_open()) {
                monitor.poll_round(id as usize)?;
                let bound = puzzle.lower_bound(&states[id]).unwrap_or(Cost::MAX);
                least = least.min(frontier.graph.cost(puzzle, id).saturating_add(bound));
            }
            monitor.prove(least);
        }
        Ok(())
    }
}

impl<S: Clone + Eq + Hash, M: Clone> LastPass<S, M> {
    #[inline(never)]
    fn step(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Solution<S, M>> {
        let unfinished = match self.pass.step(puzzle, starts, monitor) {
            Ok(Some(Event::Goal(_))) => return Ok(self.pass.found.take()),
            Ok(Some(_)) => Err(StopReason::FaultyPuzzle),
            other => other.map(|_| None),
        };
        if let Some((states, moves)) = self.first_path.take()
            && let Ok(first) = retrace(puzzle, states, moves, monitor)
        {
            best.offer(first, monitor);
        }
        unfinished
    }
}

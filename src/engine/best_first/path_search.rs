//! A best-first search for one solution: the canonical one, any cheapest, or just the first.

use std::hash::Hash;

use super::graph::NodeStatus;
use super::walk::EarliestPath;
use super::{BestFirst, Kept, Optimal, Order, Ties};
use crate::engine::path::{begin_at, complete};
use crate::model::{Cause, Cost, FoundPath, Over, Solution, StopReason, UnitCosts};
use crate::run::{Budget, Incumbent, Monitor, Outcome, Stepped};
use crate::storage::{Id, metered};

/// A path of more moves than this needs the room that the index takes.
const LONG: u32 = 1 << 15;

pub(crate) struct PathSearch<S, M, O = Optimal> {
    pub search: BestFirst<S, M, O>,
    /// With the first goal, whose path is the one to show until the walk has found the earliest.
    walk: Option<Box<(EarliestPath<S>, Id)>>,
    has_begun: bool,
}

impl<S: Clone + Eq + Hash, M: Clone, O: Order> PathSearch<S, M, O> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(puzzle: &impl Over<S, M>, starts: &[S], order: O, monitor: &Monitor) -> Self {
        // A mirror image has its children in another order.
        let has_symmetry =
            || starts.first().is_some_and(|start| puzzle.representative(start).is_some());
        let kept = match order.ties() {
            _ if order.counts_moves(puzzle) => Kept::AllParents,
            Ties::CostAndMoves if !has_symmetry() => Kept::Children,
            _ => Kept::FirstParent,
        };
        Self { search: BestFirst::empty(order, kept, monitor), walk: None, has_begun: false }
    }

    pub fn step<P: Over<S, M>>(
        &mut self,
        puzzle: &P,
        starts: &[S],
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.search.add_starts(puzzle, starts.iter().cloned(), monitor)?;
            self.prove_the_least_estimate(puzzle, Cost::MAX, monitor)?;
        }
        if const { P::UNIT_COSTS && O::IS_OPTIMAL } && self.walk.is_some() {
            return self.walk(puzzle, starts, best, monitor);
        }
        let outcome = match self.search.step(puzzle, |state| puzzle.is_goal(state), monitor)? {
            None => return Ok(None),
            Some(None) => Some(self.search.frontier.cutoffs.conclude(monitor)?),
            Some(Some(goal)) => self.settle(puzzle, goal, best, monitor)?.map(Outcome::Solved),
        };
        outcome.map(|outcome| best.verify(outcome, monitor)).transpose()
    }

    /// The path to the state with the lowest bound. The search cannot go on after this.
    #[cold]
    pub fn closest(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Option<FoundPath<S, M>> {
        let search = &mut self.search;
        if monitor.has_memory_limit() {
            search.states.drop_index(monitor);
            search.frontier.open.free(monitor);
        }
        // The search's time may be up, and tracing one path takes little more.
        let spare = &mut Monitor::new(&Budget::new().memory(monitor.memory_left()), None);
        let (_, _, id) = search.frontier.closest;
        let found = (id != Id::MAX).then(|| search.path_to(puzzle, id, spare));
        monitor.note_peak(spare.ledger.stats.peak_memory);
        Some(found?.ok()?.path)
    }

    /// Draws the conclusion from the first goal, unless that takes a walk.
    #[inline]
    fn settle<P: Over<S, M>>(
        &mut self,
        puzzle: &P,
        goal: Id,
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Solution<S, M>> {
        let search = &mut self.search;
        let (order, length) = (search.frontier.order, search.frontier.graph.distance(puzzle, goal));
        let mut stop = (!O::IS_OPTIMAL).then_some(StopReason::GoodEnough);
        // If the lower bound was too high, no path can be proved best.
        if O::IS_OPTIMAL
            && order.ties() == Ties::CostAndMoves
            && length.cost >= monitor.lower_bound()
        {
            // With unit costs the search went straight for a goal, and an earlier path may be
            // unfinished.
            if P::UNIT_COSTS {
                self.walk = Some(Box::new((EarliestPath::new(search, goal, monitor), goal)));
                return Ok(None);
            }
            match search.earliest_of_the_ties(puzzle, goal, monitor) {
                Ok(None) => {}
                Ok(earliest) => return Ok(earliest),
                Err(reason) => stop = Some(reason),
            }
        }
        if length.moves > LONG {
            search.states.drop_index(monitor);
        }
        let solution = search.path_to(puzzle, goal, monitor)?;
        let (Some(reason), cost) = (stop, solution.cost()) else { return Ok(Some(solution)) };
        best.offer(solution, monitor);
        self.prove_the_least_estimate(puzzle, cost, monitor)?;
        Err(reason)
    }

    #[inline(never)]
    fn walk(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        let (search, Some((walk, goal))) = (&mut self.search, self.walk.as_deref_mut()) else {
            return Ok(None);
        };
        let unfinished = match walk.step(puzzle, search, starts, monitor) {
            Ok(Some(solution)) => return best.verify(Outcome::Solved(solution), monitor).map(Some),
            other => other.map(|_| None),
        };
        if best.get().is_none() {
            let first =
                monitor.with_scratch_memory(|monitor| search.path_to(puzzle, *goal, monitor));
            if let Ok(first) = first {
                monitor.hold_solution(first.bytes(puzzle))?;
                best.offer(first, monitor);
            }
        }
        unfinished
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
        if O::GUESSES {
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

impl<S: Clone + Eq + Hash, M: Clone, O: Order> BestFirst<S, M, O> {
    /// Every move of every optimal path has been generated. So mark the states on those
    /// paths backwards from the goals, and take the first move to a marked state each time.
    ///
    /// It gives `None` if the first path to `goal` is the only one.
    #[inline]
    fn earliest_of_the_ties(
        &mut self,
        puzzle: &impl Over<S, M>,
        goal: Id,
        monitor: &mut Monitor,
    ) -> Result<Option<Solution<S, M>>, StopReason> {
        let (frontier, mut goals) = (&mut self.frontier, Vec::new());
        // Other goals may tie with this one, and an earlier path may lead to one of those.
        // Under an inconsistent bound, the last batch may have put lower estimates before them.
        let length = frontier.graph.distance(puzzle, goal);
        for round in 0.. {
            monitor.poll_round(round)?;
            let next = frontier.open.pop(monitor);
            let Some((_, rival)) = next.filter(|&(priority, _)| priority <= frontier.priority)
            else {
                break;
            };
            let is_tied = rival != goal && frontier.graph.distance(puzzle, rival) == length;
            if is_tied && puzzle.is_goal(&self.states[rival]) {
                metered::push(&mut goals, rival, monitor)?;
            }
        }
        if goals.is_empty() && frontier.graph.is_only_path(goal) {
            return Ok(None);
        }
        metered::push(&mut goals, goal, monitor)?;
        frontier.graph.mark_useful(&goals, monitor)?;
        self.follow_the_marks(puzzle, goal, monitor).map(Some)
    }

    #[inline(never)]
    fn follow_the_marks(
        &self,
        puzzle: &impl Over<S, M>,
        goal: Id,
        monitor: &mut Monitor,
    ) -> Result<Solution<S, M>, StopReason> {
        let graph = &self.frontier.graph;
        let (optimum, is_useful) =
            (graph.distance(puzzle, goal), |&id: &Id| graph.status(id) == NodeStatus::Marked);
        let start =
            (0..graph.start_count).find(is_useful).ok_or_else(|| monitor.blame(Cause::LostPath))?;
        let is_on_the_way = |state: &S, so_far| {
            let id = self.states.id_of(puzzle, state).filter(is_useful);
            id.is_some_and(|id| graph.distance(puzzle, id) == so_far)
        };
        let path = begin_at(puzzle, &self.states[start], optimum, monitor)?;
        complete(puzzle, path, optimum, is_on_the_way, monitor)
    }
}

//! Beam search: breadth-first, but each layer keeps only its most promising states.
//!
//! Expanding a layer gives *candidates*, of which the best `width` by their guess form the next
//! layer. A candidate that cannot beat the incumbent is dropped. The beam finds solutions and
//! proves nothing, unless it has never had to leave a candidate out.
//!
//! `step` alternates between `expand_next` and `select`. `strategies/anytime.rs` runs ever wider
//! beams.

use std::hash::Hash;

use super::cutoffs::Cutoffs;
use super::incumbent::LocalIncumbent;
use super::path::{copy_states, retrace};
use crate::model::{Cost, Distance, Event, MoveCost, Over, StopReason, has_unit_costs};
use crate::run::{Incumbent, Monitor, Stepped};
use crate::storage::{Id, Key, OpenList, Priority, StateIds, metered};

/// Candidates are looked up this many at a time, so that their cache misses overlap.
const BATCH: usize = 32;
/// The fewest layers that a beam may go without getting nearer to a goal, once it ever has.
const PATIENCE: u32 = 64;

pub(crate) enum BeamEvent {
    /// It has offered a better solution, and can go on.
    Improved,
    /// It has ended, having left some states out.
    Ended,
    /// It has ended, having left nothing out: there is no better solution than the best yet.
    Exhausted(Cutoffs),
}

/// One run, at one width. It looks only for solutions that are cheaper than the best yet.
pub(crate) struct Beam<S, M> {
    width: usize,
    /// Every state that has been in a layer, with its parent and, with real costs, its cost.
    states: StateIds<S>,
    parents: Vec<Option<Id>>,
    costs: Vec<Cost>,
    /// The states of this layer that have yet to be expanded.
    layer: Vec<Id>,
    depth: u32,
    /// For the next layer. The ranking holds their places.
    candidates: Vec<Option<Candidate<S>>>,
    ranking: OpenList,
    batch: Vec<(Id, Key<S>)>,
    is_selecting: bool,
    has_left_out: bool,
    cutoffs: Cutoffs,
    /// The lowest guess of any candidate, and the depth at which it was met.
    nearest: (Cost, u32),
    found: LocalIncumbent<S, M>,
    /// The id and the cost of each state before the goal of that solution.
    found_by: Vec<(Id, Cost)>,
}

struct Candidate<S> {
    state: S,
    parent: Option<Id>,
    cost: Cost,
}

impl<S: Clone + Eq + Hash, M: Clone> Beam<S, M> {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            states: StateIds::default(),
            parents: Vec::new(),
            costs: Vec::new(),
            layer: Vec::new(),
            depth: 0,
            candidates: Vec::new(),
            ranking: OpenList::for_filling(),
            batch: Vec::new(),
            is_selecting: false,
            has_left_out: false,
            cutoffs: Cutoffs::default(),
            nearest: (Cost::MAX, 0),
            found: LocalIncumbent::default(),
            found_by: Vec::new(),
        }
    }

    pub fn step(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<BeamEvent> {
        let known = monitor.best_cost();
        if self.depth == 0 && !self.is_selecting {
            for start in starts {
                self.consider(puzzle, start.clone(), None, Some(Distance::ZERO), best, monitor)?;
            }
            self.is_selecting = true;
        }
        while monitor.best_cost() == known {
            if self.is_selecting {
                if self.select(puzzle, monitor)?.is_none() {
                    return Ok(None);
                }
                // A narrow beam can wander for ever, where a wider one would get through.
                let (_, progress) = self.nearest;
                let earned = if progress > 0 { progress.max(PATIENCE) } else { 0 };
                let patience = earned as usize + self.width;
                if self.layer.is_empty() && !self.has_left_out {
                    return Ok(Some(BeamEvent::Exhausted(self.cutoffs)));
                } else if self.layer.is_empty() || (self.depth - progress) as usize > patience {
                    return Ok(Some(BeamEvent::Ended));
                }
            }
            if monitor.is_turn_over() {
                return Ok(None);
            }
            self.expand_next(puzzle, best, monitor)?;
        }
        Ok(Some(BeamEvent::Improved))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn expand_next(
        &mut self,
        puzzle: &impl Over<S, M>,
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        monitor.expand()?;
        let Some(id) = self.layer.pop() else { return Ok(()) };
        self.is_selecting = self.layer.is_empty();
        let (state, back) = (self.states[id].clone(), self.parents[id as usize].unwrap_or(id));
        let moves = self.depth - 1;
        let so_far = Distance { cost: self.cost(puzzle, id, moves as usize), moves };
        puzzle.trace(Event::Expand { state: &state, distance: Some(so_far), bound: None });
        for (mv, next) in puzzle.successors(&state) {
            let distance = monitor.add_move(so_far, puzzle.cost(&state, &mv, &next))?;
            if self.states[back] != next {
                monitor.generate();
                self.consider(puzzle, next, Some(id), distance, best, monitor)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn cost(&self, puzzle: &impl Over<S, M>, id: Id, moves: usize) -> Cost {
        if has_unit_costs(puzzle) { moves as Cost } else { self.costs[id as usize] }
    }

    /// Makes `state` a candidate for the next layer, or offers it if it is a goal.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn consider(
        &mut self,
        puzzle: &impl Over<S, M>,
        state: S,
        parent: Option<Id>,
        distance: Option<Distance>,
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        // Only a solution that is cheaper than the incumbent is of any use.
        let limit = monitor.best_cost().map_or(monitor.cost_limit(), |cost| cost.saturating_sub(1));
        let (bound, limit) = (puzzle.lower_bound(&state), Distance::any_costing(limit));
        let Some((Distance { cost, .. }, estimate)) =
            self.cutoffs.admit(puzzle, distance, bound, limit)
        else {
            return Ok(());
        };
        if puzzle.is_goal(&state) {
            self.keep_goal(puzzle, state, parent, monitor)?;
            return self.found.offer_to(best, monitor);
        }
        let guess = puzzle.guess(&state).unwrap_or(estimate - cost);
        if guess < self.nearest.0 {
            self.nearest = (guess, self.depth);
        }
        let place = Id::try_from(self.candidates.len()).map_err(|_| StopReason::Memory)?;
        let rank = Priority::nearest_first(cost.saturating_add(guess), guess);
        self.ranking.push(rank, place, monitor)?;
        monitor.reserve(puzzle.heap_bytes(&state))?;
        metered::push(&mut self.candidates, Some(Candidate { state, parent, cost }), monitor)
    }

    /// Follows the parents back, as far as they differ from those of the last goal.
    #[cold]
    fn keep_goal(
        &mut self,
        puzzle: &impl Over<S, M>,
        goal: S,
        parent: Option<Id>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let (mut ids, mut kept) = (Vec::new(), 0);
        for id in std::iter::successors(parent, |&id| self.parents[id as usize]) {
            metered::push(&mut ids, id, monitor)?;
            if let Some(place) = (self.depth as usize).checked_sub(ids.len())
                && self.found_by.get(place) == Some(&(id, self.cost(puzzle, id, place)))
            {
                kept = place + 1;
                break;
            }
        }
        // A mirror image of the stored state may be on the path.
        let fork = ids.pop_if(|_| kept > 0).map(|_| &self.found.states()[kept - 1]);
        let states = fork.into_iter().chain(ids.iter().rev().map(|&id| &self.states[id]));
        let (branch, bytes) = monitor.with_scratch_memory(|monitor| {
            let left = monitor.memory_left();
            let mut states = copy_states(puzzle, states, ids.len() + 2, monitor)?;
            states.push(goal);
            let branch = retrace(puzzle, states, None, monitor)?;
            Ok((branch, left - monitor.memory_left()))
        })?;
        monitor.reserve(bytes)?;
        self.found_by.truncate(kept);
        let (states, moves) = (branch.states(), branch.moves());
        let (mut cost, mut ids_ahead) =
            (self.found_by.last().map_or(0, |fork| fork.1), ids.iter().rev());
        for (at, mv) in moves.iter().enumerate() {
            if let Some(&id) = (at > 0 || kept == 0).then(|| ids_ahead.next()).flatten() {
                metered::push(&mut self.found_by, (id, cost), monitor)?;
            }
            cost = cost.saturating_add(puzzle.cost(&states[at], mv, &states[at + 1]).get());
        }
        let step = |at: usize| (at.checked_sub(1).map(|at| &moves[at]), &states[at]);
        self.found.rewrite(puzzle, kept, (kept.min(1)..states.len()).map(step), cost, monitor)?;
        monitor.release(bytes);
        metered::free(ids, monitor);
        Ok(())
    }

    /// Fills the next layer with the best candidates that are not duplicates.
    fn select(&mut self, puzzle: &impl Over<S, M>, monitor: &mut Monitor) -> Stepped<()> {
        for round in 1_u32.. {
            if round.is_multiple_of(1 << 7) && monitor.should_yield()?
                || self.states.is_crowded() && self.states.grow(puzzle, monitor)?.is_none()
            {
                return Ok(None);
            }
            let mut batch = std::mem::take(&mut self.batch);
            while batch.len() < BATCH.min(self.width - self.layer.len())
                && let Some((_, place)) = self.ranking.pop(monitor)
                && let Some(candidate) = &self.candidates[place as usize]
            {
                let key = self.states.key(puzzle, &candidate.state);
                self.states.prefetch(&key);
                metered::push(&mut batch, (place, key), monitor)?;
            }
            let is_done = batch.is_empty();
            for (place, key) in batch.drain(..) {
                let Some(candidate) = self.candidates[place as usize].take() else { continue };
                monitor.release(puzzle.heap_bytes(&candidate.state));
                self.admit(puzzle, candidate, &key, monitor)?;
            }
            self.batch = batch;
            if is_done {
                break;
            }
        }
        self.has_left_out |= !self.ranking.is_empty();
        self.ranking.free(monitor);
        monitor.release(
            self.candidates.drain(..).flatten().map(|left| puzzle.heap_bytes(&left.state)).sum(),
        );
        (self.depth, self.is_selecting) = (self.depth + 1, false);
        Ok(Some(()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn admit(
        &mut self,
        puzzle: &impl Over<S, M>,
        Candidate { state, parent, cost }: Candidate<S>,
        key: &Key<S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        // Duplicates are dropped only here, since most candidates are never looked at again.
        let id = match self.states.find(puzzle, &state, key) {
            Some(id) if has_unit_costs(puzzle) || self.costs[id as usize] <= cost => return Ok(()),
            Some(id) => id,
            None => self.states.adder().push(puzzle, state, key, monitor)?,
        };
        metered::put(&mut self.parents, id, parent, monitor)?;
        if !has_unit_costs(puzzle) {
            metered::put(&mut self.costs, id, cost, monitor)?;
        }
        metered::push(&mut self.layer, id, monitor)
    }
}

//! Beam search: breadth-first, but each layer keeps only its most promising states.

use std::hash::Hash;

use super::cutoffs::Cutoffs;
use super::path::{copy_states, retrace};
use crate::model::{Cost, Distance, Over, StopReason, has_unit_costs};
use crate::run::{Incumbent, Monitor};
use crate::storage::{AmongEquals, Id, Key, OpenList, Priority, StateIds, metered};

/// Candidates are looked up this many at a time, so that their cache misses overlap.
const BATCH: usize = 32;
/// The fewest layers that a beam may go without getting nearer to a goal, once it ever has.
const PATIENCE: u32 = 64;

pub(crate) enum Event {
    /// It has handed in a better solution, and can go on.
    Improved,
    /// It has ended, having left some states out.
    Ended,
    /// It has ended, having left nothing out: there is no better solution than the best yet.
    Exhausted(Cutoffs),
}

/// One run, at one width. It looks only for solutions that are cheaper than the best yet.
pub(crate) struct Beam<S> {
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
}

struct Candidate<S> {
    state: S,
    parent: Option<Id>,
    cost: Cost,
}

impl<S: Clone + Eq + Hash> Beam<S> {
    pub fn new(width: usize) -> Self {
        let (states, parents, costs, layer, candidates, ranking, batch, cutoffs) =
            Default::default();
        let (depth, is_selecting, has_left_out, nearest) = (0, false, false, (Cost::MAX, 0));
        Self {
            width,
            states,
            parents,
            costs,
            layer,
            depth,
            candidates,
            ranking,
            batch,
            is_selecting,
            has_left_out,
            cutoffs,
            nearest,
        }
    }

    pub fn resume<M: Clone>(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Result<Event, StopReason> {
        let known = monitor.best_cost();
        if self.depth == 0 && !self.is_selecting {
            for start in starts {
                self.consider(puzzle, start.clone(), None, Some(Distance::ZERO), best, monitor)?;
            }
            self.is_selecting = true;
        }
        while monitor.best_cost() == known {
            if self.is_selecting {
                self.select(puzzle, monitor)?;
                // A narrow beam can wander for ever, where a wider one would get through.
                let (_, progress) = self.nearest;
                let earned = if progress > 0 { progress.max(PATIENCE) } else { 0 };
                let patience = earned as usize + self.width;
                if self.layer.is_empty() && !self.has_left_out {
                    return Ok(Event::Exhausted(self.cutoffs));
                } else if self.layer.is_empty() || (self.depth - progress) as usize > patience {
                    return Ok(Event::Ended);
                }
            }
            self.expand_next(puzzle, best, monitor)?;
        }
        Ok(Event::Improved)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn expand_next<M: Clone>(
        &mut self,
        puzzle: &impl Over<S, M>,
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        monitor.expand()?;
        let Some(id) = self.layer.pop() else { return Ok(()) };
        self.is_selecting = self.layer.is_empty();
        let (state, before, moves) =
            (self.states[id].clone(), self.parents[id as usize], self.depth - 1);
        let cost = if has_unit_costs(puzzle) { moves.into() } else { self.costs[id as usize] };
        for (mv, next) in puzzle.successors(&state) {
            if before.is_none_or(|before| self.states[before] != next) {
                monitor.generate();
                let distance = Distance { cost, moves }.step(puzzle.cost(&state, &mv, &next))?;
                self.consider(puzzle, next, Some(id), distance, best, monitor)?;
            }
        }
        Ok(())
    }

    /// Makes `state` a candidate for the next layer, or hands it in if it is a goal.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn consider<M: Clone>(
        &mut self,
        puzzle: &impl Over<S, M>,
        state: S,
        parent: Option<Id>,
        distance: Option<Distance>,
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let limit = monitor.best_cost().map_or(monitor.cost_limit(), |cost| cost.saturating_sub(1));
        let (bound, limit) = (puzzle.lower_bound(&state), Distance::any_costing(limit));
        let Some((Distance { cost, .. }, estimate)) =
            self.cutoffs.admit(puzzle, distance, bound, limit)
        else {
            return Ok(());
        };
        if puzzle.is_goal(&state) {
            // Solutions replace each other.
            return monitor.briefly(|monitor| self.hand_in(puzzle, state, parent, best, monitor));
        }
        let guess = puzzle.guess(&state).unwrap_or(estimate - cost);
        if guess < self.nearest.0 {
            self.nearest = (guess, self.depth);
        }
        let place = Id::try_from(self.candidates.len()).map_err(|_| StopReason::Memory)?;
        let rank = Priority::nearest_first(cost.saturating_add(guess), guess);
        self.ranking.push(rank, place, AmongEquals::ById, monitor)?;
        monitor.reserve(puzzle.heap_bytes(&state))?;
        metered::push(&mut self.candidates, Some(Candidate { state, parent, cost }), monitor)
    }

    #[cold]
    fn hand_in<M: Clone>(
        &self,
        puzzle: &impl Over<S, M>,
        goal: S,
        parent: Option<Id>,
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let lineage = std::iter::successors(parent, |&id| self.parents[id as usize]);
        let states = lineage.map(|id| &self.states[id]);
        let mut path = copy_states(puzzle, states, self.depth as usize + 1, monitor)?;
        path.reverse();
        path.push(goal);
        retrace(puzzle, path, Vec::new(), monitor).map(|solution| best.offer(solution, monitor))
    }

    /// Fills the next layer with the best candidates that are not duplicates.
    fn select<M>(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        for round in 1_u32.. {
            if round.is_multiple_of(1 << 7) {
                monitor.pause_point()?;
            }
            if self.states.is_crowded() {
                self.states.make_room(puzzle, monitor)?;
            }
            let mut batch = std::mem::take(&mut self.batch);
            while batch.len() < BATCH.min(self.width - self.layer.len())
                && let Some((_, place)) = self.ranking.pop(monitor)?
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
        self.ranking.clear(monitor);
        monitor.release(
            self.candidates.drain(..).flatten().map(|left| puzzle.heap_bytes(&left.state)).sum(),
        );
        (self.depth, self.is_selecting) = (self.depth + 1, false);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn admit<M>(
        &mut self,
        puzzle: &impl Over<S, M>,
        Candidate { state, parent, cost }: Candidate<S>,
        key: &Key<S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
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

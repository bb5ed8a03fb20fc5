//! Best-first search: A*, which is Dijkstra's algorithm where the lower bound is zero.

use std::cmp::Ordering;
use std::hash::Hash;
use std::mem::needs_drop;

use super::cutoffs::Cutoffs;
use super::path::keeps_moves;
use super::search_graph::{Edges, SearchGraph, Status, Step};
use crate::model::{Cost, Distance, Over, StopReason, WithHeuristic, has_unit_costs};
use crate::run::Monitor;
use crate::storage::{
    Adder, AmongEquals, FITS_IN_CACHE, Id, Key, OpenList, Priority, StateIds, is_light, metered,
    prefetch,
};

/// In a large search, successors wait in batches of this many, so that their cache misses overlap.
const BATCH: usize = 96;
/// Best-first search keeps to its newest states, so it is slower than others to outgrow the cache.
const LARGE: usize = if cfg!(test) { 3 } else { 8 * FITS_IN_CACHE };

/// What two paths to a state must agree in to be as good as each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ties {
    Cost,
    CostAndMoves,
}

/// Always expands the open state with the lowest cost plus lower bound.
pub(crate) struct BestFirst<S, M> {
    pub states: StateIds<S>,
    pub frontier: Frontier<M>,
    /// A state that is closed, and is to be expanded before any other.
    pub chosen: Option<Id>,
    batch: Vec<Arrival<S, M>>,
}

/// All of a search but its states, so that it can change while one of those is borrowed.
pub(crate) struct Frontier<M> {
    pub graph: SearchGraph<M>,
    pub open: OpenList,
    pub ties: Ties,
    /// No solution longer than this is of interest.
    pub limit: Distance,
    pub cutoffs: Cutoffs,
    /// Once it is known. A state with a higher estimate is then stored, but not queued.
    pub optimum: Cost,
    /// Of the state chosen last, and the highest estimate of any.
    priority: Priority,
    highest: Cost,
}

/// A path that reaches `state`, and has yet to be looked up.
struct Arrival<S, M> {
    state: S,
    key: Key<S>,
    step: Step<M>,
    distance: Distance,
}

impl<S: Clone + Eq + Hash, M: Clone> BestFirst<S, M> {
    /// A search from `starts`, each with its lower bound.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(
        puzzle: &impl Over<S, M>,
        starts: impl IntoIterator<Item = (S, Option<Cost>)>,
        ties: Ties,
        edges: Edges,
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let mut starts = starts.into_iter().peekable();
        let sample = starts.peek().map(|(start, _)| start);
        let states = StateIds::for_states_like(puzzle, sample, monitor)?;
        let frontier = Frontier {
            graph: SearchGraph::new(edges),
            open: OpenList::default(),
            ties,
            limit: Distance::any_costing(monitor.cost_limit()),
            cutoffs: Cutoffs::default(),
            optimum: Cost::MAX,
            priority: Priority { cost: 0, tie: 0 },
            highest: 0,
        };
        let mut search = Self { states, frontier, chosen: None, batch: Vec::new() };
        for (round, (start, bound)) in starts.enumerate() {
            monitor.poll_round(round)?;
            search.add(puzzle, start, None, Distance::ZERO, bound, monitor)?;
        }
        Ok(search)
    }

    /// Adds a path that was found by other means, to a state whose lower bound is known.
    pub fn add(
        &mut self,
        puzzle: &impl Over<S, M>,
        state: S,
        step: Step<M>,
        distance: Distance,
        bound: Option<Cost>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let arrival = Arrival { key: self.states.key(puzzle, &state), state, step, distance };
        let (puzzle, states) =
            (&WithHeuristic::new(puzzle, |_: &S| bound), &mut self.states.adder());
        self.frontier.relax(puzzle, states, arrival, AmongEquals::ById, monitor)
    }

    /// Searches on until it chooses a state that is wanted, which it has yet to expand.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn search_until(
        &mut self,
        puzzle: &impl Over<S, M>,
        mut is_wanted: impl FnMut(&S) -> bool,
        monitor: &mut Monitor,
    ) -> Result<Option<Id>, StopReason> {
        loop {
            if let Some(id) = self.chosen {
                self.expand(puzzle, id, monitor)?;
            }
            // Expanding equals back to back lets their cache misses overlap.
            if !self.batch.is_empty() && !self.frontier.has_equal(monitor)? {
                self.relax_batch(puzzle, monitor)?;
            }
            self.chosen = self.frontier.choose(puzzle, self.batch.is_empty(), monitor)?;
            match self.chosen {
                Some(id) if is_wanted(&self.states[id]) => break,
                None if self.batch.is_empty() => return Ok(None),
                _ => {}
            }
        }
        self.relax_batch(puzzle, monitor).map(|()| self.chosen)
    }

    /// Whether successors wait in batches. A state that owns memory is best freed at once if it is
    /// a duplicate.
    #[inline(always)]
    pub fn is_batched(&self) -> bool {
        !needs_drop::<S>() && self.states.len() > LARGE
    }

    /// Expands an open state out of its turn.
    #[inline(never)]
    pub fn expand_now(
        &mut self,
        puzzle: &impl Over<S, M>,
        id: Id,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        self.prepare(puzzle, monitor)?;
        self.frontier.graph.set_status(id, Status::Closed);
        self.expand(puzzle, id, monitor)?;
        self.relax_batch(puzzle, monitor)
    }

    /// Does all that might pause an expansion.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prepare(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        if self.states.is_crowded() {
            self.relax_batch(puzzle, monitor)?;
            self.states.make_room(puzzle, monitor)?;
        }
        monitor.expansions_allowed().map(|_| ())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn expand(
        &mut self,
        puzzle: &impl Over<S, M>,
        id: Id,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        self.prepare(puzzle, monitor)?;
        monitor.count_expanded();
        let is_batched = self.is_batched();
        let Self { states, frontier, batch, .. } = self;
        if is_batched && let Some(soon) = frontier.open.upcoming() {
            frontier.graph.prefetch(puzzle, soon);
            prefetch(states.states(), soon as usize);
        }
        let so_far = frontier.graph.distance(puzzle, id);
        // Going straight back is common, and needs no lookup.
        let before =
            is_light::<S>().then(|| states[frontier.graph.first_parent(id).unwrap_or(id)].clone());
        let (from, mut adder) = states.lend(id);
        for (mv, state) in puzzle.successors(&from) {
            monitor.generate();
            let Some(distance) = so_far.step(puzzle.cost(&from, &mv, &state))? else {
                frontier.overflow(puzzle, &adder, &state);
                continue;
            };
            if before.as_ref() == Some(&state) && distance.cost > so_far.cost {
                continue;
            }
            let step = Some((id, keeps_moves(puzzle).then_some(mv)));
            let arrival = Arrival { key: adder.key(puzzle, &state), state, step, distance };
            if is_batched {
                adder.prefetch(&arrival.key);
                metered::push(batch, arrival, monitor)?;
                if batch.len() >= BATCH {
                    frontier.relax_all(puzzle, &mut adder, batch, monitor)?;
                }
            } else {
                frontier.relax(puzzle, &mut adder, arrival, AmongEquals::ById, monitor)?;
            }
        }
        states.settle(monitor)
    }

    #[inline]
    fn relax_batch(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        if self.batch.is_empty() {
            return Ok(());
        }
        self.frontier.relax_all(puzzle, &mut self.states.adder(), &mut self.batch, monitor)
    }
}

impl<M: Clone> Frontier<M> {
    /// Whether the next state may be expanded before the successors of the last are known.
    #[inline]
    fn has_equal(&mut self, monitor: &mut Monitor) -> Result<bool, StopReason> {
        match self.ties {
            Ties::Cost => {
                Ok(self.priority.cost == self.highest && self.open.has_cost(self.highest))
            }
            Ties::CostAndMoves => self.open.is_next(self.priority, monitor),
        }
    }

    /// Closes an open state that is as good as the one chosen last.
    pub fn choose_equal<S>(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Result<Option<Id>, StopReason> {
        while self.open.is_next(self.priority, monitor)? {
            if let Some(id) = self.choose(puzzle, false, monitor)? {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    /// Closes the best open state. Unless it `may_go_on`, it looks only at the first in the queue.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn choose<S>(
        &mut self,
        puzzle: &impl Over<S, M>,
        may_go_on: bool,
        monitor: &mut Monitor,
    ) -> Result<Option<Id>, StopReason> {
        for round in 0.. {
            monitor.poll_round(round)?;
            let Some((priority, id)) = self.open.pop(monitor)? else { break };
            if priority.cost > self.limit.cost {
                self.open.clear(monitor);
                break;
            }
            // A state is queued again for each better path, and the best comes out first.
            if self.graph.status(id) == Status::Open
                && (Distance { cost: priority.cost, ..self.graph.distance(puzzle, id) })
                    <= self.limit
            {
                self.graph.set_status(id, Status::Closed);
                (self.priority, self.highest) = (priority, self.highest.max(priority.cost));
                monitor.prove(priority.cost);
                return Ok(Some(id));
            }
            if !may_go_on {
                break;
            }
        }
        Ok(None)
    }

    #[inline(never)]
    fn relax_all<S: Clone + Eq + Hash>(
        &mut self,
        puzzle: &impl Over<S, M>,
        states: &mut Adder<S, true>,
        batch: &mut Vec<Arrival<S, M>>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        batch.iter().for_each(|arrival| self.graph.prefetch(puzzle, states.guess(&arrival.key)));
        for arrival in batch.drain(..) {
            // A parent that has been reopened meanwhile will send better arrivals.
            if let Some((parent, _)) = arrival.step
                && self.graph.status(parent) == Status::Closed
            {
                self.relax(puzzle, states, arrival, AmongEquals::First, monitor)?;
            }
        }
        Ok(())
    }

    /// Notes a path to `state` that is too long to measure.
    #[cold]
    fn overflow<S: Clone + Eq + Hash>(
        &mut self,
        puzzle: &impl Over<S, M>,
        states: &Adder<S, true>,
        state: &S,
    ) {
        if states.find(puzzle, state, &states.key(puzzle, state)).is_none() {
            self.cutoffs.admit(puzzle, None, puzzle.lower_bound(state), self.limit);
        }
    }

    /// Queues the state that an arrival reaches, unless it has been reached as well before. This
    /// reopens closed states, which an inconsistent lower bound calls for.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn relax<S: Clone + Eq + Hash>(
        &mut self,
        puzzle: &impl Over<S, M>,
        states: &mut Adder<S, true>,
        Arrival { state, key, step, distance }: Arrival<S, M>,
        among: AmongEquals,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let known = states.find(puzzle, &state, &key);
        if let Some(id) = known {
            if distance.cost > self.graph.cost(puzzle, id) {
                return Ok(());
            }
            let Some((parent, _)) = &step else { return Ok(()) };
            let best = self.graph.distance(puzzle, id);
            let counts_moves = !has_unit_costs(puzzle) && self.ties == Ties::CostAndMoves;
            match if counts_moves { distance.cmp(&best) } else { distance.cost.cmp(&best.cost) } {
                Ordering::Greater => return Ok(()),
                Ordering::Equal => return self.graph.tie(*parent, id, monitor),
                Ordering::Less => {}
            }
        }
        let bound = puzzle.lower_bound(&state);
        let admitted = self.cutoffs.admit(puzzle, Some(distance), bound, self.limit);
        let Some((distance, estimate)) = admitted else { return Ok(()) };
        let id = match known {
            Some(id) => id,
            None => states.push(puzzle, state, &key, monitor)?,
        };
        self.graph.open(puzzle, id, step, distance, monitor)?;
        if has_unit_costs(puzzle) && estimate > self.optimum {
            self.graph.set_status(id, Status::Useless);
            return Ok(());
        }
        let priority = self.priority_of(has_unit_costs(puzzle), distance, estimate);
        self.open.push(priority, id, among, monitor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn priority_of(&self, unit_costs: bool, distance: Distance, estimate: Cost) -> Priority {
        if estimate < self.highest {
            // The bound is inconsistent. Taking such states cheapest first keeps reopening from
            // being exponential (Martelli's algorithm B).
            Priority { cost: distance.cost, tie: distance.moves }
        } else if self.ties == Ties::CostAndMoves && !unit_costs {
            // The first goal must also be the one of fewest moves.
            Priority { cost: estimate, tie: distance.moves }
        } else if unit_costs && estimate == self.optimum {
            // With the optimum known, the order no longer matters.
            Priority { cost: estimate, tie: 0 }
        } else {
            Priority::nearest_first(estimate, estimate - distance.cost)
        }
    }
}

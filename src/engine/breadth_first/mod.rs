//! Breadth-first search, one layer at a time.
//!
//! A *layer* is all the states at one number of moves from the starts, and the *frontier* is the
//! last layer that is whole. Ids rise in the order that states are met, so a layer is a range of
//! ids and the store doubles as the queue.
//!
//! Parents are expanded in order and their moves tried in order. So each layer is sorted by the
//! canonical path to its states, and the first goal that is generated ends the canonical solution.
//!
//! The loop is `expand_some`. `batch` does the same for a search that has outgrown the cache, and
//! `parallel` on several threads.

mod batch;
#[cfg(feature = "parallel")]
mod parallel;

use std::hash::Hash;
use std::ops::Range;

use super::path::{copy_states, keeps_moves, retrace};
use crate::model::{Cost, Distance, Event, Over, Puzzle, Solution, StopReason};
use crate::run::{Monitor, Outcome, Stepped};
use crate::storage::{Batch, Cursor, Id, Parents, Store};

/// Every state within some number of moves of the starts.
pub(crate) struct BreadthFirst<S, M, const IDS: bool = false> {
    pub states: Store<S, IDS>,
    purpose: Purpose,
    pub bounds: Bounds,
    /// The first parent of each state, if paths are wanted.
    parents: Option<Parents>,
    /// Stands for every move, if moves hold no data.
    any_move: Option<M>,
    /// The outermost whole layer, and its distance from the starts.
    pub frontier: Range<Id>,
    pub depth: Cost,
    /// Whether the layer beyond the frontier has been begun.
    pub is_in_layer: bool,
    /// The first state of the frontier that has not been expanded, and its place among the parents.
    pub next: Id,
    cursor: Cursor,
    batch: Batch<S>,
}

/// What a search is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The path to the first goal that it meets.
    FirstGoal,
    /// The path to every state. It goes on through goals.
    AllPaths,
    /// The states alone, with no paths.
    AllStates,
}

/// Whether a search asks for the lower bounds of its states, and what it has learned. One that asks
/// drops the dead ends.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Bounds {
    #[default]
    Unasked,
    AllZero,
    SomeAboveZero,
}

/// A state just beyond the frontier, and its parent.
pub(crate) struct Found<S> {
    pub parent: Id,
    pub state: S,
}

impl<S: Clone + Eq + Hash, M: Clone, const IDS: bool> BreadthFirst<S, M, IDS> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(
        puzzle: &impl Over<S, M>,
        starts: impl IntoIterator<Item = S>,
        purpose: Purpose,
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let mut search = Self::empty(purpose);
        search.add_starts(puzzle, starts, monitor).map(|()| search)
    }

    /// A search that takes its starts in its first [`step`](Self::step). Moving one that has just
    /// been filled would cost a tiny search a tenth of its time.
    #[inline(always)]
    pub fn empty(purpose: Purpose) -> Self {
        let parents = (purpose != Purpose::AllStates).then(Parents::default);
        let (states, bounds, any_move, frontier) = Default::default();
        let (depth, is_in_layer, next, cursor, batch) = Default::default();
        Self {
            states,
            purpose,
            bounds,
            parents,
            any_move,
            frontier,
            depth,
            is_in_layer,
            next,
            cursor,
            batch,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_starts(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: impl IntoIterator<Item = S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let mut starts = starts.into_iter().peekable();
        self.states.prepare_for(puzzle, starts.peek(), monitor)?;
        for (round, start) in starts.enumerate() {
            monitor.poll_round(round)?;
            if self.states.insert(puzzle, start, monitor)?.is_some() {
                self.parents.as_mut().map_or(Ok(()), |parents| parents.push_start(monitor))?;
            }
        }
        self.frontier = 0..self.states.len() as Id;
        Ok(())
    }

    /// Looks for a goal, up to the end of one layer. The search must have begun [`empty`](Self::empty).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn step(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        if let Some(outcome) = self.begin_layer(puzzle, starts, monitor)? {
            return Ok(Some(outcome));
        }
        let Some(goal) = self.advance(puzzle, monitor)? else { return Ok(None) };
        self.solution_at(puzzle, goal, monitor).map(|solution| Some(Outcome::Solved(solution)))
    }

    /// Begins the next layer, unless one is under way or the outcome is clear without it. The first
    /// call adds the `starts`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_layer(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        if self.is_in_layer {
            return Ok(None);
        }
        if self.depth == 0 {
            self.add_starts(puzzle, starts.iter().cloned(), monitor)?;
            if let Some(goal) = starts.iter().find(|start| puzzle.is_goal(start)) {
                return Ok(Some(Outcome::Solved(Solution::new(Vec::new(), vec![goal.clone()], 0))));
            }
        }
        if self.frontier.is_empty() {
            Ok(Some(Outcome::Unsolvable))
        } else if self.depth >= monitor.cost_limit() {
            Ok(Some(Outcome::NoneWithinBound))
        } else {
            // No state so far is a goal, so any solution is longer than they are deep.
            monitor.prove(self.depth + 1);
            self.is_in_layer = true;
            puzzle.trace(Event::Pass { threshold: self.depth + 1 });
            monitor.begin_layer(self.depth + 1).map(|()| None)
        }
    }

    /// Expands the frontier until it finds the goal that it is for, the turn is over, or the next
    /// layer is whole.
    #[inline]
    pub fn advance(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Found<S>> {
        self.advance_showing(puzzle, |_| {}, monitor)
    }

    /// As [`advance`](Self::advance), and shows the new states as they are stored.
    #[inline(always)]
    pub fn advance_showing(
        &mut self,
        puzzle: &impl Over<S, M>,
        mut show: impl FnMut(&[S]),
        monitor: &mut Monitor,
    ) -> Stepped<Found<S>> {
        self.is_in_layer = true;
        while self.next < self.frontier.end {
            let known = self.states.len();
            if monitor.is_turn_over() {
                return Ok(None);
            } else if let Some(found) = self.expand_some(puzzle, monitor)? {
                return Ok(Some(found));
            }
            show(&self.states.states()[known..]);
        }
        self.close_layer();
        Ok(None)
    }

    /// Makes the states beyond the frontier the new frontier.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close_layer(&mut self) {
        self.frontier = self.frontier.end..self.states.len() as Id;
        (self.depth, self.is_in_layer) = (self.depth + 1, false);
    }

    /// The moves to a state that lies in the frontier or beyond it.
    #[inline]
    pub fn depth_of(&self, id: Id) -> Cost {
        self.depth + Cost::from(id >= self.frontier.end)
    }

    /// Whether any state is left to expand. If the frontier is done, it goes on to the next layer.
    #[inline]
    pub fn can_expand(&mut self) -> bool {
        if self.next == self.frontier.end {
            self.close_layer();
        }
        !self.frontier.is_empty()
    }

    /// Expands the next state of the frontier, or in a large search the next few.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn expand_some(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Found<S>> {
        // The index grows between expansions, where a stepper can pause in the middle of that.
        if self.states.is_crowded() && self.states.grow(puzzle, monitor)?.is_none() {
            return Ok(None);
        }
        let allowed = monitor.expansions_allowed()?;
        if self.is_batched(monitor) {
            return self.expand_group(puzzle, allowed, monitor);
        }

        let parent = self.next;
        let before = self.parents.as_ref().map(|parents| parents.read(parent, &mut self.cursor));
        self.next += 1;
        let (from, back, mut states) = self.states.lend(parent, before.unwrap_or(parent));
        let mut found = None;
        monitor.count_expanded();
        trace_expansion(puzzle, &from, self.depth);
        for (mv, state) in puzzle.successors(&from) {
            // The move straight back is the commonest duplicate, and comparing is cheaper than a
            // lookup.
            if before.is_some() && state == *back {
                continue;
            }
            monitor.generate();
            let key = states.key(puzzle, &state);
            if states.find(puzzle, &state, &key).is_some() {
                continue;
            }
            if keeps_moves(puzzle) {
                self.any_move = Some(mv);
            }
            // All paths of one layer are equally long, so a goal can be taken as it is generated.
            // That spares a whole layer.
            if self.purpose.ends_at(puzzle, &state) {
                found = Some(Found { parent, state });
                break;
            } else if self.bounds.admit(puzzle, &state) {
                states.push(puzzle, state, &key, monitor)?;
                self.parents.as_mut().map_or(Ok(()), |parents| parents.push(parent, monitor))?;
            }
        }
        self.states.settle(monitor)?;
        Ok(found)
    }

    /// The state before `id` on the canonical path to it.
    pub fn parent(&self, id: Id) -> Option<Id> {
        self.parents.as_ref()?.lineage(id).nth(1)
    }

    /// The states on the canonical path to `id`, with room for `capacity` in all.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn states_to(
        &self,
        puzzle: &impl Over<S, M>,
        id: Id,
        capacity: usize,
        monitor: &mut Monitor,
    ) -> Result<Vec<S>, StopReason> {
        let lineage = self.parents.as_ref().ok_or(StopReason::Unsupported)?.lineage(id);
        let states = lineage.map(|id| &self.states[id]);
        let mut path = copy_states(puzzle, states, capacity, monitor)?;
        path.reverse();
        Ok(path)
    }

    /// The solution that passes through `states`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn path_through(
        &self,
        puzzle: &impl Over<S, M>,
        states: Vec<S>,
        monitor: &mut Monitor,
    ) -> Result<Solution<S, M>, StopReason> {
        retrace(puzzle, states, self.any_move.as_ref(), monitor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn solution_at(
        &self,
        puzzle: &impl Over<S, M>,
        goal: Found<S>,
        monitor: &mut Monitor,
    ) -> Result<Solution<S, M>, StopReason> {
        let mut states = self.states_to(puzzle, goal.parent, self.depth as usize + 2, monitor)?;
        states.push(goal.state);
        self.path_through(puzzle, states, monitor)
    }

    /// Gives the search's memory back to the budget.
    pub fn free(self, puzzle: &impl Over<S, M>, monitor: &mut Monitor) {
        self.parents.into_iter().for_each(|parents| parents.free(monitor));
        self.batch.free(monitor);
        self.states.free(puzzle, monitor);
    }
}

impl Purpose {
    #[inline(always)]
    fn ends_at<P: Puzzle>(self, puzzle: &P, state: &P::State) -> bool {
        self == Self::FirstGoal && puzzle.is_goal(state)
    }
}

impl Bounds {
    /// Whether to store a new state.
    #[inline(always)]
    fn admit<P: Puzzle>(&mut self, puzzle: &P, state: &P::State) -> bool {
        if *self == Self::Unasked {
            return true;
        }
        let bound = puzzle.lower_bound(state);
        if bound > Some(0) {
            *self = Self::SomeAboveZero;
        }
        bound.is_some()
    }
}

#[inline(always)]
fn trace_expansion<P: Puzzle>(puzzle: &P, state: &P::State, depth: Cost) {
    let distance = Some(Distance { cost: depth, moves: depth as u32 });
    puzzle.trace(Event::Expand { state, distance, bound: None });
}

impl<S: Clone + Eq + Hash, M: Clone> BreadthFirst<S, M> {
    /// Drops all but the frontier and the `kept` states before it, once that frees enough to pay
    /// for the work. Only between layers, and without paths.
    pub fn forget_all_but(
        &mut self,
        puzzle: &impl Over<S, M>,
        kept: Id,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        const LEAST: usize = 192;
        let old = self.frontier.start.saturating_sub(kept);
        if old as usize >= (self.states.len() / 8).max(LEAST) {
            self.states.forget(puzzle, old as usize, monitor)?;
            self.frontier = self.frontier.start - old..self.frontier.end - old;
            self.next = self.frontier.start;
        }
        Ok(())
    }
}

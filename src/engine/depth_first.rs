//! One bounded depth-first pass, which can stop anywhere and go on.
//!
//! The [recursion](super::recursion) does the searching. Whenever it unwinds, at a goal, for a
//! pause or because the stack is low, it leaves the path behind as a list of frames. The pass then
//! goes on from the deepest of those, so no depth overflows the stack.

use std::hash::Hash;

use super::cutoffs::Cutoffs;
use super::path::copy_states;
use super::recursion::{ALL, Flow, Frame, Node, Pass, Recursion, Unwinding, leave, stack_pointer};
use super::transpositions::Transpositions;
use super::visits::Stamp;
use crate::model::{Distance, Over, Solution, StopReason};
use crate::run::Monitor;
use crate::storage::{StateIds, metered};

/// How much of the thread's stack the recursion takes before it moves its frames to the heap.
const STACK_BYTES: usize = if cfg!(test) { 400 } else { 24 << 10 };

/// Why [`DepthFirst::resume`] returned.
pub(crate) enum Event<S, M> {
    /// A solution within the limit, and so better than any before it.
    Goal(Solution<S, M>),
    /// A path as long as the horizon, whose subtree is left to the caller.
    #[cfg_attr(not(feature = "parallel"), allow(dead_code))]
    Subtree(Vec<Frame<S, M>>),
    Exhausted,
}

pub(crate) struct DepthFirst<S, M> {
    pub pass: Pass,
    pub cutoffs: Cutoffs,
    pub table: Transpositions<S>,
    /// Paths of this many moves are handed to the caller, not searched.
    pub horizon: Option<usize>,
    next_start: usize,
    frames: Vec<Frame<S, M>>,
    /// The states of the path, kept only with real costs: no bound would end a cycle of free moves.
    on_path: StateIds<S>,
}

impl<S: Clone + Eq + Hash, M: Clone> DepthFirst<S, M> {
    pub fn new(table: Transpositions<S>) -> Self {
        let pass =
            Pass { stamp: Stamp::default(), limit: Distance::ZERO, floor: 0, ranks_by_cost: false };
        let (cutoffs, frames, on_path) = Default::default();
        Self { pass, cutoffs, table, horizon: None, next_start: 0, frames, on_path }
    }

    /// Gives up whatever is under way, and begins `pass`.
    pub fn begin(
        &mut self,
        puzzle: &impl Over<S, M>,
        pass: Pass,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        (self.pass, self.cutoffs, self.next_start) = (pass, Cutoffs::default(), 0);
        while let Some(frame) = self.frames.pop() {
            monitor.poll_round(self.frames.len())?;
            leave(puzzle, &frame.state, &mut self.on_path, monitor)?;
        }
        Ok(())
    }

    /// Takes over the subtree below `path`, after [`begin`](Self::begin).
    #[cfg(feature = "parallel")]
    pub fn take_over(
        &mut self,
        puzzle: &impl Over<S, M>,
        path: Vec<Frame<S, M>>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let last = path.len() - 1;
        for (place, frame) in path.into_iter().enumerate() {
            super::recursion::enter(puzzle, &frame.state, &mut self.on_path, monitor)?;
            let tried = if place == last { 0 } else { ALL };
            metered::push(&mut self.frames, Frame { tried, ..frame }, monitor)?;
        }
        Ok(())
    }

    /// Goes on with the pass, from each of `starts` in turn.
    pub fn resume(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        monitor: &mut Monitor,
    ) -> Result<Event<S, M>, StopReason> {
        for round in 1_u64.. {
            if round.is_multiple_of(1 << 10) {
                monitor.pause_point()?;
            }
            self.table.visits.make_room(puzzle, monitor)?;
            let is_at_horizon = self.horizon.is_some_and(|horizon| self.frames.len() > horizon);
            let unwinding = match self.frames.last_mut() {
                None if self.next_start == starts.len() => break,
                Some(top) if top.tried == ALL => {
                    leave(puzzle, &top.state, &mut self.on_path, monitor)?;
                    self.frames.pop();
                    continue;
                }
                Some(top) if is_at_horizon => {
                    top.tried = ALL;
                    return Ok(Event::Subtree(self.frames.clone()));
                }
                _ => self.recurse(puzzle, starts, monitor)?,
            };
            match unwinding {
                Unwinding::Goal => return self.take_solution(puzzle, monitor).map(Event::Goal),
                Unwinding::Stop(reason) => return Err(reason),
                Unwinding::ToHeap => {}
            }
        }
        Ok(Event::Exhausted)
    }

    /// Searches on from the top frame, or else from the next start, and notes where that ended.
    fn recurse(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        monitor: &mut Monitor,
    ) -> Result<Unwinding, StopReason> {
        // These two leave the list while the recursion borrows their states.
        let (mut top, parent) = (self.frames.pop(), self.frames.pop());
        let base = self.frames.len();
        let moves = base as u32 + u32::from(parent.is_some());
        let stack_floor = match self.horizon {
            Some(_) => usize::MAX,
            None => stack_pointer().saturating_sub(STACK_BYTES),
        };
        let mut recursion = Recursion {
            puzzle,
            pass: self.pass,
            cutoffs: self.cutoffs,
            table: &mut self.table,
            frames: &mut self.frames,
            on_path: &mut self.on_path,
            monitor,
            stack_floor,
            unwinding: Unwinding::ToHeap,
            tried: 0,
        };
        if let Some(Frame { state, cost, run, tried, .. }) = &mut top {
            let node = Node::new(Distance { cost: *cost, moves }, *run);
            // With no parent to skip, skipping the state itself is harmless.
            let parent = parent.as_ref().map_or(&*state, |parent| &parent.state);
            let flow = recursion.go_on_expanding(state, parent, node, *tried);
            *tried = if flow == Flow::Done { ALL } else { recursion.tried };
        } else {
            recursion.start_from(&starts[self.next_start]);
            self.next_start += 1;
        }
        let unwinding = recursion.unwinding;
        self.cutoffs = recursion.cutoffs;
        for frame in top.into_iter().chain(parent) {
            metered::push(&mut self.frames, frame, monitor)?;
        }
        self.frames[base..].reverse();
        Ok(unwinding)
    }

    /// The path that has just reached a goal, which it then steps back from.
    fn take_solution(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Result<Solution<S, M>, StopReason> {
        let (frames, len) = (self.frames.iter(), self.frames.len());
        // Solutions replace each other.
        let (states, mut moves) = monitor.briefly(|monitor| {
            let states = copy_states(puzzle, frames.clone().map(|at| &at.state), len, monitor)?;
            metered::with_capacity(len - 1, monitor).map(|moves| (states, moves))
        })?;
        moves.extend(frames.filter_map(|frame| frame.mv.clone()));
        let cost = self.frames.pop().map_or(0, |goal| goal.cost);
        Ok(Solution::new(moves, states, cost))
    }
}

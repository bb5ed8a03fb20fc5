//! One pass, which can stop anywhere and go on.
//!
//! Whenever the recursion unwinds, at a goal, for a pause or because the stack is low, it leaves the
//! path behind as a list of frames. The pass goes on from the deepest, so no depth overflows the stack.

use std::hash::Hash;

use super::{
    DuplicateDetector, Flow, Frame, PathEnd, Recursion, Target, TranspositionTable, Unwinding,
    leave,
};
use crate::engine::cutoffs::Cutoffs;
use crate::engine::incumbent::LocalIncumbent;
use crate::model::{Distance, Over, Puzzle, StopReason};
use crate::run::hardware::stack_pointer;
use crate::run::{Monitor, Stepped};
use crate::storage::{StateIds, metered};

/// In [`Frame::tried`]: it has no successors left.
const ALL: u32 = u32::MAX;

pub(crate) enum PassEvent {
    /// A solution within the limit, and so better than any before it, is [found](DepthFirst::found).
    Goal(Distance),
    /// The path is as long as the horizon, and what lies below is left to the caller.
    Horizon,
    Exhausted,
}

pub(crate) struct DepthFirst<S, M> {
    pub target: Target,
    pub cutoffs: Cutoffs,
    pub duplicates: DuplicateDetector<S>,
    pub found: LocalIncumbent<S, M>,
    /// Paths of this many moves are handed to the caller, not searched.
    pub horizon: Option<usize>,
    next_start: usize,
    frames: Vec<Frame<S, M>>,
    /// How many of them the solution that was found begins with.
    unchanged: usize,
    /// Successors that wide frames have listed ahead, each after its frame's place, the next last.
    waiting: Vec<(usize, M, S)>,
    /// The states of the path, kept only with real costs: no bound would end a cycle of free moves.
    on_path: StateIds<S>,
}

impl<S: Clone + Eq + Hash, M: Clone> DepthFirst<S, M> {
    #[inline]
    pub fn new(table: TranspositionTable<S>) -> Self {
        let (target, duplicates) = (Target::NONE, DuplicateDetector::new(table));
        let (cutoffs, found, horizon, next_start, frames, unchanged, waiting, on_path) =
            Default::default();
        Self {
            target,
            cutoffs,
            duplicates,
            found,
            horizon,
            next_start,
            frames,
            unchanged,
            waiting,
            on_path,
        }
    }

    /// Gives up whatever is under way, and begins a pass.
    #[inline]
    pub fn begin(
        &mut self,
        puzzle: &impl Over<S, M>,
        target: Target,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        (self.target, self.cutoffs, self.next_start, self.unchanged) =
            (target, Cutoffs::default(), 0, 0);
        monitor
            .release(self.waiting.drain(..).map(|(_, _, state)| puzzle.heap_bytes(&state)).sum());
        while let Some(frame) = self.frames.pop() {
            monitor.poll_round(self.frames.len())?;
            leave(puzzle, &frame.state, &mut self.on_path, monitor)?;
        }
        Ok(())
    }

    /// Goes on with the pass, from each of `starts` in turn.
    pub fn step(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        monitor: &mut Monitor,
    ) -> Stepped<PassEvent> {
        for round in 1_u64.. {
            if round.is_multiple_of(1 << 10) && monitor.should_yield()?
                || !self.duplicates.table.has_room(puzzle, monitor)?
            {
                return Ok(None);
            }
            let is_at_horizon = self.horizon.is_some_and(|horizon| self.frames.len() > horizon);
            let unwinding = match self.frames.last_mut() {
                None if self.next_start == starts.len() => break,
                Some(top) if top.tried == ALL => {
                    leave(puzzle, &top.state, &mut self.on_path, monitor)?;
                    self.frames.pop();
                    self.unchanged = self.unchanged.min(self.frames.len());
                    continue;
                }
                Some(top) if is_at_horizon => {
                    top.tried = ALL;
                    return Ok(Some(PassEvent::Horizon));
                }
                _ => self.recurse(puzzle, starts, monitor)?,
            };
            match unwinding {
                Unwinding::Goal => return self.keep_goal(puzzle, monitor).map(Some),
                Unwinding::Stop(reason) => return Err(reason),
                Unwinding::Pause => return Ok(None),
                Unwinding::ToHeap => {}
            }
        }
        Ok(Some(PassEvent::Exhausted))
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
        // With a horizon every call unwinds at once, so that the frames show each depth.
        let stack_floor = match self.horizon {
            Some(_) => usize::MAX,
            None => stack_pointer().saturating_sub(monitor.tunings().stack_bytes),
        };
        let mut recursion = Recursion {
            puzzle,
            target: self.target,
            cutoffs: self.cutoffs,
            duplicates: &mut self.duplicates,
            frames: &mut self.frames,
            on_path: &mut self.on_path,
            monitor,
            stack_floor,
            unwinding: Unwinding::ToHeap,
            tried: 0,
        };
        if let Some(top) = &mut top {
            let (place, parent) = (base + usize::from(parent.is_some()), parent.as_ref());
            recursion.go_on(top, place, parent.map(|parent| &parent.state), &mut self.waiting)?;
        } else {
            recursion.start_from(&starts[self.next_start]);
            self.next_start += 1;
        }
        let unwinding = recursion.unwinding;
        self.cutoffs = recursion.cutoffs;
        for frame in top.into_iter().chain(parent) {
            metered::push(&mut self.frames, frame, monitor)?;
        }
        // The calls noted their frames on the way out, the deepest first.
        self.frames[base..].reverse();
        Ok(unwinding)
    }

    /// Keeps the path that has just reached a goal, and steps back from that.
    fn keep_goal(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Result<PassEvent, StopReason> {
        let moves = self.frames.len() - 1;
        let (cost, kept) = (self.frames[moves].cost, self.unchanged);
        let tail = self.frames[kept..].iter().map(|frame| (frame.mv.as_ref(), &frame.state));
        self.found.rewrite(puzzle, kept, tail, cost, monitor)?;
        self.frames.pop();
        self.unchanged = moves;
        Ok(PassEvent::Goal(Distance { cost, moves: moves as u32 }))
    }
}

impl<P: Puzzle> Recursion<'_, '_, P> {
    fn start_from(&mut self, start: &P::State) {
        let (bound, zero) = (self.puzzle.lower_bound(start), Some(Distance::ZERO));
        if let Some((distance, estimate)) =
            self.cutoffs.admit(self.puzzle, zero, bound, self.target.limit)
        {
            self.follow(None, start.clone(), start, PathEnd::new(distance, 0), estimate);
        }
    }

    /// Goes on with the successors of `frame`, which must be listed again. A wide frame lists as
    /// many ahead as it skips, and lets them wait, or else frequent pauses would be quadratic.
    #[inline(never)]
    fn go_on(
        &mut self,
        Frame { state, cost, run, tried, .. }: &mut Frame<P::State, P::Move>,
        place: usize,
        parent: Option<&P::State>,
        waiting: &mut Vec<(usize, P::Move, P::State)>,
    ) -> Result<(), StopReason> {
        let (puzzle, state, parent) = (self.puzzle, &*state, parent.unwrap_or(state));
        let end = PathEnd::new(Distance { cost: *cost, moves: place as u32 }, *run);
        let skipped = *tried as usize;
        let rest = || puzzle.successors(state).into_iter().skip(skipped);
        if *tried == 0 && !self.may_expand(state, end) {
            return Ok(());
        } else if *tried < self.monitor.tunings().wide {
            let flow = self.try_listed(state, parent, end, &mut rest());
            *tried = if flow == Flow::Done { ALL } else { *tried + self.tried };
            return Ok(());
        }
        if waiting.last().is_none_or(|next| next.0 != place) {
            let first = waiting.len();
            for (mv, next) in rest().take(skipped) {
                self.monitor.reserve(puzzle.heap_bytes(&next))?;
                metered::push(waiting, (place, mv, next), self.monitor)?;
            }
            waiting[first..].reverse();
            let listed = (waiting.len() - first) as u32;
            *tried = if listed == 0 { ALL } else { tried.saturating_add(listed) };
        }
        let mut freed = 0;
        let own = std::iter::from_fn(|| waiting.pop_if(|next| next.0 == place));
        let own = own.inspect(|(_, _, next)| freed += puzzle.heap_bytes(next));
        self.try_listed(state, parent, end, &mut own.map(|(_, mv, next)| (mv, next)));
        self.monitor.release(freed);
        Ok(())
    }

    #[inline(never)]
    fn try_listed(
        &mut self,
        state: &P::State,
        parent: &P::State,
        end: PathEnd,
        successors: &mut dyn Iterator<Item = (P::Move, P::State)>,
    ) -> Flow {
        self.try_moves(state, parent, end, successors)
    }
}

/// Handing parts of a pass from one search to another.
#[cfg(feature = "parallel")]
impl<S: Clone + Eq + Hash, M: Clone> DepthFirst<S, M> {
    /// The path at the [horizon](PassEvent::Horizon).
    pub fn path(&self) -> &[Frame<S, M>] {
        &self.frames
    }

    /// Takes over the subtree below `path`, after [`begin`](Self::begin).
    pub fn take_over(
        &mut self,
        puzzle: &impl Over<S, M>,
        path: &[Frame<S, M>],
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        for (place, frame) in (1..).zip(path) {
            super::enter(puzzle, &frame.state, &mut self.on_path, monitor)?;
            let tried = if place == path.len() { 0 } else { ALL };
            metered::push(&mut self.frames, Frame { tried, ..frame.clone() }, monitor)?;
        }
        Ok(())
    }
}

#[cfg(feature = "parallel")]
impl<S, M> Frame<S, M> {
    pub fn heap_bytes(&self, puzzle: &impl Over<S, M>) -> usize {
        puzzle.heap_bytes(&self.state)
    }
}

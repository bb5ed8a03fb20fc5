//! One bounded depth-first pass, by recursion.
//!
//! Moves are tried in order, so of equally good solutions the canonical one is met first. Nothing
//! pruned here can lie on it: each of its prefixes is the best and the earliest path to its state.
//!
//! The recursion keeps no path. When it must stop, at a goal, for a pause or because the stack is
//! low, each call notes where it was on its way out. The search then goes on from the deepest of
//! those frames, so it can pause at any point and no depth overflows the stack.

use std::hash::Hash;

use super::cutoffs::Cutoffs;
use super::path::copy_states;
use super::transpositions::Transpositions;
use crate::cost::{Cost, Distance};
use crate::monitor::Monitor;
use crate::puzzle::{Over, Puzzle, has_unit_costs};
use crate::report::StopReason;
use crate::solution::Solution;
use crate::storage::{StateIds, metered};

/// How much of the thread's stack the recursion takes before it moves its frames to the heap.
const STACK_BYTES: usize = if cfg!(test) { 400 } else { 24 << 10 };

/// What a pass looks for.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    /// Tells this pass's table entries from those of earlier ones.
    pub number: u32,
    /// The longest solution of interest.
    pub limit: Distance,
    /// No solution is cheaper than this.
    pub floor: Cost,
    /// Whether equally cheap paths are equally good, however many moves they have.
    pub ranks_by_cost: bool,
}

impl Pass {
    /// What the pass compares paths by.
    #[inline(always)]
    pub fn rank(&self, distance: Distance) -> Distance {
        Distance { moves: if self.ranks_by_cost { 0 } else { distance.moves }, ..distance }
    }

    /// Lowers the limit so that only solutions better than `found` are of interest. Returns
    /// `false` if there can be none.
    pub fn tighten(&mut self, found: Distance) -> bool {
        if found.moves == 0 || self.ranks_by_cost && found.cost <= self.floor {
            return false;
        }
        self.limit = if self.ranks_by_cost {
            Distance::any_costing(found.cost - 1)
        } else {
            Distance { moves: found.moves - 1, ..found }
        };
        true
    }
}

/// How a path reaches its last state.
#[derive(Clone, Copy)]
struct Node {
    distance: Distance,
    /// Where the puzzle's [pruning rule](Puzzle::move_pruning) stands.
    run: u32,
}

/// A state on the current path, with the move that led to it.
#[derive(Clone)]
pub(crate) struct Frame<S, M> {
    state: S,
    mv: Option<M>,
    cost: Cost,
    run: u32,
    /// How many of its successors have been dealt with, or [`ALL`].
    tried: u32,
}

const ALL: u32 = u32::MAX;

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
        let pass = Pass { number: 0, limit: Distance::ZERO, floor: 0, ranks_by_cost: false };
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
            enter(puzzle, &frame.state, &mut self.on_path, monitor)?;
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
            self.table.make_room(puzzle, monitor)?;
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
            let node = Node { distance: Distance { cost: *cost, moves }, run: *run };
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
        // The copy counts only now: solutions replace each other.
        let (frames, memory) = (&self.frames, monitor.ledger.memory);
        let states = copy_states(puzzle, frames.iter().map(|at| &at.state), frames.len(), monitor)?;
        let mut moves = metered::with_capacity(frames.len() - 1, monitor)?;
        moves.extend(frames.iter().filter_map(|frame| frame.mv.clone()));
        monitor.ledger.memory = memory;
        let cost = self.frames.pop().map_or(0, |goal| goal.cost);
        Ok(Solution::new(moves, states, cost))
    }
}

/// Puts `state` on the path, unless it is there already.
#[inline(always)]
fn enter<P: Puzzle>(
    puzzle: &P,
    state: &P::State,
    on_path: &mut StateIds<P::State>,
    monitor: &mut Monitor,
) -> Result<bool, StopReason> {
    let is_new =
        has_unit_costs(puzzle) || on_path.insert(puzzle, state.clone(), monitor)?.is_some();
    monitor.reserve(if is_new { puzzle.heap_bytes(state) } else { 0 })?;
    Ok(is_new)
}

#[inline(always)]
fn leave<P: Puzzle>(
    puzzle: &P,
    state: &P::State,
    on_path: &mut StateIds<P::State>,
    monitor: &mut Monitor,
) -> Result<(), StopReason> {
    if puzzle.heap_bytes(state) > 0 {
        monitor.release(puzzle.heap_bytes(state));
    }
    if has_unit_costs(puzzle) { Ok(()) } else { on_path.pop(puzzle, monitor) }
}

#[inline(always)]
fn stack_pointer() -> usize {
    // Stacks grow downwards.
    let local = std::mem::MaybeUninit::<u8>::uninit();
    local.as_ptr().addr()
}

/// What a call tells its caller.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    /// All below here has been searched.
    Done,
    /// Note where you are, and return.
    Unwind,
}

#[derive(Clone, Copy)]
enum Unwinding {
    Goal,
    Stop(StopReason),
    /// For no reason but to go on from the frames.
    ToHeap,
}

struct Recursion<'r, 'm, P: Puzzle> {
    puzzle: &'r P,
    pass: Pass,
    cutoffs: Cutoffs,
    table: &'r mut Transpositions<P::State>,
    frames: &'r mut Vec<Frame<P::State, P::Move>>,
    on_path: &'r mut StateIds<P::State>,
    monitor: &'r mut Monitor<'m>,
    /// The lowest address to recurse from.
    stack_floor: usize,
    /// While unwinding: why, and how many successors the call that just returned had tried.
    unwinding: Unwinding,
    tried: u32,
}

impl<P: Puzzle> Recursion<'_, '_, P> {
    fn expand(&mut self, state: &P::State, parent: &P::State, node: Node) -> Flow {
        if stack_pointer() <= self.stack_floor {
            return self.unwind(Unwinding::ToHeap);
        }
        if self.monitor.checkpoint_is_due() && self.must_stop() {
            return Flow::Unwind;
        }
        self.monitor.count_expanded();
        self.try_moves(state, parent, node, 0)
    }

    #[inline(always)]
    fn try_moves(&mut self, state: &P::State, parent: &P::State, node: Node, first: u32) -> Flow {
        let puzzle = self.puzzle;
        let mut tried = 0_u32;
        for (mv, next) in puzzle.successors(state) {
            tried = tried.wrapping_add(1);
            if first > 0 && tried <= first {
                continue;
            }
            let run = puzzle.move_pruning().map_or(Some(0), |rule| rule(node.run, &mv));
            let Some(run) = run.filter(|_| next != *parent) else { continue };
            self.monitor.generate();
            let distance = match node.distance.step(puzzle.cost(state, &mv, &next)) {
                Ok(distance) => distance,
                Err(reason) => return self.unwind(Unwinding::Stop(reason)),
            };
            let bound = puzzle.lower_bound(&next);
            if let Some((distance, estimate)) =
                self.cutoffs.admit(puzzle, distance, bound, self.pass.limit)
                && self.follow(Some(mv), next, state, Node { distance, run }, estimate)
                    == Flow::Unwind
            {
                self.tried = tried;
                return Flow::Unwind;
            }
        }
        Flow::Done
    }

    /// Taking `state` by value lets it stay in registers until it is known to be worth a visit.
    #[inline(always)]
    fn follow(
        &mut self,
        mv: Option<P::Move>,
        state: P::State,
        parent: &P::State,
        node: Node,
        estimate: Cost,
    ) -> Flow {
        match self.visit(&state, parent, node, estimate) {
            Ok(Flow::Done) => Flow::Done,
            Ok(Flow::Unwind) => self.note(mv, state, node),
            Err(reason) => self.unwind(Unwinding::Stop(reason)),
        }
    }

    /// Searches on from a state that is within the limit, unless that would repeat work.
    #[inline(always)]
    fn visit(
        &mut self,
        state: &P::State,
        parent: &P::State,
        node: Node,
        estimate: Cost,
    ) -> Result<Flow, StopReason> {
        let puzzle = self.puzzle;
        if puzzle.is_goal(state) {
            return Ok(self.unwind(Unwinding::Goal));
        }
        let slack = self.pass.limit.cost - estimate;
        if self.table.is_worth_asking(slack, self.monitor)
            && self.is_duplicate(state, node, slack)?
        {
            return Ok(Flow::Done);
        }
        if !enter(puzzle, state, self.on_path, self.monitor)? {
            return Ok(Flow::Done);
        }
        let flow = self.expand(state, parent, node);
        if flow == Flow::Done {
            leave(puzzle, state, self.on_path, self.monitor)?;
        }
        Ok(flow)
    }

    #[inline(never)]
    fn is_duplicate(
        &mut self,
        state: &P::State,
        node: Node,
        slack: Cost,
    ) -> Result<bool, StopReason> {
        let visit = (self.pass.rank(node.distance), self.pass.number);
        let is_duplicate = self.table.is_duplicate(self.puzzle, state, visit, slack, self.monitor);
        if self.table.is_crowded() {
            // Growing the table may pause, which only the frames allow.
            self.stack_floor = usize::MAX;
        }
        is_duplicate
    }

    fn start_from(&mut self, start: &P::State) {
        let (bound, zero) = (self.puzzle.lower_bound(start), Some(Distance::ZERO));
        if let Some((distance, estimate)) =
            self.cutoffs.admit(self.puzzle, zero, bound, self.pass.limit)
        {
            self.follow(None, start.clone(), start, Node { distance, run: 0 }, estimate);
        }
    }

    /// As [`expand`](Self::expand), for a state that may have `tried` some successors already.
    #[inline(never)]
    fn go_on_expanding(
        &mut self,
        state: &P::State,
        parent: &P::State,
        node: Node,
        tried: u32,
    ) -> Flow {
        if tried == 0 {
            if self.monitor.checkpoint_is_due() && self.must_stop() {
                return Flow::Unwind;
            }
            self.monitor.count_expanded();
        }
        self.try_moves(state, parent, node, tried)
    }

    #[cold]
    #[inline(never)]
    fn must_stop(&mut self) -> bool {
        let stop = self.monitor.checkpoint().err();
        stop.map(|reason| self.unwind(Unwinding::Stop(reason))).is_some()
    }

    #[cold]
    fn unwind(&mut self, why: Unwinding) -> Flow {
        (self.unwinding, self.tried) = (why, 0);
        Flow::Unwind
    }

    #[cold]
    #[inline(never)]
    fn note(&mut self, mv: Option<P::Move>, state: P::State, Node { distance, run }: Node) -> Flow {
        let frame = Frame { state, mv, cost: distance.cost, run, tried: self.tried };
        if let Err(reason) = metered::push(self.frames, frame, self.monitor) {
            self.unwinding = Unwinding::Stop(reason);
        }
        Flow::Unwind
    }
}

//! Depth-first search under a limit, by recursion: one *pass* of IDA*.
//!
//! A path is *cut off* if its estimate exceeds the limit, and its *slack* is how far it lies below.
//! A *transposition* is a second path to one state, which the *transposition table* catches.
//!
//! Moves are tried in order, so of equally good solutions the canonical one is met first. Nothing
//! pruned here can lie on it: each of its prefixes is the best and the earliest path to its state.
//!
//! The algorithm is `expand`, `try_moves` and `visit`. The recursion keeps no path. When it must
//! stop, each call notes a *frame* on its way out, and `frames` goes on from those. `duplicates`
//! decides when the `table` is worth asking.

mod duplicates;
mod frames;
mod table;
mod target;

pub(crate) use duplicates::DuplicateDetector;
pub(crate) use frames::{DepthFirst, PassEvent};
pub(crate) use table::{Stamp, TranspositionTable};
pub(crate) use target::Target;

use super::cutoffs::Cutoffs;
use crate::model::{Cost, Distance, Event, Puzzle, StopReason, UnitCosts};
use crate::run::Monitor;
use crate::run::hardware::stack_pointer;
use crate::storage::{StateIds, metered};

struct Recursion<'r, 'm, P: Puzzle> {
    puzzle: &'r P,
    target: Target,
    cutoffs: Cutoffs,
    duplicates: &'r mut DuplicateDetector<P::State>,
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
    fn expand(&mut self, state: &P::State, parent: &P::State, end: PathEnd) -> Flow {
        if stack_pointer() <= self.stack_floor {
            return self.unwind(Unwinding::ToHeap);
        } else if !self.may_expand(state, end) {
            return Flow::Unwind;
        }
        self.try_moves(state, parent, end, self.puzzle.successors(state))
    }

    #[inline(always)]
    fn try_moves(
        &mut self,
        state: &P::State,
        parent: &P::State,
        end: PathEnd,
        successors: impl IntoIterator<Item = (P::Move, P::State)>,
    ) -> Flow {
        let (puzzle, mut tried) = (self.puzzle, 0_u32);
        let rule = puzzle.move_pruning();
        for (mv, next) in successors {
            tried = tried.wrapping_add(1);
            let distance =
                match self.monitor.add_move(end.distance(), puzzle.cost(state, &mv, &next)) {
                    Ok(distance) => distance,
                    Err(reason) => return self.unwind(Unwinding::Stop(reason)),
                };
            let run = match &rule {
                Some(rule) => rule(end.run(), &mv),
                // Going straight back is the one redundant run that every puzzle has.
                None => (next != *parent).then_some(0),
            };
            let Some(run) = run else { continue };
            self.monitor.generate();
            let limit = self.target.limit;
            // Knowing how much is left lets a bound of several parts stop at the first that exceeds
            // it.
            let left = distance.map_or(0, |so_far| limit.cost.saturating_sub(so_far.cost));
            let bound = puzzle.lower_bound_against(&next, left);
            if let Some((distance, estimate)) = self.cutoffs.admit(puzzle, distance, bound, limit)
                && self.follow(Some(mv), next, state, PathEnd::new(distance, run), estimate)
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
        end: PathEnd,
        estimate: Cost,
    ) -> Flow {
        match self.visit(&state, parent, end, estimate) {
            Ok(Flow::Done) => Flow::Done,
            Ok(Flow::Unwind) => self.note(mv, state, end),
            Err(reason) => self.unwind(Unwinding::Stop(reason)),
        }
    }

    /// Searches on from a state that is within the limit, unless that would repeat work.
    #[inline(always)]
    fn visit(
        &mut self,
        state: &P::State,
        parent: &P::State,
        end: PathEnd,
        estimate: Cost,
    ) -> Result<Flow, StopReason> {
        let puzzle = self.puzzle;
        if puzzle.is_goal(state) {
            return Ok(self.unwind(Unwinding::Goal));
        }
        // With little slack there is little below a state, and a lookup may cost more than it
        // saves.
        let slack = self.target.limit.cost - estimate;
        if self.duplicates.is_worth_asking(slack, self.monitor)
            && self.is_duplicate(state, end, slack)?
        {
            return Ok(Flow::Done);
        }
        if !enter(puzzle, state, self.on_path, self.monitor)? {
            return Ok(Flow::Done);
        }
        let flow = self.expand(state, parent, end);
        // While it unwinds the state stays on the path, since its frame will go on from here.
        if flow == Flow::Done {
            leave(puzzle, state, self.on_path, self.monitor)?;
        }
        Ok(flow)
    }

    #[inline(never)]
    fn is_duplicate(
        &mut self,
        state: &P::State,
        end: PathEnd,
        slack: Cost,
    ) -> Result<bool, StopReason> {
        let visit = (self.target.rank(end.distance()), self.target.stamp);
        let is_duplicate =
            self.duplicates.is_duplicate(self.puzzle, state, visit, slack, self.monitor);
        if self.duplicates.table.is_crowded(self.monitor) {
            // Growing the table may pause, which only the frames allow.
            self.stack_floor = usize::MAX;
        }
        is_duplicate
    }

    /// Counts an expansion, unless the turn or the budget is over.
    #[inline(always)]
    fn may_expand(&mut self, state: &P::State, end: PathEnd) -> bool {
        if self.monitor.checkpoint_is_due() && self.must_stop() {
            return false;
        }
        self.monitor.count_expanded();
        let distance = Some(end.distance());
        self.puzzle.trace(Event::Expand { state, distance, bound: None });
        true
    }

    #[cold]
    #[inline(never)]
    fn must_stop(&mut self) -> bool {
        let why = if self.monitor.is_turn_over() {
            Some(Unwinding::Pause)
        } else {
            self.monitor.checkpoint().err().map(Unwinding::Stop)
        };
        why.map(|why| self.unwind(why)).is_some()
    }

    #[cold]
    fn unwind(&mut self, why: Unwinding) -> Flow {
        (self.unwinding, self.tried) = (why, 0);
        Flow::Unwind
    }

    #[cold]
    #[inline(never)]
    fn note(&mut self, mv: Option<P::Move>, state: P::State, end: PathEnd) -> Flow {
        let frame = Frame { state, mv, cost: end.cost, run: end.run(), tried: self.tried };
        if let Err(reason) = metered::push(self.frames, frame, self.monitor) {
            self.unwinding = Unwinding::Stop(reason);
        }
        Flow::Unwind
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
    // With unit costs the limit ends every cycle, so the path need not be kept.
    let is_new = P::UNIT_COSTS || on_path.insert(puzzle, state.clone(), monitor)?.is_some();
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
    if let bytes @ 1.. = puzzle.heap_bytes(state) {
        monitor.release(bytes);
    }
    if P::UNIT_COSTS { Ok(()) } else { on_path.pop(puzzle, monitor) }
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
    Pause,
    /// For no reason but to go on from the frames.
    ToHeap,
}

/// A state on the current path, with the move that led to it.
#[derive(Clone)]
pub(crate) struct Frame<S, M> {
    state: S,
    mv: Option<M>,
    cost: Cost,
    run: u32,
    /// How many of its successors have been listed and dealt with.
    tried: u32,
}

/// How a path reaches its last state, in two words so that it is passed in registers.
#[derive(Clone, Copy)]
struct PathEnd {
    cost: Cost,
    moves_and_run: u64,
}

impl PathEnd {
    /// `run` is where the puzzle's [pruning rule](Puzzle::move_pruning) stands.
    #[inline(always)]
    fn new(Distance { cost, moves }: Distance, run: u32) -> Self {
        Self { cost, moves_and_run: u64::from(run) << 32 | u64::from(moves) }
    }

    #[inline(always)]
    fn distance(self) -> Distance {
        Distance { cost: self.cost, moves: self.moves_and_run as u32 }
    }

    #[inline(always)]
    fn run(self) -> u32 {
        (self.moves_and_run >> 32) as u32
    }
}

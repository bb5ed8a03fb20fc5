//! Depth-first search under a limit, by recursion.
//!
//! Moves are tried in order, so of equally good solutions the canonical one is met first. Nothing
//! pruned here can lie on it: each of its prefixes is the best and the earliest path to its state.
//!
//! The recursion keeps no path. When it must stop, each call notes where it was on its way out.

use super::cutoffs::Cutoffs;
use super::transpositions::Transpositions;
use super::visits::Stamp;
use crate::model::{Cost, Distance, Puzzle, StopReason, has_unit_costs};
use crate::run::Monitor;
use crate::storage::{StateIds, metered};

/// What a pass looks for.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    pub stamp: Stamp,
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

/// How a path reaches its last state, in two words so that it is passed in registers.
#[derive(Clone, Copy)]
pub(super) struct Node {
    cost: Cost,
    moves_and_run: u64,
}

impl Node {
    /// `run` is where the puzzle's [pruning rule](Puzzle::move_pruning) stands.
    #[inline(always)]
    pub fn new(Distance { cost, moves }: Distance, run: u32) -> Self {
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

/// A state on the current path, with the move that led to it.
#[derive(Clone)]
pub(crate) struct Frame<S, M> {
    pub(super) state: S,
    pub(super) mv: Option<M>,
    pub(super) cost: Cost,
    pub(super) run: u32,
    /// How many of its successors have been dealt with, or [`ALL`].
    pub(super) tried: u32,
}

pub(super) const ALL: u32 = u32::MAX;

/// What a call tells its caller.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    /// All below here has been searched.
    Done,
    /// Note where you are, and return.
    Unwind,
}

#[derive(Clone, Copy)]
pub(super) enum Unwinding {
    Goal,
    Stop(StopReason),
    /// For no reason but to go on from the frames.
    ToHeap,
}

pub(super) struct Recursion<'r, 'm, P: Puzzle> {
    pub puzzle: &'r P,
    pub pass: Pass,
    pub cutoffs: Cutoffs,
    pub table: &'r mut Transpositions<P::State>,
    pub frames: &'r mut Vec<Frame<P::State, P::Move>>,
    pub on_path: &'r mut StateIds<P::State>,
    pub monitor: &'r mut Monitor<'m>,
    /// The lowest address to recurse from.
    pub stack_floor: usize,
    /// While unwinding: why, and how many successors the call that just returned had tried.
    pub unwinding: Unwinding,
    pub tried: u32,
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
        let (rule, mut tried) = (puzzle.move_pruning(), 0_u32);
        for (mv, next) in puzzle.successors(state) {
            tried = tried.wrapping_add(1);
            if first > 0 && tried <= first {
                continue;
            }
            let run = match &rule {
                Some(rule) => rule(node.run(), &mv),
                // Going straight back is the one redundant run that every puzzle has.
                None => (next != *parent).then_some(0),
            };
            let Some(run) = run else { continue };
            self.monitor.generate();
            let distance = match node.distance().step(puzzle.cost(state, &mv, &next)) {
                Ok(distance) => distance,
                Err(reason) => return self.unwind(Unwinding::Stop(reason)),
            };
            let left =
                distance.map_or(0, |so_far| self.pass.limit.cost.saturating_sub(so_far.cost));
            let bound = puzzle.lower_bound_against(&next, left);
            if let Some((distance, estimate)) =
                self.cutoffs.admit(puzzle, distance, bound, self.pass.limit)
                && self.follow(Some(mv), next, state, Node::new(distance, run), estimate)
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
        let visit = (self.pass.rank(node.distance()), self.pass.stamp);
        let is_duplicate = self.table.is_duplicate(self.puzzle, state, visit, slack, self.monitor);
        if self.table.visits.is_crowded() {
            // Growing the table may pause, which only the frames allow.
            self.stack_floor = usize::MAX;
        }
        is_duplicate
    }

    pub fn start_from(&mut self, start: &P::State) {
        let (bound, zero) = (self.puzzle.lower_bound(start), Some(Distance::ZERO));
        if let Some((distance, estimate)) =
            self.cutoffs.admit(self.puzzle, zero, bound, self.pass.limit)
        {
            self.follow(None, start.clone(), start, Node::new(distance, 0), estimate);
        }
    }

    /// As [`expand`](Self::expand), for a state that may have `tried` some successors already.
    #[inline(never)]
    pub fn go_on_expanding(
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
    fn note(&mut self, mv: Option<P::Move>, state: P::State, node: Node) -> Flow {
        let frame = Frame { state, mv, cost: node.cost, run: node.run(), tried: self.tried };
        if let Err(reason) = metered::push(self.frames, frame, self.monitor) {
            self.unwinding = Unwinding::Stop(reason);
        }
        Flow::Unwind
    }
}

/// Puts `state` on the path, unless it is there already.
#[inline(always)]
pub(super) fn enter<P: Puzzle>(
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
pub(super) fn leave<P: Puzzle>(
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
pub(super) fn stack_pointer() -> usize {
    // Stacks grow downwards.
    let local = std::mem::MaybeUninit::<u8>::uninit();
    local.as_ptr().addr()
}

//! One bounded depth-first pass, by recursion.
//!
//! Moves are tried in order, so of equally good solutions the canonical one is met first. Nothing
//! pruned here can lie on it: each of its prefixes is the best and the earliest path to its state.

use super::cutoffs::{Cutoffs, Reach};
use super::stack::Stack;
use super::transpositions::Transpositions;
use crate::cost::Distance;
use crate::monitor::{MAX_STRIDE, Monitor};
use crate::puzzle::{Puzzle, has_unit_costs};
use crate::report::StopReason;
use crate::solution::Solution;
use crate::storage::{Arrival, StateIds, metered};

/// What a pass looks for.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    /// Tells this pass's table entries from those of earlier ones.
    pub number: u32,
    /// The longest solution of interest.
    pub limit: Distance,
    /// No solution is shorter than this, so one this short ends the pass.
    pub floor: Distance,
}

/// Where a pass begins.
pub(crate) struct Root<'s, S> {
    pub state: &'s S,
    pub parent: Option<&'s S>,
    pub distance: Distance,
}

impl<'s, S> Root<'s, S> {
    pub fn at(start: &'s S) -> Self {
        Self { state: start, parent: None, distance: Distance::ZERO }
    }
}

pub(crate) enum Ending<S, M> {
    /// The best path on from the root. Its cost includes the root's distance.
    Solved(Solution<S, M>),
    Failed(Cutoffs),
    /// The caller lost interest, so nothing is proved.
    Abandoned,
}

impl Pass {
    /// Searches below `root`. Now and then it asks whether to `abandon` the pass, giving the
    /// monitor's count of expansions.
    pub fn run<P: Puzzle>(
        self,
        puzzle: &P,
        root: Root<P::State>,
        table: &mut Transpositions<P>,
        abandon: &dyn Fn(u64) -> bool,
        monitor: &mut Monitor,
    ) -> Result<Ending<P::State, P::Move>, StopReason> {
        let mut cutoffs = Cutoffs::default();
        let Some(reach) = cutoffs.admit(puzzle, root.state, Some(root.distance), self.limit) else {
            return Ok(Ending::Failed(cutoffs));
        };
        let mut dive = Dive {
            puzzle,
            pass: self,
            table,
            monitor,
            abandon,
            cutoffs,
            stack: Stack::new(size_of::<(P::Move, P::State)>()),
            path: StateIds::hashed(puzzle),
            best: Best { distance: None, moves: Vec::new(), states: Vec::new() },
            stop: None,
        };
        // With no parent to skip, skipping the root itself is harmless.
        let mut flow = dive.visit(root.state, root.parent.unwrap_or(root.state), reach);
        if flow.found_best() {
            flow = dive.record(flow, None, root.state.clone());
        }
        let Dive { best, cutoffs, stop, path, monitor, .. } = dive;
        path.free(monitor);
        match (flow, best.distance) {
            (Flow::Halt, _) => {
                metered::free(best.moves, monitor);
                metered::free(best.states, monitor);
                stop.map_or(Ok(Ending::Abandoned), Err)
            }
            (_, None) => Ok(Ending::Failed(cutoffs)),
            (_, Some(distance)) => {
                let Best { mut moves, mut states, .. } = best;
                moves.reverse();
                states.reverse();
                Ok(Ending::Solved(Solution::new(moves, states, distance.cost)))
            }
        }
    }

    /// Lowers the limit so that only solutions better than `found` are of interest. Returns
    /// `false` if there can be none.
    pub fn tighten(&mut self, found: Distance, unit_costs: bool) -> bool {
        let is_optimal =
            if unit_costs { found.cost <= self.floor.cost } else { found <= self.floor };
        if is_optimal || found.moves == 0 {
            return false;
        }
        self.limit = Distance { cost: found.cost - u64::from(unit_costs), moves: found.moves - 1 };
        true
    }
}

/// What a call tells its caller.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    /// Nothing new below here.
    Continue,
    /// The best solution yet lies below here; a better one may follow.
    Improved,
    /// The canonical solution lies below here.
    Finished,
    /// Out of budget, or abandoned.
    Halt,
}

impl Flow {
    fn found_best(self) -> bool {
        matches!(self, Self::Improved | Self::Finished)
    }
}

/// The best solution yet, from the goal backwards. Each call adds its step on the way out, so
/// the search never spends time on keeping the current path.
struct Best<S, M> {
    distance: Option<Distance>,
    moves: Vec<M>,
    states: Vec<S>,
}

struct Dive<'a, 'p, 'm, P: Puzzle> {
    puzzle: &'a P,
    pass: Pass,
    table: &'a mut Transpositions<'p, P>,
    monitor: &'a mut Monitor<'m>,
    abandon: &'a dyn Fn(u64) -> bool,
    cutoffs: Cutoffs,
    stack: Stack,
    /// The current path, kept only with real costs: no bound would end a cycle of free moves.
    path: StateIds<'a, P>,
    best: Best<P::State, P::Move>,
    stop: Option<StopReason>,
}

impl<P: Puzzle> Dive<'_, '_, '_, P> {
    /// Searches on from a state that is within the limit, unless that would repeat work.
    #[inline(always)]
    fn visit(&mut self, state: &P::State, parent: &P::State, reach: Reach) -> Flow {
        let Reach { distance, estimate } = reach;
        if self.puzzle.is_goal(state) {
            return self.reach_goal(distance);
        }
        let slack = self.pass.limit.cost - estimate;
        if self.table.is_worth_asking(slack, self.monitor) {
            let arrival = Arrival { distance, pass: self.pass.number };
            match self.table.is_news(state, arrival, slack, self.monitor) {
                Ok(true) => {}
                Ok(false) => return Flow::Continue,
                Err(reason) => return self.halt(reason),
            }
        }
        if has_unit_costs(self.puzzle) && self.puzzle.heap_bytes(state) == 0 {
            self.expand(state, parent, distance)
        } else {
            self.expand_tracked(state, parent, distance).unwrap_or_else(|reason| self.halt(reason))
        }
    }

    fn expand(&mut self, state: &P::State, parent: &P::State, distance: Distance) -> Flow {
        if self.stack.is_low() {
            return self.expand_on_new_stack(state, parent, distance);
        }
        if self.monitor.checkpoint_is_due() && self.must_halt() {
            return Flow::Halt;
        }
        self.monitor.count_expanded();

        let puzzle = self.puzzle;
        let mut flow = Flow::Continue;
        for (mv, next) in puzzle.successors(state) {
            if next == *parent {
                continue;
            }
            self.monitor.generate();
            let further = distance.step(puzzle.cost(state, &mv, &next));
            let Some(reach) = self.cutoffs.admit(puzzle, &next, further, self.pass.limit) else {
                continue;
            };
            match self.follow(mv, next, state, reach) {
                Flow::Continue => {}
                Flow::Improved => flow = Flow::Improved,
                ended => return ended,
            }
        }
        flow
    }

    /// Taking `next` by value lets it stay in registers until it is known to be worth a visit.
    #[inline(always)]
    fn follow(&mut self, mv: P::Move, next: P::State, from: &P::State, reach: Reach) -> Flow {
        match self.visit(&next, from, reach) {
            Flow::Continue => Flow::Continue,
            below => self.record(below, Some(mv), next),
        }
    }

    /// Expands `state` with its heap memory counted and, with real costs, cycles ruled out.
    fn expand_tracked(
        &mut self,
        state: &P::State,
        parent: &P::State,
        distance: Distance,
    ) -> Result<Flow, StopReason> {
        let has_costs = !has_unit_costs(self.puzzle);
        if has_costs {
            let key = self.path.key(state);
            if self.path.contains(state, &key) {
                return Ok(Flow::Continue);
            }
            self.path.push(state.clone(), &key, self.monitor)?;
        }
        let heap_bytes = self.puzzle.heap_bytes(state);
        self.monitor.reserve(heap_bytes)?;
        let flow = self.expand(state, parent, distance);
        self.monitor.release(heap_bytes);
        if has_costs && flow != Flow::Halt {
            self.path.pop(self.monitor)?;
        }
        Ok(flow)
    }

    #[cold]
    #[inline(never)]
    fn expand_on_new_stack(&mut self, state: &P::State, parent: &P::State, at: Distance) -> Flow {
        let outer = self.stack;
        let bytes = outer.next_segment_bytes();
        if let Err(reason) = self.monitor.reserve(bytes) {
            return self.halt(reason);
        }
        let flow = outer.extend(|inner| {
            self.stack = inner;
            self.expand(state, parent, at)
        });
        self.stack = outer;
        self.monitor.release(bytes);
        flow.unwrap_or_else(|reason| self.halt(reason))
    }

    #[cold]
    #[inline(never)]
    fn must_halt(&mut self) -> bool {
        self.stop = self.monitor.checkpoint().err();
        // Other checkpoints fall where the clock puts them, and must not steer the search.
        let expanded = self.monitor.expanded();
        self.stop.is_some() || expanded.is_multiple_of(MAX_STRIDE) && (self.abandon)(expanded)
    }

    #[cold]
    fn halt(&mut self, reason: StopReason) -> Flow {
        self.stop = Some(reason);
        Flow::Halt
    }

    #[cold]
    #[inline(never)]
    fn reach_goal(&mut self, distance: Distance) -> Flow {
        self.best.distance = Some(distance);
        self.best.moves.clear();
        for state in self.best.states.drain(..) {
            self.monitor.release(self.puzzle.heap_bytes(&state));
        }
        let may_improve = self.pass.tighten(distance, has_unit_costs(self.puzzle));
        if may_improve { Flow::Improved } else { Flow::Finished }
    }

    /// Adds a step to the best solution, if `flow` says that it lies on it.
    #[cold]
    #[inline(never)]
    fn record(&mut self, flow: Flow, mv: Option<P::Move>, state: P::State) -> Flow {
        let add = || {
            if flow.found_best() {
                self.monitor.reserve(self.puzzle.heap_bytes(&state))?;
                metered::push(&mut self.best.states, state, self.monitor)?;
                mv.map_or(Ok(()), |mv| metered::push(&mut self.best.moves, mv, self.monitor))?;
            }
            Ok(flow)
        };
        add().unwrap_or_else(|reason| self.halt(reason))
    }
}

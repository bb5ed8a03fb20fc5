//! The two cases in which a strategy that can pause lets another one finish. No loop knows of them.

use std::hash::Hash;

use super::attempt::Attempt;
use super::stepwise::Resumable;
use crate::engine::best_first::{Optimal, Order, PathSearch};
use crate::engine::breadth_first::{Bounds, BreadthFirst, Purpose};
use crate::engine::deepening::{Deepening, Widening};
use crate::model::{FoundPath, Over, Puzzle, UnitCosts};
use crate::run::{Incumbent, Monitor, Outcome, Stepped};

/// With unit costs and no lower bound, best-first search is breadth-first search with a queue that
/// it does not need. So if the starts have a bound of zero, it begins breadth-first, and begins
/// again best-first if it meets any other bound.
#[allow(clippy::large_enum_variant, reason = "a box would cost a tiny search an allocation")]
pub(super) enum BestFirstRun<S, M, O> {
    Layers { search: BreadthFirst<S, M>, order: O },
    Itself(PathSearch<S, M, O>),
}

impl<S: Clone + Eq + Hash, M: Clone, O: Order> BestFirstRun<S, M, O> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new<P: Over<S, M>>(puzzle: &P, starts: &[S], order: O, monitor: &mut Monitor) -> Self {
        if const { P::UNIT_COSTS && !O::GUESSES }
            && monitor.terms.hands_over
            && starts.iter().all(|start| puzzle.lower_bound(start) == Some(0))
        {
            monitor.ledger.stats.handed_over = true;
            let mut search = BreadthFirst::empty(Purpose::FirstGoal);
            search.bounds = Bounds::AllZero;
            return Self::Layers { search, order };
        }
        Self::Itself(PathSearch::new(puzzle, starts, order, monitor))
    }

    #[cold]
    fn closest(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        monitor: &mut Monitor,
    ) -> Option<FoundPath<S, M>> {
        match self {
            Self::Itself(search) => search.closest(puzzle, monitor),
            // No state has a lower bound than the starts, nor a lower cost.
            Self::Layers { .. } => Some(FoundPath {
                moves: Vec::new(),
                states: vec![starts.first()?.clone()],
                cost: 0,
            }),
        }
    }

    #[cold]
    #[inline(never)]
    fn take_back(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        order: O,
        monitor: &mut Monitor,
    ) {
        monitor.ledger.stats.handed_over = false;
        let itself = Self::Itself(PathSearch::new(puzzle, starts, order, monitor));
        if let Self::Layers { search, .. } = std::mem::replace(self, itself) {
            search.free(puzzle, monitor);
        }
    }
}

impl<P: Puzzle, O: Order> Resumable<P> for BestFirstRun<P::State, P::Move, O> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<P::State, P::Move>> {
        let stepped = match self {
            Self::Itself(search) => search.step(puzzle, starts, best, monitor),
            // The guard spares a puzzle with costs the code for breadth-first search.
            Self::Layers { search, order } if const { P::UNIT_COSTS && !O::GUESSES } => {
                // It waits for the end of a layer, so that no slicing changes where it begins
                // again.
                if search.bounds == Bounds::SomeAboveZero && !search.is_in_layer {
                    let order = *order;
                    self.take_back(puzzle, starts, order, monitor);
                    return Ok(None);
                }
                search.step(puzzle, starts, monitor)
            }
            Self::Layers { .. } => unreachable!("a run stays with its puzzle"),
        };
        if O::REPORTS
            && !matches!(stepped, Ok(None | Some(Outcome::Solved(_))))
            && best.get().is_none()
        {
            best.closest = self.closest(puzzle, starts, monitor).map(Box::new);
        }
        stepped
    }
}

/// In a long, thin space, or with free moves, a pass reaches a state by many ever better paths, and
/// the work grows far faster than the space. If the table shows that, A* gets a try at it, in as
/// much memory as the table may take. If that is not enough, the passes go on.
pub(super) struct DeepeningRun<S, M> {
    deepening: Deepening<S, M>,
    a_star: Attempt<PathSearch<S, M>>,
    is_in_a_hurry: bool,
}

impl<S: Clone + Eq + Hash, M: Clone> DeepeningRun<S, M> {
    pub fn new(
        puzzle: &impl Over<S, M>,
        starts: &[S],
        widening: Widening,
        table_size: Option<usize>,
        monitor: &mut Monitor,
    ) -> Self {
        let deepening = Deepening::new(puzzle, starts, widening, table_size, monitor);
        Self { deepening, a_star: Attempt::default(), is_in_a_hurry: false }
    }

    /// Hands over on weaker evidence, for a caller that has memory to spare and no time.
    pub fn hurry(&mut self, monitor: &Monitor) {
        self.is_in_a_hurry |= self.deepening.has_many_duplicates(monitor);
    }

    /// As [`step`](Resumable::step), with another way to `deepen`.
    pub fn step_by(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
        deepen: impl FnOnce(
            &mut Deepening<S, M>,
            &mut Incumbent<S, M>,
            &mut Monitor,
        ) -> Stepped<Outcome<S, M>>,
    ) -> Stepped<Outcome<S, M>> {
        let is_due = monitor.terms.hands_over
            && (self.is_in_a_hurry || self.deepening.keeps_re_expanding())
            && self.a_star.can_go_on(monitor);
        let Some(room) = self.deepening.ample_room(monitor).filter(|_| is_due) else {
            return deepen(&mut self.deepening, best, monitor);
        };
        let begin = |monitor: &mut Monitor| {
            PathSearch::new(puzzle, starts, Optimal::as_asked(monitor), monitor)
        };
        let stepped = self.a_star.step(room, monitor, begin, |search, monitor| {
            search.step(puzzle, starts, best, monitor)
        });
        monitor.ledger.stats.handed_over = self.a_star.work().is_some();
        stepped
    }
}

impl<P: Puzzle> Resumable<P> for DeepeningRun<P::State, P::Move> {
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<P::State, P::Move>> {
        self.step_by(puzzle, starts, best, monitor, |deepening, best, monitor| {
            deepening.step(puzzle, starts, best, monitor)
        })
    }
}

//! The two cases in which a strategy lets another one finish. No loop knows of them.

use std::hash::Hash;

use super::attempt::Attempt;
use crate::engine::best_first::{Order, PathSearch};
use crate::engine::breadth_first::{BreadthFirst, Paths};
use crate::engine::deepening::{Deepening, Widening};
use crate::model::{Over, StopReason, has_unit_costs};
use crate::run::{Incumbent, Monitor, Outcome, Stepped};

/// With unit costs and no lower bound, best-first search is breadth-first search with a queue that
/// it does not need. So if the starts have a bound of zero, it begins breadth-first, and begins
/// again best-first if it meets any other bound.
#[allow(clippy::large_enum_variant, reason = "a box would cost a tiny search an allocation")]
pub(super) enum BestFirstRun<S, M> {
    Layers { search: BreadthFirst<S, M>, order: Order, has_met_a_bound: bool },
    Itself(PathSearch<S, M>),
}

impl<S: Clone + Eq + Hash, M: Clone> BestFirstRun<S, M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn search(
        puzzle: &impl Over<S, M>,
        starts: &[S],
        order: Order,
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Result<Outcome<S, M>, StopReason> {
        if !has_unit_costs(puzzle) {
            let mut search = PathSearch::new(puzzle, starts, order, monitor);
            return monitor.until_done(|monitor| search.step(puzzle, starts, best, monitor));
        }
        let mut run = Self::new(puzzle, starts, order, monitor)?;
        loop {
            if let Some(outcome) = run.step(puzzle, starts, best, monitor)? {
                return Ok(outcome);
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(
        puzzle: &impl Over<S, M>,
        starts: &[S],
        order: Order,
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let hands_over = has_unit_costs(puzzle)
            && monitor.terms.hands_over
            && matches!(order, Order::Optimal(_) | Order::AsGiven)
            && starts.iter().all(|start| puzzle.lower_bound(start) == Some(0));
        monitor.ledger.stats.handed_over |= hands_over;
        Self::begin(puzzle, starts, order, hands_over, monitor)
    }

    /// What [`Bfs`](crate::Bfs) does, for a puzzle that has no lower bound.
    pub fn blind(
        puzzle: &impl Over<S, M>,
        starts: &[S],
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        Self::begin(puzzle, starts, Order::optimal(monitor), has_unit_costs(puzzle), monitor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin(
        puzzle: &impl Over<S, M>,
        starts: &[S],
        order: Order,
        is_by_layers: bool,
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        if !is_by_layers {
            return Ok(Self::Itself(PathSearch::new(puzzle, starts, order, monitor)));
        }
        let search = BreadthFirst::new(puzzle, starts.iter().cloned(), Paths::Kept, monitor)?;
        Ok(Self::Layers { search, order, has_met_a_bound: false })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn step(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        match self {
            Self::Itself(search) => search.step(puzzle, starts, best, monitor),
            // This never happens, and saying so spares such puzzles the code below.
            Self::Layers { .. } if !has_unit_costs(puzzle) => Err(StopReason::Unsupported),
            Self::Layers { search, order, has_met_a_bound: true } if !search.is_in_layer => {
                let order = *order;
                self.take_back(puzzle, starts, order, monitor);
                Ok(None)
            }
            Self::Layers { search, has_met_a_bound, .. } => {
                let admits = |state: &S| {
                    puzzle
                        .lower_bound(state)
                        .inspect(|&bound| *has_met_a_bound |= bound > 0)
                        .is_some()
                };
                search.step(puzzle, admits, monitor)
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn take_back(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        order: Order,
        monitor: &mut Monitor,
    ) {
        monitor.ledger.stats.handed_over = false;
        let itself = Self::Itself(PathSearch::new(puzzle, starts, order, monitor));
        if let Self::Layers { search, .. } = std::mem::replace(self, itself) {
            search.free(puzzle, monitor);
        }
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

    pub fn step(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        self.step_by(puzzle, starts, best, monitor, |deepening, best, monitor| {
            deepening.step(puzzle, starts, best, monitor)
        })
    }

    /// As [`step`](Self::step), with another way to `deepen`.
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
            && (self.is_in_a_hurry || self.deepening.is_churning())
            && self.a_star.can_go_on(monitor);
        let Some(room) = self.deepening.ample_room(monitor).filter(|_| is_due) else {
            return deepen(&mut self.deepening, best, monitor);
        };
        let begin = |monitor: &mut Monitor| {
            PathSearch::new(puzzle, starts, Order::optimal(monitor), monitor)
        };
        let stepped = self.a_star.step(room, monitor, begin, |search, monitor| {
            search.step(puzzle, starts, best, monitor)
        });
        monitor.ledger.stats.handed_over = self.a_star.work().is_some();
        stepped
    }
}

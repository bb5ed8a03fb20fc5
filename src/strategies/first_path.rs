//! The first path that a heuristic leads to.

use super::hand_overs::BestFirstRun;
use super::stepwise::{Begun, Resumable, Stepwise};
use crate::engine::best_first::{AsGiven, Order};
use crate::model::{Puzzle, Solution, StopReason};
use crate::run::{Monitor, Report, Search, Stopped};

/// A solution, or `None` if there is none.
type PathOrNone<P> = Result<Option<Solution<<P as Puzzle>::State, <P as Puzzle>::Move>>, Stopped>;

/// Runs `search` in this `order`, for a caller that wants only the path.
#[inline(always)]
pub(super) fn first_path_by<P: Puzzle>(
    search: &Search<P>,
    order: impl Order,
) -> Report<P::State, P::Move> {
    search.report(&mut search.quiet_monitor(), |starts, best, monitor| {
        let mut run = BestFirstRun::new(search.puzzle, starts, order, monitor);
        monitor.until_done(|monitor| run.step(search.puzzle, starts, best, monitor))
    })
}

impl<P: Puzzle> Search<'_, '_, P> {
    /// As [`find_path`](crate::find_path), from this search's starts and under its budget. `None` says that no path is
    /// within [`max_cost`](Self::max_cost).
    pub fn find_path(&self) -> PathOrNone<P> {
        // A progress callback may ask for the statistics.
        first_path_by(self, AsGiven::<true>).into_first_path()
    }
}

impl<S, M> Report<S, M> {
    /// What [`find_path`](crate::find_path) makes of the report of its search.
    #[inline]
    pub(super) fn into_first_path(self) -> Result<Option<Solution<S, M>>, Stopped> {
        match self.stopped() {
            Some(stopped) if stopped.reason != StopReason::GoodEnough => Err(stopped),
            _ => Ok(self.into_best()),
        }
    }
}

/// [`find_path`](crate::find_path) as a strategy, for a [`Report`](crate::Report) or a [`Stepper`](crate::Stepper).
///
/// Read the path from [`best`](crate::Report::best). The heuristic is not trusted to prove
/// anything, so the search ends as [`GoodEnough`](StopReason::GoodEnough).
#[derive(Clone, Copy, Debug, Default)]
pub struct FirstPath;

impl Stepwise for FirstPath {
    type Run<P: Puzzle> = BestFirstRun<P::State, P::Move, AsGiven<true>>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        monitor: &mut Monitor,
    ) -> Begun<Self, P> {
        Ok(BestFirstRun::new(puzzle, starts, AsGiven, monitor))
    }
}

//! Setting up a search, and the trait for what carries it out.

use std::fmt;

use crate::budget::Budget;
use crate::cost::Cost;
use crate::monitor::{self, Monitor, OnProgress};
use crate::puzzle::Puzzle;
use crate::report::{Outcome, Progress, Report, Stats, StopReason, Stopped};

/// A way to solve a puzzle.
///
/// Every strategy gives the same answer, so one of your own should return the
/// [canonical solution](Outcome::Solved) and respect [`Monitor::max_cost`].
/// [The guide](crate::guide::strategies#writing-your-own) has a whole one.
pub trait Strategy<P: Puzzle> {
    /// A short name, for tables.
    fn name(&self) -> &str {
        std::any::type_name::<Self>()
    }

    /// Searches from `start`. An error becomes [`Outcome::Stopped`], with the best lower bound
    /// that `monitor` was told of.
    fn search(
        &self,
        puzzle: &P,
        start: P::State,
        monitor: &mut Monitor<'_>,
    ) -> Result<Outcome<P::State, P::Move>, StopReason>;
}

/// What [`Strategy::search`] returns.
pub(crate) type Searched<P> =
    Result<Outcome<<P as Puzzle>::State, <P as Puzzle>::Move>, StopReason>;

macro_rules! forward_strategy {
    ($($pointer:ty),*) => {$(
        impl<P: Puzzle, S: Strategy<P> + ?Sized> Strategy<P> for $pointer {
            fn name(&self) -> &str {
                (**self).name()
            }

            fn search(&self, puzzle: &P, start: P::State, monitor: &mut Monitor) -> Searched<P> {
                (**self).search(puzzle, start, monitor)
            }
        }
    )*};
}
forward_strategy!(&S, Box<S>);

/// A puzzle with a start, a bound and a budget, ready to be solved or analysed.
///
/// ```
/// use fewest::{IdaStar, Outcome, Search};
///
/// let puzzle = fewest::from_fn(1, |&n| [("+1", n + 1), ("x2", n * 2)], |&n| n == 10);
/// let report = Search::new(&puzzle).max_cost(3).run(IdaStar::default());
/// assert_eq!(report.outcome(), &Outcome::NoneWithinBound);
///
/// let report = Search::new(&puzzle).start_at(4).run(IdaStar::default());
/// assert_eq!(report.solution().unwrap().moves(), ["+1", "x2"]);
/// ```
#[must_use]
pub struct Search<'p, 'c, P: Puzzle> {
    pub(crate) puzzle: &'p P,
    pub(crate) start: Option<P::State>,
    max_cost: Option<Cost>,
    budget: Budget,
    on_progress: Option<OnProgress<'c>>,
}

impl<P: Puzzle> fmt::Debug for Search<'_, '_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut search = f.debug_struct("Search");
        search.field("max_cost", &self.max_cost).field("budget", &self.budget);
        search.finish_non_exhaustive()
    }
}

impl<'p, 'c, P: Puzzle> Search<'p, 'c, P> {
    /// A search from the puzzle's own start, with no bound and no budget.
    pub fn new(puzzle: &'p P) -> Self {
        Self { puzzle, start: None, max_cost: None, budget: Budget::new(), on_progress: None }
    }

    /// Starts from `state`, which must be reachable from the puzzle's own start.
    pub fn start_at(mut self, state: P::State) -> Self {
        self.start = Some(state);
        self
    }

    /// Looks only for solutions that cost `bound` or less. With unit costs, this is a depth bound.
    pub fn max_cost(mut self, bound: Cost) -> Self {
        self.max_cost = Some(bound);
        self
    }

    /// Limits the work of each run.
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// Calls `callback` about ten times a second, and once at the end, on the calling thread.
    pub fn on_progress(mut self, callback: impl FnMut(&Progress) + 'c) -> Self {
        self.on_progress = Some(monitor::on_progress(callback));
        self
    }

    /// Solves the puzzle with `strategy`.
    #[inline]
    pub fn run(&self, strategy: impl Strategy<P>) -> Report<P::State, P::Move> {
        let (result, stats) = self.monitored(|start, monitor| {
            let outcome = strategy.search(self.puzzle, start, monitor)?;
            if let Outcome::Solved(solution) = &outcome {
                monitor.prove(solution.cost());
            }
            Ok(outcome)
        });
        Report { outcome: result.unwrap_or_else(Outcome::Stopped), stats }
    }

    /// Does `work` from the start, under the budget.
    #[inline(always)]
    pub(crate) fn monitored<T>(
        &self,
        work: impl FnOnce(P::State, &mut Monitor) -> Result<T, StopReason>,
    ) -> (Result<T, Stopped>, Stats) {
        let mut monitor = Monitor::new(&self.budget, self.max_cost, self.on_progress.as_deref());
        let start = self.start.clone().unwrap_or_else(|| self.puzzle.start());
        monitor.generate();
        let result = work(start, &mut monitor).map_err(|reason| monitor.stopped(reason));
        (result, monitor.finish())
    }
}

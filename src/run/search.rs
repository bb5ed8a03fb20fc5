//! Setting up a search.

use std::cell::RefCell;
use std::time::Duration;
use std::{fmt, slice};

use crate::model::{Cost, Event, Puzzle, Solution, StopReason};
use crate::run::{
    Budget, Incumbent, Monitor, OnImprovement, OnProgress, Progress, Report, Searched, Stats,
    Stopped, Strategy, Terms, Tunings,
};

/// A puzzle with a start, a cost limit and a budget, ready to be solved or analysed.
///
/// ```
/// use fewest::{IdaStar, Outcome, Search};
///
/// let puzzle = fewest::from_fn(1, |&n| [("+1", n + 1), ("x2", n * 2)], |&n| n == 10);
/// let report = Search::new(&puzzle).max_cost(3).run(IdaStar);
/// assert_eq!(report.outcome(), &Outcome::NoneWithinBound);
///
/// let report = Search::new(&puzzle).start_at(4).run(IdaStar);
/// assert_eq!(report.solution().unwrap().moves(), ["+1", "x2"]);
/// ```
#[must_use]
pub struct Search<'p, 'c, P: Puzzle> {
    pub(crate) puzzle: &'p P,
    /// `None` for the puzzle's own.
    pub(crate) starts: Option<Vec<P::State>>,
    pub(crate) settings: Settings,
    on_progress: Option<OnProgress<'c>>,
    on_improvement: Option<Box<OnImprovement<'c, P::State, P::Move>>>,
}

/// The part of a search's setup that borrows nothing.
#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub budget: Budget,
    pub terms: Terms,
}

impl Settings {
    #[inline]
    pub fn monitor<'a>(&self, on_progress: Option<&'a dyn Fn(&Progress)>) -> Monitor<'a> {
        Monitor::on_terms(self.terms, &self.budget, on_progress)
    }
}

impl<P: Puzzle> fmt::Debug for Search<'_, '_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut search = f.debug_struct("Search");
        search
            .field("max_cost", &self.settings.terms.max_cost)
            .field("budget", &self.settings.budget);
        search.finish_non_exhaustive()
    }
}

impl<'p, 'c, P: Puzzle> Search<'p, 'c, P> {
    /// A search from the puzzle's own start, with no cost limit and no budget.
    pub fn new(puzzle: &'p P) -> Self {
        let settings = Settings::default();
        Self { puzzle, starts: None, settings, on_progress: None, on_improvement: None }
    }

    /// Starts from `state`, in place of the puzzle's own start.
    pub fn start_at(self, state: P::State) -> Self {
        self.start_at_any([state])
    }

    /// Starts from whichever of `states` is best. Of equally good solutions, the one from the
    /// earliest start wins; with no start there is none.
    ///
    /// ```
    /// let line = fewest::from_fn(0, |&n| [((), n - 1), ((), n + 1)], |&n| n == 10);
    /// let report = fewest::Search::new(&line).start_at_any([3, 12, 8]).run(fewest::Bfs);
    /// assert_eq!(report.solution().unwrap().states(), [12, 11, 10]);
    /// ```
    pub fn start_at_any(mut self, states: impl IntoIterator<Item = P::State>) -> Self {
        self.starts = Some(states.into_iter().collect());
        self
    }

    /// Asks for any cheapest solution, in place of the canonical one.
    ///
    /// Strategies may differ, but one that runs on one thread gives the same solution on every run.
    /// So it does on every platform, unless memory decides a hand-over or the width of a beam. It is
    /// far quicker where many paths cost the same, as on an open map, since the canonical solution
    /// must rule out all those of fewer moves.
    pub fn any_optimal(mut self) -> Self {
        self.settings.terms.any_optimal = true;
        self
    }

    /// Looks only for solutions that cost `limit` or less. With unit costs, this limits the depth.
    pub fn max_cost(mut self, limit: Cost) -> Self {
        self.settings.terms.max_cost = Some(limit);
        self
    }

    /// Keeps each strategy to the algorithm that it is named for, even where another would be far
    /// quicker. See [`Stats::handed_over`].
    pub fn without_hand_overs(mut self) -> Self {
        self.settings.terms.hands_over = false;
        self
    }

    /// Keeps depth-first strategies from widening their limit to save passes.
    /// [`IdaStar`](crate::IdaStar) then makes one pass for each threshold, and [`Dfs`](crate::Dfs) a
    /// single one, under [`max_cost`](Self::max_cost).
    pub fn without_widening(mut self) -> Self {
        self.settings.terms.widens = false;
        self
    }

    /// Leaves out the [audits](crate::guide::mistakes) that a search makes of the puzzle's claims,
    /// and those of keys, pruning rules and loaded tables. That saves microseconds in a search, and
    /// up to a second or two in making or loading a table or a rule. A false claim then gives false
    /// proofs, so this is for a puzzle that has passed them, and does not change.
    pub fn without_audits(mut self) -> Self {
        self.settings.terms.audits = false;
        self
    }

    #[doc(hidden)]
    pub fn tuned(mut self, tunings: &'static Tunings) -> Self {
        self.settings.terms.tunings = tunings;
        self
    }

    /// Limits the work of each run.
    pub fn budget(mut self, budget: Budget) -> Self {
        self.settings.budget = budget;
        self
    }

    /// Calls `callback` about ten times a second, and once at the end, on the calling thread.
    pub fn on_progress(mut self, callback: impl FnMut(&Progress) + 'c) -> Self {
        self.on_progress = Some(crate::run::on_progress(callback));
        self
    }

    /// Calls `callback` with each solution that is better than all before it, as it is found.
    pub fn on_improvement(
        mut self,
        callback: impl FnMut(&Solution<P::State, P::Move>) + 'c,
    ) -> Self {
        let callback = RefCell::new(callback);
        self.on_improvement = Some(Box::new(move |solution| callback.borrow_mut()(solution)));
        self
    }

    /// Solves the puzzle with `strategy`.
    #[inline]
    pub fn run(&self, strategy: impl Strategy<P>) -> Report<P::State, P::Move> {
        let monitor = &mut self.settings.monitor(self.on_progress.as_deref());
        self.report(monitor, |starts, best, monitor| {
            strategy.search_from(self.puzzle, starts, best, monitor)
        })
    }

    /// A monitor for a search whose statistics nobody will see. Unless it needs the time, it spares
    /// a short search two readings of the clock.
    #[inline(always)]
    pub(crate) fn quiet_monitor(&self) -> Monitor<'_> {
        let mut settings = self.settings.clone();
        if settings.budget.time.is_none() && self.on_progress.is_none() {
            settings.budget.clock = Some(|| Duration::ZERO);
        }
        settings.monitor(self.on_progress.as_deref())
    }

    /// Does a strategy's `work`, and reports on it.
    #[inline(always)]
    pub(crate) fn report(
        &self,
        monitor: &mut Monitor,
        work: impl FnOnce(&[P::State], &mut Incumbent<P::State, P::Move>, &mut Monitor) -> Searched<P>,
    ) -> Report<P::State, P::Move> {
        let tell = |solution: &Solution<_, _>| {
            self.puzzle.trace(Event::Solution(solution));
            self.on_improvement.iter().for_each(|tell| tell(solution));
        };
        let mut best = Incumbent { on_improvement: Some(&tell), ..Incumbent::default() };
        let ended = self.with_starts(monitor, |starts, monitor| work(starts, &mut best, monitor));
        best.report(ended, monitor)
    }

    /// Does `work` from the starts, under the budget.
    pub(crate) fn monitored<T>(
        &self,
        work: impl FnOnce(&[P::State], &mut Monitor) -> Result<T, StopReason>,
    ) -> (Result<T, Stopped>, Stats) {
        let monitor = &mut self.settings.monitor(self.on_progress.as_deref());
        let result = self.with_starts(monitor, work);
        let result = monitor.confirm().and(result).map_err(|reason| monitor.stopped(reason));
        (result, monitor.finish())
    }

    #[inline(always)]
    pub(crate) fn with_starts<T>(
        &self,
        monitor: &mut Monitor,
        work: impl FnOnce(&[P::State], &mut Monitor) -> Result<T, StopReason>,
    ) -> Result<T, StopReason> {
        let own;
        let starts = match &self.starts {
            Some(given) => {
                let owned = given.iter().map(|start| self.puzzle.heap_bytes(start));
                monitor.reserve(owned.fold(size_of_val(&given[..]), usize::saturating_add))?;
                given.as_slice()
            }
            None => {
                own = self.puzzle.start();
                slice::from_ref(&own)
            }
        };
        monitor.ledger.stats.generated += starts.len() as u64;
        work(starts, monitor)
    }
}

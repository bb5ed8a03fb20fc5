//! A search that runs a slice at a time.

use std::fmt;

use super::list::{AnyRun, Steppable};
use super::stepwise::Resumable;
use crate::model::{Puzzle, Solution, StopReason};
use crate::run::{Budget, Incumbent, Ledger, Monitor, Progress, Report, Search, Settings};

/// A search that runs a slice at a time. See [`Search::stepper`].
#[must_use = "it searches only when it is stepped"]
pub struct Stepper<P: Puzzle> {
    puzzle: P,
    settings: Settings,
    starts: Vec<P::State>,
    /// An error in setting up is reported by the first step.
    run: Result<AnyRun<P>, StopReason>,
    ledger: Ledger,
    best: Option<Solution<P::State, P::Move>>,
    report: Option<Report<P::State, P::Move>>,
}

impl<P: Puzzle + Clone> Search<'_, '_, P> {
    /// Sets up a search that runs a slice at a time, as between the frames of a game.
    ///
    /// The stepper has a clone of the puzzle, and borrows nothing. For a puzzle that is large or
    /// not `Clone`, search an `Arc` of it, or a reference to it: `Search::new(&&puzzle)`. It is
    /// `Send` if the puzzle, its states and its moves are.
    ///
    /// This search's starts, bound and budget cover the whole, with only the time inside
    /// [`step`](Stepper::step) counted. Its callbacks are not called: ask the stepper instead.
    ///
    /// ```
    /// use fewest::{AStar, Budget, Search};
    ///
    /// let puzzle = fewest::unweighted(1, |&n| [n + 1, n * 2], |&n| n == 1000);
    /// let mut stepper = Search::new(&puzzle).stepper(AStar);
    /// let report = loop {
    ///     if let Some(report) = stepper.step(Budget::new().nodes(100)) {
    ///         break report;
    ///     }
    ///     println!("at least {} moves", stepper.progress().lower_bound);
    /// };
    /// assert_eq!(report.solution().unwrap().cost(), 14);
    /// ```
    pub fn stepper(&self, strategy: impl Steppable) -> Stepper<P> {
        let (settings, monitor) = (self.settings.clone(), &mut self.settings.monitor(None));
        let starts = self.with_starts(monitor, |starts, _| Ok(starts.to_vec()));
        Stepper {
            puzzle: self.puzzle.clone(),
            settings,
            run: starts.as_ref().map_err(|&reason| reason).and_then(|_| strategy.prepare()),
            starts: starts.unwrap_or_default(),
            ledger: std::mem::take(&mut monitor.ledger),
            best: None,
            report: None,
        }
    }
}

impl<P: Puzzle> Stepper<P> {
    /// Searches on until `slice` runs out of nodes or time, or is cancelled, which gives `None`.
    /// Once the search has ended, this and every later call give its report. A puzzle that gives up
    /// must cancel the search's own budget, since cancelling a slice is only a pause.
    ///
    /// A slice of any time, or of one node, makes some progress. A memory limit in it holds for that
    /// slice alone, and ends the search if it is not enough. What the search has stored is freed when
    /// the stepper is dropped.
    pub fn step(&mut self, slice: Budget) -> Option<Report<P::State, P::Move>> {
        if self.report.is_none() {
            self.settings.budget.clock = self.settings.budget.clock.or(slice.clock);
            let monitor = &mut self.settings.monitor(None);
            monitor.ledger = std::mem::take(&mut self.ledger);
            monitor.resume(monitor.ledger.stats);
            let mut best = Incumbent { solution: self.best.take(), ..Incumbent::default() };
            let step = |monitor: &mut Monitor| {
                self.run.as_mut().map_err(|reason| *reason)?.step(
                    &self.puzzle,
                    &self.starts,
                    &mut best,
                    monitor,
                )
            };
            monitor.begin_slice(&slice);
            match monitor.for_nodes(slice.nodes.unwrap_or(u64::MAX), &mut 0, step).transpose() {
                Some(ended) => self.report = Some(best.report(ended, monitor)),
                None => (self.best, _) = (best.solution, monitor.finish()),
            }
            self.ledger = std::mem::take(&mut monitor.ledger);
        }
        self.report.clone()
    }

    /// How far the search has come.
    pub fn progress(&self) -> Progress {
        self.ledger.progress()
    }

    /// The best solution yet, proved or not.
    pub fn best(&self) -> Option<&Solution<P::State, P::Move>> {
        self.report.as_ref().map_or(self.best.as_ref(), Report::best)
    }
}

impl<P: Puzzle> fmt::Debug for Stepper<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stepper").field("progress", &self.progress()).finish_non_exhaustive()
    }
}

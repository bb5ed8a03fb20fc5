//! A search that runs a slice at a time.

use std::fmt;

use super::list::{AnyRun, Steppable};
use super::stepwise::Resumable;
use crate::engine::audit::{Allowance, Auditor, WayBack};
use crate::model::{Cause, Puzzle, Solution, StopReason};
use crate::run::{
    Budget, Incumbent, Ledger, Monitor, Outcome, Progress, Report, Search, Searched, Settings,
};

/// A search that runs a slice at a time. See [`Search::stepper`].
///
/// Given enough memory, it ends with the outcome of one whole run. Only
/// [`Backtrack`](crate::Backtrack) under `max_cost` may say `Unsolvable` in one and `NoneWithinBound`
/// in the other, both truly.
#[must_use = "it searches only when it is stepped"]
pub struct Stepper<P: Puzzle> {
    puzzle: P,
    settings: Settings,
    starts: Vec<P::State>,
    /// An error in setting up is reported by the first step.
    run: Result<AnyRun<P>, StopReason>,
    ledger: Ledger,
    has_paused: bool,
    best: Option<Solution<P::State, P::Move>>,
    report: Option<Report<P::State, P::Move>>,
}

impl<P: Puzzle + Clone> Search<'_, '_, P> {
    /// Sets up a search that runs a slice at a time, as between the frames of a game.
    /// [`Steppable`] says which strategies can.
    ///
    /// The stepper has a clone of the puzzle, and borrows nothing. For a puzzle that is large or
    /// not `Clone`, search an `Arc` of it, or a reference to it: `Search::new(&&puzzle)`. It is
    /// `Send` if the puzzle, its states and its moves are.
    ///
    /// This search's starts, cost limit and budget cover the whole, with only the time inside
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
            has_paused: false,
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
    /// The puzzle must not change between slices. The path is replayed before it is given out, and
    /// if it no longer holds, or a better one has opened near the start, the search stops
    /// as a faulty puzzle that has [`Changed`](Cause::Changed).
    ///
    /// A slice's time is read from the [clock](Budget::clock) of the search's budget.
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
                Some(ended)
                    if self.has_paused
                        && has_changed(&self.puzzle, &self.starts, &ended, &best, monitor) =>
                {
                    let changed = Err(monitor.blame(Cause::Changed));
                    self.report = Some(Incumbent::default().report(changed, monitor));
                }
                Some(ended) => self.report = Some(best.report(ended, monitor)),
                None => (self.best, self.has_paused, _) = (best.solution, true, monitor.finish()),
            }
            self.ledger = std::mem::take(&mut monitor.ledger);
        }
        self.report.clone()
    }

    /// How far the search has come.
    pub fn progress(&self) -> Progress {
        self.ledger.progress()
    }

    /// The best solution yet, proved or not. Until the search ends, each call replays it, and gives
    /// `None` if the puzzle has changed under it.
    pub fn best(&self) -> Option<&Solution<P::State, P::Move>> {
        match &self.report {
            Some(report) => report.best(),
            None => self.best.as_ref().filter(|best| best.can_be_played(&self.puzzle)),
        }
    }
}

/// Whether a path that the search has found can no longer be played, or a flood finds one that the
/// search has ruled out.
fn has_changed<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    ended: &Searched<P>,
    best: &Incumbent<P::State, P::Move>,
    monitor: &mut Monitor,
) -> bool {
    let is_lost = |path: &Solution<_, _>| !path.can_be_played(puzzle);
    let cause = ended.as_ref().err().and_then(|&reason| monitor.stopped(reason).cause);
    let (most_cost, allowance) = match ended {
        _ if best.get().is_some_and(is_lost) => return true,
        _ if best.closest.as_ref().is_some_and(|path| !path.can_be_played(puzzle)) => return true,
        Ok(Outcome::Solved(path)) if is_lost(path) => return true,
        Ok(Outcome::Solved(path)) if path.cost() > 0 => (Some(path.cost() - 1), Allowance::SHORT),
        Ok(Outcome::NoneWithinBound) => (monitor.max_cost(), Allowance::LONG),
        Ok(Outcome::Unsolvable) => (None, Allowance::LONG),
        Err(_) if cause == Some(Cause::MissedSolution) => return true,
        // The move may be from a state that the search had stored, and that no start reaches now.
        Err(_) if cause == Some(Cause::MissingPredecessor) => {
            let auditor = Auditor::new(puzzle, WayBack::Predecessors, None);
            let flooded = auditor.flood(starts, None, Allowance::EVERY_MOVE, monitor);
            return flooded.is_ok_and(|flooded| flooded.is_whole);
        }
        _ => return false,
    };
    let auditor = Auditor::new(puzzle, WayBack::Unused, None);
    monitor.terms.audits
        && auditor
            .flood(starts, most_cost, allowance, monitor)
            .is_ok_and(|flooded| flooded.nearest_goal.is_some())
}

impl<P: Puzzle> fmt::Debug for Stepper<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stepper").field("progress", &self.progress()).finish_non_exhaustive()
    }
}

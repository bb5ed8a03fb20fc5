//! Testing that a puzzle keeps the promises that strategies rely on.
//!
//! The checker explores from the start with none of the puzzle's optional methods, since those are
//! what it doubts. Every *fault* that it reports is real and comes with a state that shows it, even
//! if the budget ends the exploration early.
//!
//! `inspector` explores, `local` has the tests of one state or one solution, and `backwards` those
//! of the states that lead to a goal.

mod backwards;
mod fault;
mod inspector;
mod local;
mod narrowed;

use std::fmt;
use std::hash::Hash;

pub use fault::{Fault, FaultKind};
use inspector::Inspector;
use narrowed::{Narrowed, narrowed};

use crate::model::{Powers, Puzzle, Solution, StopReason, has_unit_costs, plain};
use crate::run::{Budget, Cancel, Search};
use crate::strategies::{Anytime, Bfs};

const DEFAULT_NODES: u64 = 200_000;

/// Looks for mistakes in `puzzle`, expanding up to 200,000 states nearest to its start.
///
/// A wrong lower bound or index gives wrong answers without any sign, so this belongs in your
/// tests. [`FaultKind`] lists what it finds, and [`Search::check`] takes another budget.
///
/// ```
/// use fewest::WithHeuristic;
///
/// let count = fewest::from_fn(0_u64, |&n| (n < 9).then_some(("+1", n + 1)), |&n| n == 9);
/// let checked = fewest::check(&count);
/// assert!(checked.passed() && checked.is_complete(), "{checked}");
///
/// let too_high = WithHeuristic::new(&count, |n: &u64| Some(2 * (9 - n)));
/// let checked = fewest::check(&too_high);
/// assert_eq!(checked.faults()[0].kind.to_string(), "lower_bound is 18, but a goal can be reached for 9");
/// ```
pub fn check<P: Puzzle>(puzzle: &P) -> Checked<P::State, P::Move> {
    Search::new(puzzle).budget(Budget::new().nodes(DEFAULT_NODES)).check()
}

/// What [`check`] found. It prints as a report.
#[derive(Clone, Debug)]
#[must_use]
pub struct Checked<S, M> {
    faults: Vec<Fault<S, M>>,
    states: usize,
    stopped: Option<StopReason>,
}

impl<P: Puzzle> Search<'_, '_, P> {
    /// As [`check`], from this search's start and under its budget. It ignores `max_cost`.
    ///
    /// The budget ends the exploration. If it does, a search with the same budget looks for any
    /// solution, to test the lower bound along. Judging the bound on what was explored comes on
    /// top, and takes a fraction of the same time and memory. If the exploration is complete, what
    /// is left of the budget goes to the dense indexes of up to 2²¹ states that lead to a goal.
    ///
    /// A state with over a million moves stops it as [`Unsupported`](StopReason::Unsupported).
    pub fn check(&self) -> Checked<P::State, P::Move> {
        self.check_with(None)
    }

    /// As [`check`](Self::check), and tests the lower bound along `solution`, which need not be
    /// optimal. [`replay`](crate::replay) makes one from a player's moves. A path that does not
    /// end at a goal says nothing of the bound, and is ignored.
    pub fn check_along(
        &self,
        solution: &Solution<P::State, P::Move>,
    ) -> Checked<P::State, P::Move> {
        let reaches_goal = solution.states().last().is_some_and(|end| self.puzzle.is_goal(end));
        self.check_with(reaches_goal.then_some(solution))
    }

    /// Tests a key for [`abstraction`](Self::abstraction) on every state that leads to a goal, as
    /// far as the budget allows, where building tests only a sample. A puzzle that cannot be
    /// searched backwards stops it as [`Unsupported`](StopReason::Unsupported).
    pub fn check_abstraction<K: Eq + Hash>(
        &self,
        key: impl Fn(&P::State) -> K,
    ) -> Checked<P::State, P::Move> {
        let puzzle = &narrowed(self.puzzle);
        let (found, stats) =
            self.monitored(|_, monitor| backwards::false_key(puzzle, key, monitor));
        let found = self.trust(puzzle).and(found.map_err(|stopped| stopped.reason));
        let (faults, stopped) = match found {
            Ok(None) => (Vec::new(), None),
            Ok(Some(fault)) => (vec![fault], Some(StopReason::FaultyPuzzle)),
            Err(reason) => (Vec::new(), Some(reason)),
        };
        Checked { faults, states: stats.expanded.try_into().unwrap_or(usize::MAX), stopped }
    }

    /// Fails if moves may have been left out: by a puzzle that has cancelled, or for their number.
    fn trust(&self, puzzle: &Narrowed<P>) -> Result<(), StopReason> {
        if self.settings.budget.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            return Err(StopReason::Cancelled);
        }
        if puzzle.adapter().is_cut.get() { Err(StopReason::Unsupported) } else { Ok(()) }
    }

    fn check_with(
        &self,
        given: Option<&Solution<P::State, P::Move>>,
    ) -> Checked<P::State, P::Move> {
        let puzzle = &narrowed(self.puzzle);
        let (mut inspector, trust) = (Inspector::new(puzzle), || self.trust(puzzle));
        let (explored, stats) = self.monitored(|starts, monitor| {
            inspector.explore(starts, trust, monitor)?;
            inspector.confirm(trust())?;
            inspector.add(backwards::collision(puzzle, monitor).unwrap_or(None));
            Ok(())
        });
        let judged = inspector.confirm(trust()).and_then(|()| inspector.judge_lower_bounds());
        let stopped = explored.map_err(|stopped| stopped.reason).and(judged).err();

        let guided = plain(puzzle).guided_by(|state| puzzle.lower_bound(state));
        let mut search =
            Search::new(&guided).budget(self.settings.budget.clone().nodes(stats.expanded));
        search.starts = self.starts.clone();
        if let Some(given) = given {
            inspector.add(local::bound_along(puzzle, given));
        } else if stopped.is_some_and(|reason| reason != StopReason::FaultyPuzzle) {
            let report = search.run(Anytime.first_solution());
            inspector.add(report.best().and_then(|found| local::bound_along(puzzle, found)));
        }
        if !has_unit_costs(puzzle) && puzzle.move_pruning().is_some() {
            inspector.add(
                search
                    .run(Bfs)
                    .solution()
                    .and_then(|canonical| local::pruning_along(puzzle, canonical)),
            );
        }
        let stopped = inspector.confirm(trust()).err().or(stopped);
        Checked { states: inspector.states(), faults: inspector.into_faults(), stopped }
    }
}

impl<S, M> Checked<S, M> {
    /// Whether it found no fault. Unless it [is complete](Self::is_complete), there may still be one.
    pub fn passed(&self) -> bool {
        self.faults.is_empty()
    }

    /// The first fault found of each kind. Each is real, even if the check was not complete.
    pub fn faults(&self) -> &[Fault<S, M>] {
        &self.faults
    }

    /// Whether it covered every reachable state. If not, it could judge the lower bound only
    /// against the goals that it met, and along one solution if it had one.
    ///
    /// Equal states that hash differently can be found only by comparing pairs. That is done for
    /// all pairs of the first 4,096 states, and after those for states met close together.
    pub fn is_complete(&self) -> bool {
        self.stopped.is_none()
    }

    /// Why it was not complete.
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }

    /// How many states it met.
    pub fn state_count(&self) -> usize {
        self.states
    }
}

impl<S: fmt::Debug, M: fmt::Debug> fmt::Display for Checked<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.faults.len() {
            0 => f.write_str("no faults")?,
            1 => f.write_str("1 fault")?,
            count => write!(f, "{count} faults")?,
        }
        match self.stopped {
            None => write!(f, " in all {} states", self.states)?,
            Some(reason) => write!(f, " in the first {} states ({reason})", self.states)?,
        }
        if self.passed() && !self.is_complete() {
            f.write_str("; the others are untested, so check a smaller instance too")?;
        }
        self.faults.iter().try_for_each(|fault| write!(f, "\n{fault}"))
    }
}

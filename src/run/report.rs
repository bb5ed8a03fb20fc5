//! How a search ended, and what it took.

use std::fmt;
use std::time::Duration;

use super::passes::{Pass, PassLog};
use crate::model::{Cause, Cost, FoundPath, Lack, Solution, StopReason};

/// The [`Outcome`] of a search, with its [`Stats`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[must_use]
pub struct Report<S, M> {
    pub(crate) outcome: Outcome<S, M>,
    /// The best solution of a stopped search. The names of these fields are public through serde.
    pub(crate) unproved: Option<Box<Solution<S, M>>>,
    pub(crate) lower_bound: Cost,
    pub(crate) stats: Stats,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) passes: PassLog,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) witnesses: Box<[S]>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) closest: Option<Box<FoundPath<S, M>>>,
}

impl<S, M> Report<S, M> {
    /// How the search ended.
    pub fn outcome(&self) -> &Outcome<S, M> {
        &self.outcome
    }

    /// The canonical solution, if the search found it.
    pub fn solution(&self) -> Option<&Solution<S, M>> {
        match &self.outcome {
            Outcome::Solved(solution) => Some(solution),
            _ => None,
        }
    }

    /// As [`solution`](Self::solution), by value.
    pub fn into_solution(self) -> Option<Solution<S, M>> {
        match self.outcome {
            Outcome::Solved(solution) => Some(solution),
            _ => None,
        }
    }

    /// The best solution known, proved or not: the [`solution`](Self::solution) of a solved
    /// search, or the best that a stopped one had found.
    pub fn best(&self) -> Option<&Solution<S, M>> {
        self.solution().or(self.unproved.as_deref())
    }

    /// As [`best`](Self::best), by value.
    pub fn into_best(mut self) -> Option<Solution<S, M>> {
        self.unproved.take().map(|best| *best).or_else(|| self.into_solution())
    }

    /// The way to the best place found, for when no goal can be reached or the budget ends: of the
    /// states that the search stored, to the one with the lowest [bound](crate::Puzzle::lower_bound),
    /// and of those the cheapest. If there is a [`best`](Self::best) solution, it is that path.
    ///
    /// [`FirstPath`](crate::FirstPath), [`AStar`](crate::AStar), [`WeightedAStar`](crate::WeightedAStar)
    /// and [`Greedy`](crate::Greedy) keep it. It is `None` if they stored no state, as when the start
    /// is a dead end or its bound is above `max_cost`, or if the path itself does not fit the memory budget.
    ///
    /// ```
    /// use fewest::{FirstPath, Search, unweighted};
    ///
    /// // A wall stands at 7.
    /// let steps = |&n: &u32| Some(n + 1).filter(|&next| next != 7);
    /// let route = unweighted(4, steps, |&n| n == 10).guided_by(|&n| n.abs_diff(10));
    /// let report = Search::new(&route).run(FirstPath);
    /// assert!(report.is_unsolvable());
    /// assert_eq!(report.closest().unwrap().states(), [4, 5, 6]);
    /// ```
    pub fn closest(&self) -> Option<&FoundPath<S, M>> {
        self.best().map(|best| &best.path).or(self.closest.as_deref())
    }

    /// No solution costs less than this. For an unsolvable puzzle it is `u64::MAX`.
    pub fn lower_bound(&self) -> Cost {
        self.lower_bound
    }

    /// Whether the search proved that there is no solution at any cost.
    pub fn is_unsolvable(&self) -> bool {
        matches!(self.outcome, Outcome::Unsolvable)
    }

    /// Why the search gave up, if it did.
    pub fn stopped(&self) -> Option<Stopped> {
        match self.outcome {
            Outcome::Stopped(stopped) => Some(stopped),
            _ => None,
        }
    }

    /// The states that show the [cause](Stopped::cause) of a fault, if the search has them: the two
    /// ends of a move, from and to, or one goal. A message cannot have them, since states need not
    /// be printable.
    ///
    /// ```
    /// use fewest::{Bidirectional, Cause, Search};
    ///
    /// // These moves cannot be undone, so they are not their own predecessors.
    /// let steps = |&n: &u32| [n + 1, 2 * n].into_iter().filter(|&next| next <= 20);
    /// let puzzle = fewest::unweighted(1, steps, |&n| n == 10).backwards([10], steps);
    /// let report = Search::new(&puzzle).run(Bidirectional);
    /// assert_eq!(report.stopped().unwrap().cause, Some(Cause::MissingPredecessor));
    /// assert_eq!(report.witnesses(), [1, 2]);
    /// ```
    pub fn witnesses(&self) -> &[S] {
        &self.witnesses
    }

    /// The work that the search did.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// Each depth-first pass or breadth-first layer, in order. A best-first search has none.
    ///
    /// A pass's counts run until the next begins, so that they add up to the [`stats`](Self::stats).
    /// The first has the starts, and the last any work that was [handed over](Stats::handed_over)
    /// to a search that has none of its own.
    ///
    /// ```
    /// let tree = fewest::unweighted(1, |&n| [2 * n, 2 * n + 1], |&n| n == 15);
    /// let report = fewest::Search::new(&tree).run(fewest::Bfs);
    /// let layers = report.passes().into_iter().map(|layer| (layer.threshold, layer.expanded));
    /// assert!(layers.eq([(1, 1), (2, 2), (3, 4)]));
    /// ```
    pub fn passes(&self) -> Vec<Pass> {
        self.passes.unpack(self.stats.expanded, self.stats.generated)
    }
}

/// How a search ended. All but [`Stopped`](Self::Stopped) are proofs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Outcome<S, M> {
    /// The canonical solution: the cheapest, then the one of fewest moves, then the one whose
    /// moves come first in [`successors`](crate::Puzzle::successors). After
    /// [`any_optimal`](crate::Search::any_optimal), just one of the cheapest.
    Solved(Solution<S, M>),
    /// There is no solution at any cost.
    Unsolvable,
    /// There is no solution at or below [`max_cost`](crate::Search::max_cost). There may or may
    /// not be a dearer one.
    NoneWithinBound,
    /// The search gave up, with no proof either way.
    Stopped(Stopped),
}

impl<S, M> fmt::Display for Outcome<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Solved(solution) => write!(f, "solved at cost {}", solution.cost()),
            Self::Unsolvable => f.write_str("unsolvable"),
            Self::NoneWithinBound => f.write_str("no solution within the cost limit"),
            Self::Stopped(stopped) => stopped.fmt(f),
        }
    }
}

/// Why work stopped early, and what it had proved by then.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Stopped {
    /// What stopped it.
    pub reason: StopReason,
    /// No solution costs less than this.
    pub lower_bound: Cost,
    /// What the puzzle lacks, if it was [unsupported](StopReason::Unsupported) by a search that
    /// runs backwards.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub lack: Option<Lack>,
    /// What the puzzle was caught at, if it is [faulty](StopReason::FaultyPuzzle).
    #[cfg_attr(feature = "serde", serde(skip))]
    pub cause: Option<Cause>,
}

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stopped ({}); ", self.reason)?;
        if let Some(lack) = self.lack {
            lack.fmt(f)
        } else if let Some(cause) = self.cause {
            cause.fmt(f)
        } else {
            write!(f, "no solution costs less than {}", self.lower_bound)
        }
    }
}

impl std::error::Error for Stopped {}

/// The work that a search did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Stats {
    /// How many times the search went through a state's successors, repeats included. Listing them
    /// again to spell out a solution, or to go on after a pause, does not count.
    pub expanded: u64,
    /// The starts, and each successor that an expansion came to, as Korf counts them: duplicates
    /// count, but not the move straight back to the state's parent (a start is its own), nor one
    /// that [move pruning](crate::Puzzle::move_pruning) skips. A [census](crate::Search::census) or
    /// a solved space knows no parents, and counts every move.
    pub generated: u64,
    /// How many of the expansions were of a state that had been expanded before, and was since
    /// reached by a better path. Depth-first passes do not keep track, and count none.
    pub reopened: u64,
    /// How many depth-first passes began. [`Report::passes`] lists them.
    pub passes: u64,
    /// Whether the strategy let another one finish: A\* with no lower bound lets breadth-first
    /// search, a depth-first search that keeps meeting the same states lets A\*, and such a perimeter
    /// search lets `Bidirectional`. See
    /// [`Search::without_hand_overs`](crate::Search::without_hand_overs).
    pub handed_over: bool,
    /// The most bytes held at once, as the [memory budget](crate::Budget::memory) counts them.
    pub peak_memory: usize,
    /// Wall-clock time.
    pub elapsed: Duration,
}

/// How far a running search has come. See [`Search::on_progress`](crate::Search::on_progress).
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Progress {
    /// No solution costs less than this.
    pub lower_bound: Cost,
    /// What the best solution yet costs, if one is known.
    pub best_cost: Option<Cost>,
    /// The work so far.
    pub stats: Stats,
}

//! How a search ended, and what it took.

use std::fmt;
use std::time::Duration;

use crate::cost::Cost;
use crate::solution::Solution;

/// The [`Outcome`] of a search, with its [`Stats`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Report<S, M> {
    pub(crate) outcome: Outcome<S, M>,
    pub(crate) stats: Stats,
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

    /// The work that the search did.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }
}

/// How a search ended. All but [`Stopped`](Self::Stopped) are proofs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome<S, M> {
    /// The canonical solution: the cheapest, then the one of fewest moves, then the one whose
    /// moves come first in [`successors`](crate::Puzzle::successors).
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
            Self::NoneWithinBound => f.write_str("no solution within the bound"),
            Self::Stopped(stopped) => stopped.fmt(f),
        }
    }
}

/// Why work stopped early, and what it had proved by then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("stopped ({reason}); no solution costs less than {lower_bound}")]
#[non_exhaustive]
pub struct Stopped {
    /// What stopped it.
    pub reason: StopReason,
    /// No solution costs less than this.
    pub lower_bound: Cost,
}

/// What stopped a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
// As wide as a pointer, so that results that hold one are copied in whole words.
#[repr(usize)]
pub enum StopReason {
    /// The [time budget](crate::Budget::time) ran out.
    #[error("out of time")]
    Time,
    /// The [node budget](crate::Budget::nodes) ran out.
    #[error("out of nodes")]
    Nodes,
    /// The [memory budget](crate::Budget::memory) ran out, the system refused memory or threads,
    /// or a table was out of 32-bit state ids.
    #[error("out of memory")]
    Memory,
    /// [`Cancel::cancel`](crate::Cancel::cancel) was called.
    #[error("cancelled")]
    Cancelled,
    /// Any solution costs more than `u64::MAX`.
    #[error("cost overflow")]
    CostOverflow,
    /// The strategy cannot solve this puzzle. Its documentation says what it needs.
    #[error("unsupported")]
    Unsupported,
    /// The puzzle contradicted itself, say with a dense index out of range.
    /// [`check`](crate::check) finds out where.
    #[error("faulty puzzle")]
    FaultyPuzzle,
}

/// The work that a search did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// How many times a state's neighbours were searched, repeats included.
    pub expanded: u64,
    /// How many states those expansions gave, plus one for the start. Depth-first strategies do
    /// not count the move straight back to the parent.
    pub generated: u64,
    /// How many depth-first passes began.
    pub passes: u64,
    /// The most bytes held at once, as the [memory budget](crate::Budget::memory) counts them.
    pub peak_memory: usize,
    /// Wall-clock time.
    pub elapsed: Duration,
}

/// How far a running search has come. See [`Search::on_progress`](crate::Search::on_progress).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// No solution costs less than this.
    pub lower_bound: Cost,
    /// The work so far.
    pub stats: Stats,
}

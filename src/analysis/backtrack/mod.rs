//! Every solution in move order, and how many there are.

mod counting;
mod within_limit;

use std::error::Error;
use std::fmt;
use std::iter::FusedIterator;

use counting::count_paths;
use within_limit::count_within_limit;

use super::count::exact;
use crate::engine::backtracking::{Backtracking, Listing};
use crate::messages::messages;
use crate::model::{Cause, Puzzle, Solution, StopReason};
use crate::run::{Monitor, Search, Stats, Stopped};

/// Every solution that meets no state twice, in move order. See [`Search::backtrack`].
#[must_use = "it searches only as it is iterated"]
pub struct Backtracker<'p, P: Puzzle> {
    puzzle: &'p P,
    search: Result<Backtracking<P::State, P::Move, Listing>, Ended>,
    monitor: Monitor<'static>,
}

/// Whether it gave every solution, or else why it was stopped.
type Ended = Result<bool, StopReason>;

/// Why [`Search::count_solutions`] has no count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CountError {
    /// They are too many for a `u128`.
    Overflow,
    /// The budget ran out, or the puzzle is faulty.
    Stopped {
        /// Which of those it was.
        stopped: Stopped,
        /// There are at least this many.
        found: u128,
    },
}

messages! {
    CountError,
    Self::Overflow => "there are at least 2^128 - 1 solutions",
    Self::Stopped { stopped: Stopped { cause: Some(cause), .. }, .. } => "the puzzle is faulty: {cause}",
    Self::Stopped { stopped: Stopped { reason, .. }, found } => "the count was stopped ({reason}) after finding {found}",
}

impl Error for CountError {}

impl<'p, P: Puzzle> Search<'p, '_, P> {
    /// Lists the solutions that meet no state twice: lazily, depth first, and so in the order of the
    /// moves. For the cheapest first, use [`solutions`](Self::solutions).
    ///
    /// A solution ends at its first goal, and two moves to one state make two solutions. It leaves out
    /// dead ends of the lower bound, and what cannot end within [`max_cost`](Self::max_cost). An
    /// endless space needs that limit, or a budget, whose time runs from this call: ask
    /// [`Backtracker::stopped`] afterwards. It makes no use of symmetry or move pruning, and reports
    /// no progress.
    ///
    /// ```
    /// let stairs = fewest::from_fn(0, |&n| [(1, n + 1), (2, n + 2)].into_iter().filter(|step| step.1 <= 3), |&n| n == 3);
    /// let mut ways = fewest::Search::new(&stairs).backtrack();
    /// assert_eq!(ways.next().unwrap().moves(), [1, 1, 1]);
    /// assert_eq!((ways.by_ref().count(), ways.is_complete()), (2, true));
    /// ```
    pub fn backtrack(&self) -> Backtracker<'p, P> {
        let (puzzle, mut monitor) = (self.puzzle, self.settings.monitor(None));
        let search = self.with_starts(&mut monitor, |starts, monitor| {
            Backtracking::new(puzzle, starts, Listing::new(monitor), monitor)
        });
        Backtracker { puzzle, search: search.map_err(Err), monitor }
    }

    /// How many solutions [`backtrack`](Self::backtrack) would list.
    ///
    /// Where paths meet and none loops, this takes time by the states and not by the paths; under
    /// [`max_cost`](Self::max_cost), by the states and the costs at which they are reached.
    /// For that it stores their moves, in up to half of the memory budget, or 1 GiB. If those do not
    /// fit, it goes by the paths.
    ///
    /// ```
    /// let steps = |&n: &u32| [n + 1, n + 2].into_iter().filter(|&next| next <= 100);
    /// let stairs = fewest::unweighted(0, steps, |&n| n == 100);
    /// assert_eq!(fewest::Search::new(&stairs).count_solutions()?, 573_147_844_013_817_084_101);
    /// # Ok::<(), fewest::analysis::CountError>(())
    /// ```
    pub fn count_solutions(&self) -> Result<u128, CountError> {
        let mut found = 0;
        let (ended, _) = self.monitored(|starts, monitor| match monitor.max_cost() {
            None => count_paths(self.puzzle, starts, &mut found, monitor),
            Some(_) => count_within_limit(self.puzzle, starts, &mut found, monitor),
        });
        let found = exact(found).or(Err(CountError::Overflow))?;
        ended.map(|()| found).map_err(|stopped| CountError::Stopped { stopped, found })
    }
}

impl<P: Puzzle> Backtracker<'_, P> {
    /// Why it ended before it had given every solution within `max_cost`, if it did.
    pub fn stopped(&self) -> Option<StopReason> {
        self.search.as_ref().err()?.err()
    }

    /// What the puzzle was caught at, if it was stopped as [faulty](StopReason::FaultyPuzzle).
    pub fn cause(&self) -> Option<Cause> {
        self.monitor.stopped(self.stopped()?).cause
    }

    /// Whether it has ended, and is known to have given every solution at any cost.
    pub fn is_complete(&self) -> bool {
        matches!(self.search, Err(Ok(true)))
    }

    /// The work so far.
    pub fn stats(&self) -> Stats {
        self.monitor.stats_now()
    }
}

impl<P: Puzzle> Iterator for Backtracker<'_, P> {
    type Item = Solution<P::State, P::Move>;

    fn next(&mut self) -> Option<Self::Item> {
        let (puzzle, monitor, search) =
            (self.puzzle, &mut self.monitor, self.search.as_mut().ok()?);
        let next = search.next_solution(puzzle, monitor);
        self.search = Err(match monitor.confirm().and(next) {
            Ok(Some(solution)) => return Some(solution),
            Ok(None) => search.objective.is_complete(monitor),
            Err(reason) => Err(reason),
        });
        None
    }
}

impl<P: Puzzle> FusedIterator for Backtracker<'_, P> {}

impl<P: Puzzle> fmt::Debug for Backtracker<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Backtracker").field("stopped", &self.stopped()).finish_non_exhaustive()
    }
}

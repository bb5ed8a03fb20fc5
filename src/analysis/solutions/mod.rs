//! Every loop-free solution, best first.
//!
//! A* explores a [`Region`] around the starts, and a [`PathRanking`] lists the solutions that lie
//! within it. When the next one might lie outside, the region doubles and the ranking starts over.

mod ranking;

use std::fmt;
use std::hash::Hash;
use std::iter::FusedIterator;

use ranking::PathRanking;

use super::region::Region;
use crate::model::{Cause, Distance, Puzzle, Solution, StopReason};
use crate::run::{Monitor, Quota, Search, Stats};

/// Every solution that meets no state twice, in canonical order. See [`Search::solutions`].
#[must_use = "it searches only as it is iterated"]
pub struct Solutions<'p, P: Puzzle> {
    puzzle: &'p P,
    /// Once it has ended: whether it gave every solution, or else why it was stopped.
    listing: Result<Listing<P::State, P::Move>, Result<bool, StopReason>>,
    monitor: Monitor<'static>,
}

struct Listing<S, M> {
    region: Region<S, M>,
    ranking: Option<PathRanking>,
    /// The ranking's memory.
    quota: Quota,
    /// How many solutions have been given, and how many this ranking has listed.
    given: u64,
    ranked: u64,
}

impl<'p, P: Puzzle> Search<'p, '_, P> {
    /// Lists the solutions that meet no state twice: lazily, and in canonical order, so that
    /// `.take(k)` gives the k shortest paths.
    ///
    /// A solution ends at its first goal, and two moves to one state make two solutions. The list
    /// ends at [`max_cost`](Self::max_cost), or when the budget does, whose time runs from this
    /// call: ask [`Solutions::stopped`] afterwards. In an endless space, only those can end the
    /// search for one solution more than there are.
    ///
    /// It uses the lower bound, and stops as [`FaultyPuzzle`](StopReason::FaultyPuzzle) if it sees
    /// that overestimate. It makes no use of symmetry, and reports no progress.
    ///
    /// ```
    /// let puzzle = fewest::from_fn(1, |&n| [("+1", n + 1), ("x2", n * 2)], |&n| n == 6);
    /// let best = fewest::Search::new(&puzzle).solutions().take(3);
    /// let moves = Vec::from_iter(best.map(|solution| solution.moves().join(" ")));
    /// assert_eq!(moves, ["+1 +1 x2", "x2 +1 x2", "+1 x2 +1 +1"]);
    /// ```
    pub fn solutions(&self) -> Solutions<'p, P> {
        let (puzzle, mut monitor) = (self.puzzle, self.settings.monitor(None));
        let region =
            self.with_starts(&mut monitor, |starts, monitor| Region::new(puzzle, starts, monitor));
        let listing = region.map_err(Err).map(|region| {
            let (ranking, quota) = Default::default();
            Listing { region, ranking, quota, given: 0, ranked: 0 }
        });
        Solutions { puzzle, listing, monitor }
    }
}

impl<P: Puzzle> Solutions<'_, P> {
    /// Why it ended before it had given every solution within `max_cost`, if it did.
    pub fn stopped(&self) -> Option<StopReason> {
        self.listing.as_ref().err()?.err()
    }

    /// What the puzzle was caught at, if it was stopped as [faulty](StopReason::FaultyPuzzle).
    pub fn cause(&self) -> Option<Cause> {
        self.monitor.stopped(self.stopped()?).cause
    }

    /// Whether it has ended, and is known to have given every solution at any cost.
    pub fn is_complete(&self) -> bool {
        matches!(self.listing, Err(Ok(true)))
    }

    /// The work so far. Going over a state's stored moves again counts as an expansion, so a node
    /// budget also limits how many solutions are listed.
    pub fn stats(&self) -> Stats {
        self.monitor.stats_now()
    }
}

impl<S: Clone + Eq + Hash, M: Clone> Listing<S, M> {
    /// The next solution, or else whether there are no more at any cost.
    fn advance(
        &mut self,
        puzzle: &impl Puzzle<State = S, Move = M>,
        monitor: &mut Monitor,
    ) -> Result<Result<Solution<S, M>, bool>, StopReason> {
        let Self { region, ranking, quota, given, ranked } = self;
        let limit = Distance::any_costing(monitor.cost_limit());
        loop {
            if let Some(ranking) = ranking {
                let horizon = region.horizon(puzzle, monitor)?;
                // A solution that leaves the region could tie at the horizon, and come earlier.
                let is_next = |found| found <= limit && horizon.is_none_or(|beyond| found < beyond);
                while let Some((route, cost)) = monitor
                    .with_quota(quota, usize::MAX, |part| ranking.next(region, is_next, part))?
                {
                    *ranked += 1;
                    // A new ranking lists the earlier solutions again, in the same order.
                    if ranked > given {
                        *given += 1;
                        return Ok(Ok(region.spell(&route, cost)));
                    }
                }
                if horizon.is_none_or(|beyond| beyond > limit) {
                    let overflowed = region.overflowed || ranking.overflowed;
                    if overflowed && monitor.max_cost().is_none() {
                        return Err(StopReason::CostOverflow);
                    }
                    return Ok(Err(horizon.is_none() && ranking.is_spent() && !overflowed));
                }
            }
            (*ranking, *ranked) = (None, 0);
            quota.release(monitor);
            region.grow(puzzle, monitor)?;
            let rank =
                |part: &mut Monitor| PathRanking::new(region, region.to_goal(puzzle, part)?, part);
            *ranking = Some(monitor.with_quota(quota, usize::MAX, rank)?);
        }
    }
}

impl<P: Puzzle> Iterator for Solutions<'_, P> {
    type Item = Solution<P::State, P::Move>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.listing.as_mut().ok()?.advance(self.puzzle, &mut self.monitor);
        self.listing = Err(match self.monitor.confirm().and(next) {
            Ok(Ok(solution)) => return Some(solution),
            Ok(Err(is_complete)) => Ok(is_complete),
            Err(reason) => Err(reason),
        });
        None
    }
}

impl<P: Puzzle> FusedIterator for Solutions<'_, P> {}

impl<P: Puzzle> fmt::Debug for Solutions<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").field("stopped", &self.stopped()).finish_non_exhaustive()
    }
}

//! Counting the states at each distance.

use crate::engine::breadth_first::{BreadthFirst, Purpose};
use crate::model::{Layering, Puzzle, StopReason};
use crate::run::{Monitor, Search, Stats};
use crate::storage::{Id, metered};

/// How many states lie at each number of moves from the start. See [`Search::census`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Census {
    layers: Vec<u64>,
    is_complete: bool,
    stopped: Option<StopReason>,
    stats: Stats,
}

impl Census {
    /// The number of states at 0, 1, 2, … moves. Each is exact, even if the census stopped early.
    pub fn layers(&self) -> &[u64] {
        &self.layers
    }

    /// The sum of the layers.
    pub fn state_count(&self) -> u64 {
        self.layers.iter().sum()
    }

    /// Whether the layers are known to hold every reachable state.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Why the census gave up, if it did.
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }

    /// The work that it took.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }
}

impl<P: Puzzle> Search<'_, '_, P> {
    /// Counts the states at each number of moves from the start.
    ///
    /// It goes on through goals, and ignores costs and the lower bound, so
    /// [`max_cost`](Self::max_cost) here limits the moves. With symmetry it counts classes. If the
    /// puzzle has a [`layering`](Puzzle::layering), only the last two or three layers are kept.
    ///
    /// ```
    /// use fewest::Search;
    ///
    /// let clock = fewest::from_fn(0, |&n| [((), (n + 1) % 6), ((), (n + 5) % 6)], |_| false);
    /// assert_eq!(Search::new(&clock).census().layers(), [1, 2, 2, 1]);
    /// ```
    pub fn census(&self) -> Census {
        self.census_by(|search, monitor| search.advance(self.puzzle, monitor).map(drop))
    }

    /// As [`census`](Self::census), on `threads` threads; 0 means one for each core. The counts are
    /// the same for any number. It needs the feature `parallel`.
    #[cfg(feature = "parallel")]
    pub fn parallel_census(&self, threads: usize) -> Census
    where
        P: Puzzle<State: Send + Sync> + Sync,
    {
        let mut threads = crate::run::threads::count(threads);
        self.census_by(|search, monitor| {
            search.advance_on(&mut threads, self.puzzle, monitor).map(drop)
        })
    }

    fn census_by(
        &self,
        mut advance: impl FnMut(
            &mut BreadthFirst<P::State, P::Move>,
            &mut Monitor,
        ) -> Result<(), StopReason>,
    ) -> Census {
        let mut layers = Vec::new();
        let puzzle = self.puzzle;
        let (result, stats) = self.monitored(|starts, monitor| {
            let mut search = BreadthFirst::<_, _>::new(
                puzzle,
                starts.iter().cloned(),
                Purpose::AllStates,
                monitor,
            )?;
            let has_symmetry = starts.iter().any(|start| puzzle.representative(start).is_some());
            let mut previous = 0;
            while let width @ 1.. = search.frontier.len() as Id {
                monitor.confirm()?;
                metered::push(&mut layers, width.into(), monitor)?;
                if layers.len() as u64 > monitor.cost_limit() {
                    return Ok(false);
                }
                match puzzle.layering() {
                    // A move that can be undone leads at most one layer back, so older ones can
                    // hold no duplicate.
                    Layering::Reversible => search.forget_all_but(puzzle, previous, monitor)?,
                    Layering::Unknown => {}
                    _ if self.starts.is_some() => {}
                    Layering::Forward if has_symmetry => {}
                    Layering::Forward | Layering::Graded => {
                        search.forget_all_but(puzzle, 0, monitor)?
                    }
                }
                previous = width;
                advance(&mut search, monitor)?;
            }
            Ok(true)
        });
        let stopped = result.err().map(|stopped| stopped.reason);
        Census { layers, is_complete: result == Ok(true), stopped, stats }
    }
}

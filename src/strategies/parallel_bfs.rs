//! Breadth-first search on several threads.

use super::Bfs;
use crate::engine::breadth_first::{BreadthFirst, Purpose};
use crate::model::{Puzzle, UnitCosts};
use crate::run::{Incumbent, Monitor, Searched, Strategy};

/// [`Bfs`] on several threads, with the same solution and counts for any number of them.
///
/// Layers of fewer than a few thousand states, and puzzles with real costs, are searched on the
/// calling thread. It needs the feature `parallel`.
///
/// ```
/// use fewest::{ParallelBfs, Search};
///
/// let puzzle = fewest::from_fn(1, |&n| [("+1", n + 1), ("x2", n * 2)], |&n| n == 10);
/// let report = Search::new(&puzzle).run(ParallelBfs.threads(2));
/// assert_eq!(report.solution().unwrap().states(), [1, 2, 4, 5, 10]);
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct ParallelBfs {
    threads: usize,
}

// The default settings under the type's own name, so that `.run(ParallelBfs)` reads as `.run(Bfs)`
// does.
#[doc(hidden)]
#[allow(non_upper_case_globals)]
pub const ParallelBfs: ParallelBfs = ParallelBfs { threads: 0 };

impl ParallelBfs {
    /// Uses `count` threads. The default, 0, means one for each core.
    pub fn threads(self, count: usize) -> Self {
        Self { threads: count }
    }
}

impl<P: Puzzle<State: Send + Sync> + Sync> Strategy<P> for ParallelBfs {
    fn name(&self) -> &str {
        "parallel-bfs"
    }

    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        if !P::UNIT_COSTS {
            return Bfs.search_from(puzzle, starts, best, monitor);
        }
        let mut search = BreadthFirst::empty(Purpose::FirstGoal);
        let mut threads = self.threads;
        monitor.until_done(|monitor| search.step_on(&mut threads, puzzle, starts, monitor))
    }
}

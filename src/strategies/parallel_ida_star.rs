//! IDA* on several threads.

use super::hand_overs::DeepeningRun;
use crate::engine::deepening::{ParallelPasses, Widening};
use crate::model::Puzzle;
use crate::run::{Incumbent, Monitor, Searched, Strategy};

/// [`IdaStar`](crate::IdaStar) on several threads, with the same solution for any number of them.
///
/// Each pass is cut into subtrees, numbered in depth-first order, and a solution cancels only
/// later ones. The statistics vary from run to run. It needs the feature `parallel`.
///
/// ```
/// use fewest::{ParallelIdaStar, Search};
///
/// let puzzle = fewest::from_fn(1, |&n| [("+1", n + 1), ("x2", n * 2)], |&n| n == 10);
/// let report = Search::new(&puzzle).run(ParallelIdaStar.threads(4));
/// assert_eq!(report.solution().unwrap().states(), [1, 2, 4, 5, 10]);
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct ParallelIdaStar {
    threads: usize,
    table_size: Option<usize>,
}

// The default settings under the type's own name, so that `.run(ParallelIdaStar)` reads as
// `.run(Bfs)` does.
#[doc(hidden)]
#[allow(non_upper_case_globals)]
pub const ParallelIdaStar: ParallelIdaStar = ParallelIdaStar { threads: 0, table_size: None };

impl ParallelIdaStar {
    /// Uses `count` threads. The default, 0, means one for each core.
    pub fn threads(self, count: usize) -> Self {
        Self { threads: count, ..self }
    }

    /// As [`IdaStar::table_size`](crate::IdaStar::table_size), for each thread. The threads pool their
    /// entries in one table.
    pub fn table_size(self, entries: usize) -> Self {
        Self { table_size: Some(entries), ..self }
    }
}

impl<P: Puzzle<State: Send + Sync, Move: Send + Sync> + Sync> Strategy<P> for ParallelIdaStar {
    fn name(&self) -> &str {
        "parallel-ida"
    }

    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        let mut run =
            DeepeningRun::new(puzzle, starts, Widening::WhenSlow, self.table_size, monitor);
        let mut passes = ParallelPasses::new(self.threads);
        monitor.until_done(|monitor| {
            run.step_by(puzzle, starts, best, monitor, |deepening, best, monitor| {
                passes.step(deepening, puzzle, starts, best, monitor)
            })
        })
    }
}

//! Depth-first branch and bound.

use super::hand_overs::DeepeningRun;
use super::stepwise::{Begun, Stepwise};
use crate::engine::deepening::Widening;
use crate::model::Puzzle;
use crate::run::Monitor;

/// Depth-first branch and bound, in passes whose limit doubles.
///
/// It goes on after a goal, looking only for better ones. Diving straight to
/// [`max_cost`](crate::Search::max_cost) would get lost far below a shallow solution, so the limit
/// widens towards it. For one dive, use [`textbook::Dfs`](crate::textbook::Dfs), or this
/// [`without_widening`](crate::Search::without_widening). The lower bound prunes, and the table and
/// the hand-over are those of [`IdaStar`](crate::IdaStar). No depth overflows the stack.
///
/// ```
/// use fewest::puzzles::jump::JumpLine;
/// use fewest::{Dfs, Outcome, Search};
///
/// let line = JumpLine::new([1, 2, 4, 1, 1, 1, 7]);
/// let within = |depth| Search::new(&line).max_cost(depth).run(Dfs);
/// assert_eq!(within(3).outcome(), &Outcome::NoneWithinBound);
/// assert_eq!(within(9).solution().unwrap().cost(), 4);
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Dfs {
    table_size: Option<usize>,
}

// The default settings under the type's own name, so that `.run(Dfs)` reads as `.run(Bfs)` does.
#[doc(hidden)]
#[allow(non_upper_case_globals)]
pub const Dfs: Dfs = Dfs { table_size: None };

impl Dfs {
    /// As [`IdaStar::table_size`](crate::IdaStar::table_size).
    pub fn table_size(self, entries: usize) -> Self {
        Self { table_size: Some(entries) }
    }
}

impl Stepwise for Dfs {
    type Run<P: Puzzle> = DeepeningRun<P::State, P::Move>;

    fn begin<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        monitor: &mut Monitor,
    ) -> Begun<Self, P> {
        Ok(DeepeningRun::new(puzzle, starts, Widening::Always, self.table_size, monitor))
    }
}

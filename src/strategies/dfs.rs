use super::hand_overs::DeepeningRun;
use crate::engine::deepening::Widening;
use crate::model::Puzzle;
use crate::run::{Incumbent, Monitor, Searched, Strategy};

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
/// let within = |depth| Search::new(&line).max_cost(depth).run(Dfs::default());
/// assert_eq!(within(3).outcome(), &Outcome::NoneWithinBound);
/// assert_eq!(within(9).solution().unwrap().cost(), 4);
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Dfs {
    pub(super) table_size: Option<usize>,
}

impl Dfs {
    /// As [`IdaStar::table_size`](crate::IdaStar::table_size).
    pub fn table_size(self, entries: usize) -> Self {
        Self { table_size: Some(entries) }
    }
}

impl<P: Puzzle> Strategy<P> for Dfs {
    fn name(&self) -> &str {
        "dfs"
    }

    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        let mut run = DeepeningRun::new(puzzle, starts, Widening::Always, self.table_size, monitor);
        monitor.until_done(|monitor| run.step(puzzle, starts, best, monitor))
    }
}

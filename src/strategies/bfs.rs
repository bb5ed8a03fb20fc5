use crate::engine::best_first::{Order, PathSearch};
use crate::engine::breadth_first::{BreadthFirst, Paths};
use crate::model::{Puzzle, blind, has_unit_costs};
use crate::run::{Incumbent, Monitor, Searched, Strategy};

/// Breadth-first search: every state one move away, then two, and so on.
///
/// It stores every state that it meets, and never consults the lower bound. With real costs it
/// goes by layers of equal cost, which is Dijkstra's algorithm.
///
/// ```
/// use fewest::puzzles::jump::JumpLine;
/// use fewest::{Bfs, Search};
///
/// let report = Search::new(&JumpLine::new([1, 2, 4, 1, 1, 1, 7])).run(Bfs);
/// assert_eq!(report.solution().unwrap().states(), [0, 1, 3, 2, 6]);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Bfs;

impl<P: Puzzle> Strategy<P> for Bfs {
    fn name(&self) -> &str {
        "bfs"
    }

    #[inline]
    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        if !has_unit_costs(puzzle) {
            let puzzle = &blind(puzzle);
            let mut search = PathSearch::new(puzzle, starts, Order::optimal(monitor), monitor);
            return monitor.until_done(|monitor| search.step(puzzle, starts, best, monitor));
        }
        let mut search =
            BreadthFirst::<_, _>::new(puzzle, starts.iter().cloned(), Paths::Kept, monitor)?;
        loop {
            if let Some(outcome) = search.step(puzzle, |_| true, monitor)? {
                return Ok(outcome);
            }
        }
    }
}

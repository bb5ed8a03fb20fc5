use crate::engine::bidirectional::BothEnds;
use crate::model::Puzzle;
use crate::run::{Incumbent, Monitor, Searched, Strategy};

/// Searches from the start and from the goals, growing the smaller side until the two meet:
/// breadth-first, or with costs by Dijkstra's algorithm.
///
/// Each side goes about half as far as [`Bfs`](crate::Bfs) would, with no need for a lower bound.
/// The puzzle must have [`goals`](Puzzle::goals), and [`predecessors`](Puzzle::predecessors) or
/// [`Layering::Reversible`](crate::Layering::Reversible); closures get them from
/// [`backwards`](crate::Powers::backwards). Otherwise the search stops as
/// [`Unsupported`](crate::StopReason::Unsupported), and says what it [lacks](crate::Stopped::lack).
///
/// ```
/// use fewest::puzzles::jump::JumpLine;
/// use fewest::{Bidirectional, Search};
///
/// let report = Search::new(&JumpLine::new([1, 2, 4, 1, 1, 1, 7])).run(Bidirectional);
/// assert_eq!(report.solution().unwrap().states(), [0, 1, 3, 2, 6]);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Bidirectional;

impl<P: Puzzle> Strategy<P> for Bidirectional {
    fn name(&self) -> &str {
        "bidirectional"
    }

    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        _: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        let mut search = BothEnds::new(puzzle, starts, monitor)?;
        monitor.until_done(|monitor| search.step(puzzle, monitor))
    }
}

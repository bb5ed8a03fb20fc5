//! A search from both ends.

use super::stepwise::{Begun, Resumable, Stepwise};
use crate::engine::bidirectional::BothEnds;
use crate::model::Puzzle;
use crate::run::{Incumbent, Monitor, Outcome, Stepped};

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

impl Stepwise for Bidirectional {
    type Run<P: Puzzle> = BothEnds<P::State, P::Move>;

    fn begin<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        monitor: &mut Monitor,
    ) -> Begun<Self, P> {
        BothEnds::new(puzzle, starts, monitor)
    }
}

impl<P: Puzzle> Resumable<P> for BothEnds<P::State, P::Move> {
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<P::State, P::Move>> {
        BothEnds::step(self, puzzle, starts, best, monitor)
    }
}

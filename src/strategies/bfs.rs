//! Breadth-first search, or with costs Dijkstra's algorithm.

use super::stepwise::{Begun, Resumable, Stepwise};
use crate::engine::best_first::{Optimal, PathSearch};
use crate::engine::breadth_first::{BreadthFirst, Purpose};
use crate::model::{Puzzle, UnitCosts, blind};
use crate::run::{Incumbent, Monitor, Outcome, Stepped};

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

impl Stepwise for Bfs {
    type Run<P: Puzzle> = BlindRun<P::State, P::Move>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        monitor: &mut Monitor,
    ) -> Begun<Self, P> {
        Ok(if P::UNIT_COSTS {
            BlindRun::ByMoves(BreadthFirst::empty(Purpose::FirstGoal))
        } else {
            BlindRun::ByCost(PathSearch::new(puzzle, starts, Optimal::as_asked(monitor), monitor))
        })
    }
}

#[allow(clippy::large_enum_variant, reason = "a box would cost a tiny search an allocation")]
pub(super) enum BlindRun<S, M> {
    ByMoves(BreadthFirst<S, M>),
    ByCost(PathSearch<S, M>),
}

impl<P: Puzzle> Resumable<P> for BlindRun<P::State, P::Move> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<P::State, P::Move>> {
        // The guards spare each puzzle the code for the search that it cannot have.
        match self {
            Self::ByMoves(search) if P::UNIT_COSTS => search.step(puzzle, starts, monitor),
            Self::ByCost(search) if !P::UNIT_COSTS => {
                search.step(&blind(puzzle), starts, best, monitor)
            }
            _ => unreachable!("a run stays with its puzzle"),
        }
    }
}

//! A*, and `solve`.

use super::hand_overs::BestFirstRun;
use super::stepwise::{Begun, Stepwise};
use crate::engine::best_first::Optimal;
use crate::model::Puzzle;
use crate::run::{Monitor, Report, Search};

/// A*: always expands the state with the lowest cost so far plus lower bound.
///
/// It stores every state that it meets, and reopens one if an inconsistent lower bound led it
/// there by a detour first. With unit costs and a bound that is zero everywhere, it
/// [hands over](crate::Stats::handed_over) to [`Bfs`](crate::Bfs), which is quicker.
///
/// ```
/// use fewest::{AStar, Search};
///
/// let puzzle = fewest::from_fn(1, |&n| [("+1", n + 1), ("x2", n * 2)], |&n| n == 100);
/// assert_eq!(Search::new(&puzzle).run(AStar).solution().unwrap().cost(), 8);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct AStar;

impl Stepwise for AStar {
    type Run<P: Puzzle> = BestFirstRun<P::State, P::Move, Optimal>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        monitor: &mut Monitor,
    ) -> Begun<Self, P> {
        Ok(BestFirstRun::new(puzzle, starts, Optimal::as_asked(monitor), monitor))
    }
}

/// Solves `puzzle` with [`AStar`], no cost limit and no budget.
///
/// That is the safe choice for a puzzle that nothing is known about: it ends on every finite
/// space, with or without costs, cycles or a lower bound. It does keep every state in memory, so
/// for a huge space use [`Search`] with [`IdaStar`](crate::IdaStar) or a
/// [`Budget`](crate::Budget). If the heuristic may be too high, use [`find_path`](crate::find_path).
///
/// ```
/// let even = fewest::from_fn(0, |&n| [((), (n + 2) % 10)], |&n| n == 7);
/// assert!(fewest::solve(&even).is_unsolvable());
/// ```
pub fn solve<P: Puzzle>(puzzle: &P) -> Report<P::State, P::Move> {
    Search::new(puzzle).run(AStar)
}

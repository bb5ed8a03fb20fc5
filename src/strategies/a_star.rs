use crate::engine::best_first;
use crate::monitor::Monitor;
use crate::puzzle::Puzzle;
use crate::report::Report;
use crate::search::{Search, Searched, Strategy};

/// A*: always expands the state with the lowest cost so far plus lower bound.
///
/// It stores every state that it meets, and reopens one if an inconsistent lower bound led it
/// there by a detour first. Once it knows the best cost, one depth-first pass picks the canonical
/// path; the statistics include that pass.
///
/// ```
/// use fewest::{AStar, Search};
///
/// let puzzle = fewest::from_fn(1, |&n| [("+1", n + 1), ("x2", n * 2)], |&n| n == 100);
/// assert_eq!(Search::new(&puzzle).run(AStar).solution().unwrap().cost(), 8);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct AStar;

impl<P: Puzzle> Strategy<P> for AStar {
    fn name(&self) -> &str {
        "astar"
    }

    fn search(&self, puzzle: &P, start: P::State, monitor: &mut Monitor) -> Searched<P> {
        best_first::solve(puzzle, start, monitor)
    }
}

/// Solves `puzzle` with [`AStar`], no bound and no budget.
///
/// That is the safe choice for a puzzle that nothing is known about: it ends on every finite
/// space, with or without costs, cycles or a lower bound. It does keep every state in memory, so
/// for a huge space use [`Search`] with [`IdaStar`](crate::IdaStar) or a
/// [`Budget`](crate::Budget).
///
/// ```
/// let even = fewest::from_fn(0, |&n| [((), (n + 2) % 10)], |&n| n == 7);
/// assert!(fewest::solve(&even).is_unsolvable());
/// ```
pub fn solve<P: Puzzle>(puzzle: &P) -> Report<P::State, P::Move> {
    Search::new(puzzle).run(AStar)
}

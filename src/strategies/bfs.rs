use crate::adapters::WithHeuristic;
use crate::engine::best_first;
use crate::engine::flood::{Flood, Paths, solution_through};
use crate::monitor::Monitor;
use crate::puzzle::{Puzzle, has_unit_costs};
use crate::report::Outcome;
use crate::search::{Searched, Strategy};
use crate::solution::Solution;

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

    fn search(&self, puzzle: &P, start: P::State, monitor: &mut Monitor) -> Searched<P> {
        if !has_unit_costs(puzzle) {
            let blind = WithHeuristic::new(puzzle, |_: &P::State| Some(0));
            return best_first::solve(&blind, start, monitor);
        }
        if puzzle.is_goal(&start) {
            return Ok(Outcome::Solved(Solution::new(Vec::new(), vec![start], 0)));
        }
        let mut flood: Flood<P> = Flood::new(puzzle, &start, Paths::Kept, monitor);
        flood.seed(start, monitor)?;
        for depth in 1..=monitor.cost_limit() {
            monitor.prove(depth);
            if let Some(goal) = flood.advance(|state| puzzle.is_goal(state), monitor)? {
                let mut path = flood.path_to(goal.parent, depth as usize + 1, monitor)?;
                path.push(goal.state);
                return solution_through(puzzle, path, monitor).map(Outcome::Solved);
            }
            if flood.frontier().is_empty() {
                return Ok(Outcome::Unsolvable);
            }
        }
        Ok(Outcome::NoneWithinBound)
    }
}

//! The built-in puzzles and the examples, against published results and plain oracles.

mod dot;
mod heap;
mod jump;
mod jump_game;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod memory;
mod parsing;
mod pegs;
mod rush_hour;
#[cfg(feature = "serde")]
mod serde;
mod sokoban;
mod tiles;
mod twisty;
mod twisty_text;

use std::fmt::Debug;

use fewest::{Puzzle, Search, Solution, StopReason, StrategyKind};

/// The solution that each strategy gives, having checked that they agree and that it replays.
fn agreed<P>(search: &Search<P>, puzzle: &P) -> Option<Solution<P::State, P::Move>>
where
    P: Puzzle<State: Debug + Send + Sync, Move: Debug + PartialEq + Send + Sync> + Sync,
{
    let expected = search.run(StrategyKind::Bfs).into_solution();
    let reports = StrategyKind::ALL[1..].iter().map(|kind| search.run(kind));
    #[cfg(feature = "parallel")]
    let reports = reports.chain([search.run(fewest::ParallelIdaStar.threads(3))]);
    for report in reports {
        match report.stopped() {
            Some(stopped) => {
                assert!(stopped.reason == StopReason::Unsupported && puzzle.goals().is_none())
            }
            None => assert_eq!(report.solution(), expected.as_ref()),
        }
    }
    if let Some(solution) = &expected {
        assert_eq!(fewest::replay(puzzle, puzzle.start(), solution.moves()).as_ref(), Ok(solution));
    }
    expected
}

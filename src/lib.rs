//! Optimal state-space search.

pub mod analysis;
pub mod patterns;
pub mod puzzles;

mod adapters;
mod budget;
mod cost;
mod engine;
mod monitor;
mod puzzle;
mod report;
mod search;
mod solution;
mod storage;
mod strategies;

pub use adapters::{Heuristic, WithHeuristic, from_fn};
pub use analysis::check::check;
pub use budget::{Budget, Cancel};
pub use cost::{Cost, MoveCost, Unit};
pub use monitor::Monitor;
pub use puzzle::{DenseIndex, Layering, Puzzle};
pub use report::{Outcome, Progress, Report, Stats, StopReason, Stopped};
pub use search::{Search, Strategy};
pub use solution::{ReplayError, Solution, replay};
#[cfg(feature = "parallel")]
pub use strategies::ParallelIdaStar;
pub use strategies::{
    AStar, Bfs, Bidirectional, Dfs, IdaStar, StrategyKind, UnknownStrategy, solve,
};

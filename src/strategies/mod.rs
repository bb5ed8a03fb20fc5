//! The strategies, one to a file.

/// The part of `impl Strategy` for one that does all its work in `search_from`.
macro_rules! search_from_one_start {
    () => {
        fn search(&self, puzzle: &P, start: P::State, monitor: &mut Monitor) -> Searched<P> {
            self.search_from(puzzle, &[start], &mut Incumbent::default(), monitor)
        }
    };
}

mod a_star;
mod anytime;
mod bfs;
mod bidirectional;
mod dfs;
mod ida_star;
mod kind;
#[cfg(feature = "parallel")]
mod parallel_bfs;
#[cfg(feature = "parallel")]
mod parallel_ida_star;
mod stepper;

pub use a_star::{AStar, solve};
pub use anytime::Anytime;
pub use bfs::Bfs;
pub use bidirectional::Bidirectional;
pub use dfs::Dfs;
pub use ida_star::IdaStar;
pub use kind::{StrategyKind, UnknownStrategy};
#[cfg(feature = "parallel")]
pub use parallel_bfs::ParallelBfs;
#[cfg(feature = "parallel")]
pub use parallel_ida_star::ParallelIdaStar;
pub use stepper::{Steppable, Stepper};

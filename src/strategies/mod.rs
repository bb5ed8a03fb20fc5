//! The tuned strategies, the stepper, and the one place where hand-overs are decided.

mod a_star;
mod anytime;
mod attempt;
mod bfs;
mod bidirectional;
mod dfs;
mod first_path;
mod hand_overs;
mod ida_star;
mod kind;
#[cfg(feature = "parallel")]
mod parallel_bfs;
#[cfg(feature = "parallel")]
mod parallel_ida_star;
mod perimeter;
mod stepper;
mod weighted;

pub use a_star::{AStar, solve};
pub use anytime::Anytime;
pub use bfs::Bfs;
pub use bidirectional::Bidirectional;
pub use dfs::Dfs;
pub use first_path::{FirstPath, find_path};
pub use ida_star::IdaStar;
pub use kind::{StrategyKind, UnknownStrategy};
#[cfg(feature = "parallel")]
pub use parallel_bfs::ParallelBfs;
#[cfg(feature = "parallel")]
pub use parallel_ida_star::ParallelIdaStar;
#[cfg(feature = "parallel")]
pub use perimeter::ParallelPerimeter;
pub use perimeter::Perimeter;
pub use stepper::{Steppable, Stepper};
pub use weighted::{Greedy, WeightedAStar};

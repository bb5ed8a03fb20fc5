//! The tuned strategies: each chooses a loop of the `engine`, and sets it up.
//!
//! A strategy is one file that implements `Stepwise`, which is "begin, then step", and one line in
//! `list`. A whole run, a `Stepper` and the turns of `Anytime` all drive those same steps, so they
//! end alike. The strategies that need threads or a table implement `Strategy` themselves.
//!
//! Read `a_star` first, and then `hand_overs`: when a strategy lets another finish.

mod a_star;
mod anytime;
mod attempt;
mod backtrack;
mod bfs;
mod bidirectional;
mod dfs;
mod first_path;
mod fractional;
mod hand_overs;
mod ida_star;
mod list;
#[cfg(feature = "parallel")]
mod parallel_bfs;
#[cfg(feature = "parallel")]
mod parallel_ida_star;
mod perimeter;
mod stepper;
mod stepwise;
mod weighted;
mod workspace;

pub use a_star::{AStar, solve};
pub use anytime::Anytime;
pub use backtrack::Backtrack;
pub use bfs::Bfs;
pub use bidirectional::Bidirectional;
pub use dfs::Dfs;
pub use first_path::FirstPath;
pub use fractional::{Fractional, fractional};
pub use ida_star::IdaStar;
pub use list::{Steppable, StrategyKind, UnknownStrategy};
#[cfg(feature = "parallel")]
pub use parallel_bfs::ParallelBfs;
#[cfg(feature = "parallel")]
pub use parallel_ida_star::ParallelIdaStar;
#[cfg(feature = "parallel")]
pub use perimeter::ParallelPerimeter;
pub use perimeter::{Perimeter, WithTable};
pub use stepper::Stepper;
pub use weighted::{Greedy, WeightedAStar};
pub use workspace::{Routable, Workspace, find_path};

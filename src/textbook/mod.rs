//! The searches as they are taught: no table, no tuning, no hand-over.
//!
//! Each is one short file that uses only the public interface, so they also show how to write a
//! [`Strategy`](crate::Strategy) of your own. All take costs, keep to budgets, give the canonical
//! solution, and show every step to a [trace](crate::Traced). They make no use of symmetry, a dense
//! index or move pruning.
//!
//! ```
//! use fewest::puzzles::jump::JumpLine;
//! use fewest::{Search, textbook};
//!
//! let line = JumpLine::new([1, 2, 4, 1, 1, 1, 7]);
//! let report = Search::new(&line).max_cost(12).run(textbook::Dfs);
//! assert_eq!(report.solution().unwrap().states(), [0, 1, 3, 2, 6]);
//! ```

mod a_star;
mod bfs;
mod dfs;
mod ida_star;
mod iddfs;
mod log;
mod path;

pub use a_star::AStar;
pub use bfs::Bfs;
pub use dfs::Dfs;
pub use ida_star::IdaStar;
pub use iddfs::Iddfs;

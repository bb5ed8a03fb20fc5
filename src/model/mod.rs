//! What a user describes, and what comes back.

mod closures;
mod cost;
mod heuristic;
mod puzzle;
mod solution;
mod stop;
mod wrappers;

pub use closures::{Closures, sync, unweighted, weighted};
pub(crate) use cost::Distance;
pub use cost::{Cost, Integer, MoveCost, Unit};
pub use heuristic::{Combined, Heuristic};
pub use puzzle::{DenseIndex, Layering, Puzzle};
pub(crate) use puzzle::{Over, has_unit_costs};
pub use solution::{ReplayError, Solution, replay};
pub use stop::StopReason;
pub use wrappers::{WithHeuristic, from_fn};
pub(crate) use wrappers::{blind, forward_puzzle, plain};

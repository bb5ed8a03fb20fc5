//! What a user describes, and what comes back.

mod backwards;
mod closures;
mod cost;
mod heuristic;
mod puzzle;
mod solution;
mod stop;
mod trace;
mod wrappers;

pub use backwards::Lack;
pub(crate) use backwards::Reversed;
pub use closures::{Closures, sync, unweighted, weighted};
pub use cost::{Cost, Distance, Integer, MoveCost, Unit};
pub use heuristic::{Combined, Heuristic};
pub(crate) use puzzle::Over;
pub use puzzle::{DenseIndex, Layering, Puzzle, has_unit_costs};
pub use solution::{ReplayError, Solution, replay};
pub use stop::StopReason;
pub use trace::{Cut, Event, Traced};
pub use wrappers::{WithGuess, WithHeuristic, from_fn};
pub(crate) use wrappers::{blind, forward_puzzle, plain};

//! What a user describes, and what comes back.
//!
//! A [`Puzzle`] is a directed graph that is given by a start *state*, the *moves* from each state
//! in a fixed order, and a goal test. A [`Solution`] is a path to a goal. Paths are ranked by their
//! [`Distance`], which is cost and then moves, and ties go to the earlier move. The first in that
//! order is the *canonical* solution, which every exact strategy must return.
//!
//! Read `puzzle` first. `closures` makes a puzzle without a type of its own, `powers` adds optional
//! methods to any puzzle, and `adapter` is the mechanism behind every wrapper.

mod adapter;
mod closures;
mod cost;
mod forms;
mod found_path;
mod heap;
mod heuristic;
mod powers;
mod puzzle;
mod real;
mod solution;
mod stop;
mod trace;
mod views;

pub(crate) use adapter::Adapter;
pub use adapter::With;
pub use closures::{Closures, from_fn, sync, unweighted, weighted};
pub(crate) use cost::sealed::Primitive;
pub use cost::{Cost, Distance, Integer, MoveCost, Unit};
pub(crate) use forms::{Call, Exclusive, Fractions};
pub use found_path::FoundPath;
pub use heuristic::{Combined, Heuristic};
pub use powers::{Powers, WithGuess, WithHeuristic};
pub use puzzle::{DenseIndex, Layering, Puzzle, has_unit_costs};
pub(crate) use puzzle::{Over, UnitCosts};
pub use solution::{ReplayError, Solution, replay};
pub use stop::{Cause, StopReason};
pub use trace::{Cut, Event, Traced};
pub use views::Lack;
pub(crate) use views::{Reversed, blind, plain};

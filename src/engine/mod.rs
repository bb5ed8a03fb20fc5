//! The loops that every strategy and analysis is built from: [`breadth_first`], [`best_first`] and
//! [`depth_first`], which are optimal, and [`beam`], which is not.
//!
//! Each is a value that owns its progress and is handed the puzzle on each call, so it can pause
//! between any two expansions and go on later.

pub(crate) mod beam;
pub(crate) mod best_first;
pub(crate) mod breadth_first;
pub(crate) mod cheapest_path;
pub(crate) mod cutoffs;
pub(crate) mod deepening;
pub(crate) mod depth_first;
mod pacing;
#[cfg(feature = "parallel")]
mod parallel_layers;
pub(crate) mod path;
pub(crate) mod recursion;
pub(crate) mod search_graph;
pub(crate) mod transpositions;
pub(crate) mod visits;
mod walk;

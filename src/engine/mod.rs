//! The tuned loops. Each has a folder, with the algorithm in `mod.rs` and its tunings beside it.
//!
//! A loop is a value that owns its progress and is handed the puzzle on each call to its `step`, so
//! it can pause between any two expansions and go on later.

pub(crate) mod beam;
pub(crate) mod best_first;
pub(crate) mod bidirectional;
pub(crate) mod breadth_first;
mod cutoffs;
pub(crate) mod deepening;
mod depth_first;
mod incumbent;
mod lookup_policy;
pub(crate) mod path;

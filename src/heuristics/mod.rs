//! What can be worked out about a puzzle beforehand, to guide or prune its searches.
//!
//! Three of the four folders fill a table by searching backwards from the goals:
//!
//! - `patterns`: the exact distances in a smaller puzzle that the user writes, a byte for each;
//! - `abstraction`: the same, where the user only says which part of a state to keep;
//! - `perimeter`: the distances of the real states nearest to the goals.
//!
//! Whatever a table rounds, merges or leaves out can only lower a bound, so each stays
//! *admissible*: never above the true cost. `pruning` learns which runs of moves a depth-first
//! search can skip.
//!
//! Read `abstraction` first. `file` is the format that all stored tables share, and `survey` tests
//! them against their puzzle.

pub(crate) mod abstraction;
pub(crate) mod file;
mod identity;
pub mod patterns;
pub(crate) mod perimeter;
pub(crate) mod pruning;
mod recipe;
mod sample;
mod stable_hash;
mod survey;

pub(crate) use stable_hash::stable_hash;

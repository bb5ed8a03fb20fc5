//! The tuned loops. Each has a folder, with the algorithm in `mod.rs` and its tunings beside it.
//!
//! To *expand* a state is to list its successors, each of which is then *generated*. The *frontier*
//! is the states that are generated and not yet expanded. A path's *estimate* is its cost so far
//! plus the lower bound at its end: `f = g + h` in the literature.
//!
//! One fact lets every loop drop duplicates and still find the canonical solution: each prefix of
//! that solution is the shortest path to its state, and the earliest of those.
//!
//! `backtracking` is the exception: it proves nothing shortest, and tries every path.
//!
//! A loop is a value that owns its progress and is handed the puzzle on each call to its `step`, so
//! it can pause between any two expansions and go on later. No loop knows of another strategy.
//! `audit` is no loop: it tests what a search from the goals has taken on trust.
//!
//! Read [`textbook`](crate::textbook) first, and then `breadth_first`, `best_first` and
//! `depth_first`. `docs/design.md` goes from the one to the other, an idea at a time.

pub(crate) mod audit;
pub(crate) mod backtracking;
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

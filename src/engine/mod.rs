//! The three search loops that every strategy and analysis is built from: breadth-first
//! ([`flood`]), best-first ([`best_first`]) and depth-first ([`depth_first`]).

pub(crate) mod best_first;
pub(crate) mod cutoffs;
pub(crate) mod deepening;
pub(crate) mod depth_first;
pub(crate) mod flood;
mod pacing;
mod stack;
pub(crate) mod transpositions;

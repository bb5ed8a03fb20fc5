//! Learning which runs of moves are redundant (Taylor and Korf 1993; Burch and Holte 2011).

mod columns;
mod learn;
mod rule;
mod runs;
mod tree;

pub use learn::LearnError;
pub use rule::{Pruned, PruningRule};

//! Learning which runs of moves are redundant (Taylor and Korf 1993; Burch and Holte 2011).
//!
//! A *run* is a sequence of moves. It is *beaten* if an earlier run in canonical order reaches the
//! same state at no more cost, and *redundant* if that holds in every *context*, which is the part
//! of a state that decides its moves. No canonical solution contains a redundant run.
//!
//! `tree` finds the beaten runs, `runs` makes an automaton of them, and `rule` applies that.
//! `audit` tests the result. Read `learn` first.

mod audit;
mod columns;
mod learn;
mod rule;
mod runs;
mod tree;

pub use learn::LearnError;
pub use rule::{Pruned, PruningRule};

//! Ready-made puzzles. They use nothing that a puzzle of your own cannot.

#![allow(refining_impl_trait, reason = "successors that do not borrow the state fit in a closure")]

pub mod jump;
pub mod pegs;
pub mod tiles;

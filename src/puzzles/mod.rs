//! Ready-made puzzles. Searches treat them just as they treat a puzzle of your own.

#![allow(refining_impl_trait, reason = "successors that do not borrow the state fit in a closure")]

pub mod jump;
pub mod pegs;
pub mod tiles;
pub mod twisty;

mod text;

pub use text::{ParseError, ParseErrorKind, read_text};

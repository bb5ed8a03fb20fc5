//! Ready-made puzzles. Searches treat them just as they treat a puzzle of your own.

#![allow(refining_impl_trait, reason = "successors that do not borrow the state fit in a closure")]

pub mod jump;
pub mod pegs;
#[cfg(feature = "tiles")]
pub mod tiles;
#[cfg(feature = "twisty")]
pub mod twisty;

#[cfg_attr(not(all(feature = "tiles", feature = "twisty")), allow(dead_code, unused_imports))]
mod text;

pub use text::{ParseError, ParseErrorKind, read_text};

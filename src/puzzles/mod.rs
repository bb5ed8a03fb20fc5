//! Ready-made puzzles. Searches treat them just as they treat a puzzle of your own, and they
//! reach those only through the public interface. [`jump`] is the smallest, and the one to read first.
//!
//! `tiles` and `twisty` have features of those names, which are on by default.

// Many functions here are `#[inline]` for the sake of build time, not of speed. Any other function
// that is not generic is compiled with the library, along with every parser and search that it
// calls. These are compiled only in a program that uses them.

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

//! Any permutation puzzle, from a definition in the ksolve format: cubes, the pyraminx, TopSpin.
//!
//! [The guide](crate::guide::twisty) introduces them, and [this page](crate::guide::formats) has the format.
//!
//! ```
//! use fewest::puzzles::twisty::Twisty;
//!
//! let ring: Twisty = "
//!     Set TOKEN 5 1
//!     Solved
//!     End
//!     Move R  # turns the ring
//!     TOKEN
//!     2 3 4 5 1
//!     End
//!     Move S  # swaps two tokens
//!     TOKEN
//!     2 1 3 4 5
//!     End"
//!     .parse()?;
//! let scrambled = ring.scrambled("R S R R S S")?;
//! let report = fewest::solve(&scrambled);
//! let names: Vec<_> = report.solution().unwrap().moves().iter().map(|&turn| ring.name(turn)).collect();
//! assert_eq!(names, ["R2'", "S", "R'"]);
//! # Ok::<(), fewest::puzzles::ParseError>(())
//! ```

// `pieces` and `definition` are the model, and `puzzle` makes a `Puzzle` of it. `lines`, `blocks` and
// `parse` read a definition, and `scrambles` reads the rest with `notation` and `positions`. `solver`
// searches `packed` positions, once `orbits` and `group` have found nothing impossible. `digits` and
// `numbered` serve a census.

mod blocks;
mod definition;
mod digits;
mod group;
mod lines;
mod notation;
mod numbered;
mod orbits;
mod packed;
mod parse;
mod pieces;
mod positions;
mod pruning;
mod puzzle;
mod scrambles;
mod solver;

pub use numbered::Numbered;
pub use parse::MAX_BYTES;
pub use pieces::{Position, Turn};
pub use puzzle::Twisty;
pub use scrambles::Scramble;
pub use solver::Solver;

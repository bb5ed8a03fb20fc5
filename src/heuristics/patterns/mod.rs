//! Pattern databases: lower bounds from the exact distances in a smaller puzzle.
//!
//! | to | see |
//! |---|---|
//! | get a table from one closure | [`Search::abstraction`](crate::Search::abstraction) |
//! | get several that add up | [`Search::additive_abstraction`](crate::Search::additive_abstraction) |
//! | get a pattern table, of a byte an entry | [`Pattern`], [`Ranking`], [`PatternBuilder`] |
//! | keep either kind in a file | [`load_or_build`] |
//!
//! [The guide](crate::guide::pattern_databases) goes through them.

mod build;
mod filling;
mod queue;
mod ranking;
mod sweep;
mod table;

pub use build::PatternBuilder;
pub use filling::BuildError;
pub(crate) use filling::Watched;
pub use ranking::Ranking;
pub use table::{Pattern, PatternTable};

pub use super::abstraction::{Abstraction, AbstractionError};
pub use super::file::{FileError, FileProblem};
pub use super::identity::identity;
pub use super::recipe::{LoadOrBuildError, Recipe, load_or_build};

//! How the command can end.

use std::io;

use fewest::analysis::LearnError;
use fewest::puzzles::ParseError;
use fewest::puzzles::pegs::PegsError;
use fewest::puzzles::tiles::TilesError;

/// The exit status. Of several, the highest counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Done = 0,
    NoSolution = 1,
    BadInput = 2,
    Stopped = 3,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {name}: {source}")]
    Read { name: String, source: io::Error },
    #[error("cannot write {name}: {source}")]
    Write { name: String, source: io::Error },
    #[error("{name}, {source}{}", hinted(hint))]
    Parse { name: String, source: ParseError, hint: Option<&'static str> },
    #[error("argument {place}: found {argument:?}, expected a whole number")]
    NotANumber { place: usize, argument: String },
    #[error("{name}: found {}, expected {}{}", source.found, source.expected, hinted(hint))]
    Argument { name: String, source: ParseError, hint: Option<&'static str> },
    #[error("expected a scramble after the definition, or --scrambles FILE")]
    NoScramble,
    #[error("perimeter is unsupported here: it needs the definition file of a twisty puzzle")]
    NoDefinition,
    #[error("--quarter-turns needs the quarter turn of each move, but --moves leaves one out")]
    NoQuarterTurn,
    #[error("--symmetry is not supported for twisty puzzles: every position counts")]
    NoSymmetry,
    #[error("--dot draws at most {0} states, and this space has more")]
    TooLargeToDraw(u64),
    #[error("{0} cannot be used with {1}")]
    Conflict(String, String),
    #[error("{option} would overwrite {name}, which is {other}")]
    Overwrite { option: &'static str, name: String, other: String },
    #[error("{0} holds no puzzle")]
    Empty(String),
    #[error(transparent)]
    Learn(#[from] LearnError),
    #[error(transparent)]
    Pegs(#[from] PegsError),
    #[error(transparent)]
    Tiles(#[from] TilesError),
}

fn hinted(hint: &Option<&str>) -> String {
    hint.map(|hint| format!("\nhint: {hint}")).unwrap_or_default()
}

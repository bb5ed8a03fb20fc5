use std::fmt;
use std::str::FromStr;

use super::{AStar, Anytime, Bfs, Bidirectional, Dfs, IdaStar};
use crate::model::Puzzle;
use crate::run::{Incumbent, Monitor, Searched, Strategy};
use crate::textbook;

/// A single-threaded strategy with its default settings, picked at run time.
///
/// ```
/// use fewest::{Search, StrategyKind};
///
/// let strategy: StrategyKind = "ida".parse()?;
/// let puzzle = fewest::from_fn(0, |&n| [((), n + 1)], |&n| n == 3);
/// assert_eq!(Search::new(&puzzle).run(strategy).solution().unwrap().cost(), 3);
/// # Ok::<(), fewest::UnknownStrategy>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StrategyKind {
    /// [`Bfs`], named `bfs`.
    Bfs,
    /// [`Dfs`], named `dfs`.
    Dfs,
    /// [`IdaStar`], named `ida`.
    IdaStar,
    /// [`AStar`], named `astar`.
    #[default]
    AStar,
    /// [`Bidirectional`], named `bidirectional`.
    Bidirectional,
    /// [`Anytime`], named `anytime`.
    Anytime,
    /// [`textbook::Bfs`], named `textbook-bfs`.
    TextbookBfs,
    /// [`textbook::Dfs`], named `textbook-dfs`.
    TextbookDfs,
    /// [`textbook::Iddfs`], named `textbook-iddfs`.
    TextbookIddfs,
    /// [`textbook::IdaStar`], named `textbook-ida`.
    TextbookIdaStar,
    /// [`textbook::AStar`], named `textbook-astar`.
    TextbookAStar,
}

impl StrategyKind {
    /// Every tuned kind.
    pub const ALL: &[Self] =
        &[Self::Bfs, Self::Dfs, Self::IdaStar, Self::AStar, Self::Bidirectional, Self::Anytime];

    /// Every [`textbook`] kind.
    pub const TEXTBOOK: &[Self] = &[
        Self::TextbookBfs,
        Self::TextbookDfs,
        Self::TextbookIddfs,
        Self::TextbookIdaStar,
        Self::TextbookAStar,
    ];

    fn every() -> impl Iterator<Item = Self> {
        Self::ALL.iter().chain(Self::TEXTBOOK).copied()
    }

    /// The name that it prints as and parses from.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Bfs => "bfs",
            Self::Dfs => "dfs",
            Self::IdaStar => "ida",
            Self::AStar => "astar",
            Self::Bidirectional => "bidirectional",
            Self::Anytime => "anytime",
            Self::TextbookBfs => "textbook-bfs",
            Self::TextbookDfs => "textbook-dfs",
            Self::TextbookIddfs => "textbook-iddfs",
            Self::TextbookIdaStar => "textbook-ida",
            Self::TextbookAStar => "textbook-astar",
        }
    }
}

impl<P: Puzzle> Strategy<P> for StrategyKind {
    fn name(&self) -> &str {
        self.as_str()
    }

    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        match self {
            Self::Bfs => Bfs.search_from(puzzle, starts, best, monitor),
            Self::Dfs => Dfs::default().search_from(puzzle, starts, best, monitor),
            Self::IdaStar => IdaStar::default().search_from(puzzle, starts, best, monitor),
            Self::Anytime => Anytime::default().search_from(puzzle, starts, best, monitor),
            Self::AStar => AStar.search_from(puzzle, starts, best, monitor),
            Self::Bidirectional => Bidirectional.search_from(puzzle, starts, best, monitor),
            Self::TextbookBfs => textbook::Bfs.search_from(puzzle, starts, best, monitor),
            Self::TextbookDfs => textbook::Dfs.search_from(puzzle, starts, best, monitor),
            Self::TextbookIddfs => textbook::Iddfs.search_from(puzzle, starts, best, monitor),
            Self::TextbookIdaStar => textbook::IdaStar.search_from(puzzle, starts, best, monitor),
            Self::TextbookAStar => textbook::AStar.search_from(puzzle, starts, best, monitor),
        }
    }
}

impl fmt::Display for StrategyKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A name that no [`StrategyKind`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown strategy {0:?}: expected one of {known}", known = known_names())]
pub struct UnknownStrategy(String);

fn known_names() -> String {
    StrategyKind::every().map(StrategyKind::as_str).collect::<Vec<_>>().join(", ")
}

impl FromStr for StrategyKind {
    type Err = UnknownStrategy;

    fn from_str(name: &str) -> Result<Self, UnknownStrategy> {
        let named = Self::every().find(|kind| kind.as_str().eq_ignore_ascii_case(name));
        named.ok_or_else(|| UnknownStrategy(name.to_owned()))
    }
}

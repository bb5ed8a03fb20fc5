//! The strategies that can be named on the command line.

use std::fmt;
use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use fewest::{
    Backtrack, Incumbent, Monitor, Outcome, ParallelBfs, ParallelIdaStar, StopReason, Strategy,
    StrategyKind,
};

use crate::view::Playable;

/// Every [`StrategyKind`] of the library, the one that proves no solution best, and those that take
/// threads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Name {
    Kind(StrategyKind),
    Backtrack,
    ParallelBfs,
    ParallelIda,
    Perimeter,
}

impl Name {
    pub const BFS: Self = Self::Kind(StrategyKind::Bfs);
    pub const IDA: Self = Self::Kind(StrategyKind::IdaStar);
    pub const ANYTIME: Self = Self::Kind(StrategyKind::Anytime);

    fn as_str(self) -> &'static str {
        match self {
            Self::Kind(kind) => kind.as_str(),
            Self::Backtrack => "backtrack",
            Self::ParallelBfs => "parallel-bfs",
            Self::ParallelIda => "parallel-ida",
            Self::Perimeter => "perimeter",
        }
    }

    pub fn is_textbook(self) -> bool {
        matches!(self, Self::Kind(kind) if StrategyKind::TEXTBOOK.contains(&kind))
    }

    pub fn uses_lower_bound(self) -> bool {
        use StrategyKind::*;
        !matches!(
            self,
            Self::Kind(Bfs | Bidirectional | TextbookBfs | TextbookIddfs) | Self::ParallelBfs
        )
    }

    pub fn uses_move_pruning(self) -> bool {
        use StrategyKind::*;
        matches!(self, Self::Kind(Dfs | IdaStar | Anytime) | Self::ParallelIda)
    }

    /// The strategy that gives the same answer on `threads` threads, if there is one.
    pub fn spread_over(self, threads: usize) -> Self {
        match self {
            Self::BFS if threads > 1 => Self::ParallelBfs,
            Self::IDA if threads > 1 => Self::ParallelIda,
            _ => self,
        }
    }

    /// Only the parallel strategies use `threads`.
    pub fn on(self, threads: usize) -> Chosen {
        Chosen { name: self, threads }
    }
}

impl ValueEnum for Name {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Name>> = LazyLock::new(|| {
            let named = |kinds: &'static [StrategyKind]| kinds.iter().copied().map(Name::Kind);
            let others = [Name::Backtrack, Name::ParallelBfs, Name::ParallelIda, Name::Perimeter];
            named(StrategyKind::ALL).chain(others).chain(named(StrategyKind::TEXTBOOK)).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.as_str().into())
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A named strategy, with its threads.
pub struct Chosen {
    name: Name,
    threads: usize,
}

impl<P: Playable> Strategy<P> for Chosen {
    #[inline(never)]
    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Result<Outcome<P::State, P::Move>, StopReason> {
        let threads = self.threads;
        match self.name {
            Name::Kind(kind) => kind.search_from(puzzle, starts, best, monitor),
            Name::Backtrack => Backtrack.search_from(puzzle, starts, best, monitor),
            Name::ParallelBfs => {
                ParallelBfs.threads(threads).search_from(puzzle, starts, best, monitor)
            }
            Name::ParallelIda => {
                ParallelIdaStar.threads(threads).search_from(puzzle, starts, best, monitor)
            }
            // Twisty puzzles have a solver of their own for it, and the others refuse it at once.
            Name::Perimeter => Err(StopReason::Unsupported),
        }
    }
}

//! The strategies that can be named on the command line.

use std::fmt;

use clap::ValueEnum;
use fewest::{
    AStar, Anytime, Bfs, Bidirectional, Dfs, IdaStar, Incumbent, Monitor, Outcome, ParallelBfs,
    ParallelIdaStar, StopReason, Strategy, textbook,
};

use crate::view::Playable;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Name {
    Bfs,
    Dfs,
    Ida,
    Astar,
    Bidirectional,
    Anytime,
    ParallelBfs,
    ParallelIda,
    Perimeter,
    TextbookBfs,
    TextbookDfs,
    TextbookIddfs,
    TextbookIda,
    TextbookAstar,
}

impl Name {
    pub fn is_textbook(self) -> bool {
        use Name::*;
        matches!(self, TextbookBfs | TextbookDfs | TextbookIddfs | TextbookIda | TextbookAstar)
    }

    pub fn uses_lower_bound(self) -> bool {
        use Name::*;
        !matches!(self, Bfs | Bidirectional | ParallelBfs | TextbookBfs | TextbookIddfs)
    }

    pub fn uses_move_pruning(self) -> bool {
        matches!(self, Self::Dfs | Self::Ida | Self::Anytime | Self::ParallelIda)
    }

    /// The strategy that gives the same answer on `threads` threads, if there is one.
    pub fn spread_over(self, threads: usize) -> Self {
        match self {
            Self::Bfs if threads > 1 => Self::ParallelBfs,
            Self::Ida if threads > 1 => Self::ParallelIda,
            _ => self,
        }
    }

    /// Only the parallel strategies use `threads`.
    pub fn on(self, threads: usize) -> Chosen {
        Chosen { name: self, threads }
    }
}

/// One type for every strategy, so that each is compiled once for a puzzle. A trait object for
/// each would compile both of its entry points.
pub struct Chosen {
    name: Name,
    threads: usize,
}

type Searched<S, M> = Result<Outcome<S, M>, StopReason>;

impl<P: Playable> Strategy<P> for Chosen {
    #[inline(never)]
    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P::State, P::Move> {
        macro_rules! run {
            ($strategy:expr) => {
                $strategy.search_from(puzzle, starts, best, monitor)
            };
        }
        match self.name {
            Name::Bfs => run!(Bfs),
            Name::Dfs => run!(Dfs::default()),
            Name::Ida => run!(IdaStar::default()),
            Name::Astar => run!(AStar),
            Name::Bidirectional => run!(Bidirectional),
            Name::Anytime => run!(Anytime::default()),
            Name::ParallelBfs => run!(ParallelBfs::default().threads(self.threads)),
            Name::ParallelIda => run!(ParallelIdaStar::default().threads(self.threads)),
            // Twisty puzzles have a solver of their own for it, and the others refuse it at once.
            Name::Perimeter => Err(StopReason::Unsupported),
            Name::TextbookBfs => run!(textbook::Bfs),
            Name::TextbookDfs => run!(textbook::Dfs),
            Name::TextbookIddfs => run!(textbook::Iddfs),
            Name::TextbookIda => run!(textbook::IdaStar),
            Name::TextbookAstar => run!(textbook::AStar),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().expect("no name is hidden").get_name())
    }
}

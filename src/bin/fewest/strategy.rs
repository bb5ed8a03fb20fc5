//! The strategies that can be named on the command line.

use std::fmt;

use clap::ValueEnum;
use fewest::{
    AStar, Anytime, Bfs, Bidirectional, Dfs, IdaStar, ParallelBfs, ParallelIdaStar, Strategy,
    textbook,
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

    /// A trait object, so that each strategy is compiled once for a puzzle. Only the parallel ones
    /// use `threads`.
    pub fn strategy<P: Playable>(self, threads: usize) -> Box<dyn Strategy<P>> {
        match self {
            Self::Bfs => Box::new(Bfs),
            Self::Dfs => Box::new(Dfs::default()),
            Self::Ida => Box::new(IdaStar::default()),
            Self::Astar => Box::new(AStar),
            Self::Bidirectional => Box::new(Bidirectional),
            Self::Anytime => Box::new(Anytime::default()),
            Self::ParallelBfs => Box::new(ParallelBfs::default().threads(threads)),
            Self::ParallelIda => Box::new(ParallelIdaStar::default().threads(threads)),
            Self::Perimeter => unreachable!("only twisty takes it, and has a solver of its own"),
            Self::TextbookBfs => Box::new(textbook::Bfs),
            Self::TextbookDfs => Box::new(textbook::Dfs),
            Self::TextbookIddfs => Box::new(textbook::Iddfs),
            Self::TextbookIda => Box::new(textbook::IdaStar),
            Self::TextbookAstar => Box::new(textbook::AStar),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().expect("no name is hidden").get_name())
    }
}

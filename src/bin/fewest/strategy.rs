//! The strategies that can be named on the command line.

use clap::ValueEnum;
use fewest::{
    AStar, Anytime, Bfs, Bidirectional, Dfs, IdaStar, Incumbent, Monitor, Outcome, ParallelBfs,
    ParallelIdaStar, StopReason, Strategy,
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
}

impl Name {
    pub fn uses_lower_bound(self) -> bool {
        !matches!(self, Self::Bfs | Self::Bidirectional | Self::ParallelBfs)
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
        let label = self.to_possible_value().expect("no name is hidden").get_name().into();
        Chosen { name: self, label, threads }
    }
}

/// One type for every strategy, so that each is compiled once for a puzzle.
pub struct Chosen {
    name: Name,
    label: String,
    threads: usize,
}

type Searched<S, M> = Result<Outcome<S, M>, StopReason>;

impl<P: Playable> Strategy<P> for Chosen {
    fn name(&self) -> &str {
        &self.label
    }

    fn search(
        &self,
        puzzle: &P,
        start: P::State,
        monitor: &mut Monitor,
    ) -> Searched<P::State, P::Move> {
        self.search_from(puzzle, &[start], &mut Incumbent::default(), monitor)
    }

    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P::State, P::Move> {
        let strategy: &dyn Strategy<P> = match self.name {
            Name::Bfs => &Bfs,
            Name::Dfs => &Dfs::default(),
            Name::Ida => &IdaStar::default(),
            Name::Astar => &AStar,
            Name::Bidirectional => &Bidirectional,
            Name::Anytime => &Anytime::default(),
            Name::ParallelBfs => &ParallelBfs::default().threads(self.threads),
            Name::ParallelIda => &ParallelIdaStar::default().threads(self.threads),
        };
        strategy.search_from(puzzle, starts, best, monitor)
    }
}

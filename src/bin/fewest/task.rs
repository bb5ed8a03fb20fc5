//! What to do with a puzzle.

use fewest::StrategyKind;

use crate::args::{Explore, Solve};
use crate::context::Context;
use crate::error::Error;
use crate::output::Verdict;
use crate::view::{Playable, View};
use crate::{compare, explore, solve};

pub enum Task {
    Solve(Solve),
    Compare,
    Explore(Explore),
}

impl Task {
    /// `suited` is the strategy that solves this puzzle if the user names none.
    pub fn run<P: Playable>(
        &self,
        puzzle: &P,
        view: &impl View<P::State>,
        suited: StrategyKind,
        context: &Context,
    ) -> Result<Verdict, Error> {
        match self {
            Self::Solve(task) => {
                let strategy = task.strategy.unwrap_or(suited);
                let answer = solve::search(puzzle, strategy, context.time_left(), context);
                solve::verdict(&answer, view, context)
            }
            Self::Compare => compare::run(puzzle, view, context),
            Self::Explore(task) => explore::run(puzzle, view, task, context),
        }
    }
}

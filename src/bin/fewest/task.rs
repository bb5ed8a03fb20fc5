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
    pub fn is_anytime(&self) -> bool {
        matches!(self, Self::Solve(Solve { strategy: Some(StrategyKind::Anytime) }))
    }

    /// What else the user could try, should this prove too hard.
    pub fn advice(&self) -> Option<&'static str> {
        let advice = "--strategy anytime finds a solution early, and shortens it as time allows";
        (matches!(self, Self::Solve(_)) && !self.is_anytime()).then_some(advice)
    }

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
                let budget = context.budget(context.time_left());
                let answer = solve::search(puzzle, strategy, budget, context);
                solve::verdict(&answer, view, context)
            }
            Self::Compare => compare::run(puzzle, view, context),
            Self::Explore(task) => explore::run(puzzle, view, task, context),
        }
    }
}

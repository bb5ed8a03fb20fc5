//! Solves a sliding puzzle, starting again with tables or a pruning rule once they are worth having.

use std::time::Duration;

use fewest::puzzles::tiles::{Board, Move, State, Tiles, Word};
use fewest::{Budget, StopReason};

use super::aided::aided;
use super::cache::{Cache, Tables};
use super::rules::{Rule, Rules};
use crate::context::Context;
use crate::error::Error;
use crate::strategy::Name;
use crate::tasks::answer::Answer;
use crate::tasks::solve;

type Answered<W> = Result<Answer<State<W>, Move>, Error>;

pub struct Solver<'a, W: Word> {
    pub tiles: &'a Tiles<W>,
    pub goal: &'a Board,
    pub cache: &'a Cache<'a>,
    pub rules: &'a Rules,
}

impl<W: Word + 'static> Solver<'_, W> {
    /// Gets the tables first, unless building them would keep an anytime search from an answer.
    pub fn with_chosen_tables(&self, context: &mut Context) -> Answered<W> {
        let is_anytime = context.request.strategy() == Name::ANYTIME;
        if !is_anytime || !context.wait_for(|_| self.cache.must_build(self.goal)) {
            return self.with_best_tables(context);
        }
        let (rule, _) = context.wait_for(|_| self.rules.ready(self.tiles, self.goal, None));
        let first = solve::first_solution(&aided(self.tiles, &rule, None)?, context);
        match first.stop_reason() {
            Some(StopReason::GoodEnough | StopReason::Memory) => {
                Ok(self.with_best_tables(context)?.after(first))
            }
            _ => Ok(first),
        }
    }

    /// Builds tables, or loads large ones, only if the puzzle proves too hard without them.
    pub fn with_tables_if_hard(&self, context: &mut Context) -> Answered<W> {
        let (tables, head_start) = context.wait_for(|_| self.cache.ready(self.goal));
        let time = head_start.into_iter().chain(context.time_left()).min();
        let answer = self.search(tables, time, context)?;
        if head_start.is_some() {
            context.wait_for(|puzzle| self.cache.charge(self.goal, answer.stats.elapsed, puzzle));
            let is_hard = answer.stop_reason().is_some_and(|why| why != StopReason::Cancelled);
            if is_hard && context.time_left() != Some(Duration::ZERO) {
                return Ok(self.with_best_tables(context)?.after(answer));
            }
        }
        Ok(answer)
    }

    fn with_best_tables(&self, context: &mut Context) -> Answered<W> {
        let tables = context.wait_for(|puzzle| self.cache.best(self.goal, puzzle));
        self.search(tables, context.time_left(), context)
    }

    /// Searches for up to `time`. A depth-first search that proves hard goes on with a better rule.
    pub fn search(
        &self,
        tables: Option<Tables>,
        time: Option<Duration>,
        context: &mut Context,
    ) -> Answered<W> {
        let Self { tiles, goal, rules, .. } = *self;
        let (rule, head_start) =
            context.wait_for(|puzzle| rules.ready(tiles, goal, puzzle.time_left()));
        let head_start = head_start.filter(|_| context.request.strategy().uses_move_pruning());
        let answer = self.search_once(&rule, tables.as_ref(), time, head_start, context)?;
        if head_start.is_some() {
            context.wait_for(|_| rules.charge(tiles, goal, answer.stats.expanded));
        }
        if answer.stop_reason() != Some(StopReason::Nodes) {
            return Ok(answer);
        }
        let rule = context.wait_for(|_| rules.best(tiles, goal));
        let rest = time.map(|time| time.saturating_sub(answer.stats.elapsed));
        let time = rest.into_iter().chain(context.time_left()).min();
        Ok(self.search_once(&rule, tables.as_ref(), time, None, context)?.after(answer))
    }

    fn search_once(
        &self,
        rule: &Rule,
        tables: Option<&Tables>,
        time: Option<Duration>,
        nodes: Option<u64>,
        context: &Context,
    ) -> Answered<W> {
        let context = &self.cache.beside(tables, context);
        let budget = nodes.into_iter().fold(context.budget(time), Budget::nodes);
        Ok(solve::search(&aided(self.tiles, rule, tables)?, budget, context))
    }
}

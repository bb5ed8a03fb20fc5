//! Solves the sliding puzzles of one size, with the tables and the pruning rule that are worth
//! having.

use std::sync::OnceLock;
use std::time::Duration;

use fewest::analysis::{LearnError, PruningRule};
use fewest::puzzles::tiles::{Board, Move, State, Tiles, Word};
use fewest::{Budget, Cost, Powers, Puzzle, StopReason};

use super::cache::{Cache, Choice, LoadedPatterns};
use crate::context::Context;
use crate::error::Error;
use crate::games::aid::{Aid, Allowance};
use crate::output::Verdict;
use crate::request::Task;
use crate::strategy::Name;
use crate::tasks::answer::Answer;
use crate::tasks::search::{self, Method};
use crate::tasks::{self, solve};
use crate::view::Playable;

/// Runs this short are learned at once, and prune only the move straight back.
const SHORT_RUNS: usize = 2;
/// Two moves more would take four times as long to learn, and save about a tenth.
const LONG_RUNS: usize = 10;
/// A search with less time than this would lose more by learning than it gained.
const MIN_TIME_PER_CELL: Duration = Duration::from_millis(10);

type Rule = PruningRule<Move>;

/// Which lower bound a search is to have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guidance {
    /// It uses none, or parity has the answer already.
    Unneeded,
    /// The user has named one.
    Chosen,
    /// Tables, if the puzzle proves too hard without them.
    AsNeeded,
}

pub struct TileSolver<'a> {
    pub goal: Board,
    cache: &'a Cache<'a>,
    choice: OnceLock<Choice>,
    rule: Aid<Rule>,
}

impl<'a> TileSolver<'a> {
    pub fn new(goal: Board, cache: &'a Cache<'a>, is_anytime: bool) -> Result<Self, Error> {
        // These take about as long as learning does. A beam's expansions are slower.
        let head_start = goal.tiles().len() as u64 * if is_anytime { 3_000 } else { 30_000 };
        let rule = Aid::new(learn(&goal, SHORT_RUNS)?, Some(Allowance::expansions(head_start)));
        Ok(Self { goal, cache, choice: OnceLock::new(), rule })
    }

    /// Does the task on one board.
    pub fn run<W: Word>(
        &self,
        tiles: &Tiles<W>,
        guidance: Guidance,
        context: &mut Context,
    ) -> Result<Verdict, Error> {
        // A traced or textbook search never starts again with better tables or rules.
        let is_single = context.request.is_traced() || context.request.strategy().is_textbook();
        let rule = match &context.request.task {
            Task::Solve(_) if !is_single => {
                return solve::verdict(self.solve(tiles, guidance, context), context);
            }
            Task::Compare(_) => self.rule.best(|at_hand| self.better_rule(at_hand)),
            Task::Solve(_) | Task::Explore(_) => self.rule.at_hand(),
        };
        let tables = (guidance == Guidance::Chosen).then(|| self.best_tables(context)).flatten();
        tasks::run(&aided(tiles, &rule, tables.as_ref()), tiles, &beside(tables.as_ref(), context))
    }

    fn solve<'v>(
        &self,
        tiles: &'v dyn AnyWidth,
        guidance: Guidance,
        context: &mut Context,
    ) -> Answer<'v> {
        let search = |tables: &Option<LoadedPatterns>, allowed, context: &mut Context| {
            self.search(tiles, tables.as_ref(), allowed, context)
        };
        let unlimited = Allowance::default();
        if guidance == Guidance::Unneeded {
            return search(&None, unlimited, context);
        }
        let choice = context.wait_for(|_| self.choice());
        if guidance == Guidance::AsNeeded {
            let upgrade = |at_hand, puzzle: &Context| self.cache.upgrade(choice, at_hand, puzzle);
            return choice.tables.search(unlimited, context, upgrade, search);
        }
        let with_best_tables = |context: &mut Context| {
            search(&context.wait_for(|puzzle| self.best_tables(puzzle)), unlimited, context)
        };
        // Building the tables must not keep an anytime search from having an answer.
        if context.request.strategy() != Name::ANYTIME
            || !context.wait_for(|_| self.cache.must_build(choice))
        {
            return with_best_tables(context);
        }
        let first = tiles.first_solution(&context.wait_for(|_| self.rule.at_hand()), context);
        match first.stop_reason() {
            Some(StopReason::GoodEnough | StopReason::Memory) => {
                with_best_tables(context).after(first)
            }
            _ => first,
        }
    }

    /// A depth-first search that proves hard goes on with a better rule.
    fn search<'v>(
        &self,
        tiles: &'v dyn AnyWidth,
        tables: Option<&LoadedPatterns>,
        allowed: Allowance,
        context: &mut Context,
    ) -> Answer<'v> {
        let search = |rule: &Rule, allowed: Allowance, context: &mut Context| {
            let context = &beside(tables, context);
            tiles.solve(rule, tables, allowed.budget(context), context)
        };
        let least_time = MIN_TIME_PER_CELL * self.goal.tiles().len() as u32;
        let has_time = context.time_left().is_none_or(|time| time > least_time);
        if has_time && context.request.strategy().uses_move_pruning() {
            self.rule.search(allowed, context, |at_hand, _| self.better_rule(at_hand), search)
        } else {
            search(&context.wait_for(|_| self.rule.at_hand()), allowed, context)
        }
    }

    /// Without the memory to learn another, the rule at hand still gives the same solution.
    fn better_rule(&self, at_hand: Rule) -> Rule {
        learn(&self.goal, LONG_RUNS).unwrap_or(at_hand)
    }

    fn choice(&self) -> &Choice {
        self.choice.get_or_init(|| self.cache.choice(&self.goal))
    }

    fn best_tables(&self, puzzle: &Context) -> Option<LoadedPatterns> {
        let choice = self.choice();
        choice.tables.best(|at_hand| self.cache.upgrade(choice, at_hand, puzzle))
    }
}

/// A rule serves every packing of the tiles, so only the learner for the widest is compiled.
fn learn(goal: &Board, longest: usize) -> Result<Rule, LearnError> {
    let tiles = Tiles::huge(goal, goal).expect("every board fits the widest packing");
    tiles.learn_pruning(longest)
}

/// `puzzle`, less its share of the memory that any `tables` take.
fn beside<'p>(tables: Option<&LoadedPatterns>, puzzle: &Context<'p>) -> Context<'p> {
    let mut beside = puzzle.clone();
    beside.memory =
        puzzle.memory.saturating_sub(tables.map_or(0, |tables| tables.bytes) / puzzle.workers);
    beside
}

/// [`Tiles`] in any packing, so that the choices above are compiled once.
trait AnyWidth {
    fn solve(
        &self,
        rule: &Rule,
        tables: Option<&LoadedPatterns>,
        budget: Budget,
        context: &Context,
    ) -> Answer<'_>;
    fn first_solution(&self, rule: &Rule, context: &Context) -> Answer<'_>;
}

impl<W: Word> AnyWidth for Tiles<W> {
    fn solve(
        &self,
        rule: &Rule,
        tables: Option<&LoadedPatterns>,
        budget: Budget,
        context: &Context,
    ) -> Answer<'_> {
        solve::search(&aided(self, rule, tables), self, budget, None, context)
    }

    fn first_solution(&self, rule: &Rule, context: &Context) -> Answer<'_> {
        let (puzzle, budget) = (&aided(self, rule, None), context.budget(context.time_left()));
        Answer::new(search::run(puzzle, Method::FirstSolution, budget, None, context), self)
    }
}

/// The type is the same with tables and without, so that the strategies are compiled only once.
fn aided<'a, W: Word>(
    tiles: &'a Tiles<W>,
    rule: &Rule,
    tables: Option<&'a LoadedPatterns>,
) -> impl Playable<State = State<W>, Move = Move> + use<'a, W> {
    let guided =
        tables.map(|tables| tiles.with_patterns(&tables.patterns).expect("they are for this goal"));
    rule.apply_to(tiles.clone().guided_by(move |state| match &guided {
        None => tiles.lower_bound(state),
        Some(guided) => look_up(guided, *state),
    }))
}

/// Out of line and by value, so that a search without tables keeps its states in registers.
#[inline(never)]
fn look_up<P: Puzzle>(guided: &P, state: P::State) -> Option<Cost> {
    guided.lower_bound(&state)
}

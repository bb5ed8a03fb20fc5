//! Sets up sliding puzzles, and gives each to its task.

use std::collections::HashMap;

use fewest::StrategyKind;
use fewest::puzzles::ParseErrorKind;
use fewest::puzzles::tiles::{Board, Tiles, Word};

use crate::args::{self, Goal, Options};
use crate::cache::Cache;
use crate::context::Context;
use crate::error::{Error, Status};
use crate::input::{self, Input};
use crate::output::Verdict;
use crate::rules::Rules;
use crate::task::Task;
use crate::tile_solver::Solver;
use crate::{batch, compare, explore, output, solve, threads};

const SUITED: StrategyKind = StrategyKind::IdaStar;

pub fn play(args: &args::Tiles, task: &Task, options: &Options) -> Result<Status, Error> {
    let boards = read_boards(args)?;
    let goals = read_goals(&args.goal, &boards)?;
    let context = Context::new(options, threads::count(0), task.advice());
    if args.heuristic.is_some() && is_blind(task) {
        output::note(
            "--heuristic is only for dfs, ida, astar and anytime, so it changes nothing here",
        );
    }
    let cache = Cache::new(&context, args.heuristic, !task.is_anytime(), boards.len());
    let rules = Rules::new(task.is_anytime());
    let player = Player { task, is_chosen: args.heuristic.is_some(), cache, rules };
    let play =
        |index: usize, context: &Context| player.play(&boards[index], &goals[index], context);
    if !args.batch {
        return context.conclude(play(0, &context));
    }
    // A comparison needs the cores to itself, and a census all the memory.
    let workers = if let Task::Solve(_) = task { context.threads.min(boards.len()) } else { 1 };
    batch::run(boards.len(), workers, &context, play)
}

fn read_boards(args: &args::Tiles) -> Result<Vec<Board>, Error> {
    let max_bytes = if args.batch { input::MAX_BATCH_BYTES } else { input::MAX_BOARD_BYTES };
    let input = Input::read(&args.file, max_bytes)?;
    let (one, many) =
        (|| Board::parse(&input.text, args.size), || Board::parse_batch(&input.text, args.size));
    let boards = if args.batch { many() } else { one().map(|board| vec![board]) };
    boards.map_err(|error| {
        let hint = match args.batch {
            true if one().is_ok() => Some("this is one board, so leave out --batch"),
            false if many().is_ok() => Some("--batch reads one board from each line"),
            _ if error.kind == ParseErrorKind::NeedsSize => {
                Some("--size 4x3 gives a width and a height")
            }
            _ => None,
        };
        input.error(error, hint)
    })
}

fn read_goals(goal: &Goal, boards: &[Board]) -> Result<Vec<Board>, Error> {
    let path = match goal {
        Goal::BlankLast => return Ok(boards.iter().map(Board::blank_last).collect()),
        Goal::BlankFirst => return Ok(boards.iter().map(Board::blank_first).collect()),
        Goal::Spiral => return Ok(boards.iter().map(Board::spiral).collect()),
        Goal::File(path) => path,
    };
    let input = Input::read(path, input::MAX_BOARD_BYTES)?;
    // A goal on one line takes its shape from the board, so it is read once for each size.
    let mut by_size = HashMap::new();
    let goal_for = |board: &Board| {
        let size = (board.width(), board.height());
        let goal = by_size.entry(size).or_insert_with(|| Board::parse(&input.text, Some(size)));
        goal.clone().map_err(|error| input.error(error, None))
    };
    boards.iter().map(goal_for).collect()
}

fn is_blind(task: &Task) -> bool {
    match task {
        Task::Solve(task) => {
            matches!(task.strategy, Some(StrategyKind::Bfs | StrategyKind::Bidirectional))
        }
        Task::Compare => false,
        Task::Explore(_) => true,
    }
}

struct Player<'a> {
    task: &'a Task,
    /// Whether the user has named the lower bound.
    is_chosen: bool,
    cache: Cache<'a>,
    rules: Rules,
}

impl Player<'_> {
    fn play(&self, board: &Board, goal: &Board, context: &Context) -> Result<Verdict, Error> {
        let (is_solvable, context) = (board.can_reach(goal), &mut context.clone());
        let mut verdict = match board.tiles().len() {
            ..=16 => self.run(&Tiles::new(board, goal)?, goal, is_solvable, context),
            17..=25 => self.run(&Tiles::wide(board, goal)?, goal, is_solvable, context),
            _ => self.run(&Tiles::huge(board, goal)?, goal, is_solvable, context),
        }?;
        if !is_solvable && !matches!(self.task, Task::Explore(_)) {
            let conventions =
                [("blank-last", board.blank_last()), ("blank-first", board.blank_first())];
            let other = conventions.into_iter().find(|(_, other)| board.can_reach(other));
            verdict.note =
                other.map(|(name, _)| format!("this board is solvable with --goal {name}"));
        }
        Ok(verdict)
    }

    fn run<W: Word>(
        &self,
        tiles: &Tiles<W>,
        goal: &Board,
        is_solvable: bool,
        context: &mut Context,
    ) -> Result<Verdict, Error> {
        let is_guided = is_solvable && !is_blind(self.task);
        match self.task {
            Task::Solve(task) => {
                let strategy = task.strategy.unwrap_or(SUITED);
                let solver =
                    Solver { tiles, goal, strategy, cache: &self.cache, rules: &self.rules };
                let answer = match (is_guided, self.is_chosen) {
                    (false, _) => solver.search(None, context.time_left(), context),
                    (true, true) => solver.with_chosen_tables(context),
                    (true, false) => solver.with_tables_if_hard(context),
                }?;
                solve::verdict(&answer, tiles, context)
            }
            Task::Compare => {
                let rule = self.rules.best(tiles, goal);
                let is_wanted = is_guided && self.is_chosen;
                match is_wanted.then(|| self.cache.best(goal, context)).flatten() {
                    Some(tables) => {
                        let guided = rule.apply_to(tiles.with_patterns(&tables.patterns)?);
                        compare::run(&guided, tiles, &self.cache.beside(&tables, context))
                    }
                    None => compare::run(&rule.apply_to(tiles.clone()), tiles, context),
                }
            }
            Task::Explore(task) => explore::run(tiles, tiles, task, context),
        }
    }
}

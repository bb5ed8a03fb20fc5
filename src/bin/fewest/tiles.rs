//! Sets up sliding puzzles, and decides which lower bound they get.

use std::collections::HashMap;
use std::time::Duration;

use fewest::puzzles::ParseErrorKind;
use fewest::puzzles::tiles::{Board, Tiles, Word};
use fewest::{Outcome, StopReason, StrategyKind};

use crate::args::{self, Goal, Options};
use crate::cache::{Cache, Tables};
use crate::context::Context;
use crate::error::{Error, Status};
use crate::input::{self, Input};
use crate::output::Verdict;
use crate::task::Task;
use crate::{batch, output, solve, threads};

const SUITED: StrategyKind = StrategyKind::IdaStar;

pub fn play(args: &args::Tiles, task: &Task, options: &Options) -> Result<Status, Error> {
    let boards = read_boards(args)?;
    let goals = read_goals(&args.goal, &boards)?;
    let context = Context::new(options, threads::count(0), task.advice());
    if args.heuristic.is_some() && is_blind(task) {
        output::note("--heuristic is only for dfs, ida and astar, so it changes nothing here");
    }
    let cache = Cache::new(&context, args.heuristic, boards.len());
    let player = Player { task, is_chosen: args.heuristic.is_some(), cache };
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
        let tables = match self.task {
            task if is_blind(task) || !is_solvable => None,
            _ if self.is_chosen => context.wait_for(|puzzle| self.cache.best(goal, puzzle)),
            Task::Solve(task) => {
                return self.solve(tiles, goal, task.strategy.unwrap_or(SUITED), context);
            }
            _ => None,
        };
        match tables {
            Some(tables) => {
                let guided = tiles.with_patterns(&tables.patterns)?;
                self.task.run(&guided, tiles, SUITED, &self.cache.beside(&tables, context))
            }
            None => self.task.run(tiles, tiles, SUITED, context),
        }
    }

    /// Builds tables, or loads large ones, only if the puzzle proves too hard without them.
    fn solve<W: Word>(
        &self,
        tiles: &Tiles<W>,
        goal: &Board,
        strategy: StrategyKind,
        context: &mut Context,
    ) -> Result<Verdict, Error> {
        let search = |tables: Option<Tables>, time, context: &Context| match tables {
            Some(tables) => tiles.with_patterns(&tables.patterns).map(|guided| {
                solve::search(&guided, strategy, time, &self.cache.beside(&tables, context))
            }),
            None => Ok(solve::search(tiles, strategy, time, context)),
        };
        let (tables, head_start) = context.wait_for(|_| self.cache.ready(goal));
        let time = head_start.into_iter().chain(context.time_left()).min();
        let mut answer = search(tables, time, context)?;
        if head_start.is_some() {
            context.wait_for(|puzzle| self.cache.charge(goal, answer.stats.elapsed, puzzle));
            let is_hard = matches!(answer.outcome, Outcome::Stopped(stopped) if stopped.reason != StopReason::Cancelled);
            if is_hard && context.time_left() != Some(Duration::ZERO) {
                let tables = context.wait_for(|puzzle| self.cache.best(goal, puzzle));
                answer = search(tables, context.time_left(), context)?.after(answer);
            }
        }
        solve::verdict(&answer, tiles, context)
    }
}

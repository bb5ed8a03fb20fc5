//! Sets up sliding puzzles, and gives each to its task.

mod cache;
mod cost;
mod solver;

use std::collections::BTreeMap;

use fewest::puzzles::tiles::{Board, Tiles};
use fewest::puzzles::{ParseError, ParseErrorKind};

use self::cache::Cache;
use self::solver::{Guidance, TileSolver};
use crate::args::games::{self, Goal};
use crate::context::Context;
use crate::error::{Error, Status};
use crate::input::{self, Input};
use crate::output::{self, Verdict};
use crate::request::{Request, Task};
use crate::strategy::Name;
use crate::tasks;
use crate::threads;

/// A width and a height.
type Size = (usize, usize);

pub fn play(args: &games::Tiles, request: &Request) -> Result<Status, Error> {
    let input = Input::read(&args.file, input::max_board_bytes(request.is_batch()))?;
    let mut by_size = BTreeMap::new();
    let count = input.count(boards(&input, args.size, request.is_batch()).inspect(|board| {
        if let Ok(board) = board {
            by_size.entry(size(board)).or_insert_with(|| board.clone());
        }
    }))?;
    let goals = read_goals(&args.goal, by_size)?;
    let context = Context::new(request, threads::count(0))?;
    if args.heuristic.is_some() && is_blind(request) {
        output::note("--heuristic changes nothing here, since no heuristic is used");
    }
    let is_anytime = request.strategy() == Name::ANYTIME;
    let cache = Cache::new(&context, args.heuristic, !is_anytime, count);
    let solvers = goals
        .into_iter()
        .map(|(size, goal)| Ok((size, TileSolver::new(goal, &cache, is_anytime)?)));
    let solvers = solvers.collect::<Result<BTreeMap<_, _>, Error>>()?;
    let guidance = match args.heuristic {
        _ if is_blind(request) => Guidance::Unneeded,
        Some(_) => Guidance::Chosen,
        // With no limit to cut at, it has no use for a better bound.
        None if request.backtracks_without_limit() => Guidance::Unneeded,
        None => Guidance::AsNeeded,
    };
    let boards = boards(&input, args.size, request.is_batch());
    tasks::for_each(boards, count, &context, |board, context| {
        board.and_then(|board| play_board(&board, &solvers[&size(&board)], guidance, context))
    })
}

fn size(board: &Board) -> Size {
    (board.width(), board.height())
}

fn boards(
    input: &Input,
    size: Option<Size>,
    is_batch: bool,
) -> impl Iterator<Item = Result<Board, Error>> + Send {
    let many = move || Board::batch(&input.text, size);
    let one = (!is_batch).then(|| Board::parse(&input.text, size));
    let explain = move |error: ParseError| {
        let hint = match error.kind {
            _ if !is_batch && many().all(|board| board.is_ok()) => {
                Some("--batch reads several boards")
            }
            ParseErrorKind::NeedsSize => Some("--size 4x3 gives a width and a height"),
            _ => None,
        };
        input.error(error, hint)
    };
    one.into_iter()
        .chain(is_batch.then(many).into_iter().flatten())
        .map(move |board| board.map_err(explain))
}

/// Replaces a board of each size with its goal. A goal on one line takes its shape from the board.
fn read_goals(
    goal: &Goal,
    mut boards: BTreeMap<Size, Board>,
) -> Result<BTreeMap<Size, Board>, Error> {
    match goal {
        Goal::BlankLast => boards.values_mut().for_each(|board| *board = board.blank_last()),
        Goal::BlankFirst => boards.values_mut().for_each(|board| *board = board.blank_first()),
        Goal::Spiral => boards.values_mut().for_each(|board| *board = board.spiral()),
        Goal::File(path) => {
            let input = Input::read(path, input::MAX_BOARD_BYTES)?;
            for (&size, board) in &mut boards {
                *board = Board::parse(&input.text, Some(size))
                    .map_err(|error| input.error(error, None))?;
            }
        }
    }
    Ok(boards)
}

fn is_blind(request: &Request) -> bool {
    match request.task {
        Task::Solve(_) => !request.strategy().uses_lower_bound(),
        Task::Compare(_) => false,
        Task::Explore(_) => true,
    }
}

fn play_board(
    board: &Board,
    solver: &TileSolver,
    guidance: Guidance,
    context: &Context,
) -> Result<Verdict, Error> {
    let (goal, context) = (&solver.goal, &mut context.clone());
    let is_solvable = board.can_reach(goal);
    let guidance = if is_solvable { guidance } else { Guidance::Unneeded };
    let mut verdict = match board.tiles().len() {
        ..=16 => solver.run(&Tiles::new(board, goal)?, guidance, context),
        17..=25 => solver.run(&Tiles::wide(board, goal)?, guidance, context),
        _ => solver.run(&Tiles::huge(board, goal)?, guidance, context),
    }?;
    if !is_solvable && !matches!(context.request.task, Task::Explore(_)) {
        let conventions =
            [("blank-last", board.blank_last()), ("blank-first", board.blank_first())];
        let other = conventions.into_iter().find(|(_, other)| board.can_reach(other));
        verdict.note = other.map(|(name, _)| format!("this board is solvable with --goal {name}"));
    }
    Ok(verdict)
}

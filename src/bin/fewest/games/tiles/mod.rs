//! Sets up sliding puzzles, and gives each to its task.

mod aided;
mod cache;
mod rules;
mod solver;

use std::collections::BTreeMap;

use fewest::puzzles::tiles::{Board, Tiles, Word};
use fewest::puzzles::{ParseError, ParseErrorKind};

use self::aided::aided;
use self::cache::Cache;
use self::rules::Rules;
use self::solver::Solver;
use crate::args::games::{self, Goal};
use crate::context::Context;
use crate::error::{Error, Status};
use crate::input::{self, Input};
use crate::output::{self, Verdict};
use crate::request::{Request, Task};
use crate::strategy::Name;
use crate::tasks::{self, solve};
use crate::threads;

/// A width and a height.
type Size = (usize, usize);

pub fn play(args: &games::Tiles, request: &Request) -> Result<Status, Error> {
    let input = Input::read(&args.file, input::max_board_bytes(request.is_batch()))?;
    // A batch is read twice, so that a flaw shows before the work starts, and yet it is never held.
    let (mut count, mut by_size) = (0, BTreeMap::new());
    for board in boards(&input, args.size, request.is_batch()) {
        let board = board?;
        count += 1;
        by_size.entry(size(&board)).or_insert(board);
    }
    let goals = read_goals(&args.goal, by_size)?;
    let context = Context::new(request, threads::count(0))?;
    if args.heuristic.is_some() && is_blind(request) {
        output::note("--heuristic changes nothing here, since no lower bound is used");
    }
    let is_anytime = request.strategy() == Name::ANYTIME;
    let cache = Cache::new(&context, args.heuristic, !is_anytime, count);
    let player =
        Player { is_chosen: args.heuristic.is_some(), cache, rules: Rules::new(is_anytime) };
    tasks::for_each(
        boards(&input, args.size, request.is_batch()),
        count,
        &context,
        |board, context| {
            let board = board?;
            player.play(&board, &goals[&size(&board)], context)
        },
    )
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

struct Player<'a> {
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
        if !is_solvable && !matches!(context.request.task, Task::Explore(_)) {
            let conventions =
                [("blank-last", board.blank_last()), ("blank-first", board.blank_first())];
            let other = conventions.into_iter().find(|(_, other)| board.can_reach(other));
            verdict.note =
                other.map(|(name, _)| format!("this board is solvable with --goal {name}"));
        }
        Ok(verdict)
    }

    fn run<W: Word + 'static>(
        &self,
        tiles: &Tiles<W>,
        goal: &Board,
        is_solvable: bool,
        context: &mut Context,
    ) -> Result<Verdict, Error> {
        let is_guided = is_solvable && !is_blind(context.request);
        // A traced or textbook search never starts again with better tables or rules.
        let is_single = context.request.is_traced() || context.request.strategy().is_textbook();
        let rule = match &context.request.task {
            Task::Compare(_) => self.rules.best(tiles, goal),
            Task::Solve(_) if !is_single => {
                let solver = Solver { tiles, goal, cache: &self.cache, rules: &self.rules };
                let answer = match (is_guided, self.is_chosen) {
                    (false, _) => solver.search(None, context.time_left(), context),
                    (true, true) => solver.with_chosen_tables(context),
                    (true, false) => solver.with_tables_if_hard(context),
                }?;
                return solve::verdict(&answer, tiles, context);
            }
            Task::Solve(_) | Task::Explore(_) => self.rules.ready(tiles, goal, None).0,
        };
        let tables =
            (is_guided && self.is_chosen).then(|| self.cache.best(goal, context)).flatten();
        let context = &self.cache.beside(tables.as_ref(), context);
        tasks::run(&aided(tiles, &rule, tables.as_ref())?, tiles, context)
    }
}

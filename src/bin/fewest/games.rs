//! Sets up each puzzle from its arguments.

use fewest::StrategyKind;
use fewest::puzzles::ParseErrorKind;
use fewest::puzzles::jump::JumpLine;
use fewest::puzzles::pegs::{Board, Pegs};

use crate::args::{self, Explore, Game, Options};
use crate::context::Context;
use crate::error::{Error, Status};
use crate::input::{self, Input};
use crate::task::Task;
use crate::view::{Playable, View};
use crate::{output, tiles};

pub fn play(game: Game, task: &Task, options: Options) -> Result<Status, Error> {
    if matches!(task, Task::Explore(Explore { symmetry: true, .. }))
        && !matches!(game, Game::Pegs(_))
    {
        output::note("only peg boards have symmetries, so every state counts");
    }
    if let Task::Explore(Explore { dot: Some(dot), .. }) = task
        && let Ok(output) = dot.canonicalize()
        && game.inputs().iter().any(|input| input.canonicalize().is_ok_and(|input| input == output))
    {
        return Err(Error::DotOverInput(dot.display().to_string()));
    }
    match game {
        Game::Jump(jump) => play_one(&jump_line(&jump)?, task, StrategyKind::Bfs, &options),
        Game::Pegs(pegs) => {
            play_one(&peg_board(pegs, task)?, task, StrategyKind::IdaStar, &options)
        }
        Game::Tiles(tiles) => tiles::play(&tiles, task, &options),
    }
}

fn play_one<P: Playable + View<P::State>>(
    puzzle: &P,
    task: &Task,
    suited: StrategyKind,
    options: &Options,
) -> Result<Status, Error> {
    // These searches are mostly too short or too narrow to repay threads.
    let context = Context::new(options, 1, task.advice());
    context.conclude(task.run(puzzle, puzzle, suited, &context))
}

fn jump_line(jump: &args::Jump) -> Result<JumpLine, Error> {
    let Some(path) = &jump.file else { return input::jump_line(&jump.numbers) };
    let input = Input::read(path, input::MAX_LINE_BYTES)?;
    input.text.parse().map_err(|error| input.error(error, None))
}

fn peg_board(args: args::Pegs, task: &Task) -> Result<Pegs, Error> {
    let input = Input::read(&args.file, input::MAX_BOARD_BYTES)?;
    let is_named = args.symbols.is_some();
    let board = Board::parse(&input.text, &args.symbols.unwrap_or_default()).map_err(|error| {
        let hint = "--symbols xo reads x as a peg and o as an empty cell";
        let is_about_symbols = !is_named && error.kind == ParseErrorKind::UnknownSymbol;
        input.error(error, is_about_symbols.then_some(hint))
    })?;
    let pegs = Pegs::new(&board, args.goal)?;
    let pegs = if args.jumps_only { pegs.jumps_only() } else { pegs };
    // Symmetry changes what a census counts, but never a solution.
    let counts_every_state = matches!(task, Task::Explore(Explore { symmetry: false, .. }));
    Ok(if counts_every_state { pegs } else { pegs.with_symmetry() })
}

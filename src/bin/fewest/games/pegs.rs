//! Peg boards.

use fewest::puzzles::ParseErrorKind;
use fewest::puzzles::pegs::{Board, Pegs};

use crate::args::Explore;
use crate::args::games::{self, LastPeg};
use crate::error::{Error, Status};
use crate::input::{self, Input, pieces};
use crate::request::{Request, Task};
use crate::tasks;

pub fn play(args: &games::Pegs, request: &Request) -> Result<Status, Error> {
    let input = Input::read(&args.file, input::max_board_bytes(request.is_batch()))?;
    let symbols = args.symbols.clone().unwrap_or_default();
    let parse = |text: &str| Board::parse(text, &symbols);
    let read = |piece: &str| {
        let board = parse(piece).map_err(|error| {
            let hint = "--symbols xo reads x as a peg and o as an empty cell";
            let is_unnamed = args.symbols.is_none() && error.kind == ParseErrorKind::UnknownSymbol;
            input.error_in(piece, error, is_unnamed.then_some(hint))
        })?;
        puzzle(&board, args, &request.task)
    };
    if !request.is_batch() {
        return tasks::run_on_one(&read(&input.text)?, request);
    }
    let boards = pieces::blocks(&input.text, &parse, |board| board.height() > 1);
    tasks::run_on_pieces(&input, boards, read, request)
}

fn puzzle(board: &Board, args: &games::Pegs, task: &Task) -> Result<Pegs, Error> {
    let pegs = match args.goal {
        LastPeg::Anywhere => Pegs::anywhere(board),
        LastPeg::On(cell) => Pegs::new(board, cell)?,
    };
    let pegs = if args.jumps_only { pegs.jumps_only() } else { pegs };
    // Symmetry changes what a census counts, but never a solution.
    let counts_every_state = matches!(task, Task::Explore(Explore { symmetry: false, .. }));
    Ok(if counts_every_state { pegs } else { pegs.with_symmetry() })
}

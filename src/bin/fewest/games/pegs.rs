//! Peg boards.

use fewest::puzzles::pegs::{Board, Pegs};
use fewest::puzzles::{ParseError, ParseErrorKind};

use crate::args::Explore;
use crate::args::games::{self, LastPeg};
use crate::error::{Error, Status};
use crate::input::{self, Input};
use crate::request::{Request, Task};
use crate::tasks;

pub fn play(args: &games::Pegs, request: &Request) -> Result<Status, Error> {
    let input = Input::read(&args.file, input::max_board_bytes(request.is_batch()))?;
    let symbols = args.symbols.clone().unwrap_or_default();
    let set_up = |board: Result<Board, ParseError>| {
        let board = board.map_err(|error| {
            let hint = "--symbols xo reads x as a peg and o as an empty cell";
            let is_unnamed = args.symbols.is_none() && error.kind == ParseErrorKind::UnknownSymbol;
            input.error(error, is_unnamed.then_some(hint))
        })?;
        puzzle(&board, args, &request.task)
    };
    let run: tasks::Play<Pegs> = |pegs, context| tasks::run(pegs, pegs, context);
    if request.is_batch() {
        let boards = Board::batch(&input.text, &symbols).map(set_up);
        return tasks::run_on_batch(&input, boards, request, run);
    }
    tasks::run_on_one(&set_up(Board::parse(&input.text, &symbols))?, request, run)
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

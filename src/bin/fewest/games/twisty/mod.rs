//! Permutation puzzles from definition files.

use fewest::puzzles::twisty::{MAX_BYTES, Twisty};

use crate::args::games;
use crate::context::Context;
use crate::error::{Error, Status};
use crate::input::{self, Input};
use crate::request::{Request, Task};
use crate::{tasks, threads};

pub fn play(args: &games::Twisty, request: &Request) -> Result<Status, Error> {
    if args.scramble.is_empty()
        && args.scrambles.is_none()
        && !matches!(request.task, Task::Explore(_))
    {
        return Err(Error::NoScramble);
    }
    let solved = read_definition(args)?;
    let scrambles = read_scrambles(args, &solved)?;
    let context = Context::new(request, threads::count(0))?;
    tasks::for_each(scrambles.iter(), scrambles.len(), &context, |puzzle, context| {
        tasks::run(puzzle, puzzle, context)
    })
}

fn read_definition(args: &games::Twisty) -> Result<Twisty, Error> {
    let input = Input::read(&args.definition, MAX_BYTES)?;
    let whole: Twisty = input.text.parse().map_err(|error| input.error(error, None))?;
    let Some(moves) = &args.moves else { return Ok(whole) };
    whole.with_moves(moves).map_err(|source| Error::Argument {
        name: "--moves".into(),
        source,
        hint: None,
    })
}

fn read_scrambles(args: &games::Twisty, solved: &Twisty) -> Result<Vec<Twisty>, Error> {
    let Some(path) = &args.scrambles else {
        let scrambled = solved.scrambled(&args.scramble.join(" ")).map_err(|source| {
            let hint = input::is_one_file(&args.scramble).then_some("--scrambles reads a file");
            Error::Argument { name: "the scramble".into(), source, hint }
        });
        return Ok(vec![scrambled?]);
    };
    let input = Input::read(path, input::MAX_BATCH_BYTES)?;
    match solved.scrambles(&input.text).map_err(|error| input.error(error, None))? {
        none if none.is_empty() => Err(input.empty()),
        scrambles => Ok(scrambles.into_iter().map(|scramble| scramble.puzzle).collect()),
    }
}

//! Permutation puzzles from definition files.

use fewest::puzzles::twisty::{MAX_BYTES, Solver, Twisty};

use super::perimeter::SharedPerimeter;
use crate::args::games;
use crate::context::Context;
use crate::error::{Error, Status};
use crate::input::{self, Input};
use crate::request::{Request, Task};
use crate::strategy::Name;
use crate::tasks::search::{self, Method};
use crate::tasks::{self, compare, solve};
use crate::threads;

pub fn play(args: &games::Twisty, request: &Request) -> Result<Status, Error> {
    if args.scramble.is_empty()
        && args.scrambles.is_none()
        && !matches!(request.task, Task::Explore(_))
    {
        return Err(Error::NoScramble);
    }
    let solved = read_definition(args)?;
    let file = args
        .scrambles
        .as_deref()
        .map(|path| Input::read(path, input::MAX_BATCH_BYTES))
        .transpose()?;
    let given = file.is_none().then(|| read_scramble(args, &solved)).transpose()?;
    let listed = file.iter().flat_map(|input| {
        solved
            .batch(&input.text)
            .map(|found| Ok(found.map_err(|error| input.error(error, None))?.puzzle))
    });
    let count = file.as_ref().map_or(Ok(1), |input| input.count(listed.clone()))?;
    let context = Context::new(request, threads::count(0))?;
    let is_shared = matches!(request.task, Task::Solve(_)) && request.strategy() == Name::Perimeter;
    let shared = is_shared.then(|| SharedPerimeter::new(&solved, count, context.threads));
    let status = tasks::for_each(
        given.into_iter().map(Ok).chain(listed),
        count,
        &context,
        |puzzle, context| {
            let puzzle = &puzzle?;
            // In a comparison each run starts from an empty table, and pays for its own.
            let search = |name, budget| match name {
                Name::Perimeter => {
                    context.search(puzzle, budget).run(Solver::new(puzzle).threads(context.threads))
                }
                _ => search::run(puzzle, Method::Named(name), budget, None, context),
            };
            match (&request.task, &shared) {
                (_, Some(shared)) => {
                    solve::verdict(&shared.solve(puzzle, &mut context.clone()), context)
                }
                (Task::Compare(_), _) => compare::run(&search, puzzle, context),
                _ => tasks::run(puzzle, puzzle, context),
            }
        },
    );
    if let Some(shared) = shared.filter(|_| !context.cancel.is_cancelled()) {
        shared.store();
    }
    status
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

fn read_scramble(args: &games::Twisty, solved: &Twisty) -> Result<Twisty, Error> {
    solved.scrambled(&args.scramble.join(" ")).map_err(|source| {
        let hint = input::is_one_file(&args.scramble).then_some("--scrambles reads a file");
        Error::Argument { name: "the scramble".into(), source, hint }
    })
}

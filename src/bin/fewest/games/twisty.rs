//! Permutation puzzles from definition files.

use fewest::puzzles::twisty::{MAX_BYTES, Solver, Twisty};
use fewest::{Cost, Puzzle};

use super::perimeter::Perimeters;
use crate::args::{Explore, games};
use crate::context::Context;
use crate::error::{Error, Status};
use crate::input::{self, Input};
use crate::output::Verdict;
use crate::request::{Request, Task};
use crate::strategy::Name;
use crate::tasks::search::{self, Method};
use crate::tasks::{self, compare, explore, solve};
use crate::threads;

/// A census of no more paths than this would not repay numbering the positions.
const FEW_PATHS: f64 = 1e6;

/// A scramble, with what its file says of it.
#[derive(Clone)]
struct Entry {
    puzzle: Twisty,
    name: Option<String>,
    slack: Option<Cost>,
    max_cost: Option<Cost>,
}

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
    let listed = file.iter().flat_map(|input| read_file(input, &solved, args, request));
    let entries = given.into_iter().map(Ok).chain(listed);

    let perimeters = Perimeters::default();
    let expected = entries.clone().inspect(|entry| match entry {
        Ok(entry) if uses_a_table(request) => perimeters.expect(&entry.puzzle),
        _ => {}
    });
    let count = file.as_ref().map_or(Ok(1), |input| input.count(expected))?;
    let context = Context::new(request, threads::count(0))?;
    let status = tasks::for_each(entries, count, &context, |entry, context| {
        let Entry { puzzle, name, slack, max_cost } = entry?;
        run(&puzzle, &perimeters, &mut context.on_terms(name, slack, max_cost))
    });
    perimeters.store(&context);
    status
}

fn uses_a_table(request: &Request) -> bool {
    matches!(request.task, Task::Solve(_)) && request.strategy() == Name::Perimeter
}

fn run(puzzle: &Twisty, perimeters: &Perimeters, context: &mut Context) -> Result<Verdict, Error> {
    match &context.request.task {
        _ if uses_a_table(context.request) => {
            solve::verdict(perimeters.solve(puzzle, context), context)
        }
        Task::Compare(_) => {
            // In a comparison each run starts from an empty table, and pays for its own.
            let search = |name, budget| match name {
                Name::Perimeter => {
                    context.search(puzzle, budget).run(Solver::new(puzzle).threads(context.threads))
                }
                _ => search::run(puzzle, Method::Named(name), budget, None, context),
            };
            compare::run(&search, puzzle, context)
        }
        Task::Explore(Explore { dot: None, .. }) => census(puzzle, context),
        _ => tasks::run(puzzle, puzzle, context),
    }
}

/// Counts by the positions' numbers, if they can have any and that is worth the time.
fn census(puzzle: &Twisty, context: &mut Context) -> Result<Verdict, Error> {
    let turns = puzzle.successors(&puzzle.start()).into_iter().count() as f64;
    let is_small = context.limit.is_some_and(|moves| turns.powf(moves as f64) <= FEW_PATHS);
    // Should it fail, the other half is left for counting without.
    let budget =
        context.budget(context.time_left().map(|left| left / 2)).memory(context.memory / 2);
    let numbered = (!is_small).then(|| puzzle.numbered(&budget));
    let census = match numbered.flatten() {
        Some(numbered) => {
            context.memory = context.memory.saturating_sub(numbered.bytes());
            // Every turn has its inverse, and every number its position.
            let search = context.search(&numbered, context.budget(context.time_left()));
            search.without_audits().parallel_census(context.threads)
        }
        None => search::census(puzzle, context),
    };
    explore::verdict(&census, None, context)
}

fn read_definition(args: &games::Twisty) -> Result<Twisty, Error> {
    let input = Input::read(&args.definition, MAX_BYTES)?;
    let mut puzzle: Twisty = input.text.parse().map_err(|error| input.error(error, None))?;
    let blame = |name: &'static str| {
        move |source| Error::Argument { name: name.into(), source, hint: None }
    };
    if !args.omit.is_empty() {
        puzzle = puzzle.without_sets(&args.omit.join(",")).map_err(blame("--omit"))?;
    }
    if let Some(moves) = &args.moves {
        puzzle = puzzle.with_moves(moves).map_err(blame("--moves"))?;
    }
    counted_as_asked(puzzle, args)
}

fn counted_as_asked(puzzle: Twisty, args: &games::Twisty) -> Result<Twisty, Error> {
    if args.quarter_turns {
        puzzle.in_quarter_turns().ok_or(Error::NoQuarterTurn)
    } else {
        Ok(puzzle)
    }
}

fn read_scramble(args: &games::Twisty, solved: &Twisty) -> Result<Entry, Error> {
    let puzzle = solved.scrambled(&args.scramble.join(" ")).map_err(|source| {
        let hint = input::is_one_file(&args.scramble).then_some("--scrambles reads a file");
        Error::Argument { name: "the scramble".into(), source, hint }
    })?;
    Ok(Entry { puzzle, name: None, slack: None, max_cost: None })
}

fn read_file<'a>(
    input: &'a Input,
    solved: &'a Twisty,
    args: &'a games::Twisty,
    request: &'a Request,
) -> impl Iterator<Item = Result<Entry, Error>> + Clone + Send {
    solved.batch(&input.text).map(move |found| {
        let scramble = found.map_err(|error| input.error(error, None))?;
        let slack = scramble.slack.filter(|_| matches!(request.task, Task::Solve(_)));
        if slack.is_some() {
            request.check_listing("the file's Slack")?;
        }
        let puzzle = counted_as_asked(scramble.puzzle, args)?;
        Ok(Entry { puzzle, name: scramble.name, slack, max_cost: scramble.max_cost })
    })
}

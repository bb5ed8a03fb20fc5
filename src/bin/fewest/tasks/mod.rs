//! What the command does with a puzzle.

pub mod answer;
mod batch;
pub mod compare;
pub mod explore;
pub mod list;
pub mod search;
pub mod solve;
pub mod trace;

use self::search::Method;
use crate::context::Context;
use crate::error::{Error, Status};
use crate::input::Input;
use crate::output::Verdict;
use crate::request::{Request, Task};
use crate::threads::lock;
use crate::view::{Playable, ViewOf};

/// Searches of jump lines and peg boards are mostly too short or too narrow to repay more.
const DEFAULT_THREADS: usize = 1;

/// Does the task on one puzzle, as [`run`] does.
pub type Play<P> = fn(&P, &Context) -> Result<Verdict, Error>;

pub fn run_on_one<P: Sync>(puzzle: &P, request: &Request, play: Play<P>) -> Result<Status, Error> {
    for_each([puzzle].into_iter(), 1, &Context::new(request, DEFAULT_THREADS)?, play)
}

/// Does the task on each of the `puzzles` in `input`.
pub fn run_on_batch<P>(
    input: &Input,
    puzzles: impl Iterator<Item = Result<P, Error>> + Clone + Send,
    request: &Request,
    play: Play<P>,
) -> Result<Status, Error> {
    let count = input.count(puzzles.clone())?;
    for_each(puzzles, count, &Context::new(request, DEFAULT_THREADS)?, |puzzle, context| {
        play(&puzzle?, context)
    })
}

/// Does the task on one puzzle. Every strategy is compiled for each type that is passed here.
pub fn run<P: Playable>(puzzle: &P, view: ViewOf<P>, context: &Context) -> Result<Verdict, Error> {
    match &context.request.task {
        Task::Solve(task) if context.request.is_traced() => trace::run(puzzle, view, task, context),
        Task::Solve(_) => {
            let answer =
                solve::search(puzzle, view, context.budget(context.time_left()), None, context);
            solve::verdict(answer, context)
        }
        Task::Compare(_) => compare::run(
            &|name, budget| search::run(puzzle, Method::Named(name), budget, None, context),
            view,
            context,
        ),
        Task::Explore(task) => explore::run(puzzle, view, task, context),
    }
}

/// Calls `play` with each of the `count` puzzles, and prints the verdicts. Only a batch has several.
pub fn for_each<T>(
    mut puzzles: impl Iterator<Item = T> + Send,
    count: usize,
    context: &Context,
    play: impl Fn(T, &Context) -> Result<Verdict, Error> + Sync,
) -> Result<Status, Error> {
    let status = if context.request.is_batch() {
        batch::run(puzzles, count, context, play)
    } else {
        play(puzzles.next().expect("there is one puzzle"), context).and_then(|verdict| {
            context.progress.finish();
            verdict.print().map(|_| verdict.status)
        })
    };
    context.progress.finish();
    let recorded = lock(&context.record).finish();
    status.and_then(|status| recorded.map(|()| status))
}

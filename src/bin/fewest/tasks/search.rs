//! The one place where the command runs a search.
//!
//! Every strategy is compiled for each type of puzzle that it is given, and that is most of the
//! command's build time. So a puzzle has the same type here whether it is traced or not.

use fewest::analysis::Census;
use fewest::{Anytime, Budget, Event, Puzzle, Report, Strategy, Traced};

use crate::context::Context;
use crate::strategy::Name;
use crate::view::Playable;

pub type ReportOf<P> = Report<<P as Puzzle>::State, <P as Puzzle>::Move>;
pub type OnEvent<'c, P> =
    &'c mut (dyn FnMut(Event<<P as Puzzle>::State, <P as Puzzle>::Move>) + Send);

/// What to run.
#[derive(Clone, Copy)]
pub enum Method {
    Named(Name),
    /// An anytime search that stops, as good enough, at its first solution.
    FirstSolution,
}

#[inline(never)]
pub fn run<P: Playable>(
    puzzle: &P,
    method: Method,
    budget: Budget,
    on_event: Option<OnEvent<P>>,
    context: &Context,
) -> ReportOf<P> {
    let strategy: &dyn Strategy<_> = match method {
        Method::Named(name) => &name.on(context.threads),
        Method::FirstSolution => &Anytime.first_solution(),
    };
    context.search(&Traced::optional(puzzle, on_event), budget).run(strategy)
}

/// A census, which shares its loop with breadth-first search.
pub fn census<P: Playable>(puzzle: &P, context: &Context) -> Census {
    let untraced = &Traced::optional(puzzle, None::<OnEvent<P>>);
    context.search(untraced, context.budget(context.time_left())).parallel_census(context.threads)
}

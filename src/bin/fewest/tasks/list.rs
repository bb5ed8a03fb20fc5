//! `fewest solve` with `--count` or `--slack`: once the best cost is known, the other solutions.

use std::ops::ControlFlow;
use std::sync::Mutex;

use console::style;
use fewest::analysis::experiment::Ending;
use fewest::{Budget, Cost, Solution, StopReason, Traced};

use super::answer::Answer;
use super::search::OnEvent;
use crate::context::Context;
use crate::error::Error;
use crate::output::Verdict;
use crate::output::list::List;
use crate::threads::lock;
use crate::view::{Playable, View, ViewOf};

pub fn print<S, M>(
    solution: &Solution<S, M>,
    view: &dyn View<S, M>,
    list: &Mutex<List>,
    context: &Context,
) -> ControlFlow<()> {
    let moves = solution.moves().iter().map(|mv| view.name(mv)).collect();
    context.progress.suspend(|| lock(list).add(solution.cost(), moves))
}

/// The greatest cost that is wanted, if `answer` has the least. The list then begins.
fn begin(answer: &Answer, list: &Mutex<List>, context: &Context) -> Option<Cost> {
    let slack = lock(list).restart();
    let most = answer.lower_bound.saturating_add(slack).min(context.limit.unwrap_or(Cost::MAX));
    (answer.ending == Ending::Solved).then_some(most)
}

/// Lists with a pass of backtracking for each length, which needs little memory.
pub fn depth_first<P: Playable>(
    puzzle: &P,
    view: ViewOf<P>,
    answer: &mut Answer,
    budget: &Budget,
    context: &Context,
) {
    let Some(list) = context.list.as_deref() else { return };
    let Some(most) = begin(answer, list, context) else { return };
    let untraced = &Traced::optional(puzzle, None::<OnEvent<P>>);
    for cost in answer.lower_bound..=most {
        // The time of a budget runs anew for each pass, and that of the command line must not.
        let budget = context.time_left().map_or(budget.clone(), |left| context.budget(Some(left)));
        let mut pass = context.search(untraced, budget).max_cost(cost).backtrack();
        let mut new = pass.by_ref().filter(|solution| solution.cost() == cost);
        let flow = new.try_for_each(|solution| print(&solution, view, list, context));
        answer.go_on(
            &pass.stats(),
            flow.break_value().map(|()| StopReason::GoodEnough).or(pass.stopped()),
        );
        if answer.ending != Ending::Solved || pass.is_complete() {
            return;
        }
    }
}

/// Lists from the states in memory. Without a lower bound, that is far quicker on long solutions.
pub fn best_first<P: Playable>(
    puzzle: &P,
    view: ViewOf<P>,
    answer: &mut Answer,
    list: &Mutex<List>,
    context: &Context,
) {
    let Some(most) = begin(answer, list, context) else { return };
    let search = context.search(puzzle, context.budget(context.time_left()));
    let mut all = search.max_cost(most).solutions();
    let flow = all.try_for_each(|solution| print(&solution, view, list, context));
    answer
        .go_on(&all.stats(), flow.break_value().map(|()| StopReason::GoodEnough).or(all.stopped()));
}

/// What follows the last solution.
pub fn verdict(
    mut answer: Answer,
    list: &Mutex<List>,
    context: &Context,
) -> Result<Verdict, Error> {
    let mut list = lock(list);
    let (listed, stop) = (context.progress.suspend(|| list.finish())?, answer.stop_reason());
    let has_more = stop == Some(StopReason::GoodEnough);
    if has_more || list.is_full() {
        answer.ending = Ending::Solved;
    }
    let headline = match (listed, answer.stop_reason()) {
        (None, _) => answer.headline(context.limit),
        (Some(listed), Some(reason)) => format!("Stopped ({reason}) after {listed}"),
        (Some(listed), None) if has_more => format!("Listed {listed}; there are more"),
        (Some(listed), None) if stop.is_some() => format!("Listed {listed}; there may be more"),
        (Some(listed), None) => format!("Listed {listed}; there are no more"),
    };
    let verdict = context.verdict(answer.ending.into(), |out| {
        if !context.options.json {
            return writeln!(
                out,
                "{} {}",
                style(headline + ".").bold(),
                style(answer.work()).dim()
            );
        }
        List::close_json(out, stop.is_none(), answer.json())
    })?;
    let note = answer.stop_reason().and_then(|_| context.advice.when_stopped());
    Ok(Verdict { name: None, note: note.map(String::from), ..verdict })
}

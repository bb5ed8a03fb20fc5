//! `fewest solve`.

use std::io::{self, Write};

use console::style;
use fewest::{Budget, StopReason, StrategyKind};

use super::answer::{Answer, Playback};
use super::list;
use super::search::{self, Method, OnEvent};
use crate::advice;
use crate::context::Context;
use crate::error::Error;
use crate::output::Verdict;
use crate::output::panels::side_by_side;
use crate::strategy::Name;
use crate::view::{Playable, ViewOf};

/// Runs the strategy that was asked for, and then lists any other solutions that are.
pub fn search<'v, P: Playable>(
    puzzle: &P,
    view: ViewOf<'v, P>,
    budget: Budget,
    on_event: Option<OnEvent<P>>,
    context: &Context,
) -> Answer<'v> {
    let name = context.request.strategy();
    // A blind search would not see a proof by parity, and go on until its memory ran out.
    let hands_over = !name.uses_lower_bound()
        && !name.is_textbook()
        && !context.request.manner().no_hand_overs
        && puzzle.lower_bound(&puzzle.start()).is_none();
    let name = if hands_over {
        Name::Kind(StrategyKind::AStar)
    } else {
        name.spread_over(context.threads)
    };
    let mut answer = Answer::new(
        search::run(puzzle, Method::Named(name), budget.clone(), on_event, context),
        view,
    );
    answer.stats.handed_over |= hands_over;
    list::depth_first(puzzle, view, &mut answer, &budget, context);
    answer
}

pub fn verdict(answer: Answer, context: &Context) -> Result<Verdict, Error> {
    if let Some(list) = &context.list {
        return list::verdict(answer, list, context);
    }
    let (headline, solution) = (answer.headline(context.limit), answer.best.as_deref());
    let verdict = context.verdict(answer.ending.into(), |out| {
        if context.options.json {
            context.json_line(out, answer.json())
        } else if context.request.is_batch() {
            let moves = solution.map(sequence).unwrap_or_default();
            writeln!(out, "{headline}{}{moves}", if moves.is_empty() { "" } else { ": " })
        } else {
            solution.map_or(Ok(()), |solution| draw(out, solution))?;
            writeln!(out, "{} {}", style(headline + ".").bold(), style(answer.work()).dim())
        }
    })?;
    let is_shortest = answer.best_cost() == Some(answer.lower_bound);
    let note = match answer.stop_reason() {
        None | Some(StopReason::GoodEnough) => None,
        Some(_) if answer.lacks_a_way_back => Some(advice::NO_WAY_BACK),
        Some(StopReason::TooDeep) => Some(advice::TOO_DEEP),
        Some(_) if context.request.backtracks_without_limit() => {
            context.advice.once(advice::TOO_DEEP)
        }
        Some(_) if is_shortest && !context.request.manner().any_optimal => {
            context.advice.once(advice::ONLY_TIES_LEFT)
        }
        Some(_) => context.advice.when_stopped(),
    };
    Ok(Verdict { note: note.map(String::from), ..verdict })
}

fn sequence(solution: &dyn Playback) -> String {
    let names = (0..solution.move_count()).map(|index| solution.move_name(index));
    names.reduce(|text, name| text + " " + &name).unwrap_or_default()
}

fn draw(out: &mut dyn Write, solution: &dyn Playback) -> io::Result<()> {
    if solution.draw(0).is_empty() {
        return writeln!(out, "{}", sequence(solution));
    }
    side_by_side(out, solution.move_count() + 1, |step| panel(solution, step))
}

/// The state after `step` moves, under a caption.
fn panel(solution: &dyn Playback, step: usize) -> Vec<String> {
    let caption = match step {
        0 => "start".into(),
        _ => format!("{step}. {}", solution.move_name(step - 1)),
    };
    let mut lines = solution.draw(step);
    lines.insert(0, style(caption).cyan().to_string());
    lines
}

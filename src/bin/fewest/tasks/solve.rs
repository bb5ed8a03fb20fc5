//! `fewest solve`.

use std::io::{self, Write};

use console::style;
use fewest::{Anytime, Budget, Outcome, Solution, StopReason, Strategy};

use super::answer::{self, Answer};
use crate::advice;
use crate::context::Context;
use crate::error::Error;
use crate::output::panels::side_by_side;
use crate::output::{Verdict, counted, json_line};
use crate::strategy::Name;
use crate::view::{Playable, View};

pub fn search<P: Playable>(
    puzzle: &P,
    budget: Budget,
    context: &Context,
) -> Answer<P::State, P::Move> {
    let (search, name) = (context.search(puzzle, None).budget(budget), context.request.strategy());
    // A blind search would not see a proof by parity, and go on until its memory ran out.
    let hands_over = !name.uses_lower_bound()
        && !name.is_textbook()
        && !context.request.manner().no_hand_overs
        && puzzle.lower_bound(&puzzle.start()).is_none();
    let name = if hands_over {
        Name::Kind(fewest::StrategyKind::AStar)
    } else {
        name.spread_over(context.threads)
    };
    let mut answer = Answer::from(search.run(&name.on(context.threads) as &dyn Strategy<P>));
    answer.stats.handed_over |= hands_over;
    answer
}

/// An anytime search that stops, as good enough, at its first solution.
pub fn first_solution<P: Playable>(puzzle: &P, context: &Context) -> Answer<P::State, P::Move> {
    context.search(puzzle, context.time_left()).run(Anytime.first_solution()).into()
}

pub fn verdict<S, M>(
    answer: &Answer<S, M>,
    view: &dyn View<S, M>,
    context: &Context,
) -> Result<Verdict, Error> {
    let (headline, solution) = (answer.headline(context.options.limit), answer.best());
    let verdict = context.verdict((&answer.outcome).into(), |out| {
        if context.options.json {
            json_line(out, &answer::json(&answer.outcome, solution, &answer.stats, view))
        } else if context.request.is_batch() {
            let moves = solution.map(|solution| sequence(solution, view)).unwrap_or_default();
            writeln!(out, "{headline}{}{moves}", if moves.is_empty() { "" } else { ": " })
        } else {
            solution.map_or(Ok(()), |solution| draw(out, solution, view))?;
            let expanded = counted(answer.stats.expanded, "state");
            let aid =
                if answer.stats.handed_over { " Handed over to another strategy." } else { "" };
            let work = format!("Expanded {expanded} in {:.1?}.{aid}", answer.stats.elapsed);
            writeln!(out, "{} {}", style(headline + ".").bold(), style(work).dim())
        }
    })?;
    let note = match answer.outcome {
        Outcome::Stopped(stop) if stop.lack.is_some() => Some(advice::NO_WAY_BACK),
        Outcome::Stopped(stop) if stop.reason == StopReason::TooDeep => Some(advice::TOO_DEEP),
        Outcome::Stopped(stop)
            if solution.is_some_and(|best| best.cost() == stop.lower_bound)
                && !context.request.manner().any_optimal =>
        {
            context.advice.once(advice::ONLY_TIES_LEFT)
        }
        Outcome::Stopped(_) => context.advice.when_stopped(),
        _ => None,
    };
    Ok(Verdict { note: note.map(String::from), ..verdict })
}

fn sequence<S, M>(solution: &Solution<S, M>, view: &dyn View<S, M>) -> String {
    let mut names = solution.moves().iter().map(|mv| view.name(mv));
    let first = names.next().unwrap_or_default();
    names.fold(first, |text, name| text + " " + &name)
}

fn draw<S, M>(
    out: &mut dyn Write,
    solution: &Solution<S, M>,
    view: &dyn View<S, M>,
) -> io::Result<()> {
    let start = &solution.states()[0];
    match view.draw(start, start).is_empty() {
        true => writeln!(out, "{}", sequence(solution, view)),
        false => side_by_side(out, solution.states().len(), |step| panel(solution, step, view)),
    }
}

/// The state after `step` moves, under a caption.
fn panel<S, M>(solution: &Solution<S, M>, step: usize, view: &dyn View<S, M>) -> Vec<String> {
    let caption = match step {
        0 => "start".into(),
        _ => format!("{step}. {}", view.name(&solution.moves()[step - 1])),
    };
    let states = solution.states();
    let mut lines = view.draw(&states[step], &states[step.saturating_sub(1)]);
    lines.insert(0, style(caption).cyan().to_string());
    lines
}

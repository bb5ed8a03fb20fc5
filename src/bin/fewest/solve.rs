//! `fewest solve`.

use std::fmt::Display;

use console::style;
use fewest::{Anytime, Budget, ParallelBfs, ParallelIdaStar, Solution, StrategyKind};

use crate::answer::{self, Answer};
use crate::context::Context;
use crate::error::Error;
use crate::output::{Verdict, counted, json_line};
use crate::panels::side_by_side;
use crate::view::{Playable, View};

pub fn search<P: Playable>(
    puzzle: &P,
    strategy: StrategyKind,
    budget: Budget,
    context: &Context,
) -> Answer<P::State, P::Move> {
    let search = context.search(puzzle, None).budget(budget);
    Answer::from(match strategy {
        // BFS would not see a proof by parity, and search on until its memory ran out.
        _ if puzzle.lower_bound(&puzzle.start()).is_none() => search.run(StrategyKind::AStar),
        StrategyKind::IdaStar if context.threads > 1 => {
            search.run(ParallelIdaStar::default().threads(context.threads))
        }
        StrategyKind::Bfs if context.threads > 1 => {
            search.run(ParallelBfs::default().threads(context.threads))
        }
        _ => search.run(strategy),
    })
}

/// An anytime search that stops, as good enough, at its first solution.
pub fn first_solution<P: Playable>(puzzle: &P, context: &Context) -> Answer<P::State, P::Move> {
    context.search(puzzle, context.time_left()).run(Anytime::default().first_solution()).into()
}

pub fn verdict<S, M: Display>(
    answer: &Answer<S, M>,
    view: &impl View<S>,
    context: &Context,
) -> Result<Verdict, Error> {
    let (headline, solution) = (answer.headline(context.options.limit), answer.best());
    let verdict = context.verdict((&answer.outcome).into(), |out| {
        if context.options.json {
            json_line(out, &answer::json(&answer.outcome, solution, &answer.stats, view))
        } else if context.is_batch {
            let moves = solution.iter().flat_map(|solution| solution.moves());
            let moves = String::from_iter(moves.map(|mv| format!(" {mv}")));
            writeln!(out, "{headline}{}{moves}", if moves.is_empty() { "" } else { ":" })
        } else {
            if let Some(solution) = solution {
                side_by_side(out, solution.states().len(), |step| panel(solution, step, view))?;
            }
            let expanded = counted(answer.stats.expanded, "state");
            let work = format!("Expanded {expanded} in {:.1?}.", answer.stats.elapsed);
            writeln!(out, "{} {}", style(headline + ".").bold(), style(work).dim())
        }
    })?;
    Ok(Verdict { note: answer.stop_reason().and_then(|_| context.take_advice()), ..verdict })
}

/// The state after `step` moves, under a caption.
fn panel<S, M: Display>(
    solution: &Solution<S, M>,
    step: usize,
    view: &impl View<S>,
) -> Vec<String> {
    let caption = match step {
        0 => "start".into(),
        _ => format!("{step}. {}", solution.moves()[step - 1]),
    };
    let states = solution.states();
    let mut lines = view.draw(&states[step], &states[step.saturating_sub(1)]);
    lines.insert(0, style(caption).cyan().to_string());
    lines
}

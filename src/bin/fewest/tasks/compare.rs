//! `fewest compare`.

use std::fmt::Display;
use std::time::Duration;

use console::style;
use fewest::analysis::Comparison;
use fewest::analysis::experiment::Run;
use fewest::{Budget, Report};
use serde::Serialize;

use super::answer::Answer;
use crate::advice;
use crate::context::Context;
use crate::error::{Error, Status};
use crate::output::{Reader, Verdict};
use crate::strategy::Name;
use crate::threads::lock;
use crate::view::View;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Serialize)]
struct ComparisonJson<'c, A> {
    /// Nothing, if no strategy finished.
    agree: Option<bool>,
    strategies: Vec<RowJson<'c, A>>,
}

#[derive(Serialize)]
struct RowJson<'c, A> {
    strategy: &'c str,
    #[serde(flatten)]
    answer: A,
}

/// `search` runs one strategy on the puzzle.
pub fn run<S: Clone + PartialEq, M: Clone + PartialEq>(
    search: &dyn Fn(Name, Budget) -> Report<S, M>,
    view: &dyn View<S, M>,
    context: &Context,
) -> Result<Verdict, Error> {
    if context.cancel.is_cancelled() && !context.options.json {
        // Tables of runs that never began would bury the rest of a batch.
        return Ok(Verdict::new(Status::Stopped, String::new()));
    }
    let time = context.options.timeout.unwrap_or(DEFAULT_TIMEOUT);
    let mut reports = Vec::new();
    for name in context.request.compared(context.threads) {
        let has_begun = !context.cancel.is_cancelled();
        let report = search(name, context.budget(Some(time)));
        if has_begun {
            let run = Run::new(context.number.to_string(), name.to_string(), &report);
            if lock(&context.record).add(run)? == Reader::Gone {
                context.cancel.cancel();
            }
        }
        reports.push((name.to_string(), report));
    }
    let comparison = Comparison::new(reports, context.request.manner().any_optimal);
    let rows =
        comparison.rows().iter().map(|row| (&*row.strategy, Answer::borrowing(&row.report, view)));
    let rows = Vec::from_iter(rows);
    let note =
        rows.iter().any(|(_, answer)| answer.lacks_a_way_back).then(|| advice::NO_WAY_BACK.into());
    Ok(Verdict { note, ..verdict(&rows, comparison.agrees(), &comparison, context)? })
}

fn verdict(
    rows: &[(&str, Answer)],
    agree: bool,
    table: &dyn Display,
    context: &Context,
) -> Result<Verdict, Error> {
    let statuses = rows.iter().map(|(_, answer)| Status::from(answer.ending));
    let best = statuses.clone().min();
    let is_sound = agree && !context.cancel.is_cancelled();
    let status = best.filter(|_| is_sound).unwrap_or(Status::Stopped);
    let finished = statuses.filter(|&status| status != Status::Stopped).count();
    if context.options.json {
        let agree = (finished > 0).then_some(agree);
        let strategies = Vec::from_iter(
            rows.iter().map(|(strategy, answer)| RowJson { strategy, answer: answer.json() }),
        );
        return context
            .verdict(status, |out| context.json_line(out, ComparisonJson { agree, strategies }));
    }

    let conclusion = match finished {
        _ if !agree => "The strategies DISAGREE, which is a fault in fewest.".into(),
        0 => "No strategy finished, so there is nothing to compare.".into(),
        1 if rows.len() == 1 => "Only one strategy ran.".into(),
        1 => "Only one strategy finished, and the others' bounds agree with it.".into(),
        2 if rows.len() == 2 => "Both strategies agree.".into(),
        _ if finished == rows.len() => format!("All {finished} strategies agree."),
        _ => format!("The {finished} strategies that finished agree."),
    };
    context.verdict(status, |out| writeln!(out, "{table}\n\n{}", style(conclusion).bold()))
}

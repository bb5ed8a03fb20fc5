//! `fewest compare`.

use std::time::Duration;

use console::style;
use fewest::Strategy;
use fewest::analysis::Comparison;
use fewest::analysis::experiment::Run;
use serde::Serialize;

use super::answer;
use crate::advice;
use crate::context::Context;
use crate::error::{Error, Status};
use crate::output::{Reader, Verdict, json_line};
use crate::strategy::Name;
use crate::threads::lock;
use crate::view::{Playable, View, ViewOf};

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

pub fn run<P: Playable>(
    puzzle: &P,
    view: ViewOf<P>,
    strategy: &dyn Fn(Name) -> Box<dyn Strategy<P>>,
    context: &Context,
) -> Result<Verdict, Error> {
    if context.cancel.is_cancelled() && !context.options.json {
        // Tables of runs that never began would bury the rest of a batch.
        return Ok(Verdict::new(Status::Stopped, String::new()));
    }
    let time = context.options.timeout.unwrap_or(DEFAULT_TIMEOUT);
    let search = context.search(puzzle, Some(time));
    let mut reports = Vec::new();
    for name in context.request.compared(context.threads) {
        let has_begun = !context.cancel.is_cancelled();
        let report = search.run(&*strategy(name));
        if has_begun {
            let run = Run::new(context.number.to_string(), name.to_string(), &report);
            if lock(&context.record).add(run)? == Reader::Gone {
                context.cancel.cancel();
            }
        }
        reports.push((name.to_string(), report));
    }
    let has_lack =
        reports.iter().any(|(_, report)| report.stopped().is_some_and(|stop| stop.lack.is_some()));
    let comparison = Comparison::new(reports, context.request.manner().any_optimal);
    let note = has_lack.then(|| advice::NO_WAY_BACK.into());
    Ok(Verdict { note, ..verdict(&comparison, view, context)? })
}

fn verdict<S: PartialEq, M: PartialEq>(
    comparison: &Comparison<S, M>,
    view: &dyn View<S, M>,
    context: &Context,
) -> Result<Verdict, Error> {
    let (rows, agree) = (comparison.rows(), comparison.agrees());
    let statuses = rows.iter().map(|row| Status::from(row.report.outcome()));
    let best = statuses.clone().min();
    let is_sound = agree && !context.cancel.is_cancelled();
    let status = best.filter(|_| is_sound).unwrap_or(Status::Stopped);
    let finished = statuses.filter(|&status| status != Status::Stopped).count();
    if context.options.json {
        let agree = (finished > 0).then_some(agree);
        let strategies = Vec::from_iter(rows.iter().map(|row| RowJson {
            strategy: &row.strategy,
            answer: answer::json(row.report.outcome(), row.report.best(), row.report.stats(), view),
        }));
        return context
            .verdict(status, |out| json_line(out, &ComparisonJson { agree, strategies }));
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
    context.verdict(status, |out| writeln!(out, "{comparison}\n\n{}", style(conclusion).bold()))
}

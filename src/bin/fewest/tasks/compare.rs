//! `fewest compare`.

use std::time::Duration;

use console::style;
use serde::Serialize;

use super::answer;
use crate::args::Compare;
use crate::context::Context;
use crate::error::{Error, Status};
use crate::output::{Verdict, json_line};
use crate::strategy::Name;
use crate::view::{Playable, ViewOf};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);
/// Programs count on these rows. Anytime search would add little, since its proof is IDA*'s.
const COMPARED: [Name; 5] = [Name::Bfs, Name::Dfs, Name::Ida, Name::Astar, Name::Bidirectional];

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
    task: &Compare,
    context: &Context,
) -> Result<Verdict, Error> {
    let mut names = task.strategies.clone();
    if names.is_empty() {
        names
            .extend(COMPARED.into_iter().chain((context.threads > 1).then_some(Name::ParallelIda)));
    }
    let strategies = Vec::from_iter(names.iter().map(|name| name.on(context.threads)));
    let time = context.options.timeout.unwrap_or(DEFAULT_TIMEOUT);
    let comparison = context.search(puzzle, Some(time)).compare(&strategies);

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
        _ if finished == rows.len() => format!("All {finished} strategies agree."),
        _ => format!("The {finished} strategies that finished agree."),
    };
    context.verdict(status, |out| writeln!(out, "{comparison}\n\n{}", style(conclusion).bold()))
}

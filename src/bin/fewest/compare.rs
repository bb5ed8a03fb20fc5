//! `fewest compare`.

use std::time::Duration;

use console::style;
use fewest::{ParallelIdaStar, Strategy, StrategyKind};
use serde::Serialize;

use crate::answer::{Answer, AnswerJson};
use crate::context::Context;
use crate::error::Status;
use crate::output::Verdict;
use crate::view::{Playable, View};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Serialize)]
struct ComparisonJson<'c> {
    /// Nothing, if no strategy finished.
    agree: Option<bool>,
    strategies: Vec<RowJson<'c>>,
}

#[derive(Serialize)]
struct RowJson<'c> {
    strategy: &'c str,
    #[serde(flatten)]
    answer: AnswerJson,
}

pub fn run<P: Playable>(puzzle: &P, view: &impl View<P::State>, context: &Context) -> Verdict {
    let parallel = ParallelIdaStar::default().threads(context.threads);
    let mut strategies =
        Vec::from_iter(StrategyKind::ALL.iter().map(|kind| kind as &dyn Strategy<P>));
    if context.threads > 1 {
        strategies.push(&parallel);
    }
    let time = context.options.timeout.unwrap_or(DEFAULT_TIMEOUT);
    let comparison = context.search(puzzle, Some(time)).compare(strategies);

    let (rows, agree) = (comparison.rows(), comparison.agrees());
    let answers = Vec::from_iter(rows.iter().map(|row| Answer::from(&row.report)));
    let best = answers.iter().map(Answer::status).min();
    let is_sound = agree && !context.cancel.is_cancelled();
    let status = best.filter(|_| is_sound).unwrap_or(Status::Stopped);
    let finished = answers.iter().filter(|answer| answer.status() != Status::Stopped).count();
    if context.options.json {
        let agree = (finished > 0).then_some(agree);
        let rows = rows.iter().zip(&answers);
        let strategies = rows
            .map(|(row, answer)| RowJson { strategy: &row.strategy, answer: answer.json(view) });
        return Verdict::json(status, &ComparisonJson { agree, strategies: strategies.collect() });
    }

    let conclusion = match finished {
        _ if !agree => "The strategies DISAGREE, which is a fault in fewest.".into(),
        0 => "No strategy finished, so there is nothing to compare.".into(),
        1 => "Only one strategy finished, and the others' bounds agree with it.".into(),
        _ if finished == rows.len() => format!("All {finished} strategies agree."),
        _ => format!("The {finished} strategies that finished agree."),
    };
    Verdict::new(status, format!("{comparison}\n\n{}\n", style(conclusion).bold()))
}

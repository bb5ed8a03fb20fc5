//! `solve --trace` and `solve --dot`: a search, step by step.

use std::io::Write;

use fewest::analysis::SearchTree;
use fewest::{Cost, Cut, Event};
use serde::Serialize;
use serde_json::Value;

use super::solve;
use crate::args::Solve;
use crate::context::Context;
use crate::error::Error;
use crate::output::{Verdict, destination, json_line};
use crate::view::{Playable, View, ViewOf};

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum EventJson {
    Pass { threshold: Cost },
    Expand { state: Value, cost: Option<Cost>, bound: Option<Cost> },
    Generate { from: Value, r#move: String, state: Value, cost: Cost, bound: Option<Cost> },
    CutOff { state: Value, why: Cut },
    Solution { cost: Cost, moves: Vec<String> },
}

pub fn run<P: Playable>(
    puzzle: &P,
    view: ViewOf<P>,
    task: &Solve,
    context: &Context,
) -> Result<Verdict, Error> {
    let mut lines = task.trace.as_deref().map(destination::create).transpose()?;
    let mut tree = task.dot.as_ref().map(|_| SearchTree::new(puzzle));
    let mut written = Ok(());
    let mut on_event = |event: Event<_, _>| {
        tree.iter_mut().for_each(|tree| tree.record(&event));
        if let (Some(out), Ok(())) = (&mut lines, &written) {
            written = json(&event, view).map_or(Ok(()), |event| json_line(out, &event));
            if written.is_err() {
                context.cancel.cancel();
            }
        }
    };
    // Steps on several threads would have no order.
    let mut alone = context.clone();
    alone.threads = 1;
    let budget = context.budget(context.time_left());
    let answer = solve::search(puzzle, view, budget, Some(&mut on_event), &alone);
    context.progress.finish();
    if let Some((path, mut out)) = task.trace.as_ref().zip(lines) {
        destination::written(path, written.and_then(|()| out.flush()))?;
    }
    if let Some((path, tree)) = task.dot.as_ref().zip(tree) {
        destination::save(path, &tree.to_dot(|state| view.label(state), |mv| view.name(mv)))?;
    }
    solve::verdict(answer, context)
}

fn json<S, M>(event: &Event<S, M>, view: &dyn View<S, M>) -> Option<EventJson> {
    Some(match *event {
        Event::Pass { threshold } => EventJson::Pass { threshold },
        Event::Expand { state, distance, bound } => {
            let cost = distance.map(|distance| distance.cost);
            EventJson::Expand { state: view.json(state), cost, bound }
        }
        Event::Generate { from, mv, state, distance, bound } => {
            let (from, state) = (view.json(from), view.json(state));
            EventJson::Generate { from, r#move: view.name(mv), state, cost: distance.cost, bound }
        }
        Event::CutOff { state, why } => EventJson::CutOff { state: view.json(state), why },
        Event::Solution(solution) => {
            let moves = solution.moves().iter().map(|mv| view.name(mv)).collect();
            EventJson::Solution { cost: solution.cost(), moves }
        }
        _ => return None,
    })
}

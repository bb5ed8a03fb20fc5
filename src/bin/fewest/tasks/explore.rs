//! `fewest explore`.

use std::io::{self, Write};

use console::style;
use fewest::analysis::Census;
use indicatif::HumanCount;
use serde::Serialize;

use super::answer::{StatsJson, reason_name};
use crate::args::Explore;
use crate::context::Context;
use crate::error::{Error, Status};
use crate::output::panels::terminal_width;
use crate::output::{Verdict, counted, destination};
use crate::view::{Playable, ViewOf};

/// Graphviz takes minutes to lay out more, and nobody can read the result.
const MAX_DRAWN_STATES: u64 = 2000;
const MAX_BAR: usize = 60;

#[derive(Serialize)]
struct CensusJson<'c> {
    states: u64,
    layers: &'c [u64],
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    stats: StatsJson,
}

impl<'c> From<&'c Census> for CensusJson<'c> {
    fn from(census: &'c Census) -> Self {
        Self {
            states: census.state_count(),
            layers: census.layers(),
            complete: census.is_complete(),
            reason: census.stopped().map(reason_name),
            stats: census.stats().into(),
        }
    }
}

pub fn run<P: Playable>(
    puzzle: &P,
    view: ViewOf<P>,
    task: &Explore,
    context: &Context,
) -> Result<Verdict, Error> {
    let mut undrawn = None;
    if let Some(path) = &task.dot {
        let budget = context.budget(context.time_left()).nodes(MAX_DRAWN_STATES);
        let space = context.search(puzzle, budget).solve_space();
        match space.map(|space| space.to_dot(|state| view.label(state), |mv| view.name(mv))) {
            Ok(dot) => destination::save(path, &dot)?,
            Err(stopped) if stopped.reason == fewest::StopReason::Nodes => {
                return Err(Error::TooLargeToDraw(MAX_DRAWN_STATES));
            }
            Err(stopped) => undrawn = Some(format!("nothing was drawn: {}", stopped.reason)),
        }
    }

    verdict(&super::search::census(puzzle, context), undrawn, context)
}

pub fn verdict(
    census: &Census,
    undrawn: Option<String>,
    context: &Context,
) -> Result<Verdict, Error> {
    let is_stopped = census.stopped().is_some() || undrawn.is_some();
    let status = if is_stopped { Status::Stopped } else { Status::Done };
    let verdict = context.verdict(status, |out| {
        if context.options.json {
            return context.json_line(out, CensusJson::from(census));
        }
        chart(out, census.layers())?;
        writeln!(out, "\n{}", style(summary(census)).bold())
    })?;
    Ok(Verdict { note: undrawn, ..verdict })
}

fn chart(out: &mut dyn Write, layers: &[u64]) -> io::Result<()> {
    let most = layers.iter().copied().max().unwrap_or(1);
    let left = layers.len().to_string().len().max("moves".len());
    let right = HumanCount(most).to_string().len().max("states".len());
    let room = terminal_width().saturating_sub(left + right + 4).clamp(1, MAX_BAR) as u64;
    writeln!(out, "{:>left$}  {:>right$}", "moves", "states")?;
    for (moves, &states) in layers.iter().enumerate() {
        let eighths = (8 * room * states).div_ceil(most) as usize;
        let bar = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        let states = HumanCount(states).to_string();
        writeln!(out, "{moves:>left$}  {states:>right$}  {}", style(bar).cyan())?;
    }
    Ok(())
}

fn summary(census: &Census) -> String {
    let states = counted(census.state_count(), "state");
    let depth = counted(census.layers().len().saturating_sub(1) as u64, "move");
    match census.stopped() {
        Some(reason) => format!("Stopped ({reason}) with {states} within {depth}."),
        None if census.is_complete() => format!("{states} in all, the farthest {depth} away."),
        None => format!("{states} within {depth}."),
    }
}

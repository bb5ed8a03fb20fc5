//! What a search found, in words and in JSON.

use std::fmt::Display;

use fewest::{Cost, Outcome, Report, Solution, Stats, StopReason};
use serde::Serialize;
use serde_json::Value;

use crate::error::Status;
use crate::output::counted;
use crate::view::View;

/// A report that the work of several searches can be added up in.
pub struct Answer<S, M> {
    pub outcome: Outcome<S, M>,
    pub stats: Stats,
}

#[derive(Serialize)]
pub struct AnswerJson {
    outcome: &'static str,
    cost: Option<Cost>,
    moves: Vec<String>,
    states: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<Cost>,
    stats: StatsJson,
}

#[derive(Serialize)]
pub struct StatsJson {
    expanded: u64,
    generated: u64,
    seconds: f64,
    peak_bytes: usize,
}

impl From<&Stats> for StatsJson {
    fn from(stats: &Stats) -> Self {
        let Stats { expanded, generated, elapsed, peak_memory, .. } = *stats;
        Self { expanded, generated, seconds: elapsed.as_secs_f64(), peak_bytes: peak_memory }
    }
}

pub fn reason_name(reason: StopReason) -> &'static str {
    match reason {
        StopReason::Time => "time",
        StopReason::Memory => "memory",
        StopReason::Cancelled => "cancelled",
        StopReason::Unsupported => "unsupported",
        _ => "other",
    }
}

impl<S: Clone, M: Clone> From<&Report<S, M>> for Answer<S, M> {
    fn from(report: &Report<S, M>) -> Self {
        Self { outcome: report.outcome().clone(), stats: *report.stats() }
    }
}

impl<S, M: Display> Answer<S, M> {
    /// Adds the work and the proof of an `earlier` search that gave up.
    pub fn after(mut self, earlier: &Self) -> Self {
        self.stats.expanded += earlier.stats.expanded;
        self.stats.generated += earlier.stats.generated;
        self.stats.elapsed += earlier.stats.elapsed;
        self.stats.peak_memory = self.stats.peak_memory.max(earlier.stats.peak_memory);
        if let (Outcome::Stopped(now), Outcome::Stopped(then)) =
            (&mut self.outcome, &earlier.outcome)
        {
            now.lower_bound = now.lower_bound.max(then.lower_bound);
        }
        self
    }

    pub fn solution(&self) -> Option<&Solution<S, M>> {
        if let Outcome::Solved(solution) = &self.outcome { Some(solution) } else { None }
    }

    pub fn status(&self) -> Status {
        match self.outcome {
            Outcome::Solved(_) => Status::Done,
            Outcome::Unsolvable | Outcome::NoneWithinBound => Status::NoSolution,
            _ => Status::Stopped,
        }
    }

    /// The outcome as a sentence, without its full stop.
    pub fn headline(&self, limit: Option<Cost>) -> String {
        let moves = |count| counted(count, "move");
        match (&self.outcome, limit) {
            (Outcome::Solved(solution), _) => format!("Solved in {}", moves(solution.cost())),
            (Outcome::Unsolvable, _) => "Unsolvable: there is no solution".into(),
            (Outcome::NoneWithinBound, Some(limit)) => {
                format!("No solution within {}", moves(limit))
            }
            (Outcome::Stopped(stopped), _) => {
                let (reason, bound) = (stopped.reason, moves(stopped.lower_bound));
                format!("Stopped ({reason}): any solution takes at least {bound}")
            }
            (other, _) => other.to_string(),
        }
    }

    pub fn json(&self, view: &impl View<S>) -> AnswerJson {
        let (outcome, stopped) = match &self.outcome {
            Outcome::Solved(_) => ("solved", None),
            Outcome::Unsolvable => ("unsolvable", None),
            Outcome::NoneWithinBound => ("none-within-limit", None),
            Outcome::Stopped(stopped) => ("stopped", Some(stopped)),
            _ => ("stopped", None),
        };
        let solution = self.solution();
        let (moves, states) = solution.map(|s| (s.moves(), s.states())).unwrap_or_default();
        AnswerJson {
            outcome,
            cost: solution.map(Solution::cost),
            moves: moves.iter().map(M::to_string).collect(),
            states: states.iter().map(|state| view.json(state)).collect(),
            reason: stopped.map(|stopped| reason_name(stopped.reason)),
            lower_bound: stopped.map(|stopped| stopped.lower_bound),
            stats: (&self.stats).into(),
        }
    }
}

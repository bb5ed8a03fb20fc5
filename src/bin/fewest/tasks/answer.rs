//! What a search found, in words and in JSON.

use fewest::{Cost, Outcome, Report, Solution, Stats, StopReason};
use serde::{Serialize, Serializer};

use crate::error::Status;
use crate::output::counted;
use crate::view::View;

/// A report that the work of several searches can be added up in.
pub struct Answer<S, M> {
    pub outcome: Outcome<S, M>,
    /// The best solution of a stopped search.
    unproved: Option<Solution<S, M>>,
    pub stats: Stats,
}

#[derive(Serialize)]
struct AnswerJson<Path> {
    outcome: &'static str,
    #[serde(flatten)]
    solution: Path,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<Cost>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best: Option<Path>,
    stats: StatsJson,
}

#[derive(Serialize)]
struct PathJson<Moves, States> {
    cost: Option<Cost>,
    moves: Moves,
    states: States,
}

/// A JSON array whose items are made one at a time, as they are written.
struct Streamed<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

#[derive(Serialize)]
pub struct StatsJson {
    expanded: u64,
    generated: u64,
    reopened: u64,
    passes: u64,
    handed_over: bool,
    seconds: f64,
    peak_bytes: usize,
}

impl From<&Stats> for StatsJson {
    fn from(stats: &Stats) -> Self {
        let Stats { expanded, generated, reopened, passes, handed_over, .. } = *stats;
        let (seconds, peak_bytes) = (stats.elapsed.as_secs_f64(), stats.peak_memory);
        Self { expanded, generated, reopened, passes, handed_over, seconds, peak_bytes }
    }
}

pub fn reason_name(reason: StopReason) -> &'static str {
    match reason {
        StopReason::Time => "time",
        StopReason::Memory => "memory",
        StopReason::Cancelled => "cancelled",
        StopReason::Unsupported => "unsupported",
        StopReason::TooDeep => "too-deep",
        _ => "other",
    }
}

impl<S: Clone, M: Clone> From<Report<S, M>> for Answer<S, M> {
    fn from(report: Report<S, M>) -> Self {
        let stats = *report.stats();
        let unproved = report.stopped().and(report.best()).cloned();
        // A solution can be too long to copy.
        let outcome = match report.outcome() {
            Outcome::Solved(_) => Outcome::Solved(report.into_solution().expect("it is solved")),
            other => other.clone(),
        };
        Self { outcome, unproved, stats }
    }
}

impl<S, M> From<&Outcome<S, M>> for Status {
    fn from(outcome: &Outcome<S, M>) -> Self {
        match outcome {
            Outcome::Solved(_) => Self::Done,
            Outcome::Unsolvable | Outcome::NoneWithinBound => Self::NoSolution,
            _ => Self::Stopped,
        }
    }
}

impl<S, M> Answer<S, M> {
    /// Adds the work, the proof and the best solution of an `earlier` search that gave up.
    pub fn after(mut self, earlier: Self) -> Self {
        self.stats.expanded += earlier.stats.expanded;
        self.stats.generated += earlier.stats.generated;
        self.stats.reopened += earlier.stats.reopened;
        self.stats.passes += earlier.stats.passes;
        self.stats.handed_over |= earlier.stats.handed_over;
        self.stats.elapsed += earlier.stats.elapsed;
        self.stats.peak_memory = self.stats.peak_memory.max(earlier.stats.peak_memory);
        if let (Outcome::Stopped(now), Outcome::Stopped(then)) =
            (&mut self.outcome, &earlier.outcome)
        {
            now.lower_bound = now.lower_bound.max(then.lower_bound);
            let found = self.unproved.into_iter().chain(earlier.unproved);
            self.unproved = found.min_by_key(Solution::cost);
        }
        self
    }

    /// The best solution known, proved or not.
    pub fn best(&self) -> Option<&Solution<S, M>> {
        match &self.outcome {
            Outcome::Solved(solution) => Some(solution),
            _ => self.unproved.as_ref(),
        }
    }

    pub fn stop_reason(&self) -> Option<StopReason> {
        if let Outcome::Stopped(stopped) = self.outcome { Some(stopped.reason) } else { None }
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
                let best = match self.unproved.as_ref().map(Solution::cost) {
                    None => String::new(),
                    Some(cost) if cost == stopped.lower_bound => {
                        "; this one is that short, but not proved canonical".into()
                    }
                    Some(cost) => format!("; this one, not proved shortest, takes {}", moves(cost)),
                };
                format!("Stopped ({reason}): any solution takes at least {bound}{best}")
            }
            (other, _) => other.to_string(),
        }
    }
}

pub fn json<'a, S, M>(
    outcome: &'a Outcome<S, M>,
    best: Option<&'a Solution<S, M>>,
    stats: &Stats,
    view: &'a dyn View<S, M>,
) -> impl Serialize {
    let (outcome, solution, stopped) = match outcome {
        Outcome::Solved(solution) => ("solved", Some(solution), None),
        Outcome::Unsolvable => ("unsolvable", None, None),
        Outcome::NoneWithinBound => ("none-within-limit", None, None),
        Outcome::Stopped(stopped) => ("stopped", None, Some(stopped)),
        _ => ("stopped", None, None),
    };
    let path = |solution: Option<&'a Solution<S, M>>| {
        let (moves, states) = solution.map(|s| (s.moves(), s.states())).unwrap_or_default();
        PathJson {
            cost: solution.map(Solution::cost),
            moves: Streamed(moves.iter().map(move |mv| view.name(mv))),
            states: Streamed(states.iter().map(move |state| view.json(state))),
        }
    };
    AnswerJson {
        outcome,
        solution: path(solution),
        reason: stopped.map(|stopped| reason_name(stopped.reason)),
        lower_bound: stopped.map(|stopped| stopped.lower_bound),
        best: stopped.and(best).map(|best| path(Some(best))),
        stats: stats.into(),
    }
}

//! What a search found, in words and in JSON.
//!
//! An [`Answer`] is not generic, so all that follows a search is compiled once for every puzzle.

use std::borrow::Cow;

use fewest::analysis::experiment::Ending;
use fewest::{Cost, Report, Solution, Stats, StopReason};
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::error::Status;
use crate::output::counted;
use crate::view::View;

/// A report that the work of several searches can be added up in.
pub struct Answer<'v> {
    pub ending: Ending,
    /// The best solution known. It is proved best only if the search is solved.
    pub best: Option<Box<dyn Playback + 'v>>,
    pub lower_bound: Cost,
    /// Whether it was stopped for the lack of a way to search backwards.
    pub lacks_a_way_back: bool,
    pub stats: Stats,
}

/// A solution of any puzzle, shown a step at a time, since it can be too long to convert.
pub trait Playback {
    fn cost(&self) -> Cost;
    fn move_count(&self) -> usize;
    fn move_name(&self, index: usize) -> String;
    /// The state after `step` moves.
    fn state_json(&self, step: usize) -> Value;
    /// The same state, as [`View::draw`] shows it.
    fn draw(&self, step: usize) -> Vec<String>;
}

struct Viewed<'v, S: Clone, M: Clone>(Cow<'v, Solution<S, M>>, &'v dyn View<S, M>);

impl<S: Clone, M: Clone> Playback for Viewed<'_, S, M> {
    fn cost(&self) -> Cost {
        self.0.cost()
    }

    fn move_count(&self) -> usize {
        self.0.moves().len()
    }

    fn move_name(&self, index: usize) -> String {
        self.1.name(&self.0.moves()[index])
    }

    fn state_json(&self, step: usize) -> Value {
        self.1.json(&self.0.states()[step])
    }

    fn draw(&self, step: usize) -> Vec<String> {
        let states = self.0.states();
        self.1.draw(&states[step], &states[step.saturating_sub(1)])
    }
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
        StopReason::GoodEnough => "good-enough",
        StopReason::TooDeep => "too-deep",
        _ => "other",
    }
}

impl From<Ending> for Status {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Solved | Ending::Stopped(StopReason::GoodEnough) => Self::Done,
            Ending::Unsolvable | Ending::NoneWithinBound => Self::NoSolution,
            _ => Self::Stopped,
        }
    }
}

impl<'v> Answer<'v> {
    pub fn new<S: Clone, M: Clone>(report: Report<S, M>, view: &'v dyn View<S, M>) -> Self {
        let answer = Self::without_solution(&report);
        answer.showing(report.into_best().map(Cow::Owned), view)
    }

    pub fn borrowing<S: Clone, M: Clone>(
        report: &'v Report<S, M>,
        view: &'v dyn View<S, M>,
    ) -> Self {
        Self::without_solution(report).showing(report.best().map(Cow::Borrowed), view)
    }

    fn without_solution<S, M>(report: &Report<S, M>) -> Self {
        Self {
            ending: report.outcome().into(),
            best: None,
            lower_bound: report.lower_bound(),
            lacks_a_way_back: report.stopped().is_some_and(|stopped| stopped.lack.is_some()),
            stats: *report.stats(),
        }
    }

    fn showing<S: Clone, M: Clone>(
        self,
        best: Option<Cow<'v, Solution<S, M>>>,
        view: &'v dyn View<S, M>,
    ) -> Self {
        Self { best: best.map(|best| Box::new(Viewed(best, view)) as _), ..self }
    }

    /// Adds the work, the proof and the best solution of an `earlier` search that gave up.
    pub fn after(mut self, earlier: Self) -> Self {
        self.add_work(&earlier.stats);
        if self.stop_reason().is_some() {
            self.lower_bound = self.lower_bound.max(earlier.lower_bound);
            self.best = self.best.into_iter().chain(earlier.best).min_by_key(|found| found.cost());
        }
        self
    }

    /// Adds the work of a listing that has followed the search, and why it was stopped if it was.
    pub fn go_on(&mut self, work: &Stats, stop: Option<StopReason>) {
        self.add_work(work);
        self.ending = stop.map_or(self.ending, Ending::Stopped);
    }

    fn add_work(&mut self, work: &Stats) {
        self.stats.expanded += work.expanded;
        self.stats.generated += work.generated;
        self.stats.reopened += work.reopened;
        self.stats.passes += work.passes;
        self.stats.handed_over |= work.handed_over;
        self.stats.elapsed += work.elapsed;
        self.stats.peak_memory = self.stats.peak_memory.max(work.peak_memory);
    }

    /// What it took, in a sentence or two.
    pub fn work(&self) -> String {
        let Stats { expanded, elapsed, handed_over, .. } = self.stats;
        let aid = if handed_over { " Handed over to another strategy." } else { "" };
        format!("Expanded {} in {elapsed:.1?}.{aid}", counted(expanded, "state"))
    }

    pub fn best_cost(&self) -> Option<Cost> {
        self.best.as_ref().map(|best| best.cost())
    }

    pub fn stop_reason(&self) -> Option<StopReason> {
        if let Ending::Stopped(reason) = self.ending { Some(reason) } else { None }
    }

    /// The outcome as a sentence, without its full stop.
    pub fn headline(&self, limit: Option<Cost>) -> String {
        let moves = |count| counted(count, "move");
        let bound = moves(self.lower_bound);
        match (self.ending, limit) {
            (Ending::Solved, _) => format!("Solved in {bound}"),
            (Ending::Unsolvable, _) => "Unsolvable: there is no solution".into(),
            (Ending::Stopped(StopReason::GoodEnough), _) => {
                let cost = self.best_cost().unwrap_or_default();
                let rank = if cost == self.lower_bound {
                    "as short as any"
                } else {
                    "not proved shortest"
                };
                format!("Found a solution of {}, {rank}", moves(cost))
            }
            (Ending::Stopped(reason), _) => {
                let best = match self.best_cost() {
                    None => String::new(),
                    Some(cost) if cost == self.lower_bound => {
                        "; this one is that short, but not proved canonical".into()
                    }
                    Some(cost) => format!("; this one, not proved shortest, takes {}", moves(cost)),
                };
                format!("Stopped ({reason}): any solution takes at least {bound}{best}")
            }
            (_, limit) => format!("No solution within {}", moves(limit.unwrap_or(Cost::MAX))),
        }
    }

    pub fn json(&self) -> impl Serialize {
        let outcome = match self.ending {
            Ending::Solved => "solved",
            Ending::Unsolvable => "unsolvable",
            Ending::NoneWithinBound => "none-within-limit",
            _ => "stopped",
        };
        let (best, reason) = (self.best.as_deref(), self.stop_reason());
        AnswerJson {
            outcome,
            solution: path_json(best.filter(|_| reason.is_none())),
            reason: reason.map(reason_name),
            lower_bound: reason.map(|_| self.lower_bound),
            best: reason.and(best).map(|best| path_json(Some(best))),
            stats: (&self.stats).into(),
        }
    }
}

/// With no solution, the cost is `null` and the lists are empty.
fn path_json(solution: Option<&dyn Playback>) -> impl Serialize {
    let moves =
        solution.into_iter().flat_map(|path| (0..path.move_count()).map(|at| path.move_name(at)));
    let states =
        solution.into_iter().flat_map(|path| (0..=path.move_count()).map(|at| path.state_json(at)));
    PathJson {
        cost: solution.map(Playback::cost),
        moves: Streamed(moves),
        states: Streamed(states),
    }
}

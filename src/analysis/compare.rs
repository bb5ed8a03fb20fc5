//! Running several strategies side by side.

use std::fmt;

use super::run::{Ending, Run, are_disputed};
use super::text::{bytes, write_table};
use crate::model::Puzzle;
use crate::run::{Report, Search, Strategy};

/// One report for each strategy. It prints as a table, which marks each
/// [hand-over](crate::Stats::handed_over). See [`Search::compare`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Comparison<S, M> {
    rows: Vec<Row<S, M>>,
    any_optimal: bool,
}

/// How one strategy did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row<S, M> {
    /// Its [name](Strategy::name).
    pub strategy: String,
    /// Its outcome and statistics.
    pub report: Report<S, M>,
}

impl<P: Puzzle> Search<'_, '_, P> {
    /// Runs each strategy in turn, each with the whole budget.
    ///
    /// To mix types, pass references or boxes: `[&Bfs as &dyn Strategy<_>, &mine]`.
    ///
    /// ```
    /// use fewest::{Search, StrategyKind};
    ///
    /// let line = fewest::puzzles::jump::JumpLine::new([1, 2, 4, 1, 1, 1, 7]);
    /// let comparison = Search::new(&line).compare(StrategyKind::ALL);
    /// println!("{comparison}");
    /// assert!(comparison.agrees());
    /// ```
    pub fn compare(
        &self,
        strategies: impl IntoIterator<Item: Strategy<P>>,
    ) -> Comparison<P::State, P::Move> {
        let reports = strategies.into_iter().map(|one| (one.name().to_owned(), self.run(one)));
        Comparison::new(reports, self.settings.terms.any_optimal)
    }
}

impl<S, M> Comparison<S, M> {
    /// Puts labelled reports on one instance side by side. Say whether they were asked for
    /// [`any_optimal`](Search::any_optimal), since their solutions may then differ.
    pub fn new(
        reports: impl IntoIterator<Item = (impl Into<String>, Report<S, M>)>,
        any_optimal: bool,
    ) -> Self {
        let rows =
            reports.into_iter().map(|(label, report)| Row { strategy: label.into(), report });
        Self { rows: rows.collect(), any_optimal }
    }

    /// The rows, in the order that the strategies were given.
    pub fn rows(&self) -> &[Row<S, M>] {
        &self.rows
    }

    /// Whether no report contradicts another: all that are solved have the very same solution, and
    /// none has a solution, proved or not, that another has ruled out. That is also so if none
    /// finished. After [`any_optimal`](Search::any_optimal), only the costs must be the same.
    pub fn agrees(&self) -> bool
    where
        S: PartialEq,
        M: PartialEq,
    {
        let mut solutions = self.rows.iter().filter_map(|row| row.report.solution());
        let first = solutions.next();
        !are_disputed(self.runs().iter())
            && (self.any_optimal || solutions.all(|other| Some(other) == first))
    }

    fn runs(&self) -> Vec<Run> {
        self.rows.iter().map(|row| Run::new("", &*row.strategy, &row.report)).collect()
    }
}

const HEADINGS: [&str; 7] =
    ["strategy", "outcome", "cost", "expanded", "generated", "memory", "time"];
/// The columns before this one hold words, and the rest numbers.
const FIRST_NUMBER: usize = 2;

#[inline]
fn cells(run: &Run) -> Vec<String> {
    let cost = match (run.ending, run.answer(), run.lower_bound) {
        (Ending::Solved, _, cost) => cost.to_string(),
        (Ending::Stopped(_), Some(found), _) => format!("<= {}", found.cost),
        (Ending::Stopped(_), None, bound) if bound > 0 => format!(">= {bound}"),
        _ => "-".into(),
    };
    let stats = &run.stats;
    let outcome = run.ending.to_string() + if stats.handed_over { " (handed over)" } else { "" };
    let memory = bytes(stats.peak_memory as f64);
    let (expanded, generated) = (stats.expanded.to_string(), stats.generated.to_string());
    let time = format!("{:.1?}", stats.elapsed);
    vec![run.strategy.to_string(), outcome, cost, expanded, generated, memory, time]
}

impl<S, M> fmt::Display for Comparison<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_table(f, &HEADINGS, FIRST_NUMBER, &Vec::from_iter(self.runs().iter().map(cells)))
    }
}

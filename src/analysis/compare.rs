//! Running several strategies side by side.

use std::fmt;

use super::text::{bytes, write_table};
use crate::model::Puzzle;
use crate::run::{Outcome, Report, Search, Strategy};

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

    /// Whether no outcome contradicts another: all that finished have the very same solution, or
    /// all have none, and none that stopped claims a lower bound above it. That is also so if
    /// none finished. After [`any_optimal`](Search::any_optimal), only the costs must be the same.
    pub fn agrees(&self) -> bool
    where
        S: PartialEq,
        M: PartialEq,
    {
        let reports = || self.rows.iter().map(|row| &row.report);
        let Some(solution) = reports().find_map(Report::solution) else { return true };
        reports().all(|report| match report.stopped() {
            Some(stopped) => stopped.lower_bound <= solution.cost(),
            None if self.any_optimal => {
                report.solution().is_some_and(|own| own.cost() == solution.cost())
            }
            None => report.solution() == Some(solution),
        })
    }
}

const HEADINGS: [&str; 7] =
    ["strategy", "outcome", "cost", "expanded", "generated", "memory", "time"];
/// The columns before this one hold words, and the rest numbers.
const FIRST_NUMBER: usize = 2;

impl<S, M> Row<S, M> {
    fn cells(&self) -> [String; 7] {
        let (outcome, cost) = match self.report.outcome() {
            Outcome::Solved(solution) => ("solved".into(), solution.cost().to_string()),
            Outcome::Unsolvable => ("unsolvable".into(), "-".into()),
            Outcome::NoneWithinBound => ("none within bound".into(), "-".into()),
            Outcome::Stopped(stopped) if stopped.lower_bound == 0 => {
                (stopped.reason.to_string(), "-".into())
            }
            Outcome::Stopped(stopped) => {
                (stopped.reason.to_string(), format!(">= {}", stopped.lower_bound))
            }
        };
        let stats = self.report.stats();
        let outcome = outcome + if stats.handed_over { " (handed over)" } else { "" };
        let memory = bytes(stats.peak_memory as f64);
        let (expanded, generated) = (stats.expanded.to_string(), stats.generated.to_string());
        let time = format!("{:.1?}", stats.elapsed);
        [self.strategy.clone(), outcome, cost, expanded, generated, memory, time]
    }
}

impl<S, M> fmt::Display for Comparison<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_table(f, HEADINGS, FIRST_NUMBER, self.rows.iter().map(Row::cells))
    }
}

//! The rows of an experiment.

use std::fmt;
use std::sync::Arc;

use fxhash::FxHashMap;

use super::Label;
use crate::model::{Cost, Distance, Solution, StopReason};
use crate::run::{Outcome, Report, Stats};

/// How one strategy did on one instance.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// The label of the instance.
    pub instance: Label,
    /// The label of the strategy or configuration.
    pub strategy: Arc<str>,
    /// How it ended.
    pub ending: Ending,
    /// The length of the [best solution](Report::best) found, proved or not.
    pub best: Option<Distance>,
    /// No solution costs less than this.
    pub lower_bound: Cost,
    /// The work that it took.
    pub stats: Stats,
}

/// An [`Outcome`] without its solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// As [`Outcome::Solved`].
    Solved,
    /// As [`Outcome::Unsolvable`].
    Unsolvable,
    /// As [`Outcome::NoneWithinBound`].
    NoneWithinBound,
    /// As [`Outcome::Stopped`].
    Stopped(StopReason),
}

impl Run {
    /// The row for `report`.
    pub fn new<S, M>(
        instance: impl Into<Label>,
        strategy: impl Into<Arc<str>>,
        report: &Report<S, M>,
    ) -> Self {
        Self {
            instance: instance.into(),
            strategy: strategy.into(),
            ending: match report.outcome() {
                Outcome::Solved(_) => Ending::Solved,
                Outcome::Unsolvable => Ending::Unsolvable,
                Outcome::NoneWithinBound => Ending::NoneWithinBound,
                Outcome::Stopped(stopped) => Ending::Stopped(stopped.reason),
            },
            best: report.best().map(Solution::distance),
            lower_bound: report.lower_bound(),
            stats: *report.stats(),
        }
    }

    /// The length of its solution, if that is proved best.
    pub fn solved(&self) -> Option<Distance> {
        self.best.filter(|_| self.ending == Ending::Solved)
    }
}

/// The runs of an experiment, which it can sum up and plot. Any [`Run`]s `collect` into one.
///
/// Runs are matched up by their labels. If a strategy has several under one instance's label, they
/// count as so many instances.
#[derive(Clone, Default)]
#[must_use]
pub struct Results {
    pub(super) runs: Vec<Run>,
}

impl Results {
    /// The runs, in order.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub(super) fn table(&self) -> Table<'_> {
        let mut table = Table::default();
        let (mut columns, mut rows) = (FxHashMap::default(), FxHashMap::default());
        let mut repeats = FxHashMap::default();
        for run in &self.runs {
            let column = *columns.entry(&*run.strategy).or_insert_with(|| {
                table.columns.push((&run.strategy, Vec::new()));
                table.columns.len() - 1
            });
            let repeat = repeats.entry((&*run.instance, column)).and_modify(|n| *n += 1);
            let row = *rows.entry((&*run.instance, *repeat.or_insert(0))).or_insert_with(|| {
                table.instances.push(&run.instance);
                table.instances.len() - 1
            });
            let cells = &mut table.columns[column].1;
            cells.resize(cells.len().max(row + 1), None);
            cells[row] = Some(run);
        }
        table.columns.iter_mut().for_each(|(_, cells)| cells.resize(table.instances.len(), None));
        table
    }
}

/// Runs by strategy and instance, each in order of first appearance.
#[derive(Default)]
pub(super) struct Table<'r> {
    pub instances: Vec<&'r str>,
    /// Each strategy, with its run on each instance.
    pub columns: Vec<(&'r str, Vec<Option<&'r Run>>)>,
}

impl<'r> Table<'r> {
    pub fn runs_on(&self, instance: usize) -> impl Iterator<Item = &'r Run> {
        self.columns.iter().filter_map(move |(_, cells)| cells[instance])
    }
}

impl FromIterator<Run> for Results {
    fn from_iter<I: IntoIterator<Item = Run>>(runs: I) -> Self {
        Self { runs: Vec::from_iter(runs) }
    }
}

impl fmt::Debug for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Results").field("runs", &self.runs.len()).finish()
    }
}

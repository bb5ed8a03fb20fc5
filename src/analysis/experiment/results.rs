//! The runs of an experiment, by strategy and instance.

use std::fmt;

use fxhash::FxHashMap;

use super::Run;
use crate::model::Cost;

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

    /// The runs of the strategy or configuration that has this label, in order.
    pub fn runs_of(&self, strategy: &str) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(move |run| *run.strategy == *strategy)
    }

    pub(super) fn table(&self) -> RunMatrix<'_> {
        let mut table = RunMatrix::default();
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
pub(super) struct RunMatrix<'r> {
    pub instances: Vec<&'r str>,
    /// Each strategy, with its run on each instance.
    pub columns: Vec<(&'r str, Vec<Option<&'r Run>>)>,
}

impl<'r> RunMatrix<'r> {
    pub fn runs_on(&self, instance: usize) -> impl Iterator<Item = &'r Run> + Clone {
        self.columns.iter().filter_map(move |(_, cells)| cells[instance])
    }

    /// By instance, the least cost, if a run has found it and a run has proved that there is none less.
    pub fn optima(&self) -> Vec<Option<Cost>> {
        let optimum = |instance| {
            let cheapest = self.runs_on(instance).filter_map(|run| run.best).min()?.cost;
            let proved = self.runs_on(instance).map(|run| run.lower_bound).max()?;
            (proved == cheapest).then_some(cheapest)
        };
        (0..self.instances.len()).map(optimum).collect()
    }
}

/// Each of a strategy's `runs` that found a solution, with its cost over the optimum, where that is
/// known and not 0.
pub(super) fn cost_ratios<'r>(
    runs: &[Option<&'r Run>],
    optima: &[Option<Cost>],
) -> Vec<(&'r Run, f64)> {
    let ratio = |(&run, &optimum): (&Option<&'r Run>, &Option<Cost>)| {
        Some((run?, run?.best?.cost as f64 / optimum.filter(|&cost| cost > 0)? as f64))
    };
    runs.iter().zip(optima).filter_map(ratio).collect()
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

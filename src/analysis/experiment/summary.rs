//! Summing up an experiment.

use std::error::Error;
use std::time::Duration;

use super::results::{RunMatrix, cost_ratios};
use super::{Ending, Results, Run};
use crate::analysis::run::are_disputed;
use crate::messages::messages;

/// How each strategy did over all instances. It prints as a table. See [`Results::summary`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// One for each strategy, in order.
    pub tallies: Vec<Tally>,
    /// How many instances the [`Figures`] rest on: those that every strategy finished with a solution,
    /// proved or [good enough](crate::StopReason::GoodEnough). Strategies that finished none are left out.
    pub common: usize,
    /// The strategy that the ratios are to, if any finished with a solution.
    pub baseline: Option<String>,
    /// The instances on which one run found a solution cheaper than another had proved possible.
    /// That shows a heuristic that overestimates, or a faulty strategy.
    pub disputed: Vec<String>,
}

/// How one strategy did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    /// Its label.
    pub strategy: String,
    /// How many runs it had.
    pub runs: usize,
    /// How many of them gave a solution, proved best or not.
    pub found: usize,
    /// How many gave one that is proved best.
    pub solved: usize,
    /// How many were stopped. The rest proved that there is no solution, or none within the limit.
    pub stopped: usize,
    /// How many of those stopped by choice, with a solution that was
    /// [good enough](crate::StopReason::GoodEnough).
    pub good_enough: usize,
    /// How many another strategy [finished for it](crate::Stats::handed_over).
    pub handed_over: usize,
    /// Its work on the [common](Summary::common) instances, if there are any and it finished them.
    pub figures: Option<Figures>,
    /// How far its solutions are from the best, if it found any where that is known.
    pub cost_ratio: Option<CostRatio>,
}

/// The cost of a strategy's solutions over the optimum.
///
/// The optimum of an instance is known if some run has proved it, so put an exact strategy in the
/// experiment. An optimum of 0 gives no ratio.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CostRatio {
    /// How many instances it rests on.
    pub instances: usize,
    /// The geometric mean.
    pub mean: f64,
    /// The highest.
    pub worst: f64,
}

/// A strategy's work on the instances that all finished.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figures {
    /// The median cost of its solutions.
    pub cost: f64,
    /// The median of the states expanded.
    pub expanded: f64,
    /// The median of the states generated.
    pub generated: f64,
    /// The median time.
    pub seconds: f64,
    /// The median of the peak memory.
    pub peak_bytes: f64,
    /// The geometric mean of its generated states over the baseline's.
    pub generated_ratio: f64,
    /// The geometric mean of its time over the baseline's.
    pub time_ratio: f64,
    /// The median effective branching factor: the `b` for which 1 + `b` + … + `b`ᵈ states were
    /// generated, where the solution has d moves. `None` if no proved solution has a move.
    pub branching_factor: Option<f64>,
}

/// The strategy that was named as the baseline cannot be one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnfitBaseline(String);

messages! {
    UnfitBaseline,
    Self(name) => "the baseline {name:?} is not a strategy that solved an instance",
}

impl Error for UnfitBaseline {}

impl Results {
    /// Sums up the runs, with the first strategy that finished with a solution as the baseline.
    pub fn summary(&self) -> Summary {
        let table = self.table();
        let baseline = table.columns.iter().position(|(_, runs)| finished_any(runs));
        Summary::of(&table, baseline)
    }

    /// As [`summary`](Self::summary), with the strategy of this label as the baseline.
    pub fn summary_against(&self, baseline: &str) -> Result<Summary, UnfitBaseline> {
        let table = self.table();
        match table
            .columns
            .iter()
            .position(|(label, runs)| *label == baseline && finished_any(runs))
        {
            None => Err(UnfitBaseline(baseline.to_owned())),
            column => Ok(Summary::of(&table, column)),
        }
    }
}

fn finished(run: Option<&Run>) -> Option<&Run> {
    run.filter(|run| run.answer().is_some())
}

fn finished_any(runs: &[Option<&Run>]) -> bool {
    runs.iter().any(|&run| finished(run).is_some())
}

impl Summary {
    fn of(table: &RunMatrix, baseline: Option<usize>) -> Self {
        let instances = 0..table.instances.len();
        let mut common = Vec::from_iter(instances.clone().filter(|_| baseline.is_some()));
        for (_, runs) in table.columns.iter().filter(|(_, runs)| finished_any(runs)) {
            common.retain(|&instance| finished(runs[instance]).is_some());
        }
        let on_common = |column: usize| {
            Vec::from_iter(common.iter().filter_map(|&at| finished(table.columns[column].1[at])))
        };
        let base = baseline.map(on_common).unwrap_or_default();
        let optima = table.optima();
        let tallies = table.columns.iter().enumerate().map(|(column, (label, runs))| {
            let count =
                |is_so: fn(&Run) -> bool| runs.iter().flatten().filter(|run| is_so(run)).count();
            Tally {
                strategy: label.to_string(),
                runs: count(|_| true),
                found: count(|run| run.best.is_some()),
                solved: count(|run| run.ending == Ending::Solved),
                stopped: count(|run| matches!(run.ending, Ending::Stopped(_))),
                good_enough: count(|run| run.answer() != run.solved()),
                handed_over: count(|run| run.stats.handed_over),
                figures: Figures::of(&on_common(column), &base),
                cost_ratio: CostRatio::of(&cost_ratios(runs, &optima)),
            }
        });
        let is_disputed = |&instance: &usize| are_disputed(table.runs_on(instance));
        Self {
            tallies: tallies.collect(),
            common: common.len(),
            baseline: baseline.map(|column| table.columns[column].0.into()),
            disputed: instances.filter(is_disputed).map(|at| table.instances[at].into()).collect(),
        }
    }
}

impl Figures {
    fn of(runs: &[&Run], baseline: &[&Run]) -> Option<Self> {
        let middle = |figure: fn(&Run) -> f64| median(runs.iter().map(|run| figure(run)));
        // A clock may be too coarse to time a run, or missing.
        let time = |run: &Run| run.stats.elapsed.max(Duration::from_nanos(1)).as_secs_f64();
        let ratio = |figure: fn(&Run) -> f64| {
            geometric_mean(runs.iter().zip(baseline).map(|(own, base)| figure(own) / figure(base)))
        };
        Some(Self {
            cost: median(runs.iter().filter_map(|run| Some(run.best?.cost as f64)))?,
            expanded: middle(|run| run.stats.expanded as f64)?,
            generated: middle(|run| run.stats.generated as f64)?,
            seconds: middle(|run| run.stats.elapsed.as_secs_f64())?,
            peak_bytes: middle(|run| run.stats.peak_memory as f64)?,
            generated_ratio: ratio(|run| run.stats.generated.max(1) as f64),
            time_ratio: ratio(time),
            branching_factor: median(runs.iter().filter_map(|run| branching_factor(run))),
        })
    }
}

impl CostRatio {
    fn of(ratios: &[(&Run, f64)]) -> Option<Self> {
        let ratios = ratios.iter().map(|&(_, ratio)| ratio);
        let worst = ratios.clone().reduce(f64::max)?;
        Some(Self { instances: ratios.len(), mean: geometric_mean(ratios), worst })
    }
}

pub(super) fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}

pub(super) fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_unstable_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    Some(values[(values.len() - 1) / 2].midpoint(*upper))
}

/// Solves 1 + b + … + bᵈ = generated by Newton's method, which from above cannot overshoot.
fn branching_factor(run: &Run) -> Option<f64> {
    let depth = run.solved().map(|solution| solution.moves).filter(|&moves| moves > 0)?;
    let generated = run.stats.generated.max(1) as f64;
    let mut factor = generated.powf(f64::from(depth).recip());
    loop {
        let horner = |(sum, slope), _| (sum * factor + 1.0, slope * factor + sum);
        let (sum, slope): (f64, f64) = (0..depth).fold((1.0, 0.0), horner);
        let step = (sum - generated) / slope;
        factor -= step;
        if step < 1e-9 * factor.max(1.0) / f64::from(depth) {
            return Some(factor.max(0.0));
        }
    }
}

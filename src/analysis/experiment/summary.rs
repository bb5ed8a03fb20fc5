//! Summing up an experiment.

use std::error::Error;
use std::fmt;
use std::time::Duration;

use super::results::RunMatrix;
use super::{Ending, Results, Run};
use crate::analysis::run::are_disputed;
use crate::analysis::text::{bytes, printable, write_table};
use crate::messages::messages;

/// How each strategy did over all instances. It prints as a table. See [`Results::summary`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// One for each strategy, in order.
    pub tallies: Vec<Tally>,
    /// How many instances the [`Figures`] rest on: those that every strategy solved, leaving out
    /// strategies that solved none at all.
    pub common: usize,
    /// The strategy that the ratios are to, if any solved an instance.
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
    /// How many of them gave a solution that is proved best.
    pub solved: usize,
    /// How many were stopped. The rest proved that there is no solution, or none within the bound.
    pub stopped: usize,
    /// How many another strategy [finished for it](crate::Stats::handed_over).
    pub handed_over: usize,
    /// Its work on the [common](Summary::common) instances, if there are any and it solved them.
    pub figures: Option<Figures>,
}

/// A strategy's work on the instances that all solved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figures {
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
    /// generated, where the solution has d moves. `None` if no solution has a move.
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
    /// Sums up the runs, with the first strategy that solved an instance as the baseline.
    pub fn summary(&self) -> Summary {
        let table = self.table();
        let baseline = table.columns.iter().position(|(_, runs)| solved_any(runs));
        Summary::of(&table, baseline)
    }

    /// As [`summary`](Self::summary), with the strategy of this label as the baseline.
    pub fn summary_against(&self, baseline: &str) -> Result<Summary, UnfitBaseline> {
        let table = self.table();
        match table.columns.iter().position(|(label, runs)| *label == baseline && solved_any(runs))
        {
            None => Err(UnfitBaseline(baseline.to_owned())),
            column => Ok(Summary::of(&table, column)),
        }
    }
}

fn solved(run: Option<&Run>) -> Option<&Run> {
    run.filter(|run| run.ending == Ending::Solved)
}

fn solved_any(runs: &[Option<&Run>]) -> bool {
    runs.iter().any(|&run| solved(run).is_some())
}

impl Summary {
    fn of(table: &RunMatrix, baseline: Option<usize>) -> Self {
        let instances = 0..table.instances.len();
        let mut common = Vec::from_iter(instances.clone().filter(|_| baseline.is_some()));
        for (_, runs) in table.columns.iter().filter(|(_, runs)| solved_any(runs)) {
            common.retain(|&instance| solved(runs[instance]).is_some());
        }
        let on_common = |column: usize| {
            Vec::from_iter(common.iter().filter_map(|&at| solved(table.columns[column].1[at])))
        };
        let base = baseline.map(on_common).unwrap_or_default();
        let tallies = table.columns.iter().enumerate().map(|(column, (label, runs))| {
            let endings = runs.iter().flatten().map(|run| run.ending);
            Tally {
                strategy: label.to_string(),
                runs: endings.clone().count(),
                solved: endings.clone().filter(|&ending| ending == Ending::Solved).count(),
                stopped: endings.filter(|ending| matches!(ending, Ending::Stopped(_))).count(),
                handed_over: runs.iter().flatten().filter(|run| run.stats.handed_over).count(),
                figures: Figures::of(&on_common(column), &base),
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
            let logs =
                runs.iter().zip(baseline).map(|(own, base)| (figure(own) / figure(base)).ln());
            (logs.sum::<f64>() / runs.len() as f64).exp()
        };
        Some(Self {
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

const HEADINGS: [&str; 10] = [
    "strategy",
    "solved",
    "stopped",
    "expanded",
    "generated",
    "memory",
    "time",
    "branching",
    "generated ratio",
    "time ratio",
];
/// So many disputed instances are named.
const MOST_NAMED: usize = 10;

impl Tally {
    fn cells(&self) -> [String; HEADINGS.len()] {
        let figure = |show: fn(Figures) -> String| self.figures.map_or("-".into(), show);
        [
            self.strategy.clone(),
            format!("{} of {}", self.solved, self.runs),
            self.stopped.to_string(),
            figure(|its| format!("{:.0}", its.expanded)),
            figure(|its| format!("{:.0}", its.generated)),
            figure(|its| bytes(its.peak_bytes)),
            figure(|its| format!("{:.1?}", Duration::from_secs_f64(its.seconds))),
            figure(|its| its.branching_factor.map_or("-".into(), |factor| format!("{factor:.2}"))),
            figure(|its| three_digits(its.generated_ratio)),
            figure(|its| three_digits(its.time_ratio)),
        ]
    }
}

fn three_digits(ratio: f64) -> String {
    let decimals = (2.0 - ratio.log10().floor()).max(0.0) as usize;
    format!("{ratio:.decimals$}")
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_table(f, HEADINGS, 1, self.tallies.iter().map(Tally::cells).collect())?;
        match self.baseline.as_deref().filter(|_| self.common > 0).map(printable) {
            None => f.write_str("\n\nNo instance was solved by all, so there are no medians.")?,
            Some(baseline) => {
                let (common, plural) = (self.common, if self.common == 1 { "" } else { "s" });
                let is_all = self.tallies.iter().all(|tally| tally.solved > 0);
                let all = if is_all { "all" } else { "all that solved any" };
                write!(f, "\n\nMedians over the {common} instance{plural} solved by {all}. ")?;
                write!(f, "Ratios are geometric means, against {baseline}.")?;
            }
        }
        for Tally { strategy, handed_over, runs, .. } in &self.tallies {
            if *handed_over > 0 {
                let strategy = printable(strategy);
                write!(
                    f,
                    "\n{strategy} handed over to another strategy in {handed_over} of {runs} runs."
                )?;
            }
        }
        if !self.disputed.is_empty() {
            let named = &self.disputed[..self.disputed.len().min(MOST_NAMED)];
            write!(f, "\nThe costs DISAGREE on: {}", printable(&named.join(", ")))?;
            if let more @ 1.. = self.disputed.len() - named.len() {
                write!(f, ", and {more} more")?;
            }
        }
        Ok(())
    }
}

//! A summary as text.

use std::fmt;
use std::time::Duration;

use super::{CostRatio, Figures, Summary, Tally};
use crate::analysis::text::{bytes, printable, write_table};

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
/// These come in a second table, if any solution is not proved best.
const COST_HEADINGS: [&str; 7] =
    ["strategy", "found", "proved best", "cost", "optimum known", "over optimum", "at worst"];
/// So many disputed instances are named.
const MOST_NAMED: usize = 10;

impl Tally {
    fn cells(&self) -> Vec<String> {
        let figure = |show: fn(Figures) -> String| self.figures.map_or("-".into(), show);
        vec![
            self.strategy.clone(),
            format!("{} of {}", self.solved + self.good_enough, self.runs),
            (self.stopped - self.good_enough).to_string(),
            figure(|its| format!("{:.0}", its.expanded)),
            figure(|its| format!("{:.0}", its.generated)),
            figure(|its| bytes(its.peak_bytes)),
            figure(|its| format!("{:.1?}", Duration::from_secs_f64(its.seconds))),
            figure(|its| its.branching_factor.map_or("-".into(), |factor| format!("{factor:.2}"))),
            figure(|its| three_digits(its.generated_ratio)),
            figure(|its| three_digits(its.time_ratio)),
        ]
    }

    fn cost_cells(&self) -> Vec<String> {
        let ratio = |show: fn(CostRatio) -> String| self.cost_ratio.map_or("-".into(), show);
        vec![
            self.strategy.clone(),
            format!("{} of {}", self.found, self.runs),
            self.solved.to_string(),
            self.figures.map_or("-".into(), |its| its.cost.to_string()),
            self.cost_ratio.map_or(0, |its| its.instances).to_string(),
            ratio(|its| three_digits(its.mean)),
            ratio(|its| three_digits(its.worst)),
        ]
    }
}

fn three_digits(ratio: f64) -> String {
    let decimals = (2.0 - ratio.log10().floor()).max(0.0) as usize;
    format!("{ratio:.decimals$}")
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows =
            |cells: fn(&Tally) -> Vec<String>| Vec::from_iter(self.tallies.iter().map(cells));
        let mut headings = HEADINGS;
        let has_unproved = self.tallies.iter().any(|tally| tally.found > tally.solved);
        // "Solved" always means proved.
        let done = if has_unproved { "finished" } else { "solved" };
        headings[1] = done;
        write_table(f, &headings, 1, &rows(Tally::cells))?;
        if has_unproved {
            f.write_str("\n\n")?;
            write_table(f, &COST_HEADINGS, 1, &rows(Tally::cost_cells))?;
        }
        match self.baseline.as_deref().filter(|_| self.common > 0).map(printable) {
            None => write!(f, "\n\nNo instance was {done} by all, so there are no medians.")?,
            Some(baseline) => {
                let (common, plural) = (self.common, if self.common == 1 { "" } else { "s" });
                let is_all = self.tallies.iter().all(|tally| tally.figures.is_some());
                let all = if is_all { "all".into() } else { format!("all that {done} any") };
                write!(f, "\n\nMedians over the {common} instance{plural} {done} by {all}. ")?;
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

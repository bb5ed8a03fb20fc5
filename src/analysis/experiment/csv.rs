//! Writing runs as CSV.

use std::io::{self, Write};

use super::{Ending, Run};

type Column = (&'static str, fn(&Run) -> String);

const COLUMNS: &[Column] = &[
    ("instance", |run| inert(&run.instance)),
    ("strategy", |run| inert(&run.strategy)),
    ("outcome", |run| outcome(run.ending).into()),
    ("cost", |run| or_blank(run.cost())),
    ("moves", |run| or_blank(run.solved().map(|solution| solution.moves))),
    ("expanded", |run| run.stats.expanded.to_string()),
    ("generated", |run| run.stats.generated.to_string()),
    ("reopened", |run| run.stats.reopened.to_string()),
    ("passes", |run| run.stats.passes.to_string()),
    ("handed_over", |run| run.stats.handed_over.to_string()),
    ("seconds", |run| format!("{:.9}", run.stats.elapsed.as_secs_f64())),
    ("peak_bytes", |run| run.stats.peak_memory.to_string()),
    ("stop_reason", |run| match run.ending {
        Ending::Stopped(reason) => reason.to_string(),
        _ => String::new(),
    }),
    ("lower_bound", |run| or_blank((run.ending != Ending::Unsolvable).then_some(run.lower_bound))),
    ("best_cost", |run| or_blank(run.best.map(|best| best.cost))),
];

/// Writes [`Run`]s as CSV. Each row is flushed, so that a crash loses no run that was written.
///
/// A label that a spreadsheet would take for a formula gets a `'` before it.
#[derive(Debug)]
pub struct Csv<W: Write>(csv::Writer<W>);

impl<W: Write> Csv<W> {
    /// Writes the header to `out`.
    pub fn new(out: W) -> io::Result<Self> {
        let mut csv = Self(csv::Writer::from_writer(out));
        csv.write_row(COLUMNS.iter().map(|(heading, _)| heading))?;
        Ok(csv)
    }

    /// Writes the row for `run`.
    pub fn write(&mut self, run: &Run) -> io::Result<()> {
        self.write_row(COLUMNS.iter().map(|(_, cell)| cell(run)))
    }

    fn write_row(&mut self, cells: impl Iterator<Item: AsRef<[u8]>>) -> io::Result<()> {
        self.0.write_record(cells)?;
        self.0.flush()
    }
}

/// The words of the JSON.
fn outcome(ending: Ending) -> &'static str {
    match ending {
        Ending::Solved => "solved",
        Ending::Unsolvable => "unsolvable",
        Ending::NoneWithinBound => "none_within_bound",
        Ending::Stopped(_) => "stopped",
    }
}

fn or_blank(number: Option<impl ToString>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}

fn inert(label: &str) -> String {
    let visible =
        label.trim_start_matches(|first: char| first.is_whitespace() || first.is_control());
    let is_formula = visible.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula || label.starts_with(['\t', '\r']) { format!("'{label}") } else { label.into() }
}

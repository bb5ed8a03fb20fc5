//! The runs of `compare`, on their way to the CSV, the plot and the summary.

use std::path::{Path, PathBuf};

use fewest::analysis::experiment::{Csv, Plot, Results, Run};

use super::destination::{self, Sink};
use super::{Reader, print};
use crate::error::Error;

#[derive(Default)]
pub struct Record {
    csv: Option<(PathBuf, Csv<Sink>)>,
    plot: Option<PathBuf>,
    is_summed_up: bool,
    runs: Vec<Run>,
}

impl Record {
    pub fn new(csv: Option<&Path>, plot: Option<&Path>, is_summed_up: bool) -> Result<Self, Error> {
        let mut record = Self { plot: plot.map(Path::to_owned), is_summed_up, ..Self::default() };
        if let Some(path) = csv {
            let with_header = Csv::new(destination::create(path)?);
            destination::written(
                path,
                with_header.map(|csv| record.csv = Some((path.into(), csv))),
            )?;
        }
        Ok(record)
    }

    /// Writes the row at once, so that no stop can lose it.
    pub fn add(&mut self, run: Run) -> Result<Reader, Error> {
        let written =
            self.csv.as_mut().map(|(path, csv)| destination::written(path, csv.write(&run)));
        if self.is_summed_up || self.plot.is_some() {
            self.runs.push(run);
        }
        written.unwrap_or(Ok(Reader::Present))
    }

    pub fn finish(&mut self) -> Result<(), Error> {
        let results = Results::from_iter(std::mem::take(&mut self.runs));
        if self.is_summed_up {
            print(&format!("\nSummary\n{}\n", results.summary()))?;
        }
        // With only proved solutions, the plot of their costs would be one flat line.
        let has_unproved = results.runs().iter().any(|run| run.best != run.solved());
        let plots =
            if has_unproved { Plot::ALL } else { &[Plot::SolvedByTime, Plot::NodesByLength] };
        self.plot.as_ref().map_or(Ok(()), |path| destination::save(path, &results.plot(plots)))
    }
}

//! A line on standard error that shows long work, if that is a terminal.

use std::time::Duration;

use fewest::Progress;
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

/// Work that ends sooner than this shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);

#[derive(Clone)]
pub struct ProgressLine(ProgressBar);

impl ProgressLine {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner:.cyan} {elapsed:>3} {prefix}{wide_msg}");
        Self(ProgressBar::new_spinner().with_style(style.expect("the template is valid")))
    }

    pub fn searching(&self, progress: &Progress) {
        let expanded = HumanCount(progress.stats.expanded);
        self.show(match progress.lower_bound {
            0 => format!("{expanded} states expanded"),
            bound => format!("{expanded} states expanded, at least {bound} moves"),
        });
    }

    pub fn building(&self, progress: &Progress) {
        let states = HumanCount(progress.stats.expanded);
        self.show(format!("building pattern tables, once: {states} states"));
    }

    /// How far a batch has come.
    pub fn count(&self, done: usize, total: usize) {
        if self.is_due() {
            self.0.set_prefix(format!("{done} of {total} done  "));
            self.0.tick();
        }
    }

    pub fn show(&self, message: String) {
        if self.is_due() {
            self.0.set_message(message);
            self.0.tick();
        }
    }

    /// Takes the line away while `print` runs.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        if self.is_due() { self.0.suspend(print) } else { print() }
    }

    pub fn finish(&self) {
        self.0.finish_and_clear();
    }

    fn is_due(&self) -> bool {
        self.0.elapsed() > PATIENCE
    }
}

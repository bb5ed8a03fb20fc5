//! A line on standard error that shows long work, if that is a terminal.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use fewest::{Cost, Progress};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use crate::threads::lock;

/// Work that ends sooner than this shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);

#[derive(Clone)]
pub struct ProgressLine {
    bar: ProgressBar,
    known: Arc<Mutex<Known>>,
}

/// What the searches so far have shown, which stays true when one gives way to the next.
#[derive(Default)]
struct Known {
    lower_bound: Cost,
    best_cost: Option<Cost>,
}

impl ProgressLine {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner:.cyan} {elapsed:>3} {prefix}{wide_msg}");
        let bar = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
        Self { bar, known: Arc::default() }
    }

    pub fn searching(&self, progress: &Progress) {
        let mut known = lock(&self.known);
        known.lower_bound = known.lower_bound.max(progress.lower_bound);
        known.best_cost = known.best_cost.into_iter().chain(progress.best_cost).min();
        drop(known);
        self.show(format!("{} states expanded", HumanCount(progress.stats.expanded)));
    }

    pub fn building(&self, progress: &Progress) {
        let states = HumanCount(progress.stats.expanded);
        self.show(format!("building pattern tables, once: {states} states"));
    }

    /// How far a batch has come.
    pub fn count(&self, done: usize, total: usize) {
        if self.is_due() {
            self.bar.set_prefix(format!("{done} of {total} done  "));
            self.bar.tick();
        }
    }

    pub fn show(&self, message: String) {
        if self.is_due() {
            let known = lock(&self.known);
            self.bar.set_message(match (known.best_cost, known.lower_bound) {
                (None, 0) => message,
                (None, bound) => format!("at least {bound} moves  {message}"),
                (Some(best), bound) => format!("best {best} moves, at least {bound}  {message}"),
            });
            self.bar.tick();
        }
    }

    /// Takes the line away while `print` runs.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        if self.is_due() { self.bar.suspend(print) } else { print() }
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }

    fn is_due(&self) -> bool {
        self.bar.elapsed() > PATIENCE
    }
}

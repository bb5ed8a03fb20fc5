//! What every search runs under: the limits, Ctrl-C and the progress line.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use fewest::{Budget, Cancel, Cost, Progress, Puzzle, Search};
use serde::Serialize;

use crate::advice::Advice;
use crate::args::{Manner, Options};
use crate::error::{Error, Status};
use crate::machine::{self, Resources};
use crate::output::list::List;
use crate::output::progress::ProgressLine;
use crate::output::record::Record;
use crate::output::{self, Verdict};
use crate::request::{Request, Task};
use crate::signals;

#[derive(Clone)]
pub struct Context<'r> {
    pub request: &'r Request,
    pub options: &'r Options,
    pub threads: usize,
    pub memory: usize,
    pub cancel: Cancel,
    pub progress: ProgressLine,
    pub advice: Arc<Advice>,
    pub record: Arc<Mutex<Record>>,
    /// How many puzzles are at work at once. `threads` and `memory` are the share of one.
    pub workers: usize,
    /// The puzzle's place in its batch, from 1.
    pub number: usize,
    /// The name that its file gives it.
    name: Option<String>,
    /// The most moves that its solutions may have.
    pub limit: Option<Cost>,
    /// Where its solutions go, if more than one is wanted.
    pub list: Option<Arc<Mutex<List>>>,
    /// In a batch, what a search shows in place of its own progress.
    show_batch: &'r (dyn Fn() + Sync),
    /// When the clock began for the current puzzle.
    started: Instant,
}

impl<'r> Context<'r> {
    /// Make it once the input is read: from here on, Ctrl-C only cancels searches.
    pub fn new(request: &'r Request, default_threads: usize) -> Result<Self, Error> {
        let options = &request.options;
        let threads = options.threads.map_or(default_threads, usize::from);
        let memory = options.max_memory.map_or_else(machine::spare_memory, |size| size.as_u64());
        let memory = memory.try_into().unwrap_or(usize::MAX);
        let Resources { memory, threads } = machine::granted(Resources { memory, threads });
        let record = match &request.task {
            Task::Compare(task) => {
                let is_summed_up = request.is_batch() && !options.json && !request.prints_a_file();
                Record::new(task.csv.as_deref(), task.plot.as_deref(), is_summed_up)?
            }
            _ => Record::default(),
        };
        let context = Self {
            request,
            options,
            threads,
            memory,
            cancel: signals::cancel_on_request(),
            progress: ProgressLine::new(),
            advice: Advice::new(request).into(),
            record: Mutex::new(record).into(),
            workers: 1,
            number: 1,
            name: None,
            limit: options.limit,
            list: None,
            show_batch: &|| {},
            started: Instant::now(),
        };
        Ok(context.with_a_new_list())
    }

    /// For one puzzle of a batch, which `workers` threads share. Its clock starts now.
    pub fn share(&self, number: usize, workers: usize, show_batch: &'r (dyn Fn() + Sync)) -> Self {
        let (threads, memory) = (self.threads / workers, self.memory / workers);
        Self {
            threads,
            memory,
            workers,
            number,
            show_batch,
            started: Instant::now(),
            ..self.clone()
        }
        .with_a_new_list()
    }

    fn with_a_new_list(&self) -> Self {
        self.on_terms(None, None, None)
    }

    /// For a puzzle of which its file may say more. The command line has the last word on the `slack`,
    /// and the tighter limit holds.
    pub fn on_terms(&self, name: Option<String>, slack: Option<Cost>, limit: Option<Cost>) -> Self {
        let (count, asked_slack) = self.request.listing();
        let slack = asked_slack.or(slack).or(count.map(|_| 0));
        let number = self.request.is_batch().then_some(self.number);
        let list =
            slack.map(|slack| List::new(count, slack, self.options.json, number, name.as_deref()));
        let list = list.map(|list| Mutex::new(list).into());
        Self {
            name,
            list,
            limit: limit.into_iter().chain(self.options.limit).min(),
            ..self.clone()
        }
    }

    /// Waits for what the puzzles of a batch share, without charging that to any one of them.
    pub fn wait_for<T>(&mut self, shared: impl FnOnce(&Self) -> T) -> T {
        let began = Instant::now();
        let result = shared(self);
        if self.request.is_batch() {
            self.started += began.elapsed();
        }
        result
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.options.timeout.map(|timeout| timeout.saturating_sub(self.started.elapsed()))
    }

    pub fn budget(&self, time: Option<Duration>) -> Budget {
        let budget = Budget::new().memory(self.memory).cancel_on(&self.cancel);
        time.into_iter().fold(budget, Budget::time)
    }

    /// A search with the options of the command line, which shows its progress.
    pub fn search<'p, P: Puzzle>(&self, puzzle: &'p P, budget: Budget) -> Search<'p, '_, P> {
        let mut search =
            Search::new(puzzle).budget(budget).on_progress(|progress| self.show(progress));
        let Manner { any_optimal, no_hand_overs, no_widening } = self.request.manner();
        search = if any_optimal { search.any_optimal() } else { search };
        search = if no_hand_overs { search.without_hand_overs() } else { search };
        search = if no_widening { search.without_widening() } else { search };
        self.limit.into_iter().fold(search, Search::max_cost)
    }

    fn show(&self, progress: &Progress) {
        if let Some(advice) = self.advice.after(progress.stats.elapsed) {
            self.progress.suspend(|| output::note(advice));
        }
        match self.request.is_batch() {
            true => (self.show_batch)(),
            false => self.progress.searching(progress),
        }
    }

    /// Prints a puzzle's result as it is written. In a batch, the verdict holds it until its turn.
    pub fn verdict(
        &self,
        status: Status,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Verdict, Error> {
        let mut held = Vec::new();
        if self.request.prints_a_file() {
            // That file has standard output to itself.
        } else if self.request.is_batch() {
            write(&mut held).expect("writing to memory cannot fail");
        } else {
            self.progress.finish();
            output::stream(write)?;
        }
        let name = self.name.clone().filter(|_| !self.options.json);
        Ok(Verdict { name, ..Verdict::new(status, String::from_utf8_lossy(&held).into_owned()) })
    }

    /// Writes a puzzle's `result`, with its name if it has one.
    pub fn json_line(&self, out: &mut dyn Write, result: impl Serialize) -> io::Result<()> {
        #[derive(Serialize)]
        struct Named<'n, T> {
            #[serde(skip_serializing_if = "Option::is_none")]
            name: Option<&'n str>,
            #[serde(flatten)]
            result: T,
        }
        output::json_line(out, &Named { name: self.name.as_deref(), result })
    }
}

//! What every search runs under: the limits, Ctrl-C and the progress line.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use fewest::{Budget, Cancel, Puzzle, Search};

use crate::args::Options;
use crate::error::{Error, Status};
use crate::machine;
use crate::output::{self, Verdict};
use crate::progress::ProgressLine;

/// A search that has run for this long gets the advice without waiting for its end.
const ADVISE_AFTER: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Context<'o> {
    pub options: &'o Options,
    pub threads: usize,
    pub memory: usize,
    pub cancel: Cancel,
    pub progress: ProgressLine,
    pub is_batch: bool,
    /// What to tell the user, once in a run, if a search is slow or stopped.
    advice: Arc<Mutex<Option<&'static str>>>,
    /// In a batch, what a search shows in place of its own progress.
    show_batch: &'o (dyn Fn() + Sync),
    /// When the clock began for the current puzzle.
    started: Instant,
}

impl<'o> Context<'o> {
    /// Make it once the input is read: from here on, Ctrl-C only cancels searches.
    pub fn new(options: &'o Options, default_threads: usize, advice: Option<&'static str>) -> Self {
        let cancel = Cancel::new();
        let handle = cancel.clone();
        // This fails if the parent process has Ctrl-C ignored, which then stays so.
        let _ = ctrlc::try_set_handler(move || {
            if handle.is_cancelled() {
                std::process::exit(Status::Stopped as i32);
            }
            handle.cancel();
        });
        let memory = options.max_memory.map_or_else(machine::spare_memory, |size| size.as_u64());
        Self {
            options,
            threads: options
                .threads
                .map_or(default_threads, usize::from)
                .min(machine::max_threads()),
            memory: memory.try_into().unwrap_or(usize::MAX),
            cancel,
            progress: ProgressLine::new(),
            is_batch: false,
            advice: Arc::new(Mutex::new(advice)),
            show_batch: &|| {},
            started: Instant::now(),
        }
    }

    /// For one puzzle of a batch, which `workers` threads share. Its clock starts now.
    pub fn share(&self, workers: usize, show_batch: &'o (dyn Fn() + Sync)) -> Self {
        Self {
            threads: self.threads / workers,
            memory: self.memory / workers,
            is_batch: true,
            show_batch,
            started: Instant::now(),
            ..self.clone()
        }
    }

    /// Waits for what the puzzles of a batch share, without charging that to any one of them.
    pub fn wait_for<T>(&mut self, shared: impl FnOnce(&Self) -> T) -> T {
        let began = Instant::now();
        let result = shared(self);
        if self.is_batch {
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

    /// A search that may take `time`.
    pub fn search<'p, P: Puzzle>(
        &self,
        puzzle: &'p P,
        time: Option<Duration>,
    ) -> Search<'p, '_, P> {
        let search = Search::new(puzzle).budget(self.budget(time));
        let search = search.on_progress(|progress| {
            if progress.stats.elapsed > ADVISE_AFTER
                && let Some(advice) = self.take_advice()
            {
                self.progress.aside(|| output::note(advice));
            }
            match self.is_batch {
                true => (self.show_batch)(),
                false => self.progress.searching(progress),
            }
        });
        self.options.limit.into_iter().fold(search, Search::max_cost)
    }

    pub fn take_advice(&self) -> Option<String> {
        self.advice.lock().ok()?.take().map(String::from)
    }

    /// Prints a puzzle's result as it is written. In a batch, the verdict holds it until its turn.
    pub fn verdict(
        &self,
        status: Status,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Verdict, Error> {
        let mut held = Vec::new();
        if self.is_batch {
            write(&mut held).expect("writing to memory cannot fail");
        } else {
            self.progress.finish();
            output::stream(write)?;
        }
        Ok(Verdict::new(status, String::from_utf8_lossy(&held).into_owned()))
    }

    /// Prints the verdict on the only puzzle.
    pub fn conclude(&self, verdict: Result<Verdict, Error>) -> Result<Status, Error> {
        self.progress.finish();
        let verdict = verdict?;
        verdict.print()?;
        Ok(verdict.status)
    }
}

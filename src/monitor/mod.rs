//! Counts a running search's work and holds it to its budget.

#[cfg(feature = "parallel")]
mod crew;

use std::cell::RefCell;
use std::time::{Duration, Instant};

#[cfg(feature = "parallel")]
pub(crate) use crew::Crew;

use crate::budget::{Budget, Cancel};
use crate::cost::Cost;
use crate::report::{Progress, Stats, StopReason, Stopped};

/// The most expansions between two checkpoints. Every multiple of it is one.
pub(crate) const MAX_STRIDE: u64 = 256;
const CHECKPOINT_INTERVAL: Duration = Duration::from_millis(1);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// A progress callback that can be called through a shared reference.
pub(crate) type OnProgress<'c> = Box<dyn Fn(&Progress) + 'c>;

pub(crate) fn on_progress<'c>(callback: impl FnMut(&Progress) + 'c) -> OnProgress<'c> {
    let callback = RefCell::new(callback);
    Box::new(move |progress| callback.borrow_mut()(progress))
}

/// A [`Strategy`](crate::Strategy)'s link to the budget and the statistics.
///
/// The strategy tells it of each step, and passes any error up with `?`.
pub struct Monitor<'a> {
    stats: Stats,
    lower_bound: Cost,
    memory: usize,

    max_cost: Option<Cost>,
    time_limit: Option<Duration>,
    node_limit: u64,
    memory_limit: usize,
    cancel: Option<&'a Cancel>,
    on_progress: Option<&'a dyn Fn(&Progress)>,
    /// Grants more nodes once `node_limit` is reached, where threads share one budget.
    more_nodes: Option<&'a dyn Fn() -> u64>,

    started: Instant,
    next_checkpoint: u64,
    stride: u64,
    last_checkpoint: Duration,
    next_progress: Duration,
}

impl<'a> Monitor<'a> {
    #[inline]
    pub(crate) fn new(
        budget: &'a Budget,
        max_cost: Option<Cost>,
        on_progress: Option<&'a dyn Fn(&Progress)>,
    ) -> Self {
        Self {
            stats: Stats::default(),
            lower_bound: 0,
            memory: 0,
            max_cost,
            time_limit: budget.time,
            node_limit: budget.nodes.unwrap_or(u64::MAX),
            memory_limit: budget.memory.unwrap_or(usize::MAX),
            cancel: budget.cancel.as_ref(),
            on_progress,
            more_nodes: None,
            started: Instant::now(),
            next_checkpoint: 0,
            stride: 1,
            last_checkpoint: Duration::ZERO,
            next_progress: Duration::ZERO,
        }
    }

    /// Counts earlier work against the budget.
    pub(crate) fn resume(&mut self, spent: Stats) {
        self.stats = spent;
        self.started = self.started.checked_sub(spent.elapsed).unwrap_or(self.started);
    }

    /// The most that a solution may cost, if the search has a bound. The strategy must keep to it:
    /// nothing here does.
    #[inline]
    pub fn max_cost(&self) -> Option<Cost> {
        self.max_cost
    }

    /// Call this before listing a state's successors. It fails once the budget is spent.
    #[inline]
    pub fn expand(&mut self) -> Result<(), StopReason> {
        self.expansions_allowed()?;
        self.count_expanded();
        Ok(())
    }

    /// Call this for each successor. The start is counted already.
    #[inline]
    pub fn generate(&mut self) {
        self.stats.generated += 1;
    }

    /// Records a proof that no solution costs less than `lower_bound`.
    #[inline]
    pub fn prove(&mut self, lower_bound: Cost) {
        self.lower_bound = self.lower_bound.max(lower_bound);
    }

    /// Call this before allocating. It fails, and counts nothing, if `bytes` exceed the budget.
    #[inline]
    pub fn reserve(&mut self, bytes: usize) -> Result<(), StopReason> {
        if bytes > 0 {
            if bytes > self.memory_left() {
                return Err(StopReason::Memory);
            }
            self.memory += bytes;
            self.stats.peak_memory = self.stats.peak_memory.max(self.memory);
        }
        Ok(())
    }

    /// Call this after freeing memory that was reserved.
    #[inline]
    pub fn release(&mut self, bytes: usize) {
        self.memory = self.memory.saturating_sub(bytes);
    }

    /// Checks the clock and the cancel handle, and reports progress. Call it now and then during
    /// long work that expands nothing.
    pub fn poll(&mut self) -> Result<(), StopReason> {
        if !self.is_watched() {
            return Ok(());
        }
        let now = self.started.elapsed();
        self.stats.elapsed = now;
        if let Some(on_progress) = self.on_progress.filter(|_| now >= self.next_progress) {
            self.next_progress = now + PROGRESS_INTERVAL;
            on_progress(&Progress { lower_bound: self.lower_bound, stats: self.stats });
        }
        if self.cancel.is_some_and(Cancel::is_cancelled) {
            Err(StopReason::Cancelled)
        } else if self.time_limit.is_some_and(|limit| now >= limit) {
            Err(StopReason::Time)
        } else {
            Ok(())
        }
    }

    /// Polls once in a few thousand rounds of a loop whose rounds are quick.
    #[inline]
    pub(crate) fn poll_round(&mut self, round: usize) -> Result<(), StopReason> {
        if round % 4096 == 4095 { self.poll() } else { Ok(()) }
    }

    fn is_watched(&self) -> bool {
        self.time_limit.is_some() || self.cancel.is_some() || self.on_progress.is_some()
    }

    #[inline]
    pub(crate) fn checkpoint_is_due(&self) -> bool {
        self.stats.expanded >= self.next_checkpoint
    }

    /// How many expansions may be counted before the budget must be checked again: at least one.
    #[inline]
    pub(crate) fn expansions_allowed(&mut self) -> Result<u64, StopReason> {
        if self.checkpoint_is_due() {
            self.checkpoint()?;
        }
        Ok(self.next_checkpoint - self.stats.expanded)
    }

    /// Checks the whole budget, and decides how many expansions may pass before the next check.
    #[cold]
    pub(crate) fn checkpoint(&mut self) -> Result<(), StopReason> {
        self.poll()?;
        let expanded = self.stats.expanded;
        if expanded >= self.node_limit {
            match self.more_nodes.map_or(0, |grant| grant()) {
                0 => return Err(StopReason::Nodes),
                granted => self.node_limit += granted,
            }
        }
        // A slow puzzle gets a short stride, so that it stops as promptly as a fast one.
        self.stride = if !self.is_watched() {
            MAX_STRIDE
        } else if self.stats.elapsed - self.last_checkpoint < CHECKPOINT_INTERVAL {
            MAX_STRIDE.min(self.stride * 2)
        } else {
            1
        };
        self.last_checkpoint = self.stats.elapsed;
        self.next_checkpoint = self.node_limit.min((expanded | (self.stride - 1)) + 1);
        Ok(())
    }

    #[inline]
    pub(crate) fn count_expanded(&mut self) {
        self.stats.expanded += 1;
    }

    pub(crate) fn count_pass(&mut self) {
        self.stats.passes += 1;
    }

    #[inline]
    pub(crate) fn expanded(&self) -> u64 {
        self.stats.expanded
    }

    #[inline]
    pub(crate) fn generated(&self) -> u64 {
        self.stats.generated
    }

    /// The most that a solution may cost, with or without a bound.
    #[inline]
    pub(crate) fn cost_limit(&self) -> Cost {
        self.max_cost.unwrap_or(Cost::MAX)
    }

    #[inline]
    pub(crate) fn memory_left(&self) -> usize {
        self.memory_limit - self.memory
    }

    pub(crate) fn stopped(&self, reason: StopReason) -> Stopped {
        Stopped { reason, lower_bound: self.lower_bound }
    }

    /// The final statistics, which the progress callback also gets.
    #[inline]
    pub(crate) fn finish(mut self) -> Stats {
        self.stats.elapsed = self.started.elapsed();
        if let Some(on_progress) = self.on_progress {
            on_progress(&Progress { lower_bound: self.lower_bound, stats: self.stats });
        }
        self.stats
    }
}

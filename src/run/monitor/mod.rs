//! Counts a running search's work and holds it to its budget.

mod pausing;
mod quota;
mod stopwatch;
#[cfg(feature = "parallel")]
mod workers;

use std::cell::RefCell;
use std::time::Duration;

use pausing::Pause;
pub(crate) use quota::Quota;
use stopwatch::Stopwatch;
#[cfg(feature = "parallel")]
pub(crate) use workers::Worker;

use crate::model::{Cost, StopReason};
use crate::run::threads::GoOn;
use crate::run::{Budget, Cancel, Progress, Stats, Stopped};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// The clock is read about this often, and after every expansion if they take longer.
const READING_INTERVAL: Duration = Duration::from_millis(1);
/// Expansions between two readings. A reading costs as much as a quick expansion, so there are
/// some even as a deadline nears.
const STRIDES: [u64; 2] = [16, 256];
/// A stride ends before the deadline even if its expansions suddenly take this long each.
const SLOW_EXPANSION: Duration = Duration::from_millis(10);
/// Expansions between two looks at a cancel handle.
const CANCEL_STRIDE: u64 = 32;

/// A progress callback that can be called through a shared reference.
pub(crate) type OnProgress<'c> = Box<dyn Fn(&Progress) + 'c>;

pub(crate) fn on_progress<'c>(callback: impl FnMut(&Progress) + 'c) -> OnProgress<'c> {
    let callback = RefCell::new(callback);
    Box::new(move |progress| callback.borrow_mut()(progress))
}

/// What a search has spent and learned. It outlasts the monitor of any one slice.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ledger {
    pub stats: Stats,
    pub memory: usize,
    lower_bound: Cost,
    best_cost: Option<Cost>,
}

impl Ledger {
    /// Whether a solution costs less than was "proved" possible.
    #[inline]
    pub fn is_contradicted(&self) -> bool {
        self.best_cost.is_some_and(|cost| cost < self.lower_bound)
    }

    #[inline]
    pub fn lower_bound(&self) -> Cost {
        if self.is_contradicted() { 0 } else { self.lower_bound }
    }

    pub fn progress(&self) -> Progress {
        Progress { lower_bound: self.lower_bound(), best_cost: self.best_cost, stats: self.stats }
    }
}

/// A [`Strategy`](crate::Strategy)'s link to the budget and the statistics.
///
/// The strategy tells it of each step, and passes any error up with `?`.
pub struct Monitor<'a> {
    pub(crate) ledger: Ledger,
    pub(crate) max_cost: Option<Cost>,
    /// Whether any cheapest solution will do.
    pub(crate) any_optimal: bool,
    can_prove: bool,
    /// The statistics to report, while those in the ledger are provisional.
    reported: Option<Stats>,

    time_limit: Option<Duration>,
    node_limit: u64,
    memory_limit: usize,
    cancel: Option<Cancel>,
    on_progress: Option<&'a dyn Fn(&Progress)>,
    /// For a worker: whether the others still want its work.
    go_on: Option<GoOn<'a>>,
    pause: Pause,

    stopwatch: Stopwatch,
    /// The time spent before the stopwatch started.
    earlier: Duration,
    /// The counts of expansions at which to check the budget, and to read the clock.
    next_checkpoint: u64,
    next_reading: u64,
    stride: u64,
    next_progress: Duration,
}

impl<'a> Monitor<'a> {
    #[inline]
    pub(crate) fn new(
        budget: &Budget,
        max_cost: Option<Cost>,
        on_progress: Option<&'a dyn Fn(&Progress)>,
    ) -> Self {
        Self {
            ledger: Ledger::default(),
            max_cost,
            any_optimal: false,
            can_prove: true,
            reported: None,
            time_limit: budget.time,
            node_limit: budget.nodes.unwrap_or(u64::MAX),
            memory_limit: budget.memory.unwrap_or(usize::MAX),
            cancel: budget.cancel.clone(),
            on_progress,
            go_on: None,
            pause: Pause::NEVER,
            stopwatch: Stopwatch::start(budget.clock),
            earlier: Duration::ZERO,
            next_checkpoint: 0,
            next_reading: 0,
            stride: 0,
            next_progress: Duration::ZERO,
        }
    }

    /// For work that no budget covers.
    pub(crate) fn unlimited() -> Self {
        Self::new(&Budget::new(), None, None)
    }

    /// Counts earlier work against the budget.
    pub(crate) fn resume(&mut self, spent: Stats) {
        self.ledger.stats = spent;
        self.earlier = spent.elapsed;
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
        self.ledger.stats.generated += 1;
    }

    /// Records a proof that no solution costs less than `lower_bound`.
    #[inline]
    pub fn prove(&mut self, lower_bound: Cost) {
        if self.can_prove {
            self.ledger.lower_bound = self.ledger.lower_bound.max(lower_bound);
        }
    }

    /// Call this before allocating. It fails, and counts nothing, if `bytes` exceed the budget.
    #[inline]
    pub fn reserve(&mut self, bytes: usize) -> Result<(), StopReason> {
        if bytes > 0 {
            if bytes > self.memory_left() {
                return Err(StopReason::Memory);
            }
            let Ledger { memory, stats, .. } = &mut self.ledger;
            *memory += bytes;
            stats.peak_memory = stats.peak_memory.max(*memory);
        }
        Ok(())
    }

    /// Call this after freeing memory that was reserved.
    #[inline]
    pub fn release(&mut self, bytes: usize) {
        self.ledger.memory = self.ledger.memory.saturating_sub(bytes);
    }

    /// Checks the clock and the cancel handle, and reports progress. Call it now and then during
    /// long work that expands nothing.
    pub fn poll(&mut self) -> Result<(), StopReason> {
        if !self.is_watched() {
            return Ok(());
        }
        let now = self.earlier + self.stopwatch.read();
        self.ledger.stats.elapsed = now;
        if let Some(on_progress) = self.on_progress.filter(|_| now >= self.next_progress) {
            self.next_progress = now + PROGRESS_INTERVAL;
            let stats = Stats { elapsed: now, ..self.reported.unwrap_or(self.ledger.stats) };
            on_progress(&Progress { stats, ..self.ledger.progress() });
        }
        if self.is_cancelled() || self.go_on.is_some_and(|go_on| !go_on()) {
            Err(StopReason::Cancelled)
        } else if matches!(self.stopwatch, Stopwatch::Missing) && self.deadline().is_some() {
            Err(StopReason::NoClock)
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

    #[inline]
    fn is_watched(&self) -> bool {
        self.deadline().is_some()
            || self.cancel.is_some()
            || self.on_progress.is_some()
            || self.go_on.is_some()
            || self.pause.cancel.is_some()
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(Cancel::is_cancelled)
    }

    /// When the search must next stop or pause.
    #[inline]
    fn deadline(&self) -> Option<Duration> {
        self.time_limit.into_iter().chain(self.pause.time).min()
    }

    #[inline]
    pub(crate) fn checkpoint_is_due(&self) -> bool {
        self.expanded() >= self.next_checkpoint
    }

    /// How many expansions may be counted before the budget must be checked again: at least one.
    #[inline]
    pub(crate) fn expansions_allowed(&mut self) -> Result<u64, StopReason> {
        if self.checkpoint_is_due() {
            self.checkpoint()?;
        }
        Ok(self.next_checkpoint - self.expanded())
    }

    /// Checks the whole budget, and decides how many expansions may pass before the next check.
    #[cold]
    pub(crate) fn checkpoint(&mut self) -> Result<(), StopReason> {
        let expanded = self.expanded();
        if !self.is_watched() {
            self.next_reading = u64::MAX;
        } else if expanded >= self.next_reading || self.is_cancelled() {
            let last_reading = self.ledger.stats.elapsed;
            self.poll()?;
            self.stride = self.stride_after(last_reading);
            self.next_reading = expanded + self.stride;
        }
        if expanded >= self.node_limit {
            return Err(StopReason::Nodes);
        }
        self.pause_if_due()?;
        let next_look = if self.cancel.is_some() { expanded + CANCEL_STRIDE } else { u64::MAX };
        self.next_checkpoint =
            self.node_limit.min(self.pause.nodes).min(self.next_reading).min(next_look);
        Ok(())
    }

    /// A slow puzzle gets a short stride, so that it stops as promptly as a fast one.
    fn stride_after(&self, last_reading: Duration) -> u64 {
        let now = self.ledger.stats.elapsed;
        if now.saturating_sub(last_reading) >= READING_INTERVAL {
            return 1;
        }
        let left = self.time_limit.map_or(Duration::MAX, |limit| limit.saturating_sub(now));
        let safe = (left.as_secs_f32() / SLOW_EXPANSION.as_secs_f32()) as u64;
        let most = if self.pause.time.is_some() { STRIDES[1] / 2 } else { STRIDES[1] };
        safe.clamp(STRIDES[0], most).min(self.stride * 2).max(1)
    }

    #[inline]
    pub(crate) fn count_expanded(&mut self) {
        self.ledger.stats.expanded += 1;
    }

    pub(crate) fn count_pass(&mut self) {
        self.ledger.stats.passes += 1;
    }

    #[inline]
    pub(crate) fn expanded(&self) -> u64 {
        self.ledger.stats.expanded
    }

    #[inline]
    pub(crate) fn generated(&self) -> u64 {
        self.ledger.stats.generated
    }

    /// Notes that a solution of this cost is known.
    pub(crate) fn found(&mut self, cost: Cost) {
        self.ledger.best_cost = Some(self.best_cost().map_or(cost, |best| best.min(cost)));
    }

    pub(crate) fn best_cost(&self) -> Option<Cost> {
        self.ledger.best_cost
    }

    /// Does `work` on a part of the problem, under its own bound. Nothing that it proves holds for
    /// the whole.
    pub(crate) fn on_a_part<T>(
        &mut self,
        max_cost: Option<Cost>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = (self.max_cost, self.can_prove);
        (self.max_cost, self.can_prove) = (max_cost, false);
        let result = work(self);
        (self.max_cost, self.can_prove) = outer;
        result
    }

    /// Does `work` that is no part of the search proper: it proves nothing, and its expansions are
    /// not counted.
    pub(crate) fn off_the_record<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (Stats { expanded, generated, .. }, node_limit) = (self.ledger.stats, self.node_limit);
        (self.node_limit, self.reported) = (u64::MAX, Some(self.ledger.stats));
        let result = self.on_a_part(None, work);
        (self.ledger.stats.expanded, self.ledger.stats.generated) = (expanded, generated);
        (self.node_limit, self.next_checkpoint, self.next_reading) = (node_limit, 0, 0);
        self.reported = None;
        result
    }

    /// Does `work`, whose memory counts only while it runs.
    pub(crate) fn briefly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let memory = self.ledger.memory;
        let result = work(self);
        self.ledger.memory = memory;
        result
    }

    /// The most that a solution may cost, with or without a bound.
    #[inline]
    pub(crate) fn cost_limit(&self) -> Cost {
        self.max_cost.unwrap_or(Cost::MAX)
    }

    #[inline]
    pub(crate) fn memory_left(&self) -> usize {
        self.memory_limit.saturating_sub(self.ledger.memory)
    }

    pub(crate) fn stopped(&self, reason: StopReason) -> Stopped {
        let blames_lower_bound = self.ledger.is_contradicted();
        Stopped { reason, lower_bound: self.ledger.lower_bound(), blames_lower_bound }
    }

    #[inline]
    pub(crate) fn stats_now(&self) -> Stats {
        Stats { elapsed: self.earlier + self.stopwatch.read(), ..self.ledger.stats }
    }

    /// The final statistics, which the progress callback also gets.
    #[inline]
    pub(crate) fn finish(&mut self) -> Stats {
        self.ledger.stats = self.stats_now();
        if let Some(on_progress) = self.on_progress {
            on_progress(&self.ledger.progress());
        }
        self.ledger.stats
    }
}

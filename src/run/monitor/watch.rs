//! Looks up from the search now and then: at the clock, the node budget and the cancel handle.

use std::time::{Duration, Instant};

use super::Monitor;
use crate::model::StopReason;
use crate::run::threads::GoOn;
use crate::run::{Budget, Cancel, Clock, Progress, Stats};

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

pub(super) struct Watch<'a> {
    pub limits: Limits,
    pub was_cancelled_before: bool,
    node_limit: u64,
    on_progress: Option<&'a dyn Fn(&Progress)>,
    /// For a worker: whether the others still want its work.
    pub go_on: Option<GoOn<'a>>,
    /// The counts of expansions at which to check the budget, and to read the clock.
    pub next_checkpoint: u64,
    next_reading: u64,
    stride: u64,
    next_progress: Duration,
}

/// What stops all the threads of a search alike.
#[derive(Clone)]
pub(super) struct Limits {
    stopwatch: Stopwatch,
    /// The time spent before the stopwatch started.
    earlier: Duration,
    time: Option<Duration>,
    cancel: Option<Cancel>,
}

impl<'a> Watch<'a> {
    #[inline]
    pub fn new(budget: &Budget, on_progress: Option<&'a dyn Fn(&Progress)>) -> Self {
        let (stopwatch, earlier) = (Stopwatch::start(budget.clock), Duration::ZERO);
        Self {
            limits: Limits { stopwatch, earlier, time: budget.time, cancel: budget.cancel.clone() },
            was_cancelled_before: budget.cancel.as_ref().is_some_and(Cancel::is_cancelled),
            node_limit: budget.nodes.unwrap_or(u64::MAX),
            on_progress,
            go_on: None,
            next_checkpoint: 0,
            next_reading: 0,
            stride: 0,
            next_progress: Duration::ZERO,
        }
    }

    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.limits.cancel.as_ref().is_some_and(Cancel::is_cancelled)
    }
}

impl Monitor<'_> {
    /// Checks the clock and the cancel handle, and reports progress. Call it now and then during
    /// long work that expands nothing.
    pub fn poll(&mut self) -> Result<(), StopReason> {
        // A search with no limit and no callback never reads the clock.
        if !self.is_watched() {
            return Ok(());
        }
        self.ledger.stats = self.stats_now();
        let (now, watch) = (self.ledger.stats.elapsed, &mut self.watch);
        if let Some(on_progress) = watch.on_progress.filter(|_| now >= watch.next_progress) {
            watch.next_progress = now + PROGRESS_INTERVAL;
            on_progress(&self.ledger.progress());
        }
        if self.turn.look_up(now) {
            watch.next_checkpoint = 0;
        }
        let needs_clock = watch.limits.time.is_some() || self.turn.is_timed();
        if watch.is_cancelled() || watch.go_on.is_some_and(|go_on| !go_on()) {
            Err(StopReason::Cancelled)
        } else if needs_clock && matches!(watch.limits.stopwatch, Stopwatch::Missing) {
            Err(StopReason::NoClock)
        } else if watch.limits.time.is_some_and(|limit| now >= limit) {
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
        let Watch { limits, on_progress, go_on, .. } = &self.watch;
        limits.time.is_some()
            || limits.cancel.is_some()
            || on_progress.is_some()
            || go_on.is_some()
            || self.turn.is_watched()
    }

    #[inline]
    pub(crate) fn checkpoint_is_due(&self) -> bool {
        self.expanded() >= self.watch.next_checkpoint
    }

    /// How many expansions may be counted before the budget must be checked again: at least one.
    #[inline]
    pub(crate) fn expansions_allowed(&mut self) -> Result<u64, StopReason> {
        if self.checkpoint_is_due() {
            self.checkpoint()?;
        }
        Ok(self.watch.next_checkpoint - self.expanded())
    }

    /// Checks the whole budget, and decides how many expansions may pass before the next check.
    #[cold]
    pub(crate) fn checkpoint(&mut self) -> Result<(), StopReason> {
        let expanded = self.expanded();
        if !self.is_watched() {
            self.watch.next_reading = u64::MAX;
        } else if expanded >= self.watch.next_reading
            || self.watch.is_cancelled()
            || self.turn.is_cancelled()
        {
            let last_reading = self.ledger.stats.elapsed;
            self.poll()?;
            self.watch.stride = self.stride_after(last_reading);
            self.watch.next_reading = expanded + self.watch.stride;
        }
        let Watch { node_limit, next_reading, ref limits, .. } = self.watch;
        if expanded >= node_limit {
            return Err(StopReason::Nodes);
        }
        let next_look = if limits.cancel.is_some() || self.turn.cancel.is_some() {
            expanded + CANCEL_STRIDE
        } else {
            u64::MAX
        };
        // It allows one expansion even past the end of a turn, so that every caller makes progress.
        let turn_end = self.turn.last_expansion().max(expanded + 1);
        self.watch.next_checkpoint = node_limit.min(next_reading).min(next_look).min(turn_end);
        Ok(())
    }

    /// A slow puzzle gets a short stride, so that it stops as promptly as a fast one.
    fn stride_after(&self, last_reading: Duration) -> u64 {
        let now = self.ledger.stats.elapsed;
        if now.saturating_sub(last_reading) >= READING_INTERVAL {
            return 1;
        }
        let left = self.watch.limits.time.map_or(Duration::MAX, |limit| limit.saturating_sub(now));
        let safe = (left.as_secs_f32() / SLOW_EXPANSION.as_secs_f32()) as u64;
        let most = if self.turn.is_timed() { STRIDES[1] / 2 } else { STRIDES[1] };
        safe.clamp(STRIDES[0], most).min(self.watch.stride * 2).max(1)
    }

    /// The expansions that both the budget and the turn have left.
    #[cfg(feature = "parallel")]
    pub(crate) fn nodes_left(&self) -> u64 {
        self.watch.node_limit.min(self.turn.last_expansion()).saturating_sub(self.expanded())
    }

    /// Counts earlier work against the budget.
    pub(crate) fn resume(&mut self, spent: Stats) {
        (self.ledger.stats, self.watch.limits.earlier) = (spent, spent.elapsed);
    }

    #[inline]
    pub(crate) fn stats_now(&self) -> Stats {
        let Limits { earlier, stopwatch, .. } = &self.watch.limits;
        Stats { elapsed: *earlier + stopwatch.read(), ..self.ledger.stats }
    }

    /// The final statistics, which the progress callback also gets.
    #[inline(always)]
    pub(crate) fn finish(&mut self) -> Stats {
        self.ledger.stats.elapsed = self.stats_now().elapsed;
        self.watch.on_progress.inspect(|tell| tell(&self.ledger.progress()));
        self.ledger.stats
    }
}

#[derive(Clone, Copy)]
pub(super) enum Stopwatch {
    System(Instant),
    Supplied {
        clock: Clock,
        origin: Duration,
    },
    /// Bare WebAssembly has no clock, and asking for the time there panics.
    Missing,
}

impl Stopwatch {
    #[inline]
    pub fn start(clock: Option<Clock>) -> Self {
        match clock {
            Some(clock) => Self::Supplied { clock, origin: clock() },
            None if cfg!(all(target_family = "wasm", target_os = "unknown")) => Self::Missing,
            None => Self::System(Instant::now()),
        }
    }

    #[inline]
    pub fn read(&self) -> Duration {
        match self {
            Self::System(started) => started.elapsed(),
            Self::Supplied { clock, origin } => clock().saturating_sub(*origin),
            Self::Missing => Duration::ZERO,
        }
    }
}

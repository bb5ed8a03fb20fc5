//! Fills a table by searching backwards from the goals.

use std::fmt;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::{FARTHEST, Pattern, PatternTable, UNREACHABLE};
use crate::budget::Budget;
use crate::cost::{Cost, MoveCost};
use crate::monitor::{self, Monitor, OnProgress};
use crate::puzzle::{DenseIndex, has_unit_costs};
use crate::report::{Progress, Stats, StopReason};
use crate::storage::metered;
use crate::threads;

/// States go to the threads in slices that take about this long, so a budget is checked promptly.
const SLICE_TIME: Duration = Duration::from_millis(4);
/// Fewer states than this are not worth starting a thread for.
const MIN_SHARE: usize = 512;

/// Why a table was not built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The pattern lacks a method that the builder needs.
    #[error("the pattern's `{0}` returned None, but building a table needs it")]
    Missing(&'static str),
    /// The table and its working array would not fit the memory budget. Nothing was allocated.
    #[error("building the table needs {needed} bytes, but the budget has {available} left")]
    TooLarge {
        /// One byte for each abstract state, and one for each key.
        needed: usize,
        /// What was left of the budget.
        available: usize,
    },
    /// The budget ran out, or an index or key was out of range.
    #[error("building the table stopped: {0}")]
    Stopped(#[from] StopReason),
}

/// Builds [`PatternTable`]s. One budget covers all the tables that a builder makes.
#[must_use]
pub struct PatternBuilder<'c> {
    threads: usize,
    budget: Budget,
    on_progress: Option<OnProgress<'c>>,
    spent: Stats,
    table_bytes: usize,
}

impl fmt::Debug for PatternBuilder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut builder = f.debug_struct("PatternBuilder");
        builder.field("threads", &self.threads).field("budget", &self.budget);
        builder.finish_non_exhaustive()
    }
}

impl Default for PatternBuilder<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'c> PatternBuilder<'c> {
    /// A builder with one thread and no budget.
    pub fn new() -> Self {
        let (budget, spent) = Default::default();
        Self { threads: 1, budget, on_progress: None, spent, table_bytes: 0 }
    }

    /// Uses `count` threads; 0 means one for each core. The table is the same for any number.
    pub fn threads(self, count: usize) -> Self {
        Self { threads: threads::count(count), ..self }
    }

    /// Limits the work.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// As [`Search::on_progress`](crate::Search::on_progress). The lower bound that `callback`
    /// gets is the distance that the current table has reached.
    pub fn on_progress(self, callback: impl FnMut(&Progress) + 'c) -> Self {
        Self { on_progress: Some(monitor::on_progress(callback)), ..self }
    }

    /// Finds the distance to a goal from every state of `pattern`.
    pub fn build<A>(&mut self, pattern: A) -> Result<PatternTable<A>, BuildError>
    where
        A: Pattern<State: Send + Sync> + Sync,
    {
        let mut monitor = Monitor::new(&self.budget, None, self.on_progress.as_deref());
        monitor.resume(self.spent);
        monitor.reserve(self.table_bytes)?;
        let entries = fill(&pattern, self.threads, &mut monitor);
        self.spent = monitor.finish();
        let entries = entries?;
        self.table_bytes += entries.len();
        Ok(PatternTable { pattern, entries })
    }
}

/// Dijkstra's algorithm, with a list of waiting states for each distance.
fn fill<A>(pattern: &A, threads: usize, monitor: &mut Monitor) -> Result<Vec<u8>, BuildError>
where
    A: Pattern<State: Send + Sync> + Sync,
{
    let goals = pattern.goals().ok_or(BuildError::Missing("goals"))?;
    let distances = Distances::new(pattern, monitor)?;
    let mut waiting: Vec<Vec<A::State>> = (0..=FARTHEST).map(|_| Vec::new()).collect();
    for (round, goal) in goals.into_iter().enumerate() {
        monitor.poll_round(round)?;
        if distances.improve(&goal, 0)? {
            monitor.reserve(pattern.heap_bytes(&goal))?;
            metered::push(&mut waiting[0], goal, monitor)?;
        }
    }

    let mut slice_len = 1;
    for distance in 0..=FARTHEST {
        let layer = usize::from(distance);
        // Free moves add to the layer while it is being emptied.
        while !waiting[layer].is_empty() {
            monitor.prove(distance.into());
            let started = Instant::now();
            let kept = waiting[layer].len().saturating_sub(slice_len);
            for state in &waiting[layer][kept..] {
                monitor.expand()?;
                monitor.release(pattern.heap_bytes(state));
            }
            let batches =
                distances.relax_in_parallel(&waiting[layer][kept..], distance, threads)?;
            waiting[layer].truncate(kept);
            for (further, state) in batches.into_iter().flatten() {
                monitor.generate();
                monitor.reserve(pattern.heap_bytes(&state))?;
                metered::push(&mut waiting[usize::from(further)], state, monitor)?;
            }
            monitor.poll()?;
            slice_len = match started.elapsed() < SLICE_TIME {
                true if kept > 0 => slice_len * 2,
                true => slice_len,
                false => (slice_len - slice_len / 4).max(1),
            };
        }
        metered::free(std::mem::take(&mut waiting[layer]), monitor);
    }
    Ok(distances.by_key.into_iter().map(AtomicU8::into_inner).collect())
}

/// States whose distance has improved, each with the new one.
type Improved<S> = Vec<(u8, S)>;

/// The best distances yet. They only ever fall, so threads need agree on no order.
struct Distances<'a, A> {
    pattern: &'a A,
    by_state: Vec<AtomicU8>,
    by_key: Vec<AtomicU8>,
}

impl<'a, A: Pattern<State: Send + Sync> + Sync> Distances<'a, A> {
    fn new(pattern: &'a A, monitor: &mut Monitor) -> Result<Self, BuildError> {
        let sample = pattern.start();
        let states = pattern.dense_index(&sample).ok_or(BuildError::Missing("dense_index"))?.count;
        let keys = pattern.key(&sample).ok_or(BuildError::Missing("key"))?.count;
        pattern.predecessors(&sample).ok_or(BuildError::Missing("predecessors"))?;
        let (needed, available) = (states.saturating_add(keys), monitor.memory_left());
        if needed > available {
            return Err(BuildError::TooLarge { needed, available });
        }
        let mut unreached = |len| metered::filled(len, || AtomicU8::new(UNREACHABLE), monitor);
        Ok(Self { pattern, by_state: unreached(states)?, by_key: unreached(keys)? })
    }

    /// Lowers the distance of `state` to `distance`, and says whether that was an improvement.
    #[inline]
    fn improve(&self, state: &A::State, distance: u8) -> Result<bool, StopReason> {
        // Reading first spares most of the locked writes.
        let lower = |cell: &AtomicU8| {
            distance < cell.load(Relaxed) && distance < cell.fetch_min(distance, Relaxed)
        };
        let is_better = lower(cell(&self.by_state, self.pattern.dense_index(state))?);
        if is_better {
            lower(cell(&self.by_key, self.pattern.key(state))?);
        }
        Ok(is_better)
    }

    /// Improves the predecessors of `states`, which lie at `distance`.
    fn relax(&self, states: &[A::State], distance: u8) -> Result<Improved<A::State>, BuildError> {
        let mut improved = Vec::new();
        for state in states {
            let best = || cell(&self.by_state, self.pattern.dense_index(state));
            if !has_unit_costs(self.pattern) && best()?.load(Relaxed) < distance {
                continue;
            }
            let predecessors = self.pattern.predecessors(state);
            for (mv, before) in predecessors.ok_or(BuildError::Missing("predecessors"))? {
                let cost = self.pattern.cost(&before, &mv, state).get();
                let further = cost.saturating_add(distance.into()).min(Cost::from(FARTHEST)) as u8;
                if self.improve(&before, further)? {
                    improved.push((further, before));
                }
            }
        }
        Ok(improved)
    }

    fn relax_in_parallel(
        &self,
        states: &[A::State],
        distance: u8,
        threads: usize,
    ) -> Result<Vec<Improved<A::State>>, BuildError> {
        let shares = states.chunks(states.len().div_ceil(threads).max(MIN_SHARE));
        let mut batches: Vec<_> = shares.clone().map(|_| Ok(Vec::new())).collect();
        threads::for_each(
            shares.zip(&mut batches),
            threads,
            || true,
            |(share, batch), _| {
                *batch = self.relax(share, distance);
            },
        );
        batches.into_iter().collect()
    }
}

#[inline]
fn cell(cells: &[AtomicU8], at: Option<DenseIndex>) -> Result<&AtomicU8, StopReason> {
    at.and_then(|at| cells.get(at.index)).ok_or(StopReason::FaultyPuzzle)
}

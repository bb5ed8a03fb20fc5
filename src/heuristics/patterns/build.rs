//! Fills a table by searching backwards from the goals.

use std::fmt;
use std::sync::atomic::AtomicU8;

use super::{FARTHEST, Pattern, PatternTable, UNREACHABLE, queue, sweep};
use crate::model::{Cost, DenseIndex, MoveCost, StopReason};
use crate::run::{Budget, Monitor, OnProgress, Progress, Stats, threads};
use crate::storage::metered;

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
        /// One byte for each key, and a byte or three bits for each abstract state.
        needed: usize,
        /// What was left of the budget.
        available: usize,
    },
    /// The budget ran out, or an index or key was out of range or did not match its state.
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
        Self { on_progress: Some(crate::run::on_progress(callback)), ..self }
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

/// Sweeps the pattern if it can be, since that is quicker and takes far less memory.
fn fill<A>(pattern: &A, threads: usize, monitor: &mut Monitor) -> Result<Vec<u8>, BuildError>
where
    A: Pattern<State: Send + Sync> + Sync,
{
    let goals = pattern.goals().ok_or(BuildError::Missing("goals"))?;
    let sample = pattern.start();
    let states = pattern.dense_index(&sample).ok_or(BuildError::Missing("dense_index"))?;
    let keys = pattern.key(&sample).ok_or(BuildError::Missing("key"))?.count;
    pattern.predecessors(&sample).ok_or(BuildError::Missing("predecessors"))?;

    let can_sweep = pattern.state_at(states.index).is_some();
    let working = if can_sweep { sweep::working_bytes(states.count) } else { states.count };
    let (needed, available) = (working.saturating_add(keys), monitor.memory_left());
    if needed > available {
        return Err(BuildError::TooLarge { needed, available });
    }
    let entries = unreached(keys, monitor)?;
    if can_sweep {
        sweep::fill(pattern, goals, states.count, &entries, threads, monitor)?;
    } else {
        queue::fill(pattern, goals, states.count, &entries, threads, monitor)?;
    }
    Ok(entries.into_iter().map(AtomicU8::into_inner).collect())
}

/// A thread asks whether to go on once in this many states.
pub(super) const STATES_PER_POLL: usize = 32;

pub(super) fn unreached(len: usize, monitor: &mut Monitor) -> Result<Vec<AtomicU8>, StopReason> {
    metered::filled(len, || AtomicU8::new(UNREACHABLE), monitor)
}

/// The distance of a state that is one move of `cost` before a state at `distance`.
#[inline]
pub(super) fn further(distance: u8, cost: impl MoveCost) -> u8 {
    cost.get().saturating_add(distance.into()).min(Cost::from(FARTHEST)) as u8
}

#[inline]
pub(super) fn checked(at: Option<DenseIndex>, count: usize) -> Result<usize, StopReason> {
    at.map(|at| at.index).filter(|&index| index < count).ok_or(StopReason::FaultyPuzzle)
}

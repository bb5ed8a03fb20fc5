//! Fills a table by searching backwards from the goals.

use std::fmt;
use std::path::Path;
use std::sync::atomic::AtomicU8;

use super::filling::{BuildError, unreached};
use super::table::{Pattern, PatternTable, look_up};
use super::{queue, sweep};
use crate::engine::audit::Finding;
use crate::heuristics::file::{FileError, FileProblem};
use crate::heuristics::recipe::Recipe;
use crate::heuristics::survey::audit_way_back;
use crate::run::{Budget, Monitor, OnProgress, Progress, Stats, threads};
use crate::storage::BitLayer;

/// Builds [`PatternTable`]s. One budget covers all the tables that a builder makes.
///
/// A table that cannot fit the memory budget is refused before anything is allocated. An index
/// that two states share is refused when it is met, if it is among the 65,536 that are watched.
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
    #[inline]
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
        let mut monitor = Monitor::new(&self.budget, self.on_progress.as_deref());
        monitor.resume(self.spent);
        monitor.reserve(self.table_bytes)?;
        let entries = fill(&pattern, self.threads, &mut monitor);
        self.spent = monitor.finish();
        monitor.confirm()?;
        let entries = entries?;
        self.table_bytes += entries.len();
        Ok(PatternTable { pattern, entries })
    }

    /// [`build`](Self::build), for [`load_or_build`](crate::patterns::load_or_build).
    pub fn recipe<A>(
        &mut self,
        pattern: A,
    ) -> impl Recipe<Table = PatternTable<A>, Error = BuildError>
    where
        A: Pattern<State: Send + Sync> + Clone + Sync,
    {
        PatternRecipe { builder: self, pattern }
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
    let working = if can_sweep { BitLayer::sweep_bytes(states.count) } else { states.count };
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
    let entries = Vec::from_iter(entries.into_iter().map(AtomicU8::into_inner));
    if A::IS_AUDITED {
        let bound = |state: &A::State| look_up(pattern, &entries, state);
        audit_way_back(pattern, &[sample], &bound, states.count, monitor).map_err(|finding| {
            match finding {
                Finding::Fault(cause, _) => BuildError::Faulty(cause),
                Finding::Stopped(reason) => BuildError::Stopped(reason),
            }
        })?;
    }
    Ok(entries)
}

struct PatternRecipe<'b, 'c, A> {
    builder: &'b mut PatternBuilder<'c>,
    pattern: A,
}

impl<A: Pattern<State: Send + Sync> + Clone + Sync> Recipe for PatternRecipe<'_, '_, A> {
    type Table = PatternTable<A>;
    type Error = BuildError;

    fn build(&mut self) -> Result<Self::Table, BuildError> {
        self.builder.build(self.pattern.clone())
    }

    fn save(&self, table: &Self::Table, path: impl AsRef<Path>) -> Result<(), FileError> {
        table.save(path)
    }

    fn load(&self, path: impl AsRef<Path>) -> Result<Self::Table, FileError> {
        PatternTable::load(self.pattern.clone(), path)
    }

    fn load_bytes(&self, bytes: &[u8]) -> Result<Self::Table, FileProblem> {
        PatternTable::from_bytes(self.pattern.clone(), bytes)
    }
}

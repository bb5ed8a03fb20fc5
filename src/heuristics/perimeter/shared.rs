//! A perimeter's table as its user holds it.

use std::fmt;
use std::hash::Hash;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::Duration;

use super::stored;
use super::table::GoalDistances;
use crate::heuristics::file::FileError;
use crate::model::{Cost, Puzzle, StopReason};
use crate::run::Monitor;

/// The distances around a puzzle's goals, kept from one search to the next. See
/// [`Perimeter::with_table`](crate::Perimeter::with_table).
///
/// It is for one puzzle, from any start. Given other goals it begins again. So it does for another
/// [`start`](Puzzle::start) if it was built from [`predecessors`](Puzzle::predecessors), which may
/// depend on that: use [`start_at`](crate::Search::start_at). But it cannot tell if moves or costs
/// change, and would then give false proofs.
///
/// It counts against the memory budget of each search. A search holds it to the end, so other
/// searches wait, and its own callbacks may ask only for [`bytes`](Self::bytes).
pub struct PerimeterTable<S> {
    table: Mutex<GoalDistances<S>>,
    expected: usize,
    /// When it was last free.
    bytes: AtomicUsize,
}

impl<S> Default for PerimeterTable<S> {
    fn default() -> Self {
        Self { table: Mutex::default(), expected: 0, bytes: 0.into() }
    }
}

impl<S> fmt::Debug for PerimeterTable<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PerimeterTable").finish_non_exhaustive()
    }
}

impl<S> PerimeterTable<S> {
    /// An empty table, which grows in step with the searches that use it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says that about so many searches will use it, so that it grows sooner.
    #[must_use]
    pub fn expecting(self, searches: usize) -> Self {
        Self { expected: searches, ..self }
    }

    /// The memory that it takes, or took before the search that is using it.
    pub fn bytes(&self) -> usize {
        self.try_lock().map_or_else(|| self.bytes.load(Relaxed), |table| table.bytes())
    }

    /// Writes the outer layers, which are the costly ones, to `path`. `identity` names the puzzle.
    /// A table for a puzzle with costs has no such layers.
    ///
    /// The file appears whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>, identity: &str) -> Result<(), FileError> {
        let table = self.lock();
        stored::save(path.as_ref(), identity, table.fingerprint.unwrap_or(0), &table.outer)
    }

    /// Replaces the table with as many saved layers as fit in `max_bytes`, having verified them.
    pub fn load(
        &self,
        path: impl AsRef<Path>,
        identity: &str,
        max_bytes: usize,
    ) -> Result<(), FileError> {
        let (fingerprint, outer) = stored::load(path.as_ref(), identity, max_bytes)?;
        *self.lock() = GoalDistances::new(Some(fingerprint), outer);
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, GoalDistances<S>> {
        self.table.lock().unwrap_or_else(|poisoned| self.renew(poisoned))
    }

    fn try_lock(&self) -> Option<MutexGuard<'_, GoalDistances<S>>> {
        match self.table.try_lock() {
            Err(TryLockError::Poisoned(poisoned)) => Some(self.renew(poisoned)),
            tried => tried.ok(),
        }
    }

    /// A panic in the puzzle may have left the table half grown, so it begins again.
    fn renew<'t>(
        &self,
        poisoned: PoisonError<MutexGuard<'t, GoalDistances<S>>>,
    ) -> MutexGuard<'t, GoalDistances<S>> {
        let mut table = poisoned.into_inner();
        *table = GoalDistances::default();
        self.table.clear_poison();
        table
    }
}

impl<S: Clone + Eq + Hash> PerimeterTable<S> {
    /// The table, ready for one more search.
    pub(crate) fn open(
        &self,
        puzzle: &impl Puzzle<State = S>,
        monitor: &mut Monitor,
    ) -> Result<MutexGuard<'_, GoalDistances<S>>, StopReason> {
        let mut table = loop {
            match self.try_lock() {
                Some(table) => break table,
                None => monitor.poll().map(|()| std::thread::sleep(Duration::from_millis(1)))?,
            }
        };
        self.bytes.store(table.bytes(), Relaxed);
        table.open(puzzle, self.expected, monitor).map(|()| table)
    }

    /// What the table knows of `state` so far, as [`Puzzle::lower_bound`] would say it.
    pub fn lower_bound(&self, puzzle: &impl Puzzle<State = S>, state: &S) -> Option<Cost> {
        let table = self.lock();
        if table.is_open() { table.bound(puzzle, state, Cost::MAX) } else { Some(0) }
    }
}

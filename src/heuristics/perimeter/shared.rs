//! A perimeter's table as its user holds it.

use std::fmt;
use std::hash::Hash;
use std::ops::Deref;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::Duration;

use super::stored;
use super::table::GoalDistances;
use crate::heuristics::file::FileError;
use crate::heuristics::identity;
use crate::model::{Cost, Puzzle, StopReason};
use crate::run::Monitor;

/// The distances around a puzzle's goals, kept from one search to the next. See
/// [`Perimeter::with_table`](crate::Perimeter::with_table).
///
/// It serves one puzzle, from [any start](crate::Search::start_at), and holds on to it so that it
/// cannot be edited. `Held` is a reference or, for a table that is kept in a struct, a `Box` or an
/// `Arc`.
///
/// It counts against the memory budget of each search. A search holds it to the end, so other
/// searches wait, and its own callbacks may ask only for [`bytes`](Self::bytes).
pub struct PerimeterTable<Held: Deref<Target: Puzzle + Sized>> {
    puzzle: Held,
    pub(crate) distances: SharedDistances<<Held::Target as Puzzle>::State>,
}

/// All of a table but its puzzle.
pub(crate) struct SharedDistances<S> {
    table: Mutex<GoalDistances<S>>,
    pub expected: usize,
    pub audits: bool,
    /// When it was last free.
    bytes: AtomicUsize,
}

impl<Held: Deref<Target: Puzzle + Sized>> fmt::Debug for PerimeterTable<Held> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PerimeterTable").finish_non_exhaustive()
    }
}

impl<P: Puzzle, Held: Deref<Target = P>> PerimeterTable<Held> {
    /// An empty table for `puzzle`, which grows in step with the searches that use it.
    pub fn new(puzzle: Held) -> Self {
        let distances =
            SharedDistances { table: Mutex::default(), expected: 0, audits: true, bytes: 0.into() };
        Self { puzzle, distances }
    }

    /// The puzzle that it serves.
    pub fn puzzle(&self) -> &P {
        &self.puzzle
    }

    /// Says that about so many searches will use it, so that it grows sooner.
    #[must_use]
    pub fn expecting(mut self, searches: usize) -> Self {
        self.distances.expected = searches;
        self
    }

    /// As [`Search::without_audits`](crate::Search::without_audits), for its searches and for
    /// [`load`](Self::load). The identity of its file must then be the puzzle's whole definition.
    #[must_use]
    pub fn without_audits(mut self) -> Self {
        self.distances.audits = false;
        self
    }

    /// The memory that it takes, or took before the search that is using it.
    pub fn bytes(&self) -> usize {
        let distances = &self.distances;
        distances.try_lock().map_or_else(|| distances.bytes.load(Relaxed), |table| table.bytes())
    }

    /// How many of those bytes [`save`](Self::save) would write. It waits for a search that is using it.
    pub fn saved_bytes(&self) -> usize {
        self.distances.lock().outer.bytes()
    }

    /// What the table knows of `state` so far, as [`Puzzle::lower_bound`] would say it.
    pub fn lower_bound(&self, state: &P::State) -> Option<Cost> {
        let table = self.distances.lock();
        if table.is_open() { table.bound(self.puzzle(), state, Cost::MAX) } else { Some(0) }
    }

    /// Writes the outer layers, which are the costly ones, to `path`. `identity` names the puzzle,
    /// and may be [any `Hash`](identity::identity). A table for a puzzle with costs has no such
    /// layers.
    ///
    /// The file appears whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>, identity: impl Hash) -> Result<(), FileError> {
        let table = self.distances.lock();
        stored::save(
            path.as_ref(),
            &identity::identity(identity),
            table.fingerprint.unwrap_or(0),
            &table.outer,
        )
    }

    /// Replaces the table with as many saved layers as fit in `max_bytes`, having verified them.
    ///
    /// They are also tested against the puzzle, whole if they have up to about a million states. If
    /// it has changed, the table is left empty, and the next searches build it again.
    pub fn load(
        &self,
        path: impl AsRef<Path>,
        identity: impl Hash,
        max_bytes: usize,
    ) -> Result<(), FileError> {
        let (fingerprint, outer) =
            stored::load(path.as_ref(), &identity::identity(identity), max_bytes)?;
        let is_stale = self.distances.audits
            && !outer.filters.is_empty()
            && !stored::holds(self.puzzle(), &outer);
        *self.distances.lock() = if is_stale {
            GoalDistances::default()
        } else {
            GoalDistances::new(Some(fingerprint), outer)
        };
        Ok(())
    }
}

impl<S> SharedDistances<S> {
    /// The table, once no other search is using it.
    pub fn wait(
        &self,
        monitor: &mut Monitor,
    ) -> Result<MutexGuard<'_, GoalDistances<S>>, StopReason> {
        loop {
            if let Some(table) = self.try_lock() {
                self.bytes.store(table.bytes(), Relaxed);
                return Ok(table);
            }
            monitor.poll()?;
            std::thread::sleep(Duration::from_millis(1));
        }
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

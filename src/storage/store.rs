//! The states that a search has seen, each stored once.

use std::ops::Index;

use super::hints::prefetch;
use super::id_table::IdTable;
use super::{Id, hash, metered};
use crate::monitor::Monitor;
use crate::puzzle::Puzzle;
use crate::report::StopReason;

/// Beyond this, a dense array is likely to be mostly empty, and hashing is the safer bet.
const MAX_DENSE_BYTES: usize = 1 << 30;

/// A store that only says whether it has a state.
pub(crate) type StateSet<'p, P> = Store<'p, P, false>;
/// A store that also finds a state's id.
pub(crate) type StateIds<'p, P> = Store<'p, P, true>;

/// States in the order they were added, with a way to look them up.
///
/// With symmetry it keeps the first state added of each class, and finds it by any other.
pub(crate) struct Store<'p, P: Puzzle, const IDS: bool> {
    puzzle: &'p P,
    states: Vec<P::State>,
    lookup: Lookup,
}

enum Lookup {
    Hashed(IdTable),
    /// By dense index: `id + 1` in each cell if ids are wanted, or else one bit for each state.
    Dense {
        cells: Vec<u32>,
        count: usize,
    },
}

/// What a state is looked up by, worked out once so that it can be prefetched.
pub(crate) struct Key<S> {
    /// The hash or the dense index.
    code: u64,
    /// An id to try first, which spares the unpredictable branches of probing.
    guess: Id,
    representative: Option<S>,
}

impl<'p, P: Puzzle, const IDS: bool> Store<'p, P, IDS> {
    /// An empty store that hashes.
    pub fn hashed(puzzle: &'p P) -> Self {
        Self { puzzle, states: Vec::new(), lookup: Lookup::Hashed(IdTable::default()) }
    }

    /// An empty store for states like `sample`: dense if the puzzle and the budget allow.
    #[inline(always)]
    pub fn new(puzzle: &'p P, sample: &P::State, monitor: &mut Monitor) -> Self {
        let mut store = Self::hashed(puzzle);
        if let Some(count) = puzzle.dense_index(sample).map(|dense| dense.count) {
            let len = if IDS { count } else { count.div_ceil(32) };
            if len <= MAX_DENSE_BYTES.min(monitor.memory_left() / 2) / size_of::<u32>()
                && let Ok(cells) = metered::zeroed(len, monitor)
            {
                store.lookup = Lookup::Dense { cells, count };
            }
        }
        store
    }

    #[inline]
    pub fn puzzle(&self) -> &'p P {
        self.puzzle
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.states.len()
    }

    #[inline]
    pub fn states(&self) -> &[P::State] {
        &self.states
    }

    #[inline]
    pub fn key(&self, state: &P::State) -> Key<P::State> {
        let representative = self.puzzle.representative(state);
        let keyed = representative.as_ref().unwrap_or(state);
        let code = match self.lookup {
            Lookup::Hashed(_) => hash(keyed),
            Lookup::Dense { count, .. } => match self.puzzle.dense_index(keyed) {
                Some(dense) if dense.index < count => dense.index as u64,
                // No cell has this number, so `push` will refuse it.
                _ => usize::MAX as u64,
            },
        };
        Key { code, guess: 0, representative }
    }

    /// The cell of the dense array that `key` falls in.
    #[inline]
    fn cell(key: &Key<P::State>) -> usize {
        if IDS { key.code as usize } else { key.code as usize / 32 }
    }

    #[inline]
    fn bit(key: &Key<P::State>) -> u32 {
        1 << (key.code % 32)
    }

    #[inline]
    pub fn prefetch(&self, key: &Key<P::State>) {
        match &self.lookup {
            Lookup::Hashed(table) => table.prefetch(key.code),
            Lookup::Dense { cells, .. } => cells.get(Self::cell(key)).map_or((), prefetch),
        }
    }

    /// The second step after [`prefetch`](Self::prefetch): notes in each key the stored state that
    /// it most likely matches, and starts to load that.
    #[inline]
    pub fn guess_matches<'k>(&self, keys: impl Iterator<Item = &'k mut Key<P::State>>)
    where
        P::State: 'k,
    {
        if let Lookup::Hashed(table) = &self.lookup {
            for key in keys {
                key.guess = table.guess(key.code);
                if let Some(state) = self.states.get(key.guess as usize) {
                    prefetch(state);
                }
            }
        }
    }

    /// Whether `other` is `state`, whose key is `key`, or of its class.
    #[inline]
    fn is_same(&self, other: &P::State, state: &P::State, key: &Key<P::State>) -> bool {
        other == state
            || key.representative.is_some()
                && self.puzzle.representative(other) == key.representative
    }

    #[inline]
    pub fn contains(&self, state: &P::State, key: &Key<P::State>) -> bool {
        match &self.lookup {
            Lookup::Hashed(table) => {
                self.states.get(key.guess as usize) == Some(state)
                    || table.find(key.code, |id| self.is_same(&self[id], state, key)).is_some()
            }
            Lookup::Dense { cells, .. } => {
                let mask = if IDS { u32::MAX } else { Self::bit(key) };
                cells.get(Self::cell(key)).is_some_and(|cell| cell & mask != 0)
            }
        }
    }

    /// Adds a state that is absent. If memory is short, the store stays as it was.
    #[inline(always)]
    pub fn push(
        &mut self,
        state: P::State,
        key: &Key<P::State>,
        monitor: &mut Monitor,
    ) -> Result<Id, StopReason> {
        let len = self.states.len();
        let id = Id::try_from(len + 1).map_err(|_| StopReason::Memory)? - 1;
        if let Lookup::Hashed(table) = &mut self.lookup
            && table.is_crowded(len)
        {
            table.rebuild(len, hasher(self.puzzle, &self.states), monitor)?;
        }
        metered::make_room(&mut self.states, monitor)?;
        monitor.reserve(self.puzzle.heap_bytes(&state))?;
        self.link(id, key)?;
        self.states.push(state);
        Ok(id)
    }

    /// Gives the store's memory back to the budget.
    pub fn free(self, monitor: &mut Monitor) {
        monitor.release(self.states.iter().map(|state| self.puzzle.heap_bytes(state)).sum());
        metered::free(self.states, monitor);
        match self.lookup {
            Lookup::Hashed(table) => table.free(monitor),
            Lookup::Dense { cells, .. } => metered::free(cells, monitor),
        }
    }

    #[inline]
    fn link(&mut self, id: Id, key: &Key<P::State>) -> Result<(), StopReason> {
        match &mut self.lookup {
            Lookup::Hashed(table) => table.insert(key.code, id),
            Lookup::Dense { cells, .. } => {
                let cell = cells.get_mut(Self::cell(key)).ok_or(StopReason::FaultyPuzzle)?;
                *cell = if IDS { id + 1 } else { *cell | Self::bit(key) };
            }
        }
        Ok(())
    }
}

fn hasher<P: Puzzle>(puzzle: &P, states: &[P::State]) -> impl Fn(Id) -> u64 {
    move |id| {
        let state = &states[id as usize];
        hash(puzzle.representative(state).as_ref().unwrap_or(state))
    }
}

impl<P: Puzzle> StateSet<'_, P> {
    /// Drops the `count` oldest states, and numbers the rest from 0.
    pub fn forget(&mut self, count: usize, monitor: &mut Monitor) -> Result<(), StopReason> {
        for state in self.states.drain(..count) {
            monitor.release(self.puzzle.heap_bytes(&state));
        }
        match &mut self.lookup {
            Lookup::Hashed(table) => {
                table.rebuild(self.states.len(), hasher(self.puzzle, &self.states), monitor)
            }
            Lookup::Dense { .. } => Ok(()),
        }
    }
}

impl<P: Puzzle> StateIds<'_, P> {
    #[inline]
    pub fn find(&self, state: &P::State, key: &Key<P::State>) -> Option<Id> {
        match &self.lookup {
            Lookup::Hashed(table) => table.find(key.code, |id| self.is_same(&self[id], state, key)),
            Lookup::Dense { cells, .. } => cells.get(Self::cell(key))?.checked_sub(1),
        }
    }

    #[inline]
    pub fn id_of(&self, state: &P::State) -> Option<Id> {
        self.find(state, &self.key(state))
    }

    /// Removes the newest state.
    pub fn pop(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        self.unlink(self.states.len() as Id - 1, monitor)?;
        self.states.pop();
        Ok(())
    }

    /// Puts a state that is absent in the place of `id`. If memory is short, nothing changes.
    pub fn replace(
        &mut self,
        id: Id,
        state: P::State,
        key: &Key<P::State>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        monitor.reserve(self.puzzle.heap_bytes(&state))?;
        self.unlink(id, monitor)?;
        self.states[id as usize] = state;
        self.link(id, key)
    }

    fn unlink(&mut self, id: Id, monitor: &mut Monitor) -> Result<(), StopReason> {
        monitor.release(self.puzzle.heap_bytes(&self[id]));
        match self.lookup {
            Lookup::Hashed(ref mut table) => table.remove(id, hasher(self.puzzle, &self.states)),
            Lookup::Dense { .. } => {
                let cell = Self::cell(&self.key(&self[id]));
                if let Lookup::Dense { cells, .. } = &mut self.lookup {
                    *cells.get_mut(cell).ok_or(StopReason::FaultyPuzzle)? = 0;
                }
                Ok(())
            }
        }
    }
}

impl<P: Puzzle, const IDS: bool> Index<Id> for Store<'_, P, IDS> {
    type Output = P::State;

    #[inline]
    fn index(&self, id: Id) -> &P::State {
        &self.states[id as usize]
    }
}

//! The states that a search has seen, each stored once.

use std::borrow::Cow;
use std::hash::Hash;
use std::mem::needs_drop;
use std::ops;

use super::index::{Halves, Index, Key, Pausing};
use super::{Id, hash, metered};
use crate::model::{Puzzle, StopReason};
use crate::run::hardware::prefetch;
use crate::run::{Monitor, Stepped};

/// A store that only says whether it has a state.
pub(crate) type StateSet<S> = Store<S, false>;
/// A store that also finds a state's id.
pub(crate) type StateIds<S> = Store<S, true>;

/// Whether a copy of an `S` costs next to nothing.
pub(crate) const fn is_light<S>() -> bool {
    !needs_drop::<S>() && size_of::<S>() <= 64
}

/// States in the order they were added, with a way to look them up.
///
/// With symmetry it keeps the first state added of each class, and finds it by any other.
pub(crate) struct Store<S, const IDS: bool> {
    states: Vec<S>,
    /// States added while another was [lent](Self::lend).
    newcomers: Vec<S>,
    index: Index,
}

/// Adds to a store. The states before `new` may be borrowed elsewhere.
pub(crate) struct Adder<'s, S, const IDS: bool> {
    old: &'s [S],
    new: &'s mut Vec<S>,
    index: &'s mut Index,
}

impl<S, const IDS: bool> Default for Store<S, IDS> {
    #[inline]
    fn default() -> Self {
        Self { states: Vec::new(), newcomers: Vec::new(), index: Index::new() }
    }
}

impl<S, const IDS: bool> Store<S, IDS> {
    #[inline]
    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// State `id`, even if an error has kept it from being [settled](Self::settle).
    #[inline]
    pub fn settled_or_not(&self, id: Id) -> &S {
        Halves { old: &self.states, new: &self.newcomers }.get(id).expect("an id is a state's")
    }

    #[inline]
    pub fn states(&self) -> &[S] {
        &self.states
    }
}

impl<S: Clone + Eq + Hash, const IDS: bool> Store<S, IDS> {
    /// Whether to call [`make_room`](Self::make_room). If a search does not, adding a state does
    /// so later, but then cannot pause, nor take up the dense index.
    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.states.len() >= self.index.crowded_at
    }

    #[inline]
    pub fn is_growing(&self) -> bool {
        !self.index.unlinked.is_empty()
    }

    /// Grows the index. Keys made before this are stale.
    pub fn make_room(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        monitor.until_done(|monitor| self.grow(puzzle, monitor))
    }

    /// As [`make_room`](Self::make_room), a step at a time.
    #[cold]
    pub fn grow(&mut self, puzzle: &impl Puzzle<State = S>, monitor: &mut Monitor) -> Stepped<()> {
        if !self.is_growing() {
            let dense = self.states.first().and_then(|sample| puzzle.dense_index(sample));
            self.index.grow(self.states.len(), dense.map(|dense| dense.count), IDS, monitor)?;
        }
        self.index.relink(puzzle, Halves::whole(&self.states), IDS, Pausing::Allowed, monitor)?;
        Ok(self.index.unlinked.is_empty().then_some(()))
    }

    /// An empty store for states like `sample`.
    #[inline]
    pub fn for_states_like(
        puzzle: &impl Puzzle<State = S>,
        sample: Option<&S>,
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let mut store = Self::default();
        store.prepare_for(puzzle, sample, monitor).map(|()| store)
    }

    /// Makes an empty store ready for states like `sample`.
    #[inline]
    pub fn prepare_for(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        sample: Option<&S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let dense = sample.and_then(|sample| puzzle.dense_index(sample));
        self.index.grow(0, dense.map(|dense| dense.count), IDS, monitor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn key(&self, puzzle: &impl Puzzle<State = S>, state: &S) -> Key<S> {
        self.index.key(puzzle, state, IDS)
    }

    #[inline]
    pub fn prefetch(&self, key: &Key<S>) {
        self.index.prefetch(key.code, key.is_dense, IDS);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn find(&self, puzzle: &impl Puzzle<State = S>, state: &S, key: &Key<S>) -> Option<Id> {
        self.index.find(puzzle, state, key, IDS, |id| self.states.get(id as usize))
    }

    /// The second step after [`prefetch`](Self::prefetch): the id that `key` most likely matches,
    /// whose state it starts to load.
    #[inline]
    pub(super) fn guess(&self, key: &Key<S>) -> Id {
        let id = self.index.guess(key, IDS);
        prefetch(&self.states, id as usize);
        id
    }

    /// Whether the dense index or a [`guess`](Self::guess) shows that `state` is stored.
    #[inline(always)]
    pub(super) fn surely_has(&self, state: &S, key: &Key<S>, guess: Id) -> bool {
        if key.is_dense {
            return self.index.dense.get(key.code, IDS).is_some();
        }
        // A guess of 0 mostly means none, but comparing light states is quicker than asking.
        (is_light::<S>() || guess > 0) && self.states.get(guess as usize) == Some(state)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn adder(&mut self) -> Adder<'_, S, IDS> {
        Adder { old: &[], new: &mut self.states, index: &mut self.index }
    }

    /// A state and its parent, and a way to add successors while those are borrowed. Call
    /// [`settle`](Self::settle) after.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lend(&mut self, id: Id, parent: Id) -> (Cow<'_, S>, Cow<'_, S>, Adder<'_, S, IDS>) {
        // A copy frees the store at once. A heavy state is borrowed, and its successors wait apart.
        if is_light::<S>() {
            return (Cow::Owned(self[id].clone()), Cow::Owned(self[parent].clone()), self.adder());
        }
        let old = &self.states;
        let adder = Adder { old, new: &mut self.newcomers, index: &mut self.index };
        (Cow::Borrowed(&old[id as usize]), Cow::Borrowed(&old[parent as usize]), adder)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn settle(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        if !is_light::<S>() {
            metered::make_room_for(self.newcomers.len(), &mut self.states, monitor)?;
            self.states.append(&mut self.newcomers);
        }
        Ok(())
    }

    /// Adds `state` unless it is there. Returns its id if it is new.
    #[inline]
    pub fn insert(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: S,
        monitor: &mut Monitor,
    ) -> Result<Option<Id>, StopReason> {
        let key = self.key(puzzle, &state);
        match self.find(puzzle, &state, &key) {
            Some(_) => Ok(None),
            None => self.adder().push(puzzle, state, &key, monitor).map(Some),
        }
    }

    /// Gives the index's memory back to the budget. After this, no state can be looked up.
    pub fn drop_index(&mut self, monitor: &mut Monitor) {
        std::mem::replace(&mut self.index, Index::new()).free(monitor);
    }

    /// Gives the store's memory back to the budget.
    pub fn free(mut self, puzzle: &impl Puzzle<State = S>, monitor: &mut Monitor) {
        self.drop_index(monitor);
        monitor.release(self.states.iter().map(|state| puzzle.heap_bytes(state)).sum());
        metered::free(self.states, monitor);
        metered::free(self.newcomers, monitor);
    }
}

impl<S: Clone + Eq + Hash, const IDS: bool> Adder<'_, S, IDS> {
    /// For a function that is not inlined. A reference would keep this one out of the registers.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Adder<'_, S, IDS> {
        Adder { old: self.old, new: self.new, index: self.index }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn key(&self, puzzle: &impl Puzzle<State = S>, state: &S) -> Key<S> {
        self.index.key(puzzle, state, IDS)
    }

    #[inline]
    pub fn prefetch(&self, key: &Key<S>) {
        self.index.prefetch(key.code, key.is_dense, IDS);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn find(&self, puzzle: &impl Puzzle<State = S>, state: &S, key: &Key<S>) -> Option<Id> {
        self.index.find(puzzle, state, key, IDS, |id| self.states().get(id))
    }

    /// False if a hash that is kept shows that `key` is not for `id`, which spares comparing states.
    #[inline(always)]
    pub fn may_be(&self, id: Id, key: &Key<S>) -> bool {
        !self.index.keeps_hashes(key)
            || self.index.hashes.get(id as usize) == Some(&(key.code as u32))
    }

    /// Whether `state` was found as `id` only because it has the dense index of another state.
    #[inline(always)]
    pub fn is_mistaken(&self, id: Id, state: &S, key: &Key<S>) -> bool {
        key.is_dense && key.representative.is_none() && self.states().get(id) != Some(state)
    }

    #[inline(always)]
    fn states(&self) -> Halves<'_, S> {
        Halves { old: self.old, new: self.new }
    }

    /// The id that `key` most likely matches, whose state it starts to load.
    #[inline]
    pub fn guess(&self, key: &Key<S>) -> Id {
        let id = self.index.guess(key, IDS);
        prefetch(self.new, id as usize);
        id
    }

    /// Adds a state that is absent. If memory is short, the store stays as it was.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: S,
        key: &Key<S>,
        monitor: &mut Monitor,
    ) -> Result<Id, StopReason> {
        let len = self.states().len();
        if len >= self.index.full_at {
            grow_at_once(
                puzzle,
                Halves { old: self.old, new: self.new },
                self.index,
                IDS,
                monitor,
            )?;
        }
        // Every allocation comes before the first change, so that a refusal leaves the store whole.
        if self.index.keeps_hashes(key) {
            metered::make_room(&mut self.index.hashes, monitor)?;
        }
        metered::make_room(self.new, monitor)?;
        monitor.reserve(puzzle.heap_bytes(&state))?;
        self.new.push(state);
        if self.index.keeps_hashes(key) {
            self.index.hashes.push(key.code as u32);
        }
        self.index
            .link(len as Id, key.code, key.is_dense, IDS)
            .map_err(|cause| monitor.blame(cause))?;
        Ok(len as Id)
    }
}

#[cold]
fn grow_at_once<P: Puzzle>(
    puzzle: &P,
    states: Halves<P::State>,
    index: &mut Index,
    ids: bool,
    monitor: &mut Monitor,
) -> Result<(), StopReason> {
    let len = states.len();
    if len >= Id::MAX as usize {
        return Err(StopReason::Memory);
    }
    index.grow(len, None, ids, monitor)?;
    index.relink(puzzle, states, ids, Pausing::Never, monitor)
}

impl<S: Clone + Eq + Hash> StateSet<S> {
    /// Drops the `count` oldest states, and numbers the rest from 0.
    pub fn forget(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        count: usize,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let len = self.len();
        monitor.release(self.states.drain(..count).map(|state| puzzle.heap_bytes(&state)).sum());
        self.index.hashes.drain(..count.min(self.index.hashes.len()));
        // As many are likely to come again.
        self.index.grow(len, None, false, monitor)?;
        self.index.unlinked.end = self.index.unlinked.end.min(self.len() as Id);
        self.index.relink(puzzle, Halves::whole(&self.states), false, Pausing::Never, monitor)
    }
}

impl<S: Clone + Eq + Hash> StateIds<S> {
    /// The id of `state` or of its class, even if growth was cut short.
    #[inline]
    pub fn id_of(&self, puzzle: &impl Puzzle<State = S>, state: &S) -> Option<Id> {
        let key = self.key(puzzle, state);
        let class = key.representative.as_ref().unwrap_or(state);
        let is_same =
            |&id: &Id| puzzle.representative(&self[id]).as_ref().unwrap_or(&self[id]) == class;
        self.find(puzzle, state, &key).or_else(|| self.index.unlinked.clone().find(is_same))
    }

    /// Empties the store, and keeps its dense array and its room for states.
    #[inline]
    pub fn clear(&mut self) {
        let mut dense = std::mem::take(&mut self.index.dense);
        dense.clear(self.states.len() + self.newcomers.len());
        self.index = Index { dense, ..Index::new() };
        self.states.clear();
        self.newcomers.clear();
    }

    /// Gives up the room for states of an empty store.
    pub fn shrink(&mut self) {
        (self.states, self.newcomers) = Default::default();
    }

    /// Makes an empty store use a dense array for `count` indexes from its first state on, if that
    /// takes no more than `bytes`. One that it has kept will do.
    #[inline]
    pub fn index_densely(&mut self, bytes: usize, count: usize, monitor: &mut Monitor) {
        self.index.reuse_dense(bytes, count, monitor);
    }

    /// Removes the newest state.
    pub fn pop(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        self.unlink(puzzle, self.states.len() as Id - 1, monitor)?;
        self.states.pop();
        self.index.hashes.pop();
        Ok(())
    }

    /// Puts a state that is absent in the place of `id`. If memory is short, nothing changes.
    pub fn replace(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        id: Id,
        state: S,
        key: &Key<S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        monitor.reserve(puzzle.heap_bytes(&state))?;
        self.unlink(puzzle, id, monitor)?;
        self.states[id as usize] = state;
        if let Some(hash) = self.index.hashes.get_mut(id as usize) {
            *hash = key.code as u32;
        }
        self.index.link(id, key.code, key.is_dense, true).map_err(|cause| monitor.blame(cause))
    }

    fn unlink(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        id: Id,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        monitor.release(puzzle.heap_bytes(&self[id]));
        if self.index.dense.is_in_use() {
            let code = self.key(puzzle, &self[id]).code;
            return self.index.dense.remove(code).map_err(|cause| monitor.blame(cause));
        }
        let Self { states, index: Index { table, hashes, .. }, .. } = self;
        let hash_of = |id: Id| match (hashes.get(id as usize), &states[id as usize]) {
            (Some(&kept), _) => kept,
            (None, state) => hash(puzzle.representative(state).as_ref().unwrap_or(state)),
        };
        table.remove(id, hash_of).map_err(|cause| monitor.blame(cause))
    }
}

impl<S, const IDS: bool> ops::Index<Id> for Store<S, IDS> {
    type Output = S;

    #[inline]
    fn index(&self, id: Id) -> &S {
        &self.states[id as usize]
    }
}

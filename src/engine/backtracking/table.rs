//! The states on the path, and what is known of those that have been searched.
//!
//! If no move below a state was refused for leading to it or above it, the path had no part in its
//! worth, which is *final*. Otherwise the state is on a cycle, and only one thing is worth knowing:
//! that it was *dead*, with every way to a goal blocked by the path. It stays dead while the search
//! backs out of other dead states, since those open no way to a goal. Backing out of a live one
//! forgets them all, by their stamps. So the time between two solutions is polynomial.
//!
//! Losing an entry costs time and nothing else. A path may pass through two mirror images, so the
//! table takes no notice of symmetry.

use std::hash::Hash;
use std::ops;

use crate::model::{Puzzle, StopReason, plain};
use crate::run::Monitor;
use crate::storage::{Id, Key, StateIds, hash, metered};

/// What the entries may take if there is no memory budget.
pub(crate) const DEFAULT_BYTES: usize = 1 << 30;
/// About what the index takes for each.
const INDEX_BYTES: usize = 16;

/// Numbers the visits to states, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stamp(u64);

impl Stamp {
    /// Later than any visit.
    pub const NEVER: Self = Self(u64::MAX);
}

/// The last visit to a state.
#[derive(Clone, Copy)]
pub(super) struct Entry<Score, W> {
    pub is_on_path: bool,
    /// `NEVER` once its worth is final.
    pub stamp: Stamp,
    /// Of the path that reached it.
    pub score: Score,
    /// These two are set when it leaves the path.
    pub worth: W,
    pub work: u32,
}

pub(super) struct Table<S, Score, W> {
    states: StateIds<S>,
    /// By id.
    entries: Vec<Entry<Score, W>>,
    now: Stamp,
    /// A worth of this stamp or an earlier one no longer holds.
    forgotten: Stamp,
    /// What the states own.
    heap_bytes: usize,
    /// Where the search for an entry to replace goes on.
    hand: usize,
}

impl<S: Clone + Eq + Hash, Score, W> Table<S, Score, W> {
    const ENTRY_BYTES: usize = size_of::<S>() + size_of::<Entry<Score, W>>() + INDEX_BYTES;

    pub fn new() -> Self {
        let (states, entries) = Default::default();
        Self { states, entries, now: Stamp(0), forgotten: Stamp(0), heap_bytes: 0, hand: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub fn state(&self, id: Id) -> &S {
        &self.states[id]
    }

    /// Grows the index if it is crowded, which may take several turns.
    #[inline(always)]
    pub fn has_room(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        Ok(!self.states.is_crowded() || self.states.grow(&plain(puzzle), monitor)?.is_some())
    }

    /// The hash of a state that is soon to be looked up, whose slot it starts to load.
    #[inline(always)]
    pub fn prefetch(&self, state: &S) -> u32 {
        let hash = hash(state);
        self.states.prefetch(&Key::hashed(hash));
        hash
    }

    #[inline(always)]
    pub fn find(&self, puzzle: &impl Puzzle<State = S>, state: &S, hash: u32) -> Option<Id> {
        self.states.find(&plain(puzzle), state, &Key::hashed(hash))
    }

    /// Whether the worth of a state that has left the path still holds.
    #[inline(always)]
    pub fn remembers(&self, id: Id) -> bool {
        self[id].stamp > self.forgotten
    }

    /// Forgets every worth so far that is not final, and those of the states on the path.
    #[inline(always)]
    pub fn forget_cycles(&mut self) {
        self.forgotten = self.now;
    }

    /// The entry for a state that joins the path now.
    #[inline(always)]
    pub fn new_entry(&mut self, score: Score, worth: W) -> Entry<Score, W> {
        self.now.0 += 1;
        Entry { is_on_path: true, stamp: self.now, score, worth, work: 0 }
    }

    /// Adds a state that is absent, while `depth` others are on the path. A full table replaces one
    /// that is not.
    #[inline(always)]
    pub fn insert(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        (state, hash): (S, u32),
        entry: Entry<Score, W>,
        depth: usize,
        monitor: &mut Monitor,
    ) -> Result<Id, StopReason> {
        let (puzzle, key) = (&plain(puzzle), &Key::hashed(hash));
        self.heap_bytes += puzzle.heap_bytes(&state);
        if self.exceeds(Self::share(monitor), depth) && !self.is_overfull(depth, monitor) {
            let victim = self.next_off_the_path();
            self.discount(puzzle, victim);
            self[victim] = entry;
            return self.states.replace(puzzle, victim, state, key, monitor).map(|()| victim);
        }
        metered::push(&mut self.entries, entry, monitor)?;
        self.states.adder().push(puzzle, state, key, monitor)
    }

    #[inline(always)]
    pub fn is_newest(&self, id: Id) -> bool {
        id as usize + 1 == self.len()
    }

    pub fn remove_newest(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        self.entries.pop();
        self.discount(puzzle, self.len() as Id);
        self.states.pop(&plain(puzzle), monitor)
    }

    /// An array that doubles takes three times its size for a moment, and the path needs room too.
    #[inline]
    fn share(monitor: &Monitor) -> usize {
        if monitor.has_memory_limit() { monitor.memory_limit() / 4 } else { DEFAULT_BYTES }
    }

    /// Whether new states own so much more than those they have replaced that no more may stay.
    #[inline]
    pub fn is_overfull(&self, depth: usize, monitor: &Monitor) -> bool {
        self.heap_bytes > 0 && self.exceeds(Self::share(monitor) / 4 * 5, depth)
    }

    /// A path of `depth` states may always have as many again beside it, so the hand soon comes to one.
    #[inline]
    fn exceeds(&self, bytes: usize, depth: usize) -> bool {
        self.len() > 2 * depth && self.len() * Self::ENTRY_BYTES + self.heap_bytes >= bytes
    }

    /// The entry that has stood longest, since a search mostly meets again what it met last.
    fn next_off_the_path(&mut self) -> Id {
        loop {
            self.hand = (self.hand + 1) % self.len();
            if !self.entries[self.hand].is_on_path {
                return self.hand as Id;
            }
        }
    }

    #[inline]
    fn discount(&mut self, puzzle: &impl Puzzle<State = S>, id: Id) {
        self.heap_bytes = self.heap_bytes.saturating_sub(puzzle.heap_bytes(&self.states[id]));
    }
}

impl<S, Score, W> ops::Index<Id> for Table<S, Score, W> {
    type Output = Entry<Score, W>;

    #[inline(always)]
    fn index(&self, id: Id) -> &Entry<Score, W> {
        &self.entries[id as usize]
    }
}

impl<S, Score, W> ops::IndexMut<Id> for Table<S, Score, W> {
    #[inline(always)]
    fn index_mut(&mut self, id: Id) -> &mut Entry<Score, W> {
        &mut self.entries[id as usize]
    }
}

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

use crate::model::{Puzzle, StopReason, plain};
use crate::run::Monitor;
use crate::storage::{Id, Key, StateIds, hash, metered};

/// What the entries may take if there is no memory budget.
const DEFAULT_BYTES: usize = 1 << 30;
/// About what the index takes for each.
const INDEX_BYTES: usize = 16;

/// Numbers the visits to states, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stamp(u64);

impl Stamp {
    /// Later than any visit.
    pub const NEVER: Self = Self(u64::MAX);
}

#[derive(Clone, Copy)]
pub(super) enum Known<Score, W> {
    Nothing,
    OnPath(Stamp),
    Searched(Memo<Score, W>),
}

/// What a search below a state has found.
#[derive(Clone, Copy)]
pub(super) struct Memo<Score, W> {
    pub worth: W,
    /// Of the path that had reached it.
    pub score: Score,
    pub work: u32,
    /// That of its visit if it is on a cycle, or `NEVER` if its worth is final.
    pub stamp: Stamp,
}

/// Where a state is in the table, or would go.
pub(super) enum Place<S> {
    Taken(Id),
    Vacant(Key<S>),
}

pub(super) struct Table<S, Score, W> {
    states: StateIds<S>,
    /// By id.
    known: Vec<Known<Score, W>>,
    now: Stamp,
    /// Memos of this stamp or an earlier one no longer hold.
    forgotten: Stamp,
    /// What the states own.
    heap_bytes: usize,
    /// Where the search for an entry to replace goes on.
    hand: usize,
}

impl<S: Clone + Eq + Hash, Score: Copy, W: Copy> Table<S, Score, W> {
    const ENTRY_BYTES: usize = size_of::<S>() + size_of::<Known<Score, W>>() + INDEX_BYTES;

    pub fn new() -> Self {
        let (states, known) = Default::default();
        Self { states, known, now: Stamp(0), forgotten: Stamp(0), heap_bytes: 0, hand: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.known.len()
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
    pub fn expect(&self, state: &S) -> u32 {
        let hash = hash(state);
        self.states.prefetch(&Key::hashed(hash));
        hash
    }

    #[inline(always)]
    pub fn look_up(
        &self,
        puzzle: &impl Puzzle<State = S>,
        state: &S,
        hash: u32,
    ) -> (Place<S>, Known<Score, W>) {
        let key = Key::hashed(hash);
        let Some(id) = self.states.find(&plain(puzzle), state, &key) else {
            return (Place::Vacant(key), Known::Nothing);
        };
        match self.known[id as usize] {
            Known::Searched(memo) if memo.stamp <= self.forgotten => {
                (Place::Taken(id), Known::Nothing)
            }
            known => (Place::Taken(id), known),
        }
    }

    /// Puts `state` at the end of a path that has `depth` states so far.
    #[inline(always)]
    pub fn enter(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: S,
        place: Place<S>,
        depth: usize,
        monitor: &mut Monitor,
    ) -> Result<(Id, Stamp), StopReason> {
        let id = match place {
            Place::Taken(id) => id,
            Place::Vacant(key) => self.insert(&plain(puzzle), state, &key, depth, monitor)?,
        };
        self.now.0 += 1;
        self.known[id as usize] = Known::OnPath(self.now);
        Ok((id, self.now))
    }

    /// Takes a state off the path, and remembers what can be.
    #[inline(always)]
    pub fn leave(&mut self, id: Id, memo: Memo<Score, W>) {
        self.known[id as usize] = Known::Searched(memo);
    }

    /// Forgets every worth so far that is not final, and those of the states on the path.
    #[inline(always)]
    pub fn forget_cycles(&mut self) {
        self.forgotten = self.now;
    }

    #[inline(always)]
    pub fn is_newest(&self, id: Id) -> bool {
        id as usize + 1 == self.len()
    }

    /// Takes the newest state off the path, and out of the table.
    pub fn remove_newest(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        self.known.pop();
        self.discount(puzzle, self.len() as Id);
        self.states.pop(&plain(puzzle), monitor)
    }

    fn insert(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: S,
        key: &Key<S>,
        depth: usize,
        monitor: &mut Monitor,
    ) -> Result<Id, StopReason> {
        self.heap_bytes += puzzle.heap_bytes(&state);
        // With most entries off the path, the hand soon comes to one of those.
        if self.is_full(monitor) && self.len() > 2 * depth {
            let victim = self.next_off_the_path();
            self.discount(puzzle, victim);
            return self.states.replace(puzzle, victim, state, key, monitor).map(|()| victim);
        }
        metered::push(&mut self.known, Known::Nothing, monitor)?;
        self.states.adder().push(puzzle, state, key, monitor)
    }

    /// An array that doubles takes three times its size for a moment, and the path needs room too.
    #[inline]
    fn is_full(&self, monitor: &Monitor) -> bool {
        let most =
            if monitor.has_memory_limit() { monitor.memory_limit() / 4 } else { DEFAULT_BYTES };
        self.len() * Self::ENTRY_BYTES + self.heap_bytes >= most
    }

    /// The entry that has stood longest, since a search mostly meets again what it met last.
    fn next_off_the_path(&mut self) -> Id {
        loop {
            self.hand = (self.hand + 1) % self.len();
            if !matches!(self.known[self.hand], Known::OnPath(_)) {
                return self.hand as Id;
            }
        }
    }

    #[inline]
    fn discount(&mut self, puzzle: &impl Puzzle<State = S>, id: Id) {
        self.heap_bytes = self.heap_bytes.saturating_sub(puzzle.heap_bytes(&self.states[id]));
    }
}

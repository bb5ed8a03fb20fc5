//! States that wait to be looked up together.
//!
//! In a large store a lookup misses the cache twice: for its slot, and for the state that the slot
//! leads to. So each step is taken for a whole batch before the next, and the misses overlap. Each
//! is a short loop with no branch that is hard to predict.

use std::hash::Hash;

use super::{Id, Key, Store, metered};
use crate::model::{Puzzle, StopReason};
use crate::run::Monitor;

/// How many states wait together. A place among them fits in a byte.
const SIZE: usize = 256;

/// States in the order that they came, each after the id of its parent.
pub(crate) struct Batch<S> {
    waiting: Vec<(Id, S)>,
    keys: Vec<Key<S>>,
}

impl<S> Default for Batch<S> {
    #[inline]
    fn default() -> Self {
        Self { waiting: Vec::new(), keys: Vec::new() }
    }
}

impl<S: Clone + Eq + Hash> Batch<S> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    /// A new batch has no room, so it is full until it is [cleared](Self::clear).
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.len() >= self.waiting.capacity().min(SIZE)
    }

    /// Adds `state` to a batch that is not full, if it `is_wanted`.
    #[inline(always)]
    pub fn push_if(&mut self, is_wanted: bool, parent: Id, state: S) {
        // Taking it back needs no branch.
        let len = self.len() + usize::from(is_wanted);
        self.waiting.push((parent, state));
        self.waiting.truncate(len);
    }

    /// The states that `store` may lack, in order, with their parents and keys. A few of them may be
    /// stored after all, or come twice. [`clear`](Self::clear) must follow, to drop the others.
    #[inline(always)]
    pub fn sift<const IDS: bool, P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        store: &Store<S, IDS>,
        monitor: &mut Monitor,
    ) -> Result<impl Iterator<Item = (Id, S, &Key<S>)> + use<'_, S, IDS, P>, StopReason> {
        let Self { waiting, keys } = self;
        // With the first at the end, taking a state out moves none that is still to come.
        waiting.reverse();

        // 1. Work out each key, and start to load its slot.
        keys.clear();
        metered::make_room_for(waiting.len(), keys, monitor)?;
        keys.extend(waiting.iter().map(|(_, state)| {
            let key = store.key(puzzle, state);
            store.prefetch(&key);
            key
        }));

        // 2. Read each slot, and start to load the state that it leads to.
        let mut guesses = [0; SIZE];
        guesses.iter_mut().zip(&*keys).for_each(|(guess, key)| *guess = store.guess(key));

        // 3. Compare, and note where the others are. `% SIZE` only spares a bounds check.
        let (mut places, mut count) = ([0; SIZE], 0);
        for (place, ((_, state), key)) in waiting.iter().zip(&*keys).enumerate() {
            // Each place is written, and the next overwrites it unless it counts.
            places[count % SIZE] = place as u8;
            count += usize::from(!store.surely_has(state, key, guesses[place % SIZE]));
        }
        let keys = &keys[..];
        Ok((0..count).rev().map(move |nth| {
            let place = usize::from(places[nth % SIZE]);
            let (parent, state) = waiting.swap_remove(place);
            (parent, state, &keys[place])
        }))
    }

    /// Drops the states that are left, and makes room for the next.
    #[inline]
    pub fn clear(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        self.waiting.clear();
        if self.waiting.capacity() == 0 {
            self.waiting = metered::with_capacity(SIZE, monitor)?;
        }
        Ok(())
    }

    /// Gives its memory back to the budget.
    pub fn free(self, monitor: &mut Monitor) {
        metered::free(self.waiting, monitor);
        metered::free(self.keys, monitor);
    }
}

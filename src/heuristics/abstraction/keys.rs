//! The keys that have been met while a table is built, each whole, with its contexts and level.
//!
//! A search's store would take two cache misses for a key where this takes one. And keys lie in
//! order of their hashes, so growing and packing sweep through memory.

use std::num::NonZeroU32;

use crate::model::StopReason;
use crate::run::Monitor;
use crate::storage::{metered, prefetch};

/// The place of a distance among those that occur.
pub(super) type Level = u32;

/// A sweep of this many slots takes a few milliseconds. A longer one looks out for a cancellation.
const QUICK_SLOTS: usize = 1 << 18;

/// A key, with up to 32 of its contexts.
struct Entry<K> {
    key: K,
    /// What gives it its place. It tells the entries of one key apart.
    code: u32,
    /// A bit for each context that it has been met in.
    contexts: NonZeroU32,
    /// Where it was first met.
    level: Level,
}

/// A key's hash, and the number of a context.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct HashedKey {
    pub hash: u64,
    pub context: u32,
}

impl HashedKey {
    #[inline(always)]
    fn code(self) -> u32 {
        const ODD: u32 = 0x9e37_79b9;
        ((self.hash >> 32) as u32).wrapping_add((self.context / u32::BITS).wrapping_mul(ODD))
    }
}

/// What was new about a key in a context.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum News {
    Nothing,
    Context,
    Entry,
}

/// Open addressing with linear probing, at most three quarters full.
pub(super) struct Keys<K> {
    slots: Vec<Option<Entry<K>>>,
    len: usize,
}

impl<K> Default for Keys<K> {
    fn default() -> Self {
        Self { slots: Vec::new(), len: 0 }
    }
}

impl<K: Eq> Keys<K> {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn home(&self, code: u32) -> usize {
        ((u64::from(code) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, hashed: HashedKey) {
        prefetch(&self.slots, self.home(hashed.code()));
    }

    /// The slot that has `key`, or the empty one where it belongs.
    #[inline(always)]
    fn slot(&mut self, key: &K, code: u32) -> &mut Option<Entry<K>> {
        let mut place = self.home(code);
        while self.slots[place]
            .as_ref()
            .is_some_and(|entry| entry.code != code || entry.key != *key)
        {
            place = if place + 1 == self.slots.len() { 0 } else { place + 1 };
        }
        &mut self.slots[place]
    }

    /// Notes that `key` has been met at `level`. There must be room.
    #[inline(always)]
    pub fn meet(&mut self, key: K, hashed: HashedKey, level: Level) -> News {
        let bit = NonZeroU32::new(1 << (hashed.context % u32::BITS)).unwrap_or(NonZeroU32::MIN);
        match self.slot(&key, hashed.code()) {
            Some(entry) if entry.contexts | bit == entry.contexts => News::Nothing,
            Some(entry) => {
                entry.contexts |= bit;
                News::Context
            }
            empty => {
                *empty = Some(Entry { key, code: hashed.code(), contexts: bit, level });
                self.len += 1;
                News::Entry
            }
        }
    }

    /// Makes room for `count` more keys, and for as many as `expected` if the budget allows.
    pub fn make_room(
        &mut self,
        count: usize,
        expected: usize,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let holds = |slots: usize, keys: usize| keys <= slots / 4 * 3;
        if holds(self.slots.len(), self.len + count) {
            return Ok(());
        }
        let affordable = monitor.memory_left() / 4 * 3 / size_of::<Option<Entry<K>>>();
        let wanted = (self.len + count).saturating_mul(3).max(expected.saturating_mul(2)).max(4);
        let slots = wanted.min(affordable).min(u32::MAX as usize);
        if !holds(slots, self.len + self.len / 8 + count) {
            return Err(StopReason::Memory);
        }
        let mut old = std::mem::replace(&mut self.slots, metered::filled(slots, || None, monitor)?);
        for (place, entry) in old.drain(..).enumerate() {
            self.heed_cancellation(place, monitor)?;
            let Some(entry) = entry else { continue };
            let slot = self.slot(&entry.key, entry.code);
            *slot = Some(entry);
        }
        metered::free(old, monitor);
        Ok(())
    }

    /// Call this in each `round` of a sweep. It fails if there are many keys and the build is cancelled.
    /// Some may have been lost by then, so no table must be made of the rest.
    #[inline]
    pub fn heed_cancellation(&self, round: usize, monitor: &Monitor) -> Result<(), StopReason> {
        if round.is_multiple_of(1 << 12) && self.slots.len() > QUICK_SLOTS {
            monitor.confirm()
        } else {
            Ok(())
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, Level)> + Clone {
        self.slots.iter().flatten().map(|entry| (&entry.key, entry.level))
    }
}

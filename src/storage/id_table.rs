//! A hash table of state ids. The states themselves live elsewhere.

use super::hints::prefetch;
use super::{Id, metered};
use crate::monitor::Monitor;
use crate::report::StopReason;

const EMPTY: u32 = 0;
const MIN_SLOTS: usize = 32;

/// Open addressing with linear probing, at four bytes a slot.
///
/// A table of 2^k slots needs only k bits for `id + 1`. The other bits of a slot hold part of the
/// hash, so a probe rarely has to look at the wrong state. It is written out here because no
/// general-purpose table lets a caller prefetch a slot, or grow without a second copy.
#[derive(Default)]
pub(super) struct IdTable {
    slots: Vec<u32>,
    /// One less than the number of slots; also the bits of a slot that hold the id.
    mask: u32,
}

/// How many slots hold `len` ids with room for one more, if 32-bit ids are enough.
fn slots_for(len: usize) -> Option<usize> {
    let slots = (len / 5 + 1).checked_mul(8)?.checked_next_power_of_two()?.max(MIN_SLOTS);
    u32::try_from(slots - 1).ok().map(|_| slots)
}

impl IdTable {
    /// Whether one more id than `len` would make probes too long.
    #[inline]
    pub fn is_crowded(&self, len: usize) -> bool {
        len >= self.slots.len() / 8 * 5
    }

    /// Where probing begins: at a multiple of four, so that the first four share a cache line.
    #[inline]
    fn home(&self, hash: u64) -> u32 {
        (hash >> 32) as u32 & self.mask & !3
    }

    #[inline]
    fn after(&self, position: u32) -> u32 {
        position.wrapping_add(1) & self.mask
    }

    #[inline]
    fn tag(&self, hash: u64) -> u32 {
        hash as u32 & !self.mask
    }

    #[inline]
    pub fn prefetch(&self, hash: u64) {
        if let Some(slot) = self.slots.get(self.home(hash) as usize) {
            prefetch(slot);
        }
    }

    /// The id that [`find`](Self::find) would likely give, found without branching on the slots.
    /// If there is none it is small, so that looking at that state costs no cache miss.
    #[inline]
    pub fn guess(&self, hash: u64) -> Id {
        let nearby = self.slots.get(self.home(hash) as usize..).and_then(<[u32]>::first_chunk::<4>);
        let if_tagged = |slot: u32| if slot & !self.mask == self.tag(hash) { slot } else { EMPTY };
        let tagged =
            nearby.map_or(EMPTY, |slots| slots.map(if_tagged).iter().fold(EMPTY, |a, b| a | b));
        (tagged & self.mask).saturating_sub(1)
    }

    #[inline]
    pub fn find(&self, hash: u64, mut is_match: impl FnMut(Id) -> bool) -> Option<Id> {
        let mut position = self.home(hash);
        loop {
            let slot = *self.slots.get(position as usize).filter(|&&slot| slot != EMPTY)?;
            let id = (slot & self.mask) - 1;
            if slot & !self.mask == self.tag(hash) && is_match(id) {
                return Some(id);
            }
            position = self.after(position);
        }
    }

    /// Adds an id that is absent, to a table that is not crowded.
    #[inline]
    pub fn insert(&mut self, hash: u64, id: Id) {
        let mut position = self.home(hash);
        while self.slots[position as usize] != EMPTY {
            position = self.after(position);
        }
        self.slots[position as usize] = self.tag(hash) | (id + 1);
    }

    /// Removes `id`, and closes the gap so that later probes do not end early. It fails if the
    /// state's hash has changed.
    pub fn remove(&mut self, id: Id, hash_of: impl Fn(Id) -> u64) -> Result<(), StopReason> {
        let mut gap = self.home(hash_of(id));
        while self.slots[gap as usize] & self.mask != id + 1 {
            if self.slots[gap as usize] == EMPTY {
                return Err(StopReason::FaultyPuzzle);
            }
            gap = self.after(gap);
        }
        let mut position = self.after(gap);
        while let slot @ 1.. = self.slots[position as usize] {
            let steps_from = |origin: u32| position.wrapping_sub(origin) & self.mask;
            if steps_from(self.home(hash_of((slot & self.mask) - 1))) >= steps_from(gap) {
                self.slots[gap as usize] = slot;
                gap = position;
            }
            position = self.after(position);
        }
        self.slots[gap as usize] = EMPTY;
        Ok(())
    }

    pub fn free(self, monitor: &mut Monitor) {
        metered::free(self.slots, monitor);
    }

    /// Becomes a table of the ids `0..len`, with room to spare. If memory is short, it stays as
    /// it was; after any other error it is incomplete.
    #[cold]
    pub fn rebuild(
        &mut self,
        len: usize,
        hash_of: impl Fn(Id) -> u64,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        const BATCH: usize = 32;
        let slots = slots_for(len).ok_or(StopReason::Memory)?;
        // The old slots are freed before the new ones are touched, so only one set counts.
        let old_bytes = size_of_val(&self.slots[..]);
        monitor.release(old_bytes);
        self.slots = metered::zeroed(slots, monitor).or_else(|reason| {
            monitor.reserve(old_bytes)?;
            Err(reason)
        })?;
        self.mask = (slots - 1) as u32;

        let mut hashes = [0; BATCH];
        for first in (0..len).step_by(BATCH) {
            let ids = first as Id..len.min(first + BATCH) as Id;
            for (id, hash) in ids.clone().zip(&mut hashes) {
                *hash = hash_of(id);
                self.prefetch(*hash);
            }
            ids.zip(hashes).for_each(|(id, hash)| self.insert(hash, id));
            // The first writes fault in a page each, which is slow.
            if first > 0 && (first < 1 << 12 || first % (1 << 12) == 0) {
                monitor.poll()?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;

    #[test]
    fn running_out_of_ids_is_an_error() {
        let budget = Budget::new();
        let monitor = &mut Monitor::new(&budget, None, None);
        let rebuilt = IdTable::default().rebuild(u32::MAX as usize / 8 * 6, u64::from, monitor);
        assert_eq!(rebuilt, Err(StopReason::Memory));
    }

    #[test]
    fn removal_keeps_colliding_ids_findable() {
        let budget = Budget::new();
        // Three homes at the very end of the table, so that the run wraps around.
        let hash_of = |id: Id| u64::from(u32::MAX - id % 3) << 32;
        for removed in 0..12 {
            let mut table = IdTable::default();
            table.rebuild(12, hash_of, &mut Monitor::new(&budget, None, None)).unwrap();
            table.remove(removed, hash_of).unwrap();
            for id in 0..12 {
                let found = table.find(hash_of(id), |other| other == id);
                assert_eq!(found, (id != removed).then_some(id));
            }
        }
    }
}

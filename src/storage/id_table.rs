//! A hash table of state ids. The states themselves live elsewhere.

use std::hint::select_unpredictable;

use super::{Id, metered};
use crate::model::{Cause, StopReason};
use crate::run::Monitor;
use crate::run::hardware::prefetch;

const EMPTY: u32 = 0;
const FIRST_SLOTS: usize = 256;
/// Tables of fewer slots fit the cache, where short probes matter more than memory does.
const SMALL: usize = 1 << 16;
/// From this many slots on, memory matters most.
const HUGE: usize = 1 << 22;

/// Open addressing with linear probing, at four bytes a slot.
///
/// A table of 2^k slots needs only k bits for `id + 1`. The other bits of a slot hold part of the
/// hash, so a probe rarely has to look at the wrong state. It is written out here because no
/// general-purpose table lets a caller prefetch a slot, or grow in steps and with no second copy.
#[derive(Default)]
pub(super) struct IdTable {
    groups: Vec<SlotGroup>,
    /// One less than the number of slots; also the bits of a slot that hold the id.
    mask: u32,
}

/// Slots that are probed at once. They fill from the front.
type SlotGroup = [u32; 4];

/// One bit for each of `slots` whose bits under `mask` are `wanted`, found without a branch.
#[inline(always)]
fn matching(slots: &SlotGroup, mask: u32, wanted: u32) -> u32 {
    slots.iter().rfold(0, |bits, slot| bits << 1 | u32::from(slot & mask == wanted))
}

/// How many ids a table of `slots` holds before its probes grow long.
fn comfortable(slots: usize) -> usize {
    let eighths = match slots {
        ..SMALL => 3,
        SMALL..HUGE => 5,
        _ => 6,
    };
    slots / 8 * eighths
}

/// How many slots hold more than `len` ids, if 32-bit ids are enough.
fn slots_for(len: usize, memory: usize) -> Option<usize> {
    // Larger steps save a small search some rehashing, if the budget can afford them.
    let is_roomy = memory > 16 * size_of::<[u32; SMALL]>();
    let mut slots = if is_roomy { FIRST_SLOTS } else { 16 };
    while comfortable(slots) <= len {
        slots = slots.checked_mul(if is_roomy && slots < SMALL { 4 } else { 2 })?;
    }
    u32::try_from(slots - 1).ok().map(|_| slots)
}

impl IdTable {
    /// With this many ids, the table should grow soon.
    pub fn crowded_at(&self) -> usize {
        comfortable(self.groups.len() * 4)
    }

    /// With this many ids, the table must grow before it takes another.
    pub fn full_at(&self) -> usize {
        self.groups.len() / 2 * 7
    }

    /// The group that `number` comes to, going round the table. For a hash, probing begins there.
    #[inline(always)]
    fn wrap(&self, number: usize) -> usize {
        number & self.groups.len().wrapping_sub(1)
    }

    #[inline(always)]
    fn tag(&self, hash: u32) -> u32 {
        hash & !self.mask
    }

    #[inline]
    pub fn prefetch(&self, hash: u32) {
        prefetch(&self.groups, self.wrap(hash as usize));
    }

    /// The id that [`find`](Self::find) would likely give, found without branching on the slots.
    /// If there is none it is small, so that looking at that state costs no cache miss.
    #[inline]
    pub fn guess(&self, hash: u32) -> Id {
        let home = self.wrap(hash as usize);
        let Some(nearby) = self.groups.get(home..home + 2) else { return 0 };
        let if_tagged = |&slot| select_unpredictable(self.tag(slot ^ hash) == 0, slot, EMPTY);
        let tagged = nearby.as_flattened().iter().map(if_tagged).fold(EMPTY, |a, b| a | b);
        (tagged & self.mask).saturating_sub(1)
    }

    #[inline(always)]
    pub fn find(&self, hash: u32, mut is_match: impl FnMut(Id) -> bool) -> Option<Id> {
        let mut group = hash as usize;
        loop {
            let slots = self.groups.get(self.wrap(group))?;
            let mut tagged = matching(slots, !self.mask, self.tag(hash));
            while tagged != 0 {
                // An empty slot has the tag 0 too, and nothing lies beyond it.
                let id =
                    (slots[tagged.trailing_zeros() as usize % 4] & self.mask).checked_sub(1)?;
                if is_match(id) {
                    return Some(id);
                }
                tagged &= tagged - 1;
            }
            // A group that has room never overflowed into the next.
            if slots[3] == EMPTY {
                return None;
            }
            group = group.wrapping_add(1);
        }
    }

    /// Adds an id that is absent, to a table that is not full.
    #[inline(always)]
    pub fn insert(&mut self, hash: u32, id: Id) {
        let (mut group, slot) = (hash as usize, self.tag(hash) | (id + 1));
        loop {
            group = self.wrap(group);
            let slots = &mut self.groups[group];
            if let empty @ 1.. = matching(slots, u32::MAX, EMPTY) {
                return slots[empty.trailing_zeros() as usize % 4] = slot;
            }
            group += 1;
        }
    }

    /// Removes `id`, and closes the gap so that later probes do not end early. It fails if the
    /// state's hash has changed.
    pub fn remove(&mut self, id: Id, hash_of: impl Fn(Id) -> u32) -> Result<(), Cause> {
        let (slots, mask) = (self.groups.as_flattened_mut(), self.mask);
        let (home, after) =
            (|id| hash_of(id) << 2 & mask, |place: u32| place.wrapping_add(1) & mask);
        let mut gap = home(id);
        while slots[gap as usize] & mask != id + 1 {
            if slots[gap as usize] == EMPTY {
                return Err(Cause::ChangedHash);
            }
            gap = after(gap);
        }
        let mut place = after(gap);
        while let slot @ 1.. = slots[place as usize] {
            let steps_from = |origin: u32| place.wrapping_sub(origin) & mask;
            if steps_from(home((slot & mask) - 1)) >= steps_from(gap) {
                slots[gap as usize] = slot;
                gap = place;
            }
            place = after(place);
        }
        slots[gap as usize] = EMPTY;
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.groups[..])
    }

    /// Becomes an empty table with room for more than `len` ids. If memory is short, it stays as
    /// it was.
    pub fn reset(&mut self, len: usize, monitor: &mut Monitor) -> Result<(), StopReason> {
        let slots = slots_for(len, monitor.memory_left()).ok_or(StopReason::Memory)?;
        // The old slots are freed before the new ones are touched, so only one set counts.
        let old_bytes = self.bytes();
        monitor.release(old_bytes);
        self.groups = metered::zeroed(slots / 4, monitor).or_else(|reason| {
            monitor.reserve(old_bytes)?;
            Err(reason)
        })?;
        self.mask = (slots - 1) as u32;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn running_out_of_ids_is_an_error() {
        let monitor = &mut Monitor::unlimited();
        let reset = IdTable::default().reset(u32::MAX as usize / 8 * 7, monitor);
        assert_eq!(reset, Err(StopReason::Memory));
    }

    #[test]
    fn removal_keeps_colliding_ids_findable() {
        // Three homes at the very end of the table, so that the run wraps around.
        let hash_of = |id: Id| u32::MAX - id % 3;
        for removed in 0..12 {
            let mut table = IdTable::default();
            table.reset(12, &mut Monitor::unlimited()).unwrap();
            (0..12).for_each(|id| table.insert(hash_of(id), id));
            table.remove(removed, hash_of).unwrap();
            for id in 0..12 {
                let found = table.find(hash_of(id), |other| other == id);
                assert_eq!(found, (id != removed).then_some(id));
            }
        }
    }
}

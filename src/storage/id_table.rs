//! A hash table of state ids. The states themselves live elsewhere.

use std::hint::select_unpredictable;

use super::{Id, metered};
use crate::model::{Cause, StopReason};
use crate::run::Monitor;
use crate::run::hardware::prefetch;

const EMPTY: u32 = 0;
/// Most ids lie within this many slots of their home.
const NEARBY: usize = 4;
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
    slots: Vec<u32>,
    crowded_at: usize,
    /// How many full slots the insertions have had to pass.
    collisions: usize,
    /// What hashes are multiplied by, once there are slots. The hash spaces most sets of states
    /// evenly, but puts a few in long runs. So this is 1, which changes no hash, until the table has
    /// seen those, or is to be so full that they merge.
    scrambler: u32,
}

/// How many ids a table of `slots` should hold. An emptier one is quicker, if `memory` is ample.
fn comfortable(slots: usize, memory: usize) -> usize {
    let quarters = match slots {
        _ if slots >= HUGE || slots > memory / 128 => 3,
        SMALL.. => 2,
        _ => 1,
    };
    slots / 4 * quarters
}

/// How many slots hold more than `len` ids, if 32-bit ids are enough.
fn slots_for(len: usize, memory: usize) -> Option<usize> {
    // Larger steps save a small search some rehashing, if the budget can afford them.
    let is_roomy = memory > 16 * size_of::<[u32; SMALL]>();
    let mut slots = if is_roomy { FIRST_SLOTS } else { 16 };
    while comfortable(slots, memory) <= len {
        slots = slots.checked_mul(if is_roomy && slots < SMALL { 4 } else { 2 })?;
    }
    u32::try_from(slots - 1).ok().map(|_| slots)
}

impl IdTable {
    /// With this many ids, the table should grow soon.
    #[inline]
    pub fn crowded_at(&self) -> usize {
        self.crowded_at
    }

    /// With this many ids, the table must grow before it takes another.
    #[inline]
    pub fn full_at(&self) -> usize {
        self.slots.len() / 8 * 7
    }

    /// The high bits of a hash give its *home*, the slot where probing begins. The rest are its
    /// *tag*, shifted up to leave room for an id.
    #[inline(always)]
    fn home_and_tag(&self, hash: u32) -> (usize, u32) {
        // The product's low half alone would space evenly spaced hashes evenly again, and some badly.
        let product = u64::from(hash) * u64::from(self.scrambler);
        let scrambled = product as u32 ^ (product >> 32) as u32;
        let shifted = u64::from(scrambled) * self.slots.len() as u64;
        ((shifted >> 32) as usize, shifted as u32)
    }

    /// The bits of a slot that hold its id, or of a number that give a place in the table.
    #[inline(always)]
    fn mask(&self) -> usize {
        self.slots.len().wrapping_sub(1)
    }

    #[inline]
    pub fn prefetch(&self, hash: u32) {
        let (home, _) = self.home_and_tag(hash);
        prefetch(&self.slots, home);
        prefetch(&self.slots, home + NEARBY - 1);
    }

    /// The id that [`find`](Self::find) would likely give, found without branching on the slots.
    /// If there is none it is small, so that looking at that state costs no cache miss.
    #[inline]
    pub fn guess(&self, hash: u32) -> Id {
        let ((home, tag), mask) = (self.home_and_tag(hash), self.mask() as u32);
        let Some(nearby) = self.slots.get(home..home + NEARBY) else { return 0 };
        let if_tagged = |&slot| select_unpredictable(slot & !mask == tag, slot, EMPTY);
        let tagged = nearby.iter().map(if_tagged).fold(EMPTY, |a, b| a | b);
        (tagged & mask).saturating_sub(1)
    }

    /// A slot with another tag reads as a number beyond every id, which `is_match` must refuse. So
    /// one comparison tests both the tag and the range.
    #[inline(always)]
    pub fn find(&self, hash: u32, mut is_match: impl FnMut(Id) -> bool) -> Option<Id> {
        let (mut place, tag) = self.home_and_tag(hash);
        while let Some(&slot @ 1..) = self.slots.get(place) {
            let id = (slot ^ tag) - 1;
            if is_match(id) {
                return Some(id);
            }
            place = (place + 1) & self.mask();
        }
        None
    }

    /// Adds an id that is absent, to a table that is not full. It fails if there are no slots.
    #[inline(always)]
    pub fn insert(&mut self, hash: u32, id: Id) -> Option<()> {
        let (mut place, tag) = self.home_and_tag(hash);
        while *self.slots.get(place)? != EMPTY {
            place = (place + 1) & self.mask();
            self.collisions = self.collisions.saturating_add(1);
        }
        self.slots[place] = tag | (id + 1);
        Some(())
    }

    /// Removes `id`, and closes the gap so that later probes do not end early. It fails if the
    /// state's hash has changed.
    pub fn remove(&mut self, id: Id, hash_of: impl Fn(Id) -> u32) -> Result<(), Cause> {
        let mask = self.mask();
        let id_in = |slot: u32| (slot & mask as u32) - 1;
        let (mut gap, _) = self.home_and_tag(hash_of(id));
        while self.slots[gap] != EMPTY && id_in(self.slots[gap]) != id {
            gap = (gap + 1) & mask;
        }
        if self.slots[gap] == EMPTY {
            return Err(Cause::ChangedHash);
        }
        let mut place = (gap + 1) & mask;
        while let slot @ 1.. = self.slots[place] {
            let steps_from = |origin: usize| place.wrapping_sub(origin) & mask;
            let (home, _) = self.home_and_tag(hash_of(id_in(slot)));
            if steps_from(home) >= steps_from(gap) {
                self.slots[gap] = slot;
                gap = place;
            }
            place = (place + 1) & mask;
        }
        self.slots[gap] = EMPTY;
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    /// Becomes an empty table with room for more than `len` ids. If memory is short, it stays as
    /// it was.
    pub fn reset(&mut self, len: usize, monitor: &mut Monitor) -> Result<(), StopReason> {
        let memory = monitor.memory_left();
        let slots = slots_for(len, memory).ok_or(StopReason::Memory)?;
        // The old slots are freed before the new ones are touched, so only one set counts.
        let old_bytes = self.bytes();
        monitor.release(old_bytes);
        self.slots = metered::zeroed(slots, monitor).or_else(|reason| {
            monitor.reserve(old_bytes)?;
            Err(reason)
        })?;
        self.crowded_at = comfortable(slots, memory);
        let had_long_runs = std::mem::take(&mut self.collisions) > len.max(FIRST_SLOTS);
        let must_scramble = self.scrambler > 1 || had_long_runs || self.crowded_at > slots / 2;
        self.scrambler = if must_scramble { 0x9e37_79b1 } else { 1 };
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::hash::Hash;

    use super::*;
    use crate::storage::hash;

    #[test]
    fn running_out_of_ids_is_an_error() {
        let monitor = &mut Monitor::unlimited();
        let reset = IdTable::default().reset(u32::MAX as usize / 8 * 7, monitor);
        assert_eq!(reset, Err(StopReason::Memory));
    }

    /// The probes that it takes to find each of `count` keys, on average.
    fn probes<K: Hash>(count: u32, key: impl Fn(u32) -> K) -> f64 {
        let (mut table, mut probes) = (IdTable::default(), 0);
        for id in 0..count {
            if id as usize >= table.crowded_at() {
                table.reset(id as usize, &mut Monitor::unlimited()).unwrap();
                (0..id).for_each(|id| table.insert(hash(&key(id)), id).unwrap());
            }
            table.insert(hash(&key(id)), id).unwrap();
        }
        for id in 0..count {
            table.find(hash(&key(id)), |other| {
                probes += 1;
                other == id
            });
        }
        f64::from(probes) / f64::from(count)
    }

    // By Knuth's formula, random hashes take 1.17 probes in a table that is a quarter full, and 1.5
    // in one that is half full.
    #[test]
    fn the_cells_of_a_map_collide_less_than_at_random() {
        for side in [15, 31, 63, 127] {
            let cell = |id: u32| ((id / side) as i32 - 9, (id % side) as i32 - 9);
            assert!(probes(side * side, cell) < 1.08, "{side}");
        }
    }

    #[test]
    fn regular_keys_do_not_pile_up_in_a_large_table() {
        let count = 1 << 18;
        for base in 4..12 {
            let digits =
                |id: u32| (id % base, id / base % base, id / base / base % base, id / base.pow(3));
            assert!(probes(count, digits) < 2.5, "digits of base {base}");
            assert!(probes(count, |id| id << base) < 2.5, "shift {base}");
        }
    }

    /// The hash puts these in long runs, and so would a scramble that only multiplies.
    #[test]
    fn the_scramble_breaks_up_runs() {
        for stride in [37, 111, 185, 919, 1591] {
            assert!(probes(100_000, |id| id * stride) < 2.5, "stride {stride}");
        }
    }

    #[test]
    fn removal_keeps_colliding_ids_findable() {
        // Three hashes whose home is the last slot, so that the run wraps around.
        let hash_of = |id: Id| u32::MAX - id % 3;
        for removed in 0..12 {
            let mut table = IdTable::default();
            table.reset(12, &mut Monitor::unlimited()).unwrap();
            (0..12).for_each(|id| table.insert(hash_of(id), id).unwrap());
            table.remove(removed, hash_of).unwrap();
            for id in 0..12 {
                let found = table.find(hash_of(id), |other| other == id);
                assert_eq!(found, (id != removed).then_some(id));
            }
        }
    }
}

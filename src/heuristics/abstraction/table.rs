//! Distances by the hash of a key, in eight bytes each whatever the key's size.
//!
//! Keys that the table cannot tell apart get the least of their distances, so a collision can only
//! lower a bound.

use std::io;

use crate::heuristics::file::{
    Body, BodyWriter, FileProblem, read_header, read_words, write_words,
};
use crate::model::{Cost, StopReason};
use crate::run::Monitor;
use crate::storage::metered;

/// Half of the slots stay empty, so nearly every lookup ends in its first bucket.
pub(super) const BYTES_PER_KEY: usize = 2 * size_of::<u32>();
/// With more distances than this, some are rounded down, to leave the tags 16 bits.
const MOST_LEVELS: usize = 1 << 16;
/// Packing looks out for a cancellation after this many, which take a few milliseconds.
const QUICK_ENTRIES: usize = 1 << 18;
const EMPTY: u32 = 0;

/// A slot has a tag, which is part of a hash, and under it a level. Slots fill from the front.
type Bucket = [u32; 4];

#[derive(Clone)]
pub(super) struct DistanceTable {
    buckets: Vec<Bucket>,
    /// The distance that each level stands for, in rising order.
    levels: Vec<Cost>,
    tag_mask: u32,
    /// The bound for a key that is not there. `None` if all that reach a goal are.
    pub beyond: Option<Cost>,
}

impl DistanceTable {
    /// A table of `len` pairs of a hash and a place in `levels`, which has the distances in order.
    pub fn new(
        entries: impl Iterator<Item = (u64, u32)>,
        len: usize,
        mut levels: Vec<Cost>,
        beyond: Option<Cost>,
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let (stride, mut places) = (levels.len().div_ceil(MOST_LEVELS), 0..);
        levels.retain(|_| places.next().is_some_and(|place| place % stride == 0));
        levels.shrink_to_fit();
        let mut table = Self::of(metered::zeroed(len / 2 + 1, monitor)?, levels, beyond);
        for (round, (hash, level)) in entries.enumerate() {
            if round % QUICK_ENTRIES == QUICK_ENTRIES - 1 {
                monitor.confirm()?;
            }
            table.insert(hash, level / stride as u32);
        }
        Ok(table)
    }

    /// Lowers every bound that is above `most`, and takes no key for a dead end.
    pub fn cap(&mut self, most: Cost) {
        self.levels.iter_mut().for_each(|distance| *distance = most.min(*distance));
        self.beyond = Some(self.beyond.map_or(most, |beyond| beyond.min(most)));
    }

    /// What [`new`](Self::new) allocates.
    pub fn bytes_for(len: usize) -> usize {
        BYTES_PER_KEY * len + size_of::<Bucket>()
    }

    fn of(buckets: Vec<Bucket>, levels: Vec<Cost>, beyond: Option<Cost>) -> Self {
        let tag_mask = u32::MAX << levels.len().next_power_of_two().ilog2();
        Self { buckets, levels, tag_mask, beyond }
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    /// The top bit keeps a slot from looking empty.
    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        (hash as u32 | 1 << 31) & self.tag_mask
    }

    #[inline(always)]
    fn after(&self, place: usize) -> usize {
        if place + 1 == self.buckets.len() { 0 } else { place + 1 }
    }

    #[inline]
    fn insert(&mut self, hash: u64, level: u32) {
        let (entry, mut place) = (self.tag(hash) | level, self.home(hash));
        loop {
            let bucket = &mut self.buckets[place];
            let filled = bucket.iter().filter(|&&slot| slot != EMPTY).count();
            if let Some(slot) = bucket.get_mut(filled) {
                return *slot = entry;
            }
            // A lookup would end at this twin, and never see a slot in a later bucket.
            if let Some(twin) = bucket.iter_mut().find(|slot| (**slot ^ entry) & self.tag_mask == 0)
            {
                return *twin = entry.min(*twin);
            }
            place = self.after(place);
        }
    }

    #[inline(always)]
    pub fn get(&self, hash: u64) -> Option<Cost> {
        let (tag, mut place) = (self.tag(hash), self.home(hash));
        loop {
            // Only a slot with this tag leaves a number as small as a level.
            let [a, b, c, d] = self.buckets[place].map(|slot| slot ^ tag);
            if let Some(&distance) = self.levels.get(a.min(b).min(c.min(d)) as usize) {
                return Some(distance);
            }
            if d ^ tag == EMPTY {
                return self.beyond;
            }
            place = self.after(place);
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.buckets.as_flattened().iter().filter(|&&slot| slot != EMPTY).count()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.buckets[..]) + size_of_val(&self.levels[..])
    }

    /// How many bytes [`write`](Self::write) gives.
    pub fn stored_bytes(&self) -> usize {
        4 * size_of::<u64>() + self.bytes()
    }

    #[inline]
    pub fn write(&self, out: &mut BodyWriter) -> io::Result<()> {
        let [levels, buckets] = [self.levels.len(), self.buckets.len()].map(|len| len as u64);
        let header = [self.beyond.is_none().into(), self.beyond.unwrap_or(0), levels, buckets];
        write_words(out, header.iter().chain(&self.levels).map(|word| word.to_le_bytes()))?;
        write_words(out, self.buckets.as_flattened().iter().map(|slot| slot.to_le_bytes()))
    }

    #[inline]
    pub fn read(body: &mut Body) -> Result<Self, FileProblem> {
        let [is_complete, beyond, levels, buckets] = read_header(body)?;
        if levels > MOST_LEVELS as u64 {
            return Err(FileProblem::Damaged);
        }
        let levels = read_words(body, levels)?;
        let slots: Vec<u32> = read_words(body, buckets.saturating_mul(4))?;
        let buckets: Vec<Bucket> = bytemuck::cast_vec(slots);
        // Without a bucket that has room, a lookup might never end.
        if buckets.iter().all(|&[.., last]| last != EMPTY) {
            return Err(FileProblem::Damaged);
        }
        Ok(Self::of(buckets, levels, (is_complete == 0).then_some(beyond)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_collision_raises_a_distance() {
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            // Few tags and few homes, the last bucket among them.
            let mut entry = || (!(random.u64(..4) << 60 | random.u64(..12) << 20), random.u32(..9));
            let entries: Vec<_> = (0..40).map(|_| entry()).collect();
            let (listed, monitor) = (entries.iter().copied(), &mut Monitor::unlimited());
            let table =
                DistanceTable::new(listed, 40, Vec::from_iter(0..9), None, monitor).unwrap();
            for (hash, distance) in entries {
                assert!(
                    table.get(hash).is_some_and(|bound| bound <= distance.into()),
                    "seed {seed}"
                );
            }
        }
    }
}

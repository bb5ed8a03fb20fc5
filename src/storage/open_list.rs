//! The priority queue of best-first search.

use std::cmp::Reverse;
use std::mem;

use super::{Id, MinHeap, metered};
use crate::model::{Cost, StopReason};
use crate::run::Monitor;

/// How far into the sorted run an entry may be inserted.
const REACH: usize = 32;
/// A bucket is sorted if it has no more entries than the first of these, or than the second if they
/// all have one cost.
const SORTED: [usize; 2] = [16, 1024];
/// One for each bit of a priority, and one for priorities equal to the base.
const BUCKETS: usize = 97;

/// The lowest comes out first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Priority {
    pub cost: Cost,
    pub tie: u32,
}

impl Priority {
    /// By `estimate`, and then by the lower `bound` that is part of it.
    #[inline]
    pub fn nearest_first(estimate: Cost, bound: Cost) -> Self {
        /// A float's bits keep the order of large bounds.
        #[cold]
        fn squeeze(bound: Cost) -> u32 {
            1 << 31 | (bound as f32).to_bits()
        }
        let tie = if bound < 1 << 31 { bound as u32 } else { squeeze(bound) };
        Self { cost: estimate, tie }
    }
}

/// Where an entry goes if it is due soon, and others have its priority.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AmongEquals {
    /// Earlier moves come out first, which tends to find the canonical path.
    ById,
    /// This moves no other entry.
    First,
}

/// A priority and an id as one number, which compares without a branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u128);

impl Entry {
    #[inline]
    fn new(Priority { cost, tie }: Priority, id: Id) -> Self {
        Self(u128::from(cost) << 64 | u128::from(u64::from(tie) << 32 | u64::from(id)))
    }

    #[inline]
    fn priority(self) -> Priority {
        Priority { cost: (self.0 >> 64) as Cost, tie: (self.0 >> 32) as u32 }
    }

    #[inline]
    fn without_id(self) -> Self {
        Self::new(self.priority(), 0)
    }
}

/// A radix heap, with a sorted run in front for the entries that are due soon.
///
/// Priorities in a search mostly rise, so the distant entries need only rough sorting: by the
/// highest bit in which they differ from a `base` below them all. A tiny search never gets to use
/// the buckets, and a large one sorts only what it reaches.
pub(crate) struct OpenList {
    /// What lies below the horizon, the first last...
    run: Vec<Entry>,
    /// ...but for those entries that belong too deep in the run.
    overflow: MinHeap<Entry>,
    horizon: Entry,
    base: Entry,
    buckets: Vec<Vec<Entry>>,
    /// One bit for each bucket that is not empty.
    occupied: [u64; 2],
}

impl Default for OpenList {
    #[inline]
    fn default() -> Self {
        let (run, overflow, buckets, occupied) = Default::default();
        Self { run, overflow, horizon: Entry(u128::MAX), base: Entry(0), buckets, occupied }
    }
}

impl OpenList {
    #[inline(always)]
    pub fn push(
        &mut self,
        at: Priority,
        id: Id,
        among: AmongEquals,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let entry = Entry::new(at, id);
        let rank = if among == AmongEquals::First { entry.without_id() } else { entry };
        if entry >= self.horizon {
            return self.push_far(entry, monitor);
        }
        // Most new entries are due next or nearly so, which makes insertion from the end quick.
        let mut place = self.run.len();
        if place > REACH && self.run[place - REACH] < rank {
            return self.push_deep(entry, monitor);
        }
        metered::push(&mut self.run, entry, monitor)?;
        let run = &mut self.run[..=place];
        while place > 0 && run[place - 1] < rank {
            run[place] = run[place - 1];
            place -= 1;
        }
        run[place] = entry;
        Ok(())
    }

    #[inline(always)]
    pub fn pop(&mut self, monitor: &mut Monitor) -> Result<Option<(Priority, Id)>, StopReason> {
        if self.run.is_empty() || !self.overflow.is_empty() {
            self.bring_forward(monitor)?;
        }
        Ok(self.run.pop().map(|entry| (entry.priority(), entry.0 as Id)))
    }

    pub fn is_empty(&self) -> bool {
        self.run.is_empty() && self.overflow.is_empty() && self.occupied == [0; 2]
    }

    /// Whether the next entry has priority `at`, which none is below.
    #[inline]
    pub fn is_next(&mut self, at: Priority, monitor: &mut Monitor) -> Result<bool, StopReason> {
        // Opening a bucket of later entries now would raise the base above those still to come.
        let entry = Entry::new(at, 0);
        let may_be_far =
            || entry >= self.horizon && !self.buckets[self.bucket_of(entry)].is_empty();
        if !self.overflow.is_empty() || self.run.is_empty() && may_be_far() {
            self.bring_forward(monitor)?;
        }
        Ok(self.run.last().is_some_and(|entry| entry.priority() == at))
    }

    /// The ids of the entries that cost no more than `most`, in no order.
    #[inline]
    pub fn within(&self, most: Cost) -> impl Iterator<Item = Id> {
        let near = self.run.iter().chain(self.overflow.iter());
        let entries = near.chain(self.buckets.iter().flatten());
        entries.filter(move |entry| entry.priority().cost <= most).map(|entry| entry.0 as Id)
    }

    #[inline(always)]
    fn bucket_of(&self, entry: Entry) -> usize {
        let difference = Entry(entry.0 ^ self.base.0).priority();
        match difference.cost.checked_ilog2() {
            Some(bit) => 33 + bit as usize,
            None => (u32::BITS - difference.tie.leading_zeros()) as usize,
        }
    }

    #[inline(always)]
    fn push_far(&mut self, entry: Entry, monitor: &mut Monitor) -> Result<(), StopReason> {
        let bucket = self.bucket_of(entry);
        self.occupied[bucket / 64 % 2] |= 1 << (bucket % 64);
        metered::push(&mut self.buckets[bucket], entry, monitor)
    }

    /// Adds an entry that is out of reach in the run.
    #[inline(never)]
    fn push_deep(&mut self, entry: Entry, monitor: &mut Monitor) -> Result<(), StopReason> {
        if self.horizon.priority().cost > self.base.priority().cost && self.overflow.is_empty() {
            // The horizon is too far off. What lies above the base can go to the buckets.
            if self.buckets.is_empty() {
                self.buckets = metered::filled(BUCKETS, Vec::new, monitor)?;
            }
            self.horizon = self.base;
            let far = self.run.partition_point(|&entry| entry >= self.horizon);
            (0..far).try_for_each(|place| self.push_far(self.run[place], monitor))?;
            self.run.drain(..far);
            return self.push(entry.priority(), entry.0 as Id, AmongEquals::First, monitor);
        }
        self.overflow.push(entry, monitor)
    }

    /// Puts the first entry of all at the end of the run.
    #[inline(never)]
    fn bring_forward(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        if let Some(&first) = self.overflow.peek() {
            if self.run.last().is_none_or(|&last| first.priority() < last.priority()) {
                metered::push(&mut self.run, first, monitor)?;
                self.overflow.pop();
            }
            return Ok(());
        }
        while self.run.is_empty() && self.occupied != [0; 2] {
            self.open_first_bucket(monitor)?;
        }
        Ok(())
    }

    /// Makes the first bucket the run if it is quick to sort, or else spreads it over lower ones.
    #[inline]
    fn open_first_bucket(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        let word = usize::from(self.occupied[0] == 0);
        let first = 64 * word + self.occupied[word].trailing_zeros() as usize;
        self.occupied[word] &= self.occupied[word] - 1;
        let mut entries = mem::take(&mut self.buckets[first]);
        let ends = (Entry(u128::MAX), Entry(0));
        let (lowest, highest) =
            entries.iter().fold(ends, |(low, high), &entry| (low.min(entry), high.max(entry)));
        (self.base, self.horizon) = (lowest.without_id(), highest.without_id());
        let has_one_cost = lowest.priority().cost == highest.priority().cost;
        if entries.len() <= SORTED[0] || self.base == self.horizon {
            if entries.len() <= SORTED[0] {
                entries.sort_unstable_by(|a, b| b.cmp(a));
            }
            mem::swap(&mut self.run, &mut entries);
        } else if has_one_cost && entries.len() <= SORTED[1] {
            entries.sort_unstable_by_key(|entry| Reverse(entry.0 as u64));
            mem::swap(&mut self.run, &mut entries);
        } else {
            self.horizon = self.base;
            entries.drain(..).try_for_each(|entry| self.push_far(entry, monitor))?;
        }
        // A large bucket gives its memory back, and a small one keeps it for the next use.
        if entries.capacity() > 1 << 10 {
            metered::free(entries, monitor);
        } else {
            self.buckets[first] = entries;
        }
        Ok(())
    }

    /// Empties the list, and gives its memory back to the budget.
    pub fn clear(&mut self, monitor: &mut Monitor) {
        let Self { run, overflow, mut buckets, .. } = mem::take(self);
        buckets.drain(..).chain([run]).for_each(|entries| metered::free(entries, monitor));
        metered::free(buckets, monitor);
        overflow.free(monitor);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BinaryHeap;

    use super::*;

    #[test]
    fn priorities_come_out_as_from_a_binary_heap() {
        let monitor = &mut Monitor::unlimited();
        for seed in 0..300 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (spread, ties) = (1 << random.u32(..50), 1 << random.u32(..12));
            let (mut open, mut oracle) = (OpenList::default(), BinaryHeap::new());
            let (mut pushed, mut level) = (Vec::new(), 0);
            for round in 0..3000 {
                if random.u32(..3000) > round {
                    // Mostly rising, as in a search, but not always.
                    let floor = if random.u8(..20) == 0 { level / 2 } else { level };
                    let at =
                        Priority { cost: floor + random.u64(..spread), tie: random.u32(..ties) };
                    let among = [AmongEquals::First, AmongEquals::ById][random.usize(..2)];
                    open.push(at, pushed.len() as Id, among, monitor).unwrap();
                    oracle.push(Reverse(at));
                    pushed.push(Some(at));
                } else {
                    let popped = open.pop(monitor).unwrap();
                    let expected = oracle.pop().map(|at| at.0);
                    if let Some(at) = expected.filter(|_| round % 2 == 0) {
                        assert_eq!(
                            open.is_next(at, monitor),
                            Ok(oracle.peek() == Some(&Reverse(at)))
                        );
                    }
                    assert_eq!(popped.map(|(at, _)| at), expected);
                    assert_eq!(popped.and_then(|(_, id)| pushed[id as usize].take()), expected);
                    level = expected.map_or(level, |at| at.cost);
                }
            }
            open.clear(monitor);
            assert_eq!(monitor.memory_left(), usize::MAX);
        }
    }
}

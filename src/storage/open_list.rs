//! The priority queue of best-first search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use super::{Id, metered};
use crate::cost::Cost;
use crate::monitor::Monitor;
use crate::report::StopReason;

/// A binary heap of up to this many entries is quicker than buckets are.
const FEW: usize = 24;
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
        // A float's bits keep the order of large bounds.
        let tie = if bound < 1 << 31 { bound as u32 } else { 1 << 31 | (bound as f32).to_bits() };
        Self { cost: estimate, tie }
    }
}

/// A priority and an id as one number, which compares without a branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u128);

impl Entry {
    #[inline]
    fn new(Priority { cost, tie }: Priority, id: Id) -> Self {
        Self(u128::from(cost) << 64 | u128::from(tie) << 32 | u128::from(id))
    }

    #[inline]
    fn priority(self) -> Priority {
        Priority { cost: (self.0 >> 64) as Cost, tie: (self.0 >> 32) as u32 }
    }

    #[inline]
    fn without_id(self) -> Self {
        Self(self.0 >> 32 << 32)
    }
}

/// A radix heap, with a small binary heap in front for the entries that are due soon.
///
/// Priorities in a search mostly rise, so the distant entries need only rough sorting: by the
/// highest bit in which they differ from a `base` below them all. A tiny search never gets to use
/// the buckets, and a large one sorts only what it reaches.
pub(crate) struct OpenList {
    /// Everything below the horizon.
    near: BinaryHeap<Reverse<Entry>>,
    horizon: Entry,
    base: Entry,
    buckets: Vec<Vec<Entry>>,
    /// One bit for each bucket that is not empty.
    occupied: u128,
}

impl Default for OpenList {
    #[inline]
    fn default() -> Self {
        let (near, buckets) = Default::default();
        Self { near, horizon: Entry(u128::MAX), base: Entry(0), buckets, occupied: 0 }
    }
}

impl OpenList {
    #[inline(always)]
    pub fn push(&mut self, at: Priority, id: Id, monitor: &mut Monitor) -> Result<(), StopReason> {
        let entry = Entry::new(at, id);
        if entry >= self.horizon {
            return self.push_far(entry, monitor);
        }
        if self.near.len() == self.near.capacity() {
            self.grow_near(monitor)?;
        }
        self.near.push(Reverse(entry));
        if self.near.len() > 2 * FEW && self.horizon > self.base {
            self.pull_in_horizon(monitor)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn pop(&mut self, monitor: &mut Monitor) -> Result<Option<(Priority, Id)>, StopReason> {
        while self.near.is_empty() && self.occupied & 1 == 0 && self.occupied != 0 {
            self.sort_first_bucket(monitor)?;
        }
        let entry = self.near.pop().map(|entry| entry.0).or_else(|| {
            let equals = self.buckets.first_mut()?;
            self.occupied &= !u128::from(equals.len() == 1);
            equals.pop()
        });
        Ok(entry.map(|entry| (entry.priority(), entry.0 as Id)))
    }

    pub fn is_empty(&self) -> bool {
        self.near.is_empty() && self.occupied == 0
    }

    /// Whether the next entry is known to have priority `at`.
    #[inline]
    pub fn is_next(&self, at: Priority) -> bool {
        let next = self.near.peek().map(|entry| &entry.0).or_else(|| self.buckets.first()?.last());
        next.is_some_and(|entry| entry.priority() == at)
    }

    /// An id that will come out soon, to be prefetched.
    #[inline]
    pub fn upcoming(&self) -> Option<Id> {
        let next = self.near.peek().map(|entry| &entry.0);
        next.or_else(|| self.buckets.first()?.iter().nth_back(3)).map(|entry| entry.0 as Id)
    }

    #[inline(always)]
    fn push_far(&mut self, entry: Entry, monitor: &mut Monitor) -> Result<(), StopReason> {
        let bucket = u128::BITS - ((entry.0 ^ self.base.0) >> 32).leading_zeros();
        self.occupied |= 1 << bucket;
        metered::push(&mut self.buckets[bucket as usize], entry, monitor)
    }

    #[cold]
    fn grow_near(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        let mut entries = mem::take(&mut self.near).into_vec();
        metered::make_room(&mut entries, monitor)?;
        self.near = entries.into();
        Ok(())
    }

    /// Moves all that it can out of a heap that has grown large.
    #[cold]
    fn pull_in_horizon(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        if self.buckets.is_empty() {
            self.buckets = metered::filled(BUCKETS, Vec::new, monitor)?;
        }
        self.horizon = self.base;
        let mut entries = mem::take(&mut self.near).into_vec();
        for Reverse(entry) in entries.iter().copied() {
            if entry >= self.horizon {
                self.push_far(entry, monitor)?;
            }
        }
        entries.retain(|entry| entry.0 < self.horizon);
        self.near = entries.into();
        Ok(())
    }

    /// Moves the first bucket to the heap if it is small, or else spreads it over lower buckets.
    #[inline(never)]
    fn sort_first_bucket(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        let first = self.occupied.trailing_zeros() as usize;
        self.occupied &= self.occupied - 1;
        let mut entries = mem::take(&mut self.buckets[first]);
        let ends = (Entry(u128::MAX), Entry(0));
        let (lowest, highest) =
            entries.iter().fold(ends, |(low, high), &entry| (low.min(entry), high.max(entry)));
        self.base = lowest.without_id();
        if entries.len() <= FEW && self.base != highest.without_id() {
            // The heap has held twice as many, so this allocates nothing.
            self.near.extend(entries.iter().copied().map(Reverse));
            self.horizon = highest.without_id();
        } else {
            self.horizon = self.base;
            entries.iter().try_for_each(|&entry| self.push_far(entry, monitor))?;
        }
        // A large bucket gives its memory back, and a small one keeps it for the next use.
        if entries.capacity() > 1 << 12 {
            metered::free(entries, monitor);
        } else {
            entries.clear();
            self.buckets[first] = entries;
        }
        Ok(())
    }

    /// Empties the list, and gives its memory back to the budget.
    #[inline]
    pub fn clear(&mut self, monitor: &mut Monitor) {
        let Self { near, mut buckets, .. } = mem::take(self);
        buckets.drain(..).for_each(|bucket| metered::free(bucket, monitor));
        metered::free(buckets, monitor);
        metered::free(near.into_vec(), monitor);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;

    #[test]
    fn priorities_come_out_as_from_a_binary_heap() {
        let budget = Budget::new();
        let monitor = &mut Monitor::new(&budget, None, None);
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
                    open.push(at, pushed.len() as Id, monitor).unwrap();
                    oracle.push(Reverse(at));
                    pushed.push(Some(at));
                } else {
                    let popped = open.pop(monitor).unwrap();
                    let expected = oracle.pop().map(|at| at.0);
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

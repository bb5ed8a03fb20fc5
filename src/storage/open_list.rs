//! The priority queue of best-first search.
//!
//! A move raises the estimate by little, so the open states lie in a narrow band of costs. As in
//! Dial's algorithm, a ring of buckets covers that band, and an entry is added to its bucket in one
//! step. A bucket is sorted only when the search gets to it. What is added after that, at so low a
//! cost, waits in a binary heap, which is also all that a tiny search uses.

use std::mem;

use super::{Id, MinHeap, metered};
use crate::model::{Cost, StopReason};
use crate::run::Monitor;

/// One for each bit of a word.
const BUCKETS: u32 = u64::BITS;
/// A heap of fewer entries is about as quick as the buckets, which take time to make.
const SMALL_HEAP: usize = 128;
/// An entry goes into the run if it has fewer than this many before it there. Most have none.
const NEAR: usize = 8;
/// A bucket with room for more entries gives its memory back once it is empty.
const LARGE_BUCKET: usize = 1024;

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

/// A priority and an id as one number, which compares without a branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u128);

impl Entry {
    #[inline]
    fn new(Priority { cost, tie }: Priority, id: Id) -> Self {
        Self(u128::from(cost) << 64 | u128::from(u64::from(tie) << 32 | u64::from(id)))
    }

    #[inline]
    fn cost(self) -> Cost {
        (self.0 >> 64) as Cost
    }

    #[inline]
    fn priority(self) -> Priority {
        Priority { cost: self.cost(), tie: (self.0 >> 32) as u32 }
    }

    #[inline]
    fn id(self) -> Id {
        self.0 as Id
    }
}

/// Puts two neighbours of a run in order, without a branch.
#[inline(always)]
fn put_in_order(later: &mut Entry, sooner: &mut Entry) {
    (*later, *sooner) = (Entry::max(*later, *sooner), Entry::min(*later, *sooner));
}

/// Gives the lowest priority first, and of equals the lowest id.
pub(crate) struct OpenList {
    /// The entries that cost no more than this are *due*, and the others are in buckets.
    horizon: Cost,
    /// The highest cost that has a bucket.
    reach: Cost,
    /// Due entries in order, with the first at the end...
    run: Vec<Entry>,
    /// ...and those that came too late for their place in it.
    heap: MinHeap<Entry>,
    buckets: Vec<Vec<Entry>>,
    /// The costs in one bucket differ only in this many low bits.
    width_bits: u32,
    /// One bit for each bucket that is not empty.
    occupied: u64,
    /// How many more entries may join a large heap before the buckets are fitted anew.
    patience: usize,
    /// Whether all the entries will be pushed before any is popped.
    is_filling: bool,
}

impl Default for OpenList {
    #[inline]
    fn default() -> Self {
        let (run, heap, buckets) = Default::default();
        Self {
            horizon: Cost::MAX,
            reach: 0,
            run,
            heap,
            buckets,
            width_bits: 0,
            occupied: 0,
            patience: 0,
            is_filling: false,
        }
    }
}

impl OpenList {
    /// A list that gets all its entries before it gives any. So none need be due in the meantime.
    #[inline]
    pub fn for_filling() -> Self {
        Self { is_filling: true, ..Self::default() }
    }

    #[inline(always)]
    pub fn push(&mut self, at: Priority, id: Id, monitor: &mut Monitor) -> Result<(), StopReason> {
        let entry = Entry::new(at, id);
        if at.cost > self.horizon {
            if at.cost <= self.reach {
                self.push_to_bucket(entry, monitor)
            } else {
                self.push_out_of_reach(entry, monitor)
            }
        } else if self.run.len() < NEAR || entry < self.run[self.run.len() - NEAR] {
            self.insert_into_run(entry, monitor)
        } else if self.heap.len() >= SMALL_HEAP && self.runs_out_of_patience() {
            self.fit_buckets(entry, 0, monitor)
        } else {
            self.heap.push(entry, monitor)
        }
    }

    #[inline(always)]
    pub fn pop(&mut self, monitor: &mut Monitor) -> Option<(Priority, Id)> {
        self.pop_wanted(|_, _| true, monitor)
    }

    /// As [`pop`](Self::pop). It may drop entries that are not wanted, which spares sorting them.
    #[inline(always)]
    pub fn pop_wanted(
        &mut self,
        is_wanted: impl Fn(Cost, Id) -> bool,
        monitor: &mut Monitor,
    ) -> Option<(Priority, Id)> {
        let first = match (self.heap.peek(), self.run.last()) {
            (Some(late), Some(sorted)) if sorted < late => self.run.pop(),
            (Some(_), _) => self.heap.pop(),
            (None, Some(_)) => self.run.pop(),
            (None, None) => {
                self.open_next_bucket(is_wanted, monitor);
                self.run.pop()
            }
        };
        first.map(|entry| (entry.priority(), entry.id()))
    }

    pub fn is_empty(&self) -> bool {
        self.run.is_empty() && self.heap.is_empty() && self.occupied == 0
    }

    /// The id of the next entry, if it has priority `at`, as the last one had.
    #[inline]
    pub fn next_at(&self, at: Priority) -> Option<Id> {
        let next = self.heap.peek().into_iter().chain(self.run.last()).min();
        next.filter(|entry| entry.priority() == at).map(|entry| entry.id())
    }

    /// The ids of the entries that cost no more than `most`, in no order.
    #[inline]
    pub fn within(&self, most: Cost) -> impl Iterator<Item = Id> {
        let entries = self.run.iter().chain(self.heap.iter()).chain(self.buckets.iter().flatten());
        entries.filter(move |entry| entry.cost() <= most).map(|entry| entry.id())
    }

    #[inline(always)]
    fn insert_into_run(&mut self, entry: Entry, monitor: &mut Monitor) -> Result<(), StopReason> {
        let mut place = self.run.len();
        metered::push(&mut self.run, entry, monitor)?;
        let run = &mut self.run[..=place];
        while place > 0 && run[place - 1] < entry {
            run[place] = run[place - 1];
            place -= 1;
        }
        run[place] = entry;
        Ok(())
    }

    #[inline(always)]
    fn push_to_bucket(&mut self, entry: Entry, monitor: &mut Monitor) -> Result<(), StopReason> {
        let bucket = (entry.cost() >> self.width_bits) as u32 % BUCKETS;
        self.occupied |= 1 << bucket;
        metered::push(&mut self.buckets[bucket as usize], entry, monitor)
    }

    /// Makes the bucket of `cost` due, so that the ring begins with the next.
    #[inline]
    fn turn_to(&mut self, cost: Cost) {
        let width: Cost = 1 << self.width_bits;
        self.horizon = cost | (width - 1);
        self.reach = self.horizon.saturating_add(width.saturating_mul(BUCKETS.into()));
    }

    /// Makes the first bucket that has wanted entries the run, which is empty.
    #[inline(never)]
    fn open_next_bucket(&mut self, is_wanted: impl Fn(Cost, Id) -> bool, monitor: &mut Monitor) {
        while self.run.is_empty() && self.occupied != 0 {
            let next = ((self.horizon + 1) >> self.width_bits) as u32 % BUCKETS;
            let first = (next + self.occupied.rotate_right(next).trailing_zeros()) % BUCKETS;
            self.occupied &= !(1 << first);
            if self.run.capacity() > LARGE_BUCKET {
                metered::free(mem::take(&mut self.run), monitor);
            }
            mem::swap(&mut self.run, &mut self.buckets[first as usize]);
            self.turn_to(self.run[0].cost());
            // The buckets of a short search are so small that a general sort mostly mispredicts.
            match &mut self.run[..] {
                [_] => {}
                [a, b] => put_in_order(a, b),
                [a, b, c] => {
                    put_in_order(a, b);
                    put_in_order(b, c);
                    put_in_order(a, b);
                }
                _ => {
                    self.sift_run(&is_wanted);
                    self.sort_run();
                }
            }
        }
    }

    /// As `retain`, but with no branch to mispredict.
    #[inline]
    fn sift_run(&mut self, is_wanted: impl Fn(Cost, Id) -> bool) {
        let (mut kept, run) = (0, &mut self.run[..]);
        for place in 0..run.len() {
            let entry = run[place];
            run[kept] = entry;
            kept += usize::from(is_wanted(entry.cost(), entry.id()));
        }
        self.run.truncate(kept);
    }

    #[inline]
    fn sort_run(&mut self) {
        self.run.sort_unstable_by(|a, b| b.cmp(a));
    }

    /// A large heap shows that there are no buckets yet, or that they may be too wide.
    #[inline]
    fn runs_out_of_patience(&mut self) -> bool {
        self.patience = self.patience.saturating_sub(1);
        self.patience == 0 && (self.width_bits > 0 || self.horizon == Cost::MAX)
    }

    #[inline(never)]
    fn push_out_of_reach(&mut self, entry: Entry, monitor: &mut Monitor) -> Result<(), StopReason> {
        if !self.is_empty() {
            return self.fit_buckets(entry, self.width_bits + 1, monitor);
        }
        self.turn_to(entry.cost());
        metered::push(&mut self.run, entry, monitor)
    }

    /// Adds `entry`, and makes the buckets just wide enough for all the entries, or `least_bits`.
    #[cold]
    fn fit_buckets(
        &mut self,
        entry: Entry,
        least_bits: u32,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        if self.buckets.is_empty() {
            self.buckets = metered::filled(BUCKETS as usize, Vec::new, monitor)?;
        }
        let in_buckets: usize = self.buckets.iter().map(Vec::len).sum();
        metered::make_room_for(1 + self.heap.len() + in_buckets, &mut self.run, monitor)?;
        self.run.extend(self.heap.iter().chain([&entry]));
        self.heap.clear();
        self.buckets.iter_mut().for_each(|bucket| self.run.append(bucket));
        self.sort_run();

        let (highest, lowest) = (self.run[0].cost(), self.run[self.run.len() - 1].cost());
        // A third of the ring stays free, for entries that lie further ahead than any so far.
        let width = (highest - lowest) / Cost::from(BUCKETS * 2 / 3);
        self.width_bits = least_bits.max(Cost::BITS - width.leading_zeros());
        self.occupied = 0;
        self.turn_to(lowest.saturating_sub(Cost::from(self.is_filling) << self.width_bits));
        // This waits long enough that it never takes more time than the heap does.
        self.patience = 4 * self.run.len();

        let later = self.run.partition_point(|entry| entry.cost() > self.horizon);
        (0..later).try_for_each(|place| self.push_to_bucket(self.run[place], monitor))?;
        self.run.drain(..later);
        Ok(())
    }

    /// Empties the list, and keeps its memory. The next search begins with buckets as wide as these.
    #[inline]
    pub fn clear(&mut self) {
        self.run.clear();
        self.heap.clear();
        while self.occupied != 0 {
            self.buckets[self.occupied.trailing_zeros() as usize].clear();
            self.occupied &= self.occupied - 1;
        }
        if !self.buckets.is_empty() {
            self.turn_to(0);
            self.patience = 0;
        }
    }

    /// Empties the list, and gives its memory back to the budget.
    pub fn free(&mut self, monitor: &mut Monitor) {
        let empty = Self { is_filling: self.is_filling, ..Self::default() };
        let Self { run, heap, mut buckets, .. } = mem::replace(self, empty);
        buckets.drain(..).chain([run]).for_each(|entries| metered::free(entries, monitor));
        metered::free(buckets, monitor);
        heap.free(monitor);
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;
    use std::collections::BinaryHeap;

    use super::*;

    #[test]
    fn entries_come_out_as_from_a_binary_heap() {
        let monitor = &mut Monitor::unlimited();
        let mut lists = [OpenList::default(), OpenList::default()];
        for seed in 0..300 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (spread, ties) = (u64::MAX >> random.u32(..64), 1 << random.u32(..12));
            let (open, mut oracle) = (&mut lists[seed as usize % 2], BinaryHeap::new());
            let mut level = 0;
            for round in 0..3000 {
                if random.u32(..3000) > round {
                    // Mostly rising, as in a search, but not always.
                    let floor = if random.u8(..20) == 0 { level / 2 } else { level };
                    let at = Priority {
                        cost: random.u64(..=spread).saturating_add(floor),
                        tie: random.u32(..ties),
                    };
                    let id = random.u32(..);
                    open.push(at, id, monitor).unwrap();
                    oracle.push(Reverse((at, id)));
                } else {
                    let expected = oracle.pop().map(|first| first.0);
                    assert_eq!(open.pop(monitor), expected);
                    if let Some((at, _)) = expected {
                        let equal = oracle.peek().filter(|next| next.0.0 == at);
                        assert_eq!(open.next_at(at), equal.map(|next| next.0.1));
                        level = at.cost;
                    }
                }
            }
            // One list begins anew each time, and the other with the buckets that it has.
            if seed % 2 == 0 { open.free(monitor) } else { open.clear() }
        }
        lists[1].free(monitor);
        assert_eq!(monitor.memory_left(), usize::MAX);
    }

    #[test]
    fn only_unwanted_entries_are_dropped() {
        let (monitor, mut open) = (&mut Monitor::unlimited(), OpenList::default());
        let cost_of = |id: Id| Cost::from(id) * 7919 % 1000;
        for id in 0..2000 {
            open.push(Priority { cost: cost_of(id), tie: 0 }, id, monitor).unwrap();
        }
        // No entry of the middle buckets is wanted.
        let is_wanted = |cost: Cost, id: Id| id % 3 == 1 && !(300..600).contains(&cost);
        let popped = std::iter::from_fn(|| open.pop_wanted(is_wanted, monitor));
        let mut popped = Vec::from_iter(popped.map(|(at, id)| (at.cost, id)));
        let mut expected = Vec::from_iter((0..2000).map(|id| (cost_of(id), id)));
        assert!(popped.len() < expected.len() / 2);
        expected.sort();
        for entries in [&mut popped, &mut expected] {
            entries.retain(|&(cost, id)| is_wanted(cost, id));
        }
        assert_eq!(popped, expected);
    }
}

//! The priority queue of best-first searches.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use super::{Id, metered};
use crate::cost::Cost;
use crate::monitor::Monitor;
use crate::report::StopReason;

/// Priorities below this in both parts go into buckets.
const SMALL: u64 = 1024;

/// The lowest comes out first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Priority {
    pub cost: Cost,
    pub tie: u64,
}

/// Buckets for small priorities, which take constant time, and a heap for the rest.
#[derive(Default)]
pub(crate) struct OpenList {
    /// By cost, then by tie. Each bucket is a stack, so equals are searched depth-first.
    buckets: Shelf<Shelf<Vec<Id>>>,
    heap: BinaryHeap<Reverse<(Priority, Id)>>,
}

/// Numbered slots, of which those before `first` are empty.
#[derive(Default)]
struct Shelf<T> {
    slots: Vec<T>,
    first: usize,
}

impl<T: Default> Shelf<T> {
    #[inline]
    fn slot_to_fill(&mut self, at: usize, monitor: &mut Monitor) -> Result<&mut T, StopReason> {
        while self.slots.len() <= at {
            metered::push(&mut self.slots, T::default(), monitor)?;
        }
        self.first = self.first.min(at);
        Ok(&mut self.slots[at])
    }
}

impl OpenList {
    #[inline]
    pub fn push(&mut self, at: Priority, id: Id, monitor: &mut Monitor) -> Result<(), StopReason> {
        if at.cost < SMALL && at.tie < SMALL {
            let ties = self.buckets.slot_to_fill(at.cost as usize, monitor)?;
            return metered::push(ties.slot_to_fill(at.tie as usize, monitor)?, id, monitor);
        }
        if self.heap.len() == self.heap.capacity() {
            let mut entries = mem::take(&mut self.heap).into_vec();
            metered::make_room(&mut entries, monitor)?;
            self.heap = entries.into();
        }
        self.heap.push(Reverse((at, id)));
        Ok(())
    }

    #[inline]
    pub fn pop(&mut self, monitor: &mut Monitor) -> Option<(Priority, Id)> {
        let in_heap = self.heap.peek().map(|entry| entry.0.0);
        match self.first_bucket(monitor) {
            Some((priority, bucket)) if in_heap.is_none_or(|other| priority < other) => {
                Some((priority, bucket.pop()?))
            }
            _ => self.heap.pop().map(|entry| entry.0),
        }
    }

    /// The ids in the bucket for `at`, the next to come out last.
    #[inline]
    pub fn bucket(&self, at: Priority) -> &[Id] {
        let slot = |at: u64| at.min(SMALL) as usize;
        let ties = self.buckets.slots.get(slot(at.cost));
        ties.and_then(|ties| ties.slots.get(slot(at.tie))).map_or(&[], Vec::as_slice)
    }

    /// The first bucket that is not empty. Costs that it passes over give their memory back.
    #[inline]
    fn first_bucket(&mut self, monitor: &mut Monitor) -> Option<(Priority, &mut Vec<Id>)> {
        loop {
            let cost = self.buckets.first;
            let ties = self.buckets.slots.get_mut(cost)?;
            while ties.slots.get(ties.first).is_some_and(Vec::is_empty) {
                ties.first += 1;
            }
            let tie = ties.first;
            if tie < ties.slots.len() {
                let priority = Priority { cost: cost as Cost, tie: tie as u64 };
                return Some((priority, &mut self.buckets.slots[cost].slots[tie]));
            }
            mem::take(ties).free(monitor);
            self.buckets.first += 1;
        }
    }

    pub fn free(mut self, monitor: &mut Monitor) {
        self.buckets.slots.drain(..).for_each(|ties| ties.free(monitor));
        metered::free(self.buckets.slots, monitor);
        metered::free(self.heap.into_vec(), monitor);
    }
}

impl Shelf<Vec<Id>> {
    #[cold]
    fn free(mut self, monitor: &mut Monitor) {
        self.slots.drain(..).for_each(|bucket| metered::free(bucket, monitor));
        metered::free(self.slots, monitor);
    }
}

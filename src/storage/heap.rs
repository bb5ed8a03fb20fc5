//! A binary heap that keeps to the memory budget.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use super::metered;
use crate::model::StopReason;
use crate::run::Monitor;

/// Gives its least item first.
pub(crate) struct MinHeap<T>(BinaryHeap<Reverse<T>>);

impl<T: Ord> Default for MinHeap<T> {
    #[inline]
    fn default() -> Self {
        Self(BinaryHeap::new())
    }
}

impl<T: Ord> MinHeap<T> {
    /// Ensures that `count` more pushes will not allocate. If memory is short, nothing changes.
    #[inline(always)]
    pub fn make_room_for(&mut self, count: usize, monitor: &mut Monitor) -> Result<(), StopReason> {
        if self.0.capacity() - self.0.len() >= count {
            return Ok(());
        }
        self.grow(count, monitor)
    }

    #[cold]
    fn grow(&mut self, count: usize, monitor: &mut Monitor) -> Result<(), StopReason> {
        let mut items = mem::take(&mut self.0).into_vec();
        let made = metered::make_room_for(count, &mut items, monitor);
        self.0 = items.into();
        made
    }

    #[inline(always)]
    pub fn push(&mut self, item: T, monitor: &mut Monitor) -> Result<(), StopReason> {
        self.make_room_for(1, monitor).map(|()| self.0.push(Reverse(item)))
    }

    #[inline]
    pub fn peek(&self) -> Option<&T> {
        self.0.peek().map(|Reverse(item)| item)
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.0.pop().map(|Reverse(item)| item)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The items, in no order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|Reverse(item)| item)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Gives its memory back to the budget.
    pub fn free(self, monitor: &mut Monitor) {
        metered::free(self.0.into_vec(), monitor);
    }
}

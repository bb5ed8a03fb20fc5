//! A priority queue that keeps to the memory budget.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use crate::model::StopReason;
use crate::run::Monitor;
use crate::storage::metered;

/// Gives its least item first.
pub(super) struct Queue<T>(BinaryHeap<Reverse<T>>);

impl<T: Ord> Queue<T> {
    pub fn new() -> Self {
        Self(BinaryHeap::new())
    }

    pub fn push(&mut self, item: T, monitor: &mut Monitor) -> Result<(), StopReason> {
        if self.0.len() == self.0.capacity() {
            let mut items = mem::take(&mut self.0).into_vec();
            metered::make_room(&mut items, monitor)?;
            self.0 = items.into();
        }
        self.0.push(Reverse(item));
        Ok(())
    }

    pub fn peek(&self) -> Option<&T> {
        self.0.peek().map(|Reverse(item)| item)
    }

    pub fn pop(&mut self) -> Option<T> {
        self.0.pop().map(|Reverse(item)| item)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

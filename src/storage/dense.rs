//! Finds stored states by the puzzle's dense index, with no hashing.

use super::{Id, metered};
use crate::model::Cause;
use crate::run::Monitor;
use crate::run::hardware::prefetch;

/// A cell for each index if `ids` are wanted, or else one bit.
#[derive(Default)]
pub(super) struct DenseArray {
    cells: Vec<u32>,
    /// How many indexes the puzzle has, or 0 while states are hashed.
    count: usize,
    /// What a cell holds for id 0. One that holds less is empty.
    stamp: u32,
}

impl DenseArray {
    /// An array for `count` indexes, if that takes no more than `bytes`, and half the memory left.
    #[inline]
    pub fn within(bytes: usize, count: usize, ids: bool, monitor: &mut Monitor) -> Option<Self> {
        let len = if ids { count } else { count.div_ceil(32) };
        let most = bytes.min(monitor.memory_left() / 2) / size_of::<u32>();
        if count == 0 || len > most {
            return None;
        }
        Some(Self { cells: metered::zeroed(len, monitor).ok()?, count, stamp: 1 })
    }

    /// Takes an array of ids that was [cleared](Self::clear) into use for `count` indexes, or else
    /// makes one as [`within`](Self::within) does. Under a memory budget it counts as a new one would.
    #[inline]
    pub fn reuse(&mut self, bytes: usize, count: usize, monitor: &mut Monitor) {
        let len = self.cells.len();
        let is_fit = len == count || len > count && !monitor.has_memory_limit();
        if is_fit && self.bytes() <= bytes && monitor.reserve(self.bytes()).is_ok() {
            self.count = count;
        } else {
            // The old cells are freed before the new ones are made.
            *self = Self::default();
            *self = Self::within(bytes, count, true, monitor).unwrap_or_default();
        }
    }

    /// Empties an array that holds `len` ids, and takes it out of use. Raising the stamp does that
    /// without touching a cell, until the next ids might not fit above it.
    #[inline]
    pub fn clear(&mut self, len: usize) {
        if std::mem::take(&mut self.count) == 0 {
            return;
        }
        self.stamp = self.stamp.saturating_add(len as u32);
        if self.stamp >= 1 << 31 {
            self.cells.fill(0);
            self.stamp = 1;
        }
    }

    #[inline(always)]
    pub fn is_in_use(&self) -> bool {
        self.count > 0
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.cells[..])
    }

    #[inline(always)]
    fn place(index: usize, ids: bool) -> usize {
        if ids { index } else { index / 32 }
    }

    #[inline(always)]
    pub fn has_cell_for(&self, index: usize, ids: bool) -> bool {
        Self::place(index, ids) < self.cells.len()
    }

    #[inline]
    pub fn prefetch(&self, index: usize, ids: bool) {
        prefetch(&self.cells, Self::place(index, ids));
    }

    /// Without `ids`, only `is_some` means anything. An index that is out of range is absent.
    #[inline(always)]
    pub fn get(&self, index: usize, ids: bool) -> Option<Id> {
        let cell = *self.cells.get(Self::place(index, ids))?;
        if ids { cell.checked_sub(self.stamp) } else { (cell >> (index % 32) & 1).checked_sub(1) }
    }

    #[inline(always)]
    pub fn insert(&mut self, index: usize, id: Id, ids: bool) -> Result<(), Cause> {
        let cell = self.cells.get_mut(Self::place(index, ids)).filter(|_| index < self.count);
        let cell = cell.ok_or(Cause::IndexOutOfRange)?;
        if ids && *cell >= self.stamp {
            return Err(Cause::SharedIndex);
        }
        *cell = if ids { self.stamp + id } else { *cell | 1 << (index % 32) };
        Ok(())
    }

    /// Only with `ids`.
    pub fn remove(&mut self, index: usize) -> Result<(), Cause> {
        *self.cells.get_mut(index).ok_or(Cause::IndexOutOfRange)? = 0;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_empty_after_each_clearing_though_the_stamps_run_out() {
        let (monitor, mut dense) = (&mut Monitor::unlimited(), DenseArray::default());
        for round in 0..20 {
            dense.reuse(usize::MAX, 20, monitor);
            assert!((0..20).all(|index| dense.get(index, true).is_none()));
            dense.insert(round, (1 << 30) - 1, true).unwrap();
            assert_eq!(dense.get(round, true), Some((1 << 30) - 1));
            dense.clear(1 << 30);
        }
    }
}

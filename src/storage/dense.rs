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
    pub fn within(bytes: usize, count: usize, ids: bool, monitor: &mut Monitor) -> Option<Self> {
        let len = if ids { count } else { count.div_ceil(32) };
        let most = bytes.min(monitor.memory_left() / 2) / size_of::<u32>();
        if count == 0 || len > most {
            return None;
        }
        Some(Self { cells: metered::zeroed(len, monitor).ok()?, count, stamp: 1 })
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
        *cell = if ids { self.stamp + id } else { *cell | 1 << (index % 32) };
        Ok(())
    }

    /// Only with `ids`.
    pub fn remove(&mut self, index: usize) -> Result<(), Cause> {
        *self.cells.get_mut(index).ok_or(Cause::IndexOutOfRange)? = 0;
        Ok(())
    }
}

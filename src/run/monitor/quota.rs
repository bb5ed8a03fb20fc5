//! A share of the memory budget.

use super::Monitor;

/// How much memory one part of a search may hold, and how much it does.
pub(crate) struct Quota {
    most: usize,
    held: usize,
}

impl Quota {
    pub fn new(most: usize) -> Self {
        Self { most, held: 0 }
    }

    /// Call this once the part has been dropped.
    pub fn release(&mut self, monitor: &mut Monitor) {
        monitor.release(std::mem::take(&mut self.held));
    }
}

impl Monitor<'_> {
    /// Does `work` with no more memory than `quota` has left, and charges it for what stays held.
    pub(crate) fn within<T>(&mut self, quota: &mut Quota, work: impl FnOnce(&mut Self) -> T) -> T {
        let (limit, others) = (self.memory_limit, self.ledger.memory.saturating_sub(quota.held));
        self.memory_limit = limit.min(others.saturating_add(quota.most));
        let result = work(self);
        (self.memory_limit, quota.held) = (limit, self.ledger.memory.saturating_sub(others));
        result
    }
}

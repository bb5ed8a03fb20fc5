//! The memory budget, and shares of it.

use super::Monitor;
use crate::model::StopReason;

/// The bytes that a search holds.
#[derive(Default)]
pub(super) struct Memory {
    /// By the part that is at work, and by the others.
    pub held: usize,
    elsewhere: usize,
    /// By the best solution yet, which outlives the part that found it.
    solution: usize,
}

/// What one part of a search holds.
#[derive(Default)]
pub(crate) struct Quota {
    held: usize,
}

impl Quota {
    /// Call this once the part has been dropped.
    pub fn release(&mut self, monitor: &mut Monitor) {
        monitor.release(std::mem::take(&mut self.held));
    }
}

impl Monitor<'_> {
    /// Call this before allocating. It fails, and counts nothing, if `bytes` exceed the budget.
    #[inline]
    pub fn reserve(&mut self, bytes: usize) -> Result<(), StopReason> {
        if bytes > 0 {
            if bytes > self.memory_left() {
                return Err(StopReason::Memory);
            }
            self.ledger.memory.held += bytes;
            self.note_peak(0);
        }
        Ok(())
    }

    /// Call this after freeing memory that was reserved.
    #[inline]
    pub fn release(&mut self, bytes: usize) {
        self.ledger.memory.held = self.ledger.memory.held.saturating_sub(bytes);
    }

    /// Counts the best solution yet, in place of the one before it.
    pub(crate) fn hold_solution(&mut self, bytes: usize) -> Result<(), StopReason> {
        let more = bytes.saturating_sub(self.ledger.memory.solution);
        self.with_scratch_memory(|monitor| monitor.reserve(more))?;
        self.ledger.memory.solution = bytes;
        Ok(())
    }

    /// Notes what is held now, with `extra` bytes that helpers have held beside it.
    #[inline]
    pub(crate) fn note_peak(&mut self, extra: usize) {
        let (Memory { held, elsewhere, solution }, stats) =
            (&self.ledger.memory, &mut self.ledger.stats);
        stats.peak_memory = stats.peak_memory.max(held + elsewhere + solution + extra);
    }

    /// It may differ from one slice to the next, so what is sized by it must ask each time.
    #[inline]
    pub(crate) fn memory_limit(&self) -> usize {
        self.memory_limit
    }

    #[inline]
    pub(crate) fn has_memory_limit(&self) -> bool {
        self.memory_limit < usize::MAX
    }

    #[inline]
    pub(crate) fn memory_left(&self) -> usize {
        self.memory_limit.saturating_sub(self.ledger.memory.held + self.ledger.memory.solution)
    }

    /// Does `work`, whose memory counts only while it runs.
    pub(crate) fn with_scratch_memory<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let held = self.ledger.memory.held;
        let result = work(self);
        self.ledger.memory.held = held;
        result
    }

    /// Does `work` as if `quota` were all that is held, and the limit were at most `most`.
    pub(crate) fn with_quota<T>(
        &mut self,
        quota: &mut Quota,
        most: usize,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (limit, memory) = (self.memory_limit, &mut self.ledger.memory);
        let others = memory.held.saturating_sub(quota.held);
        (memory.held, memory.elsewhere) = (quota.held, memory.elsewhere + others);
        self.memory_limit = most.min(limit.saturating_sub(others));
        let result = work(self);
        let memory = &mut self.ledger.memory;
        (self.memory_limit, quota.held) = (limit, memory.held);
        (memory.held, memory.elsewhere) = (memory.held + others, memory.elsewhere - others);
        result
    }
}

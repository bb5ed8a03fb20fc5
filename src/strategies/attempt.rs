//! A part of a strategy that has its own share of the memory, and may fail for the lack of it.

use crate::model::StopReason;
use crate::run::{Monitor, Quota, Stepped};

pub(super) struct Attempt<T> {
    work: Option<Box<T>>,
    quota: Quota,
    /// The memory limit under which it failed.
    failed_at: Option<usize>,
}

impl<T> Default for Attempt<T> {
    fn default() -> Self {
        Self { work: None, quota: Quota::default(), failed_at: None }
    }
}

impl<T> Attempt<T> {
    /// After a failure it waits for a slice with much more memory.
    pub fn can_go_on(&self, monitor: &Monitor) -> bool {
        self.failed_at.is_none_or(|limit| monitor.memory_limit() / 2 > limit)
    }

    pub fn work(&mut self) -> Option<&mut T> {
        self.work.as_deref_mut()
    }

    /// Makes a `step` in `most` bytes, and first calls `begin` if nothing is under way.
    pub fn step<R>(
        &mut self,
        most: usize,
        monitor: &mut Monitor,
        begin: impl FnOnce(&mut Monitor) -> T,
        step: impl FnOnce(&mut T, &mut Monitor) -> Stepped<R>,
    ) -> Stepped<R> {
        let stepped = monitor.with_quota(&mut self.quota, most, |monitor| match &mut self.work {
            Some(work) => step(work, monitor),
            None => step(self.work.insert(begin(monitor).into()), monitor),
        });
        if !matches!(stepped, Err(StopReason::Memory)) {
            return stepped;
        }
        self.end(monitor);
        self.failed_at = Some(monitor.memory_limit());
        Ok(None)
    }

    /// Drops whatever is under way.
    pub fn end(&mut self, monitor: &mut Monitor) {
        self.work = None;
        self.quota.release(monitor);
    }
}

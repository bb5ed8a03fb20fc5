//! Work beside a search, under its deadline, its cancel handle and its memory budget.

use super::watch::Limits;
use super::{Monitor, Terms};
use crate::run::Budget;
#[cfg(feature = "parallel")]
use crate::{model::StopReason, run::threads};

/// Working data that lasts from one job to the next, with the bytes that it holds.
// Far enough apart that two threads never write to one cache line.
#[cfg(feature = "parallel")]
#[repr(align(128))]
pub(crate) struct Worker<W> {
    pub data: W,
    held: usize,
    peak: usize,
}

#[cfg(feature = "parallel")]
impl<W> Worker<W> {
    pub fn new(data: W) -> Self {
        Self { data, held: 0, peak: 0 }
    }

    /// Gives what the data holds back to the budget.
    pub fn release(self, monitor: &mut Monitor) -> W {
        monitor.release(self.held);
        self.data
    }
}

impl Monitor<'_> {
    /// A monitor with counts and proofs of its own, and no bound.
    fn helper<'h>(terms: Terms, limits: &Limits, memory: usize) -> Monitor<'h> {
        let mut helper = Monitor::new(&Budget::new().memory(memory), None, None);
        (helper.terms, helper.watch.limits) = (Terms { max_cost: None, ..terms }, limits.clone());
        helper
    }

    /// Does `work` that is no part of the search proper: it proves nothing, and its expansions are
    /// not counted.
    pub(crate) fn aside<T>(&mut self, work: impl FnOnce(&mut Monitor) -> T) -> T {
        let helper = &mut Self::helper(self.terms, &self.watch.limits, self.memory_left());
        let result = work(helper);
        self.note_peak(helper.ledger.stats.peak_memory);
        result
    }

    /// Does `job` for each of `workers`, on up to `threads` threads, and calls `look` now and then.
    ///
    /// Each worker may take an even share of the memory that is left, and has counts of its own.
    /// The first error stops them all.
    #[cfg(feature = "parallel")]
    pub(crate) fn share<W: Send>(
        &mut self,
        workers: &mut [Worker<W>],
        threads: usize,
        look: impl Fn(&mut Self),
        job: impl Fn(&mut W, &mut Monitor) -> Result<(), StopReason> + Sync,
    ) -> Result<(), StopReason> {
        let (terms, limits) = (self.terms, self.watch.limits.clone());
        let spare = self.memory_left() / workers.len();
        self.release(workers.iter().map(|worker| worker.held).sum());
        let watch = || {
            look(self);
            self.poll()
        };
        let ended = threads::for_each(workers.iter_mut(), threads, watch, |worker, go_on| {
            let mut own = Self::helper(terms, &limits, worker.held + spare);
            own.watch.go_on = Some(go_on);
            let ended = own.reserve(worker.held).and_then(|()| job(&mut worker.data, &mut own));
            (worker.held, worker.peak) = (own.ledger.memory.held, own.ledger.stats.peak_memory);
            ended
        });
        look(self);
        self.note_peak(workers.iter_mut().map(|worker| std::mem::take(&mut worker.peak)).sum());
        self.ledger.memory.held += workers.iter().map(|worker| worker.held).sum::<usize>();
        ended
    }
}

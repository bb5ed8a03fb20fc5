//! Work beside a search, under its deadline, its cancel handle and its memory budget.

#[cfg(feature = "parallel")]
use std::sync::{
    Mutex,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use super::watch::Limits;
use super::{Monitor, Terms};
#[cfg(feature = "parallel")]
use crate::model::Cause;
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
    cause: Option<Cause>,
}

#[cfg(feature = "parallel")]
impl<W> Worker<W> {
    pub fn new(data: W) -> Self {
        Self { data, held: 0, peak: 0, cause: None }
    }

    /// Gives what the data holds back to the budget.
    pub fn release(self, monitor: &mut Monitor) -> W {
        monitor.release(self.held);
        self.data
    }
}

/// The work of several threads, until the calling one tells its monitor of it.
#[cfg(feature = "parallel")]
#[derive(Default)]
pub(crate) struct SharedCounts {
    expanded: AtomicU64,
    generated: AtomicU64,
}

#[cfg(feature = "parallel")]
impl SharedCounts {
    /// Does `work` under a worker's `own` monitor, and adds what that counts.
    pub fn count<T>(&self, own: &mut Monitor, work: impl FnOnce(&mut Monitor) -> T) -> T {
        let (expanded, generated) = (own.expanded(), own.generated());
        let result = work(own);
        self.expanded.fetch_add(own.expanded() - expanded, Relaxed);
        self.generated.fetch_add(own.generated() - generated, Relaxed);
        result
    }

    pub fn report(&self, monitor: &mut Monitor) {
        monitor.ledger.stats.expanded += self.expanded.swap(0, Relaxed);
        monitor.ledger.stats.generated += self.generated.swap(0, Relaxed);
    }
}

impl Monitor<'_> {
    /// A monitor for work that is no part of the search proper. It has this one's deadline and the
    /// memory that is left, but no node budget, and what it counts and proves is its own.
    pub(crate) fn helper(&self) -> Monitor<'static> {
        Self::helper_under(
            &Budget::new().memory(self.memory_left()),
            self.terms,
            &self.watch.limits,
        )
    }

    fn helper_under<'h>(budget: &Budget, terms: Terms, limits: &Limits) -> Monitor<'h> {
        let mut helper = Monitor::new(budget, None);
        (helper.terms, helper.watch.limits) = (Terms { max_cost: None, ..terms }, limits.clone());
        helper
    }

    /// Does `job` for each of `items`, which `threads` threads take in order, and counts their work.
    /// The first error stops them all.
    #[cfg(feature = "parallel")]
    pub(crate) fn share_out<T>(
        &mut self,
        items: impl Iterator<Item = T> + Send,
        threads: usize,
        job: impl Fn(T, &mut Monitor) -> Result<(), StopReason> + Sync,
    ) -> Result<(), StopReason> {
        let items = Mutex::new(items);
        let next = || threads::lock(&items).next();
        let (counts, nodes) = (SharedCounts::default(), self.nodes_left() / threads as u64);
        let mut workers = Vec::from_iter((0..threads).map(|_| Worker::new(())));
        let look = |monitor: &mut Self| counts.report(monitor);
        self.on_threads(&mut workers, threads, nodes, look, |(), own| {
            while let Some(item) = next() {
                counts.count(own, |own| job(item, own))?;
            }
            Ok(())
        })
    }

    /// Does `job` for each of `workers`, on up to `threads` threads, and calls `look` now and then.
    ///
    /// Each worker has a [helper](Self::helper), with an even share of the memory that is left and
    /// a node budget of `nodes`. The first error stops them all.
    #[cfg(feature = "parallel")]
    pub(crate) fn on_threads<W: Send>(
        &mut self,
        workers: &mut [Worker<W>],
        threads: usize,
        nodes: u64,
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
            let budget = Budget::new().memory(worker.held + spare).nodes(nodes);
            let mut own = Self::helper_under(&budget, terms, &limits);
            own.watch.go_on = Some(go_on);
            let ended = own.reserve(worker.held).and_then(|()| job(&mut worker.data, &mut own));
            (worker.held, worker.peak) = (own.ledger.memory.held, own.ledger.stats.peak_memory);
            worker.cause = own.ledger.proof.cause;
            ended
        });
        look(self);
        self.note_peak(workers.iter_mut().map(|worker| std::mem::take(&mut worker.peak)).sum());
        self.ledger.memory.held += workers.iter().map(|worker| worker.held).sum::<usize>();
        workers.iter().find_map(|worker| worker.cause).map_or(ended, |cause| Err(self.blame(cause)))
    }
}

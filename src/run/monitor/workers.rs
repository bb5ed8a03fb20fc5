//! Threads that share one monitor's budget.

use std::sync::Mutex;

use super::Monitor;
use crate::model::StopReason;
use crate::run::{Budget, Stats, threads};

/// Working data that lasts from one job to the next, with the bytes that it holds.
// Far enough apart that two threads never write to one cache line.
#[repr(align(128))]
pub(crate) struct Worker<W> {
    pub data: W,
    memory: usize,
}

impl<W> Worker<W> {
    pub fn new(data: W) -> Self {
        Self { data, memory: 0 }
    }

    /// Gives what the data holds back to the budget.
    pub fn release(self, monitor: &mut Monitor) -> W {
        monitor.release(self.memory);
        self.data
    }
}

/// What the threads have spent between them.
struct Pool {
    stats: Stats,
    /// Nodes that no thread has claimed.
    nodes_left: u64,
}

impl Monitor<'_> {
    /// Does `turn` for each of `workers`, on up to `threads` threads. It is paused after
    /// `turn_nodes` expansions, and called again.
    ///
    /// The workers draw nodes from one pool, and each may take an even share of the memory that
    /// is left. The first error stops them all.
    pub(crate) fn share<W: Send>(
        &mut self,
        workers: &mut [Worker<W>],
        threads: usize,
        turn_nodes: u64,
        turn: impl Fn(&mut W, &mut Monitor) -> Result<(), StopReason> + Sync,
    ) -> Result<(), StopReason> {
        let any_optimal = self.any_optimal;
        let spare_memory = self.memory_left() / workers.len();
        let held =
            |workers: &[Worker<W>]| workers.iter().map(|worker| worker.memory).sum::<usize>();
        let own_memory = self.ledger.memory - held(workers);
        let nodes_left = self.nodes_left();
        let stats = Stats { peak_memory: own_memory, ..self.ledger.stats };
        let pool = Mutex::new(Pool { stats, nodes_left });
        let pool = || threads::lock(&pool);

        let watch = || {
            let Stats { expanded, generated, .. } = pool().stats;
            (self.ledger.stats.expanded, self.ledger.stats.generated) = (expanded, generated);
            self.poll()
        };
        let ended = threads::for_each(workers.iter_mut(), threads, watch, |worker, go_on| {
            let budget = Budget::new().memory(worker.memory + spare_memory);
            let mut own = Monitor::new(&budget, None, None);
            (own.any_optimal, own.go_on) = (any_optimal, Some(go_on));
            (own.ledger.memory, own.ledger.stats.peak_memory) = (worker.memory, worker.memory);
            let ended = loop {
                let claimed = pool().claim(turn_nodes);
                let (generated, mut made) = (own.generated(), 0);
                let ended = own.for_nodes(claimed, &mut made, |own| turn(&mut worker.data, own));
                let mut pool = pool();
                pool.nodes_left += claimed - made;
                pool.stats.expanded += made;
                pool.stats.generated += own.generated() - generated;
                match ended {
                    Ok(None) if claimed == 0 => break Err(StopReason::Nodes),
                    Ok(None) => {}
                    ended => break ended.map(|_| ()),
                }
            };
            worker.memory = own.ledger.memory;
            pool().stats.peak_memory += own.ledger.stats.peak_memory;
            ended
        });

        let (pool, stats) = (pool(), &mut self.ledger.stats);
        (stats.expanded, stats.generated) = (pool.stats.expanded, pool.stats.generated);
        stats.peak_memory = stats.peak_memory.max(pool.stats.peak_memory);
        self.ledger.memory = own_memory + held(workers);
        ended
    }

    pub(crate) fn nodes_left(&self) -> u64 {
        self.node_limit.saturating_sub(self.expanded())
    }
}

impl Pool {
    /// Claims shrink as the pool runs dry, so that no thread sits on nodes that another needs.
    fn claim(&mut self, wanted: u64) -> u64 {
        let claimed = wanted.min(self.nodes_left.div_ceil(16));
        self.nodes_left -= claimed;
        claimed
    }
}

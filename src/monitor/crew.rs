//! Threads that share one monitor's budget.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};

use super::{MAX_STRIDE, Monitor, PROGRESS_INTERVAL};
use crate::budget::Budget;
use crate::report::{Progress, Stats, StopReason};

/// Threads, each with working data `W` that lasts from one job to the next.
pub(crate) struct Crew<W> {
    pool: rayon::ThreadPool,
    members: Vec<Member<W>>,
}

struct Member<W> {
    data: W,
    /// The bytes that `data` holds.
    memory: usize,
}

impl<W: Send> Crew<W> {
    /// A pool of its own, so that a caller already on a `rayon` thread cannot starve it.
    pub fn new(threads: usize, mut data: impl FnMut() -> W) -> Result<Self, StopReason> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|_| StopReason::Memory)?;
        let members = (0..pool.current_num_threads()).map(|_| Member { data: data(), memory: 0 });
        Ok(Self { members: members.collect(), pool })
    }

    /// Runs `job` once on every thread, while this one reports their progress.
    ///
    /// They draw nodes from one pool, and each may take an even share of the memory that is left.
    pub fn run(&mut self, monitor: &mut Monitor, job: impl Fn(&mut W, &mut Monitor) + Sync) {
        let before = monitor.stats;
        let spare_memory = monitor.memory_left() / self.members.len();
        let (time, cancel, started) = (monitor.time_limit, monitor.cancel, monitor.started);
        let held: usize = self.members.iter().map(|member| member.memory).sum();
        let own_memory = monitor.memory - held;
        let nodes_left = AtomicU64::new(monitor.node_limit.saturating_sub(before.expanded));
        let more_nodes = || {
            let take = |left: u64| Some(left.saturating_sub(MAX_STRIDE));
            nodes_left.fetch_update(Relaxed, Relaxed, take).map_or(0, |left| left.min(MAX_STRIDE))
        };

        let mut latest = vec![Stats::default(); self.members.len()];
        let (sender, receiver) = mpsc::channel();
        self.pool.in_place_scope(|scope| {
            for (number, member) in self.members.iter_mut().enumerate() {
                let (sender, job, more_nodes) = (sender.clone(), &job, &more_nodes);
                scope.spawn(move |_| {
                    let memory = Some(member.memory + spare_memory);
                    let budget = Budget { time, nodes: Some(0), memory, cancel: cancel.cloned() };
                    let publish = |progress: &Progress| _ = sender.send((number, progress.stats));
                    let mut own = Monitor::new(&budget, None, Some(&publish));
                    own.started = started;
                    own.more_nodes = Some(more_nodes);
                    own.memory = member.memory;
                    own.stats.peak_memory = member.memory;
                    job(&mut member.data, &mut own);
                    member.memory = own.memory;
                    own.finish();
                });
            }
            drop(sender);
            loop {
                match receiver.recv_timeout(PROGRESS_INTERVAL) {
                    Ok((number, stats)) => latest[number] = stats,
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                let sum = |field: fn(&Stats) -> u64| latest.iter().map(field).sum::<u64>();
                let peak = own_memory + latest.iter().map(|stats| stats.peak_memory).sum::<usize>();
                monitor.stats.expanded = before.expanded + sum(|stats| stats.expanded);
                monitor.stats.generated = before.generated + sum(|stats| stats.generated);
                monitor.stats.peak_memory = before.peak_memory.max(peak);
                // The workers watch the clock and the cancel handle themselves.
                _ = monitor.poll();
            }
        });
        monitor.memory = own_memory + self.members.iter().map(|m| m.memory).sum::<usize>();
    }
}

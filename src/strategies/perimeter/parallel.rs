//! Perimeter search on several threads.

use std::ops::Deref;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::task::Task;
use super::{Threading, WithTable, guided};
use crate::engine::deepening;
use crate::heuristics::perimeter::{PerimeterTable, Sweep, Swept};
use crate::model::{Puzzle, StopReason};
use crate::run::{
    Incumbent, Monitor, Outcome, Searched, SharedCounts, Stepped, Strategy, Worker, threads,
};

/// A sweep has this many parts for each thread, so that they finish together.
const PARTS: usize = 256;

/// [`Perimeter`](crate::Perimeter) on several threads, with the same solution for any number of
/// them. They share both the search and the building of the table. It needs the feature `parallel`.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct ParallelPerimeter {
    threads: usize,
}

// The default settings under the type's own name, so that `.run(ParallelPerimeter)` reads as
// `.run(Bfs)` does.
#[doc(hidden)]
#[allow(non_upper_case_globals)]
pub const ParallelPerimeter: ParallelPerimeter = ParallelPerimeter { threads: 0 };

impl ParallelPerimeter {
    /// Uses `count` threads. The default, 0, means one for each core.
    pub fn threads(self, count: usize) -> Self {
        Self { threads: count }
    }

    /// As [`Perimeter::with_table`](crate::Perimeter::with_table).
    pub fn with_table<P, Held: Deref<Target = P>>(
        self,
        table: &PerimeterTable<Held>,
    ) -> WithTable<'_, Self, Held, true>
    where
        P: Puzzle<State: Send + Sync, Move: Send + Sync> + Sync,
    {
        WithTable(self, table)
    }

    /// As [`Perimeter::sweeping`](crate::Perimeter::sweeping).
    pub fn sweeping<P, Held: Deref<Target = P>>(
        self,
        table: &PerimeterTable<Held>,
    ) -> WithTable<'_, Self, Held, false>
    where
        P: Puzzle<State: Send + Sync, Move: Send + Sync> + Sync,
    {
        WithTable(self, table)
    }
}

impl<P: Puzzle<State: Send + Sync, Move: Send + Sync> + Sync> Strategy<P> for ParallelPerimeter {
    fn name(&self) -> &str {
        "parallel-perimeter"
    }

    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        self.with_table(&PerimeterTable::new(puzzle)).search_from(puzzle, starts, best, monitor)
    }
}

impl<P: Puzzle<State: Send + Sync, Move: Send + Sync> + Sync> Threading<P> for ParallelPerimeter {
    fn sweep(
        &self,
        sweep: &Sweep<P>,
        monitor: &mut Monitor,
    ) -> Result<Swept<P::State>, StopReason> {
        let is_small = sweep.work < 4.0 * monitor.tunings().solo as f64;
        match if is_small { 1 } else { threads::count(self.threads) } {
            1 => sweep.alone(monitor),
            threads => share(sweep, threads, monitor),
        }
    }

    fn deepen(
        &self,
        task: Task<P>,
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<P::State, P::Move>> {
        let mut searchers = deepening::ParallelPasses::new(self.threads);
        let starts = task.starts;
        guided::search(task, best, monitor, |run, guided, best, monitor| {
            run.step_by(guided, starts, best, monitor, |deepening, best, monitor| {
                searchers.step(deepening, guided, starts, best, monitor)
            })
        })
    }
}

/// Hands out the parts of a sweep in order. A path ends the parts after its own, but not those
/// before, so the first path wins.
fn share<P: Puzzle<State: Send + Sync> + Sync>(
    sweep: &Sweep<P>,
    threads: usize,
    monitor: &mut Monitor,
) -> Result<Swept<P::State>, StopReason> {
    let (next, winner) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
    let mut workers: Vec<_> = (0..threads).map(|_| Worker::new((Swept::default(), 0))).collect();
    let (counts, nodes) = (SharedCounts::default(), monitor.nodes_left() / threads as u64);
    let look = |monitor: &mut Monitor| counts.report(monitor);
    let work = |(swept, nth): &mut (Swept<_>, usize), monitor: &mut Monitor| {
        let mut batches = Vec::new();
        while swept.path.is_none() {
            *nth = next.fetch_add(1, Relaxed);
            let part = sweep.part(*nth, PARTS * threads).filter(|_| *nth < winner.load(Relaxed));
            let Some(part) = part else { return Ok(()) };
            counts.count(monitor, |own| sweep.below(part, false, &mut batches, swept, own))?;
        }
        winner.fetch_min(*nth, Relaxed);
        Ok(())
    };
    monitor.on_threads(&mut workers, threads, nodes, look, |worker, monitor| {
        monitor.with_scratch_memory(|monitor| work(worker, monitor))
    })?;
    let mut all = Swept::default();
    for (swept, nth) in workers.into_iter().map(|worker| worker.release(monitor)) {
        all.ends += swept.ends;
        if nth == winner.load(Relaxed) {
            all.path = swept.path;
        }
    }
    Ok(all)
}

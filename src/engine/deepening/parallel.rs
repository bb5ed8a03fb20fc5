//! Passes on several threads.
//!
//! A pass is cut into subtrees, numbered in depth-first order, and a solution cancels only later
//! ones. So the result is that of one thread.

use std::hash::Hash;
use std::sync::{Arc, Mutex};

use super::{Deepening, PassEnding};
use crate::engine::cutoffs::Cutoffs;
use crate::engine::depth_first::{DepthFirst, Frame, PassEvent, Target, TranspositionTable};
use crate::model::{Distance, Over, StopReason};
use crate::run::threads::{self, lock};
use crate::run::{Incumbent, Monitor, Outcome, Stepped, Worker};
use crate::storage::metered;

/// After this many expansions, a thread looks whether its subtree is still needed.
const TURN: u64 = 1 << 13;
/// A space that has not branched out by this depth is left as it is.
const MAX_HORIZON: usize = 64;

/// Threads that take over the passes of a [`Deepening`], once those are large.
pub(crate) struct ParallelPasses<S, M> {
    threads: usize,
    workers: Vec<Worker<Searcher<S, M>>>,
    subtrees: Subtrees<S, M>,
    /// `None` between passes.
    pass: Option<Mutex<SharedPass>>,
}

/// The paths to the horizon, one after another.
struct Subtrees<S, M> {
    frames: Vec<Frame<S, M>>,
    horizon: usize,
}

/// The length of a solution and where it lies: twice the number of its subtree, plus one, or else
/// twice that of the next subtree. The least is the best.
type Rank = (Distance, usize);

/// What the threads have done of a pass.
struct SharedPass {
    /// The first subtree that no thread has taken, and the first that is not needed.
    next: usize,
    needed: usize,
    /// For subtrees not yet taken, which must beat the best outright.
    target: Target,
    best: Option<Rank>,
    cutoffs: Cutoffs,
    /// How many more expansions may be made before the threads report back.
    pool: u64,
    /// What they have yet to report.
    expanded: u64,
    generated: u64,
}

/// One thread's part.
struct Searcher<S, M> {
    search: DepthFirst<S, M>,
    /// The one that it is searching.
    subtree: Option<usize>,
    /// Of its last solution.
    rank: Option<Rank>,
}

impl<S: Clone + Eq + Hash + Send + Sync, M: Clone + Send + Sync> ParallelPasses<S, M> {
    /// 0 `threads` means one for each core.
    pub fn new(threads: usize) -> Self {
        let subtrees = Subtrees { frames: Vec::new(), horizon: 0 };
        Self { threads, workers: Vec::new(), subtrees, pass: None }
    }

    /// As [`Deepening::step`].
    pub fn step(
        &mut self,
        deepening: &mut Deepening<S, M>,
        puzzle: &(impl Over<S, M> + Sync),
        starts: &[S],
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        if self.workers.is_empty() {
            let (solo, work) = (monitor.tunings().solo, deepening.threshold.work);
            // Small passes end before threads would have started.
            if work < solo {
                let step = |monitor: &mut Monitor| deepening.step(puzzle, starts, best, monitor);
                return monitor.for_nodes(solo - work, &mut 0, step);
            }
            self.start_workers(&deepening.search.duplicates.table, monitor);
        }
        if let Some(outcome) = deepening.begin_pass(puzzle, monitor)? {
            return best.verify(outcome, monitor).map(Some);
        }
        let ending = self.go_on(deepening, puzzle, starts, monitor);
        if !matches!(ending, Ok(None)) {
            self.collect(&mut deepening.search);
        }
        if !matches!(ending, Ok(None | Some(PassEnding::Whole))) {
            deepening.search.found.offer_to(best, monitor)?;
        }
        ending?.map_or(Ok(None), |ending| deepening.end_pass(ending, best, monitor))
    }

    fn start_workers(&mut self, like: &TranspositionTable<S>, monitor: &Monitor) {
        self.threads = threads::count(self.threads);
        let parts: Arc<[_]> = like.pooled(self.threads, monitor).map(Mutex::new).collect();
        let searcher = |_| {
            let mut search = DepthFirst::new(TranspositionTable::new(like.is_off().then_some(0)));
            search.duplicates.shared = Some(parts.clone());
            Worker::new(Searcher { search, subtree: None, rank: None })
        };
        self.workers = (0..self.threads).map(searcher).collect();
    }

    /// Lets the threads search for a while, which grows with the work so far.
    fn go_on(
        &mut self,
        deepening: &mut Deepening<S, M>,
        puzzle: &(impl Over<S, M> + Sync),
        starts: &[S],
        monitor: &mut Monitor,
    ) -> Stepped<PassEnding> {
        let (expanded, before) =
            (deepening.expanded + deepening.threshold.work, monitor.expanded());
        let pass = match &mut self.pass {
            Some(pass) => &*pass,
            None => {
                // More subtrees balance the load better, but only a large pass repays making them.
                let wanted = (expanded / 1024).clamp(4, 1024) as usize * self.threads;
                let Some(pass) = self.subtrees.split(deepening, puzzle, starts, wanted, monitor)?
                else {
                    return Ok(None);
                };
                self.workers
                    .iter_mut()
                    .for_each(|worker| (worker.data.subtree, worker.data.rank) = (None, None));
                self.pass.insert(Mutex::new(pass))
            }
        };
        monitor.expansions_allowed()?;
        let pool =
            (expanded / 4).max(monitor.tunings().stretch).min(deepening.threshold.allowance());
        lock(pass).pool = pool.min(monitor.nodes_left());
        let (subtrees, threads) = (&self.subtrees, self.threads);
        let look = |monitor: &mut Monitor| {
            let (pass, stats) = (&mut *lock(pass), &mut monitor.ledger.stats);
            stats.expanded += std::mem::take(&mut pass.expanded);
            stats.generated += std::mem::take(&mut pass.generated);
        };
        monitor.on_threads(&mut self.workers, threads, u64::MAX, look, |searcher, monitor| {
            searcher.work(puzzle, subtrees, pass, threads as u64, monitor)
        })?;
        deepening.threshold.work += monitor.expanded() - before;
        for worker in &mut self.workers {
            deepening
                .search
                .duplicates
                .repeats
                .take_from(&mut worker.data.search.duplicates.repeats);
        }
        deepening.look_for_re_expansion(monitor);
        let SharedPass { next, needed, .. } = *lock(pass);
        let mut begun = self.workers.iter().filter_map(|worker| worker.data.subtree);
        Ok(if next >= needed && begun.all(|subtree| subtree >= needed) {
            Some(PassEnding::Whole)
        } else {
            (deepening.threshold.allowance() == 0).then_some(PassEnding::Abandoned)
        })
    }

    /// Ends the pass, and leaves its result in `top`.
    fn collect(&mut self, top: &mut DepthFirst<S, M>) {
        let Some(pass) = self.pass.take() else { return };
        let SharedPass { best, cutoffs, .. } = *lock(&pass);
        top.cutoffs = cutoffs;
        if let Some(finder) =
            self.workers.iter_mut().find(|at| best.is_some() && at.data.rank == best)
        {
            std::mem::swap(&mut top.found, &mut finder.data.search.found);
        }
    }
}

impl<S: Clone + Eq + Hash, M: Clone> Subtrees<S, M> {
    fn len(&self) -> usize {
        self.frames.len() / (self.horizon + 1)
    }

    fn path(&self, number: usize) -> &[Frame<S, M>] {
        &self.frames[number * (self.horizon + 1)..][..=self.horizon]
    }

    /// Cuts the pass at the first depth that gives about as many subtrees as are `wanted`. If the
    /// turn ends first, the next one begins this again: turns double, so that wastes little.
    fn split(
        &mut self,
        deepening: &mut Deepening<S, M>,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        wanted: usize,
        monitor: &mut Monitor,
    ) -> Stepped<SharedPass> {
        let whole = Target {
            limit: Distance::any_costing(deepening.threshold.limit),
            ..deepening.search.target
        };
        let (mut horizon, mut deepest, mut best) = (0, MAX_HORIZON, None);
        while horizon == 0 || (1..wanted).contains(&self.len()) && horizon < deepest {
            monitor.release(self.frames.drain(..).map(|frame| frame.heap_bytes(puzzle)).sum());
            (horizon, best) = (horizon + 1, None);
            let (stamp, top) = (deepening.stamps(1)?, &mut deepening.search);
            (self.horizon, top.horizon) = (horizon, Some(horizon));
            top.begin(puzzle, Target { stamp, ..whole }, monitor)?;
            loop {
                let step = |monitor: &mut Monitor| top.step(puzzle, starts, monitor);
                let Some(event) = monitor.for_nodes(u64::MAX, &mut 0, step)? else {
                    return Ok(None);
                };
                match event {
                    // Duplicates that the table caught on the way down may now slip past it.
                    PassEvent::Horizon if horizon > 8 && self.len() > 64 * wanted => {
                        (horizon, deepest) = (0, horizon / 2);
                        break;
                    }
                    PassEvent::Horizon => top.path().iter().try_for_each(|frame| {
                        monitor.reserve(frame.heap_bytes(puzzle))?;
                        metered::push(&mut self.frames, frame.clone(), monitor)
                    })?,
                    PassEvent::Goal(length) => {
                        best = Some((whole.rank(length), 2 * self.len()));
                        if !top.target.tighten(length) {
                            break;
                        }
                    }
                    PassEvent::Exhausted => break,
                }
            }
        }
        let (needed, cutoffs) = (self.len(), deepening.search.cutoffs);
        let target = Target { stamp: deepening.stamps(needed)?, ..whole };
        Ok(Some(SharedPass {
            next: 0,
            needed,
            target,
            best,
            cutoffs,
            pool: 0,
            expanded: 0,
            generated: 0,
        }))
    }
}

impl<S: Clone + Eq + Hash, M: Clone> Searcher<S, M> {
    /// Searches until the pool is empty, or no subtree is left.
    fn work(
        &mut self,
        puzzle: &impl Over<S, M>,
        subtrees: &Subtrees<S, M>,
        mutex: &Mutex<SharedPass>,
        threads: u64,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        loop {
            let mut pass = lock(mutex);
            let (grant, mut target) = (pass.pool.div_ceil(threads).min(TURN), pass.target);
            let begun = self.subtree.filter(|&subtree| subtree < pass.needed);
            let subtree = begun.unwrap_or(pass.next);
            if grant == 0 || subtree >= pass.needed {
                return Ok(());
            }
            (pass.pool, pass.next) = (pass.pool - grant, pass.next.max(subtree + 1));
            drop(pass);
            if begun.is_none() {
                (target.stamp.own, self.subtree) =
                    (target.stamp.own + subtree as u32, Some(subtree));
                self.search.begin(puzzle, target, monitor)?;
                self.search.take_over(puzzle, subtrees.path(subtree), monitor)?;
            }
            let (mut made, generated) = (0, monitor.generated());
            let event = monitor
                .for_nodes(grant, &mut made, |monitor| self.search.step(puzzle, &[], monitor));
            let pass = &mut *lock(mutex);
            (pass.pool, pass.expanded) = (pass.pool + grant - made, pass.expanded + made);
            pass.generated += monitor.generated() - generated;
            match event? {
                None => {}
                Some(PassEvent::Goal(length)) => {
                    let rank = *self.rank.insert((target.rank(length), 2 * subtree + 1));
                    self.subtree = self.subtree.filter(|_| self.search.target.tighten(length));
                    if pass.best.is_none_or(|best| rank < best) {
                        pass.best = Some(rank);
                        // If nothing can beat this solution, only earlier subtrees still matter:
                        // they would win a tie.
                        if !pass.target.tighten(length) {
                            pass.needed = pass.needed.min(subtree);
                        }
                    }
                }
                Some(_) => {
                    self.subtree = None;
                    pass.cutoffs.merge(self.search.cutoffs);
                }
            }
        }
    }
}

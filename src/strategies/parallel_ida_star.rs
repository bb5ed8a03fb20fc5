use std::hash::Hash;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use crate::engine::cutoffs::Cutoffs;
use crate::engine::deepening::{Ending, Schedule, Widening};
use crate::engine::depth_first::{DepthFirst, Event};
use crate::engine::recursion::{Frame, Pass};
use crate::engine::transpositions::Transpositions;
use crate::model::{Over, Puzzle, Solution, StopReason};
use crate::run::threads::{self, lock};
use crate::run::{Incumbent, Monitor, Searched, Strategy, Worker};
use crate::storage::metered;

/// After this many expansions, a thread looks whether its subtree is still needed.
const TURN: u64 = 1 << 13;
/// Until a pass takes more expansions than this, starting threads would cost more than it saves.
const SOLO: u64 = if cfg!(test) { 6 } else { 1 << 12 };
/// A space that has not branched out by this depth is left as it is.
const MAX_HORIZON: usize = 64;

/// [`IdaStar`](crate::IdaStar) on several threads, with the same solution for any number of them.
///
/// Each pass is cut into subtrees, numbered in depth-first order, and a solution cancels only
/// later ones. The statistics vary from run to run. It needs the feature `parallel`.
///
/// ```
/// use fewest::{ParallelIdaStar, Search};
///
/// let puzzle = fewest::from_fn(1, |&n| [("+1", n + 1), ("x2", n * 2)], |&n| n == 10);
/// let report = Search::new(&puzzle).run(ParallelIdaStar::default().threads(4));
/// assert_eq!(report.solution().unwrap().states(), [1, 2, 4, 5, 10]);
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct ParallelIdaStar {
    threads: usize,
    table_size: Option<usize>,
}

impl ParallelIdaStar {
    /// Uses `count` threads. The default, 0, means one for each core.
    pub fn threads(self, count: usize) -> Self {
        Self { threads: count, ..self }
    }

    /// As [`IdaStar::table_size`](crate::IdaStar::table_size), for each thread. The threads pool their
    /// entries in one table.
    pub fn table_size(self, entries: usize) -> Self {
        Self { table_size: Some(entries), ..self }
    }
}

impl<P: Puzzle<State: Send + Sync, Move: Send + Sync> + Sync> Strategy<P> for ParallelIdaStar {
    fn name(&self) -> &str {
        "parallel-ida"
    }

    search_from_one_start!();

    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        let threads = threads::count(self.threads);
        let table = || Transpositions::new(self.table_size, monitor.memory_left() / threads);
        let parts: Arc<[_]> = table().visits.pooled(threads).map(Mutex::new).collect();
        let searcher = |_| {
            let mut search = DepthFirst::new(table());
            search.table.shared = Some(parts.clone());
            Worker::new(Searcher { search, subtree: None })
        };
        let mut workers: Vec<_> = (0..threads).map(searcher).collect();
        let mut top = DepthFirst::new(Transpositions::new(None, monitor.memory_left()));
        let mut schedule = Schedule::new(puzzle, starts, Widening::WhenSlow, monitor);
        let mut is_solo = true;
        loop {
            let pass = match schedule.next_pass(puzzle, monitor)? {
                ControlFlow::Continue(pass) => pass,
                ControlFlow::Break(outcome) => return best.vet(outcome, monitor),
            };
            let before = monitor.expanded();
            // More subtrees balance the load better, but only a large pass repays making them.
            let wanted = (before / 1024).clamp(4, 1024) as usize * threads;
            let (threads, wanted, most) =
                if is_solo { (1, 1, SOLO) } else { (threads, wanted, u64::MAX) };
            let shared =
                SharedPass::split(&mut top, puzzle, starts, pass, wanted, &mut schedule, monitor)?;
            let (shared, allowance) = (Mutex::new(shared), schedule.allowance().min(most));
            workers.iter_mut().for_each(|searcher| searcher.data.subtree = None);
            let ran = monitor.share(
                &mut workers[..threads],
                threads,
                TURN.min(most),
                |searcher, monitor| searcher.work(puzzle, &shared, allowance, monitor),
            );
            let ending = lock(&shared).end(best, monitor);
            ran?;
            if is_solo && matches!(ending, Ending::Abandoned) {
                is_solo = false;
                continue;
            }
            schedule.work = monitor.expanded() - before;
            if let Some(outcome) = schedule.learn(ending, monitor)? {
                return best.vet(outcome, monitor);
            }
        }
    }
}

/// A part of a pass.
enum Subtree<S, M> {
    Below(Vec<Frame<S, M>>),
    /// A goal above the horizon.
    Goal(Solution<S, M>),
    Taken,
}

/// A pass, and what its threads have found so far.
struct SharedPass<S, M> {
    subtrees: Vec<Subtree<S, M>>,
    bytes: usize,
    /// The first subtree that no thread has taken.
    next: usize,
    /// The pass for subtrees not yet taken, which must beat `best` outright.
    pass: Pass,
    /// With the number of its subtree.
    best: Option<(Solution<S, M>, usize)>,
    /// Subtrees from this one on cannot beat `best`.
    needed: usize,
    cutoffs: Cutoffs,
    is_abandoned: bool,
}

impl<S: Clone + Eq + Hash, M: Clone> SharedPass<S, M> {
    /// Cuts `pass` at the first depth that gives about as many subtrees as are `wanted`.
    fn split(
        top: &mut DepthFirst<S, M>,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        pass: Pass,
        wanted: usize,
        schedule: &mut Schedule,
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let (mut subtrees, mut bytes, mut horizon) = (Vec::new(), 0, 0);
        while horizon == 0 || (1..wanted).contains(&subtrees.len()) && horizon < MAX_HORIZON {
            subtrees.clear();
            monitor.release(std::mem::take(&mut bytes));
            horizon += 1;
            top.horizon = Some(horizon);
            top.begin(puzzle, Pass { stamp: schedule.stamps(1)?, ..pass }, monitor)?;
            loop {
                let subtree = match top.resume(puzzle, starts, monitor)? {
                    Event::Subtree(path) => Subtree::Below(path),
                    Event::Goal(solution) => Subtree::Goal(solution),
                    Event::Exhausted => break,
                };
                let path_bytes =
                    (horizon + 1) * (size_of::<Frame<S, M>>() + puzzle.heap_bytes(&starts[0]));
                monitor.reserve(path_bytes)?;
                bytes += path_bytes;
                metered::push(&mut subtrees, subtree, monitor)?;
            }
        }
        let (needed, cutoffs) = (subtrees.len(), top.cutoffs);
        let pass = Pass { stamp: schedule.stamps(needed)?, ..pass };
        Ok(Self {
            subtrees,
            bytes,
            next: 0,
            pass,
            best: None,
            needed,
            cutoffs,
            is_abandoned: false,
        })
    }

    /// The next subtree to search, with its number.
    fn take(&mut self) -> Option<(Vec<Frame<S, M>>, usize)> {
        while self.next < self.needed {
            let number = self.next;
            self.next += 1;
            match std::mem::replace(&mut self.subtrees[number], Subtree::Taken) {
                Subtree::Below(path) => return Some((path, number)),
                Subtree::Goal(solution) => self.offer(solution, number),
                Subtree::Taken => {}
            }
        }
        None
    }

    fn offer(&mut self, solution: Solution<S, M>, subtree: usize) {
        let rank =
            |solution: &Solution<S, M>, subtree| (self.pass.rank(solution.distance()), subtree);
        if self.best.as_ref().is_none_or(|(best, at)| rank(&solution, subtree) < rank(best, *at)) {
            if !self.pass.tighten(solution.distance()) {
                self.needed = self.needed.min(subtree);
            }
            self.best = Some((solution, subtree));
        }
    }

    fn end(&mut self, best: &mut Incumbent<S, M>, monitor: &mut Monitor) -> Ending<S, M> {
        monitor.release(self.bytes);
        metered::free(std::mem::take(&mut self.subtrees), monitor);
        let found = self.best.take().map(|(solution, _)| solution);
        found.iter().for_each(|solution| best.offer(solution.clone(), monitor));
        match found {
            _ if self.is_abandoned => Ending::Abandoned,
            Some(solution) => Ending::Solved(solution),
            None => Ending::Failed(self.cutoffs),
        }
    }
}

/// One thread's part.
struct Searcher<S, M> {
    search: DepthFirst<S, M>,
    /// The one that it is searching.
    subtree: Option<usize>,
}

impl<S: Clone + Eq + Hash, M: Clone> Searcher<S, M> {
    fn work(
        &mut self,
        puzzle: &impl Over<S, M>,
        mutex: &Mutex<SharedPass<S, M>>,
        allowance: u64,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        loop {
            let mut shared = lock(mutex);
            if monitor.expanded() > allowance {
                (shared.is_abandoned, shared.needed) = (true, 0);
            }
            let subtree = if let Some(subtree) = self.subtree.filter(|&at| at < shared.needed) {
                drop(shared);
                subtree
            } else {
                let Some((path, subtree)) = shared.take() else { return Ok(()) };
                let mut pass = shared.pass;
                pass.stamp.own += subtree as u32;
                drop(shared);
                self.search.begin(puzzle, pass, monitor)?;
                self.search.take_over(puzzle, path, monitor)?;
                *self.subtree.insert(subtree)
            };
            if let Event::Goal(solution) = self.search.resume(puzzle, &[], monitor)? {
                self.subtree =
                    self.subtree.filter(|_| self.search.pass.tighten(solution.distance()));
                lock(mutex).offer(solution, subtree);
            } else {
                self.subtree = None;
                lock(mutex).cutoffs.merge(self.search.cutoffs);
            }
        }
    }
}

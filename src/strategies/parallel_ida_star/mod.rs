mod split;

use std::sync::{Mutex, MutexGuard, PoisonError};

use split::Prefixes;

use crate::cost::Distance;
use crate::engine::cutoffs::Cutoffs;
use crate::engine::deepening::{self, Widening};
use crate::engine::depth_first::{Ending, Pass};
use crate::engine::transpositions::Transpositions;
use crate::monitor::{Crew, Monitor};
use crate::puzzle::{Puzzle, has_unit_costs};
use crate::report::StopReason;
use crate::search::{Searched, Strategy};
use crate::solution::Solution;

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

    /// As [`IdaStar::table_size`](crate::IdaStar::table_size), for each thread's own table.
    pub fn table_size(self, entries: usize) -> Self {
        Self { table_size: Some(entries), ..self }
    }
}

impl<P: Puzzle<State: Send + Sync, Move: Send + Sync> + Sync> Strategy<P> for ParallelIdaStar {
    fn name(&self) -> &str {
        "parallel-ida"
    }

    fn search(&self, puzzle: &P, start: P::State, monitor: &mut Monitor) -> Searched<P> {
        let threads = crate::threads::count(self.threads);
        let memory = monitor.memory_left() / threads;
        let mut crew = Crew::new(threads, || Transpositions::new(puzzle, self.table_size, memory))?;

        // The threads cannot see each other's tables, so this one keeps twins out of their subtrees.
        let mut top = Transpositions::new(puzzle, None, monitor.memory_left());

        deepening::deepen(
            puzzle,
            &start,
            Widening::WhenSlow,
            monitor,
            |pass, allowance, monitor| {
                // More subtrees balance the load better, but only a large pass repays making them.
                let per_thread = (monitor.expanded() / 256).clamp(4, 1024) as usize;
                let prefixes =
                    Prefixes::new(puzzle, &start, pass, per_thread * threads, &mut top, monitor)?;
                let shared = Mutex::new(Tally {
                    next: 0,
                    pass,
                    best: None,
                    last_needed: usize::MAX,
                    cutoffs: prefixes.cutoffs,
                    halt: None,
                });
                crew.run(monitor, |table, monitor| {
                    work(puzzle, &prefixes, &shared, allowance, table, monitor);
                });
                let tally = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
                let ending = match (tally.halt, tally.best) {
                    (Some(Halt::Stopped(reason)), _) => return Err(reason),
                    (Some(Halt::Abandoned), _) => Ending::Abandoned,
                    (None, Some(best)) => Ending::Solved(prefixes.join(best.subtree, &best.rest)),
                    (None, None) => Ending::Failed(tally.cutoffs),
                };
                prefixes.free(monitor);
                Ok(ending)
            },
        )
    }
}

/// What the threads of one pass have found so far.
struct Tally<S, M> {
    /// The first subtree that no thread has taken.
    next: usize,
    /// The pass for subtrees not yet taken, which must beat `best` outright.
    pass: Pass,
    best: Option<Candidate<S, M>>,
    /// Subtrees after this one cannot beat `best`.
    last_needed: usize,
    cutoffs: Cutoffs,
    halt: Option<Halt>,
}

struct Candidate<S, M> {
    distance: Distance,
    subtree: usize,
    rest: Solution<S, M>,
}

enum Halt {
    Stopped(StopReason),
    Abandoned,
}

impl<S, M> Tally<S, M> {
    fn needs(&self, subtree: usize) -> bool {
        self.halt.is_none() && subtree <= self.last_needed
    }

    fn offer(&mut self, new: Candidate<S, M>, unit_costs: bool) {
        let rank = |candidate: &Candidate<S, M>| (candidate.distance, candidate.subtree);
        if self.best.as_ref().is_none_or(|best| rank(&new) < rank(best)) {
            if !self.pass.tighten(new.distance, unit_costs) {
                self.last_needed = new.subtree;
            }
            self.best = Some(new);
        }
    }
}

/// One thread's part in a pass. It takes subtrees in rising order, so whatever its table holds
/// from this pass came earlier in depth-first order, as pruning an equal arrival requires.
fn work<P: Puzzle>(
    puzzle: &P,
    prefixes: &Prefixes<P>,
    shared: &Mutex<Tally<P::State, P::Move>>,
    allowance: u64,
    table: &mut Transpositions<P>,
    monitor: &mut Monitor,
) {
    let lock = || -> MutexGuard<_> { shared.lock().unwrap_or_else(PoisonError::into_inner) };
    let mut tally = lock();
    while let Some(root) = prefixes.root(tally.next).filter(|_| tally.needs(tally.next)) {
        let (subtree, pass, moves_to_root) = (tally.next, tally.pass, root.distance.moves);
        tally.next += 1;
        drop(tally);
        // Looking less often than asked keeps the threads from fighting over the lock.
        let abandon =
            |expanded| expanded > allowance || expanded % 4096 == 0 && !lock().needs(subtree);
        let ending = pass.run(puzzle, root, table, &abandon, monitor);

        tally = lock();
        match ending {
            _ if !tally.needs(subtree) => {}
            Ok(Ending::Solved(rest)) => {
                let moves = moves_to_root + rest.moves().len() as u32;
                let distance = Distance { cost: rest.cost(), moves };
                tally.offer(Candidate { distance, subtree, rest }, has_unit_costs(puzzle));
            }
            Ok(Ending::Failed(cutoffs)) => tally.cutoffs.merge(cutoffs),
            Ok(Ending::Abandoned) => tally.halt = Some(Halt::Abandoned),
            Err(reason) => tally.halt = Some(Halt::Stopped(reason)),
        }
    }
}

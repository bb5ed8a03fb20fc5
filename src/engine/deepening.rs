//! Iterative deepening: depth-first passes under a rising bound.

use std::hash::Hash;
use std::ops::ControlFlow;

use super::cheapest_path::CheapestPath;
use super::cutoffs::Cutoffs;
use super::depth_first::{DepthFirst, Event};
use super::recursion::Pass;
use super::transpositions::Transpositions;
use super::visits::Stamp;
use crate::model::{Cost, Distance, Over, Puzzle, Solution, StopReason, has_unit_costs};
use crate::run::{Incumbent, Monitor, Outcome, Quota};

/// After this many expansions of one pass, the search looks whether to take the [`Shortcut`].
const STRETCH: u64 = if cfg!(test) { 16 } else { 1 << 14 };

/// How far a pass may reach beyond the proven lower bound.
///
/// Reaching further saves passes, but such a pass must go on after its first goal, in case there
/// is a better one.
#[derive(Clone, Copy)]
pub(crate) enum Widening {
    /// Twice as far after every pass.
    Always,
    /// Not at all while each pass takes twice the work of the last, as in textbook IDA*.
    WhenSlow,
}

pub(crate) enum Ending<S, M> {
    Solved(Solution<S, M>),
    Failed(Cutoffs),
    /// The pass used up its allowance, and proved nothing.
    Abandoned,
}

/// Iterative deepening on one thread.
pub(crate) struct Deepening<S, M> {
    starts: Vec<S>,
    schedule: Schedule,
    search: DepthFirst<S, M>,
    is_in_pass: bool,
    /// The best solution of this pass.
    found: Option<Solution<S, M>>,
    shortcut: Shortcut<S, M>,
    /// In the passes before this one.
    expanded: u64,
}

/// In a long, thin space, or with free moves, a pass reaches a state by many ever better paths, and
/// the work grows far faster than the space. If the table shows that, best-first search gets one try
/// at it, in as much memory as the table may take.
enum Shortcut<S, M> {
    Untried,
    Running(Option<Box<CheapestPath<S, M>>>, Quota),
    Failed,
}

impl<S: Clone + Eq + Hash, M: Clone> Deepening<S, M> {
    /// With a table of `table_size` entries, or the default.
    pub fn new(
        puzzle: &impl Over<S, M>,
        starts: &[S],
        widening: Widening,
        table_size: Option<usize>,
        monitor: &mut Monitor,
    ) -> Self {
        Self {
            starts: starts.to_vec(),
            schedule: Schedule::new(puzzle, starts, widening, monitor),
            search: DepthFirst::new(Transpositions::new(table_size, monitor.memory_left())),
            is_in_pass: false,
            found: None,
            shortcut: Shortcut::Untried,
            expanded: 0,
        }
    }

    pub fn resume(
        &mut self,
        puzzle: &impl Over<S, M>,
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Result<Outcome<S, M>, StopReason> {
        loop {
            if let Some(outcome) = self.try_shortcut(puzzle, best, monitor)? {
                return Ok(outcome);
            }
            if !self.is_in_pass {
                self.expanded += self.schedule.work;
                match self.schedule.next_pass(puzzle, monitor)? {
                    ControlFlow::Continue(pass) => self.search.begin(puzzle, pass, monitor)?,
                    ControlFlow::Break(outcome) => return best.vet(outcome, monitor),
                }
                (self.is_in_pass, self.found) = (true, None);
            }
            if let Some(ending) = self.run_pass(puzzle, best, monitor)? {
                self.is_in_pass = false;
                if let Some(outcome) = self.schedule.learn(ending, monitor)? {
                    return best.vet(outcome, monitor);
                }
            }
            if self.search.table.is_churning(self.expanded + self.schedule.work) {
                self.choose_shortcut();
            }
        }
    }

    /// Takes the shortcut on weaker evidence, for a caller that has memory to spare and no time.
    pub fn hurry(&mut self) {
        if self.search.table.has_many_duplicates() {
            self.choose_shortcut();
        }
    }

    fn choose_shortcut(&mut self) {
        if let (Shortcut::Untried, Some(bytes)) =
            (&self.shortcut, self.search.table.visits.ample_room())
        {
            self.shortcut = Shortcut::Running(None, Quota::new(bytes));
        }
    }

    fn try_shortcut(
        &mut self,
        puzzle: &impl Over<S, M>,
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Result<Option<Outcome<S, M>>, StopReason> {
        let Shortcut::Running(search, quota) = &mut self.shortcut else { return Ok(None) };
        let ended = monitor.within(quota, |monitor| {
            let starts = self.starts.iter().map(|start| (start.clone(), puzzle.lower_bound(start)));
            let search = match search {
                Some(search) => search,
                None => search.insert(CheapestPath::new(puzzle, starts, monitor)?.into()),
            };
            search.resume(puzzle, best, monitor)
        });
        if !matches!(ended, Err(StopReason::Memory)) {
            return ended.map(Some);
        }
        quota.release(monitor);
        self.shortcut = Shortcut::Failed;
        Ok(None)
    }

    /// Goes on with the pass. A long one gives `None` now and then.
    fn run_pass(
        &mut self,
        puzzle: &impl Over<S, M>,
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Result<Option<Ending<S, M>>, StopReason> {
        let Self { starts, schedule, search, found, .. } = self;
        loop {
            let go_on = |monitor: &mut Monitor| search.resume(puzzle, starts, monitor);
            let nodes = schedule.allowance().min(STRETCH - schedule.work % STRETCH);
            return Ok(match monitor.for_nodes(nodes, &mut schedule.work, go_on)? {
                None => (schedule.allowance() == 0).then_some(Ending::Abandoned),
                Some(Event::Goal(solution)) if search.pass.tighten(solution.distance()) => {
                    best.offer(solution.clone(), monitor);
                    *found = Some(solution);
                    continue;
                }
                Some(Event::Goal(solution)) => Some(Ending::Solved(solution)),
                Some(_) => {
                    Some(found.take().map_or(Ending::Failed(search.cutoffs), Ending::Solved))
                }
            });
        }
    }
}

/// Chooses the bound of each pass, and draws the conclusions.
pub(crate) struct Schedule {
    widening: Widening,
    /// No solution costs less. `None` if there is none at all.
    proven: Option<Cost>,
    /// How far the next bound lies above the proven one.
    margin: Cost,
    /// Of the current pass.
    bound: Cost,
    stamps_used: u32,
    /// The expansions of the current pass, and of the last that failed.
    pub work: u64,
    last_work: u64,
    slow_passes: u32,
}

impl Schedule {
    pub fn new<P: Puzzle>(
        puzzle: &P,
        starts: &[P::State],
        widening: Widening,
        monitor: &mut Monitor,
    ) -> Self {
        let proven = starts.iter().filter_map(|start| puzzle.lower_bound(start)).min();
        monitor.prove(proven.unwrap_or(0));
        let (margin, bound, stamps_used, work, last_work, slow_passes) = Default::default();
        Self { widening, proven, margin, bound, stamps_used, work, last_work, slow_passes }
    }

    /// The pass to run next, or the outcome if none is needed.
    pub fn next_pass<S, M>(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Result<ControlFlow<Outcome<S, M>, Pass>, StopReason> {
        let Some(proven) = self.proven else { return Ok(ControlFlow::Break(Outcome::Unsolvable)) };
        // Another search may have proved more meanwhile.
        let proven = *self.proven.insert(proven.max(monitor.ledger.lower_bound()));
        monitor.prove(proven);
        let highest = monitor.best_cost().unwrap_or(Cost::MAX).min(monitor.cost_limit());
        if proven > highest {
            return Ok(ControlFlow::Break(Outcome::NoneWithinBound));
        }
        self.bound = proven.saturating_add(self.margin).min(highest);
        self.work = 0;
        monitor.count_pass();
        // A pruning rule spares only the canonical path, so the table must spare that one too.
        let ranks_by_cost =
            has_unit_costs(puzzle) || monitor.any_optimal && puzzle.move_pruning().is_none();
        let limit = Distance::any_costing(self.bound);
        Ok(ControlFlow::Continue(Pass {
            stamp: self.stamps(1)?,
            limit,
            floor: proven,
            ranks_by_cost,
        }))
    }

    /// The first of `count` new stamps.
    pub fn stamps(&mut self, count: usize) -> Result<Stamp, StopReason> {
        let first = self.stamps_used;
        self.stamps_used =
            u32::try_from(u64::from(first) + count as u64).map_err(|_| StopReason::Memory)?;
        Ok(Stamp { first_of_pass: first, own: first })
    }

    /// The expansions that the pass has left. Where a narrow space suddenly opens up, a wide pass
    /// could take for ever.
    pub fn allowance(&self) -> u64 {
        if Some(self.bound) == self.proven {
            return u64::MAX;
        }
        self.last_work.saturating_mul(8).saturating_add(1024).saturating_sub(self.work)
    }

    /// Takes in how a pass ended, and returns the outcome if that settles it.
    pub fn learn<S, M>(
        &mut self,
        ending: Ending<S, M>,
        monitor: &mut Monitor,
    ) -> Result<Option<Outcome<S, M>>, StopReason> {
        match ending {
            Ending::Solved(solution) => return Ok(Some(Outcome::Solved(solution))),
            Ending::Abandoned => self.margin /= 4,
            Ending::Failed(cutoffs) => {
                let Some(next) = cutoffs.cheapest() else {
                    return cutoffs.conclude(monitor).map(Some);
                };
                self.adjust_margin(next - self.bound);
                self.proven = Some(next);
            }
        }
        Ok(None)
    }

    /// Follows a pass whose cheapest cutoff lay `gap` above its bound.
    fn adjust_margin(&mut self, gap: Cost) {
        /// The first passes are tiny, and their growth says little.
        const PATIENCE: u32 = 3;
        let is_slow = self.work / 2 < self.last_work;
        self.slow_passes += u32::from(is_slow);
        let widen = match self.widening {
            Widening::Always => true,
            Widening::WhenSlow => is_slow && self.slow_passes > PATIENCE,
        };
        if widen {
            self.margin = self.margin.saturating_mul(2).max(gap);
        } else if self.work / 4 > self.last_work {
            self.margin /= 2;
        }
        self.last_work = self.work;
    }
}

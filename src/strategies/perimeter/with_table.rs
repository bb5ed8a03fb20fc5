//! One search with a table: it chooses the way, hands over if that gives up, and is audited.

use std::fmt;
use std::ops::Deref;

use super::task::Task;
use super::{Threading, swept};
use crate::engine::audit::{Auditor, Finding, Sample, Side, verdict};
use crate::heuristics::perimeter::{GoalDistances, PerimeterTable, RunSweep, way_back};
use crate::model::{Event, Lack, Puzzle, Solution, StopReason, UnitCosts};
use crate::run::{Incumbent, Monitor, Outcome, Searched, Strategy};
use crate::strategies::bidirectional::Bidirectional;

/// [`Perimeter`](crate::Perimeter) or its parallel form, with a table that outlasts the search.
/// [`with_table`](crate::Perimeter::with_table) makes one, and so does
/// [`sweeping`](crate::Perimeter::sweeping), for which `HAS_IDA` is false.
#[must_use]
pub struct WithTable<'t, T, Held: Deref<Target: Puzzle + Sized>, const HAS_IDA: bool>(
    pub(super) T,
    pub(super) &'t PerimeterTable<Held>,
);

impl<T, Held: Deref<Target: Puzzle + Sized>, const HAS_IDA: bool> fmt::Debug
    for WithTable<'_, T, Held, HAS_IDA>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WithTable").finish_non_exhaustive()
    }
}

impl<P: Puzzle, T: Threading<P>, Held: Deref<Target = P>, const HAS_IDA: bool> Strategy<P>
    for WithTable<'_, T, Held, HAS_IDA>
{
    fn name(&self) -> &str {
        self.0.name()
    }

    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        self.holding_the_table(puzzle, monitor, |table, monitor| {
            self.search_with(table, puzzle, starts, best, monitor)
        })
    }
}

#[expect(private_bounds, reason = "only the two perimeter strategies make one")]
impl<P: Puzzle, T: Threading<P>, Held: Deref<Target = P>, const HAS_IDA: bool>
    WithTable<'_, T, Held, HAS_IDA>
{
    pub(super) fn holding_the_table(
        &self,
        puzzle: &P,
        monitor: &mut Monitor,
        search: impl FnOnce(&mut GoalDistances<P::State>, &mut Monitor) -> Searched<P>,
    ) -> Searched<P> {
        // A puzzle with no data has no address of its own, and no other of its type differs from it.
        if size_of::<P>() > 0 && !std::ptr::eq(puzzle, self.1.puzzle()) {
            return Err(monitor.lacks(Lack::OwnTable));
        }
        puzzle.trace(Event::Announce);
        let (table, audits) = (&mut *self.1.distances.wait(monitor)?, monitor.terms.audits);
        monitor.terms.audits &= self.1.distances.audits;
        let ended = search(table, monitor);
        monitor.terms.audits = audits;
        ended
    }

    /// Sweeps are several times quicker for each state than IDA*, but follow neither costs nor a
    /// strong bound well.
    pub(super) fn sweeps_from(&self, puzzle: &P, starts: &[P::State]) -> bool {
        let is_blind = || starts.iter().all(|start| puzzle.lower_bound(start) == Some(0));
        P::UNIT_COSTS && (!HAS_IDA || is_blind())
    }

    pub(super) fn search_with(
        &self,
        table: &mut GoalDistances<P::State>,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        let sweeps = self.sweeps_from(puzzle, starts);
        let run_sweep: RunSweep<P> = &|sweep, monitor| self.0.sweep(sweep, monitor);
        let mut may_give_up = monitor.terms.hands_over;
        loop {
            let mut sure = 0;
            let stepped = monitor.with_scratch_memory(|monitor| {
                table.open(puzzle, monitor)?;
                table.count_search(self.1.distances.expected);
                let task = Task { puzzle, starts, table, run_sweep, may_give_up };
                if P::UNIT_COSTS && sweeps {
                    let outcome = swept::search(task, &mut sure, monitor)?;
                    outcome.map(|outcome| best.verify(outcome, monitor)).transpose()
                } else if HAS_IDA {
                    self.0.deepen(task, best, monitor)
                } else {
                    Err(StopReason::Unsupported)
                }
            });
            // IDA* keeps long paths, one on each thread, and so may need more than all the states.
            let is_cramped = may_give_up && !sweeps && matches!(stepped, Err(StopReason::Memory));
            if let Some(ended) = stepped.transpose().filter(|_| !is_cramped) {
                return audited(ended, table, puzzle, starts, sure, best, monitor);
            }

            (*table, may_give_up) = (GoalDistances::default(), false);
            monitor.ledger.stats.handed_over = true;
            let both_ends =
                |monitor: &mut Monitor| Bidirectional.search_from(puzzle, starts, best, monitor);
            match monitor.with_scratch_memory(both_ends) {
                // A bound of the puzzle's own may yet see IDA* through. Sweeps have no such hope.
                Err(StopReason::Memory) if !sweeps && !is_cramped => {
                    monitor.ledger.stats.handed_over = false
                }
                ended => return ended,
            }
        }
    }
}

/// How a search has `ended`, once its solution and the table's new states have been audited.
/// It sends no flood that would stay among the `sure` cells around the `starts`.
fn audited<P: Puzzle>(
    ended: Searched<P>,
    table: &mut GoalDistances<P::State>,
    puzzle: &P,
    starts: &[P::State],
    sure: usize,
    best: &mut Incumbent<P::State, P::Move>,
    monitor: &mut Monitor,
) -> Searched<P> {
    // A table that never got its goals has misled nobody.
    if !monitor.terms.audits || ended.is_err() && table.inner.states().is_empty() {
        return ended;
    }
    let found =
        if let Ok(Outcome::Solved(solution)) = &ended { Some(solution) } else { best.get() };
    let (path, bytes) = (found.map_or(&[][..], Solution::states), table.bytes());
    let sides =
        [(&mut Sample::new(Side::Forward), path), (&mut table.sample, table.inner.states())];
    let is_listed = |state: &P::State| table.inner.is_source(puzzle, state);
    let auditor = Auditor::new(puzzle, way_back(puzzle), Some(&is_listed));
    let audited = monitor.with_scratch_memory(|monitor| {
        monitor.reserve(bytes.min(monitor.memory_left()))?;
        auditor.conclude(&ended, sides, starts, sure, monitor)
    });
    if matches!(audited, Err(Finding::Fault(..))) {
        // No later search may trust it.
        *table = GoalDistances::default();
    }
    verdict(ended, audited, best, monitor)
}

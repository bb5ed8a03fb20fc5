//! Perimeter search for any puzzle: IDA* takes the table as a heuristic.

use super::task::Task;
use crate::engine::deepening::Widening;
use crate::heuristics::perimeter::GoalDistances;
use crate::model::{Adapter, Cost, Puzzle, With};
use crate::run::{Incumbent, Monitor, Outcome, Stepped};
use crate::strategies::hand_overs::DeepeningRun;

/// The expansions that IDA* gets before the table may grow. Each later turn is twice as long.
const FIRST_TURN: u64 = 2;

/// A puzzle with the higher of its own bound and the table's.
pub(super) type Guided<'t, P> = With<&'t P, &'t GoalDistances<<P as Puzzle>::State>>;

impl<P: Puzzle> Adapter<P> for &GoalDistances<P::State> {
    #[inline]
    fn lower_bound(&self, puzzle: &P, state: &P::State) -> Option<Cost> {
        self.lower_bound_against(puzzle, state, Cost::MAX)
    }

    #[inline(always)]
    fn lower_bound_against(&self, puzzle: &P, state: &P::State, limit: Cost) -> Option<Cost> {
        match puzzle.lower_bound_against(state, limit)? {
            own if own > limit => Some(own),
            own => match self.bound(puzzle, state, limit) {
                Some(bound) if bound <= own => Some(own),
                // The table would hide a goal that it has not been told of.
                _ if puzzle.is_goal(state) => Some(own),
                higher => higher,
            },
        }
    }
}

/// Lets the search and the table take turns. A bound that rises in mid-pass is still a bound.
/// `step` makes one step of IDA*, on one thread or several.
pub(super) fn search<P: Puzzle>(
    Task { puzzle, starts, table, run_sweep, may_give_up }: Task<P>,
    best: &mut Incumbent<P::State, P::Move>,
    monitor: &mut Monitor,
    mut step: impl FnMut(
        &mut DeepeningRun<P::State, P::Move>,
        &Guided<P>,
        &mut Incumbent<P::State, P::Move>,
        &mut Monitor,
    ) -> Stepped<Outcome<P::State, P::Move>>,
) -> Stepped<Outcome<P::State, P::Move>> {
    let guided = &Guided::adapt(puzzle, table);
    let mut run = DeepeningRun::new(guided, starts, Widening::WhenSlow, None, monitor);
    let (mut nodes, earlier) = (FIRST_TURN, table.searched);
    loop {
        let (before, guided) = (monitor.generated(), &Guided::adapt(puzzle, table));
        let turn =
            monitor.for_nodes(nodes, &mut 0, |monitor| step(&mut run, guided, best, monitor));
        table.searched += (monitor.generated() - before) as f64;
        if let Some(outcome) = turn? {
            return Ok(Some(outcome));
        }
        let has_a_star = monitor.ledger.stats.handed_over;
        if may_give_up
            && !has_a_star
            && table.inner.is_swamped_by(puzzle, table.searched - earlier, 0)
        {
            return Ok(None);
        }
        // A* has its queue in the order of the bounds as they were.
        while !has_a_star
            && table.is_worth_growing(0.0)
            && table.grow(puzzle, run_sweep, monitor)?
        {}
        nodes = nodes.saturating_mul(2);
    }
}

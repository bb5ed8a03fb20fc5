//! Perimeter search for any puzzle: IDA* takes the table as a heuristic.

use crate::heuristics::perimeter::{Crew, Table};
use crate::model::{Cost, Puzzle, StopReason, forward_puzzle};
use crate::run::{Monitor, Searched};

/// The expansions that IDA* gets before the table grows. Each later try gets twice as many.
const FIRST_TRY: u64 = 64;

/// A puzzle with the higher of its own bound and the table's.
pub(super) struct Guided<'t, P: Puzzle> {
    puzzle: &'t P,
    table: &'t Table<P::State>,
}

impl<P: Puzzle> Puzzle for Guided<'_, P> {
    forward_puzzle!(self => self.puzzle; successors, guess, move_pruning, trace);

    #[inline]
    fn lower_bound(&self, state: &P::State) -> Option<Cost> {
        self.lower_bound_against(state, Cost::MAX)
    }

    #[inline(always)]
    fn lower_bound_against(&self, state: &P::State, limit: Cost) -> Option<Cost> {
        match self.puzzle.lower_bound_against(state, limit)? {
            own if own > limit => Some(own),
            own => Some(own.max(self.table.bound(self.puzzle, state, limit)?)),
        }
    }
}

/// Lets the search and the table take turns. What a try has proved, the next one starts from.
pub(super) fn search<P: Puzzle>(
    puzzle: &P,
    table: &mut Table<P::State>,
    crew: Crew<P>,
    monitor: &mut Monitor,
    mut ida: impl FnMut(&Guided<P>, &mut Monitor) -> Searched<P>,
) -> Searched<P> {
    let (mut can_grow, mut nodes) = (true, FIRST_TRY);
    loop {
        let (before, guided) = (monitor.generated(), &Guided { puzzle, table });
        let tried =
            monitor.briefly(|monitor| monitor.at_most(nodes, |monitor| ida(guided, monitor)));
        table.searched += (monitor.generated() - before) as f64;
        if !matches!(tried, Err(StopReason::Nodes)) || monitor.nodes_left() == 0 {
            return tried;
        }
        while can_grow && table.is_worth_growing(0.0) {
            can_grow = table.grow(puzzle, crew, monitor)?;
        }
        nodes = if can_grow { nodes.saturating_mul(2) } else { u64::MAX };
    }
}

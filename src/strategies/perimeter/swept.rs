//! Perimeter search with unit costs: each pass is one sweep, from the stored layers around the
//! starts to the table around the goals.

use super::task::Task;
use crate::engine::audit::Allowance;
use crate::heuristics::perimeter::{GoalDistances, StoredLayers, Swept, memory_for};
use crate::model::{Cost, Event, Puzzle, StopReason};
use crate::run::{Monitor, Outcome, Stepped};

/// A pass may take this many times the work that is expected of it, and of all before it.
pub(super) const MOST_SURPRISE: f64 = 32.0;

/// Makes passes until one finds a solution. It sets `sure` to how far from the starts, in cells of
/// an audit's flood, no mistake in `predecessors` can have changed its outcome.
pub(super) fn search<P: Puzzle>(
    Task { puzzle, starts, table, run_sweep, may_give_up }: Task<P>,
    sure: &mut usize,
    monitor: &mut Monitor,
) -> Stepped<Outcome<P::State, P::Move>> {
    let mut layers = StoredLayers::around(puzzle, starts.iter().cloned(), monitor)?;
    layers.drops_dead_ends = true;
    let least_bound = |table: &GoalDistances<P::State>| {
        starts.iter().filter_map(|start| table.bound(puzzle, start, Cost::MAX)).min()
    };
    let solved = |table: &GoalDistances<P::State>, path, monitor: &mut Monitor| {
        table.complete(puzzle, path, monitor).map(|found| Some(Outcome::Solved(found)))
    };
    // The states that the next pass is expected to generate.
    let (mut threshold, mut work) = (0, 1.0_f64);
    let (earlier, mut asked, mut stored_moves) = (table.searched, 0, 0);
    while let Some(bound) = least_bound(table) {
        threshold = bound.max(threshold);
        monitor.prove(threshold);
        if threshold > monitor.cost_limit() {
            return Ok(Some(Outcome::NoneWithinBound));
        }
        monitor.begin_pass(threshold)?;
        puzzle.trace(Event::Pass { threshold });

        // A layer more at either end takes a move off every path of the sweep.
        while table.radius() + layers.radius < threshold
            && table.is_worth_growing(work)
            && table.grow(puzzle, run_sweep, monitor)?
        {
            work /= table.growth();
        }
        // A table that has run out of states has all that reach a goal.
        if least_bound(table).is_none() {
            break;
        }
        let (before, so_far) = (monitor.generated(), table.searched - earlier);
        while table.radius() + layers.radius < threshold
            && layers.grow_for(puzzle, work.max(so_far), memory_for(monitor), monitor)?
        {}
        stored_moves += (monitor.generated() - before) as usize;
        let unseen = threshold.saturating_sub(table.radius() + layers.radius);
        if may_give_up && layers.is_swamped_by(puzzle, so_far, unseen) {
            return Ok(None);
        }

        let new = std::mem::replace(&mut asked, layers.states().len())..asked;
        if let Some(id) = new.into_iter().find(|&id| puzzle.is_goal(&layers.states()[id])) {
            return solved(table, layers.roots().path_to(id), monitor);
        }
        // Behind a state that the puzzle's own bound has cut off until now, the paths may be
        // countless. Such a pass is abandoned, and made again when more has been stored.
        let moves = threshold - layers.radius;
        let mut sweep = table.sweep(puzzle, layers.roots(), moves, None, work, monitor);
        sweep.allowance = (MOST_SURPRISE * (work + so_far + layers.frontier.len() as f64)) as u64;
        let swept = run_sweep(&sweep, monitor);
        // A pass that is cut off at once is work too, or the layers would never repay growing.
        let spent =
            (monitor.generated() - before).max(swept.as_ref().map_or(0, |swept| swept.ends)) as f64;
        table.searched += spent;
        match swept {
            Ok(Swept { path: Some(path), .. }) => return solved(table, path, monitor),
            // No path is that long, so there are no longer ones either.
            Ok(Swept { ends: 0, .. }) => break,
            Ok(_) => {
                // This pass followed `successors` up to the frontier, and would have found any
                // shorter solution too. Only a filter hides one, as it holds a single distance.
                let expanded = Allowance::cells_in(layers.frontier.start, stored_moves);
                *sure = if table.has_filters() { 0 } else { expanded };
                (threshold, work) =
                    (next_threshold(puzzle, &layers, threshold), spent * table.growth())
            }
            Err(StopReason::TooDeep) => work = spent,
            Err(reason) => return Err(reason),
        }
    }
    // A table that has run out may have done so for want of any move.
    *sure = 0;
    Ok(Some(Outcome::Unsolvable))
}

/// One more than the `last`. If the layers cannot grow, it skips the passes that the puzzle's own
/// bound would cut off at their frontier: those expand nothing, so no node budget would end them.
fn next_threshold<P: Puzzle>(puzzle: &P, layers: &StoredLayers<P::State>, last: Cost) -> Cost {
    let frontier = if layers.is_full { &layers.states()[layers.frontier.clone()] } else { &[] };
    let least = frontier.iter().filter_map(|state| puzzle.lower_bound(state)).min().unwrap_or(0);
    least.saturating_add(layers.radius).max(last.saturating_add(1))
}

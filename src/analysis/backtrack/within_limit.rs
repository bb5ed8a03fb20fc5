//! Counting the solutions within a cost limit.
//!
//! A count cannot be remembered here as it is without a limit: the limit may have cut a cycle short,
//! and a later path could come by its other half. So the solutions are counted one by one. If paths
//! keep meeting, all within the limit is stored, to see whether it has a cycle. If it has none, no path
//! can meet a state twice, and the usual count goes over pairs of a state and the cost that is left.

use super::count_paths;
use crate::analysis::region::Region;
use crate::engine::backtracking::{Backtracking, Listing};
use crate::model::{Cost, Distance, Puzzle, StopReason, unweighted};
use crate::run::Monitor;
use crate::storage::{Id, metered};

/// As [`count_paths`], under the monitor's `max_cost`.
pub(super) fn count_within_limit<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    found: &mut u128,
    monitor: &mut Monitor,
) -> Result<(), StopReason> {
    let mut search = Backtracking::new(puzzle, starts, Listing::new(monitor), monitor)?;
    let (mut listed, mut has_tried_pairs) = (0, false);
    while monitor.until_done(|monitor| search.next_cost(puzzle, monitor))?.is_some() {
        listed += 1;
        *found = listed;
        let do_paths_meet = search.objective.repeated_work > monitor.generated() / 2;
        if do_paths_meet && !search.has_met_cycle && !has_tried_pairs {
            has_tried_pairs = true;
            let by_pairs = |monitor: &mut Monitor| count_by_pairs(puzzle, starts, found, monitor);
            let counted = monitor.with_scratch_memory(by_pairs);
            *found = listed.max(*found);
            match counted {
                Ok(true) => return Ok(()),
                Ok(false) | Err(StopReason::Memory | StopReason::CostOverflow) => {}
                Err(reason) => return Err(reason),
            }
        }
    }
    *found = listed;
    Ok(())
}

/// Says whether it could count them, which it cannot if there is a cycle.
fn count_by_pairs<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    found: &mut u128,
    monitor: &mut Monitor,
) -> Result<bool, StopReason> {
    let (mut region, limit) = (Region::new(puzzle, starts, monitor)?, monitor.cost_limit());
    while region.horizon(puzzle, monitor)?.is_some_and(|beyond| beyond.cost <= limit) {
        region.grow(puzzle, monitor)?;
    }
    let to_goal = &region.to_goal(puzzle, monitor)?.distances;
    if region.has_cycle(to_goal, monitor)? {
        return Ok(false);
    }
    let follow = |link, left: Cost| {
        let (id, step) = region.follow(link);
        let left = left.checked_sub(step.cost)?;
        (to_goal[id as usize]?.cost <= left).then_some((id, left))
    };
    let onward = |&(id, left): &(Id, Cost)| {
        let pairs = region.links_from(id).filter_map(move |link| follow(link, left));
        pairs.filter(move |&(next, _)| next != id)
    };
    let is_goal = |&(id, _): &(Id, Cost)| to_goal[id as usize] == Some(Distance::ZERO);
    let mut first = metered::with_capacity(region.starts().len(), monitor)?;
    first.extend(region.starts().filter_map(|link| follow(link, limit)));
    count_paths(&unweighted((0, limit), onward, is_goal), &first, found, monitor).map(|()| true)
}

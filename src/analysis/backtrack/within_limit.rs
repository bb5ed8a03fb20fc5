//! Counting the solutions within a cost limit.
//!
//! A count cannot be remembered here as it is without a limit: the limit may have cut a cycle short,
//! and a later path could come by its other half. So the solutions are counted one by one. As far as
//! that repeats itself, the *region* within the limit is stored beside it. If that turns out to have no
//! cycle, no path can meet a state twice, and the usual count goes over pairs of a state and the cost
//! that is left.

use super::count_paths;
use crate::analysis::region::Region;
use crate::engine::backtracking::{Backtracking, DEFAULT_BYTES, Listing};
use crate::model::{Cost, Distance, Puzzle, StopReason, unweighted};
use crate::run::{Monitor, Quota};
use crate::storage::{Id, metered};

/// The region gains a state for this much repeated work, which takes about as long.
const WORK_PER_STATE: u64 = 32;

/// As [`count_paths`], under the monitor's `max_cost`.
pub(super) fn count_within_limit<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    found: &mut u128,
    monitor: &mut Monitor,
) -> Result<(), StopReason> {
    let mut search = Backtracking::new(puzzle, starts, Listing::new(monitor), monitor)?;
    let (mut region, mut quota, mut may_pair) = (None::<Region<_, _>>, Quota::default(), true);
    let most_bytes =
        if monitor.has_memory_limit() { monitor.memory_limit() / 2 } else { DEFAULT_BYTES };
    let mut listed = 0;
    while monitor.until_done(|monitor| search.next_cost(puzzle, monitor))?.is_some() {
        listed += 1;
        *found = listed.max(*found);
        let allowed = search.objective.repeated_work.min(monitor.generated()) / WORK_PER_STATE;
        let allowed = usize::try_from(allowed).unwrap_or(usize::MAX);
        if !may_pair || allowed <= region.as_ref().map_or(0, |region| region.expanded) {
            continue;
        }
        let explored = monitor.with_quota(&mut quota, most_bytes, |part| {
            explore(&mut region, puzzle, starts, allowed, part)
        });
        let is_counted = match explored {
            Ok(Explored::InPart) => continue,
            Ok(Explored::Cyclic) => Ok(false),
            Ok(Explored::Acyclic(ways)) => {
                monitor.with_scratch_memory(|part| ways.count(found, part)).map(|()| true)
            }
            Err(reason) => Err(reason),
        };
        match is_counted {
            Ok(true) => break,
            Ok(false) | Err(StopReason::Memory | StopReason::CostOverflow) => {
                (region, may_pair) = (None, false)
            }
            Err(reason) => return Err(reason),
        }
        quota.release(monitor);
    }
    Ok(())
}

enum Explored<'r, S, M> {
    InPart,
    Cyclic,
    Acyclic(Ways<'r, S, M>),
}

/// A region with no cycle, and by id the least and the most that it costs from there to a goal.
struct Ways<'r, S, M> {
    region: &'r Region<S, M>,
    cheapest: Vec<Option<Distance>>,
    dearest: Vec<Cost>,
}

/// Begins or grows `region`, until it has had the `allowed` expansions in all.
fn explore<'r, P: Puzzle>(
    region: &'r mut Option<Region<P::State, P::Move>>,
    puzzle: &P,
    starts: &[P::State],
    allowed: usize,
    monitor: &mut Monitor,
) -> Result<Explored<'r, P::State, P::Move>, StopReason> {
    let region = match region {
        Some(region) => region,
        None => region.insert(Region::new(puzzle, starts, monitor)?),
    };
    while region.horizon(puzzle, monitor)?.is_some_and(|next| next.cost <= monitor.cost_limit()) {
        if region.expanded == allowed {
            return Ok(Explored::InPart);
        }
        region.expand_nearest(puzzle, monitor)?;
    }
    let cheapest = region.to_goal(puzzle, monitor)?.distances;
    let dearest = region.dearest_ways(&cheapest, monitor)?;
    Ok(dearest
        .map_or(Explored::Cyclic, |dearest| Explored::Acyclic(Ways { region, cheapest, dearest })))
}

impl<S, M> Ways<'_, S, M> {
    /// Raises `found` to their number, or if it is stopped, to those that it knows of.
    fn count(&self, found: &mut u128, monitor: &mut Monitor) -> Result<(), StopReason> {
        let Self { region, cheapest, dearest } = self;
        // All pairs that can afford every way on are one, so a generous limit costs nothing.
        let follow = |link, left: Cost| {
            let (id, step) = region.follow(link);
            let left = left.checked_sub(step.cost)?.min(dearest[id as usize]);
            (cheapest[id as usize]?.cost <= left).then_some((id, left))
        };
        let onward = |&(id, left): &(Id, Cost)| {
            let pairs = region.links_from(id).filter_map(move |link| follow(link, left));
            pairs.filter(move |&(next, _)| next != id)
        };
        let is_goal = |&(id, _): &(Id, Cost)| cheapest[id as usize] == Some(Distance::ZERO);
        let mut starts = metered::with_capacity(region.starts().len(), monitor)?;
        starts.extend(region.starts().filter_map(|link| follow(link, monitor.cost_limit())));
        count_paths(&unweighted((0, 0), onward, is_goal), &starts, found, monitor)
    }
}

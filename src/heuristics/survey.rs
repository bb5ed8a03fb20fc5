//! Holds a finished table to the true distances, which a plain search from the goals finds.
//!
//! A table that is too high anywhere gives false proofs, whether its key is false or its puzzle has
//! been edited since it was stored. A *survey* is whole in a small space, and in a larger one has
//! the states that are nearest to the goals.

use crate::engine::audit::{Allowance, Audited, Auditor, Finding, WayBack};
use crate::engine::best_first::{BestFirst, Kept, Optimal, Ties};
use crate::engine::breadth_first::{BreadthFirst, Purpose};
use crate::model::{Cause, Cost, Puzzle, Reversed, StopReason, UnitCosts, plain};
use crate::run::{Monitor, Quota};
use crate::storage::Id;

/// A space of up to this many states, or a table of as many keys, is tested whole. It is a little
/// over 2²⁰, so that a map of 1,024 × 1,024 cells is.
pub(super) const WHOLE: usize = 1_100_000;
/// These end the test of a space whose states are large, or have very many moves.
const MOST_BYTES: usize = 256 << 20;
const MOVES_PER_STATE: u64 = 64;

/// How far a survey goes.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub states: usize,
    /// The table claims nothing of the states that are farther from a goal than this.
    pub cost: Cost,
}

/// What a survey came to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Surveyed {
    /// It has seen all that the table makes a claim of, which is this many states.
    Whole(usize),
    /// The space is too large for that.
    Part,
    /// The budget ran out in a space that may be small. It has seen all that is nearer than this.
    Short(StopReason, Cost),
    Refuted,
}

/// How far a test of a whole space has come.
#[derive(Clone, Copy, Default)]
pub(super) struct Coverage {
    pub states: usize,
    pub expanded: usize,
    /// Every state that is nearer than this has been seen.
    pub distance: Cost,
}

impl Coverage {
    /// Whether the space was too large anyway for a test that has stopped here, for this `reason`.
    /// It is taken to be if it still grows quickly, as those of tiles and cubes do and a map does not.
    pub fn is_excused(self, reason: StopReason, monitor: &Monitor) -> bool {
        const LEAST_STATES: usize = 1 << 12;
        let had_all_it_may_take =
            reason == StopReason::Memory && monitor.memory_left() >= MOST_BYTES;
        let grows_quickly = self.states - self.expanded >= self.states / 16;
        had_all_it_may_take || self.states >= LEAST_STATES && grows_quickly
    }
}

/// Does `work` beside a search, in the memory that a test may take. No node budget counts it.
pub(super) fn aside<T>(monitor: &mut Monitor, work: impl FnOnce(&mut Monitor) -> T) -> T {
    let helper = &mut monitor.helper();
    let result = helper.with_quota(&mut Quota::default(), MOST_BYTES, work);
    monitor.note_peak(helper.ledger.stats.peak_memory);
    result
}

/// Asks whether the table `holds` of each state at its distance, the nearest first. `backwards` has
/// the moves into each state.
pub(super) fn survey<P: Puzzle>(
    backwards: &P,
    goals: impl Iterator<Item = P::State>,
    extent: Extent,
    holds: &mut dyn FnMut(&P::State, Cost) -> bool,
    monitor: &mut Monitor,
) -> Result<Surveyed, StopReason> {
    let mut coverage = Coverage::default();
    let surveyed = aside(monitor, |monitor| {
        monitor.poll()?;
        if P::UNIT_COSTS {
            by_layers(backwards, goals, extent, holds, &mut coverage, monitor)
        } else {
            by_costs(backwards, goals, extent, holds, &mut coverage, monitor)
        }
    });
    monitor.confirm()?;
    match surveyed {
        Err(reason @ (StopReason::Memory | StopReason::Time)) => {
            let is_excused = coverage.is_excused(reason, monitor);
            Ok(if is_excused { Surveyed::Part } else { Surveyed::Short(reason, coverage.distance) })
        }
        surveyed => surveyed,
    }
}

/// Audits a `bound` that was found by searching `puzzle` backwards: against the true distances, and
/// those against `successors`. A bound that is refuted is a fault.
pub(super) fn audit_bound<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    bound: &dyn Fn(&P::State) -> Option<Cost>,
    extent: Extent,
    monitor: &mut Monitor,
) -> Audited<P::State, Surveyed> {
    let (reversed, mut witness) = (Reversed::new(puzzle), None);
    // A table may be loaded for a puzzle that could not have built it.
    let Ok(goals) = reversed.starts() else { return Ok(Surveyed::Whole(0)) };
    let mut holds = |state: &P::State, distance| {
        let is_too_high = bound(state).is_none_or(|bound| bound > distance);
        if is_too_high {
            witness = Some(state.clone());
        }
        !is_too_high
    };
    let surveyed = survey(&plain(&reversed), goals, extent, &mut holds, monitor)?;
    let states = match surveyed {
        Surveyed::Whole(states) => states,
        Surveyed::Part | Surveyed::Short(..) => 0,
        Surveyed::Refuted => {
            return Err(Finding::Fault(Cause::HighBound, witness.into_iter().collect()));
        }
    };
    match audit_way_back(puzzle, starts, bound, states, monitor) {
        // The caller must still learn how little has been tested.
        Err(Finding::Stopped(_)) if matches!(surveyed, Surveyed::Short(..)) => Ok(surveyed),
        audited => audited.map(|()| surveyed),
    }
}

/// Floods from `starts`, to see that a table of so many `states` has missed no move and no goal.
pub(super) fn audit_way_back<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    bound: &dyn Fn(&P::State) -> Option<Cost>,
    states: usize,
    monitor: &mut Monitor,
) -> Audited<P::State> {
    let is_listed = |state: &P::State| bound(state) == Some(0);
    let auditor = Auditor::new(puzzle, WayBack::of(puzzle), Some(&is_listed));
    let audited = aside(monitor, |monitor| {
        auditor.flood(starts, None, Allowance::for_table(states), monitor)
    });
    monitor.confirm()?;
    audited.map(drop)
}

impl Extent {
    /// The usual number of states, however far they lie.
    pub const USUAL: Self = Self { states: WHOLE, cost: Cost::MAX };

    pub fn is_passed(self, states: usize, monitor: &Monitor) -> bool {
        states > self.states || monitor.generated() / MOVES_PER_STATE > self.states as u64
    }
}

fn by_layers<P: Puzzle>(
    backwards: &P,
    goals: impl Iterator<Item = P::State>,
    extent: Extent,
    holds: &mut dyn FnMut(&P::State, Cost) -> bool,
    coverage: &mut Coverage,
    monitor: &mut Monitor,
) -> Result<Surveyed, StopReason> {
    let mut search = BreadthFirst::<_, _>::new(backwards, goals, Purpose::AllStates, monitor)?;
    loop {
        for id in coverage.states as Id..search.states.len() as Id {
            if !holds(&search.states[id], search.depth_of(id)) {
                return Ok(Surveyed::Refuted);
            }
        }
        let (states, expanded) = (search.states.len(), search.next as usize);
        *coverage = Coverage { states, expanded, distance: search.depth + 1 };
        if !search.can_expand() || search.depth >= extent.cost {
            return Ok(Surveyed::Whole(states));
        } else if extent.is_passed(states, monitor) {
            return Ok(Surveyed::Part);
        }
        search.expand_some(backwards, monitor)?;
    }
}

fn by_costs<P: Puzzle>(
    backwards: &P,
    goals: impl Iterator<Item = P::State>,
    extent: Extent,
    holds: &mut dyn FnMut(&P::State, Cost) -> bool,
    coverage: &mut Coverage,
    monitor: &mut Monitor,
) -> Result<Surveyed, StopReason> {
    let order = Optimal(Ties::Cost);
    let mut search = BestFirst::new(backwards, goals, order, Kept::FirstParent, monitor)?;
    while let Some(id) = search.search_until(backwards, |_| true, monitor)? {
        let distance = search.frontier.graph.cost(backwards, id);
        *coverage =
            Coverage { states: search.states.len(), expanded: coverage.expanded + 1, distance };
        if distance > extent.cost {
            break;
        } else if !holds(&search.states[id], distance) {
            return Ok(Surveyed::Refuted);
        } else if extent.is_passed(search.states.len(), monitor) {
            return Ok(Surveyed::Part);
        }
    }
    Ok(Surveyed::Whole(search.states.len()))
}

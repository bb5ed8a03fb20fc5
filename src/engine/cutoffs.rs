//! What a bounded search left out, which decides what its failure proves.

use std::num::NonZeroU64;

use crate::cost::{Cost, Distance};
use crate::monitor::Monitor;
use crate::puzzle::{Puzzle, has_unit_costs};
use crate::report::{Outcome, StopReason};

/// A path that is worth following.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    /// From the start: `g` in the literature.
    pub distance: Distance,
    /// The least that a solution along it can cost: `f = g + h`.
    pub estimate: Cost,
}

/// The paths that were cut off because they were too long.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cutoffs {
    /// The lowest estimate among them, negated. It exceeds a limit, so it is never 0; that leaves
    /// `None` as the least value, and one comparison does for a cutoff.
    negated: Option<NonZeroU64>,
    /// Whether any estimate was past `u64::MAX`.
    overflowed: bool,
}

impl Cutoffs {
    /// Judges the path to `state`, whose `distance` is `None` if it overflowed. Returns it if it
    /// may lead to a solution no longer than `limit`.
    #[inline(always)]
    pub fn admit<P: Puzzle>(
        &mut self,
        puzzle: &P,
        state: &P::State,
        distance: Option<Distance>,
        limit: Distance,
    ) -> Option<Reach> {
        let remaining = puzzle.lower_bound(state)?;
        let estimate = distance.and_then(|distance| distance.cost.checked_add(remaining));
        let (Some(distance), Some(estimate)) = (distance, estimate) else {
            self.overflowed = true;
            return None;
        };
        let too_long = if has_unit_costs(puzzle) {
            estimate > limit.cost
        } else {
            Distance { cost: estimate, ..distance } > limit
        };
        if too_long {
            if estimate.wrapping_neg() > self.negated.map_or(0, NonZeroU64::get) {
                self.lower_to(estimate);
            }
            return None;
        }
        Some(Reach { distance, estimate })
    }

    #[cold]
    fn lower_to(&mut self, estimate: Cost) {
        self.negated = NonZeroU64::new(estimate.wrapping_neg());
    }

    pub fn cheapest(self) -> Option<Cost> {
        self.negated.map(|negated| negated.get().wrapping_neg())
    }

    #[cfg(feature = "parallel")]
    pub fn merge(&mut self, other: Self) {
        self.negated = self.negated.max(other.negated);
        self.overflowed |= other.overflowed;
    }

    /// What it proves that nothing within `max_cost` led to a goal.
    pub fn conclude<S, M>(self, monitor: &mut Monitor) -> Result<Outcome<S, M>, StopReason> {
        if self.negated.is_none() && !self.overflowed {
            Ok(Outcome::Unsolvable)
        } else if monitor.max_cost().is_some() {
            Ok(Outcome::NoneWithinBound)
        } else {
            monitor.prove(Cost::MAX);
            Err(StopReason::CostOverflow)
        }
    }
}

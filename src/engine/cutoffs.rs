//! What a bounded search left out, which decides what its failure proves.

use std::num::NonZeroU64;

use crate::model::{Cost, Distance, Puzzle, StopReason, has_unit_costs};
use crate::run::{Monitor, Outcome};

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
    /// Judges a path, whose `distance` is `None` if it overflowed, to a state with `lower_bound`.
    ///
    /// If it may lead to a solution no longer than `limit`, this returns the distance, `g` in the
    /// literature, and the least that such a solution can cost: the estimate, `f = g + h`.
    #[inline(always)]
    pub fn admit(
        &mut self,
        puzzle: &impl Puzzle,
        distance: Option<Distance>,
        lower_bound: Option<Cost>,
        limit: Distance,
    ) -> Option<(Distance, Cost)> {
        let remaining = lower_bound?;
        let estimate = distance.and_then(|distance| distance.cost.checked_add(remaining));
        let (Some(distance), Some(estimate)) = (distance, estimate) else {
            self.overflowed = true;
            return None;
        };
        let too_long = if has_unit_costs(puzzle) {
            estimate > limit.cost
        } else {
            estimate >= limit.cost && (estimate > limit.cost || distance.moves > limit.moves)
        };
        if too_long {
            if estimate.wrapping_neg() > self.negated.map_or(0, NonZeroU64::get) {
                self.lower_to(estimate);
            }
            return None;
        }
        Some((distance, estimate))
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
        // If no path was cut off, the whole space has been searched.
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

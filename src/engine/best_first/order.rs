//! Which open state comes out next, and so how ties are broken.

use crate::model::{Cost, Distance, Puzzle, has_unit_costs};
use crate::storage::Priority;

/// What two paths to a state must agree in to be as good as each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ties {
    Cost,
    CostAndMoves,
}

/// The searches that share the best-first loop.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    /// By cost plus lower bound: A*. Each state that comes out proves a bound.
    Optimal(Ties),
    /// The same, for a bound that may be too high, and so neither prunes nor proves.
    AsGiven,
    /// By cost plus this many times the guess.
    Weighted(f64),
    /// By the guess alone.
    Greedy,
}

/// Whether, and in what times, a state is queued after it has been expanded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reopening {
    No,
    Light,
    /// Such states have had more expansions than all the others.
    Heavy,
}

impl Order {
    #[inline(always)]
    pub fn counts_moves(self, puzzle: &impl Puzzle) -> bool {
        !has_unit_costs(puzzle) && matches!(self, Self::Optimal(Ties::CostAndMoves))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn priority<P: Puzzle>(
        self,
        puzzle: &P,
        state: &P::State,
        Distance { cost, moves }: Distance,
        bound: Cost,
        reopening: Reopening,
    ) -> Priority {
        let guess = || puzzle.guess(state).unwrap_or(bound);
        match self {
            // A better path makes a state look no nearer, so it waits until nothing else is left.
            Self::Greedy if reopening != Reopening::No => Priority::nearest_first(Cost::MAX, cost),
            Self::Greedy => Priority::nearest_first(guess(), cost),
            // Taken cheapest first, as in Martelli's algorithm B, they cannot reopen each other, and
            // so an inconsistent bound is quadratic at worst.
            _ if reopening == Reopening::Heavy => Priority { cost, tie: moves },
            Self::Weighted(weight) => {
                let guess = guess();
                let extra = ((weight - 1.0) * guess as f64) as Cost;
                Priority::nearest_first(cost.saturating_add(guess).saturating_add(extra), guess)
            }
            // The first goal must also be the one of fewest moves.
            _ if self.counts_moves(puzzle) => Priority { cost: cost + bound, tie: moves },
            // Of equal estimates, the lowest bound heads straight for a goal.
            _ => Priority::nearest_first(cost.saturating_add(bound), bound),
        }
    }
}

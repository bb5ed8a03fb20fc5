//! Which open state comes out next, and so how ties are broken.
//!
//! Each order is a type, so that a search is compiled without what only the others need.

use std::hint::select_unpredictable;

use crate::model::{Cost, Distance, Puzzle, has_unit_costs};
use crate::run::Monitor;
use crate::storage::Priority;

/// What two paths to a state must agree in to be as good as each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ties {
    Cost,
    CostAndMoves,
}

/// What an order makes of the puzzle's lower bound.
#[derive(Clone, Copy)]
pub(crate) enum BoundUse {
    /// It orders the queue, cuts paths off, and makes each state that comes out a proof.
    Proves,
    /// It may be too high, so it only orders the queue.
    OnlyOrders,
    /// It only cuts paths off, and the guess orders the queue.
    OnlyCuts,
}

/// The best path yet to a state, which is about to be queued.
pub(crate) struct Candidate<'s, S> {
    pub state: &'s S,
    pub distance: Distance,
    pub bound: Cost,
    /// What the path cost before its last move, where costs are not all 1.
    pub cost_before: Cost,
    /// The cost in the priority of the state that was chosen last.
    pub level: Cost,
}

/// One of the searches that share the best-first loop.
pub(crate) trait Order: Copy {
    const BOUND_USE: BoundUse;
    /// Whether anybody will ask how many states it generated, or which came closest to a goal.
    const REPORTS: bool = true;
    const IS_OPTIMAL: bool = matches!(Self::BOUND_USE, BoundUse::Proves);
    const GUESSES: bool = matches!(Self::BOUND_USE, BoundUse::OnlyCuts);

    fn priority<P: Puzzle>(self, puzzle: &P, path: &Candidate<P::State>) -> Priority;

    /// The priority of a reopened state, if that is not the usual one. Reopening `is_heavy` while
    /// such states have had more expansions than all the others.
    #[inline]
    fn priority_if_reopened(self, distance: Distance, is_heavy: bool) -> Option<Priority> {
        // Taken cheapest first, as in Martelli's algorithm B, they cannot reopen each other, and so
        // an inconsistent bound is quadratic at worst.
        is_heavy.then_some(Priority { cost: distance.cost, tie: distance.moves })
    }

    #[inline]
    fn ties(self) -> Ties {
        Ties::Cost
    }

    #[inline(always)]
    fn counts_moves(self, puzzle: &impl Puzzle) -> bool {
        !has_unit_costs(puzzle) && self.ties() == Ties::CostAndMoves
    }
}

/// By cost plus lower bound: A*.
#[derive(Clone, Copy)]
pub(crate) struct Optimal(pub Ties);

impl Optimal {
    /// For the solution that the search asks for.
    #[inline]
    pub fn as_asked(monitor: &Monitor) -> Self {
        Self(if monitor.any_optimal() { Ties::Cost } else { Ties::CostAndMoves })
    }
}

impl Order for Optimal {
    const BOUND_USE: BoundUse = BoundUse::Proves;

    #[inline(always)]
    fn priority<P: Puzzle>(self, puzzle: &P, path: &Candidate<P::State>) -> Priority {
        let estimate = path.distance.cost + path.bound;
        if self.counts_moves(puzzle) {
            // The first goal must also be the one of fewest moves.
            Priority { cost: estimate, tie: path.distance.moves }
        } else {
            // Of equal estimates, the lowest bound heads straight for a goal.
            Priority::nearest_first(estimate, path.bound)
        }
    }

    #[inline]
    fn ties(self) -> Ties {
        self.0
    }
}

/// By cost plus a bound that may be too high.
#[derive(Clone, Copy)]
pub(crate) struct AsGiven<const REPORTS: bool>;

impl<const REPORTS: bool> Order for AsGiven<REPORTS> {
    const REPORTS: bool = REPORTS;
    const BOUND_USE: BoundUse = BoundUse::OnlyOrders;

    #[inline(always)]
    fn priority<P: Puzzle>(self, _: &P, path: &Candidate<P::State>) -> Priority {
        Priority::nearest_first(path.distance.cost.saturating_add(path.bound), path.bound)
    }
}

/// As [`AsGiven`], where costs and bounds are the bits of floats.
#[derive(Clone, Copy)]
pub(crate) struct Approximate<const REPORTS: bool>;

impl<const REPORTS: bool> Order for Approximate<REPORTS> {
    const BOUND_USE: BoundUse = BoundUse::OnlyOrders;
    const REPORTS: bool = REPORTS;

    #[inline(always)]
    fn priority<P: Puzzle>(self, _: &P, path: &Candidate<P::State>) -> Priority {
        let [cost, before, bound, level] =
            [path.distance.cost, path.cost_before, path.bound, path.level].map(f64::from_bits);
        let estimate = cost + bound;
        // Rounding parts estimates that should be equal, and the search would then cross a plateau
        // at random. So one that is barely above the level counts as on it. That must be little
        // beside the move too, or after one huge cost the search would be blind to all the others.
        let excess = estimate - level;
        let is_level =
            (excess > 0.0) & (excess <= estimate * 4e-7) & (excess <= (cost - before) / 256.0);
        let cost = select_unpredictable(is_level, path.level, estimate.to_bits());
        Priority { cost, tie: (path.bound >> 31) as u32 }
    }
}

/// By the guess. The two share a type, and so their code: a guess costs more than a branch.
#[derive(Clone, Copy)]
pub(crate) enum Guessing {
    /// By cost plus this many times the guess.
    Weighted(f64),
    /// By the guess alone.
    Greedy,
}

impl Order for Guessing {
    const BOUND_USE: BoundUse = BoundUse::OnlyCuts;

    #[inline(always)]
    fn priority<P: Puzzle>(self, puzzle: &P, path: &Candidate<P::State>) -> Priority {
        let (cost, guess) = (path.distance.cost, puzzle.guess(path.state).unwrap_or(path.bound));
        let Self::Weighted(weight) = self else { return Priority::nearest_first(guess, cost) };
        let extra = ((weight - 1.0) * guess as f64) as Cost;
        Priority::nearest_first(cost.saturating_add(guess).saturating_add(extra), guess)
    }

    #[inline]
    fn priority_if_reopened(self, distance: Distance, is_heavy: bool) -> Option<Priority> {
        match self {
            Self::Weighted(_) => AsGiven::<true>.priority_if_reopened(distance, is_heavy),
            // A better path makes a state look no nearer, so it waits until nothing else is left.
            Self::Greedy => Some(Priority::nearest_first(Cost::MAX, distance.cost)),
        }
    }
}

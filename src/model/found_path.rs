//! A path that proves nothing.

use super::{Cost, MoveCost, Over};

/// A path that is not a [`Solution`](crate::Solution): the [closest](crate::Report::closest) that a
/// search came to a goal, or one with [fractional](crate::fractional) costs, whose `C` is `f64`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct FoundPath<S, M, C = Cost> {
    pub(crate) moves: Vec<M>,
    pub(crate) states: Vec<S>,
    pub(crate) cost: C,
}

impl<S, M, C: Copy> FoundPath<S, M, C> {
    /// The moves, in order.
    pub fn moves(&self) -> &[M] {
        &self.moves
    }

    /// The states from the start on: one more than there are moves.
    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// As [`states`](Self::states), by value.
    pub fn into_states(self) -> Vec<S> {
        self.states
    }

    /// The sum of the moves' costs.
    pub fn cost(&self) -> C {
        self.cost
    }
}

impl<S: Eq, M> FoundPath<S, M> {
    /// Whether `puzzle` still has a move from each state to the next, at the same costs.
    pub(crate) fn can_be_played(&self, puzzle: &impl Over<S, M>) -> bool {
        let mut sum: Cost = 0;
        for (pair, mv) in self.states.windows(2).zip(&self.moves) {
            let price = |mv: &M| puzzle.cost(&pair[0], mv, &pair[1]).get();
            let mut listed = puzzle.successors(&pair[0]).into_iter();
            if !listed.any(|(other, next)| next == pair[1] && price(&other) == price(mv)) {
                return false;
            }
            sum = sum.saturating_add(price(mv));
        }
        sum == self.cost
    }
}

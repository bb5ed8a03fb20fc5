//! The tests of one state and of one move. Those of moves say how many they have listed.

use super::{Audited, Auditor, fault};
use crate::model::{Cause, Layering, MoveCost, Puzzle};

/// One state's test ends after this many moves, since there may be no end to them.
const WIDEST: usize = 1 << 14;

/// What a search takes the moves into a state from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WayBack {
    Predecessors,
    Reversible,
    /// It goes only forwards.
    Unused,
}

impl WayBack {
    /// The one that [`Reversed`](crate::model::Reversed) takes.
    pub fn of(puzzle: &impl Puzzle) -> Self {
        let is_reversible = puzzle.layering() == Layering::Reversible;
        if is_reversible && puzzle.predecessors(&puzzle.start()).is_none() {
            Self::Reversible
        } else {
            Self::Predecessors
        }
    }
}

impl<P: Puzzle> Auditor<'_, P> {
    /// Tests that the search knew of this `goal`.
    #[inline]
    pub(super) fn test_goal(&self, goal: &P::State) -> Audited<P::State> {
        match self.is_listed {
            Some(is_listed) if !is_listed(goal) => Err(fault(Cause::MissingGoal, &[goal])),
            _ => Ok(()),
        }
    }

    /// Tests that each move from `state` has its way back.
    pub(super) fn test_moves_from(&self, state: &P::State) -> Audited<P::State, usize> {
        let mut listed = 1;
        for (mv, next) in self.puzzle.successors(state) {
            listed += 1 + self.test_move(state, &mv, &next)?;
            if listed >= WIDEST {
                break;
            }
        }
        Ok(listed)
    }

    #[inline(never)]
    pub(super) fn test_move(
        &self,
        from: &P::State,
        mv: &P::Move,
        to: &P::State,
    ) -> Audited<P::State, usize> {
        match self.way_back {
            WayBack::Predecessors => self.find_predecessor(from, mv, to),
            WayBack::Reversible => count_to(self.puzzle.successors(to), |(_, back)| back == *from)
                .ok_or_else(|| fault(Cause::FalseLayering, &[from, to])),
            WayBack::Unused => Ok(0),
        }
    }

    fn find_predecessor(
        &self,
        from: &P::State,
        mv: &P::Move,
        to: &P::State,
    ) -> Audited<P::State, usize> {
        let puzzle = self.puzzle;
        // A search that needs a list that is not there says so itself.
        let Some(moves_into) = puzzle.predecessors(to).filter(|_| self.matters(from, to)) else {
            return Ok(0);
        };
        let cost = puzzle.cost(from, mv, to).get();
        count_to(moves_into, |(mv, before)| {
            before == *from && puzzle.cost(from, &mv, to).get() <= cost
        })
        .ok_or_else(|| fault(Cause::MissingPredecessor, &[from, to]))
    }

    /// No solution stays where it is or leaves a goal, so the two lists may differ in such moves.
    fn matters(&self, from: &P::State, to: &P::State) -> bool {
        from != to && !self.puzzle.is_goal(from)
    }

    /// Tests that each move that is listed into `state` is real.
    pub(super) fn test_moves_into(&self, state: &P::State) -> Audited<P::State, usize> {
        let (puzzle, mut listed) = (self.puzzle, 1);
        let Some(moves_into) = puzzle.predecessors(state) else { return Ok(listed) };
        for (mv, before) in
            moves_into.into_iter().take(WIDEST).filter(|(_, before)| self.matters(before, state))
        {
            let cost = puzzle.cost(&before, &mv, state).get();
            let found = count_to(puzzle.successors(&before), |(mv, next)| {
                next == *state && puzzle.cost(&before, &mv, state).get() <= cost
            });
            listed += 1 + found.ok_or_else(|| fault(Cause::FalsePredecessor, &[&before, state]))?;
            if listed >= WIDEST {
                break;
            }
        }
        Ok(listed)
    }
}

/// How many of `items` it takes to find one that is wanted. It gives a list that may be endless
/// the benefit of the doubt.
#[inline]
fn count_to<T>(items: impl IntoIterator<Item = T>, is_wanted: impl Fn(T) -> bool) -> Option<usize> {
    let mut count = 0;
    for item in items {
        count += 1;
        if is_wanted(item) || count == WIDEST {
            return Some(count);
        }
    }
    None
}

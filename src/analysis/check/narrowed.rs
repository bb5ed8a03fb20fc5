//! A puzzle whose lists of moves come to an end.

use std::cell::Cell;

use crate::model::{Adapter, Puzzle, With};

/// The checker holds a state's moves in memory, and compares them with each other.
const WIDEST: usize = 1 << 20;

/// A puzzle, until a list of moves proves too long. From then on no state has any.
pub(super) type Narrowed<'p, P> = With<&'p P, Narrowing>;

#[derive(Default)]
pub(super) struct Narrowing {
    /// Whether moves have been left out, so that what has been seen since is not to be trusted.
    pub is_cut: Cell<bool>,
}

pub(super) fn narrowed<P>(puzzle: &P) -> Narrowed<'_, P> {
    With::adapt(puzzle, Narrowing::default())
}

impl Narrowing {
    fn narrow<T>(&self, moves: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        moves.into_iter().enumerate().map_while(|(place, mv)| {
            self.is_cut.set(self.is_cut.get() || place == WIDEST);
            (!self.is_cut.get()).then_some(mv)
        })
    }
}

impl<P: Puzzle> Adapter<P> for Narrowing {
    fn successors(
        &self,
        puzzle: &P,
        state: &P::State,
    ) -> impl IntoIterator<Item = (P::Move, P::State)> {
        self.narrow(puzzle.successors(state))
    }

    fn predecessors(
        &self,
        puzzle: &P,
        state: &P::State,
    ) -> Option<impl IntoIterator<Item = (P::Move, P::State)>> {
        Some(self.narrow(puzzle.predecessors(state)?))
    }
}

//! A puzzle whose lists of moves come to an end.

use std::cell::Cell;

use crate::model::{DenseIndex, Layering, Puzzle, forward_puzzle};

/// The checker holds a state's moves in memory, and compares them with each other.
const WIDEST: usize = 1 << 20;

/// `puzzle`, until a list of moves proves too long. From then on no state has any.
pub(super) struct Narrowed<'p, P> {
    puzzle: &'p P,
    is_cut: Cell<bool>,
}

impl<'p, P> Narrowed<'p, P> {
    pub fn new(puzzle: &'p P) -> Self {
        Self { puzzle, is_cut: Cell::new(false) }
    }

    /// Whether moves have been left out, so that what has been seen since is not to be trusted.
    pub fn is_cut(&self) -> bool {
        self.is_cut.get()
    }

    fn narrow<T>(&self, moves: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        moves.into_iter().enumerate().map_while(|(place, mv)| {
            self.is_cut.set(self.is_cut() || place == WIDEST);
            (!self.is_cut()).then_some(mv)
        })
    }
}

impl<P: Puzzle> Puzzle for Narrowed<'_, P> {
    forward_puzzle!(@core self => self.puzzle);
    forward_puzzle!(@lower_bound self => self.puzzle);
    forward_puzzle!(@move_pruning self => self.puzzle);

    fn successors(&self, state: &P::State) -> impl IntoIterator<Item = (P::Move, P::State)> {
        self.narrow(self.puzzle.successors(state))
    }

    fn predecessors(
        &self,
        state: &P::State,
    ) -> Option<impl IntoIterator<Item = (P::Move, P::State)>> {
        Some(self.narrow(self.puzzle.predecessors(state)?))
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = P::State>> {
        self.puzzle.goals()
    }

    fn dense_index(&self, state: &P::State) -> Option<DenseIndex> {
        self.puzzle.dense_index(state)
    }

    fn representative(&self, state: &P::State) -> Option<P::State> {
        self.puzzle.representative(state)
    }

    fn layering(&self) -> Layering {
        self.puzzle.layering()
    }
}

//! The trait that describes a dense table.

use crate::model::{DenseIndex, Puzzle};

/// A simplified puzzle, small enough to solve from every state.
///
/// It needs [`predecessors`](Puzzle::predecessors), [`goals`](Puzzle::goals) and a
/// [`dense_index`](Puzzle::dense_index). Its table bounds a real puzzle from below if every real
/// goal projects onto a goal, and every real move onto no move or one that costs no more.
///
/// The table serves every state that a real one projects onto, whatever the pattern's own start
/// can reach, so `predecessors` must leave none of those out. Symmetry is not used.
pub trait Pattern: Puzzle {
    /// Names the puzzle and the pattern, so that a stored table is never used for another. It
    /// should change whenever the moves, costs, goals or keys do.
    fn identity(&self) -> String;

    /// The entry for `state`; by default, its dense index. States that share a key make the table
    /// smaller, and get the lowest of their distances.
    fn key(&self, state: &Self::State) -> Option<DenseIndex> {
        self.dense_index(state)
    }

    /// The state whose [`dense_index`](Puzzle::dense_index) is `index`. With this, the table is
    /// built with a few bits for each state and no queue, and comes out the same.
    ///
    /// Return `Some` for the index of every state, or `None` for all. No unused index is asked for.
    #[allow(unused_variables)]
    fn state_at(&self, index: usize) -> Option<Self::State> {
        None
    }
}

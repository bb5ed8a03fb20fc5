//! Pattern databases: lower bounds from the exact distances in a smaller puzzle.
//!
//! Describe the smaller puzzle as a [`Pattern`], have a [`PatternBuilder`] solve all of it, and
//! turn the [`PatternTable`] into a [`Heuristic`] with a projection from your own states.
//! [The guide](crate::guide::pattern_databases) goes through an example.

mod build;
mod queue;
mod stored;
mod sweep;

use std::fmt;

pub use build::{BuildError, PatternBuilder};

pub use super::file::{FileError, FileProblem};
use crate::model::{Cost, DenseIndex, Heuristic, Puzzle};

/// The entry of a state that cannot reach a goal.
const UNREACHABLE: u8 = u8::MAX;
/// Longer distances are cut down to this, which keeps them admissible.
const FARTHEST: u8 = u8::MAX - 1;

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

/// The distance to a goal from every state of a [`Pattern`], at one byte each.
#[derive(Clone)]
pub struct PatternTable<A> {
    pattern: A,
    entries: Vec<u8>,
}

impl<A: Pattern> PatternTable<A> {
    /// The pattern that this table solves.
    pub fn pattern(&self) -> &A {
        &self.pattern
    }

    /// The cost from `state` to a goal, or `None` if there is no way. Costs above 254 read as 254,
    /// and a state that has no valid key as 0.
    #[inline(always)]
    pub fn distance(&self, state: &A::State) -> Option<Cost> {
        let entry = self.pattern.key(state).and_then(|key| self.entries.get(key.index));
        match entry.copied().unwrap_or(0) {
            UNREACHABLE => None,
            distance => Some(distance.into()),
        }
    }

    /// The lower bound for a puzzle whose states `project` turns into the pattern's.
    pub fn heuristic<S>(&self, project: impl Fn(&S) -> A::State) -> impl Heuristic<S> {
        move |state: &S| self.distance(&project(state))
    }
}

impl<A: fmt::Debug> fmt::Debug for PatternTable<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = f.debug_struct("PatternTable");
        table.field("pattern", &self.pattern).field("entries", &self.entries.len()).finish()
    }
}

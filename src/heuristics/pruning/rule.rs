//! A learned rule, and a puzzle that has one.

use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::Arc;

use super::columns::Columns;
use super::runs::PRUNED;
use crate::model::{Adapter, Puzzle, With};

/// An automaton that knows a puzzle's redundant runs of moves. Clones share one table. See
/// [`Search::learn_pruning`](crate::Search::learn_pruning).
pub struct PruningRule<M> {
    /// A row for each state of the automaton. An entry is where the next row begins.
    table: Arc<[u32]>,
    pub(super) columns: Columns,
    moves: PhantomData<fn(&M)>,
}

/// A puzzle with a [`PruningRule`] in place of its own, and otherwise unchanged.
pub type Pruned<P> = With<P, PruningRule<<P as Puzzle>::Move>>;

impl<M: Hash> PruningRule<M> {
    pub(super) fn new(table: Vec<u32>, columns: Columns) -> Self {
        Self { table: table.into(), columns, moves: PhantomData }
    }

    /// `puzzle` with this rule. It must have the moves and contexts of the one that the rule was
    /// learned from, but may have another start, goal or lower bound.
    pub fn apply_to<P: Puzzle<Move = M>>(&self, puzzle: P) -> Pruned<P> {
        With::adapt(puzzle, self.clone())
    }

    /// One step of the automaton, as [`Puzzle::move_pruning`] describes it. `run` is 0, or
    /// what an earlier step gave.
    #[inline(always)]
    pub fn after(&self, run: u32, mv: &M) -> Option<u32> {
        self.after_column(run, self.columns.of(mv))
    }

    #[inline(always)]
    pub(super) fn after_column(&self, run: u32, column: usize) -> Option<u32> {
        let next = self.table.get(run as usize + column).map_or(PRUNED, |&next| next);
        (next != PRUNED).then_some(next)
    }
}

impl<M> Clone for PruningRule<M> {
    fn clone(&self) -> Self {
        Self { table: self.table.clone(), ..*self }
    }
}

impl<M> fmt::Debug for PruningRule<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PruningRule")
            .field("states", &(self.table.len() / self.columns.count()))
            .finish()
    }
}

impl<P: Puzzle<Move: Hash>> Adapter<P> for PruningRule<P::Move> {
    #[inline(always)]
    fn move_pruning(&self, _: &P) -> Option<impl Fn(u32, &P::Move) -> Option<u32>> {
        Some(|run, mv: &P::Move| self.after(run, mv))
    }
}

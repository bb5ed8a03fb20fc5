//! What the checker can find.

use std::fmt;

use crate::model::Cost;

/// A mistake in a puzzle, with a state that shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault<S, M> {
    /// What is wrong.
    pub kind: FaultKind,
    /// Where it is wrong.
    pub state: S,
    /// The moves that reach `state` from the start. There are none if it was met from the goals.
    pub moves: Vec<M>,
    /// The other state that has the same index or key, for a fault that is about two.
    pub twin: Option<S>,
}

impl<S, M> Fault<S, M> {
    pub(super) fn new(kind: FaultKind, state: S, moves: Vec<M>) -> Self {
        Self { kind, state, moves, twin: None }
    }
}

/// A kind of mistake in a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FaultKind {
    /// [`lower_bound`](crate::Puzzle::lower_bound) is too high.
    #[error("lower_bound is {bound}, but a goal can be reached for {cost}")]
    Overestimate {
        /// What it returned.
        bound: Cost,
        /// The cost of a real way to a goal.
        cost: Cost,
    },
    /// `lower_bound` is not `Some(0)` at a goal.
    #[error("lower_bound is not Some(0) at a goal")]
    BoundAtGoal,
    /// `lower_bound` is `None` at a solvable state.
    #[error("lower_bound is None, but a goal can be reached")]
    FalseDeadEnd,
    /// [`successors`](crate::Puzzle::successors) differs from call to call.
    #[error("successors changed between calls, as it does when a HashSet is iterated")]
    UnstableSuccessors,
    /// `Eq` and `Hash` disagree.
    #[error(
        "Eq and Hash disagree: equal states hash differently, or a state differs from its clone"
    )]
    EqHashMismatch,
    /// [`predecessors`](crate::Puzzle::predecessors) lacks a move.
    #[error("a move leads here that predecessors does not list at that cost")]
    MissingPredecessor,
    /// `predecessors` invents a move.
    #[error("predecessors lists a move that successors does not have at that cost")]
    FalsePredecessor,
    /// [`goals`](crate::Puzzle::goals) lacks a goal.
    #[error("this is a goal, but goals does not list it")]
    MissingGoal,
    /// `goals` invents a goal. The fault's state is that one, and it has no moves.
    #[error("goals lists this state, but it is not a goal")]
    FalseGoal,
    /// Two states have one [`dense_index`](crate::Puzzle::dense_index).
    #[error("dense_index gives {index} to another state too")]
    IndexCollision {
        /// The index that they share.
        index: usize,
    },
    /// `dense_index` is not below its count, or differs from the start's in having one.
    #[error("dense_index is out of range, or its count is not the start's")]
    IndexOutOfRange,
    /// A [`representative`](crate::Puzzle::representative) is not its own representative.
    #[error("representative is not the same for this state and for its representative")]
    UnstableRepresentative,
    /// A state and its representative disagree on being a goal.
    #[error("of this state and its representative, only one is a goal")]
    SymmetryBreaksGoal,
    /// A state and its representative have moves to different classes.
    #[error("this state and its representative have moves to different classes")]
    SymmetryBreaksMoves,
    /// A state and its representative have matching moves of different costs.
    #[error("this state and its representative have matching moves of different costs")]
    SymmetryBreaksCosts,
    /// A state and its representative have predecessors of different classes.
    #[error("this state and its representative have predecessors of different classes")]
    SymmetryBreaksPredecessors,
    /// A move contradicts [`layering`](crate::Puzzle::layering).
    #[error("a move from here contradicts layering")]
    FalseLayering,
    /// A move costs less than zero.
    #[error("a move from here has a negative cost")]
    NegativeCost,
    /// [`move_pruning`](crate::Puzzle::move_pruning) cuts a run that is not redundant.
    #[error("move_pruning cuts these moves, but no better ones lead here")]
    PrunedBestPath,
    /// Two states have one key, and cannot stand for each other in an
    /// [`abstraction`](crate::Search::abstraction).
    #[error(
        "this state and its twin share a key, but the moves into them differ in their keys or costs"
    )]
    FalseKey,
}

impl<S: fmt::Debug, M: fmt::Debug> fmt::Display for Fault<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n  state: {:?}\n  moves: {:?}", self.kind, self.state, self.moves)?;
        self.twin.iter().try_for_each(|twin| write!(f, "\n  twin: {twin:?}"))
    }
}

//! What the checker can find.

use std::error::Error;
use std::fmt;

use crate::messages::messages;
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// [`lower_bound`](crate::Puzzle::lower_bound) is too high.
    Overestimate {
        /// What it returned.
        bound: Cost,
        /// The cost of a real way to a goal.
        cost: Cost,
    },
    /// `lower_bound` is not `Some(0)` at a goal.
    BoundAtGoal,
    /// `lower_bound` is `None` at a solvable state.
    FalseDeadEnd,
    /// [`successors`](crate::Puzzle::successors) differs from call to call.
    UnstableSuccessors,
    /// `Eq` and `Hash` disagree.
    EqHashMismatch,
    /// [`predecessors`](crate::Puzzle::predecessors) lacks a move.
    MissingPredecessor,
    /// `predecessors` invents a move.
    FalsePredecessor,
    /// [`goals`](crate::Puzzle::goals) lacks a goal.
    MissingGoal,
    /// `goals` invents a goal. The fault's state is that one, and it has no moves.
    FalseGoal,
    /// Two states have one [`dense_index`](crate::Puzzle::dense_index).
    IndexCollision {
        /// The index that they share.
        index: usize,
    },
    /// `dense_index` is not below its count, or differs from the start's in having one.
    IndexOutOfRange,
    /// [`unrank`](crate::Puzzle::unrank) does not give this state for its index.
    FalseUnrank,
    /// A [`representative`](crate::Puzzle::representative) is not its own representative.
    UnstableRepresentative,
    /// A state and its representative disagree on being a goal.
    SymmetryBreaksGoal,
    /// A state and its representative have moves to different classes.
    SymmetryBreaksMoves,
    /// A state and its representative have matching moves of different costs.
    SymmetryBreaksCosts,
    /// A state and its representative have predecessors of different classes.
    SymmetryBreaksPredecessors,
    /// A move contradicts [`layering`](crate::Puzzle::layering).
    FalseLayering,
    /// A move costs less than zero.
    NegativeCost,
    /// [`move_pruning`](crate::Puzzle::move_pruning) cuts a run that is not redundant.
    PrunedBestPath,
    /// Two states have one key, and cannot stand for each other in an
    /// [`abstraction`](crate::Search::abstraction).
    FalseKey,
}

messages! {
    FaultKind,
    Self::Overestimate { bound, cost } =>
        "lower_bound is {bound}, but a goal can be reached for {cost}",
    Self::BoundAtGoal => "lower_bound is not Some(0) at a goal",
    Self::FalseDeadEnd => "lower_bound is None, but a goal can be reached",
    Self::UnstableSuccessors =>
        "successors changed between calls, as it does when a HashSet is iterated",
    Self::EqHashMismatch =>
        "Eq and Hash disagree: equal states hash differently, or a state differs from its clone",
    Self::MissingPredecessor => "a move leads here that predecessors does not list at that cost",
    Self::FalsePredecessor =>
        "predecessors lists a move that successors does not have at that cost",
    Self::MissingGoal => "this is a goal, but goals does not list it",
    Self::FalseGoal => "goals lists this state, but it is not a goal",
    Self::IndexCollision { index } => "dense_index gives {index} to another state too",
    Self::IndexOutOfRange => "dense_index is out of range, or its count is not the start's",
    Self::FalseUnrank => "unrank does not give this state for its dense_index",
    Self::UnstableRepresentative =>
        "representative is not the same for this state and for its representative",
    Self::SymmetryBreaksGoal => "of this state and its representative, only one is a goal",
    Self::SymmetryBreaksMoves =>
        "this state and its representative have moves to different classes",
    Self::SymmetryBreaksCosts =>
        "this state and its representative have matching moves of different costs",
    Self::SymmetryBreaksPredecessors =>
        "this state and its representative have predecessors of different classes",
    Self::FalseLayering => "a move from here contradicts layering",
    Self::NegativeCost => "a move from here has a negative cost",
    Self::PrunedBestPath => "move_pruning cuts these moves, but no better ones lead here",
    Self::FalseKey =>
        "this state and its twin share a key, but the moves into them differ in their keys or costs",
}

impl Error for FaultKind {}

impl<S: fmt::Debug, M: fmt::Debug> fmt::Display for Fault<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n  state: {:?}\n  moves: {:?}", self.kind, self.state, self.moves)?;
        self.twin.iter().try_for_each(|twin| write!(f, "\n  twin: {twin:?}"))
    }
}

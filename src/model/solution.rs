//! A path from a start to a goal.

use std::error::Error;
use std::fmt;

use crate::messages::messages;
use crate::model::{Cost, Distance, FoundPath, Puzzle};

/// The moves that solve a puzzle, the states that they pass through, and what they cost.
#[derive(Clone, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct Solution<S, M> {
    pub(crate) path: FoundPath<S, M>,
}

impl<S: fmt::Debug, M: fmt::Debug> fmt::Debug for Solution<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (FoundPath { moves, states, cost }, mut solution) =
            (&self.path, f.debug_struct("Solution"));
        solution.field("moves", moves).field("states", states).field("cost", cost).finish()
    }
}

impl<S, M> Solution<S, M> {
    /// Checks nothing: the caller vouches for the path. [`replay`] is the way that checks.
    pub(crate) fn new(moves: Vec<M>, states: Vec<S>, cost: Cost) -> Self {
        debug_assert_eq!(moves.len() + 1, states.len());
        Self { path: FoundPath { moves, states, cost } }
    }

    /// Makes a solution from a start and each move with its result, as a
    /// [`Strategy`](crate::Strategy) of your own needs to.
    ///
    /// It adds up the cost, and returns `None` if that overflows or a move's is negative. It trusts
    /// that the moves are legal; [`replay`] does not.
    pub fn from_steps(
        puzzle: &impl Puzzle<State = S, Move = M>,
        start: S,
        steps: impl IntoIterator<Item = (M, S)>,
    ) -> Option<Self> {
        let mut path = Self::new(Vec::new(), vec![start], 0);
        for (mv, next) in steps {
            path.push(puzzle, mv, next).ok()?;
        }
        Some(path)
    }

    fn push(
        &mut self,
        puzzle: &impl Puzzle<State = S, Move = M>,
        mv: M,
        next: S,
    ) -> Result<(), ReplayError> {
        let further = self.distance().step(puzzle.cost(self.end(), &mv, &next));
        let further =
            further.map_err(|_| ReplayError::NegativeCost { index: self.path.moves.len() })?;
        self.path.cost = further.ok_or(ReplayError::CostOverflow)?.cost;
        self.path.moves.push(mv);
        self.path.states.push(next);
        Ok(())
    }

    /// The cost and the number of moves.
    pub fn distance(&self) -> Distance {
        Distance { cost: self.path.cost, moves: self.path.moves.len() as u32 }
    }

    /// Whether `puzzle` still has a move from each state to the next, at the same costs, and ends
    /// where this does.
    pub(crate) fn can_be_played(&self, puzzle: &impl Puzzle<State = S, Move = M>) -> bool
    where
        S: Eq,
    {
        self.path.can_be_played(puzzle) && puzzle.is_goal(self.end())
    }

    /// The moves and the states, to be made into another solution.
    pub(crate) fn into_parts(self) -> (Vec<M>, Vec<S>) {
        (self.path.moves, self.path.states)
    }

    /// What a copy takes.
    pub(crate) fn bytes(&self, puzzle: &impl Puzzle<State = S>) -> usize {
        let owned: usize = self.path.states.iter().map(|state| puzzle.heap_bytes(state)).sum();
        owned + size_of_val(&self.path.states[..]) + size_of_val(&self.path.moves[..])
    }

    fn end(&self) -> &S {
        &self.path.states[self.path.moves.len()]
    }

    /// The moves, in order.
    pub fn moves(&self) -> &[M] {
        &self.path.moves
    }

    /// The states from the start to the goal: one more than there are moves.
    pub fn states(&self) -> &[S] {
        &self.path.states
    }

    /// As [`states`](Self::states), by value.
    pub fn into_states(self) -> Vec<S> {
        self.path.states
    }

    /// The sum of the moves' costs.
    pub fn cost(&self) -> Cost {
        self.path.cost
    }
}

/// Why a list of moves is not a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReplayError {
    /// A move is not among the successors of the state that it is played in.
    IllegalMove {
        /// The move's place in the list, from 0.
        index: usize,
    },
    /// Two successors have the same move but differ in their result or cost.
    AmbiguousMove {
        /// The move's place in the list, from 0.
        index: usize,
    },
    /// Every move is legal, but the last state is not a goal.
    NotAGoal,
    /// The moves cost more than `u64::MAX`.
    CostOverflow,
    /// A move costs less than nothing.
    NegativeCost {
        /// The move's place in the list, from 0.
        index: usize,
    },
}

messages! {
    ReplayError,
    Self::IllegalMove { index } => "the move at index {index} is not legal where it is played",
    Self::AmbiguousMove { index } => "the move at index {index} names more than one successor",
    Self::NotAGoal => "the moves are legal but do not end at a goal",
    Self::CostOverflow => "the moves cost more than u64::MAX",
    Self::NegativeCost { index } => "the move at index {index} has a negative cost",
}

impl Error for ReplayError {}

/// Plays `moves` from `start`, and verifies that they are legal and end at a goal.
///
/// The result need not be optimal: compare its cost with a search's to grade a player.
///
/// ```
/// use fewest::ReplayError;
///
/// let puzzle = fewest::from_fn(1, |&n| [("+1", n + 1), ("x2", n * 2)], |&n| n == 4);
/// assert_eq!(fewest::replay(&puzzle, 1, &["+1", "+1", "+1"])?.cost(), 3);
/// assert_eq!(fewest::replay(&puzzle, 1, &["x3"]), Err(ReplayError::IllegalMove { index: 0 }));
/// # Ok::<(), ReplayError>(())
/// ```
pub fn replay<P: Puzzle<Move: PartialEq>>(
    puzzle: &P,
    start: P::State,
    moves: &[P::Move],
) -> Result<Solution<P::State, P::Move>, ReplayError> {
    let mut path = Solution::new(Vec::new(), vec![start], 0);
    for (index, wanted) in moves.iter().enumerate() {
        let (mv, next) = {
            let state = path.end();
            let mut named = puzzle.successors(state).into_iter().filter(|(mv, _)| mv == wanted);
            let (mv, next) = named.next().ok_or(ReplayError::IllegalMove { index })?;
            let cost = |mv: &P::Move| Distance::ZERO.step(puzzle.cost(state, mv, &next));
            if named.any(|(twin, other)| other != next || cost(&twin) != cost(&mv)) {
                return Err(ReplayError::AmbiguousMove { index });
            }
            (mv, next)
        };
        path.push(puzzle, mv, next)?;
    }
    if puzzle.is_goal(path.end()) { Ok(path) } else { Err(ReplayError::NotAGoal) }
}

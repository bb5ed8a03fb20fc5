//! Why work ends early.

use std::error::Error;

use crate::messages::messages;

/// What stopped a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
// As wide as a pointer, so that results that hold one are copied in whole words.
#[repr(usize)]
pub enum StopReason {
    /// The [time budget](crate::Budget::time) ran out.
    Time,
    /// The [node budget](crate::Budget::nodes) ran out.
    Nodes,
    /// The [memory budget](crate::Budget::memory) ran out, the system refused memory, or a table
    /// was out of 32-bit state ids.
    Memory,
    /// [`Cancel::cancel`](crate::Cancel::cancel) was called.
    Cancelled,
    /// Any solution costs more than `u64::MAX`, or with fractions `f64::MAX`. Or a path's
    /// [reward](crate::maximize) does not fit an `i64`.
    CostOverflow,
    /// The strategy cannot solve this puzzle. Its documentation says what it needs.
    Unsupported,
    /// The puzzle contradicted itself. [`Stopped::cause`](crate::Stopped::cause) says how, and
    /// [`check`](crate::check) finds out where.
    FaultyPuzzle,
    /// There is a time limit, on a platform that needs a [`clock`](crate::Budget::clock) for it.
    NoClock,
    /// The search was content with a solution that it has not proved to be the canonical one. See
    /// [`Report::best`](crate::Report::best).
    GoodEnough,
    /// A recursive [`textbook`](crate::textbook) search came near the end of its thread's stack.
    TooDeep,
    /// The weight of a weighted search is below 1, or not a number.
    InvalidWeight,
}

messages! {
    StopReason,
    Self::Time => "out of time",
    Self::Nodes => "out of nodes",
    Self::Memory => "out of memory",
    Self::Cancelled => "cancelled",
    Self::CostOverflow => "cost overflow",
    Self::Unsupported => "unsupported",
    Self::FaultyPuzzle => "faulty puzzle",
    Self::NoClock => "no clock for the time limit",
    Self::GoodEnough => "good enough",
    Self::TooDeep => "too deep for the stack",
    Self::InvalidWeight => "the weight must be a number, and at least 1",
}

impl Error for StopReason {}

/// What a search has caught a [faulty puzzle](StopReason::FaultyPuzzle) at. It prints as a sentence.
///
/// Where a cause speaks of states, [`Report::witnesses`](crate::Report::witnesses) has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// A move costs less than zero.
    NegativeCost {
        /// What it costs, as far down as an `i64` goes.
        cost: i64,
    },
    /// A move of a [`fractional`](crate::fractional) route costs less than zero.
    NegativeFraction,
    /// A move's fractional cost is infinite.
    InfiniteCost,
    /// A move's fractional cost is not a number.
    NanCost,
    /// A fractional lower bound, or a limit on the cost, is not a number.
    NanBound,
    /// A solution costs less than the [lower bound](crate::Puzzle::lower_bound) allows.
    HighBound,
    /// A path gains more than the bound of [`at_most`](crate::analysis::Maximizer::at_most) allows.
    LowBound,
    /// A [dense index](crate::Puzzle::dense_index), or a pattern's key, is missing or not below its
    /// count.
    IndexOutOfRange,
    /// Two states have the same [dense index](crate::Puzzle::dense_index).
    SharedIndex,
    /// [`unrank`](crate::Puzzle::unrank), or a pattern's
    /// [`state_at`](crate::patterns::Pattern::state_at), does not give the state of that index.
    FalseStateAt,
    /// A stored state has another hash than it had.
    ChangedHash,
    /// The moves of a path that the search had found are no longer there.
    LostPath,
    /// A [`Stepper`](crate::Stepper)'s path can no longer be played at its cost, or a better one is there.
    Changed,
    /// [`predecessors`](crate::Puzzle::predecessors) lacks the move from one state to another, or
    /// gives it a higher cost.
    MissingPredecessor,
    /// `predecessors` lists a move from one state to another that `successors` does not have at
    /// that cost.
    FalsePredecessor,
    /// The move from one state to another contradicts [`layering`](crate::Puzzle::layering).
    FalseLayering,
    /// [`goals`](crate::Puzzle::goals) lacks a state that is a goal.
    MissingGoal,
    /// `goals` lists a state that is not one.
    FalseGoal,
    /// A goal is nearer than the search had proved, and no single move or state shows why.
    MissedSolution,
}

messages! {
    Cause,
    Self::NegativeCost { cost } => "a move costs {cost}, but costs may not be negative",
    Self::NegativeFraction => "a move's cost is negative",
    Self::InfiniteCost => "a move's cost is infinite: leave out a move that cannot be made",
    Self::NanCost => "a move's cost is NaN, which is not a number",
    Self::NanBound => "a lower bound or `max_cost` is NaN, which is not a number",
    Self::HighBound => "the heuristic is likely too high: a solution costs less than its lower bound",
    Self::LowBound => "the bound of `at_most` is too low: a path gains more than it allows",
    Self::IndexOutOfRange => "an index is out of range: every state needs a dense index, or a key, below the count",
    Self::SharedIndex => "two states have the same dense index",
    Self::FalseStateAt => "`unrank` or `state_at` does not give the state that has that dense index",
    Self::ChangedHash => "the hash of a stored state has changed",
    Self::LostPath =>
        "a path that was found cannot be played: the puzzle changed during the search, or its \
         symmetry or dense index is false",
    Self::Changed => "the puzzle changed during the search: what the search found no longer holds",
    Self::MissingPredecessor => "`successors` has a move that `predecessors` does not list at that cost",
    Self::FalsePredecessor => "`predecessors` lists a move that `successors` does not have at that cost",
    Self::FalseLayering =>
        "a move contradicts `layering`: it cannot be undone as `Reversible` says, or it leads back",
    Self::MissingGoal => "`is_goal` accepts a state that `goals` does not list",
    Self::FalseGoal => "`goals` lists a state that `is_goal` refuses",
    Self::MissedSolution =>
        "there is a solution that the search had ruled out: the puzzle's symmetry or its way \
         back is false",
}

impl Error for Cause {}

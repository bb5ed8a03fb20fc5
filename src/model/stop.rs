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
    /// Any solution costs more than `u64::MAX`.
    CostOverflow,
    /// The strategy cannot solve this puzzle. Its documentation says what it needs.
    Unsupported,
    /// The puzzle contradicted itself, say with a dense index out of range, a negative cost, or a
    /// lower bound above the cost of a solution. [`check`](crate::check) finds out where.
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

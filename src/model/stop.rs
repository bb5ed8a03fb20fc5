//! Why work ends early.

/// What stopped a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
// As wide as a pointer, so that results that hold one are copied in whole words.
#[repr(usize)]
pub enum StopReason {
    /// The [time budget](crate::Budget::time) ran out.
    #[error("out of time")]
    Time,
    /// The [node budget](crate::Budget::nodes) ran out.
    #[error("out of nodes")]
    Nodes,
    /// The [memory budget](crate::Budget::memory) ran out, the system refused memory, or a table
    /// was out of 32-bit state ids.
    #[error("out of memory")]
    Memory,
    /// [`Cancel::cancel`](crate::Cancel::cancel) was called.
    #[error("cancelled")]
    Cancelled,
    /// Any solution costs more than `u64::MAX`.
    #[error("cost overflow")]
    CostOverflow,
    /// The strategy cannot solve this puzzle. Its documentation says what it needs.
    #[error("unsupported")]
    Unsupported,
    /// The puzzle contradicted itself, say with a dense index out of range, a negative cost, or a
    /// lower bound above the cost of a solution. [`check`](crate::check) finds out where.
    #[error("faulty puzzle")]
    FaultyPuzzle,
    /// There is a time limit, on a platform that needs a [`clock`](crate::Budget::clock) for it.
    #[error("no clock for the time limit")]
    NoClock,
    /// The search was content with a solution that it has not proved to be the canonical one. See
    /// [`Report::best`](crate::Report::best).
    #[error("good enough")]
    GoodEnough,
    /// A recursive [`textbook`](crate::textbook) search came near the end of its thread's stack.
    #[error("too deep for the stack")]
    TooDeep,
    /// The weight of a weighted search is below 1, or not a number.
    #[error("the weight must be a number, and at least 1")]
    InvalidWeight,
}

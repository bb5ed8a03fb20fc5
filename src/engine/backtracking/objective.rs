//! What a backtracking search is for.

use crate::model::{Cause, Distance, Over, StopReason};

/// The parts in which listing, counting and maximising differ.
pub(crate) trait Objective<S, M> {
    /// What a path has run up.
    type Score: Copy;
    /// What the paths on from a state come to.
    type Worth: Worth;

    /// The score of a path with no moves.
    const START: Self::Score;

    /// The score after one more move, or `None` if that is out of range.
    fn after(
        puzzle: &impl Over<S, M>,
        score: Self::Score,
        from: &S,
        mv: &M,
        to: &S,
    ) -> Result<Option<Self::Score>, Cause>;

    /// The length of a path of this score, for a trace.
    #[inline(always)]
    fn distance(_: Self::Score) -> Option<Distance> {
        None
    }

    /// Notes a move that has no score, or fails if the search cannot do without it.
    fn note_overflow(&mut self) -> Result<(), StopReason> {
        Err(StopReason::CostOverflow)
    }

    /// Decides what becomes of a path that has reached `state`, and may add the state's bound to its
    /// score. A scout asks this too, so the path may have met a state twice.
    fn judge(
        &mut self,
        puzzle: &impl Over<S, M>,
        state: &S,
        score: &mut Self::Score,
    ) -> Verdict<Self::Worth>;

    /// A state had this `worth` at the score `then`, which took `work` to find. This gives its worth
    /// at the score `now`, or `None` if it must be searched again.
    fn recall(
        &mut self,
        worth: Self::Worth,
        then: Self::Score,
        now: Self::Score,
        work: u32,
    ) -> Option<Self::Worth>;
}

/// What becomes of a path. Each has the worth of ending it here.
pub(crate) enum Verdict<W> {
    /// It goes no further.
    Leaf(W),
    /// Its moves are to be tried.
    Branch(W),
    /// The caller must see it, once it is known to meet no state twice.
    Solution { worth: W, goes_on: bool },
}

pub(crate) trait Worth: Copy + PartialEq {
    /// The worth of a state that leads to no goal.
    const NOTHING: Self;

    /// The worth of two sets of paths together.
    fn and(self, other: Self) -> Self;
}

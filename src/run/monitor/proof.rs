//! What a search knows of the optimum: from below by proof, and from above by a solution.

use super::Monitor;
use crate::model::{Cause, Cost, Distance, Lack, MoveCost, StopReason};
use crate::run::Stopped;

#[derive(Default)]
pub(super) struct Proof {
    lower_bound: Cost,
    pub best_cost: Option<Cost>,
    /// Whether the search is on a part of the problem, and so proves nothing of the whole.
    is_suspended: bool,
    /// What kept it from searching backwards.
    lack: Option<Lack>,
    /// What it has caught the puzzle at.
    pub cause: Option<Cause>,
}

impl Proof {
    #[inline]
    fn is_contradicted(&self) -> bool {
        self.best_cost.is_some_and(|cost| cost < self.lower_bound)
    }

    #[inline]
    pub fn lower_bound(&self) -> Cost {
        // A bound that a solution refutes came from a faulty heuristic, and proves nothing.
        if self.is_contradicted() { 0 } else { self.lower_bound }
    }
}

impl Monitor<'_> {
    /// Records a proof that no solution costs less than `lower_bound`.
    #[inline]
    pub fn prove(&mut self, lower_bound: Cost) {
        let proof = &self.ledger.proof;
        // A search that was cancelled before it began still says what its starts show.
        let is_trusted =
            || self.confirm().is_ok() || self.watch.was_cancelled_before && self.expanded() == 0;
        if lower_bound > proof.lower_bound && !proof.is_suspended && is_trusted() {
            self.ledger.proof.lower_bound = lower_bound;
        }
    }

    /// Call this before giving out a proof. A puzzle that cannot go on may cancel the search and
    /// leave out successors, so nothing is proved once it is cancelled.
    #[inline]
    pub(crate) fn confirm(&self) -> Result<(), StopReason> {
        if self.watch.is_cancelled() { Err(StopReason::Cancelled) } else { Ok(()) }
    }

    /// No solution costs less than this.
    #[inline]
    pub(crate) fn lower_bound(&self) -> Cost {
        self.ledger.proof.lower_bound()
    }

    /// Notes that a solution of this cost is known.
    #[inline]
    pub(crate) fn found(&mut self, cost: Cost) {
        self.ledger.proof.best_cost = Some(self.best_cost().map_or(cost, |best| best.min(cost)));
    }

    #[inline]
    pub(crate) fn best_cost(&self) -> Option<Cost> {
        self.ledger.proof.best_cost
    }

    /// Whether a solution costs less than was "proved" possible.
    #[inline]
    pub(crate) fn is_contradicted(&self) -> bool {
        self.ledger.proof.is_contradicted()
    }

    /// Does `work` on a part of the problem, under its own bound. Nothing that it proves holds for
    /// the whole.
    pub(crate) fn on_subproblem<T>(
        &mut self,
        max_cost: Option<Cost>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = (self.terms.max_cost, self.ledger.proof.is_suspended);
        (self.terms.max_cost, self.ledger.proof.is_suspended) = (max_cost, true);
        let result = work(self);
        (self.terms.max_cost, self.ledger.proof.is_suspended) = outer;
        result
    }

    /// The reason to stop for a puzzle that cannot be searched backwards. The report will say why.
    pub(crate) fn lacks(&mut self, lack: Lack) -> StopReason {
        self.ledger.proof.lack = Some(lack);
        StopReason::Unsupported
    }

    /// The length of a path of `so_far` after one more move of this `cost`, or `None` if that is too
    /// long to represent. A negative cost is an error, and the report will name it.
    #[inline(always)]
    pub fn add_move(
        &mut self,
        so_far: Distance,
        cost: impl MoveCost,
    ) -> Result<Option<Distance>, StopReason> {
        so_far.checked_step(cost).map_err(|cause| self.blame(cause))
    }

    /// The reason to stop for a puzzle that is at fault. Nothing that was proved of it stands.
    #[cold]
    pub(crate) fn blame(&mut self, cause: Cause) -> StopReason {
        (self.ledger.proof.cause, self.ledger.proof.lower_bound) = (Some(cause), 0);
        StopReason::FaultyPuzzle
    }

    pub(crate) fn stopped(&self, reason: StopReason) -> Stopped {
        let blamed = self.ledger.proof.cause.filter(|_| reason == StopReason::FaultyPuzzle);
        Stopped {
            reason,
            lower_bound: self.lower_bound(),
            cause: blamed.or(self.is_contradicted().then_some(Cause::HighBound)),
            lack: self.ledger.proof.lack.filter(|_| reason == StopReason::Unsupported),
        }
    }
}

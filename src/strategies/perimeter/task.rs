//! What both ways of perimeter search are given.

use crate::heuristics::perimeter::{GoalDistances, RunSweep};
use crate::model::Puzzle;

pub(super) struct Task<'t, P: Puzzle> {
    pub puzzle: &'t P,
    pub starts: &'t [P::State],
    pub table: &'t mut GoalDistances<P::State>,
    pub run_sweep: RunSweep<'t, P>,
    /// Whether to give `None` if paths keep meeting where there is no memory left to tell.
    pub may_give_up: bool,
}

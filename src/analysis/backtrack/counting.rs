//! Counting solutions at any cost.

use crate::engine::backtracking::{Backtracking, Objective, Verdict, Worth};
use crate::model::{Cause, Distance, Over, Puzzle, StopReason};
use crate::run::Monitor;

/// Raises `found` to the number of solutions that meet no state twice, or if it is stopped, to those
/// that it knows of. The count saturates.
pub(super) fn count_paths<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    found: &mut u128,
    monitor: &mut Monitor,
) -> Result<(), StopReason> {
    let mut search = Backtracking::new(puzzle, starts, Counting, monitor)?;
    let ended = monitor.until_done(|monitor| search.step(puzzle, monitor));
    *found = search.worth().max(*found);
    ended.map(drop)
}

/// It has no bound, so a goal is only a leaf, which a scout can count.
struct Counting;

impl Worth for u128 {
    const NOTHING: u128 = 0;

    #[inline(always)]
    fn and(self, other: u128) -> u128 {
        self.saturating_add(other)
    }
}

impl<S, M> Objective<S, M> for Counting {
    type Score = ();
    type Worth = u128;

    const START: () = ();

    /// Costs do not matter here, but a negative one is a fault in every search.
    #[inline(always)]
    fn after(
        puzzle: &impl Over<S, M>,
        (): (),
        from: &S,
        mv: &M,
        to: &S,
    ) -> Result<Option<()>, Cause> {
        Distance::ZERO.checked_step(puzzle.cost(from, mv, to)).map(|_| Some(()))
    }

    #[inline(always)]
    fn judge(&mut self, puzzle: &impl Over<S, M>, state: &S, (): &mut ()) -> Verdict<u128> {
        if puzzle.lower_bound(state).is_none() {
            Verdict::Leaf(0)
        } else if puzzle.is_goal(state) {
            Verdict::Leaf(1)
        } else {
            Verdict::Branch(0)
        }
    }

    #[inline(always)]
    fn recall(&mut self, count: u128, (): (), (): (), _: u32) -> Option<u128> {
        Some(count)
    }
}

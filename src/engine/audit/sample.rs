//! Tests some of the states that a search has stored, in step with their number.

use super::{Audited, Auditor, WayBack};
use crate::model::Puzzle;
use crate::run::Monitor;

/// A sample may list this many moves, and one more for so many states.
const FIRST_MOVES: i64 = 64;
const STATES_PER_MOVE: i64 = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    /// States that a start reaches. Only these must be among the predecessors.
    Forward,
    /// States that are said to reach a goal.
    Backward,
}

/// How far the audit of one side's states has come.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    side: Side,
    pub seen: usize,
    /// The moves that it may still list, times [`STATES_PER_MOVE`].
    credit: i64,
}

impl Sample {
    /// A search waits for so many new states, which keeps this out of the way of a thin one.
    pub const BATCH: usize = 256;

    pub fn new(side: Side) -> Self {
        Self { side, seen: 0, credit: FIRST_MOVES * STATES_PER_MOVE }
    }

    /// One of the same side that begins again, and leaves no state out.
    pub(super) fn exhaustive(self) -> Self {
        Self { seen: 0, credit: i64::MAX / 2, ..self }
    }
}

impl<P: Puzzle> Auditor<'_, P> {
    /// Audits the states that a side has stored since the last call.
    #[inline(never)]
    pub fn test_new(
        &self,
        sample: &mut Sample,
        new: &[P::State],
        monitor: &mut Monitor,
    ) -> Audited<P::State> {
        /// Steps of this prime go all over a list before they come to a place again.
        const STRIDE: u64 = 2_654_435_761;

        if self.is_listed.is_some() {
            for states in new.chunks(Sample::BATCH * 16) {
                let mut goals = states.iter().filter(|state| self.puzzle.is_goal(state));
                goals.try_for_each(|goal| self.test_goal(goal))?;
                monitor.poll()?;
            }
        }
        sample.credit += new.len() as i64;
        for nth in sample.seen..sample.seen + new.len() {
            if sample.credit <= 0 {
                break;
            }
            monitor.poll()?;
            let state = &new[((nth as u64).wrapping_mul(STRIDE) % new.len() as u64) as usize];
            let listed = match (sample.side, self.way_back) {
                (Side::Backward, WayBack::Predecessors) => self.test_moves_into(state)?,
                _ => self.test_moves_from(state)?,
            };
            sample.credit -= listed as i64 * STATES_PER_MOVE;
        }
        sample.seen += new.len();
        Ok(())
    }
}

//! Counting paths without listing them.

use std::error::Error;

use crate::messages::messages;
use crate::model::StopReason;
use crate::run::Monitor;
use crate::storage::{Id, metered};

/// The solutions are too many to count in a `u128`. They can still be listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CountOverflow;

messages! {
    CountOverflow,
    Self => "there are at least 2^128 - 1 optimal solutions",
}

impl Error for CountOverflow {}

/// A count that has not saturated.
#[inline]
pub(super) fn exact(count: u128) -> Result<u128, CountOverflow> {
    if count < u128::MAX { Ok(count) } else { Err(CountOverflow) }
}

/// A graph on the ids below `len`, given by the source of each move into a state.
pub(super) struct PathCounter<F> {
    parents: F,
    /// By state: its moves whose paths have yet to be added to its count.
    pub moves_left: Vec<u32>,
}

impl<I: Iterator<Item = Id>, F: Fn(Id) -> I> PathCounter<F> {
    pub fn new(len: usize, parents: F, monitor: &mut Monitor) -> Result<Self, StopReason> {
        let mut moves_left: Vec<u32> = metered::zeroed(len, monitor)?;
        for id in 0..len {
            monitor.poll_round(id)?;
            parents(id as Id).for_each(|from| moves_left[from as usize] += 1);
        }
        Ok(Self { parents, moves_left })
    }

    /// By state, how many paths lead to one of `goals`, or `None` if there is a cycle. The counts
    /// saturate.
    ///
    /// A state's count is the sum of its successors', so it is passed on once they are all known.
    /// That is Kahn's topological order, which never comes to a state on a cycle.
    pub fn count(
        self,
        goals: Vec<Id>,
        monitor: &mut Monitor,
    ) -> Result<Option<Vec<u128>>, StopReason> {
        self.count_in_order(goals, |_| {}, monitor)
    }

    /// As [`count`](Self::count), and shows each state after all its successors.
    pub fn count_in_order(
        mut self,
        goals: Vec<Id>,
        mut show: impl FnMut(Id),
        monitor: &mut Monitor,
    ) -> Result<Option<Vec<u128>>, StopReason> {
        let mut counts: Vec<u128> = metered::zeroed(self.moves_left.len(), monitor)?;
        goals.iter().for_each(|&goal| counts[goal as usize] = 1);
        let mut ready = goals;
        for round in 0.. {
            monitor.poll_round(round)?;
            let Some(id) = ready.pop() else { break };
            show(id);
            for from in (self.parents)(id) {
                counts[from as usize] = counts[from as usize].saturating_add(counts[id as usize]);
                self.moves_left[from as usize] -= 1;
                if self.moves_left[from as usize] == 0 {
                    metered::push(&mut ready, from, monitor)?;
                }
            }
        }
        let has_no_cycle = self.moves_left.iter().all(|&left| left == 0);
        metered::free(self.moves_left, monitor);
        metered::free(ready, monitor);
        Ok(has_no_cycle.then_some(counts))
    }
}

//! Runs a search a step at a time.
//!
//! Each loop of the engine has a `step` that gives a result, or else `None` by the end of its turn.
//! So a pause is no more than a `None` after which nobody calls again for a while.

use std::time::Duration;

use super::Monitor;
use crate::model::StopReason;
use crate::run::{Budget, Cancel};

/// What a step gives: `None` if there is more to do.
pub(crate) type Stepped<T> = Result<Option<T>, StopReason>;

/// When to stop stepping.
pub(super) struct Turn {
    /// A count of expansions.
    end: u64,
    /// These end a stepper's slice, and so every turn within it.
    deadline: Option<Duration>,
    pub cancel: Option<Cancel>,
    is_slice_over: bool,
}

impl Turn {
    pub const ENDLESS: Self =
        Self { end: u64::MAX, deadline: None, cancel: None, is_slice_over: false };

    #[inline]
    pub fn is_timed(&self) -> bool {
        self.deadline.is_some()
    }

    #[inline]
    pub fn is_watched(&self) -> bool {
        self.is_timed() || self.cancel.is_some()
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(Cancel::is_cancelled)
    }

    /// Notes, and says, whether the slice is over.
    pub fn look_up(&mut self, now: Duration) -> bool {
        self.is_slice_over =
            self.deadline.is_some_and(|deadline| now >= deadline) || self.is_cancelled();
        self.is_slice_over
    }

    #[inline]
    pub fn last_expansion(&self) -> u64 {
        if self.is_slice_over { 0 } else { self.end }
    }
}

impl Monitor<'_> {
    /// Steps until there is a result.
    #[inline(always)]
    pub(crate) fn until_done<T>(
        &mut self,
        mut step: impl FnMut(&mut Self) -> Stepped<T>,
    ) -> Result<T, StopReason> {
        loop {
            if let Some(result) = step(self)? {
                return Ok(result);
            }
        }
    }

    /// Steps until there is a result, or for `nodes` expansions, or until a turn that this one is
    /// part of ends. It adds the expansions to `tally`.
    #[inline]
    pub(crate) fn for_nodes<T>(
        &mut self,
        nodes: u64,
        tally: &mut u64,
        mut step: impl FnMut(&mut Self) -> Stepped<T>,
    ) -> Stepped<T> {
        let (outer, before) = (self.turn.end, self.expanded());
        self.turn.end = outer.min(before.saturating_add(nodes));
        self.watch.next_checkpoint = self.watch.next_checkpoint.min(self.turn.end);
        let mut result = Ok(None);
        while matches!(result, Ok(None)) && !self.is_turn_over() {
            result = step(self);
        }
        self.turn.end = outer;
        *tally += self.expanded() - before;
        result
    }

    /// Makes every turn end with the time of `slice`, or when that is cancelled. A stepper has a
    /// new monitor for each slice, so this is never undone.
    pub(crate) fn begin_slice(&mut self, slice: &Budget) {
        self.turn.deadline = slice.time.map(|time| self.ledger.stats.elapsed.saturating_add(time));
        self.turn.cancel = slice.cancel.clone();
        self.memory_limit = self.memory_limit.min(slice.memory.unwrap_or(usize::MAX));
    }

    /// Whether a step that would expand another state must return instead.
    #[inline]
    pub(crate) fn is_turn_over(&self) -> bool {
        self.expanded() >= self.turn.last_expansion()
    }

    /// Polls, and says whether a long step that expands nothing should return now. It never should
    /// at the end of a turn of nodes, or the clock would decide what that turn gets done.
    pub(crate) fn should_yield(&mut self) -> Result<bool, StopReason> {
        self.poll().map(|()| self.turn.is_slice_over && self.expanded() < self.turn.end)
    }
}

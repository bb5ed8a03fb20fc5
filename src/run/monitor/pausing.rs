//! Interrupting a search so that it can go on later.
//!
//! A pause travels up as an error does. It comes only from a checkpoint or a
//! [`pause_point`](Monitor::pause_point), so those are the places that a loop must be able to go
//! on from. Every other error is final.

use std::time::Duration;

use super::Monitor;
use crate::model::StopReason;
use crate::run::{Budget, Cancel};

pub(super) struct Pause {
    /// The count of expansions at which to pause.
    pub nodes: u64,
    pub time: Option<Duration>,
    pub cancel: Option<Cancel>,
    /// The count of expansions when the slice began. However short its time, it makes one more.
    first: u64,
    /// Whether the error now on its way up is a pause.
    is_taken: bool,
}

impl Pause {
    pub const NEVER: Self =
        Self { nodes: u64::MAX, time: None, cancel: None, first: 0, is_taken: false };
}

impl Monitor<'_> {
    /// Does `work` until it ends, or until `slice` is spent, which gives `None`.
    pub(crate) fn for_slice<T>(
        &mut self,
        slice: &Budget,
        work: impl FnOnce(&mut Self) -> Result<T, StopReason>,
    ) -> Result<Option<T>, StopReason> {
        self.pause = Pause {
            nodes: self.expanded().saturating_add(slice.nodes.unwrap_or(u64::MAX)),
            time: slice.time.map(|time| self.earlier.saturating_add(time)),
            cancel: slice.cancel.clone(),
            first: self.expanded(),
            is_taken: false,
        };
        self.memory_limit = self.memory_limit.min(slice.memory.unwrap_or(usize::MAX));
        match work(self) {
            Err(StopReason::Nodes | StopReason::Time) if self.pause.is_taken => Ok(None),
            ended => ended.map(Some),
        }
    }

    /// Does `work` until it ends, or until it has made `nodes` expansions, which gives `None`. It
    /// adds those that it made to `tally`, even if it is paused from outside.
    pub(crate) fn for_nodes<T>(
        &mut self,
        nodes: u64,
        tally: &mut u64,
        work: impl FnOnce(&mut Self) -> Result<T, StopReason>,
    ) -> Result<Option<T>, StopReason> {
        let (outer, before) = (self.pause.nodes, self.expanded());
        self.pause.nodes = outer.min(before.saturating_add(nodes));
        self.next_checkpoint = self.next_checkpoint.min(self.pause.nodes);
        let result = work(self);
        self.pause.nodes = outer;
        let made = self.expanded() - before;
        *tally += made;
        match result {
            Err(StopReason::Nodes) if self.pause.is_taken && made >= nodes => {
                self.pause.is_taken = false;
                Ok(None)
            }
            ended => ended.map(Some),
        }
    }

    /// As [`poll`](Self::poll), where the search could also pause.
    pub(crate) fn pause_point(&mut self) -> Result<(), StopReason> {
        self.poll()?;
        self.pause_if(self.is_slice_over(), StopReason::Time)
    }

    pub(super) fn pause_if_due(&mut self) -> Result<(), StopReason> {
        self.pause_if(self.expanded() >= self.pause.nodes, StopReason::Nodes)?;
        self.pause_if(self.expanded() > self.pause.first && self.is_slice_over(), StopReason::Time)
    }

    fn is_slice_over(&self) -> bool {
        self.pause.time.is_some_and(|end| self.ledger.stats.elapsed >= end)
            || self.pause.cancel.as_ref().is_some_and(Cancel::is_cancelled)
    }

    fn pause_if(&mut self, is_due: bool, reason: StopReason) -> Result<(), StopReason> {
        self.pause.is_taken = is_due;
        if is_due { Err(reason) } else { Ok(()) }
    }
}

//! What a search for the greatest reward gives.

use std::error::Error;
use std::fmt;

use crate::model::{Cause, Puzzle, StopReason};
use crate::run::Monitor;
use crate::storage::metered;

/// A path that [`maximize`](crate::maximize) has found.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct RewardedPath<S> {
    states: Vec<S>,
    reward: i64,
}

impl<S> RewardedPath<S> {
    /// The states from the start on.
    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// As [`states`](Self::states), by value.
    pub fn into_states(self) -> Vec<S> {
        self.states
    }

    /// The sum of the moves' rewards.
    pub fn reward(&self) -> i64 {
        self.reward
    }

    /// Keeps the first `kept` states of `path`, and goes on with `tail`. Copying the whole of each
    /// improvement would take quadratic time. If memory is short, nothing changes.
    pub(super) fn rewrite<'p, 't>(
        path: &'p mut Option<Self>,
        puzzle: &impl Puzzle<State = S>,
        kept: usize,
        tail: impl ExactSizeIterator<Item = &'t S> + Clone,
        reward: i64,
        monitor: &mut Monitor,
    ) -> Result<&'p Self, StopReason>
    where
        S: Clone + 't,
    {
        monitor.reserve(tail.clone().map(|state| puzzle.heap_bytes(state)).sum())?;
        let path = match path {
            Some(path) => path,
            None => {
                path.insert(Self { states: metered::with_capacity(tail.len(), monitor)?, reward })
            }
        };
        let more = (kept + tail.len()).saturating_sub(path.states.len());
        metered::make_room_for(more, &mut path.states, monitor)?;
        monitor.release(path.states.drain(kept..).map(|state| puzzle.heap_bytes(&state)).sum());
        path.states.extend(tail.cloned());
        path.reward = reward;
        Ok(path)
    }
}

/// A search for the greatest reward that ended without a proof.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unfinished<S> {
    /// What stopped it.
    pub reason: StopReason,
    /// What it was caught at, if it is [faulty](StopReason::FaultyPuzzle).
    pub cause: Option<Cause>,
    /// The best path that it had found. There may be a better one.
    pub best: Option<RewardedPath<S>>,
}

/// It leaves out the states, so that this is an error whatever they are.
impl<S> fmt::Debug for Unfinished<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut unfinished = f.debug_struct("Unfinished");
        unfinished.field("reason", &self.reason).field("cause", &self.cause);
        unfinished.field("reward", &self.best.as_ref().map(RewardedPath::reward)).finish()
    }
}

impl<S> fmt::Display for Unfinished<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stopped ({}); ", self.reason)?;
        match (self.cause, &self.best) {
            (Some(cause), _) => cause.fmt(f),
            _ if self.reason == StopReason::CostOverflow => {
                f.write_str("a path's reward is beyond ±(2^63 - 1)")
            }
            (None, Some(best)) => write!(f, "the best path so far has a reward of {}", best.reward),
            (None, None) => f.write_str("no path was found so far"),
        }
    }
}

impl<S> Error for Unfinished<S> {}

//! What the two ways of filling a table share.

use std::error::Error;
use std::sync::atomic::AtomicU8;

use super::table::{FARTHEST, UNREACHABLE};
use crate::messages::messages;
use crate::model::{Cause, DenseIndex, Distance, MoveCost, StopReason};
use crate::run::Monitor;
use crate::storage::metered;

/// A thread asks whether to go on once in this many states.
pub(super) const STATES_PER_POLL: usize = 32;
/// So many indexes are watched for collisions: all of a small pattern's, and some of a large one's.
const MOST_WATCHED: usize = 1 << 16;

/// Why a table was not built.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuildError {
    /// The pattern lacks a method that the builder needs.
    Missing(&'static str),
    /// The table and its working array would not fit the memory budget. Nothing was allocated.
    TooLarge {
        /// One byte for each key, and a byte or three bits for each abstract state.
        needed: usize,
        /// What was left of the budget.
        available: usize,
    },
    /// Two states have one [`dense_index`](crate::Puzzle::dense_index).
    IndexCollision {
        /// The index that they share.
        index: usize,
    },
    /// The pattern contradicted itself.
    Faulty(Cause),
    /// The budget ran out.
    Stopped(StopReason),
}

messages! {
    BuildError,
    Self::Missing(method) =>
        "the pattern's `{method}` returned None, but building a table needs it",
    Self::TooLarge { needed, available } =>
        "building the table needs {needed} bytes, but the budget has {available} left",
    Self::IndexCollision { index } => "the pattern's `dense_index` gives {index} to two states",
    Self::Faulty(cause) => "the pattern is faulty: {cause}",
    Self::Stopped(reason) => "building the table stopped: {reason}",
}

impl Error for BuildError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        if let Self::Stopped(reason) = self { Some(reason) } else { None }
    }
}

impl From<StopReason> for BuildError {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason)
    }
}

impl From<Cause> for BuildError {
    fn from(cause: Cause) -> Self {
        Self::Faulty(cause)
    }
}

#[inline]
pub(super) fn unreached(len: usize, monitor: &mut Monitor) -> Result<Vec<AtomicU8>, StopReason> {
    metered::filled(len, || AtomicU8::new(UNREACHABLE), monitor)
}

/// The distance of a state that is one move of `cost` before a state at `distance`.
#[inline]
pub(super) fn further(distance: u8, cost: impl MoveCost) -> Result<u8, Cause> {
    let step = Distance::ZERO.checked_step(cost)?.and_then(|step| u8::try_from(step.cost).ok());
    Ok(step.map_or(FARTHEST, |step| distance.saturating_add(step).min(FARTHEST)))
}

#[inline]
pub(super) fn checked(at: Option<DenseIndex>, count: usize) -> Result<usize, Cause> {
    at.map(|at| at.index).filter(|&index| index < count).ok_or(Cause::IndexOutOfRange)
}

/// The indexes that are watched for collisions: one in each block.
#[derive(Clone, Copy)]
pub(crate) struct Watched {
    pub blocks: usize,
    block_bits: u32,
}

impl Watched {
    /// Up to `most` of `count` indexes.
    pub fn new(count: usize, most: usize) -> Self {
        let blocks = count.min(most).min(MOST_WATCHED);
        let block = count.div_ceil(blocks.max(1)).checked_next_power_of_two();
        Self { blocks, block_bits: block.map_or(0, usize::ilog2) }
    }

    /// The block of `index`, if it is watched.
    #[inline(always)]
    pub fn block_of(self, index: usize) -> Option<usize> {
        // Each block watches another of its places, so that no digit of an index is always spared.
        let block = index >> self.block_bits;
        ((index ^ block).trailing_zeros() >= self.block_bits).then_some(block)
    }
}

//! What the two ways of filling a table share.

use std::sync::atomic::{AtomicU8, AtomicU32, Ordering::Relaxed};

use super::table::{FARTHEST, UNREACHABLE};
use crate::model::{DenseIndex, Distance, MoveCost, Puzzle, StopReason};
use crate::run::Monitor;
use crate::storage::{hash, metered};

/// A thread asks whether to go on once in this many states.
pub(super) const STATES_PER_POLL: usize = 32;
/// So many indexes are watched for collisions: all of a small pattern's, and some of a large one's.
const MOST_WATCHED: usize = 1 << 16;

/// Why a table was not built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The pattern lacks a method that the builder needs.
    #[error("the pattern's `{0}` returned None, but building a table needs it")]
    Missing(&'static str),
    /// The table and its working array would not fit the memory budget. Nothing was allocated.
    #[error("building the table needs {needed} bytes, but the budget has {available} left")]
    TooLarge {
        /// One byte for each key, and a byte or three bits for each abstract state.
        needed: usize,
        /// What was left of the budget.
        available: usize,
    },
    /// Two states have one [`dense_index`](crate::Puzzle::dense_index).
    #[error("the pattern's `dense_index` gives {index} to two states")]
    IndexCollision {
        /// The index that they share.
        index: usize,
    },
    /// The budget ran out, a cost was negative, or an index or key was out of range or did not
    /// match its state.
    #[error("building the table stopped: {0}")]
    Stopped(#[from] StopReason),
}

pub(super) fn unreached(len: usize, monitor: &mut Monitor) -> Result<Vec<AtomicU8>, StopReason> {
    metered::filled(len, || AtomicU8::new(UNREACHABLE), monitor)
}

/// The distance of a state that is one move of `cost` before a state at `distance`.
#[inline]
pub(super) fn further(distance: u8, cost: impl MoveCost) -> Result<u8, StopReason> {
    let step = Distance::ZERO.step(cost)?.and_then(|step| u8::try_from(step.cost).ok());
    Ok(step.map_or(FARTHEST, |step| distance.saturating_add(step).min(FARTHEST)))
}

#[inline]
pub(super) fn checked(at: Option<DenseIndex>, count: usize) -> Result<usize, StopReason> {
    at.map(|at| at.index).filter(|&index| index < count).ok_or(StopReason::FaultyPuzzle)
}

/// A pattern's dense index, held to its promises.
pub(super) struct Indexes {
    pub count: usize,
    /// One index of each block is watched. This is the hash of its state, or 0 until one comes.
    owners: Vec<AtomicU32>,
    block_bits: u32,
}

impl Indexes {
    /// It takes a small part of the `spare` bytes.
    pub fn new(count: usize, spare: usize, monitor: &mut Monitor) -> Result<Self, StopReason> {
        let watched = count.min(MOST_WATCHED).min(spare / 256);
        let block = count.div_ceil(watched.max(1)).checked_next_power_of_two();
        let owners = metered::filled(watched, AtomicU32::default, monitor)?;
        Ok(Self { count, owners, block_bits: block.map_or(0, usize::ilog2) })
    }

    #[inline(always)]
    pub fn of<A: Puzzle>(&self, pattern: &A, state: &A::State) -> Result<usize, BuildError> {
        let index = checked(pattern.dense_index(state), self.count)?;
        // Each block watches another of its places, so that no digit of an index is always spared.
        let block = index >> self.block_bits;
        if (index ^ block).trailing_zeros() >= self.block_bits
            && !self.claim(block, hash(state).max(1))
        {
            return Err(BuildError::IndexCollision { index });
        }
        Ok(index)
    }

    #[inline(never)]
    fn claim(&self, block: usize, hash: u32) -> bool {
        self.owners.get(block).is_none_or(|owner| {
            owner.load(Relaxed) == hash || [0, hash].contains(&owner.swap(hash, Relaxed))
        })
    }
}

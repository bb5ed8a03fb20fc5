//! Keeps a recursive strategy from overflowing its stack.

use super::Monitor;
use crate::model::StopReason;
use crate::run::hardware::{stack_pointer, stack_range};

/// Asking the system for the stack's end is slow, so it waits until this much is used.
const SHALLOW: usize = 4 << 10;
/// What a recursion may use where the system does not say. Any usual stack has four times as much.
const ASSUMED: usize = 256 << 10;
/// What is left for the puzzle, the allocator and callbacks, besides a few more levels.
const MARGIN: usize = 32 << 10;

/// Addresses on the stack, which grows downwards.
#[derive(Default)]
pub(super) struct StackGuard {
    first: Option<usize>,
    last: usize,
    floor: Option<usize>,
}

impl Monitor<'_> {
    /// Call this at each level of a recursion. It fails before the thread's stack runs out.
    pub fn descend(&mut self) -> Result<(), StopReason> {
        let (here, guard) = (stack_pointer(), &mut self.stack);
        let first = *guard.first.get_or_insert(here);
        let level = std::mem::replace(&mut guard.last, here).saturating_sub(here);
        if first.saturating_sub(here) < SHALLOW {
            return Ok(());
        }
        let floor = *guard.floor.get_or_insert_with(|| {
            let known = stack_range().filter(|range| range.contains(&here));
            known.map_or(first.saturating_sub(ASSUMED), |range| range.start)
        });
        let has_room = here.saturating_sub(floor) > MARGIN + 4 * level;
        has_room.then_some(()).ok_or(StopReason::TooDeep)
    }
}

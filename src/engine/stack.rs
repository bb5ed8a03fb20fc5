//! Keeps recursion from overflowing the thread's stack, by moving it to the heap as it deepens.

use crate::report::StopReason;

const MIB: usize = 1 << 20;

/// The part of the current stack that a recursion may use.
#[derive(Clone, Copy)]
pub(super) struct Stack {
    /// The lowest address to recurse from. Stacks grow downwards.
    floor: usize,
    /// What must stay free for one more call and the puzzle's own methods.
    margin: usize,
    /// The size of the heap segments in use.
    on_heap: usize,
}

#[inline(always)]
fn stack_pointer() -> usize {
    let local = std::mem::MaybeUninit::<u8>::uninit();
    local.as_ptr() as usize
}

impl Stack {
    /// For a recursion whose successors take `successor_bytes` each.
    ///
    /// It takes at most a mebibyte of the thread's own stack, which no budget counts.
    pub fn new(successor_bytes: usize) -> Self {
        let margin = MIB / 4 + 256 * successor_bytes;
        let usable = stacker::remaining_stack().unwrap_or(0).saturating_sub(margin).min(MIB);
        Self { floor: stack_pointer().saturating_sub(usable), margin, on_heap: 0 }
    }

    /// One comparison, where asking `stacker` would cost a thread-local lookup on every node.
    #[inline(always)]
    pub fn is_low(&self) -> bool {
        stack_pointer() <= self.floor
    }

    /// Segments grow with the depth, so that a search seldom hovers at the seam between two.
    pub fn next_segment_bytes(&self) -> usize {
        (4 * self.margin).max(self.on_heap / 4)
    }

    /// Runs `work` on a new segment.
    pub fn extend<T>(self, work: impl FnOnce(Self) -> T) -> Result<T, StopReason> {
        let bytes = self.next_segment_bytes();
        // `stacker` panics if the system refuses, so see first that it would not.
        let mut trial = Vec::<u8>::new();
        trial.try_reserve_exact(bytes + self.margin).map_err(|_| StopReason::Memory)?;
        drop(std::hint::black_box(trial));
        Ok(stacker::grow(bytes, || {
            let floor = stack_pointer().saturating_sub(bytes - self.margin);
            work(Self { floor, on_heap: self.on_heap + bytes, ..self })
        }))
    }
}

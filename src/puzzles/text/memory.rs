//! Growth that fails with an error, and leaves little room unused.

use std::collections::TryReserveError;

use super::error::{Flaw, ParseErrorKind, Parsed};

/// Makes room for an eighth more than `items` holds, or for `least` more.
pub(super) fn grow<T>(items: &mut Vec<T>, least: usize) -> Result<(), TryReserveError> {
    items.try_reserve_exact(least.max(items.len() / 8))
}

/// Adds an item that was read `at` a place in the text.
pub(crate) fn push<'t, T>(items: &mut Vec<T>, item: T, at: &'t str) -> Parsed<'t, ()> {
    if items.len() == items.capacity() {
        grow(items, 16).map_err(|_| out_of_memory(at))?;
    }
    items.push(item);
    Ok(())
}

/// Makes sure that the system has `bytes` to spare, before many small allocations that cannot fail.
pub(crate) fn ensure_room(bytes: usize, at: &str) -> Parsed<'_, ()> {
    // An allocator keeps small blocks for reuse, so only a large one shows that there is room.
    let mut trial = Vec::<u8>::new();
    let reserved = trial.try_reserve_exact(bytes.saturating_add(64 << 10));
    // The compiler may otherwise remove an allocation that is never used.
    std::hint::black_box(trial);
    reserved.map_err(|_| out_of_memory(at))
}

fn out_of_memory(at: &str) -> Flaw<'_> {
    let flaw = Flaw::new(&at[..0], "more than there is memory for", "less input, or more memory");
    flaw.of_kind(ParseErrorKind::OutOfMemory)
}

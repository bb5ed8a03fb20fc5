//! Growth that fails with an error, and leaves little room unused.

use std::collections::TryReserveError;

use super::error::{Flaw, ParseErrorKind, Parsed};

/// Makes room for an eighth more than `items` holds, or for `least` more.
pub(super) fn grow<T>(items: &mut Vec<T>, least: usize) -> Result<(), TryReserveError> {
    items.try_reserve_exact(least.max(items.len() / 8))
}

/// Adds an item that was read `at` a place in the text.
pub(crate) fn push<'t, T>(items: &mut Vec<T>, item: T, at: &'t str) -> Parsed<'t, ()> {
    if items.len() == items.capacity() && grow(items, 16).is_err() {
        let flaw = Flaw::new(at, "more than there is memory for", "less input, or more memory");
        return Err(flaw.of_kind(ParseErrorKind::OutOfMemory));
    }
    items.push(item);
    Ok(())
}

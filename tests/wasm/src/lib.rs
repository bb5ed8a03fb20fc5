//! Checks of the library on `wasm32-unknown-unknown`. `run.mjs` calls each `check_` export.

#[cfg(not(feature = "clock"))]
mod bare;
#[cfg(feature = "clock")]
mod clocked;

use std::ffi::{CString, c_char};
use std::sync::OnceLock;

use fewest::{Puzzle, StrategyKind};

static PANIC: OnceLock<CString> = OnceLock::new();

/// A module with no imports cannot print, so it keeps a panic's message for the host to read.
#[unsafe(no_mangle)]
extern "C" fn keep_panics() {
    std::panic::set_hook(Box::new(|panic| {
        PANIC.get_or_init(|| CString::new(panic.to_string()).unwrap_or_default());
    }));
}

#[unsafe(no_mangle)]
extern "C" fn panic_message() -> *const c_char {
    PANIC.get().map_or(c"".as_ptr(), |message| message.as_ptr())
}

fn endless() -> impl Puzzle<State = u64, Move = ()> {
    fewest::from_fn(0, |&n| [((), n + 1)], |_| false)
}

/// Those that need no list of goals.
fn forward_strategies() -> impl Iterator<Item = &'static StrategyKind> {
    StrategyKind::ALL.iter().filter(|&&kind| kind != StrategyKind::Bidirectional)
}

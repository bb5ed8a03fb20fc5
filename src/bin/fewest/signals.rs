//! Lets a signal cancel the search, so that what is known can still be printed.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use fewest::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

static WAS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From here on, Ctrl-C and SIGTERM only cancel. A second Ctrl-C ends the process at once.
pub fn cancel_on_request() -> Cancel {
    let is_cancelled = Arc::new(AtomicBool::new(false));
    // If a handler is refused, its signal ends the process as usual, which is no reason to fail.
    let _ = flag::register_conditional_default(SIGINT, WAS_INTERRUPTED.clone());
    let _ = flag::register(SIGINT, WAS_INTERRUPTED.clone());
    let _ = flag::register(SIGINT, is_cancelled.clone());
    // `timeout` sends this twice, so a second one must not end the process.
    let _ = flag::register(SIGTERM, is_cancelled.clone());
    Cancel::from(is_cancelled)
}

/// After Ctrl-C, dies of that signal. A shell ends its loop only if the command does.
pub fn die_if_interrupted() {
    if WAS_INTERRUPTED.load(Relaxed) {
        let _ = low_level::emulate_default_handler(SIGINT);
    }
}

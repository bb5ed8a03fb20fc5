//! Turns signals into a cancelled search or an exit status. None of this needs a thread.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use fewest::Cancel;
use signal_hook::consts::{SIGABRT, SIGINT, SIGTERM};
use signal_hook::flag;

use crate::error::Status;

/// Searches and parsers report the memory that they are refused. After any other refusal, Rust
/// prints a message and aborts, which this turns into an exit status.
pub fn exit_in_place_of_aborting() {
    let always = Arc::new(AtomicBool::new(true));
    let _ = flag::register_conditional_shutdown(SIGABRT, Status::Stopped as i32, always);
}

/// From here on, Ctrl-C and SIGTERM only cancel. A Ctrl-C after that exits at once.
pub fn cancel_on_request() -> Cancel {
    let is_cancelled = Arc::new(AtomicBool::new(false));
    if !is_ctrl_c_ignored() {
        let status = Status::Stopped as i32;
        let _ = flag::register_conditional_shutdown(SIGINT, status, is_cancelled.clone());
        let _ = flag::register(SIGINT, is_cancelled.clone());
    }
    // `timeout` sends this twice, so a second one must not exit.
    let _ = flag::register(SIGTERM, is_cancelled.clone());
    Cancel::from(is_cancelled)
}

/// A script has it ignored for a background job. `signal_hook` cannot tell, and `ctrlc` can, but
/// its own handler does nothing if the system refuses it a thread.
fn is_ctrl_c_ignored() -> bool {
    matches!(ctrlc::try_set_handler(|| {}), Err(ctrlc::Error::MultipleHandlers))
}

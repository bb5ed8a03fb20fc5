//! One search's life: its setup, its budget, and its report.
//!
//! A [`Search`] holds a puzzle with its starts and [`Budget`], and hands them to a [`Strategy`].
//! The strategy tells a [`Monitor`] of each *expansion*, which is one listing of a state's
//! successors, and asks it before it takes memory. The best solution so far is the *incumbent*. The
//! result is a [`Report`].
//!
//! The invariant is that an outcome never lies: whatever a strategy returns passes through
//! `Incumbent::report`, which refuses a proof that a known solution or a cancellation undermines.
//!
//! Read `search`, then `strategy`, then `monitor`.

mod budget;
#[allow(unsafe_code)]
pub(crate) mod hardware;
mod incumbent;
mod monitor;
mod passes;
mod report;
mod search;
mod shuffle;
mod strategy;
pub(crate) mod threads;
mod tunings;

pub(crate) use budget::Clock;
pub use budget::{Budget, Cancel};
pub use incumbent::Incumbent;
pub(crate) use incumbent::OnImprovement;
pub use monitor::Monitor;
pub(crate) use monitor::{Ledger, OnProgress, Quota, Stepped, Terms, on_progress};
#[cfg(feature = "parallel")]
pub(crate) use monitor::{SharedCounts, Worker};
pub use passes::Pass;
pub use report::{Outcome, Progress, Report, Stats, Stopped};
pub use search::Search;
pub(crate) use search::Settings;
pub use shuffle::Shuffle;
pub(crate) use strategy::Searched;
pub use strategy::Strategy;
pub use tunings::Tunings;

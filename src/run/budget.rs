//! Limits on a search's work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Limits on time, nodes and memory, and a way to cancel. A new budget has no limits.
///
/// A search that reaches a limit ends as [`Outcome::Stopped`](crate::Outcome::Stopped).
///
/// ```
/// use fewest::{Bfs, Budget, Search, StopReason};
///
/// let endless = fewest::from_fn(0_u64, |&n| [((), n + 1)], |_| false);
/// let report = Search::new(&endless).budget(Budget::new().nodes(100)).run(Bfs);
/// let stopped = report.stopped().unwrap();
/// assert_eq!((stopped.reason, stopped.lower_bound), (StopReason::Nodes, 101));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Budget {
    pub(crate) time: Option<Duration>,
    pub(crate) nodes: Option<u64>,
    pub(crate) memory: Option<usize>,
    pub(crate) cancel: Option<Cancel>,
    pub(crate) clock: Option<Clock>,
}

/// Tells the time since any fixed moment.
pub(crate) type Clock = fn() -> Duration;

impl Budget {
    /// A budget with no limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops each search this long after it began.
    ///
    /// The clock is read between expansions: after each if they are slow, and at least after every
    /// 16th as the limit nears. If quick expansions suddenly turn very slow, up to 256 may pass the
    /// limit. Freeing what the search stored comes on top, and is slow only for millions of states that
    /// own heap memory.
    pub fn time(mut self, limit: Duration) -> Self {
        self.time = Some(limit);
        self
    }

    /// Tells the time with `clock`, which returns the time since any fixed moment.
    ///
    /// `wasm32-unknown-unknown` has no clock of its own. Without one, a time limit there stops the
    /// search as [`NoClock`](crate::StopReason::NoClock), and all work seems to take no time.
    pub fn clock(mut self, clock: fn() -> Duration) -> Self {
        self.clock = Some(clock);
        self
    }

    /// Stops a search before it expands more states than this: on one thread, at the same point
    /// on every run.
    pub fn nodes(mut self, limit: u64) -> Self {
        self.nodes = Some(limit);
        self
    }

    /// Stops a search before it holds more bytes than this.
    ///
    /// The starts, tables, queues, the current path, the best solution and the second copy while an
    /// array grows all count, as does the [heap memory](crate::Puzzle::heap_bytes) of states. The
    /// puzzle's own data does not.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Stops a search once `handle` is cancelled, within 32 expansions on each thread.
    ///
    /// A search that has been cancelled proves nothing more. So a puzzle that cannot go on may cancel
    /// from inside any of its methods, and return no successors, or a bound of 0. That takes the
    /// search's own budget: in a [slice](crate::Stepper::step) this only pauses.
    pub fn cancel_on(mut self, handle: &Cancel) -> Self {
        self.cancel = Some(handle.clone());
        self
    }
}

/// A handle that stops searches from any thread. Clones share one flag, which stays set.
///
/// ```
/// use fewest::{Budget, Cancel, IdaStar, Search, StopReason};
///
/// let endless = fewest::from_fn(0_u64, |&n| [((), n + 1)], |_| false);
/// let cancel = Cancel::new();
/// let search = Search::new(&endless).budget(Budget::new().cancel_on(&cancel));
/// std::thread::spawn(move || cancel.cancel());
/// assert_eq!(search.run(IdaStar).stopped().unwrap().reason, StopReason::Cancelled);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A handle that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every search whose budget has this handle, now or later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// A handle that is cancelled once `flag` is set, say by a signal handler.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

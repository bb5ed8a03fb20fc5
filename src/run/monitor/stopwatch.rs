//! The time that a search has taken, on platforms with and without a clock.

use std::time::{Duration, Instant};

use crate::run::Clock;

#[derive(Clone, Copy)]
pub(super) enum Stopwatch {
    System(Instant),
    Supplied {
        clock: Clock,
        origin: Duration,
    },
    /// Bare WebAssembly has no clock, and asking for the time there panics.
    Missing,
}

impl Stopwatch {
    #[inline]
    pub fn start(clock: Option<Clock>) -> Self {
        match clock {
            Some(clock) => Self::Supplied { clock, origin: clock() },
            None if cfg!(all(target_family = "wasm", target_os = "unknown")) => Self::Missing,
            None => Self::System(Instant::now()),
        }
    }

    #[inline]
    pub fn read(&self) -> Duration {
        match self {
            Self::System(started) => started.elapsed(),
            Self::Supplied { clock, origin } => clock().saturating_sub(*origin),
            Self::Missing => Duration::ZERO,
        }
    }
}

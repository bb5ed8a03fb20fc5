//! What a tuned strategy supplies: a way to begin, and a way to go on.

use crate::model::{Puzzle, StopReason};
use crate::run::{Incumbent, Monitor, Outcome, Searched, Stepped};

/// A strategy that can pause. Implement this and add a line to the [list](super::list), and it is a
/// [`Strategy`](crate::Strategy), runs in a stepper, and has a name.
pub(super) trait Stepwise {
    /// All that a search has to keep between two steps.
    type Run<P: Puzzle>: Resumable<P>;

    fn begin<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        monitor: &mut Monitor,
    ) -> Begun<Self, P>;

    /// Begins, and steps until there is an outcome.
    #[inline(always)]
    fn run_to_the_end<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        let mut run = self.begin(puzzle, starts, monitor)?;
        monitor.until_done(
            #[inline(always)]
            |monitor| run.step(puzzle, starts, best, monitor),
        )
    }
}

pub(super) type Begun<T, P> = Result<<T as Stepwise>::Run<P>, StopReason>;

/// A search under way. It borrows nothing, and is handed the same puzzle and starts at each step.
pub(super) trait Resumable<P: Puzzle> {
    /// Gives the outcome, or else `None` by the end of the monitor's turn.
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<P::State, P::Move>>;
}

//! The best solution yet.

use std::fmt;

use crate::model::{Cause, FoundPath, Solution, StopReason};
use crate::run::{Monitor, Outcome, Report};

/// Is told of each better solution.
pub(crate) type OnImprovement<'a, S, M> = dyn Fn(&Solution<S, M>) + 'a;

/// Where a [`Strategy`](crate::Strategy) offers solutions that it has not proved best. If the
/// search is stopped, the best of them becomes [`Report::best`].
pub struct Incumbent<'a, S, M> {
    pub(crate) solution: Option<Solution<S, M>>,
    pub(crate) on_improvement: Option<&'a OnImprovement<'a, S, M>>,
    /// For [`Report::witnesses`].
    pub(crate) witnesses: Box<[S]>,
    /// For [`Report::closest`].
    pub(crate) closest: Option<Box<FoundPath<S, M>>>,
}

impl<S, M> Default for Incumbent<'_, S, M> {
    fn default() -> Self {
        Self { solution: None, on_improvement: None, witnesses: Box::default(), closest: None }
    }
}

impl<S, M> fmt::Debug for Incumbent<'_, S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Incumbent").field("cost", &self.get().map(Solution::cost)).finish()
    }
}

impl<S, M> Incumbent<'_, S, M> {
    /// The best solution offered so far.
    pub fn get(&self) -> Option<&Solution<S, M>> {
        self.solution.as_ref()
    }

    /// Keeps `solution` if it is within [`max_cost`](Monitor::max_cost), and cheaper than the best
    /// yet, or as cheap with fewer moves.
    pub fn offer(&mut self, solution: Solution<S, M>, monitor: &mut Monitor<'_>) {
        if solution.cost() <= monitor.cost_limit() && self.is_beaten_by(&solution) {
            monitor.found(solution.cost());
            self.on_improvement.inspect(|tell| tell(&solution));
            self.solution = Some(solution);
        }
    }

    fn is_beaten_by(&self, solution: &Solution<S, M>) -> bool {
        self.get().is_none_or(|best| solution.distance() < best.distance())
    }

    /// Turns a proof that rests on the lower bound into a stop, if a solution contradicts it.
    #[inline]
    pub(crate) fn verify(
        &mut self,
        outcome: Outcome<S, M>,
        monitor: &mut Monitor,
    ) -> Result<Outcome<S, M>, StopReason> {
        match outcome {
            Outcome::Solved(solution)
                if monitor.is_contradicted() || solution.cost() < monitor.lower_bound() =>
            {
                self.offer(solution, monitor);
            }
            Outcome::Solved(solution) => return Ok(Outcome::Solved(solution)),
            _ if self.solution.is_some() => {}
            none => return Ok(none),
        }
        Err(monitor.blame(Cause::HighBound))
    }

    /// Ends a search. No claim stands that a solution offered refutes, nor any after a
    /// cancellation.
    #[inline]
    pub(crate) fn report(
        mut self,
        ended: Result<Outcome<S, M>, StopReason>,
        monitor: &mut Monitor,
    ) -> Report<S, M> {
        let outcome = match (ended, &self.solution) {
            // A puzzle that cancels may have left out moves, so its solution is real but not
            // proved.
            (ended, _) if monitor.confirm().is_err() => {
                if let Ok(Outcome::Solved(unproved)) = ended {
                    self.offer(unproved, monitor);
                }
                self.witnesses = Box::default();
                Err(StopReason::Cancelled)
            }
            (Ok(Outcome::Solved(proved)), Some(known)) if known.cost() < proved.cost() => {
                Err(monitor.blame(Cause::HighBound))
            }
            (Ok(Outcome::Unsolvable | Outcome::NoneWithinBound), Some(_)) => {
                Err(monitor.blame(Cause::HighBound))
            }
            (ended, _) => ended,
        };
        let outcome = outcome.unwrap_or_else(|reason| Outcome::Stopped(monitor.stopped(reason)));
        let mut unproved = None;
        let lower_bound = match &outcome {
            Outcome::Solved(solution) => {
                monitor.prove(solution.cost());
                monitor.found(solution.cost());
                if let Some(tell) = self.on_improvement.filter(|_| self.is_beaten_by(solution)) {
                    tell(solution);
                }
                solution.cost()
            }
            Outcome::Unsolvable => u64::MAX,
            Outcome::NoneWithinBound => monitor.cost_limit().saturating_add(1),
            Outcome::Stopped(stopped) => {
                unproved = self.solution.map(Box::new);
                stopped.lower_bound
            }
        };
        let (stats, passes) = (monitor.finish(), std::mem::take(&mut monitor.ledger.passes));
        Report {
            outcome,
            unproved,
            lower_bound,
            stats,
            passes,
            witnesses: self.witnesses,
            closest: self.closest,
        }
    }
}

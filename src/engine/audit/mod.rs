//! Tests what a puzzle says of the way back, before a proof rests on it.
//!
//! A search from the goals believes `goals`, and `predecessors` or `Layering::Reversible`. A move
//! that they leave out makes a distance too long, and so a proof false. Only `successors` and
//! `is_goal` can show that, and asking them everything would be the whole forward search. So an
//! *audit* does what is cheap:
//!
//! - it asks of every state that the search has stored whether it is a goal;
//! - it tests the `moves` of a `sample` of those, which finds a mistake that is made in many places;
//! - it sends a `flood` a little way from the starts, which in a small puzzle finds even one
//!   forgotten move or goal that could change the outcome.
//!
//! A search whose own work has covered more than a flood would is spared it. A search is also refused
//! its proof if the flood finds a cheaper solution.

mod flood;
mod moves;
mod sample;

pub(crate) use flood::Allowance;
pub(crate) use moves::WayBack;
pub(crate) use sample::{Sample, Side};

use self::flood::Flooded;
use crate::model::{Cause, Cost, Event, Puzzle, StopReason};
use crate::run::{Incumbent, Monitor, Outcome, Searched};

/// Why an audit did not pass.
pub(crate) enum Finding<S> {
    /// With the states that show it.
    Fault(Cause, Box<[S]>),
    Stopped(StopReason),
}

pub(crate) type Audited<S, T = ()> = Result<T, Finding<S>>;

impl<S> From<StopReason> for Finding<S> {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason)
    }
}

impl<S> Finding<S> {
    /// The reason to stop, for work that has nowhere to keep the states of a fault.
    pub fn reason(&self, monitor: &mut Monitor) -> StopReason {
        match *self {
            Self::Fault(cause, _) => monitor.blame(cause),
            Self::Stopped(reason) => reason,
        }
    }

    /// The reason to stop. The states of a fault go to `witnesses`.
    pub fn blame(self, witnesses: &mut Box<[S]>, monitor: &mut Monitor) -> StopReason {
        let reason = self.reason(monitor);
        if let Self::Fault(_, states) = self {
            *witnesses = states;
        }
        reason
    }
}

/// Says whether a search took a state for a goal.
type IsListed<'a, S> = &'a dyn Fn(&S) -> bool;

pub(crate) struct Auditor<'a, P: Puzzle> {
    puzzle: &'a P,
    way_back: WayBack,
    /// `None` if the search has no use for goals.
    is_listed: Option<IsListed<'a, P::State>>,
}

impl<'a, P: Puzzle> Auditor<'a, P> {
    pub fn new(
        puzzle: &'a P,
        way_back: WayBack,
        is_listed: Option<IsListed<'a, P::State>>,
    ) -> Self {
        puzzle.trace(Event::Announce);
        Self { puzzle, way_back, is_listed }
    }

    /// Audits a search that has `ended`, with the states of its `sides`. It floods from `starts`,
    /// unless the search has itself `met` more states than that could cover.
    pub fn conclude(
        &self,
        ended: &Searched<P>,
        sides: [(&mut Sample, &[P::State]); 2],
        starts: &[P::State],
        met: usize,
        monitor: &mut Monitor,
    ) -> Audited<P::State> {
        let (most_cost, allowance) = match ended {
            Ok(Outcome::Solved(solution)) => (Some(solution.cost()), Allowance::SHORT),
            Ok(Outcome::NoneWithinBound) => (monitor.max_cost(), Allowance::LONG),
            Ok(_) => (None, Allowance::LONG),
            Err(StopReason::CostOverflow) => (Some(Cost::MAX), Allowance::LONG),
            Err(StopReason::Time | StopReason::Cancelled) => return Ok(()),
            // A search that is stopped still says that no solution is cheaper than this.
            Err(_) => (Some(monitor.lower_bound()), Allowance::SHORT),
        };
        let flooded = if met < allowance.states() {
            let allowance = allowance.with_numbers_of(sides[0].1).with_numbers_of(sides[1].1);
            self.flood(starts, most_cost, allowance, monitor)?
        } else {
            Flooded::NOTHING
        };
        if ended.as_ref().is_err_and(|&reason| has_stumbled(reason, monitor)) {
            return self.diagnose(sides, monitor);
        }
        // A flood that has reached every state leaves nothing for a sample to find.
        for (sample, states) in sides.into_iter().filter(|_| !flooded.is_whole) {
            self.test_new(sample, &states[sample.seen..], monitor)?;
        }
        // The mistake may lie where no flood goes, as in a mirror image that no start reaches.
        let is_ruled_out = |cost: u128| match ended {
            Ok(Outcome::Solved(_)) | Err(_) => Some(cost) < most_cost.map(u128::from),
            Ok(_) => true,
        };
        match flooded.nearest_goal {
            Some((goal, cost)) if is_ruled_out(cost) => Err(fault(Cause::MissedSolution, &[&goal])),
            _ => Ok(()),
        }
    }

    /// Looks for the fault that a search has stumbled on. No proof is waiting, so it tests everything.
    #[cold]
    fn diagnose(
        &self,
        sides: [(&mut Sample, &[P::State]); 2],
        monitor: &mut Monitor,
    ) -> Audited<P::State> {
        for (round, goal) in self.puzzle.goals().into_iter().flatten().enumerate() {
            monitor.poll_round(round)?;
            if !self.puzzle.is_goal(&goal) {
                return Err(fault(Cause::FalseGoal, &[&goal]));
            }
        }
        for (sample, states) in sides {
            self.test_new(&mut sample.exhaustive(), states, monitor)?;
        }
        Ok(())
    }
}

/// Whether a search has stopped for a fault that may lie in the way back, and cannot say where.
fn has_stumbled(reason: StopReason, monitor: &Monitor) -> bool {
    let stopped = monitor.stopped(reason);
    let is_elsewhere = |cause| matches!(cause, Cause::NegativeCost { .. } | Cause::IndexOutOfRange);
    stopped.lack.is_some() || stopped.cause.is_some_and(|cause| !is_elsewhere(cause))
}

/// How a search ends that has been `audited`. A solution that is no longer proved is still real.
pub(crate) fn verdict<S, M>(
    ended: Result<Outcome<S, M>, StopReason>,
    audited: Audited<S>,
    best: &mut Incumbent<S, M>,
    monitor: &mut Monitor,
) -> Result<Outcome<S, M>, StopReason> {
    match (ended, audited) {
        (ended, Ok(())) | (ended @ Err(_), Err(Finding::Stopped(_))) => ended,
        (ended, Err(finding)) => {
            if let Ok(Outcome::Solved(unproved)) = ended {
                best.offer(unproved, monitor);
            }
            Err(finding.blame(&mut best.witnesses, monitor))
        }
    }
}

#[cold]
fn fault<S: Clone>(cause: Cause, states: &[&S]) -> Finding<S> {
    Finding::Fault(cause, states.iter().copied().cloned().collect())
}

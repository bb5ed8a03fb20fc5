//! A search from the starts and one from the goals, until they meet.
//!
//! The smaller side grows each time, so each goes about half the way. The first meeting need not
//! lie on the canonical solution. So the search goes on until every best path has a meeting, and
//! then spells the solution forwards, by the first move each time that stays on one.
//!
//! `layers` does this breadth-first, for unit costs, and `costs` by Dijkstra's algorithm. This file
//! has them [audited](super::audit) as they go.

mod costs;
mod layers;

use std::hash::Hash;

use self::costs::{ByCosts, FORWARD};
use self::layers::ByLayers;
use super::audit::{Auditor, Sample, Side, WayBack, verdict};
use crate::model::{Over, Reversed, StopReason, UnitCosts};
use crate::run::{Incumbent, Monitor, Outcome, Stepped};
use crate::storage::{Id, StateIds};

pub(crate) struct BothEnds<S, M> {
    sides: Sides<S, M>,
    /// The backward side begins with this many states.
    goal_count: Id,
    /// `None` if nothing is to be audited.
    way_back: Option<WayBack>,
    samples: [Sample; 2],
}

#[allow(clippy::large_enum_variant, reason = "a search has only one")]
enum Sides<S, M> {
    ByLayers(ByLayers<S, M>),
    ByCosts(ByCosts<S, M>),
}

impl<S: Clone + Eq + Hash, M: Clone> BothEnds<S, M> {
    pub fn new<P: Over<S, M>>(
        puzzle: &P,
        starts: &[S],
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let reversed = Reversed::new(puzzle);
        let goals = reversed.starts().map_err(|lack| monitor.lacks(lack))?;
        // If the bound rules out every start, a side with no goals ends the search at once.
        let has_hope = starts.iter().any(|start| puzzle.lower_bound(start).is_some());
        let goals = goals.take_while(|_| has_hope);
        let sides = if P::UNIT_COSTS {
            Sides::ByLayers(ByLayers::new(puzzle, starts, goals, monitor)?)
        } else {
            Sides::ByCosts(ByCosts::new(puzzle, starts, goals, monitor)?)
        };
        Ok(Self {
            goal_count: sides.states()[1].len() as Id,
            sides,
            way_back: (has_hope && monitor.terms.audits).then(|| WayBack::of(puzzle)),
            samples: [Side::Forward, Side::Backward].map(Sample::new),
        })
    }

    pub fn step<P: Over<S, M>>(
        &mut self,
        puzzle: &P,
        starts: &[S],
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        // The guards let the compiler drop the search that this puzzle cannot have.
        let stepped = match &mut self.sides {
            Sides::ByLayers(sides) if P::UNIT_COSTS => sides.step(puzzle, monitor),
            Sides::ByCosts(sides) if !P::UNIT_COSTS => sides.step(puzzle, monitor),
            _ => unreachable!("a search stays with its puzzle"),
        };
        let ([forward, backward], [ahead, behind]) = (self.sides.states(), &mut self.samples);
        let is_due = forward.len() + backward.len() >= ahead.seen + behind.seen + Sample::BATCH;
        let Some(way_back) = self.way_back.filter(|_| is_due || !matches!(stepped, Ok(None)))
        else {
            return stepped;
        };
        let is_listed =
            |state: &S| backward.id_of(puzzle, state).is_some_and(|id| id < self.goal_count);
        let auditor = Auditor::new(puzzle, way_back, Some(&is_listed));
        let sides = [(ahead, forward.states()), (behind, backward.states())];
        let Some(ended) = stepped.transpose() else {
            for (sample, states) in sides {
                let audited = auditor.test_new(sample, &states[sample.seen..], monitor);
                audited.map_err(|finding| finding.blame(&mut best.witnesses, monitor))?;
            }
            return Ok(None);
        };
        let met = if self.sides.has_met_all_ahead() {
            usize::MAX
        } else {
            forward.len() + backward.len()
        };
        let audited = auditor.conclude(&ended, sides, starts, met, monitor);
        verdict(ended, audited, best, monitor).map(Some)
    }
}

impl<S, M> Sides<S, M> {
    /// Those of the forward side, and of the backward one.
    fn states(&self) -> [&StateIds<S>; 2] {
        match self {
            Self::ByLayers(sides) => [&sides.forward.states, &sides.backward.states],
            Self::ByCosts(sides) => sides.sides.each_ref().map(|side| &side.states),
        }
    }

    /// Whether the forward side has run out of states, so that nothing rests on the other.
    fn has_met_all_ahead(&self) -> bool {
        match self {
            Self::ByLayers(sides) => sides.forward.frontier.is_empty(),
            Self::ByCosts(sides) => sides.side == FORWARD && sides.sides[FORWARD].chosen.is_none(),
        }
    }
}

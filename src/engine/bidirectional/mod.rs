//! A search from the starts and one from the goals, until they meet.
//!
//! The smaller side grows each time, so each goes about half the way. The first meeting need not
//! lie on the canonical solution. So the search goes on until every best path has a meeting, and
//! then spells the solution forwards, by the first move each time that stays on one.
//!
//! `layers` does this breadth-first, for unit costs, and `costs` by Dijkstra's algorithm.

mod costs;
mod layers;

use std::hash::Hash;

use self::costs::ByCosts;
use self::layers::ByLayers;
use crate::model::{Over, Reversed, StopReason, UnitCosts};
use crate::run::{Monitor, Outcome, Stepped};

pub(crate) struct BothEnds<S, M>(Sides<S, M>);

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
        Ok(Self(if P::UNIT_COSTS {
            Sides::ByLayers(ByLayers::new(puzzle, starts, goals, monitor)?)
        } else {
            Sides::ByCosts(ByCosts::new(puzzle, starts, goals, monitor)?)
        }))
    }

    pub fn step<P: Over<S, M>>(
        &mut self,
        puzzle: &P,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        // The guards let the compiler drop the search that this puzzle cannot have.
        match &mut self.0 {
            Sides::ByLayers(sides) if P::UNIT_COSTS => sides.step(puzzle, monitor),
            Sides::ByCosts(sides) if !P::UNIT_COSTS => sides.step(puzzle, monitor),
            _ => Err(StopReason::FaultyPuzzle),
        }
    }
}

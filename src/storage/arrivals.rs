//! The best known way to reach each state.

use super::hints::prefetch;
use super::{Id, Key, StateIds, metered};
use crate::cost::{Cost, Distance};
use crate::monitor::Monitor;
use crate::puzzle::{Puzzle, has_unit_costs};
use crate::report::StopReason;

/// How far a state is from the start by the best path yet, and when that path was followed.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub distance: Distance,
    /// The last pass that searched on from here at this distance; 0 if none has.
    pub pass: u32,
}

/// An [`Arrival`] for each stored state: A*'s node table, and IDA*'s transposition table.
pub(crate) struct Arrivals<'p, P: Puzzle> {
    states: StateIds<'p, P>,
    moves_and_pass: Vec<(u32, u32)>,
    /// Empty with unit costs, where the moves say it all.
    costs: Vec<Cost>,
}

impl<'p, P: Puzzle> Arrivals<'p, P> {
    pub fn new(empty: StateIds<'p, P>) -> Self {
        Self { states: empty, moves_and_pass: Vec::new(), costs: Vec::new() }
    }

    #[inline]
    pub fn states(&self) -> &StateIds<'p, P> {
        &self.states
    }

    #[inline]
    fn has_costs(&self) -> bool {
        !has_unit_costs(self.states.puzzle())
    }

    #[inline]
    pub fn prefetch(&self, id: Id) {
        prefetch(&self.states[id]);
        prefetch(&self.moves_and_pass[id as usize]);
    }

    #[inline]
    pub fn get(&self, id: Id) -> Arrival {
        let (moves, pass) = self.moves_and_pass[id as usize];
        let cost = if self.has_costs() { self.costs[id as usize] } else { moves.into() };
        Arrival { distance: Distance { cost, moves }, pass }
    }

    #[inline]
    pub fn set(&mut self, id: Id, arrival: Arrival) {
        self.moves_and_pass[id as usize] = (arrival.distance.moves, arrival.pass);
        if self.has_costs() {
            self.costs[id as usize] = arrival.distance.cost;
        }
    }

    /// Adds a state that is absent. If memory is short, nothing changes.
    #[inline]
    pub fn push(
        &mut self,
        state: P::State,
        key: &Key<P::State>,
        arrival: Arrival,
        monitor: &mut Monitor,
    ) -> Result<Id, StopReason> {
        metered::make_room(&mut self.moves_and_pass, monitor)?;
        if self.has_costs() {
            metered::make_room(&mut self.costs, monitor)?;
        }
        let id = self.states.push(state, key, monitor)?;
        self.moves_and_pass.push((arrival.distance.moves, arrival.pass));
        if self.has_costs() {
            self.costs.push(arrival.distance.cost);
        }
        Ok(id)
    }

    /// Puts a state that is absent in the place of `id`. If memory is short, nothing changes.
    pub fn replace(
        &mut self,
        id: Id,
        state: P::State,
        key: &Key<P::State>,
        arrival: Arrival,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        self.states.replace(id, state, key, monitor)?;
        self.set(id, arrival);
        Ok(())
    }
}

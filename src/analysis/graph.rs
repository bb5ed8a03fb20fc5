//! A state space held in full, so that its moves can be followed backwards.

use std::hash::Hash;

use super::moves_into::{MovesInto, ToGoal};
use crate::model::{Distance, Puzzle, StopReason, has_unit_costs};
use crate::run::Monitor;
use crate::storage::{Id, StateIds, metered};

/// States in breadth-first order, with every move between them.
pub(super) struct Graph<S> {
    pub states: StateIds<S>,
    pub moves_into: MovesInto,
}

impl<S: Clone + Eq + Hash> Graph<S> {
    pub fn new(empty: StateIds<S>) -> Self {
        Self { states: empty, moves_into: MovesInto::default() }
    }

    /// The id of `state`, which is added if it is new.
    pub fn intern(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: S,
        monitor: &mut Monitor,
    ) -> Result<Id, StopReason> {
        if self.states.is_crowded() {
            self.states.make_room(puzzle, monitor)?;
        }
        let key = self.states.key(puzzle, &state);
        if let Some(id) = self.states.find(puzzle, &state, &key) {
            return Ok(id);
        }
        self.moves_into.cover(self.states.len() + 1, monitor)?;
        self.states.adder().push(puzzle, state, &key, monitor)
    }

    /// Adds each of `states` that is new.
    pub fn intern_all(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        states: &[S],
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        states.iter().enumerate().try_for_each(|(round, state)| {
            monitor.poll_round(round)?;
            self.intern(puzzle, state.clone(), monitor).map(drop)
        })
    }

    /// Adds the moves from state `from`, and the states that they reach.
    pub fn expand(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        from: Id,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        self.expand_with(puzzle, from, |_, _, _| Ok(()), monitor)
    }

    /// As [`expand`](Self::expand), and shows each move with the state that it leads to.
    pub fn expand_with<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        from: Id,
        mut on_move: impl FnMut(P::Move, Id, &mut Monitor) -> Result<(), StopReason>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        monitor.expand()?;
        let state = self.states[from].clone();
        for (mv, next) in puzzle.successors(&state) {
            monitor.generate();
            // Room first, so that running out of it leaves no state without its move.
            self.moves_into.make_room(monitor)?;
            if !has_unit_costs(puzzle) {
                let step = monitor.add_move(Distance::ZERO, puzzle.cost(&state, &mv, &next))?;
                metered::push(
                    &mut self.moves_into.costs,
                    step.ok_or(StopReason::CostOverflow)?.cost,
                    monitor,
                )?;
            }
            let to = self.intern(puzzle, next, monitor)?;
            self.moves_into.add(from, to, monitor)?;
            on_move(mv, to, monitor)?;
            monitor.poll_round(self.moves_into.len())?;
        }
        Ok(())
    }

    /// Searches backwards from every goal.
    pub fn to_goal(
        &self,
        puzzle: &impl Puzzle<State = S>,
        monitor: &mut Monitor,
    ) -> Result<ToGoal, StopReason> {
        let mut goals = Vec::new();
        for (id, state) in (0..).zip(self.states.states()) {
            monitor.poll_round(id as usize)?;
            if puzzle.is_goal(state) {
                metered::push(&mut goals, id, monitor)?;
            }
        }
        self.moves_into.to_goal(self.states.len(), goals, monitor)
    }
}

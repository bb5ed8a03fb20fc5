//! A state space held in full, so that its moves can be followed backwards.

use std::iter;

use crate::cost::{Cost, Distance, MoveCost};
use crate::monitor::Monitor;
use crate::puzzle::{Puzzle, has_unit_costs};
use crate::report::StopReason;
use crate::storage::{Id, OpenList, Priority, StateIds, metered};

/// States in breadth-first order, each with a linked list of the moves that lead to it.
pub(super) struct Graph<'p, P: Puzzle> {
    pub states: StateIds<'p, P>,
    newest_edge_into: Vec<Option<EdgeId>>,
    edges: Vec<Edge>,
    /// By edge. Empty with unit costs.
    costs: Vec<Cost>,
}

/// One more than a place in `edges`.
type EdgeId = std::num::NonZeroU32;

struct Edge {
    from: Id,
    older: Option<EdgeId>,
}

/// How far each state is from a goal.
pub(super) struct ToGoal {
    /// By id. `None` where the graph has no way to a goal that costs `u64::MAX` or less.
    pub distances: Vec<Option<Distance>>,
    /// Whether some such state does have a dearer way.
    pub overflowed: bool,
}

impl<'p, P: Puzzle> Graph<'p, P> {
    pub fn new(empty: StateIds<'p, P>) -> Self {
        Self { states: empty, newest_edge_into: Vec::new(), edges: Vec::new(), costs: Vec::new() }
    }

    /// The id of `state`, which is added if it is new.
    pub fn intern(&mut self, state: P::State, monitor: &mut Monitor) -> Result<Id, StopReason> {
        let key = self.states.key(&state);
        if let Some(id) = self.states.find(&state, &key) {
            return Ok(id);
        }
        metered::make_room(&mut self.newest_edge_into, monitor)?;
        let id = self.states.push(state, &key, monitor)?;
        self.newest_edge_into.push(None);
        Ok(id)
    }

    /// Adds the moves from state `from`, and the states that they reach.
    pub fn expand(&mut self, from: Id, monitor: &mut Monitor) -> Result<(), StopReason> {
        monitor.expand()?;
        let (puzzle, state) = (self.states.puzzle(), self.states[from].clone());
        for (mv, next) in puzzle.successors(&state) {
            monitor.generate();
            // Room first, so that running out of it leaves no state without its edge.
            let edge = u32::try_from(self.edges.len() + 1).ok().and_then(EdgeId::new);
            let edge = edge.ok_or(StopReason::Memory)?;
            metered::make_room(&mut self.edges, monitor)?;
            if !has_unit_costs(puzzle) {
                metered::push(&mut self.costs, puzzle.cost(&state, &mv, &next).get(), monitor)?;
            }
            let to = self.intern(next, monitor)?;
            let older = self.newest_edge_into[to as usize].replace(edge);
            self.edges.push(Edge { from, older });
        }
        Ok(())
    }

    /// The source and the cost of each move into `id`, newest first.
    pub fn moves_into(&self, id: Id) -> impl Iterator<Item = (Id, Cost)> {
        let place = |edge: EdgeId| edge.get() as usize - 1;
        let newest = self.newest_edge_into[id as usize].map(place);
        iter::successors(newest, move |&at| self.edges[at].older.map(place))
            .map(|at| (self.edges[at].from, self.costs.get(at).copied().unwrap_or(1)))
    }

    /// Dijkstra's algorithm, backwards from every goal.
    pub fn to_goal(&self, monitor: &mut Monitor) -> Result<ToGoal, StopReason> {
        let priority = |at: Distance| Priority { cost: at.cost, tie: at.moves.into() };
        let mut distances = metered::filled(self.states.len(), || None, monitor)?;
        let mut open = OpenList::default();
        for (id, state) in self.states.states().iter().enumerate() {
            monitor.poll_round(id)?;
            if self.states.puzzle().is_goal(state) {
                distances[id] = Some(Distance::ZERO);
                open.push(priority(Distance::ZERO), id as Id, monitor)?;
            }
        }
        let mut too_far = Vec::new();
        for round in 0.. {
            monitor.poll_round(round)?;
            let Some((queued_at, id)) = open.pop(monitor) else { break };
            let Some(here) = distances[id as usize].filter(|&at| priority(at) == queued_at) else {
                continue;
            };
            for (from, cost) in self.moves_into(id) {
                let known = &mut distances[from as usize];
                match here.step(cost) {
                    None => metered::push(&mut too_far, from, monitor)?,
                    Some(there) if known.is_none_or(|known| there < known) => {
                        *known = Some(there);
                        open.push(priority(there), from, monitor)?;
                    }
                    Some(_) => {}
                }
            }
        }
        let overflowed = too_far.iter().any(|&id| distances[id as usize].is_none());
        Ok(ToGoal { distances, overflowed })
    }
}

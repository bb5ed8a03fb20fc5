//! What a best-first search knows of each state, and of the moves between states.

use super::path::{copy_states, retrace};
use crate::cost::{Cost, Distance};
use crate::monitor::Monitor;
use crate::puzzle::{Puzzle, has_unit_costs};
use crate::report::StopReason;
use crate::solution::Solution;
use crate::storage::{Id, metered, prefetch};

/// A place in the list of edges.
pub(crate) type Place = u32;

/// How a path ends: in a parent and, if moves are kept, the move from it. `None` for a start.
pub(crate) type Step<M> = Option<(Id, Option<M>)>;

/// Marks an entry in the list of edges as the source of those that follow it.
const SOURCE: u32 = 1 << 31;
/// The place of a state's edges while it has none.
pub(crate) const NO_EDGES: Place = Place::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    /// Waits to be expanded. The estimate saturates.
    Open {
        estimate: u32,
    },
    Closed {
        edges: Place,
    },
    /// Known to lie on an optimal solution, or known not to.
    Useful,
    Useless,
}

#[derive(Clone, Copy)]
struct Node {
    moves: u32,
    /// How the best path arrived: the place of its edge or, with no edges kept, the parent.
    via: u32,
    status: Status,
}

/// The best distance to each stored state, by id, and the moves that achieve it.
pub(crate) struct SearchGraph<M> {
    nodes: Vec<Node>,
    /// Empty with unit costs, where the moves say it all.
    costs: Vec<Cost>,
    /// The move that the best path to each state ends in, if moves are kept.
    moves: Vec<M>,
    /// If ties matter: each expanded state, followed by the successors that it reached as well as
    /// any path had. An edge is void once a later one has done better.
    edges: Option<Vec<u32>>,
    pub start_count: Id,
}

impl<M: Clone> SearchGraph<M> {
    #[inline]
    pub fn new(keeps_ties: bool) -> Self {
        let (nodes, costs, moves) = Default::default();
        Self { nodes, costs, moves, edges: keeps_ties.then(Vec::new), start_count: 0 }
    }

    #[inline(always)]
    pub fn distance(&self, puzzle: &impl Puzzle, id: Id) -> Distance {
        let moves = self.nodes[id as usize].moves;
        let cost = if has_unit_costs(puzzle) { moves.into() } else { self.costs[id as usize] };
        Distance { cost, moves }
    }

    #[inline(always)]
    pub fn cost(&self, puzzle: &impl Puzzle, id: Id) -> Cost {
        if has_unit_costs(puzzle) {
            self.distance(puzzle, id).cost
        } else {
            self.costs[id as usize]
        }
    }

    #[inline(always)]
    pub fn status(&self, id: Id) -> Status {
        self.nodes[id as usize].status
    }

    #[inline(always)]
    pub fn set_status(&mut self, id: Id, status: Status) {
        self.nodes[id as usize].status = status;
    }

    #[inline(always)]
    pub fn prefetch(&self, id: Id) {
        prefetch(&self.nodes[id as usize]);
    }

    /// Records the best path yet to `id`, which may be the next new id.
    #[inline(always)]
    pub fn open(
        &mut self,
        puzzle: &impl Puzzle<Move = M>,
        id: Id,
        step: Step<M>,
        (distance, estimate): (Distance, Cost),
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let mut via = 0;
        if let Some((parent, mv)) = step {
            via = self.keep_edge(parent, id, monitor)?.unwrap_or(parent);
            if let Some(mv) = mv {
                metered::put(&mut self.moves, id - self.start_count, mv, monitor)?;
            }
        } else {
            self.start_count += 1;
        }
        if !has_unit_costs(puzzle) {
            metered::put(&mut self.costs, id, distance.cost, monitor)?;
        }
        let status = Status::Open { estimate: estimate.try_into().unwrap_or(u32::MAX) };
        metered::put(&mut self.nodes, id, Node { moves: distance.moves, via, status }, monitor)
    }

    /// Keeps a move from the closed state `from`, if ties matter, and returns its place.
    #[inline(always)]
    pub fn keep_edge(
        &mut self,
        from: Id,
        to: Id,
        monitor: &mut Monitor,
    ) -> Result<Option<Place>, StopReason> {
        let Some(edges) = &mut self.edges else { return Ok(None) };
        if to >= SOURCE || edges.len() >= NO_EDGES as usize - 1 {
            return Err(StopReason::Memory);
        }
        if let Status::Closed { edges: place @ NO_EDGES } = &mut self.nodes[from as usize].status {
            *place = edges.len() as Place + 1;
            metered::push(edges, SOURCE | from, monitor)?;
        }
        metered::push(edges, to, monitor)?;
        Ok(Some(edges.len() as Place - 1))
    }

    /// Where the first edge from `place` on leads that is not void. It moves `place` past that
    /// edge, and gives `None` once the source's edges are used up.
    #[inline]
    pub fn next_edge(&self, place: &mut Place) -> Option<Id> {
        loop {
            let to = *self.edges.as_ref()?.get(*place as usize).filter(|&&to| to < SOURCE)?;
            *place += 1;
            if *place > self.nodes[to as usize].via {
                return Some(to);
            }
        }
    }

    /// The state before `id` on the best path to it.
    #[inline]
    pub fn parent(&self, id: Id) -> Option<Id> {
        let via = Some(self.nodes[id as usize].via).filter(|_| id >= self.start_count)?;
        let Some(edges) = &self.edges else { return Some(via) };
        edges[..via as usize].iter().rfind(|&&entry| entry >= SOURCE).map(|entry| entry - SOURCE)
    }

    /// The states on the best path to `id`, from its start.
    #[inline]
    pub fn ids_to(&self, id: Id, monitor: &mut Monitor) -> Result<Vec<Id>, StopReason> {
        let mut ids = metered::with_capacity(self.nodes[id as usize].moves as usize + 1, monitor)?;
        ids.extend(std::iter::successors(Some(id), |&id| self.parent(id)));
        ids.reverse();
        Ok(ids)
    }

    /// The path through `ids`, which are places in `states`.
    #[inline]
    pub fn solution<P: Puzzle<Move = M>>(
        &self,
        puzzle: &P,
        states: &[P::State],
        ids: &[Id],
        monitor: &mut Monitor,
    ) -> Result<Solution<P::State, M>, StopReason> {
        let stored = ids.iter().map(|&id| &states[id as usize]);
        let path = copy_states(puzzle, stored, ids.len(), monitor)?;
        let kept = |place: usize| {
            let mv = self.moves.get((ids[place] - self.start_count) as usize)?;
            (size_of::<M>() == 0 || self.parent(ids[place]) == Some(ids[place - 1]))
                .then(|| mv.clone())
        };
        retrace(puzzle, path, kept, monitor)
    }

    /// Frees what [`solution`](Self::solution) does not need.
    #[inline]
    pub fn drop_costs(&mut self, monitor: &mut Monitor) {
        metered::free(std::mem::take(&mut self.costs), monitor);
    }
}

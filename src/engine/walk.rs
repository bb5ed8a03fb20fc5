//! With unit costs: the earliest path that is as short as the one that A* found.

use std::hash::Hash;

use super::best_first::{BestFirst, Frontier};
use super::search_graph::Status;
use crate::model::{Cost, Distance, Over, StopReason};
use crate::run::Monitor;
use crate::storage::{AmongEquals, Id, Priority, metered};

/// A walk that has stored this many states is long. It then stores none that is too dear.
const LONG: usize = if cfg!(test) { 1 } else { 1 << 14 };
/// How many states a long walk looks ahead at a time.
const AHEAD: usize = if cfg!(test) { 4 } else { 1024 };

/// Goes depth-first over the children that the search kept, and expands the open states whose
/// estimate is the optimum. No state is expanded twice.
#[derive(Default)]
pub(super) struct Walk {
    /// The states on the path, each below its children that are still to be tried.
    stack: Vec<Visit>,
    /// The number of states at which the walk is long.
    long_at: usize,
    /// Each step earns one expansion ahead of need, so that those at most double the work.
    credit: usize,
    /// How many more of those to make now.
    ahead: usize,
}

#[derive(Clone, Copy)]
struct Visit {
    id: Id,
    moves: u32,
    is_on_path: bool,
}

impl Visit {
    #[inline]
    fn new(id: Id, moves: u32) -> Self {
        Self { id, moves, is_on_path: false }
    }
}

impl Walk {
    /// Takes over from `search`, which has just chosen its first goal.
    #[inline]
    pub fn begin<S, M: Clone>(
        &mut self,
        search: &mut BestFirst<S, M>,
        goal: Id,
        monitor: &mut Monitor,
    ) {
        let frontier = &mut search.frontier;
        frontier.optimum = frontier.graph.moves(goal).into();
        frontier.graph.dismiss_all_but(frontier.open.within(frontier.optimum));
        frontier.graph.set_status(goal, Status::Useful);
        frontier.open.clear(monitor);
        (search.chosen, self.long_at) = (None, search.states.len() + LONG);
    }

    #[inline]
    pub fn start_at(
        &mut self,
        id: Id,
        moves: u32,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        metered::push(&mut self.stack, Visit::new(id, moves), monitor)
    }

    /// Walks on, and says whether the path now leads to a goal or a useful state.
    #[inline]
    pub fn resume<S: Clone + Eq + Hash, M: Clone>(
        &mut self,
        puzzle: &impl Over<S, M>,
        search: &mut BestFirst<S, M>,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        for round in 1_u64.. {
            if round.is_multiple_of(1 << 12) {
                monitor.pause_point()?;
            }
            if search.chosen.is_some() {
                self.expand_ahead(puzzle, search, monitor)?;
            }
            let Some(visit) = self.stack.last_mut() else { break };
            let (Visit { id, moves, .. }, frontier) = (*visit, &mut search.frontier);
            match frontier.graph.status(id) {
                // A shorter path reaches it.
                _ if frontier.graph.moves(id) != moves => drop(self.stack.pop()),
                Status::Closed if !visit.is_on_path => {
                    (visit.is_on_path, self.credit) = (true, self.credit + 1);
                    for child in frontier.graph.neighbours(id) {
                        metered::push(&mut self.stack, Visit::new(child, moves + 1), monitor)?;
                    }
                }
                Status::Useful => return Ok(true),
                Status::Open if puzzle.is_goal(&search.states[id]) => return Ok(true),
                Status::Open if Cost::from(moves) < frontier.optimum => {
                    self.expand(puzzle, search, id, monitor)?;
                }
                _ => {
                    frontier.graph.set_status(id, Status::Useless);
                    self.stack.pop();
                }
            }
        }
        Ok(false)
    }

    /// Ends the walk from one start.
    #[inline]
    pub fn take_path(&mut self) -> impl Iterator<Item = Id> {
        let end = self.stack.pop();
        self.stack.drain(..).filter(|visit| visit.is_on_path).chain(end).map(|visit| visit.id)
    }

    #[inline]
    fn expand<S: Clone + Eq + Hash, M: Clone>(
        &mut self,
        puzzle: &impl Over<S, M>,
        search: &mut BestFirst<S, M>,
        id: Id,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        if search.states.len() >= self.long_at {
            search.frontier.limit = Distance::any_costing(search.frontier.optimum);
            if search.is_batched() && self.credit >= AHEAD {
                search.frontier.graph.set_status(id, Status::Closed);
                (search.chosen, self.ahead) = (Some(id), AHEAD);
                return self.look_ahead(puzzle, search, monitor);
            }
        }
        search.expand_now(puzzle, id, monitor)
    }

    /// Queues the open states that the walk will come to next. One by one, each would wait for its
    /// own cache misses; from the queue they are expanded in batches.
    #[inline(never)]
    fn look_ahead<S, M: Clone>(
        &self,
        puzzle: &impl Over<S, M>,
        search: &mut BestFirst<S, M>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let Frontier { graph, open, optimum, .. } = &mut search.frontier;
        let mut untried = self.stack.iter().rev().skip(1).filter(|at| !at.is_on_path).copied();
        let (mut below, due) = (Vec::new(), Priority { cost: *optimum, tie: 0 });
        for _ in 0..AHEAD / 2 {
            let Some(Visit { id, moves, .. }) = below.pop().or_else(|| untried.next()) else {
                break;
            };
            match graph.status(id) {
                _ if graph.moves(id) != moves => {}
                Status::Closed => {
                    let children = graph.neighbours(id).inspect(|&id| graph.prefetch(puzzle, id));
                    below.extend(children.map(|child| Visit::new(child, moves + 1)));
                }
                Status::Open => open.push(due, id, AmongEquals::First, monitor)?,
                Status::Useful | Status::Useless => {}
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn expand_ahead<S: Clone + Eq + Hash, M: Clone>(
        &mut self,
        puzzle: &impl Over<S, M>,
        search: &mut BestFirst<S, M>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let is_enough = |state: &S| {
            (self.ahead, self.credit) = (self.ahead - 1, self.credit - 1);
            self.ahead == 0 || puzzle.is_goal(state)
        };
        if let Some(unexpanded) = search.search_until(puzzle, is_enough, monitor)? {
            search.frontier.graph.set_status(unexpanded, Status::Open);
        }
        search.chosen = None;
        Ok(())
    }
}

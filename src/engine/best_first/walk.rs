//! With unit costs: the earliest path that is as short as the one that A* found.
//!
//! A* went straight for one goal, and an earlier path may be unfinished. A depth-first walk under the
//! optimum meets the earliest first. The search's store is its table, and where the search has kept a
//! state's children, it need not expand that again.

use std::hash::Hash;

use super::{BestFirst, Kept, NodeStatus};
use crate::engine::lookup_policy::LookupPolicy;
use crate::engine::path::{copy_states, retrace};
use crate::model::{Cause, Cost, Distance, Event, Over, Solution, StopReason};
use crate::run::{Monitor, Stepped};
use crate::storage::{Id, metered};

pub(super) struct EarliestPath<S> {
    optimum: Cost,
    next_start: usize,
    path: Vec<WalkedState<S>>,
    /// Successors of the states on the path, each with its number of moves, the next last.
    untried: Vec<(WalkedState<S>, u32)>,
    policy: LookupPolicy,
}

enum WalkedState<S> {
    Stored(Id),
    /// With how far its estimate lies below the optimum.
    Loose(S, u32),
}

impl<S: Clone + Eq + Hash> EarliestPath<S> {
    /// Takes over from `search`, which has just chosen its first goal.
    #[inline]
    pub fn new<M: Clone, O>(
        search: &mut BestFirst<S, M, O>,
        goal: Id,
        monitor: &mut Monitor,
    ) -> Self {
        let (graph, open) = (&mut search.frontier.graph, &mut search.frontier.open);
        let optimum = graph.moves(goal).into();
        if graph.kept == Kept::Children {
            // An open state whose estimate is above the optimum lies on no best path, so it counts
            // as visited.
            graph.mark_open_states_above(optimum, open);
        }
        graph.set_status(goal, NodeStatus::Open);
        open.free(monitor);
        Self {
            optimum,
            next_start: 0,
            path: Vec::new(),
            untried: Vec::new(),
            policy: LookupPolicy::new(),
        }
    }

    #[inline]
    pub fn step<M: Clone, O>(
        &mut self,
        puzzle: &impl Over<S, M>,
        search: &mut BestFirst<S, M, O>,
        starts: &[S],
        monitor: &mut Monitor,
    ) -> Stepped<Solution<S, M>> {
        for round in 1_u64.. {
            if monitor.is_turn_over()
                || round.is_multiple_of(1 << 12) && monitor.should_yield()?
                || search.states.is_crowded() && search.states.grow(puzzle, monitor)?.is_none()
            {
                break;
            }
            let Some((mut place, moves)) = self.untried.pop() else {
                let start =
                    starts.get(self.next_start).ok_or_else(|| monitor.blame(Cause::LostPath))?;
                self.next_start += 1;
                self.consider(puzzle, start.clone(), 0, monitor)?;
                continue;
            };
            let Some(listed) = self.visit(puzzle, search, &mut place, moves, monitor)? else {
                monitor.release(place.heap_bytes(puzzle));
                continue;
            };
            monitor.release(
                self.path.drain(moves as usize..).map(|left| left.heap_bytes(puzzle)).sum(),
            );
            metered::push(&mut self.path, place, monitor)?;
            if let Some(id) = listed {
                let mut children = search.frontier.graph.neighbours(id);
                children.try_for_each(|id| {
                    metered::push(&mut self.untried, (WalkedState::Stored(id), moves + 1), monitor)
                })?;
            } else if puzzle.is_goal(self.path[moves as usize].state(search)) {
                let states = self.path.iter().map(|place| place.state(search));
                let states = copy_states(puzzle, states, self.path.len(), monitor)?;
                return retrace(puzzle, states, search.frontier.moves.first(), monitor).map(Some);
            } else if Cost::from(moves) < self.optimum {
                self.expand(puzzle, search, moves, monitor)?;
            }
        }
        Ok(None)
    }

    /// Marks a state, unless a path as short has. If that is new, it gives its id, if the search has
    /// kept its children.
    #[inline(always)]
    fn visit<M: Clone, O>(
        &mut self,
        puzzle: &impl Over<S, M>,
        BestFirst { states, frontier, .. }: &mut BestFirst<S, M, O>,
        place: &mut WalkedState<S>,
        moves: u32,
        monitor: &mut Monitor,
    ) -> Result<Option<Option<Id>>, StopReason> {
        let graph = &mut frontier.graph;
        let (id, slack) = match *place {
            WalkedState::Stored(id) => (id, None),
            WalkedState::Loose(_, slack)
                if !self.policy.is_worth_asking(slack.into(), monitor.generated()) =>
            {
                return Ok(Some(None));
            }
            WalkedState::Loose(ref state, slack) => {
                let key = states.key(puzzle, state);
                if let Some(id) = states.find(puzzle, state, &key) {
                    (id, Some(slack))
                } else {
                    let id = states.len() as Id;
                    monitor.release(place.heap_bytes(puzzle));
                    if let WalkedState::Loose(state, _) =
                        std::mem::replace(place, WalkedState::Stored(id))
                    {
                        states.adder().push(puzzle, state, &key, monitor)?;
                    }
                    graph.add_loose(moves, monitor).map(|()| (id, Some(slack)))?
                }
            }
        };
        let (known, status) = (graph.moves(id), graph.status(id));
        let is_duplicate = known < moves || known == moves && status == NodeStatus::Marked;
        if let Some(slack) = slack {
            self.policy.observe(slack.into(), monitor.generated(), is_duplicate, monitor.tunings());
        }
        if is_duplicate {
            return Ok(None);
        }
        graph.mark_at(id, moves);
        let has_children =
            known == moves && status == NodeStatus::Closed && graph.kept == Kept::Children;
        Ok(Some(has_children.then_some(id)))
    }

    /// Expands the state at the end of the path.
    #[inline(always)]
    fn expand<M: Clone, O>(
        &mut self,
        puzzle: &impl Over<S, M>,
        search: &BestFirst<S, M, O>,
        moves: u32,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let (path, first) = (std::mem::take(&mut self.path), self.untried.len());
        let [state, back] =
            [moves, moves.saturating_sub(1)].map(|at| path[at as usize].state(search));
        monitor.expand()?;
        let distance = Some(Distance::of_moves(moves));
        puzzle.trace(Event::Expand { state, distance, bound: None });
        for (_, next) in puzzle.successors(state) {
            if next != *back {
                monitor.generate();
                self.consider(puzzle, next, moves + 1, monitor)?;
            }
        }
        // It is a stack, and the first move must come off first.
        self.untried[first..].reverse();
        self.path = path;
        Ok(())
    }

    /// Adds a state to those that are untried, if it may lie on a path of the optimum's length.
    #[inline(always)]
    fn consider<M>(
        &mut self,
        puzzle: &impl Over<S, M>,
        state: S,
        moves: u32,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let left = self.optimum - Cost::from(moves);
        let slack =
            puzzle.lower_bound_against(&state, left).and_then(|bound| left.checked_sub(bound));
        let Some(slack) = slack else { return Ok(()) };
        monitor.reserve(puzzle.heap_bytes(&state))?;
        metered::push(&mut self.untried, (WalkedState::Loose(state, slack as u32), moves), monitor)
    }
}

impl<S> WalkedState<S> {
    #[inline(always)]
    fn state<'s, M, O>(&'s self, search: &'s BestFirst<S, M, O>) -> &'s S {
        match self {
            Self::Stored(id) => &search.states[*id],
            Self::Loose(state, _) => state,
        }
    }

    #[inline(always)]
    fn heap_bytes<M>(&self, puzzle: &impl Over<S, M>) -> usize {
        if let Self::Loose(state, _) = self { puzzle.heap_bytes(state) } else { 0 }
    }
}

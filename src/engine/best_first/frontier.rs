//! Opening states and closing them.

use std::cmp::Ordering;
use std::hash::Hash;

use super::graph::{Kept, NodeStatus, SearchGraph};
use super::order::{BoundUse, Candidate, Order, Ties};
use crate::engine::cutoffs::Cutoffs;
use crate::model::{Cause, Cost, Distance, Over, StopReason, UnitCosts};
use crate::run::Monitor;
use crate::storage::{Adder, Id, Key, OpenList, Priority, metered};

/// All of a search but its states, so that it can change while one of those is borrowed.
pub(crate) struct Frontier<M, O> {
    pub graph: SearchGraph,
    /// The move from each state's first parent, if moves are kept.
    pub(super) moves: Vec<M>,
    pub(super) open: OpenList,
    pub order: O,
    /// Whether a path that is only as cheap as the best one is of interest.
    ties_matter: bool,
    /// No solution longer than this is of interest.
    pub limit: Distance,
    pub cutoffs: Cutoffs,
    /// Of the state chosen last.
    pub(super) priority: Priority,
    status: NodeStatus,
    /// The highest cost in the priority of any state that has been chosen.
    highest: Cost,
    /// The first expansions, less the repeated ones.
    credit: i64,
    /// How many better paths have been found since the queue last had no stale entry.
    stale: usize,
    /// How many entries have come out in vain.
    skipped: usize,
    /// The lowest bound of any state yet, the least cost at that bound, and the state or `Id::MAX`.
    pub(super) closest: (Cost, Cost, Id),
}

/// A path that reaches `state`, and has yet to be looked up.
pub(super) struct Arrival<S, M> {
    pub state: S,
    pub key: Key<S>,
    /// The parent and, if moves are kept, the move from it. `None` for a start.
    pub step: Option<(Id, Option<M>)>,
    pub distance: Distance,
}

impl<M: Clone, O: Order> Frontier<M, O> {
    #[inline]
    pub(super) fn new(order: O, kept: Kept, monitor: &Monitor) -> Self {
        Self {
            graph: SearchGraph::new(kept),
            moves: Vec::new(),
            open: OpenList::default(),
            order,
            ties_matter: kept != Kept::FirstParent || order.ties() == Ties::CostAndMoves,
            limit: Distance::any_costing(monitor.cost_limit()),
            cutoffs: Cutoffs::default(),
            priority: Priority { cost: 0, tie: 0 },
            status: NodeStatus::Open,
            highest: 0,
            credit: 0,
            stale: 0,
            skipped: 0,
            closest: (Cost::MAX, Cost::MAX, Id::MAX),
        }
    }

    /// Closes the best open state.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn choose<S>(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Result<Option<Id>, StopReason> {
        while let Some((priority, id)) =
            self.open.pop_wanted(may_be_chosen(&self.graph, self.highest), monitor)
        {
            let estimate = if O::IS_OPTIMAL { priority.cost } else { 0 };
            // Estimates come out in rising order, so all the rest are over the limit too.
            if estimate > self.limit.cost {
                self.open.free(monitor);
                break;
            }
            if self.is_live(puzzle, priority, id) {
                (self.priority, self.status) = (priority, self.graph.status(id));
                self.graph.set_status(id, NodeStatus::Closed);
                self.highest = self.highest.max(priority.cost);
                monitor.prove(estimate);
                return Ok(Some(id));
            }
            self.count_skipped(monitor)?;
        }
        Ok(None)
    }

    /// Whether the next choice will have the same priority as the last.
    #[inline(never)]
    pub(super) fn has_equal<S>(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        while let Some(id) = self.open.next_at(self.priority) {
            if self.is_live(puzzle, self.priority, id) {
                return Ok(true);
            }
            self.open.pop(monitor);
            self.count_skipped(monitor)?;
        }
        Ok(false)
    }

    /// Whether the first entry of the queue is to be chosen. A state is queued again for each better
    /// path, and the best comes out first, so the others find it closed.
    #[inline(always)]
    fn is_live<S>(&self, puzzle: &impl Over<S, M>, priority: Priority, id: Id) -> bool {
        let length = || Distance { cost: priority.cost, ..self.graph.distance(puzzle, id) };
        self.graph.status(id).is_open() && (!O::IS_OPTIMAL || length() <= self.limit)
    }

    /// A long run of stale entries must not keep the search from its clock.
    #[inline(always)]
    fn count_skipped(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        self.skipped = self.skipped.wrapping_add(1);
        monitor.poll_round(self.skipped)
    }

    /// Queues the state that an arrival reaches, unless it has been reached as well before. This
    /// reopens closed states, which an inconsistent lower bound calls for.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn relax<S: Clone + Eq + Hash>(
        &mut self,
        puzzle: &impl Over<S, M>,
        states: &mut Adder<S, true>,
        arrival: Arrival<S, M>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let known = states.find(puzzle, &arrival.state, &arrival.key);
        if let Some(id) = known {
            // Most paths are no better, and this is the one branch that they take.
            let (cost, best) = (arrival.distance.cost, self.graph.cost(puzzle, id));
            let is_no_better = cost > best || cost == best && !(O::IS_OPTIMAL && self.ties_matter);
            if states.is_mistaken(id, &arrival.state, &arrival.key) {
                return Err(monitor.blame(Cause::SharedIndex));
            } else if is_no_better {
                return Ok(());
            }
            let Some((parent, _)) = arrival.step else { return Ok(()) };
            if O::IS_OPTIMAL && cost == best {
                let moves = arrival.distance.moves.cmp(&self.graph.moves(id));
                match if self.order.counts_moves(puzzle) { moves } else { Ordering::Equal } {
                    Ordering::Greater => return Ok(()),
                    Ordering::Equal => return self.graph.tie(parent, id, monitor),
                    Ordering::Less => {}
                }
            }
        }
        self.open(puzzle, states, arrival, known, monitor)
    }

    /// Records the best path yet to a state, which may be `known`, and queues it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open<S: Clone + Eq + Hash, P: Over<S, M>>(
        &mut self,
        puzzle: &P,
        states: &mut Adder<S, true>,
        Arrival { state, key, step, distance }: Arrival<S, M>,
        known: Option<Id>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        // The bound may be dear, so it is asked for only now that the path is known to be the best
        // yet.
        let Some(bound) = puzzle.lower_bound(&state) else { return Ok(()) };
        let trusted = if matches!(O::BOUND_USE, BoundUse::OnlyOrders) { 0 } else { bound };
        if self.cutoffs.admit(puzzle, Some(distance), Some(trusted), self.limit).is_none() {
            return Ok(());
        }
        let (parent, mv) = step.unzip();
        let (cost_before, level) = (self.graph.cost_before(parent), self.priority.cost);
        let path = Candidate { state: &state, distance, bound, cost_before, level };
        let mut priority = self.order.priority(puzzle, &path);
        let id = match known {
            None => {
                let id = states.push(puzzle, state, &key, monitor)?;
                self.graph.add(puzzle, id, parent, distance, monitor)?;
                mv.flatten().map_or(Ok(()), |mv| metered::push(&mut self.moves, mv, monitor))?;
                id
            }
            Some(id) => {
                // An older entry for this state stays in the queue, stale: finding it would cost
                // more than skipping it.
                self.stale += 1;
                if self.graph.improve(puzzle, id, parent, distance)? == NodeStatus::Reopened {
                    let other = self.order.priority_if_reopened(distance, self.credit < 0);
                    priority = other.unwrap_or(priority);
                }
                if let Some(mv) = mv.flatten() {
                    self.moves[(id - self.graph.start_count) as usize] = mv;
                }
                id
            }
        };
        if O::REPORTS && (bound, distance.cost) < (self.closest.0, self.closest.1) {
            self.closest = (bound, distance.cost, id);
        }
        if const { P::UNIT_COSTS && O::IS_OPTIMAL }
            && let Some(parent) = parent
        {
            self.graph.add_child(parent, id, monitor)?;
        }
        self.open.push(priority, id, monitor)
    }

    /// Notes a path to `state` that is too long to measure.
    #[cold]
    pub(super) fn overflow<S: Clone + Eq + Hash>(
        &mut self,
        puzzle: &impl Over<S, M>,
        states: Adder<S, true>,
        state: S,
    ) {
        if states.find(puzzle, &state, &states.key(puzzle, &state)).is_none() {
            self.cutoffs.admit(puzzle, None, puzzle.lower_bound(&state), self.limit);
        }
    }

    /// Notes that the chosen state, one of `state_count`, is being expanded.
    #[inline(always)]
    pub(super) fn count_expansion(
        &mut self,
        state_count: usize,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        if self.status == NodeStatus::Reopened {
            monitor.reopen();
            self.credit -= 1;
        } else {
            self.credit += 1;
        }
        if self.stale > state_count {
            drop_stale_entries(&mut self.open, &mut self.graph, monitor)?;
            self.stale = 0;
        }
        Ok(())
    }
}

/// Whether an entry of the queue could still lead to a choice. No answer may depend on when others
/// are dropped.
///
/// A closed state that is reopened gets a new entry, which comes out before its stale ones. Only a
/// stale entry that costs no more than the `highest` choice might overtake it: under the greedy
/// order or Martelli's, or where a fraction was rounded down to the level.
#[inline]
fn may_be_chosen(graph: &SearchGraph, highest: Cost) -> impl Fn(Cost, Id) -> bool {
    move |cost, id| graph.status(id).is_open() | (cost <= highest)
}

/// Leaves each open state one entry, so that memory follows the states and not their paths.
#[cold]
fn drop_stale_entries(
    open: &mut OpenList,
    graph: &mut SearchGraph,
    monitor: &mut Monitor,
) -> Result<(), StopReason> {
    let mut live = Vec::new();
    for round in 0.. {
        monitor.poll_round(round)?;
        let Some((priority, id)) = open.pop(monitor) else { break };
        if graph.status(id).is_open() {
            metered::push(&mut live, (priority, id, graph.status(id)), monitor)?;
            graph.set_status(id, NodeStatus::Closed);
        }
    }
    open.free(monitor);

    for &(priority, id, status) in &live {
        graph.set_status(id, status);
        open.push(priority, id, monitor)?;
    }
    metered::free(live, monitor);
    Ok(())
}

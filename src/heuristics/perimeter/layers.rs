//! Every state within some distance of a few sources, stored whole: breadth-first search or
//! Dijkstra's algorithm, a little at a time.
//!
//! The engine's loops would not do here. This one outlives its search, must stay sound when memory
//! runs out in mid-layer, and carries the state of the pruning rule on to the sweeps.

use std::hash::Hash;
use std::ops::Range;

use super::roots::{Link, Roots};
use crate::model::{Cost, Distance, Event, Puzzle, StopReason, UnitCosts, has_unit_costs};
use crate::run::{Monitor, Quota};
use crate::storage::{Id, MinHeap, StateIds, metered};

/// Storing a state takes about as long as sweeping past this many.
const STORING_COST: f64 = 8.0;
/// Duplicates grow commoner with depth, so a layer is credited with this share at least.
const LEAST_DUPLICATES: f64 = 1.0 / 32.0;

/// A search that has generated each state this many times is going over the same ground.
const MOST_WASTE: f64 = 32.0;

pub(crate) struct StoredLayers<S> {
    pub(super) states: StateIds<S>,
    /// The best path yet to each.
    paths: Vec<Link>,
    /// With unit costs: the last whole layer, in the order of its canonical paths, and its distance.
    pub frontier: Range<usize>,
    pub radius: Cost,
    /// With other costs: the states that are still to be expanded.
    open: MinHeap<(Cost, Id)>,
    /// How many states the last three steps of growth added, the latest last.
    pub(super) sizes: [usize; 3],
    /// The last layer's successors for each parent, and the share of them that were known.
    branching: f64,
    duplicates: f64,
    pub is_full: bool,
    /// Whether it leaves out the states whose lower bound is `None`.
    pub drops_dead_ends: bool,
    /// It begins with this many states.
    source_count: usize,
    quota: Quota,
    pub(super) bytes: usize,
}

impl<S> Default for StoredLayers<S> {
    fn default() -> Self {
        let (states, paths, frontier, radius, open, sizes) = Default::default();
        let (branching, duplicates, is_full, drops_dead_ends, source_count, quota, bytes) =
            Default::default();
        Self {
            states,
            paths,
            frontier,
            radius,
            open,
            sizes,
            branching,
            duplicates,
            is_full,
            drops_dead_ends,
            source_count,
            quota,
            bytes,
        }
    }
}

impl<S: Clone + Eq + Hash> StoredLayers<S> {
    pub fn around(
        puzzle: &impl Puzzle<State = S>,
        sources: impl IntoIterator<Item = S>,
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let mut layers = Self::default();
        layers.within(usize::MAX, monitor, |layers, monitor| {
            sources.into_iter().enumerate().try_for_each(|(round, source)| {
                monitor.poll_round(round)?;
                layers.reach(puzzle, source, Link { distance: 0, parent: 0, run: 0 }, monitor)
            })
        })?;
        (layers.frontier, layers.source_count) = (0..layers.states.len(), layers.states.len());
        Ok(layers)
    }

    /// No state that is missing, or whose distance may yet fall, is nearer than this. `None` if
    /// there is no such state.
    #[inline]
    pub fn beyond(&self, puzzle: &impl Puzzle<State = S>) -> Option<Cost> {
        if has_unit_costs(puzzle) {
            (!self.frontier.is_empty()).then_some(self.radius + 1)
        } else {
            self.open.peek().map(|&(distance, _)| distance)
        }
    }

    #[inline]
    pub fn distance(&self, puzzle: &impl Puzzle<State = S>, state: &S) -> Option<Cost> {
        let id = self.states.find(puzzle, state, &self.states.key(puzzle, state))?;
        Some(self.paths[id as usize].distance)
    }

    /// In the order that they were met.
    pub fn states(&self) -> &[S] {
        self.states.states()
    }

    pub fn is_source(&self, puzzle: &impl Puzzle<State = S>, state: &S) -> bool {
        self.states.id_of(puzzle, state).is_some_and(|id| (id as usize) < self.source_count)
    }

    /// Whether paths keep meeting beyond the layers, which have no room to grow. Searching so many
    /// `moves` further has then taken far more `work` than there can be states.
    pub fn is_swamped_by(&self, puzzle: &impl Puzzle<State = S>, work: f64, moves: Cost) -> bool {
        let (inside, rim) = if has_unit_costs(puzzle) {
            (self.frontier.end, self.frontier.len())
        } else {
            (self.states.len(), self.open.len())
        };
        let growth = (self.sizes[2] as f64 / self.sizes[0].max(1) as f64).sqrt().max(1.0);
        let further = moves as f64 * rim as f64 * growth.powf(moves as f64);
        // Where layers grow quickly, no other search could hold them either.
        self.is_full && 3 * rim <= inside && work > MOST_WASTE * (inside as f64 + further)
    }

    /// For a sweep from the last whole layer.
    pub fn roots(&self) -> Roots<'_, S> {
        Roots { states: self.states(), links: &self.paths, frontier: self.frontier.clone() }
    }

    /// Stores another layer, if that would repay itself in a sweep past `work` states. Says whether
    /// it did. `memory` is what the whole search may take.
    pub fn grow_for(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        work: f64,
        memory: usize,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        // Where layers grow slowly, as on a map, sweeps meet little but duplicates.
        let is_narrow = self.frontier.len() * 4 <= self.states.len();
        let cost = self.frontier.len() as f64 * self.branching * STORING_COST;
        let pays = is_narrow || cost <= work * self.duplicates.max(LEAST_DUPLICATES);
        Ok(pays && self.grow(puzzle, memory / if is_narrow { 3 } else { 12 }, monitor)?)
    }

    /// Stores another layer or, with costs, expands as many states as it holds. Says whether that
    /// fitted in `most` bytes. If it is stopped, it can begin again.
    pub fn grow<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        most: usize,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        if self.is_full || self.beyond(puzzle).is_none() {
            return Ok(false);
        }
        let before = self.states.len();
        let grown = self.within(most, monitor, |layers, monitor| {
            if P::UNIT_COSTS {
                layers.add_layer(puzzle, monitor)
            } else {
                layers.settle_more(puzzle, monitor)
            }
        });
        if grown.is_ok() {
            self.sizes = [self.sizes[1], self.sizes[2], self.states.len() - before];
        }
        self.is_full = grown == Err(StopReason::Memory);
        if self.is_full { Ok(false) } else { grown.map(|()| true) }
    }

    fn within<T>(
        &mut self,
        most: usize,
        monitor: &mut Monitor,
        work: impl FnOnce(&mut Self, &mut Monitor) -> T,
    ) -> T {
        let (mut quota, left) = (std::mem::take(&mut self.quota), monitor.memory_left());
        let result = monitor.with_quota(&mut quota, most, |monitor| work(self, monitor));
        (self.quota, self.bytes) = (quota, self.bytes + left.saturating_sub(monitor.memory_left()));
        result
    }

    fn add_layer(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let before = monitor.generated();
        self.frontier.clone().try_for_each(|id| self.expand(puzzle, id as Id, monitor))?;
        monitor.confirm()?;
        let generated = (monitor.generated() - before).max(1) as f64;
        self.branching = generated / self.frontier.len() as f64;
        (self.frontier, self.radius) = (self.frontier.end..self.states.len(), self.radius + 1);
        self.duplicates = 1.0 - self.frontier.len() as f64 / generated;
        Ok(())
    }

    fn settle_more(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        for _ in 0..self.states.len() {
            let Some((distance, id)) = self.open.pop() else { break };
            if distance == self.paths[id as usize].distance {
                let expanded = self.expand(puzzle, id, monitor).and_then(|()| monitor.confirm());
                if expanded.is_err() {
                    return self.open.push((distance, id), monitor).and(expanded);
                }
            }
        }
        Ok(())
    }

    fn expand(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        parent: Id,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        monitor.expand()?;
        let (state, Link { distance, run, .. }) =
            (self.states[parent].clone(), self.paths[parent as usize]);
        let rule = puzzle.move_pruning();
        puzzle.trace(Event::Expand { state: &state, distance: None, bound: None });
        for (round, (mv, next)) in puzzle.successors(&state).into_iter().enumerate() {
            monitor.poll_round(round)?;
            let Some(run) = rule.as_ref().map_or(Some(0), |rule| rule(run, &mv)) else { continue };
            monitor.generate();
            let step = monitor.add_move(Distance::ZERO, puzzle.cost(&state, &mv, &next))?;
            let distance = distance.saturating_add(step.map_or(Cost::MAX, |step| step.cost));
            self.reach(puzzle, next, Link { distance, parent, run }, monitor)?;
        }
        Ok(())
    }

    /// Notes a path to `state`, unless one as good is known. If memory is short, nothing changes.
    #[inline]
    fn reach(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: S,
        path: Link,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let key = self.states.key(puzzle, &state);
        let known = self.states.find(puzzle, &state, &key);
        if known.is_some_and(|id| self.paths[id as usize].distance <= path.distance)
            || self.drops_dead_ends && puzzle.lower_bound(&state).is_none()
        {
            return Ok(());
        }
        // One place stays free, for a state whose expansion is cut short.
        if !has_unit_costs(puzzle) {
            self.open.make_room_for(2, monitor)?;
        }
        metered::make_room(&mut self.paths, monitor)?;
        let id =
            known.map_or_else(|| self.states.adder().push(puzzle, state, &key, monitor), Ok)?;
        if !has_unit_costs(puzzle) {
            self.open.push((path.distance, id), monitor)?;
        }
        metered::put(&mut self.paths, id, path, monitor)
    }
}

//! Breadth-first search, one layer at a time.

use std::ops::Range;

use crate::monitor::Monitor;
use crate::puzzle::Puzzle;
use crate::report::StopReason;
use crate::solution::Solution;
use crate::storage::{Id, Key, StateSet, Store, metered};

/// Successors wait in batches of about this many, so that their cache misses overlap.
const BATCH: usize = 128;

/// Every state within some number of moves of the seeds. The store doubles as the queue.
///
/// Parents are expanded in order and their moves tried in order, so each layer is sorted by the
/// canonical path to its states, and a state's first parent lies on that path.
pub(crate) struct Flood<'p, P: Puzzle, const IDS: bool = false> {
    pub states: Store<'p, P, IDS>,
    /// The first parent of each state, if paths are wanted. The start is its own.
    parents: Option<Vec<Id>>,
    /// Where the outermost layer begins.
    frontier: Id,
    batch: Vec<(Id, P::State, Key<P::State>)>,
}

/// A state just beyond the frontier, and its parent.
pub(crate) struct Found<S> {
    pub parent: Id,
    pub state: S,
}

impl<'p, P: Puzzle, const IDS: bool> Flood<'p, P, IDS> {
    /// A flood that keeps no paths, and has no seeds yet.
    #[inline]
    pub fn new(puzzle: &'p P, sample: &P::State, monitor: &mut Monitor) -> Self {
        let states = Store::new(puzzle, sample, monitor);
        Self { states, parents: None, frontier: 0, batch: Vec::new() }
    }

    /// A flood that keeps the paths from `start`.
    #[inline]
    pub fn with_paths(
        puzzle: &'p P,
        start: P::State,
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let mut flood = Self { parents: Some(Vec::new()), ..Self::new(puzzle, &start, monitor) };
        flood.seed(start, monitor)?;
        Ok(flood)
    }

    #[inline]
    pub fn seed(&mut self, state: P::State, monitor: &mut Monitor) -> Result<(), StopReason> {
        let key = self.states.key(&state);
        add(&mut self.states, &mut self.parents, (0, state, key), monitor)
    }

    /// The ids of the outermost layer.
    #[inline]
    pub fn frontier(&self) -> Range<Id> {
        self.frontier..self.states.len() as Id
    }

    /// Adds the next layer, or stops halfway at the first successor that is `wanted`.
    #[inline]
    pub fn advance(
        &mut self,
        wanted: impl Fn(&P::State) -> bool,
        monitor: &mut Monitor,
    ) -> Result<Option<Found<P::State>>, StopReason> {
        let puzzle = self.states.puzzle();
        let layer = self.frontier();
        self.frontier = layer.end;
        for parent in layer.clone() {
            monitor.expand()?;
            for (_, state) in puzzle.successors(&self.states[parent]) {
                monitor.generate();
                if wanted(&state) {
                    return Ok(Some(Found { parent, state }));
                }
                let key = self.states.key(&state);
                self.states.prefetch(&key);
                metered::push(&mut self.batch, (parent, state, key), monitor)?;
            }
            if self.batch.len() >= BATCH || parent + 1 == layer.end {
                for entry in self.batch.drain(..) {
                    add(&mut self.states, &mut self.parents, entry, monitor)?;
                }
            }
        }
        Ok(None)
    }

    /// The states on the canonical path to `id`, with room for `extra` more.
    #[inline]
    pub fn path_to(
        &self,
        id: Id,
        extra: usize,
        monitor: &mut Monitor,
    ) -> Result<Vec<P::State>, StopReason> {
        let parents = self.parents.as_deref().unwrap_or_default();
        let ancestors =
            || std::iter::successors(Some(id), |&id| (id > 0).then(|| parents[id as usize]));
        let mut path = metered::with_capacity(ancestors().count() + extra, monitor)?;
        for id in ancestors() {
            monitor.reserve(self.states.puzzle().heap_bytes(&self.states[id]))?;
            path.push(self.states[id].clone());
        }
        path.reverse();
        Ok(path)
    }
}

#[inline(always)]
fn add<P: Puzzle, const IDS: bool>(
    states: &mut Store<P, IDS>,
    parents: &mut Option<Vec<Id>>,
    (parent, state, key): (Id, P::State, Key<P::State>),
    monitor: &mut Monitor,
) -> Result<(), StopReason> {
    if !states.contains(&state, &key) {
        states.push(state, &key, monitor)?;
        if let Some(parents) = parents {
            metered::push(parents, parent, monitor)?;
        }
    }
    Ok(())
}

impl<P: Puzzle> Flood<'_, P> {
    /// Drops all but the frontier and the `kept` states before it, once that frees enough to pay
    /// for the work. Only for a flood without paths.
    pub fn forget_all_but(&mut self, kept: Id, monitor: &mut Monitor) -> Result<(), StopReason> {
        let old = self.frontier - kept.min(self.frontier);
        if old as usize >= (self.states.len() / 8).max(BATCH) {
            StateSet::forget(&mut self.states, old as usize, monitor)?;
            self.frontier -= old;
        }
        Ok(())
    }
}

/// The solution that passes through `states` by moves of unit cost, taking the first move
/// wherever there are several. Finding moves again saves storing one for every state.
#[inline]
pub(crate) fn solution_through<P: Puzzle>(
    puzzle: &P,
    states: Vec<P::State>,
    monitor: &mut Monitor,
) -> Result<Solution<P::State, P::Move>, StopReason> {
    let mut moves = metered::with_capacity(states.len() - 1, monitor)?;
    for (round, pair) in states.windows(2).enumerate() {
        monitor.poll_round(round)?;
        let step = puzzle.successors(&pair[0]).into_iter().find(|(_, next)| *next == pair[1]);
        moves.push(step.ok_or(StopReason::FaultyPuzzle)?.0);
    }
    let cost = moves.len() as u64;
    Ok(Solution::new(moves, states, cost))
}

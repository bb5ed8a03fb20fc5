//! Breadth-first search, one layer at a time.

use std::ops::Range;

use smallvec::SmallVec;

use crate::monitor::Monitor;
use crate::puzzle::Puzzle;
use crate::report::StopReason;
use crate::solution::Solution;
use crate::storage::{Id, Key, Parents, StateSet, Store, metered};

/// Successors wait in batches of about this many, so that their cache misses overlap.
const BATCH: usize = 128;
/// How many parents are expanded together.
const GROUP: usize = 32;

/// Every state within some number of moves of the seeds. The store doubles as the queue.
///
/// Parents are expanded in order and their moves tried in order, so each layer is sorted by the
/// canonical path to its states, and a state's first parent lies on that path.
pub(crate) struct Flood<'p, P: Puzzle, const IDS: bool = false> {
    pub states: Store<'p, P, IDS>,
    /// The first parent of each state, if paths are wanted. The start is its own.
    parents: Option<Parents>,
    /// Where the outermost layer begins.
    frontier: Id,
    batch: Vec<Waiting<P::State>>,
}

/// A successor that has yet to be looked up, after the id of its parent.
type Waiting<S> = (Id, S, Key<S>);

pub(crate) enum Paths {
    Kept,
    Dropped,
}

/// A state just beyond the frontier, and its parent.
pub(crate) struct Found<S> {
    pub parent: Id,
    pub state: S,
}

impl<'p, P: Puzzle, const IDS: bool> Flood<'p, P, IDS> {
    /// A flood with no seeds yet. It can keep `paths` only from a single seed.
    #[inline(always)]
    pub fn new(puzzle: &'p P, sample: &P::State, paths: Paths, monitor: &mut Monitor) -> Self {
        let parents = matches!(paths, Paths::Kept).then(Parents::default);
        Self {
            states: Store::new(puzzle, sample, monitor),
            parents,
            frontier: 0,
            batch: Vec::new(),
        }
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
        let mut layer = self.frontier();
        self.frontier = layer.end;
        while !layer.is_empty() {
            if let Some(found) = self.gather(&mut layer, &wanted, monitor)? {
                return Ok(Some(found));
            }
            if self.batch.len() >= BATCH || layer.is_empty() {
                self.states.guess_matches(self.batch.iter_mut().map(|(_, _, key)| key));
                for entry in self.batch.drain(..) {
                    add(&mut self.states, &mut self.parents, entry, monitor)?;
                }
            }
        }
        Ok(None)
    }

    /// Expands a few of `parents` into the batch.
    #[inline(always)]
    fn gather(
        &mut self,
        parents: &mut Range<Id>,
        wanted: impl Fn(&P::State) -> bool,
        monitor: &mut Monitor,
    ) -> Result<Option<Found<P::State>>, StopReason> {
        let Self { states, batch, .. } = self;
        let (states, puzzle) = (&*states, states.puzzle());
        let count = parents.len().min(GROUP).min(monitor.expansions_allowed()? as usize);
        let ids = parents.start..parents.start + count as Id;
        parents.start = ids.end;
        let lists = ids.map(|id| (id, puzzle.successors(&states[id])));
        if count < GROUP {
            return enqueue(lists, states, batch, wanted, monitor);
        }
        // All are asked for their successors before any is looked at, so that whatever the puzzle
        // has to fetch from memory is fetched for all of them at once.
        let mut group = SmallVec::<[_; GROUP]>::new();
        group.extend(lists);
        enqueue(group.drain(..), states, batch, wanted, monitor)
    }

    /// The states on the canonical path to `id`, with room for `capacity` in all.
    #[inline]
    pub fn path_to(
        &self,
        id: Id,
        capacity: usize,
        monitor: &mut Monitor,
    ) -> Result<Vec<P::State>, StopReason> {
        let mut path = metered::with_capacity(capacity, monitor)?;
        let parents = self.parents.as_ref().ok_or(StopReason::Unsupported)?;
        for id in parents.lineage(id) {
            monitor.reserve(self.states.puzzle().heap_bytes(&self.states[id]))?;
            path.push(self.states[id].clone());
        }
        path.reverse();
        Ok(path)
    }
}

#[inline(always)]
fn enqueue<P: Puzzle, const IDS: bool>(
    lists: impl Iterator<Item = (Id, impl IntoIterator<Item = (P::Move, P::State)>)>,
    states: &Store<P, IDS>,
    batch: &mut Vec<Waiting<P::State>>,
    wanted: impl Fn(&P::State) -> bool,
    monitor: &mut Monitor,
) -> Result<Option<Found<P::State>>, StopReason> {
    for (parent, successors) in lists {
        monitor.count_expanded();
        for (_, state) in successors {
            monitor.generate();
            if wanted(&state) {
                return Ok(Some(Found { parent, state }));
            }
            let key = states.key(&state);
            states.prefetch(&key);
            metered::push(batch, (parent, state, key), monitor)?;
        }
    }
    Ok(None)
}

#[inline(always)]
fn add<P: Puzzle, const IDS: bool>(
    states: &mut Store<P, IDS>,
    parents: &mut Option<Parents>,
    (parent, state, key): Waiting<P::State>,
    monitor: &mut Monitor,
) -> Result<(), StopReason> {
    if !states.contains(&state, &key) {
        states.push(state, &key, monitor)?;
        if let Some(parents) = parents {
            parents.push(parent, monitor)?;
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

//! The best visit yet to each of a bounded number of states.

use std::hash::Hash;

use crate::model::{Cost, Distance, Puzzle, StopReason, has_unit_costs};
use crate::run::Monitor;
use crate::storage::{Id, Key, StateIds, metered};

const DEFAULT_ENTRIES: usize = 1 << 22;
const DEFAULT_BYTES: usize = 256 << 20;
/// About what an entry takes besides its state.
const ENTRY_OVERHEAD: usize = 24;

/// Says when a visit was made. A pass has one stamp, or one for each of its subtrees, in order.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stamp {
    pub first_of_pass: u32,
    pub own: u32,
}

/// How a visit compares with those before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Visit {
    First,
    /// The state must be searched again: the path is better, or the pass reaches further.
    Again,
    /// The path is worse than a known one, or equal to an earlier one of this pass.
    Duplicate,
}

/// It starts empty, grows to its capacity, and then replaces old entries. Losing an entry costs
/// time but never changes the answer.
pub(crate) struct Visits<S> {
    states: StateIds<S>,
    /// By id: the cost and the stamp with unit costs, or else the moves and the stamp.
    visits: Vec<(u32, u32)>,
    /// Empty with unit costs.
    costs: Vec<Cost>,
    capacity: usize,
    /// The table stops growing when less than this is left of the memory budget.
    spare_memory: usize,
    /// Where the search for an entry to replace goes on.
    hand: usize,
}

impl<S: Clone + Eq + Hash> Visits<S> {
    /// A table of `entries` states at most, or of the default size. With 0 it is off.
    ///
    /// It aims for a third of the `memory` given, and leaves the rest to the path.
    pub fn new(entries: Option<usize>, memory: usize) -> Self {
        let fitting = |bytes: usize| bytes / (size_of::<S>() + ENTRY_OVERHEAD);
        let capacity = entries.unwrap_or(DEFAULT_ENTRIES.min(fitting(DEFAULT_BYTES)));
        Self::empty(capacity.min(fitting(memory / 3)), memory / 3 * 2)
    }

    fn empty(capacity: usize, spare_memory: usize) -> Self {
        let (states, visits, costs) = Default::default();
        Self { states, visits, costs, capacity, spare_memory, hand: 0 }
    }

    /// Parts that together hold as much as `threads` such tables.
    #[cfg(feature = "parallel")]
    pub fn pooled(&self, threads: usize) -> impl Iterator<Item = Self> {
        /// More parts keep threads from waiting for each other, but each takes some memory.
        const PARTS_PER_THREAD: usize = 16;
        const LEAST_ENTRIES: usize = if cfg!(test) { 2 } else { 1 << 12 };
        let entries = self.capacity.saturating_mul(threads);
        let count = (entries / LEAST_ENTRIES).clamp(1, threads.saturating_mul(PARTS_PER_THREAD));
        (0..count).map(move |_| Self::empty(entries / count, self.spare_memory))
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// Records a visit to `state` by a path of `distance`, unless it is a duplicate.
    #[inline]
    pub(super) fn record(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: &S,
        (distance, stamp): (Distance, Stamp),
        monitor: &mut Monitor,
    ) -> Result<Visit, StopReason> {
        let key = self.states.key(puzzle, state);
        if let Some(id) = self.states.find(puzzle, state, &key) {
            let (known, when) = self.get(puzzle, id);
            if distance > known
                || distance == known && (stamp.first_of_pass..=stamp.own).contains(&when)
            {
                return Ok(Visit::Duplicate);
            }
            self.set(puzzle, id, distance, stamp);
            return Ok(Visit::Again);
        }
        match self.add(puzzle, state, &key, monitor) {
            Ok(id) => id.into_iter().for_each(|id| self.set(puzzle, id, distance, stamp)),
            Err(StopReason::Memory) => self.capacity = self.states.len(),
            Err(reason) => return Err(reason),
        }
        Ok(Visit::First)
    }

    /// The bytes that the table may take, if the states so far are far from filling them.
    pub fn ample_room(&self) -> Option<usize> {
        (self.states.len() < self.capacity / 2)
            .then(|| self.capacity.saturating_mul(size_of::<S>() + ENTRY_OVERHEAD))
    }

    /// Whether it is time to [`make_room`](Self::make_room).
    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.states.is_crowded() && self.states.len() < self.capacity
    }

    /// Grows the table if it is crowded, which may pause.
    #[inline]
    pub fn make_room(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        if self.is_crowded() {
            match self.states.make_room(puzzle, monitor) {
                Err(StopReason::Memory) => self.capacity = self.states.len(),
                grown => grown?,
            }
        }
        Ok(())
    }

    #[inline]
    fn get(&self, puzzle: &impl Puzzle, id: Id) -> (Distance, u32) {
        let (count, stamp) = self.visits[id as usize];
        let (cost, moves) = if has_unit_costs(puzzle) {
            (count.into(), 0)
        } else {
            (self.costs[id as usize], count)
        };
        (Distance { cost, moves }, stamp)
    }

    #[inline]
    fn set(&mut self, puzzle: &impl Puzzle, id: Id, distance: Distance, stamp: Stamp) {
        if has_unit_costs(puzzle) {
            self.visits[id as usize] = (distance.cost as u32, stamp.own);
        } else {
            self.visits[id as usize] = (distance.moves, stamp.own);
            self.costs[id as usize] = distance.cost;
        }
    }

    /// Finds a place for a state that is absent. If memory is short, nothing changes.
    #[inline]
    fn add(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: &S,
        key: &Key<S>,
        monitor: &mut Monitor,
    ) -> Result<Option<Id>, StopReason> {
        if self.states.len() >= self.capacity || monitor.memory_left() <= self.spare_memory {
            let Some(victim) = self.victim(puzzle) else { return Ok(None) };
            self.states.replace(puzzle, victim, state.clone(), key, monitor)?;
            return Ok(Some(victim));
        }
        metered::make_room(&mut self.visits, monitor)?;
        if !has_unit_costs(puzzle) {
            metered::make_room(&mut self.costs, monitor)?;
        }
        let id = self.states.adder().push(puzzle, state.clone(), key, monitor)?;
        self.visits.push((0, 0));
        self.costs.extend((!has_unit_costs(puzzle)).then_some(0));
        Ok(Some(id))
    }

    /// The deepest of the next few entries: it has the least search below it to save.
    fn victim(&mut self, puzzle: &impl Puzzle) -> Option<Id> {
        let len = self.states.len();
        let candidates = self.hand..len.min(self.hand + 4);
        self.hand = if candidates.end < len { candidates.end } else { 0 };
        candidates.map(|id| id as Id).max_by_key(|&id| self.get(puzzle, id).0)
    }
}

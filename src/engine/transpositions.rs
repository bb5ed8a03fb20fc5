//! The table that keeps a depth-first search from going over the same state twice.

use std::hash::Hash;

use super::pacing::Pacing;
use crate::cost::{Cost, Distance};
use crate::monitor::Monitor;
use crate::puzzle::{Puzzle, has_unit_costs};
use crate::report::StopReason;
use crate::storage::{Id, Key, StateIds, metered};

const DEFAULT_ENTRIES: usize = 1 << 22;
const DEFAULT_BYTES: usize = 256 << 20;
/// About what an entry takes besides its state.
const ENTRY_OVERHEAD: usize = 24;
/// Fewer repeats than this are not worth avoiding.
const EVIDENCE: u64 = if cfg!(test) { 40 } else { 1 << 12 };

/// How far a state is from the start by the best path yet, and the last pass that took that path.
type Visit = (Distance, u32);

/// Visits from this pass and earlier ones. It starts empty, grows to its capacity, and then
/// replaces old entries. Losing an entry costs time but never changes the answer.
pub(crate) struct Transpositions<S> {
    states: StateIds<S>,
    /// By id: the cost and the pass with unit costs, or else the moves and the pass.
    visits: Vec<(u32, u32)>,
    /// Empty with unit costs.
    costs: Vec<Cost>,
    capacity: usize,
    /// How often a state that it held had to be searched again.
    revisits: u64,
    /// How often it was asked, and how often that saved a search.
    lookups: u64,
    duplicates: u64,
    /// The table stops growing when less than this is left of the memory budget.
    spare_memory: usize,
    /// Where the search for an entry to replace goes on.
    hand: usize,
    pacing: Pacing,
}

impl<S: Clone + Eq + Hash> Transpositions<S> {
    /// A table of `entries` states at most, or of the default size. With 0 it is off.
    ///
    /// It aims for a third of the `memory` given, and leaves the rest to the path.
    pub fn new(entries: Option<usize>, memory: usize) -> Self {
        let fitting = |bytes: usize| bytes / (size_of::<S>() + ENTRY_OVERHEAD);
        let capacity = entries.unwrap_or(DEFAULT_ENTRIES.min(fitting(DEFAULT_BYTES)));
        let (states, visits, costs) = Default::default();
        let pacing = if capacity == 0 { Pacing::never() } else { Pacing::new() };
        let capacity = capacity.min(fitting(memory / 3));
        Self {
            states,
            visits,
            costs,
            capacity,
            revisits: 0,
            lookups: 0,
            duplicates: 0,
            spare_memory: memory / 3 * 2,
            hand: 0,
            pacing,
        }
    }

    /// Whether to call [`is_duplicate`](Self::is_duplicate) for a state whose estimate is `slack`
    /// below the limit.
    #[inline(always)]
    pub fn is_worth_asking(&self, slack: Cost, monitor: &Monitor) -> bool {
        self.pacing.is_worth_asking(slack, monitor.generated())
    }

    /// Records a visit, and says whether searching on from it would repeat work.
    ///
    /// That is so for a worse path than a known one, and for an equal one in the same pass. A later
    /// pass reaches further.
    #[inline]
    pub fn is_duplicate(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: &S,
        visit @ (distance, pass): Visit,
        slack: Cost,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        let key = self.states.key(puzzle, state);
        let mut is_duplicate = false;
        if let Some(id) = self.states.find(puzzle, state, &key) {
            let (known, known_pass) = self.get(puzzle, id);
            is_duplicate = distance > known || distance == known && known_pass == pass;
            if !is_duplicate {
                self.revisits += 1;
                self.set(puzzle, id, visit);
            }
        } else {
            match self.add(puzzle, state, &key, monitor) {
                Ok(id) => id.into_iter().for_each(|id| self.set(puzzle, id, visit)),
                Err(StopReason::Memory) => self.capacity = self.states.len(),
                Err(reason) => return Err(reason),
            }
        }
        self.lookups += 1;
        self.duplicates += u64::from(is_duplicate);
        self.pacing.observe(slack, monitor.generated(), is_duplicate);
        Ok(is_duplicate)
    }

    /// Whether a search that has made `expanded` expansions has spent them going over the same few
    /// states again and again.
    pub fn is_churning(&self, expanded: u64) -> bool {
        self.revisits > (2 * self.states.len() as u64).max(EVIDENCE).max(expanded / 2)
    }

    /// Whether many states are reached by several paths.
    pub fn has_many_duplicates(&self) -> bool {
        self.duplicates > (self.lookups / 5).max(EVIDENCE)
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
    fn get(&self, puzzle: &impl Puzzle, id: Id) -> Visit {
        let (count, pass) = self.visits[id as usize];
        let (cost, moves) = if has_unit_costs(puzzle) {
            (count.into(), 0)
        } else {
            (self.costs[id as usize], count)
        };
        (Distance { cost, moves }, pass)
    }

    #[inline]
    fn set(&mut self, puzzle: &impl Puzzle, id: Id, (distance, pass): Visit) {
        if has_unit_costs(puzzle) {
            self.visits[id as usize] = (distance.cost as u32, pass);
        } else {
            self.visits[id as usize] = (distance.moves, pass);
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

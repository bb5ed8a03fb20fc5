//! Dijkstra's algorithm from the goals, over keys. One real state stands for each waiting key.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::mem::{needs_drop, take};

use fxhash::FxHashMap;

use super::table::{BYTES_PER_KEY, Table};
use super::view::View;
use crate::heuristics::stable_hash::stable_hash;
use crate::model::{Cost, Puzzle, StopReason, has_unit_costs};
use crate::run::Monitor;
use crate::storage::{Id, Key, StateIds, metered};

/// The distance of a key that only a sample has had. Real ones stop short of it.
const UNREACHED: Cost = Cost::MAX;
/// So many keys are looked up together, which lets their cache misses overlap.
const BATCH: usize = 64;
/// Of so many keys, one has every state that arrives at it compared with the first.
const KEYS_PER_WITNESS: Id = 2048;
/// About what an entry of a map takes, beside its value.
const ENTRY_BYTES: usize = 64;

/// A key and its least distance yet, in one cache line. It is found by the key alone.
#[derive(Clone)]
pub(super) struct Known<K>(pub K, pub Cell<Cost>);

impl<K: Eq> Eq for Known<K> {}

impl<K: Eq> PartialEq for Known<K> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<K: Hash> Hash for Known<K> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

/// A state that is yet to be looked up, with its key and distance, and where the store has those.
type Arrival<S, K> = (S, K, Key<K>);

pub(super) struct Flood<'a, P: Puzzle, F, G, Q: Puzzle> {
    view: View<'a, P, F, G>,
    /// A store asks a puzzle about its states. This one, of keys, has nothing to say.
    keys: Q,
    known: StateIds<Q::State>,
    arrivals: Vec<Arrival<P::State, Q::State>>,
    waiting: BTreeMap<Cost, Vec<(Id, P::State)>>,
    /// The distances that have been settled, and the bound for every key that has not.
    levels: Vec<Cost>,
    beyond: Option<Cost>,
    /// The first state met with each of some keys. The keys of the samples have the lowest ids.
    witnesses: FxHashMap<Id, P::State>,
    sampled: Id,
    /// Two states that have one key, and are not alike.
    pub clash: Option<[P::State; 2]>,
}

impl<'a, P, K, F, G, Q> Flood<'a, P, F, G, Q>
where
    P: Puzzle,
    K: Clone + Eq + Hash,
    F: Fn(&P::State) -> K,
    G: Fn(&P::State, &P::State) -> bool,
    Q: Puzzle<State = Known<K>>,
{
    pub fn new(view: View<'a, P, F, G>, keys: Q) -> Self {
        let (known, arrivals, waiting, levels, witnesses, sampled, clash) = Default::default();
        let beyond = Some(0);
        Self { view, keys, known, arrivals, waiting, levels, beyond, witnesses, sampled, clash }
    }

    /// Settles every key within the monitor's cost limit.
    pub fn run(
        &mut self,
        goals: impl Iterator<Item = P::State>,
        samples: &[P::State],
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        for sample in samples {
            self.arrive(sample.clone(), UNREACHED, monitor)?;
        }
        self.enter_arrivals(monitor)?;
        self.sampled = self.known.len() as Id;
        for goal in goals {
            self.arrive(goal, 0, monitor)?;
        }
        self.enter_arrivals(monitor)?;

        // If every move costs 1, a layer has all its keys before the first is expanded.
        let lead = Cost::from(has_unit_costs(self.view.reversed) && self.view.pays.is_none());
        while let Some((distance, layer)) = self.waiting.pop_first() {
            // A puzzle that has cancelled may have left moves out.
            monitor.poll()?;
            if self.levels.last() != Some(&distance) {
                metered::push(&mut self.levels, distance, monitor)?;
            }
            self.beyond = Some(distance + lead);
            if distance + lead > monitor.cost_limit() {
                return Ok(());
            }
            monitor.prove(distance);
            self.expand(layer, distance, monitor)?;
        }
        monitor.poll().map(|()| self.beyond = None)
    }

    /// What free moves reach waits as another layer, of the same distance.
    fn expand(
        &mut self,
        mut layer: Vec<(Id, P::State)>,
        distance: Cost,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let reversed = self.view.reversed;
        for (id, state) in layer.drain(..) {
            if self.known[id].1.get() == distance {
                monitor.expand()?;
                if id < self.sampled {
                    self.compare(id, &state, monitor)?;
                }
                for (mv, before) in reversed.successors(&state) {
                    let further = distance.saturating_add(self.view.price(&state, &mv, &before)?);
                    self.arrive(before, further.min(UNREACHED - 1), monitor)?;
                }
            }
            monitor.release(reversed.heap_bytes(&state));
        }
        monitor.release(ENTRY_BYTES);
        metered::free(layer, monitor);
        self.enter_arrivals(monitor)
    }

    #[inline(always)]
    fn arrive(
        &mut self,
        state: P::State,
        distance: Cost,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        monitor.generate();
        monitor.poll_round(monitor.generated() as usize)?;
        monitor.reserve(self.view.reversed.heap_bytes(&state))?;
        let known = Known((self.view.key)(&state), Cell::new(distance));
        let place = self.known.key(&self.keys, &known);
        self.known.prefetch(&place);
        metered::push(&mut self.arrivals, (state, known, place), monitor)?;
        if self.arrivals.len() == BATCH { self.enter_arrivals(monitor) } else { Ok(()) }
    }

    #[inline(never)]
    fn enter_arrivals(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        let mut arrivals = take(&mut self.arrivals);
        arrivals.iter_mut().for_each(|(.., place)| self.known.guess(place));
        for (state, known, place) in arrivals.drain(..) {
            let (distance, heap_bytes) = (known.1.get(), self.view.reversed.heap_bytes(&state));
            let (id, is_better) = match self.known.find(&self.keys, &known, &place) {
                Some(id) => {
                    let least = &self.known[id].1;
                    (id, distance < least.replace(least.get().min(distance)))
                }
                None => {
                    // The packed table needs its room too. A key is taken to own what its state does.
                    monitor
                        .reserve(BYTES_PER_KEY + if needs_drop::<K>() { heap_bytes } else { 0 })?;
                    (
                        self.known.adder().push(&self.keys, known, &place, monitor)?,
                        distance != UNREACHED,
                    )
                }
            };
            if id % KEYS_PER_WITNESS == KEYS_PER_WITNESS - 1 || distance == UNREACHED {
                self.compare(id, &state, monitor)?;
            }
            if is_better {
                self.wait(id, state, distance, monitor)?;
            } else {
                monitor.release(heap_bytes);
            }
        }
        self.arrivals = arrivals;
        if self.known.is_crowded() { self.known.make_room(&self.keys, monitor) } else { Ok(()) }
    }

    #[inline(always)]
    fn wait(
        &mut self,
        id: Id,
        state: P::State,
        distance: Cost,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        if let Some(layer) = self.waiting.get_mut(&distance) {
            return metered::push(layer, (id, state), monitor);
        }
        monitor.reserve(ENTRY_BYTES + size_of::<(Id, P::State)>())?;
        self.waiting.insert(distance, vec![(id, state)]);
        Ok(())
    }

    /// Tests `state` against the witness for its key, or makes it that witness.
    #[cold]
    fn compare(
        &mut self,
        id: Id,
        state: &P::State,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        monitor.poll()?;
        match self.witnesses.get(&id) {
            Some(witness) if self.view.are_alike(witness, state)? => {}
            Some(witness) => {
                self.clash = Some([witness.clone(), state.clone()]);
                return Err(StopReason::FaultyPuzzle);
            }
            None => {
                let owned = self.view.reversed.heap_bytes(state);
                monitor.reserve(ENTRY_BYTES + 3 * size_of_val(state) + owned)?;
                self.witnesses.insert(id, state.clone());
            }
        }
        Ok(())
    }

    /// The table of what has been settled, however the run ended.
    pub fn pack(mut self, monitor: &mut Monitor) -> Result<Table, StopReason> {
        drop((self.waiting, self.witnesses));
        self.known.drop_index(monitor);
        monitor
            .release(BYTES_PER_KEY * self.known.len() + self.levels.capacity() * size_of::<Cost>());
        let end = self.beyond.unwrap_or(UNREACHED);
        let settled = self.known.states().iter().filter(|known| known.1.get() < end);
        let entries = settled.clone().map(|known| (stable_hash(&known.0), known.1.get()));
        Table::new(entries, settled.count(), self.levels, self.beyond, monitor)
    }
}

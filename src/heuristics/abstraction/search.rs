//! A search from the goals in order of distance, which expands one real state for each key
//! in each context.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::mem::{needs_drop, take};

use fxhash::FxHashMap;

use super::keys::{HashedKey, Keys, Level, News};
use super::table::{BYTES_PER_KEY, DistanceTable};
use super::view::AbstractView;
use crate::heuristics::stable_hash::stable_hash;
use crate::model::{Cause, Cost, Puzzle, StopReason, has_unit_costs};
use crate::run::Monitor;
use crate::storage::metered;

/// So many keys are looked up together, which lets their cache misses overlap.
const BATCH: usize = 64;
/// Of so many keys, one has every state that arrives at it compared with the first.
const KEYS_PER_WITNESS: u32 = 2048;
/// About what an entry of a map takes, beside its value.
const ENTRY_BYTES: usize = 64;

pub(super) struct BackwardSearch<'a, P: Puzzle, K, C, F, G> {
    view: AbstractView<'a, P, F, G>,
    keys: Keys<K>,
    /// Contexts are numbered as they are met.
    contexts: FxHashMap<C, u32>,
    /// How many keys there may come to be.
    expected: usize,
    /// The distances whose keys have all been found.
    levels: Vec<Cost>,
    /// The distance whose keys are being found, if any is left, and whether it has had one.
    distance: Option<Cost>,
    has_keys: bool,
    /// States at that distance: those to be looked up, and those with new keys, to be expanded.
    arrivals: Vec<(P::State, K, HashedKey)>,
    fresh: Vec<P::State>,
    /// States at greater distances, whose keys may yet be found nearer.
    waiting: BTreeMap<Cost, Vec<P::State>>,
    /// The first state met with each of some keys.
    witnesses: FxHashMap<HashedKey, P::State>,
    /// Two states that have one key, and are not alike.
    pub clash: Option<[P::State; 2]>,
    /// A loaded table to hold to the distances as they are found, for so many expansions.
    pub loaded: Option<(&'a DistanceTable, u64)>,
}

impl<'a, P, K, C, F, G> BackwardSearch<'a, P, K, C, F, G>
where
    P: Puzzle,
    K: Eq + Hash,
    C: Eq + Hash,
    F: Fn(&P::State) -> (K, C),
    G: Fn(&P::State, &P::State) -> bool,
{
    pub fn new(view: AbstractView<'a, P, F, G>, expected: usize) -> Self {
        let (keys, contexts, levels, has_keys, arrivals) = Default::default();
        let (distance, (fresh, waiting, witnesses, clash)) = (Some(0), Default::default());
        Self {
            view,
            keys,
            contexts,
            expected,
            levels,
            distance,
            has_keys,
            arrivals,
            fresh,
            waiting,
            witnesses,
            clash,
            loaded: None,
        }
    }

    /// Finds every key within the monitor's cost limit.
    pub fn run(
        &mut self,
        goals: &mut dyn Iterator<Item = P::State>,
        samples: &[P::State],
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        for sample in samples {
            let (key, context) = (self.view.key)(sample);
            let hashed =
                HashedKey { hash: stable_hash(&key), context: self.number(context, monitor)? };
            self.compare(sample, hashed, monitor)?;
        }
        for (round, goal) in goals.enumerate() {
            monitor.poll_round(round)?;
            self.arrive(goal, monitor)?;
        }
        self.look_up(monitor)?;
        if self.has_unit_costs() { self.by_layers(monitor) } else { self.by_costs(monitor) }
    }

    #[inline(always)]
    fn has_unit_costs(&self) -> bool {
        has_unit_costs(self.view.reversed) && self.view.pays.is_none()
    }

    /// Breadth-first search.
    fn by_layers(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        while self.go_on_to(self.has_keys.then_some(self.levels.len() as Cost + 1), monitor)? {
            let mut layer = take(&mut self.fresh);
            layer.drain(..).try_for_each(|state| self.expand(state, monitor))?;
            metered::free(layer, monitor);
            self.look_up(monitor)?;
        }
        Ok(())
    }

    /// Dijkstra's algorithm. Free moves are followed at once, while their keys are in the cache.
    fn by_costs(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        let mut layer = Vec::new();
        loop {
            if let Some(state) = self.fresh.pop() {
                self.expand(state, monitor)?;
            } else if let Some(state) = layer.pop() {
                monitor.release(self.view.reversed.heap_bytes(&state));
                self.arrive(state, monitor)?;
            } else if !self.arrivals.is_empty() {
                self.look_up(monitor)?;
            } else {
                metered::free(layer, monitor);
                let (distance, states) = self.waiting.pop_first().unzip();
                if !self.go_on_to(distance, monitor)? {
                    return Ok(());
                }
                monitor.release(ENTRY_BYTES);
                layer = states.unwrap_or_default();
            }
        }
    }

    /// Settles the keys of one distance, and says whether to look for those of the `next`.
    fn go_on_to(&mut self, next: Option<Cost>, monitor: &mut Monitor) -> Result<bool, StopReason> {
        monitor.confirm()?;
        if let Some(distance) = self.distance.filter(|_| take(&mut self.has_keys)) {
            metered::push(&mut self.levels, distance, monitor)?;
            monitor.prove(distance);
        }
        self.distance = next;
        Ok(next.is_some_and(|next| next <= monitor.cost_limit()))
    }

    #[inline(always)]
    fn expand(&mut self, state: P::State, monitor: &mut Monitor) -> Result<(), StopReason> {
        monitor.expand()?;
        let (reversed, distance) = (self.view.reversed, self.distance.unwrap_or(0));
        for (mv, before) in reversed.successors(&state) {
            monitor.generate();
            monitor.poll_round(monitor.generated() as usize)?;
            let price = self.view.price(&state, &mv, &before);
            let further = distance.saturating_add(price.map_err(|cause| monitor.blame(cause))?);
            if self.has_unit_costs() || further == distance {
                self.arrive(before, monitor)?;
            } else {
                self.wait(before, further, monitor)?;
            }
        }
        monitor.release(reversed.heap_bytes(&state));
        Ok(())
    }

    #[inline(always)]
    fn wait(
        &mut self,
        state: P::State,
        distance: Cost,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        monitor.reserve(self.view.reversed.heap_bytes(&state))?;
        if let Some(layer) = self.waiting.get_mut(&distance) {
            return metered::push(layer, state, monitor);
        }
        monitor.reserve(ENTRY_BYTES + size_of::<P::State>())?;
        self.waiting.insert(distance, vec![state]);
        Ok(())
    }

    #[inline(always)]
    fn arrive(&mut self, state: P::State, monitor: &mut Monitor) -> Result<(), StopReason> {
        monitor.reserve(self.view.reversed.heap_bytes(&state))?;
        let (key, context) = (self.view.key)(&state);
        let hashed = HashedKey { hash: 0, context: self.number(context, monitor)? };
        metered::push(&mut self.arrivals, (state, key, hashed), monitor)?;
        if self.arrivals.len() == BATCH { self.look_up(monitor) } else { Ok(()) }
    }

    #[inline(always)]
    fn number(&mut self, context: C, monitor: &mut Monitor) -> Result<u32, StopReason> {
        if size_of::<C>() == 0 {
            return Ok(0);
        }
        if let Some(&number) = self.contexts.get(&context) {
            return Ok(number);
        }
        let number = self.contexts.len().try_into().or(Err(StopReason::Memory))?;
        monitor.reserve(3 * size_of::<(C, u32)>())?;
        self.contexts.insert(context, number);
        Ok(number)
    }

    /// Enters the keys of the arrivals, and keeps the states of those that are new.
    #[inline(never)]
    fn look_up(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        let mut arrivals = take(&mut self.arrivals);
        self.keys.make_room(arrivals.len(), self.expected, monitor)?;
        for (_, key, hashed) in &mut arrivals {
            hashed.hash = stable_hash(key);
            self.keys.prefetch(*hashed);
        }
        for (state, key, hashed) in arrivals.drain(..) {
            let heap_bytes = self.view.reversed.heap_bytes(&state);
            let news = self.keys.meet(key, hashed, self.levels.len() as Level);
            // Choosing the witnesses by hash tests the same keys on every arrival, at a small fixed
            // rate.
            if hashed.hash as u32 <= u32::MAX / KEYS_PER_WITNESS
                || news != News::Nothing && self.witnesses.contains_key(&hashed)
            {
                self.compare(&state, hashed, monitor)?;
            }
            if let Some((table, most_expanded)) = self.loaded {
                if table.get(hashed.hash).is_none_or(|bound| Some(bound) > self.distance) {
                    return Err(monitor.blame(Cause::HighBound));
                } else if monitor.expanded() > most_expanded {
                    return Err(StopReason::Nodes);
                }
            }
            if news == News::Entry {
                // The packed table needs room too. A key is taken to own as much as its state.
                monitor.reserve(BYTES_PER_KEY + if needs_drop::<K>() { heap_bytes } else { 0 })?;
                self.has_keys = true;
            }
            match news {
                News::Nothing => monitor.release(heap_bytes),
                _ => metered::push(&mut self.fresh, state, monitor)?,
            }
        }
        self.arrivals = arrivals;
        Ok(())
    }

    /// Tests `state` against the witness for its key, or makes it that witness.
    #[cold]
    fn compare(
        &mut self,
        state: &P::State,
        hashed: HashedKey,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        monitor.poll()?;
        match self.witnesses.get(&hashed) {
            Some(witness) if (self.view.key)(witness) != (self.view.key)(state) => {}
            Some(witness)
                if self.view.are_alike(witness, state).map_err(|cause| monitor.blame(cause))? => {}
            Some(witness) => {
                self.clash = Some([witness.clone(), state.clone()]);
                return Err(StopReason::FaultyPuzzle);
            }
            None => {
                let owned = self.view.reversed.heap_bytes(state);
                monitor.reserve(3 * size_of::<(HashedKey, P::State)>() + owned)?;
                self.witnesses.insert(hashed, state.clone());
            }
        }
        Ok(())
    }

    pub fn key_count(&self) -> usize {
        self.keys.len()
    }

    /// The table of what has been settled, however the run ended. Only a cancellation does not wait
    /// for a large one.
    pub fn pack(self, monitor: &mut Monitor) -> Result<DistanceTable, StopReason> {
        self.keys.heed_cancellation(0, monitor)?;
        drop((self.fresh, self.waiting, self.witnesses));
        let levels = self.levels.len();
        // A distance that was cut short lacks some keys, so all of its keys read as beyond the
        // table.
        let settled = self.keys.iter().filter(|&(_, level)| (level as usize) < levels);
        let len = settled.clone().count();
        monitor.release(DistanceTable::bytes_for(len));
        let entries = settled.map(|(key, level)| (stable_hash(key), level));
        DistanceTable::new(entries, len, self.levels, self.distance, monitor)
    }
}

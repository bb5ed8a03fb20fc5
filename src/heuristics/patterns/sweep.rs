//! Fills a table with no queue, for patterns that can turn an index back into a state.
//!
//! This is Dial's algorithm with a bitset for each bucket. A layer is swept in order of index, in
//! chunks that the threads share out. A state may wait in several layers, and counts in the first.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, AtomicUsize};

use super::filling::{BuildError, STATES_PER_POLL, Watched, checked, further};
use super::table::{FARTHEST, Pattern};
use crate::model::{Cause, StopReason, has_unit_costs};
use crate::run::Monitor;
use crate::run::threads::{self, GoOn};
use crate::storage::metered;

const LAYERS: usize = FARTHEST as usize + 1;
const CHUNK_WORDS: usize = 256;
const CHUNK_STATES: usize = 64 * CHUNK_WORDS;

/// What a sweep with unit costs allocates: the closed set and two layers.
pub(super) fn working_bytes(states: usize) -> usize {
    8 * states.div_ceil(64) + 2 * Layer::bytes(states)
}

pub(super) fn fill<A: Pattern + Sync>(
    pattern: &A,
    goals: impl IntoIterator<Item = A::State>,
    states: usize,
    entries: &[AtomicU8],
    threads: usize,
    monitor: &mut Monitor,
) -> Result<(), BuildError> {
    let mut closed: Vec<u64> = metered::zeroed(states.div_ceil(64), monitor)?;
    let mut sweep = BitSweep {
        pattern,
        states,
        watched: Watched::new(states, usize::MAX),
        entries,
        layers: [const { OnceLock::new() }; LAYERS],
        affordable_layers: monitor.memory_left() / Layer::bytes(states).max(1),
        unreported: Unreported::default(),
    };
    for (round, goal) in goals.into_iter().enumerate() {
        monitor.poll_round(round)?;
        sweep.layer(0)?.insert(sweep.own_index(&goal)?);
    }
    for distance in 0..=FARTHEST {
        // Free moves add to the layer while it is being emptied.
        while sweep.pass(distance, &mut closed, threads, monitor)? {}
        sweep.recycle(distance);
    }
    Ok(())
}

/// The states that wait at one distance.
struct Layer {
    words: Vec<AtomicU64>,
    /// Which chunks have states, so that a thin layer is quick to sweep.
    is_occupied: Vec<AtomicBool>,
}

impl Layer {
    fn bytes(states: usize) -> usize {
        8 * states.div_ceil(64) + states.div_ceil(CHUNK_STATES)
    }

    #[inline]
    fn new(states: usize) -> Option<Self> {
        // Any thread may get here, so the calling one counts the bytes later.
        let monitor = &mut Monitor::unlimited();
        let words = metered::filled(states.div_ceil(64), AtomicU64::default, monitor).ok()?;
        let chunks = states.div_ceil(CHUNK_STATES);
        Some(Self {
            words,
            is_occupied: metered::filled(chunks, AtomicBool::default, monitor).ok()?,
        })
    }

    #[inline]
    fn insert(&self, index: usize) {
        self.words[index / 64].fetch_or(1 << (index % 64), Relaxed);
        // Reading first lets the threads share the cache line.
        let is_occupied = &self.is_occupied[index / CHUNK_STATES];
        if !is_occupied.load(Relaxed) {
            is_occupied.store(true, Relaxed);
        }
    }

    /// Empties a chunk. Returns those of its states that were not yet `closed`, and closes them.
    #[inline]
    fn drain(&self, chunk: usize, closed: &mut [u64]) -> Vec<usize> {
        let mut indexes = Vec::new();
        for (at, closed) in (chunk * CHUNK_WORDS..).zip(closed) {
            if self.words[at].load(Relaxed) != 0 {
                let mut open = self.words[at].swap(0, Relaxed) & !*closed;
                *closed |= open;
                while open != 0 {
                    indexes.push(64 * at + open.trailing_zeros() as usize);
                    open &= open - 1;
                }
            }
        }
        indexes
    }
}

/// The threads' work, until the calling thread tells the monitor of it.
#[derive(Default)]
struct Unreported {
    expanded: AtomicUsize,
    /// Every layer that has been allocated, and how many of those the monitor knows of.
    layers: AtomicUsize,
    reported_layers: AtomicUsize,
}

struct BitSweep<'a, A> {
    pattern: &'a A,
    states: usize,
    watched: Watched,
    entries: &'a [AtomicU8],
    /// By distance. One is allocated when a move first leads there; `None` if that failed.
    layers: [OnceLock<Option<Layer>>; LAYERS],
    affordable_layers: usize,
    unreported: Unreported,
}

impl<A: Pattern + Sync> BitSweep<'_, A> {
    #[inline]
    fn layer(&self, distance: u8) -> Result<&Layer, StopReason> {
        let allocate = || {
            let is_affordable =
                self.unreported.layers.fetch_add(1, Relaxed) < self.affordable_layers;
            is_affordable.then(|| Layer::new(self.states))?
        };
        self.layers[usize::from(distance)].get_or_init(allocate).as_ref().ok_or(StopReason::Memory)
    }

    /// Hands an emptied layer on to the nearest distance that has none.
    fn recycle(&mut self, distance: u8) {
        if let [emptied, later @ ..] = &mut self.layers[usize::from(distance)..]
            && let Some(vacant) = later.iter_mut().find(|layer| layer.get().is_none())
        {
            std::mem::swap(emptied, vacant);
        }
    }

    /// Expands the states that wait at `distance`, and says whether there were any.
    fn pass(
        &self,
        distance: u8,
        closed: &mut [u64],
        threads: usize,
        monitor: &mut Monitor,
    ) -> Result<bool, BuildError> {
        let Some(Some(layer)) = self.layers[usize::from(distance)].get() else { return Ok(false) };
        let chunks = closed.chunks_mut(CHUNK_WORDS).enumerate();
        // Marks are cleared before any thread starts, so one that a free move sets is never lost.
        let occupied =
            Vec::from_iter(chunks.filter(|&(at, _)| layer.is_occupied[at].swap(false, Relaxed)));
        if occupied.is_empty() {
            return Ok(false);
        }
        let mut watch = || Ok(self.report(distance, monitor)?);
        threads::for_each(occupied.into_iter(), threads, &mut watch, |(chunk, closed), go_on| {
            self.expand(layer.drain(chunk, closed), distance, go_on)
        })?;
        watch().map(|()| true)
    }

    fn report(&self, distance: u8, monitor: &mut Monitor) -> Result<(), StopReason> {
        let Unreported { expanded, layers, reported_layers } = &self.unreported;
        if expanded.load(Relaxed) > 0 {
            monitor.prove(distance.into());
            for _ in 0..expanded.swap(0, Relaxed) {
                monitor.generate();
                monitor.expand()?;
            }
        }
        while reported_layers.load(Relaxed) < layers.load(Relaxed) {
            reported_layers.fetch_add(1, Relaxed);
            monitor.reserve(Layer::bytes(self.states))?;
        }
        monitor.poll()
    }

    /// The index of `state`, unless that stands for another.
    fn own_index(&self, state: &A::State) -> Result<usize, BuildError> {
        let index = checked(self.pattern.dense_index(state), self.states)?;
        match self.pattern.state_at(index).ok_or(BuildError::Missing("state_at"))? {
            owner if owner == *state => Ok(index),
            owner if checked(self.pattern.dense_index(&owner), self.states)? == index => {
                Err(BuildError::IndexCollision { index })
            }
            _ => Err(Cause::FalseStateAt.into()),
        }
    }

    /// This lists them again, since the sweep itself may never work out more than their indexes.
    #[inline(never)]
    fn verify_predecessors(&self, index: usize) -> Result<(), BuildError> {
        let state = self.pattern.state_at(index).ok_or(BuildError::Missing("state_at"))?;
        let mut predecessors = self.pattern.predecessors(&state).into_iter().flatten();
        predecessors.try_for_each(|(_, before)| self.own_index(&before).map(drop))
    }

    /// Enters the states with these `indexes` at `distance`, and has their predecessors wait.
    fn expand(&self, indexes: Vec<usize>, distance: u8, go_on: GoOn) -> Result<(), BuildError> {
        let pattern = self.pattern;
        self.unreported.expanded.fetch_add(indexes.len(), Relaxed);
        let one_further = further(distance, 1)?;
        let next = has_unit_costs(pattern).then(|| self.layer(one_further)).transpose()?;
        let mut keys = Vec::with_capacity(indexes.len());
        for batch in indexes.chunks(STATES_PER_POLL).take_while(|_| go_on()) {
            for &index in batch {
                let state = pattern.state_at(index).ok_or(BuildError::Missing("state_at"))?;
                if checked(pattern.dense_index(&state), self.states)? != index {
                    return Err(Cause::FalseStateAt.into());
                }
                keys.push(checked(pattern.key(&state), self.entries.len())?);
                let predecessors = pattern.predecessors(&state);
                for (mv, before) in predecessors.ok_or(BuildError::Missing("predecessors"))? {
                    let layer = match next {
                        Some(next) => next,
                        None => {
                            self.layer(further(distance, pattern.cost(&before, &mv, &state))?)?
                        }
                    };
                    layer.insert(checked(pattern.dense_index(&before), self.states)?);
                }
            }
        }
        let watched = indexes.iter().filter(|&&index| self.watched.block_of(index).is_some());
        watched.take_while(|_| go_on()).try_for_each(|&index| self.verify_predecessors(index))?;
        // A loop of its own lets the cache misses overlap. Threads that race write the same value.
        for entry in keys.into_iter().map(|key| &self.entries[key]) {
            entry.store(entry.load(Relaxed).min(distance), Relaxed);
        }
        Ok(())
    }
}

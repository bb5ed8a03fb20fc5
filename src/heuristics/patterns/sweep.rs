//! Fills a table with no queue, for patterns that can turn an index back into a state.
//!
//! This is Dial's algorithm with a [`BitLayer`] for each bucket.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicUsize};

use super::filling::{BuildError, STATES_PER_POLL, Watched, checked, further};
use super::table::{FARTHEST, Pattern};
use crate::model::{Cause, StopReason, has_unit_costs};
use crate::run::Monitor;
use crate::run::threads::{self, GoOn};
use crate::storage::{BitLayer, metered};

const LAYERS: usize = FARTHEST as usize + 1;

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
        affordable_layers: monitor.memory_left() / BitLayer::bytes(states).max(1),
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
    layers: [OnceLock<Option<BitLayer>>; LAYERS],
    affordable_layers: usize,
    unreported: Unreported,
}

impl<A: Pattern + Sync> BitSweep<'_, A> {
    #[inline]
    fn layer(&self, distance: u8) -> Result<&BitLayer, StopReason> {
        let allocate = || {
            let is_affordable =
                self.unreported.layers.fetch_add(1, Relaxed) < self.affordable_layers;
            // Any thread may get here, so the calling one counts the bytes later.
            is_affordable.then(|| BitLayer::new(self.states, &mut Monitor::unlimited()).ok())?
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
        let occupied = layer.take_chunks(closed);
        if occupied.is_empty() {
            return Ok(false);
        }
        let mut watch = || Ok(self.report(distance, monitor)?);
        threads::for_each(occupied.into_iter(), threads, &mut watch, |chunk, go_on| {
            self.expand(chunk.drain(), distance, go_on)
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
            monitor.reserve(BitLayer::bytes(self.states))?;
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

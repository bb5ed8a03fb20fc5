//! Fills a table by Dijkstra's algorithm, with a list of waiting states for each distance.

use std::sync::atomic::{AtomicU8, AtomicU32, Ordering::Relaxed};

use super::filling::{BuildError, STATES_PER_POLL, Watched, checked, further, unreached};
use super::table::{FARTHEST, Pattern};
use crate::model::has_unit_costs;
use crate::run::Monitor;
use crate::run::threads::{self, GoOn};
use crate::storage::{hash, metered};

/// Fewer states than this are not worth starting a thread for.
const MIN_SHARE: usize = 512;
const MAX_SHARE: usize = 1 << 14;
/// What a slice of states finds is counted only afterwards, so a slice is small beside the budget.
const BUDGET_PER_SLICE: usize = 256;

pub(super) fn fill<A: Pattern<State: Send + Sync> + Sync>(
    pattern: &A,
    goals: impl IntoIterator<Item = A::State>,
    states: usize,
    by_key: &[AtomicU8],
    threads: usize,
    monitor: &mut Monitor,
) -> Result<(), BuildError> {
    let by_state = unreached(states, monitor)?;
    let watched = Watched::new(states, monitor.memory_left() / BUDGET_PER_SLICE);
    let owners = metered::filled(watched.blocks, AtomicU32::default, monitor)?;
    let distances = Distances { pattern, by_state, by_key, watched, owners };
    let mut waiting: Vec<Vec<A::State>> = (0..=FARTHEST).map(|_| Vec::new()).collect();
    for (round, goal) in goals.into_iter().enumerate() {
        monitor.poll_round(round)?;
        if distances.improve(&goal, 0)? {
            monitor.reserve(pattern.heap_bytes(&goal))?;
            metered::push(&mut waiting[0], goal, monitor)?;
        }
    }

    for distance in 0..=FARTHEST {
        let layer = usize::from(distance);
        // Free moves add to the layer while it is being emptied.
        while let Some(last) = waiting[layer].last() {
            monitor.prove(distance.into());
            let state_bytes = size_of_val(last).saturating_add(pattern.heap_bytes(last)).max(1);
            let affordable = monitor.memory_left() / BUDGET_PER_SLICE / state_bytes;
            let slice_len = affordable.clamp(1, MAX_SHARE.saturating_mul(threads));
            let kept = waiting[layer].len().saturating_sub(slice_len);
            let slice = &waiting[layer][kept..];
            for state in slice {
                monitor.expand()?;
                monitor.release(pattern.heap_bytes(state));
            }
            let batches = distances.relax_in_parallel(slice, distance, threads, monitor)?;
            waiting[layer].truncate(kept);
            for (further, state) in batches.into_iter().flatten() {
                monitor.generate();
                monitor.reserve(pattern.heap_bytes(&state))?;
                metered::push(&mut waiting[usize::from(further)], state, monitor)?;
            }
        }
        metered::free(std::mem::take(&mut waiting[layer]), monitor);
    }
    Ok(())
}

/// States whose distance has improved, each with the new one.
type Improved<S> = Vec<(u8, S)>;

/// The best distances yet. They only ever fall, so threads need agree on no order.
struct Distances<'a, A> {
    pattern: &'a A,
    by_state: Vec<AtomicU8>,
    by_key: &'a [AtomicU8],
    watched: Watched,
    /// For each watched index, the hash of its state, or 0 until one comes.
    owners: Vec<AtomicU32>,
}

impl<A: Pattern<State: Send + Sync> + Sync> Distances<'_, A> {
    #[inline]
    fn of(&self, state: &A::State) -> Result<&AtomicU8, BuildError> {
        let index = checked(self.pattern.dense_index(state), self.by_state.len())?;
        if let Some(owner) = self.watched.block_of(index).and_then(|block| self.owners.get(block)) {
            let hash = hash(state).max(1);
            if owner.load(Relaxed) != hash && ![0, hash].contains(&owner.swap(hash, Relaxed)) {
                return Err(BuildError::IndexCollision { index });
            }
        }
        Ok(&self.by_state[index])
    }

    /// Lowers the distance of `state` to `distance`, and says whether that was an improvement.
    #[inline]
    fn improve(&self, state: &A::State, distance: u8) -> Result<bool, BuildError> {
        // Reading first spares most of the locked writes.
        let lower = |cell: &AtomicU8| {
            distance < cell.load(Relaxed) && distance < cell.fetch_min(distance, Relaxed)
        };
        let is_better = lower(self.of(state)?);
        if is_better {
            lower(&self.by_key[checked(self.pattern.key(state), self.by_key.len())?]);
        }
        Ok(is_better)
    }

    /// Improves the predecessors of `states`, which lie at `distance`.
    fn relax(
        &self,
        states: &[A::State],
        distance: u8,
        go_on: GoOn,
    ) -> Result<Improved<A::State>, BuildError> {
        let mut improved = Vec::new();
        for state in states.chunks(STATES_PER_POLL).take_while(|_| go_on()).flatten() {
            // A state waits once for each improvement, and only its nearest entry counts.
            if !has_unit_costs(self.pattern) && self.of(state)?.load(Relaxed) < distance {
                continue;
            }
            let predecessors = self.pattern.predecessors(state);
            for (mv, before) in predecessors.ok_or(BuildError::Missing("predecessors"))? {
                let further = further(distance, self.pattern.cost(&before, &mv, state))?;
                if self.improve(&before, further)? {
                    improved.push((further, before));
                }
            }
        }
        Ok(improved)
    }

    fn relax_in_parallel(
        &self,
        states: &[A::State],
        distance: u8,
        threads: usize,
        monitor: &mut Monitor,
    ) -> Result<Vec<Improved<A::State>>, BuildError> {
        let shares = states.chunks(states.len().div_ceil(threads).max(MIN_SHARE));
        let mut batches: Vec<_> = shares.clone().map(|_| Vec::new()).collect();
        let watch = || Ok(monitor.poll()?);
        threads::for_each(shares.zip(&mut batches), threads, watch, |(share, batch), go_on| {
            self.relax(share, distance, go_on).map(|improved| *batch = improved)
        })?;
        Ok(batches)
    }
}

//! In a large search every lookup misses the cache. Made in batches, the misses overlap.

use std::hash::Hash;
use std::mem::needs_drop;

use super::{BreadthFirst, Found, Waiting, trace_expansion};
use crate::model::{Over, StopReason};
use crate::run::{Monitor, Stepped};
use crate::storage::{metered, prefetch};

/// How many successors wait to be looked up.
pub(super) const BATCH: usize = 192;
/// The most parents that are expanded together.
const GROUP: usize = 64;

impl<S: Clone + Eq + Hash, M: Clone, const IDS: bool> BreadthFirst<S, M, IDS> {
    #[inline(always)]
    pub(super) fn is_batched(&self, monitor: &Monitor) -> bool {
        self.states.len() > monitor.tunings().breadth_first_batches_from
            && self.frontier.end - self.next >= monitor.tunings().least_group
    }

    /// Expands at most `allowed` states, with the same result as one by one.
    #[inline(never)]
    pub(super) fn expand_group(
        &mut self,
        puzzle: &impl Over<S, M>,
        allowed: u64,
        monitor: &mut Monitor,
    ) -> Stepped<Found<S>> {
        let waiting = &self.states.states()[self.next as usize..self.frontier.end as usize];
        let mut group = metered::with_capacity(GROUP, monitor)?;
        group.extend(waiting.iter().take(allowed.min(GROUP as u64) as usize).cloned());
        let lists = group.iter().map(|parent| puzzle.successors(parent));
        let found = self.enqueue_at_once(puzzle, lists, monitor)?;
        metered::free(group, monitor);
        self.store_batch(puzzle, monitor)?;
        Ok(found)
    }

    /// Asks for all the lists before it looks at any, so that whatever the puzzle has to fetch
    /// from memory is fetched for all of them at once.
    #[inline(always)]
    fn enqueue_at_once<List: IntoIterator<Item = (M, S)>>(
        &mut self,
        puzzle: &impl Over<S, M>,
        lists: impl Iterator<Item = List>,
        monitor: &mut Monitor,
    ) -> Stepped<Found<S>> {
        // A list that is large or owns memory is best used up while it is in the cache.
        if const { size_of::<List>() > 256 || needs_drop::<List>() } {
            self.enqueue(puzzle, lists, monitor)
        } else {
            let mut held = metered::with_capacity(GROUP, monitor)?;
            held.extend(lists);
            let found = self.enqueue(puzzle, held.drain(..), monitor);
            metered::free(held, monitor);
            found
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enqueue(
        &mut self,
        puzzle: &impl Over<S, M>,
        lists: impl Iterator<Item: IntoIterator<Item = (M, S)>>,
        monitor: &mut Monitor,
    ) -> Stepped<Found<S>> {
        for successors in lists {
            let (parent, before) = self.take_next();
            let back = before.map(|id| self.states[id].clone());
            // Parents come in order, but among so many misses the processor does not see that.
            prefetch(self.states.states(), before.unwrap_or(0) as usize + GROUP / 2);
            monitor.count_expanded();
            trace_expansion(puzzle, &self.states[parent], self.depth);
            for (_, state) in successors {
                if back.as_ref() == Some(&state) {
                    continue;
                }
                monitor.generate();
                if self.purpose.ends_at(puzzle, &state) {
                    return Ok(Some(Found { parent, state }));
                }
                let key = self.states.key(puzzle, &state);
                self.states.prefetch(&key);
                metered::push(&mut self.batch, (parent, state, key), monitor)?;
                if self.batch.len() >= BATCH {
                    self.store_batch(puzzle, monitor)?;
                }
            }
        }
        Ok(None)
    }

    #[inline(never)]
    fn store_batch(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        // The slots have arrived by now. A loop of its own asks for the states that they point to.
        self.batch.iter_mut().for_each(|(_, _, key)| self.states.guess(key));
        let mut batch = std::mem::take(&mut self.batch);
        for (parent, state, key) in batch.drain(..) {
            if !self.states.contains(puzzle, &state, &key) && self.bounds.admit(puzzle, &state) {
                self.store(puzzle, (parent, state, key), monitor)?;
            }
        }
        self.batch = batch;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn store(
        &mut self,
        puzzle: &impl Over<S, M>,
        (parent, state, key): Waiting<S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        self.states.adder().push(puzzle, state, &key, monitor)?;
        self.parents.as_mut().map_or(Ok(()), |parents| parents.push(parent, monitor))
    }
}

//! In a large search every lookup misses the cache. So a group of states is expanded at once, and
//! their successors are looked up as a [`Batch`].

use std::hash::Hash;
use std::mem::needs_drop;

use super::{BreadthFirst, Found, trace_expansion};
use crate::model::{Over, StopReason};
use crate::run::{Monitor, Stepped};
use crate::storage::{Batch, Id, Key, metered, prefetch};

/// The most parents that are expanded together.
const GROUP: usize = 128;

/// A copy of a state that is to be expanded and, if paths are kept, of the state before it.
struct Parent<S> {
    id: Id,
    state: S,
    back: Option<S>,
}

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
        let group = self.take_group(allowed, monitor)?;
        let lists = group.iter().map(|parent| puzzle.successors(&parent.state));
        let found = self.enqueue_at_once(puzzle, &group, lists, monitor)?;
        metered::free(group, monitor);
        Ok(found)
    }

    /// The next states of the frontier, `most` of them or fewer.
    #[inline(always)]
    fn take_group(
        &mut self,
        most: u64,
        monitor: &mut Monitor,
    ) -> Result<Vec<Parent<S>>, StopReason> {
        let count = most.min(GROUP as u64).min((self.frontier.end - self.next).into()) as Id;
        let mut group = metered::with_capacity(count as usize, monitor)?;
        let (states, mut cursor) = (self.states.states(), self.cursor);
        for id in self.next..self.next + count {
            let before =
                self.parents.as_ref().map(|parents| parents.read(id, &mut cursor) as usize);
            // Parents come in order, but among so many misses the processor does not see that.
            prefetch(states, before.unwrap_or(0) + GROUP / 2);
            let back = before.map(|before| states[before].clone());
            group.push(Parent { id, state: states[id as usize].clone(), back });
        }
        (self.next, self.cursor) = (self.next + count, cursor);
        Ok(group)
    }

    /// Asks for all the lists before it looks at any, so that whatever the puzzle has to fetch
    /// from memory is fetched for all of them at once.
    #[inline(always)]
    fn enqueue_at_once<List: IntoIterator<Item = (M, S)>>(
        &mut self,
        puzzle: &impl Over<S, M>,
        group: &[Parent<S>],
        lists: impl Iterator<Item = List>,
        monitor: &mut Monitor,
    ) -> Stepped<Found<S>> {
        // A list that is large or owns memory is best used up while it is in the cache.
        if const { size_of::<List>() > 256 || needs_drop::<List>() } {
            self.enqueue(puzzle, group, lists, monitor)
        } else {
            let mut held = metered::with_capacity(group.len(), monitor)?;
            held.extend(lists);
            let found = self.enqueue(puzzle, group, held.drain(..), monitor);
            metered::free(held, monitor);
            found
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enqueue(
        &mut self,
        puzzle: &impl Over<S, M>,
        group: &[Parent<S>],
        lists: impl Iterator<Item: IntoIterator<Item = (M, S)>>,
        monitor: &mut Monitor,
    ) -> Stepped<Found<S>> {
        let (mut batch, purpose, mut found) = (std::mem::take(&mut self.batch), self.purpose, None);
        'group: for (parent, successors) in group.iter().zip(lists) {
            monitor.count_expanded();
            trace_expansion(puzzle, &parent.state, self.depth);
            for (_, state) in successors {
                let is_back = parent.back.as_ref() == Some(&state);
                if purpose.ends_at(puzzle, &state) && !is_back {
                    monitor.generate();
                    found = Some(Found { parent: parent.id, state });
                    break 'group;
                }
                while batch.is_full() {
                    batch = self.store_batch(puzzle, batch, monitor)?;
                }
                batch.push_if(!is_back, parent.id, state);
            }
        }
        self.batch = self.store_batch(puzzle, batch, monitor)?;
        Ok(found)
    }

    /// Gives the batch back empty. A reference to it would keep its length out of the registers.
    #[inline(never)]
    fn store_batch(
        &mut self,
        puzzle: &impl Over<S, M>,
        mut batch: Batch<S>,
        monitor: &mut Monitor,
    ) -> Result<Batch<S>, StopReason> {
        monitor.ledger.stats.generated += batch.len() as u64;
        for (parent, state, key) in batch.sift(puzzle, &self.states, monitor)? {
            self.store(puzzle, parent, state, key, monitor)?;
        }
        batch.clear(monitor).map(|()| batch)
    }

    /// Adds `state`, unless it is stored or a dead end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn store(
        &mut self,
        puzzle: &impl Over<S, M>,
        parent: Id,
        state: S,
        key: &Key<S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        if self.states.find(puzzle, &state, key).is_none() && self.bounds.admit(puzzle, &state) {
            self.states.adder().push(puzzle, state, key, monitor)?;
            self.parents.as_mut().map_or(Ok(()), |parents| parents.push(parent, monitor))?;
        }
        Ok(())
    }
}

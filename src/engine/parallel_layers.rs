//! Breadth-first layers on several threads.
//!
//! The threads expand parts of the frontier against the store as it stands, which removes most
//! duplicates. One thread then adds what is left, in order, so the result is that of one thread.

use std::hash::Hash;
use std::ops::Range;

use super::breadth_first::{BATCH, BreadthFirst, Filter, Found, Waiting};
use crate::model::{Over, StopReason};
use crate::run::{Monitor, Worker};
use crate::storage::{Id, StateSet, is_light, metered};

/// How many parents the threads share at a time, at least and at most. Fewer would not repay
/// starting them, and more would let more duplicates through.
const ROUND: [u64; 2] = if cfg!(test) { [2, 5] } else { [1 << 11, 1 << 15] };
/// How many places a part has for remembering its successors.
const RECENT: usize = 1 << 13;

struct Part<S> {
    parents: Range<Id>,
    /// Successors that the store lacks.
    unseen: Vec<Waiting<S>>,
    found: Option<Found<S>>,
    expanded: u64,
    generated: u64,
}

impl<S: Clone + Eq + Hash + Send + Sync, M: Clone> BreadthFirst<S, M> {
    pub fn is_worth_threads(&self) -> bool {
        self.frontier.len() as u64 >= ROUND[0]
    }

    /// As [`advance`](Self::advance).
    pub fn advance_on(
        &mut self,
        threads: usize,
        puzzle: &(impl Over<S, M> + Sync),
        is_wanted: impl Fn(&S) -> bool + Sync,
        monitor: &mut Monitor,
    ) -> Result<Option<Found<S>>, StopReason> {
        let mut has_room = threads > 1;
        while self.next < self.frontier.end {
            let count =
                u64::from(self.frontier.end - self.next).min(monitor.nodes_left()).min(ROUND[1]);
            let found = if has_room && count >= ROUND[0] {
                if self.states.is_crowded() {
                    self.states.make_room(puzzle, monitor)?;
                }
                let mut parts = split(self.next..self.next + count as Id, threads);
                let expand = |part: &mut Part<S>, monitor: &mut Monitor| {
                    part.expand(puzzle, &self.states, &is_wanted, monitor)
                };
                let expanded = monitor
                    .off_the_record(|monitor| monitor.share(&mut parts, threads, u64::MAX, expand));
                // One thread needs less memory, and nothing has changed yet.
                has_room = expanded != Err(StopReason::Memory);
                let parts: Vec<_> = parts.into_iter().map(|part| part.release(monitor)).collect();
                if !has_room {
                    continue;
                }
                expanded?;
                self.gather(puzzle, parts, monitor)?
            } else {
                self.expand_some(
                    puzzle,
                    &mut Filter { is_wanted: &is_wanted, admits: |_: &S| true },
                    monitor,
                )?
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        self.close_layer();
        Ok(None)
    }

    fn gather(
        &mut self,
        puzzle: &impl Over<S, M>,
        parts: Vec<Part<S>>,
        monitor: &mut Monitor,
    ) -> Result<Option<Found<S>>, StopReason> {
        for Part { parents, unseen, found, expanded, generated } in parts {
            monitor.ledger.stats.expanded += expanded;
            monitor.ledger.stats.generated += generated;
            if found.is_some() {
                return Ok(found);
            }
            let mut unseen = unseen.into_iter();
            while let Some((parent, state, key)) = unseen.next() {
                if let Some((_, _, soon)) = unseen.as_slice().get(16) {
                    self.states.prefetch(soon);
                }
                if self.states.find(puzzle, &state, &key).is_none() {
                    self.store(puzzle, (parent, state, key), monitor)?;
                }
            }
            self.next = parents.end;
        }
        Ok(None)
    }
}

/// The parts shrink, so that the threads finish together.
fn split<S>(mut rest: Range<Id>, threads: usize) -> Vec<Worker<Part<S>>> {
    let least = rest.len().div_ceil(threads.saturating_mul(64));
    let next_part = || {
        let size = (rest.len() / threads.saturating_mul(2)).max(least).min(rest.len());
        let parents = rest.start..rest.start + size as Id;
        rest.start = parents.end;
        let part = Part { parents, unseen: Vec::new(), found: None, expanded: 0, generated: 0 };
        (size > 0).then(|| Worker::new(part))
    };
    std::iter::from_fn(next_part).collect()
}

impl<S: Clone + Eq + Hash> Part<S> {
    fn expand<M>(
        &mut self,
        puzzle: &impl Over<S, M>,
        states: &StateSet<S>,
        is_wanted: impl Fn(&S) -> bool,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let (mut batch, mut generated) = (Vec::new(), 0);
        // Twins tend to have neighbouring parents. Dropping them here spares the one thread.
        let mut recent: Vec<u32> = metered::zeroed(RECENT, monitor)?;
        let mut keep_if_unseen = |(parent, state, key): Waiting<S>, monitor: &mut Monitor| {
            let place = &mut recent[key.code % RECENT];
            let is_twin = |(_, other, its): &Waiting<S>| {
                its.code == key.code
                    && (*other == state
                        || key.representative.is_some() && its.representative == key.representative)
            };
            if states.contains(puzzle, &state, &key)
                || self.unseen.get(*place as usize).is_some_and(is_twin)
            {
                return Ok(());
            }
            *place = self.unseen.len() as u32;
            monitor.reserve(puzzle.heap_bytes(&state))?;
            metered::push(&mut self.unseen, (parent, state, key), monitor)
        };
        'parents: for parent in self.parents.clone() {
            monitor.expand()?;
            self.expanded += 1;
            for (_, state) in puzzle.successors(&states[parent]) {
                generated += 1;
                if is_wanted(&state) {
                    self.found = Some(Found { parent, state });
                    break 'parents;
                }
                let key = states.key(puzzle, &state);
                if is_light::<S>() {
                    states.prefetch(&key);
                    metered::push(&mut batch, (parent, state, key), monitor)?;
                } else {
                    keep_if_unseen((parent, state, key), monitor)?;
                }
                if batch.len() >= BATCH {
                    batch.iter_mut().for_each(|(_, _, key)| states.guess(key));
                    batch.drain(..).try_for_each(|waiting| keep_if_unseen(waiting, monitor))?;
                }
            }
        }
        self.generated = generated;
        batch.into_iter().try_for_each(|waiting| keep_if_unseen(waiting, monitor))
    }
}

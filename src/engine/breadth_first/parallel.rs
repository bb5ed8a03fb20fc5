//! Breadth-first layers on several threads.
//!
//! The threads expand parts of the frontier against the store as it stands, which removes most
//! duplicates. One thread then adds what is left, in order, so the result is that of one thread.

use std::hash::Hash;
use std::mem::needs_drop;
use std::ops::Range;

use super::{BreadthFirst, Found, Purpose, trace_expansion};
use crate::model::{Cost, Over, StopReason};
use crate::run::{Monitor, Outcome, Stepped, Worker, threads};
use crate::storage::{Batch, Cursor, Id, Key, Parents, StateSet, metered};

/// How many places a part has for remembering its successors.
const RECENT: usize = 1 << 13;

struct Part<S> {
    parents: Range<Id>,
    cursor: Cursor,
    /// Successors that the store lacks, each after the id of its parent.
    unseen: Vec<(Id, S, Key<S>)>,
    found: Option<Found<S>>,
    expanded: u64,
    generated: u64,
}

impl<S: Clone + Eq + Hash + Send + Sync, M: Clone> BreadthFirst<S, M> {
    /// As [`step`](Self::step). A count of 0 `threads` becomes that of the cores, once it matters.
    pub fn step_on(
        &mut self,
        threads: &mut usize,
        puzzle: &(impl Over<S, M> + Sync),
        starts: &[S],
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        if let Some(outcome) = self.begin_layer(puzzle, starts, monitor)? {
            return Ok(Some(outcome));
        }
        let found = self.advance_on(threads, puzzle, monitor)?;
        found.map(|goal| self.solution_at(puzzle, goal, monitor).map(Outcome::Solved)).transpose()
    }

    /// As [`advance`](Self::advance), for a search that leaves its bounds unasked.
    #[inline(never)]
    pub fn advance_on(
        &mut self,
        threads: &mut usize,
        puzzle: &(impl Over<S, M> + Sync),
        monitor: &mut Monitor,
    ) -> Stepped<Found<S>> {
        let [least, most] = monitor.tunings().round;
        while let count = u64::from(self.frontier.end - self.next).min(monitor.nodes_left())
            && count >= least
        {
            // Counting the cores takes longer than a small search does.
            *threads = threads::count(*threads);
            if *threads == 1 {
                break;
            } else if self.states.is_crowded() {
                self.states.make_room(puzzle, monitor)?;
            }
            let mut parts = split(self.next..self.next + count.min(most) as Id, *threads);
            let Self { ref states, ref parents, depth, purpose, .. } = *self;
            let expanded = monitor.on_threads(
                &mut parts,
                *threads,
                u64::MAX,
                |_| {},
                |part, monitor| {
                    part.expand(puzzle, states, parents.as_ref(), depth, purpose, monitor)
                },
            );
            let parts: Vec<_> = parts.into_iter().map(|part| part.release(monitor)).collect();
            match expanded {
                // One thread needs less memory, and nothing has changed yet.
                Err(StopReason::Memory) => break,
                Err(reason) => return Err(reason),
                Ok(()) => {}
            }
            if let Some(found) = self.gather(puzzle, parts, monitor)? {
                return Ok(Some(found));
            }
        }
        self.advance(puzzle, monitor)
    }

    fn gather(
        &mut self,
        puzzle: &impl Over<S, M>,
        parts: Vec<Part<S>>,
        monitor: &mut Monitor,
    ) -> Stepped<Found<S>> {
        for Part { parents, cursor, unseen, found, expanded, generated } in parts {
            monitor.ledger.stats.expanded += expanded;
            monitor.ledger.stats.generated += generated;
            if found.is_some() {
                return Ok(found);
            }
            // Two parts may have made the same state, so each is looked up once more.
            let mut unseen = unseen.into_iter();
            while let Some((parent, state, key)) = unseen.next() {
                if let Some((_, _, soon)) = unseen.as_slice().get(16) {
                    self.states.prefetch(soon);
                }
                self.store(puzzle, parent, state, &key, monitor)?;
            }
            (self.next, self.cursor) = (parents.end, cursor);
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
        let (cursor, unseen, found, expanded, generated) = Default::default();
        (size > 0)
            .then(|| Worker::new(Part { parents, cursor, unseen, found, expanded, generated }))
    };
    std::iter::from_fn(next_part).collect()
}

impl<S: Clone + Eq + Hash> Part<S> {
    fn expand<M>(
        &mut self,
        puzzle: &impl Over<S, M>,
        states: &StateSet<S>,
        tree: Option<&Parents>,
        depth: Cost,
        purpose: Purpose,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let (mut batch, mut recent) = (Batch::default(), metered::zeroed(RECENT, monitor)?);
        self.cursor = tree.map(|tree| tree.cursor_at(self.parents.start)).unwrap_or_default();
        'parents: for parent in self.parents.clone() {
            monitor.expand()?;
            self.expanded += 1;
            trace_expansion(puzzle, &states[parent], depth);
            let back = tree.map(|tree| &states[tree.read(parent, &mut self.cursor)]);
            for (_, state) in puzzle.successors(&states[parent]) {
                let is_back = back == Some(&state);
                if purpose.ends_at(puzzle, &state) && !is_back {
                    self.generated += 1;
                    self.found = Some(Found { parent, state });
                    break 'parents;
                }
                if batch.is_full() {
                    self.keep_unseen(puzzle, states, &mut batch, &mut recent, monitor)?;
                }
                batch.push_if(!is_back, parent, state);
            }
            // The budget does not count what waiting states own, and every thread has a batch.
            if needs_drop::<S>() {
                self.keep_unseen(puzzle, states, &mut batch, &mut recent, monitor)?;
            }
        }
        self.keep_unseen(puzzle, states, &mut batch, &mut recent, monitor)
    }

    /// Empties `batch`. Twins tend to have neighbouring parents, and dropping those that `recent`
    /// leads to spares the one thread.
    fn keep_unseen<M>(
        &mut self,
        puzzle: &impl Over<S, M>,
        states: &StateSet<S>,
        batch: &mut Batch<S>,
        recent: &mut [u32],
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        self.generated += batch.len() as u64;
        for (parent, state, key) in batch.sift(puzzle, states, monitor)? {
            let place = &mut recent[key.code % RECENT];
            let is_twin = |(_, other, its): &(Id, S, Key<S>)| {
                its.code == key.code
                    && (*other == state
                        || key.representative.is_some() && its.representative == key.representative)
            };
            if states.find(puzzle, &state, key).is_none()
                && !self.unseen.get(*place as usize).is_some_and(is_twin)
            {
                *place = self.unseen.len() as u32;
                monitor.reserve(puzzle.heap_bytes(&state))?;
                metered::push(&mut self.unseen, (parent, state, key.clone()), monitor)?;
            }
        }
        batch.clear(monitor)
    }
}

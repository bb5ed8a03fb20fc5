//! How a census in bits finds its next layer: mostly *forwards*, by the moves of the last.
//!
//! Once a layer has more states than are left, most of its moves lead nowhere new. If moves can be
//! undone, it is then quicker to work *backwards*, and ask of each open state whether it has a closed
//! neighbour: the direction-optimising search of Beamer, Asanović and Patterson (2012).

use std::ops::Range;

use crate::heuristics::patterns::Watched;
use crate::model::{Cause, Event, Puzzle, StopReason};
use crate::run::Monitor;
use crate::storage::{BitLayer, Chunk, bits_of};

/// So many successors are entered at once, so that their cache misses overlap.
const BATCH: usize = 256;

/// Does the parts of a layer, on one thread or several.
pub(super) type ExpandLayer<'c, P> =
    &'c dyn Fn(&Expansion<P>, Vec<Part>, &mut Monitor) -> Result<(), StopReason>;

/// The work that one thread takes at a time.
pub(super) enum Part<'a> {
    Forwards(Chunk<'a>),
    /// Some words of all the `closed` bits.
    Backwards {
        closed: &'a [u64],
        words: Range<usize>,
    },
}

impl<'a> Part<'a> {
    /// Each part is one chunk of the next layer, so that no two threads write to the same.
    pub fn all_backwards(closed: &'a [u64]) -> Vec<Self> {
        let step = BitLayer::CHUNK_STATES / 64;
        let part = |first| Self::Backwards { closed, words: first..closed.len().min(first + step) };
        (0..closed.len()).step_by(step).map(part).collect()
    }
}

/// What is needed to expand one layer.
pub(super) struct Expansion<'a, P> {
    pub puzzle: &'a P,
    pub count: usize,
    /// How many states the layer has.
    #[cfg_attr(not(feature = "parallel"), expect(dead_code))]
    pub width: u64,
    /// The states whose successors are audited.
    pub watched: Watched,
    pub next: &'a BitLayer,
}

impl<P: Puzzle> Expansion<'_, P> {
    pub fn alone(&self, parts: Vec<Part>, monitor: &mut Monitor) -> Result<(), StopReason> {
        parts.into_iter().try_for_each(|part| self.work_on(part, true, monitor))
    }

    #[cfg(feature = "parallel")]
    pub fn shared(
        &self,
        parts: Vec<Part>,
        threads: usize,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason>
    where
        P: Sync,
    {
        match threads.min(parts.len()) {
            threads @ 2.. if self.width > monitor.tunings().solo => {
                monitor.share_out(parts.into_iter(), threads, |part, own| {
                    self.work_on(part, false, own)
                })
            }
            _ => self.alone(parts, monitor),
        }
    }

    fn work_on(&self, part: Part, is_alone: bool, monitor: &mut Monitor) -> Result<(), StopReason> {
        match part {
            Part::Forwards(chunk) => self.forwards(chunk, is_alone, monitor),
            Part::Backwards { closed, words } => self.backwards(closed, words, monitor),
        }
    }

    pub fn is_watched(&self, index: usize, monitor: &Monitor) -> bool {
        monitor.terms.audits && self.watched.block_of(index).is_some()
    }

    fn forwards(
        &self,
        chunk: Chunk,
        is_alone: bool,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let mut reached = Vec::with_capacity(2 * BATCH);
        for index in chunk.drain() {
            monitor.expand()?;
            let before = reached.len();
            let listed = self.list_successors(index, self.is_watched(index, monitor), &mut reached);
            listed.map_err(|cause| monitor.blame(cause))?;
            monitor.ledger.stats.generated += (reached.len() - before) as u64;
            if reached.len() >= BATCH {
                self.enter(&mut reached, is_alone);
            }
        }
        self.enter(&mut reached, is_alone);
        Ok(())
    }

    #[inline(always)]
    fn list_successors(
        &self,
        index: usize,
        is_watched: bool,
        reached: &mut Vec<usize>,
    ) -> Result<(), Cause> {
        let Self { puzzle, count, .. } = *self;
        let state = self.state_at(index).ok_or(Cause::FalseStateAt)?;
        puzzle.trace(Event::Expand { state: &state, distance: None, bound: None });
        if is_watched {
            let mut successors = puzzle.successors(&state).into_iter();
            successors.try_for_each(|(_, next)| own_index(puzzle, next, count).map(drop))?;
        }
        let mut is_in_range = true;
        reached.extend(puzzle.successors(&state).into_iter().map(|(_, next)| {
            let index = class_index(puzzle, &next, count);
            is_in_range &= index.is_ok();
            index.unwrap_or(0)
        }));
        if is_in_range { Ok(()) } else { Err(Cause::IndexOutOfRange) }
    }

    /// `None` unless the state really has this index.
    #[inline(always)]
    fn state_at(&self, index: usize) -> Option<P::State> {
        let has_it = |state: &P::State| class_index(self.puzzle, state, self.count) == Ok(index);
        self.puzzle.unrank(index).filter(has_it)
    }

    fn backwards(
        &self,
        closed: &[u64],
        words: Range<usize>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let Self { puzzle, count, .. } = *self;
        let open = words.flat_map(|word| bits_of(!closed[word]).map(move |bit| 64 * word + bit));
        for index in open.take_while(|&index| index < count) {
            monitor.expand()?;
            let Some(state) = self.state_at(index) else { continue };
            puzzle.trace(Event::Expand { state: &state, distance: None, bound: None });
            for (_, neighbour) in puzzle.successors(&state) {
                monitor.generate();
                if let Ok(at) = class_index(puzzle, &neighbour, count)
                    && has_bit(closed, at)
                    && (!monitor.terms.audits || self.has_move(at, index))
                {
                    self.next.insert_alone(index);
                    break;
                }
            }
        }
        Ok(())
    }

    /// An unused index may give what is no real state, such as a cell within a wall, whose moves lead
    /// out and not back.
    fn has_move(&self, from: usize, to: usize) -> bool {
        let is_there = |(_, next)| class_index(self.puzzle, &next, self.count) == Ok(to);
        self.state_at(from)
            .is_some_and(|state| self.puzzle.successors(&state).into_iter().any(is_there))
    }

    /// A move that cannot be undone would have been missed, so the moves of a `sample` are tried.
    pub fn audit_backwards(&self, sample: &[usize], closed: &[u64]) -> Result<(), Cause> {
        let mut reached = Vec::new();
        for &index in sample {
            self.list_successors(index, true, &mut reached)?;
            if !reached.drain(..).all(|at| has_bit(closed, at) || self.next.contains(at)) {
                return Err(Cause::FalseLayering);
            }
        }
        Ok(())
    }

    fn enter(&self, reached: &mut Vec<usize>, is_alone: bool) {
        if is_alone {
            return reached.drain(..).for_each(|index| self.next.insert_alone(index));
        }
        // Most are there already, and to see that is far cheaper than a lock. With no branch in it,
        // this loop need not wait for any of its loads.
        let mut new = 0;
        for place in 0..reached.len() {
            reached[new] = reached[place];
            new += usize::from(!self.next.contains(reached[place]));
        }
        reached.drain(..).take(new).for_each(|index| self.next.insert(index));
    }
}

fn has_bit(words: &[u64], index: usize) -> bool {
    words[index / 64] & 1 << (index % 64) != 0
}

/// The index of the state that stands for `state`.
#[inline(always)]
fn class_index<P: Puzzle>(puzzle: &P, state: &P::State, count: usize) -> Result<usize, Cause> {
    let dense = puzzle.dense_index(puzzle.representative(state).as_ref().unwrap_or(state));
    dense.map(|dense| dense.index).filter(|&index| index < count).ok_or(Cause::IndexOutOfRange)
}

/// The same, unless it is also another's.
#[inline(never)]
pub(super) fn own_index<P: Puzzle>(
    puzzle: &P,
    state: P::State,
    count: usize,
) -> Result<usize, Cause> {
    let state = puzzle.representative(&state).unwrap_or(state);
    let index = class_index(puzzle, &state, count)?;
    match puzzle.unrank(index).map(|owner| puzzle.representative(&owner).unwrap_or(owner)) {
        Some(owner) if owner == state => Ok(index),
        Some(owner) if class_index(puzzle, &owner, count) == Ok(index) => Err(Cause::SharedIndex),
        _ => Err(Cause::FalseStateAt),
    }
}

//! A census in three bits a state, for a puzzle that numbers its states both ways.
//!
//! It keeps no state, but only a [`BitLayer`] for the layer that it is expanding, one for the next,
//! and the bits of the closed states.

use crate::heuristics::patterns::Watched;
use crate::model::{Cause, Event, Puzzle, StopReason};
use crate::run::Monitor;
use crate::storage::{BitLayer, Chunk, metered};

/// So many successors are entered at once, so that their cache misses overlap.
const BATCH: usize = 256;

/// Expands the chunks of a layer, on one thread or several.
pub(super) type ExpandLayer<'c, P> =
    &'c dyn Fn(&Expansion<P>, Vec<Chunk>, &mut Monitor) -> Result<(), StopReason>;

pub(super) struct Sweep {
    count: usize,
    closed: Vec<u64>,
    layer: BitLayer,
    next: BitLayer,
}

impl Sweep {
    /// `None` if there is no memory for `count` indexes.
    pub fn new(count: usize, monitor: &mut Monitor) -> Option<Self> {
        let allocate = |monitor: &mut Monitor| {
            let closed = metered::zeroed(count.div_ceil(64), monitor).ok()?;
            let [layer, next] = [0; 2].map(|_| BitLayer::new(count, monitor).ok());
            Some(Self { count, closed, layer: layer?, next: next? })
        };
        let fits = BitLayer::sweep_bytes(count) <= monitor.memory_left();
        fits.then(|| monitor.with_scratch_memory(allocate))?
    }

    /// Counts from the `starts`, and adds to `layers` those that it lacks. Says whether they are all.
    pub fn run<P: Puzzle>(
        mut self,
        puzzle: &P,
        starts: &[P::State],
        layers: &mut Vec<u64>,
        expand_layer: ExpandLayer<P>,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        let (count, watched) = (self.count, Watched::new(self.count, usize::MAX));
        monitor.reserve(BitLayer::sweep_bytes(count))?;
        for start in starts {
            let index = own_index(puzzle, start.clone(), count);
            self.layer.insert(index.map_err(|cause| monitor.blame(cause))?);
        }
        let (mut depth, mut total) = (0, 0);
        loop {
            let chunks = self.layer.take_chunks(&mut self.closed);
            let width: u64 = chunks.iter().map(Chunk::count).sum();
            if width == 0 {
                return Ok(true);
            }
            monitor.confirm()?;
            if depth == layers.len() {
                metered::push(layers, width, monitor)?;
            }
            (depth, total) = (depth + 1, total + width);
            if depth as u64 > monitor.cost_limit() {
                return Ok(false);
            } else if total == count as u64 {
                return Ok(true);
            }
            expand_layer(&Expansion { puzzle, count, watched, next: &self.next }, chunks, monitor)?;
            std::mem::swap(&mut self.layer, &mut self.next);
        }
    }
}

/// What is needed to expand one layer.
pub(super) struct Expansion<'a, P> {
    puzzle: &'a P,
    count: usize,
    /// The states whose successors are tested for sharing an index.
    watched: Watched,
    next: &'a BitLayer,
}

impl<P: Puzzle> Expansion<'_, P> {
    pub fn alone(&self, chunks: Vec<Chunk>, monitor: &mut Monitor) -> Result<(), StopReason> {
        chunks.into_iter().try_for_each(|chunk| self.expand(chunk, monitor))
    }

    #[cfg(feature = "parallel")]
    pub fn shared(
        &self,
        chunks: Vec<Chunk>,
        threads: usize,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason>
    where
        P: Sync,
    {
        let threads = threads.min(chunks.len());
        if threads <= 1 || chunks.iter().map(Chunk::count).sum::<u64>() <= monitor.tunings().solo {
            return self.alone(chunks, monitor);
        }
        monitor.share_out(chunks.into_iter(), threads, |chunk, monitor| self.expand(chunk, monitor))
    }

    fn expand(&self, chunk: Chunk, monitor: &mut Monitor) -> Result<(), StopReason> {
        let mut reached = Vec::with_capacity(2 * BATCH);
        for index in chunk.drain() {
            monitor.expand()?;
            let before = reached.len();
            let listed = self.list_successors(index, monitor.terms.audits, &mut reached);
            listed.map_err(|cause| monitor.blame(cause))?;
            monitor.ledger.stats.generated += (reached.len() - before) as u64;
            if reached.len() >= BATCH {
                self.enter(&mut reached);
            }
        }
        self.enter(&mut reached);
        Ok(())
    }

    #[inline]
    fn list_successors(
        &self,
        index: usize,
        audits: bool,
        reached: &mut Vec<usize>,
    ) -> Result<(), Cause> {
        let Self { puzzle, count, .. } = *self;
        let state = puzzle.unrank(index).ok_or(Cause::FalseStateAt)?;
        if audits && index_of(puzzle, &state, count)? != index {
            return Err(Cause::FalseStateAt);
        }
        puzzle.trace(Event::Expand { state: &state, distance: None, bound: None });
        let is_watched = audits && self.watched.block_of(index).is_some();
        for (_, next) in puzzle.successors(&state) {
            reached.push(match is_watched {
                true => own_index(puzzle, next, count)?,
                false => {
                    index_of(puzzle, puzzle.representative(&next).as_ref().unwrap_or(&next), count)?
                }
            });
        }
        Ok(())
    }

    /// Most of the states that are `reached` are there already, and to see that is far cheaper than
    /// to insert them. With no branch in the first loop, it need not wait for any of its loads.
    fn enter(&self, reached: &mut Vec<usize>) {
        let mut new = 0;
        for place in 0..reached.len() {
            reached[new] = reached[place];
            new += usize::from(!self.next.contains(reached[place]));
        }
        reached.drain(..).take(new).for_each(|index| self.next.insert(index));
    }
}

#[inline(always)]
fn index_of<P: Puzzle>(puzzle: &P, state: &P::State, count: usize) -> Result<usize, Cause> {
    let index = puzzle.dense_index(state).map(|dense| dense.index);
    index.filter(|&index| index < count).ok_or(Cause::IndexOutOfRange)
}

/// The index of the state that stands for `state`, unless it is also another's.
#[inline(never)]
fn own_index<P: Puzzle>(puzzle: &P, state: P::State, count: usize) -> Result<usize, Cause> {
    let state = puzzle.representative(&state).unwrap_or(state);
    let index = index_of(puzzle, &state, count)?;
    match puzzle.unrank(index) {
        Some(owner) if owner == state => Ok(index),
        Some(owner) if index_of(puzzle, &owner, count) == Ok(index) => Err(Cause::SharedIndex),
        _ => Err(Cause::FalseStateAt),
    }
}

//! A layer of a breadth-first search as a bit for each dense index, for puzzles that can turn an
//! index back into a state.
//!
//! A layer is *swept* in order of index, in chunks that threads can share out. Beside the layers
//! there is a bit for each state that is *closed*, so a state that waits in several layers counts
//! only in the first.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::metered;
use crate::model::StopReason;
use crate::run::Monitor;

const CHUNK_WORDS: usize = 256;

/// The states that wait at one distance.
pub(crate) struct BitLayer {
    words: Vec<AtomicU64>,
    /// Which chunks have states, so that a thin layer is quick to sweep.
    is_occupied: Vec<AtomicBool>,
}

/// A stretch of a layer, with the same stretch of the closed states.
pub(crate) struct Chunk<'a> {
    first_index: usize,
    waiting: &'a [AtomicU64],
    closed: &'a mut [u64],
}

impl BitLayer {
    pub const CHUNK_STATES: usize = 64 * CHUNK_WORDS;

    pub fn bytes(states: usize) -> usize {
        8 * states.div_ceil(64) + states.div_ceil(Self::CHUNK_STATES)
    }

    /// What a sweep with unit costs allocates: the closed states and two layers.
    pub fn sweep_bytes(states: usize) -> usize {
        8 * states.div_ceil(64) + 2 * Self::bytes(states)
    }

    #[inline]
    pub fn new(states: usize, monitor: &mut Monitor) -> Result<Self, StopReason> {
        let words = metered::filled(states.div_ceil(64), AtomicU64::default, monitor)?;
        let chunks = states.div_ceil(Self::CHUNK_STATES);
        Ok(Self { words, is_occupied: metered::filled(chunks, AtomicBool::default, monitor)? })
    }

    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        self.words[index / 64].load(Relaxed) & 1 << (index % 64) != 0
    }

    #[inline]
    pub fn insert(&self, index: usize) {
        self.words[index / 64].fetch_or(1 << (index % 64), Relaxed);
        self.occupy(index);
    }

    /// As [`insert`](Self::insert), for the only thread that writes to this chunk. It needs no lock on
    /// the word, and so takes a fraction of the time.
    #[inline]
    pub fn insert_alone(&self, index: usize) {
        let word = &self.words[index / 64];
        word.store(word.load(Relaxed) | 1 << (index % 64), Relaxed);
        self.occupy(index);
    }

    #[inline]
    fn occupy(&self, index: usize) {
        // Reading first lets the threads share the cache line.
        let is_occupied = &self.is_occupied[index / Self::CHUNK_STATES];
        if !is_occupied.load(Relaxed) {
            is_occupied.store(true, Relaxed);
        }
    }

    /// The chunks that have gained states since the last call. Their marks are cleared before any is
    /// drained, so that one which a free move sets meanwhile is never lost.
    #[inline]
    pub fn take_chunks<'a>(&'a self, closed: &'a mut [u64]) -> Vec<Chunk<'a>> {
        let stretches = self.words.chunks(CHUNK_WORDS).zip(closed.chunks_mut(CHUNK_WORDS));
        let occupied = stretches.enumerate().filter(|&(nth, _)| {
            self.is_occupied[nth].load(Relaxed) && self.is_occupied[nth].swap(false, Relaxed)
        });
        let chunk = |(nth, (waiting, closed))| Chunk {
            first_index: nth * Self::CHUNK_STATES,
            waiting,
            closed,
        };
        occupied.map(chunk).collect()
    }
}

impl Chunk<'_> {
    /// How many of its states are not yet closed.
    #[inline]
    pub fn count(&self) -> u64 {
        let words = self.waiting.iter().zip(&*self.closed);
        words
            .map(|(waiting, closed)| u64::from((waiting.load(Relaxed) & !closed).count_ones()))
            .sum()
    }

    /// Empties it. Returns those of its states that were not yet closed, and closes them.
    #[inline]
    pub fn drain(self) -> Vec<usize> {
        let mut indexes = Vec::new();
        for (nth, (waiting, closed)) in self.waiting.iter().zip(self.closed).enumerate() {
            if waiting.load(Relaxed) != 0 {
                let open = waiting.swap(0, Relaxed) & !*closed;
                *closed |= open;
                for bit in bits_of(open) {
                    indexes.push(self.first_index + 64 * nth + bit);
                }
            }
        }
        indexes
    }
}

/// The places of the bits that are set, from the lowest.
#[inline(always)]
pub(crate) fn bits_of(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

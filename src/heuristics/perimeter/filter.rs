//! The outer layers of a perimeter, at a few bits a state.
//!
//! Each is a Bloom filter (1970): a set of hashes that may hold too many, but never too few. All
//! the bits of a hash lie in one word, so that a lookup costs one cache miss.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::heuristics::stable_hash;
use crate::model::{Cost, Puzzle, StopReason};
use crate::run::Monitor;
use crate::run::hardware::prefetch_far;
use crate::storage::metered;

/// In a large filter, more would save fewer false hits than they cost in cache misses.
const BITS_PER_ENTRY: u64 = 12;
/// A filter that fits in this much of the cache may take up to 32.
const CACHED_WORDS: u64 = 1 << 18;

/// A filter for each of several distances in a row.
#[derive(Default)]
pub(super) struct OuterLayers {
    /// The distance of the first.
    pub first: Cost,
    pub filters: Vec<BloomFilter>,
}

impl OuterLayers {
    #[inline]
    pub fn at(&self, distance: Cost) -> Option<&BloomFilter> {
        self.filters.get(usize::try_from(distance.checked_sub(self.first)?).ok()?)
    }

    pub fn bytes(&self) -> usize {
        self.filters.iter().map(BloomFilter::bytes).sum()
    }
}

/// What a filter holds for `state` and its mirror images.
#[inline(always)]
pub(super) fn hash_of<P: Puzzle>(puzzle: &P, state: &P::State) -> u64 {
    stable_hash(puzzle.representative(state).as_ref().unwrap_or(state))
}

pub(super) struct BloomFilter {
    pub words: Vec<AtomicU64>,
    /// How many it was made for.
    pub entries: u64,
    /// A hash sets these bits, with each pattern rotated its own way.
    patterns: [u64; 2],
}

impl BloomFilter {
    /// The words for `entries` within `bytes`, unless half of all lookups would then be false hits.
    pub fn words_for(entries: u64, bytes: usize) -> Option<usize> {
        let wanted =
            (entries.saturating_mul(BITS_PER_ENTRY) / 64).max(CACHED_WORDS.min(entries / 2 + 1));
        let words = wanted.min(bytes as u64 / 8);
        (words > entries / 40).then_some(words as usize)
    }

    #[inline]
    pub fn new(entries: u64, words: usize, monitor: &mut Monitor) -> Result<Self, StopReason> {
        Ok(Self::of(entries, metered::zeroed(words, monitor)?))
    }

    pub fn of(entries: u64, words: Vec<AtomicU64>) -> Self {
        // The fewer bits there are for an entry, the fewer it should set. This is part of the
        // format.
        let patterns = match (words.len() as u64).saturating_mul(64) / entries.max(1) {
            0..3 => [1, 0],
            3..6 => [1, 1],
            _ => [1 | 1 << 11, 1 | 1 << 25],
        };
        Self { words, entries, patterns }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    #[inline(always)]
    fn place(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.words.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn bits(&self, hash: u64) -> u64 {
        self.patterns[0].rotate_left(hash as u32) | self.patterns[1].rotate_left(hash as u32 >> 6)
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch_far(&self.words, self.place(hash));
    }

    #[inline(always)]
    pub fn may_hold(&self, hash: u64) -> bool {
        !self.words[self.place(hash)].load(Relaxed) & self.bits(hash) == 0
    }

    /// A thread that `is_alone` needs no lock on the word.
    #[inline(always)]
    pub fn insert(&self, hash: u64, is_alone: bool) {
        let (word, bits) = (&self.words[self.place(hash)], self.bits(hash));
        if is_alone {
            word.store(word.load(Relaxed) | bits, Relaxed);
        } else {
            word.fetch_or(bits, Relaxed);
        }
    }
}

//! The hash function for states.
//!
//! It is a polynomial in the state's fields, and its high bits are the best. A random function would
//! scatter the cells of a map at random, so that some collide. This one spaces them evenly, as
//! Fibonacci hashing does in one dimension, and a lookup then seldom needs a second probe.

use std::hash::{Hash, Hasher};

/// Of some millions of random odd numbers, this gave the fewest collisions in boxes of one, two
/// and three dimensions, with up to 100,000 cells.
const MULTIPLIER: u64 = 0xdc7b_b230_a0c1_02ff;

#[inline]
pub(crate) fn hash(state: &impl Hash) -> u32 {
    let mut hasher = Polynomial(0);
    state.hash(&mut hasher);
    (hasher.finish() >> 32) as u32
}

struct Polynomial(u64);

impl Polynomial {
    #[inline]
    fn add(&mut self, term: u64) {
        self.0 = self.0.wrapping_add(term).wrapping_mul(MULTIPLIER);
    }
}

/// Folds the top half of a product onto the bottom, so that every bit reaches every other.
///
/// The polynomial carries differences only upwards. Without this, keys that differ in the high bits
/// of several words, as bitboards do, would collide in ways that nothing later can undo.
#[inline]
fn mix(word: u64) -> u64 {
    const GOLDEN_RATIO: u128 = 0x9e37_79b9_7f4a_7c15;
    let product = u128::from(word) * GOLDEN_RATIO;
    product as u64 ^ (product >> 64) as u64
}

/// Narrow words are terms as they are. Signed ones keep their sign, so that -1 lies next to 0.
macro_rules! narrow {
    ($($write:ident $type:ty,)*) => {$(
        #[inline]
        fn $write(&mut self, word: $type) {
            self.add(word as u64);
        }
    )*};
}

impl Hasher for Polynomial {
    narrow!(write_u8 u8, write_u16 u16, write_u32 u32, write_i8 i8, write_i16 i16, write_i32 i32,);

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|&word| self.write_u64(u64::from_le_bytes(word)));
        if !rest.is_empty() {
            let bytewise = || rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
            self.write_u64(
                bytes.last_chunk().map_or_else(bytewise, |&end| u64::from_le_bytes(end)),
            );
        }
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.add(mix(word));
    }

    /// These are mostly coordinates, lengths and variants, so only their high half is mixed.
    #[inline]
    fn write_i64(&mut self, word: i64) {
        let low = i64::from(word as i32);
        self.add((low as u64).wrapping_add(mix(word.wrapping_sub(low) as u64)));
    }

    #[inline]
    fn write_isize(&mut self, word: isize) {
        self.write_i64(word as i64);
    }

    #[inline]
    fn write_usize(&mut self, word: usize) {
        self.write_i64(word as i64);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::hash::Hash;

    /// 4,096 random throws into 65,536 slots fill 3,971 on average. A polynomial fills more for most
    /// keys and fewer for some, but never the few that differences lost in the high bits would.
    fn is_spread<K: Hash>(key: impl Fn(u64) -> K) -> bool {
        let hashes = Vec::from_iter((0..4096).map(|number| super::hash(&key(number))));
        let filled =
            |shift: u32| HashSet::<u32>::from_iter(hashes.iter().map(|hash| hash >> shift)).len();
        filled(0) > 4090 && filled(16) > 2048
    }

    #[test]
    fn keys_spread_wherever_their_bits_differ() {
        for shift in 0..=52 {
            assert!(is_spread(|key| key << shift), "shift {shift}");
            assert!(is_spread(|key| (key as i64) << shift), "signed, shift {shift}");
        }
    }

    #[test]
    fn keys_of_several_words_spread_too() {
        for shift in 0..=58 {
            let pair = |key: u64| [(key / 64) << shift, (key % 64) << shift];
            assert!(is_spread(pair), "an array, shift {shift}");
            assert!(is_spread(|key| (pair(key)[0], pair(key)[1])), "a tuple, shift {shift}");
            let signed = |key| pair(key).map(|word| word as i64);
            assert!(is_spread(|key| (signed(key)[0], signed(key)[1])), "signed, shift {shift}");
            let halves = |key| pair(key).map(|word| (word >> (shift - shift % 27)) as u32);
            assert!(is_spread(|key| (halves(key)[0], halves(key)[1])), "halves, shift {shift}");
        }
    }
}

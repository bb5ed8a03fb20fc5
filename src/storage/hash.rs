//! The hash function for states.

use std::hash::{Hash, Hasher};

use fxhash::FxHasher64;

#[inline]
pub(crate) fn hash(state: &impl Hash) -> u32 {
    let mut hasher = Mixed::default();
    state.hash(&mut hasher);
    (hasher.finish() >> 32) as u32
}

/// Fx, with every wide word mixed on its way in.
///
/// Fx carries differences only upwards, so keys that differ in the high bits of several words, as
/// bitboards do, would collide in ways that no later mixing can undo.
#[derive(Default)]
struct Mixed {
    fx: FxHasher64,
    ends_mixed: bool,
}

/// Folds the top half of a product onto the bottom, so that every bit reaches every other.
#[inline]
fn mix(word: u64) -> u64 {
    const GOLDEN_RATIO: u128 = 0x9e37_79b9_7f4a_7c15;
    let product = u128::from(word) * GOLDEN_RATIO;
    product as u64 ^ (product >> 64) as u64
}

impl Hasher for Mixed {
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
    fn write_u8(&mut self, word: u8) {
        self.fx.write_u8(word);
        self.ends_mixed = false;
    }

    #[inline]
    fn write_u16(&mut self, word: u16) {
        self.fx.write_u16(word);
        self.ends_mixed = false;
    }

    #[inline]
    fn write_u32(&mut self, word: u32) {
        self.fx.write_u32(word);
        self.ends_mixed = false;
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.fx.write_u64(mix(word));
        self.ends_mixed = true;
    }

    #[inline]
    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    /// Nearly always an enum's variant, for which mixing would be wasted.
    #[inline]
    fn write_isize(&mut self, word: isize) {
        self.fx.write_u64(word as u64 ^ word as u64 >> 32);
        self.ends_mixed = false;
    }

    #[inline]
    fn finish(&self) -> u64 {
        if self.ends_mixed { self.fx.finish() } else { mix(self.fx.finish()) }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::hash::Hash;

    /// 4,096 random throws into 65,536 slots fill 3,971 on average.
    fn is_spread<K: Hash>(key: impl Fn(u64) -> K) -> bool {
        let filled = |shift: u32| {
            let slots = (0..4096).map(|number| (super::hash(&key(number)) >> shift) as u16);
            slots.collect::<HashSet<u16>>().len()
        };
        filled(0) > 3800 && filled(16) > 3800
    }

    #[test]
    fn keys_spread_wherever_their_bits_differ() {
        for shift in 0..=52 {
            assert!(is_spread(|key| key << shift), "shift {shift}");
        }
    }

    #[test]
    fn keys_of_several_words_spread_too() {
        for shift in 0..=58 {
            let pair = |key: u64| [(key / 64) << shift, (key % 64) << shift];
            assert!(is_spread(pair), "an array, shift {shift}");
            assert!(is_spread(|key| (pair(key)[0], pair(key)[1])), "a tuple, shift {shift}");
            let halves = |key| pair(key).map(|word| (word >> (shift - shift % 27)) as u32);
            assert!(is_spread(|key| (halves(key)[0], halves(key)[1])), "halves, shift {shift}");
        }
    }
}

//! The hash function for states.

use std::hash::{Hash, Hasher};

/// Fx alone leaves the low bits unchanged when keys differ only in their high bits, as bitboards
/// do. Two rounds of folding and multiplying let every bit reach every other.
#[inline]
pub(crate) fn hash(state: &impl Hash) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let fold = |bits: u64| bits ^ (bits >> 32);
    let mut hasher = fxhash::FxHasher64::default();
    state.hash(&mut hasher);
    fold(fold(fold(hasher.finish()).wrapping_mul(GOLDEN_RATIO)).wrapping_mul(GOLDEN_RATIO))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    #[test]
    fn keys_spread_wherever_their_bits_differ() {
        // 4,096 random throws into 65,536 slots fill 3,971 on average.
        for shift in 0..=52 {
            let hashes = || (0..4096_u64).map(|key| super::hash(&(key << shift)));
            let high: HashSet<u64> = hashes().map(|hash| hash >> 48).collect();
            let low: HashSet<u64> = hashes().map(|hash| hash & 0xffff).collect();
            assert!(high.len() > 3800 && low.len() > 3800, "shift {shift}");
        }
    }
}

//! The hash function of stored tables. It is part of their format, so it must never change.

use std::hash::{Hash, Hasher};

/// The fractional parts of the square roots of 2, 3 and 5.
const SEEDS: [u64; 3] = [0x6a09_e667_f3bc_c908, 0xbb67_ae85_84ca_a73b, 0x3c6e_f372_fe94_f82b];

/// 64 well-mixed bits. An integer gives the same ones on every platform, and so does a list of
/// bytes. A list of wider integers is handed over by `std` as it lies in memory.
#[inline(always)]
pub(crate) fn stable_hash(value: &impl Hash) -> u64 {
    let mut hasher = Stable(SEEDS[0]);
    value.hash(&mut hasher);
    hasher.finish()
}

struct Stable(u64);

/// Folds the top half of a product onto the bottom, so that every bit reaches every other.
#[inline(always)]
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

impl Stable {
    #[inline(always)]
    fn absorb(&mut self, first: u64, second: u64) {
        self.0 = fold(self.0 ^ first, SEEDS[1] ^ second);
    }
}

/// The first eight bytes, or as many as there are.
#[inline(always)]
fn word(bytes: &[u8]) -> u64 {
    let bytewise = || bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
    bytes.first_chunk().map_or_else(bytewise, |&whole| u64::from_le_bytes(whole))
}

/// The signed methods call these by default, but for `isize`, whose sign must be extended.
macro_rules! by_value {
    ($($method:ident: $integer:ty),*) => {$(
        #[inline(always)]
        fn $method(&mut self, integer: $integer) {
            self.absorb(integer as u64, 0);
        }
    )*};
}

impl Hasher for Stable {
    by_value!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64);
    by_value!(write_usize: usize, write_isize: isize);

    #[inline(always)]
    fn write_u128(&mut self, integer: u128) {
        self.absorb(integer as u64, (integer >> 64) as u64);
    }

    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        let (blocks, rest) = bytes.as_chunks::<16>();
        for block in blocks {
            self.absorb(word(block), word(&block[8..]));
        }
        if !rest.is_empty() {
            // The two words overlap, which spares a loop over the odd bytes.
            let last = rest.last_chunk().map_or(0, |&last| u64::from_le_bytes(last));
            self.absorb(word(rest), last);
        }
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        fold(self.0, SEEDS[2])
    }
}

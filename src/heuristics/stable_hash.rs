//! The hash function of stored tables. It is part of their format, so it must never change.

use std::hash::{Hash, Hasher};

/// The fractional parts of the square roots of 2, 3 and 5.
const SEEDS: [u64; 3] = [0x6a09_e667_f3bc_c908, 0xbb67_ae85_84ca_a73b, 0x3c6e_f372_fe94_f82b];

/// 64 well-mixed bits, the same on every platform.
#[inline(always)]
pub(crate) fn stable_hash(value: &impl Hash) -> u64 {
    let mut hasher = Stable { state: SEEDS[0], list_len: 0 };
    value.hash(&mut hasher);
    hasher.finish()
}

struct Stable {
    state: u64,
    /// The last `usize`, which before a list is its length.
    list_len: usize,
}

/// Folds the top half of a product onto the bottom, so that every bit reaches every other.
#[inline(always)]
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

impl Stable {
    #[inline(always)]
    fn absorb(&mut self, first: u64, second: u64) {
        self.state = fold(self.state ^ first, SEEDS[1] ^ second);
    }

    /// `std` hands over a list of integers as it lies in memory. This takes them by value, so that
    /// neither the order of their bytes counts, nor the width of a `usize`.
    #[inline(always)]
    fn absorb_list<const WIDTH: usize>(&mut self, bytes: &[u8], value: fn([u8; WIDTH]) -> u64) {
        for pair in bytes.as_chunks().0.chunks(2) {
            self.absorb(value(pair[0]), pair.get(1).map_or(0, |&second| value(second)));
        }
    }

    #[inline(always)]
    fn absorb_bytes(&mut self, bytes: &[u8]) {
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
    by_value!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_isize: isize);

    #[inline(always)]
    fn write_usize(&mut self, integer: usize) {
        self.list_len = integer;
        self.absorb(integer as u64, 0);
    }

    #[inline(always)]
    fn write_u128(&mut self, integer: u128) {
        self.absorb(integer as u64, (integer >> 64) as u64);
    }

    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        let has_width = |width: usize| self.list_len.checked_mul(width) == Some(bytes.len());
        if has_width(2) {
            self.absorb_list(bytes, |item| u16::from_ne_bytes(item).into());
        } else if has_width(4) {
            self.absorb_list(bytes, |item| u32::from_ne_bytes(item).into());
        } else if has_width(8) {
            self.absorb_list(bytes, u64::from_ne_bytes);
        } else {
            self.absorb_bytes(bytes);
        }
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        fold(self.state, SEEDS[2])
    }
}

#[cfg(test)]
mod tests {
    use super::stable_hash;

    #[test]
    fn a_list_of_usize_hashes_alike_at_either_width() {
        assert_eq!(stable_hash(&[3_u32, 1, 4]), stable_hash(&[3_u64, 1, 4]));
        assert_ne!(stable_hash(&[3_u32, 1, 4]), stable_hash(&[3_u32, 1, 5]));
    }
}

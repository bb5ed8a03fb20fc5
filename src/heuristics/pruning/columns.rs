//! From moves to the columns of a table.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};

use crate::model::StopReason;
use crate::run::Monitor;

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// A number for a move. For a plain enum or integer it takes no work at all.
#[inline(always)]
pub(super) fn name(mv: &impl Hash) -> u64 {
    struct Name(u64);

    impl Hasher for Name {
        #[inline(always)]
        fn write(&mut self, bytes: &[u8]) {
            for chunk in bytes.chunks(8) {
                let mut word = [0; 8];
                word[..chunk.len()].copy_from_slice(chunk);
                self.0 =
                    self.0.wrapping_mul(GOLDEN_RATIO).rotate_left(29) ^ u64::from_le_bytes(word);
            }
        }

        fn finish(&self) -> u64 {
            self.0
        }
    }

    let mut name = Name(0);
    mv.hash(&mut name);
    name.0
}

/// A perfect hash from moves to the columns of a table.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    multiplier: u64,
    /// One less than the number of columns.
    mask: usize,
}

impl Columns {
    #[inline]
    pub fn for_names(
        names: &HashSet<u64>,
        monitor: &mut Monitor,
    ) -> Result<Option<Self>, StopReason> {
        let fewest_bits = names.len().next_power_of_two().ilog2().max(1);
        let multipliers = || {
            (1..2000_u64)
                .map(|trial| fxhash::hash64(&trial.wrapping_mul(GOLDEN_RATIO).swap_bytes()) | 1)
        };
        let trials = (fewest_bits..24).flat_map(|bits| {
            multipliers().map(move |multiplier| Self { multiplier, mask: (1 << bits) - 1 })
        });
        for columns in trials {
            monitor.poll()?;
            let mut taken = HashSet::new();
            if names.iter().all(|&name| taken.insert(columns.of_name(name))) {
                return Ok(Some(columns));
            }
        }
        Ok(None)
    }

    pub fn count(self) -> usize {
        self.mask + 1
    }

    #[inline(always)]
    pub fn of(self, mv: &impl Hash) -> usize {
        self.of_name(name(mv))
    }

    #[inline(always)]
    fn of_name(self, name: u64) -> usize {
        (name.wrapping_mul(self.multiplier) >> 40) as usize & self.mask
    }
}

//! The passes or layers of a search.

use std::fmt;

use smallvec::SmallVec;

use crate::model::{Cost, StopReason};

/// A depth-first pass or a breadth-first layer. See [`Report::passes`](crate::Report::passes).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Pass {
    /// A pass looked for solutions that cost this much or less, and a layer for those of this many
    /// moves.
    pub threshold: Cost,
    /// Its part of [`Stats::expanded`](crate::Stats::expanded).
    pub expanded: u64,
    /// Its part of [`Stats::generated`](crate::Stats::generated).
    pub generated: u64,
}

/// The most that one pass takes: three numbers, at seven bits a byte.
const PASS_BYTES: usize = 30;

/// Where each pass began. A corridor has a layer for each state, so they are packed: a number is
/// stored as its difference from the one before, in as few bytes as that takes.
#[derive(Clone, Default)]
pub(super) struct PassLog {
    bytes: SmallVec<[u8; 64]>,
    last: [u64; 3],
}

impl PassLog {
    /// How many bytes to [`grow`](Self::grow) by before the next pass.
    #[inline]
    pub fn lacks(&self) -> usize {
        if self.bytes.len() + PASS_BYTES > self.bytes.capacity() {
            self.bytes.capacity()
        } else {
            0
        }
    }

    #[cold]
    pub fn grow(&mut self) -> Result<(), StopReason> {
        self.bytes.try_grow(2 * self.bytes.capacity()).or(Err(StopReason::Memory))
    }

    /// Adds a threshold, with the states expanded and generated before its pass.
    #[inline]
    pub fn push(&mut self, numbers: [u64; 3]) {
        for (number, last) in numbers.into_iter().zip(std::mem::replace(&mut self.last, numbers)) {
            let mut rest = number.wrapping_sub(last);
            while rest >= 0x80 {
                self.bytes.push(rest as u8 | 0x80);
                rest >>= 7;
            }
            self.bytes.push(rest as u8);
        }
    }

    /// The passes of a search that has done this much in all.
    pub fn unpack(&self, expanded: u64, generated: u64) -> Vec<Pass> {
        let value =
            |bytes: &[u8]| bytes.iter().rfold(0, |sum, &byte| sum << 7 | u64::from(byte & 0x7f));
        let steps: Vec<u64> = self.bytes.split_inclusive(|&byte| byte < 0x80).map(value).collect();
        let rest = [0, expanded - self.last[1], generated - self.last[2]];
        let (steps, mut threshold) = (steps.as_chunks::<3>().0, 0_u64);
        let pass = |(place, own): (usize, &[u64; 3])| {
            threshold = threshold.wrapping_add(own[0]);
            let [_, expanded, generated] = *steps.get(place + 1).unwrap_or(&rest);
            // The first pass gets what came before it, which is the starts.
            let before = if place == 0 { *own } else { [0; 3] };
            Pass { threshold, expanded: before[1] + expanded, generated: before[2] + generated }
        };
        steps.iter().enumerate().map(pass).collect()
    }
}

impl fmt::Debug for PassLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

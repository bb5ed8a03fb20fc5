//! The passes or layers of a search.

use std::fmt;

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

/// The most digits that one pass takes.
const MOST_DIGITS: usize = 10;
/// In the first byte of a digit: another follows.
const MORE: u8 = 0x80;

/// Where each pass began. A corridor has a layer for each state, so they are packed: the three
/// numbers are stored as differences from those before, seven bits of each to a digit.
#[derive(Clone, Default)]
pub(super) struct PassLog {
    /// The first passes, if each has one digit, so that a tiny search allocates nothing for them.
    first: [[u8; 3]; 16],
    first_len: usize,
    digits: Vec<[u8; 3]>,
    last: [u64; 3],
}

impl PassLog {
    /// Adds a threshold, with the states expanded and generated before its pass, if that needs no
    /// more memory. Otherwise it changes nothing, and says how many bytes to [`grow`](Self::grow) by.
    #[inline(always)]
    pub fn push(&mut self, numbers: [u64; 3]) -> Result<(), usize> {
        let step = |at: usize| numbers[at].wrapping_sub(self.last[at]);
        let [mut a, mut b, mut c] = [step(0), step(1), step(2)];
        let is_short = a | b | c < MORE.into() && self.digits.is_empty();
        if is_short && let Some(digit) = self.first.get_mut(self.first_len) {
            *digit = [a as u8, b as u8, c as u8];
            self.first_len += 1;
        } else if self.digits.capacity() - self.digits.len() < MOST_DIGITS {
            return Err(3 * self.more_digits());
        } else {
            while a | b | c >= MORE.into() {
                self.digits.push([a as u8 | MORE, b as u8, c as u8]);
                [a, b, c] = [a >> 7, b >> 7, c >> 7];
            }
            self.digits.push([a as u8, b as u8, c as u8]);
        }
        self.last = numbers;
        Ok(())
    }

    fn more_digits(&self) -> usize {
        self.digits.capacity().max(2 * MOST_DIGITS)
    }

    #[cold]
    pub fn grow(&mut self) -> Result<(), StopReason> {
        let room = self.digits.capacity() - self.digits.len() + self.more_digits();
        self.digits.try_reserve_exact(room).or(Err(StopReason::Memory))
    }

    /// The passes of a search that has done this much in all.
    #[inline]
    pub fn unpack(&self, expanded: u64, generated: u64) -> Vec<Pass> {
        let append = |sums: [u64; 3], digit: &[u8; 3]| {
            [0, 1, 2].map(|at| sums[at] << 7 | u64::from(digit[at] & !MORE))
        };
        let digits = [&self.first[..self.first_len], &self.digits].concat();
        let passes = digits.split_inclusive(|digit| digit[0] < MORE);
        let steps: Vec<_> = passes.map(|digits| digits.iter().rfold([0; 3], append)).collect();
        let rest = [0, expanded - self.last[1], generated - self.last[2]];
        let mut threshold = 0_u64;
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

//! A twisty puzzle whose positions are numbers, so that a turn is two lookups.
//!
//! `digits` says how a position becomes a number. Here those are joined into two, a high one and a
//! low one.

use super::digits::{Digit, Digits, visit_row};
use super::pieces::Turn;
use super::puzzle::Twisty;
use crate::storage::metered;
use crate::{Budget, DenseIndex, Layering, Monitor, Puzzle};

/// The positions that a [`Twisty`] can reach, as numbers from 0, which is its start. See
/// [`Twisty::numbered`].
#[derive(Clone)]
pub struct Numbered {
    /// How many values the low digit has.
    base: usize,
    /// For each value of the high digit and each turn: its next value, and the carry.
    high: Vec<u32>,
    carries: Vec<u16>,
    /// For each carry and each value of the low digit: its next value.
    low: Vec<u16>,
    turns: Vec<Turn>,
    count: usize,
    goal: Option<usize>,
}

impl Twisty {
    /// The same puzzle with a number for each position that its start can reach, and so a
    /// [census](crate::Search::census) of three bits a position.
    ///
    /// `None` if it has `Illegal` positions, or more than about 10¹¹ others, or if `budget` runs out.
    /// Its own tables take memory too, beside the bits.
    ///
    /// ```
    /// use fewest::puzzles::twisty::Twisty;
    /// use fewest::{Budget, Search};
    ///
    /// let cube = Twisty::cube();
    /// let pocket = cube.without_sets("EDGE")?.with_moves("U R F")?.numbered(&Budget::new()).unwrap();
    /// let census = Search::new(&pocket).census();
    /// assert_eq!((census.state_count(), census.layers().len() - 1), (3_674_160, 11));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn numbered(&self, budget: &Budget) -> Option<Numbered> {
        Numbered::new(self, budget)
    }
}

/// A way to part the digits into high ones and low ones.
struct Split<'d> {
    high: &'d [Digit],
    low: &'d [Digit],
    /// How many values the low ones have together, and how many carries come into them.
    base: usize,
    carries: usize,
}

impl<'d> Split<'d> {
    /// The one that has the smallest tables.
    fn best(digits: &'d [Digit], count: usize, turns: usize) -> Option<Self> {
        let splits = (0..=digits.len()).map(|nth| {
            let (high, low) = digits.split_at(nth);
            let carries = low.first().map_or(1, |digit| digit.table.len() / digit.base);
            Self { high, low, base: low.iter().map(|digit| digit.base).product(), carries }
        });
        let fits = |split: &Self| {
            split.base.max(split.carries) <= 1 << 16 && u32::try_from(count / split.base).is_ok()
        };
        let bytes = |split: &Self| {
            6 * (count / split.base) as u64 * turns as u64
                + 2 * split.carries as u64 * split.base as u64
        };
        splits.filter(fits).min_by_key(bytes)
    }
}

impl Numbered {
    #[inline]
    fn new(puzzle: &Twisty, budget: &Budget) -> Option<Self> {
        let (turns, monitor) = (puzzle.turns.all.clone(), &mut Monitor::new(budget, None));
        let Digits { digits, count, goal } =
            monitor.with_scratch_memory(|it| Digits::of(puzzle, it))?;
        monitor.reserve(digits.iter().map(|digit| size_of_val(&digit.table[..])).sum()).ok()?;
        let split = Split::best(&digits, count, turns.len())?;
        let entries = (count / split.base).checked_mul(turns.len())?;
        let mut high = metered::zeroed(entries, monitor).ok()?;
        let mut carries = metered::zeroed(entries, monitor).ok()?;
        let mut low =
            metered::with_capacity(split.carries.checked_mul(split.base)?, monitor).ok()?;
        for turn in 0..turns.len() {
            monitor.poll().ok()?;
            let mut place = turn;
            visit_row(split.high, turn as u32, 0, &mut |entry| {
                // With no low digits, nothing is carried.
                let carry = if split.low.is_empty() { 0 } else { entry.carry as u16 };
                (high[place], carries[place]) = (entry.value, carry);
                place += turns.len();
            });
        }
        for carry in 0..split.carries as u32 {
            monitor.poll().ok()?;
            visit_row(split.low, carry, 0, &mut |entry| low.push(entry.value as u16));
        }
        Some(Self { base: split.base, high, carries, low, turns, count, goal })
    }

    /// How many numbers there are. If some pieces are identical, the start may not reach them all.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The memory that its tables take.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.high[..]) + size_of_val(&self.carries[..]) + size_of_val(&self.low[..])
    }
}

impl std::fmt::Debug for Numbered {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Numbered").field("count", &self.count).finish_non_exhaustive()
    }
}

impl Puzzle for Numbered {
    type State = usize;
    type Move = Turn;

    fn start(&self) -> usize {
        0
    }

    #[inline(always)]
    fn successors(&self, &number: &usize) -> impl IntoIterator<Item = (Turn, usize)> {
        let (base, turns) = (self.base, self.turns.len());
        let (first, low) = (number / base * turns, &self.low[number % base..]);
        let entries = self.high[first..][..turns].iter().zip(&self.carries[first..][..turns]);
        self.turns.iter().zip(entries).map(move |(&turn, (&high, &carry))| {
            (turn, high as usize * base + usize::from(low[usize::from(carry) * base]))
        })
    }

    #[inline]
    fn is_goal(&self, &number: &usize) -> bool {
        Some(number) == self.goal
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = usize>> {
        Some(self.goal)
    }

    #[inline(always)]
    fn dense_index(&self, &index: &usize) -> Option<DenseIndex> {
        Some(DenseIndex { index, count: self.count })
    }

    #[inline(always)]
    fn unrank(&self, index: usize) -> Option<usize> {
        (index < self.count).then_some(index)
    }

    fn layering(&self) -> Layering {
        Layering::Reversible
    }
}

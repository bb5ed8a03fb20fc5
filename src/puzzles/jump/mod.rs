//! The jump line: cross a list of numbers, each of which says how far to jump from it.

mod list;
mod parse;

use std::fmt;
use std::sync::OnceLock;

use crate::run::hardware::prefer_huge_pages;
use crate::{Cost, DenseIndex, Puzzle};

/// A list of numbers to cross, from the first index to the last.
///
/// From index `i` a move goes exactly `numbers[i]` places left or right, never off the list. Left
/// is tried first. The state is the index. An empty list has no solution.
///
/// It prints as `[1, 2, 4]`, and parses from that and many other forms.
///
/// ```
/// use fewest::puzzles::jump::JumpLine;
///
/// let report = fewest::solve(&JumpLine::new([1, 2, 4, 1, 1, 1, 7]));
/// assert_eq!(report.solution().unwrap().states(), [0, 1, 3, 2, 6]);
/// ```
#[derive(Clone, Debug)]
pub struct JumpLine {
    numbers: Vec<u64>,
    /// The longest jump that fits on the list.
    longest: u64,
    /// Built when a search first runs backwards, which it cannot if there is no memory for this.
    landings: OnceLock<Option<Landings>>,
}

/// The direction of a jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Move {
    /// Towards the first index.
    Left,
    /// Towards the last index.
    Right,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Left => "left",
            Self::Right => "right",
        })
    }
}

/// For each index, a linked list of the jumps that land there. Jump `2 * i + 1` goes left from
/// `i`, and `2 * i + 2` goes right; 0 ends a list.
#[derive(Clone, Debug)]
struct Landings {
    first: Vec<usize>,
    next: Vec<usize>,
}

impl JumpLine {
    /// The puzzle for a list.
    pub fn new(numbers: impl AsRef<[u64]>) -> Self {
        let mut copy = Vec::with_capacity(numbers.as_ref().len());
        // A search reads the list at random.
        prefer_huge_pages(&copy);
        copy.extend_from_slice(numbers.as_ref());
        Self::of(copy)
    }

    #[inline]
    fn of(numbers: Vec<u64>) -> Self {
        let fitting = numbers.iter().copied().filter(|&number| number < numbers.len() as u64);
        Self { longest: fitting.max().unwrap_or(0), numbers, landings: OnceLock::new() }
    }

    /// The list.
    pub fn numbers(&self) -> &[u64] {
        &self.numbers
    }

    fn last(&self) -> Option<usize> {
        self.numbers.len().checked_sub(1)
    }

    fn landings(&self) -> Option<&Landings> {
        let landings = self.landings.get_or_init(|| {
            let (len, zeros) = (self.numbers.len(), |len| bytemuck::try_zeroed_vec(len).ok());
            let mut landings = Landings { first: zeros(len)?, next: zeros(2 * len + 1)? };
            for from in 0..len {
                for (mv, to) in self.successors(&from) {
                    let jump = 2 * from + 1 + usize::from(mv == Move::Right);
                    landings.next[jump] = std::mem::replace(&mut landings.first[to], jump);
                }
            }
            Some(landings)
        });
        landings.as_ref()
    }
}

impl fmt::Display for JumpLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.numbers)
    }
}

impl Puzzle for JumpLine {
    type State = usize;
    type Move = Move;

    fn start(&self) -> usize {
        0
    }

    #[inline]
    fn successors(&self, &at: &usize) -> impl Iterator<Item = (Move, usize)> + use<> {
        // Nothing here branches on the number, so a search can fetch many numbers at once.
        let number = self.numbers.get(at).copied().unwrap_or(0);
        let length = usize::try_from(number).unwrap_or(usize::MAX);
        let has_left = (length > 0) & (length <= at);
        let has_right = (length > 0) & (length < self.numbers.len().saturating_sub(at));
        (u8::from(!has_left)..1 + u8::from(has_right)).map(move |side| match side {
            0 => (Move::Left, at - length),
            _ => (Move::Right, at + length),
        })
    }

    #[inline]
    fn is_goal(&self, &at: &usize) -> bool {
        Some(at) == self.last()
    }

    /// The jumps still needed if all were the longest.
    #[inline]
    fn lower_bound(&self, &at: &usize) -> Option<Cost> {
        let remaining = self.last()?.checked_sub(at)? as u64;
        Some(remaining.div_ceil(self.longest.max(1)))
    }

    fn predecessors(&self, &at: &usize) -> Option<impl IntoIterator<Item = (Move, usize)>> {
        let Landings { first, next } = self.landings()?;
        let jumps = std::iter::successors(first.get(at), |&&jump| next.get(jump));
        Some(
            jumps
                .map_while(|jump| jump.checked_sub(1))
                .map(|jump| (if jump % 2 == 0 { Move::Left } else { Move::Right }, jump / 2)),
        )
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = usize>> {
        Some(self.last())
    }

    #[inline]
    fn dense_index(&self, &at: &usize) -> Option<DenseIndex> {
        Some(DenseIndex { index: at, count: self.numbers.len().max(1) })
    }
}

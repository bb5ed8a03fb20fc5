//! Making instances by random walks.

use fxhash::FxHashSet;

use crate::model::Puzzle;

/// A state may have endless moves.
const MOST_CHOICES: usize = 1 << 16;

/// Where a random walk of `moves` moves from `from` ends. A seed gives the same walk on every
/// platform, and a longer walk begins with the shorter.
///
/// The walk keeps to states that are new to it while it can, and never steps straight back. If it
/// has no other move, it ends early. It chooses among a state's first 65,536 moves.
///
/// If moves can be undone, a walk from a goal gives a start that is at most `moves` moves from it.
///
/// ```
/// use fewest::analysis::experiment::scramble;
///
/// let line = fewest::unweighted(0_i32, |&n| [n - 1, n + 1], |&n| n == 0);
/// assert_eq!(scramble(&line, 0, 30, 7).abs(), 30);
/// ```
pub fn scramble<P: Puzzle>(puzzle: &P, from: P::State, moves: usize, seed: u64) -> P::State {
    let (mut random, mut visited) = (SplitMix64(seed), FxHashSet::default());
    let (mut before, mut here) = (from.clone(), from);
    for _ in 0..moves {
        let (old, new): (Vec<_>, Vec<_>) = (puzzle.successors(&here).into_iter())
            .take(MOST_CHOICES)
            .map(|(_, next)| next)
            .filter(|next| *next != here && *next != before)
            .partition(|next| visited.contains(next));
        let mut choices = if new.is_empty() { old } else { new };
        if choices.is_empty() {
            break;
        }
        visited.insert(here.clone());
        let chosen = random.next() % choices.len() as u64;
        (before, here) = (here, choices.swap_remove(chosen as usize));
    }
    here
}

/// The generator of Steele, Lea and Flood. A crate's could change, and with it every instance.
struct SplitMix64(u64);

impl SplitMix64 {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let word = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ word >> 31
    }
}

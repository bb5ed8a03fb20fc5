//! A twisty puzzle whose positions are arrays, so that a turn is a few vector instructions.

use std::hash::{Hash, Hasher};

use super::pieces::{Position, Turn, twisted};
use super::puzzle::Twisty;
use crate::{Layering, Puzzle, Shuffle};

/// A [`Position`], padded with zeros.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Bytes<const N: usize>([u8; N]);

impl<const N: usize> From<Position> for Bytes<N> {
    fn from(position: Position) -> Self {
        Self(std::array::from_fn(|place| position.0.get(place).copied().unwrap_or(0)))
    }
}

// A derived hash would take in the length too.
impl<const N: usize> Hash for Bytes<N> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(&self.0);
    }
}

/// For a puzzle of at most `N` pieces.
pub(super) struct Packed<const N: usize> {
    twisty: Twisty,
    solved: Bytes<N>,
    turns: Vec<PackedTurn<N>>,
    spans: [u8; N],
    /// Each holds a banned byte for each place, or else 255, which is no piece.
    bans: Vec<[u8; N]>,
}

struct PackedTurn<const N: usize> {
    shuffle: Shuffle<N>,
    steps: [u8; N],
    turn: Turn,
}

impl<const N: usize> Packed<N> {
    /// `None` if it has too many pieces.
    pub fn new(twisty: &Twisty) -> Option<Self> {
        let definition = Some(&twisty.definition).filter(|it| it.solved.0.len() <= N)?;
        let mut spans = [0; N];
        let pack = |&turn: &Turn| {
            let (mut from, mut steps) = (std::array::from_fn(|place| place as u8), [0; N]);
            for change in &definition.power(turn).changes {
                let to = usize::from(change.to);
                (from[to], steps[to], spans[to]) = (change.from as u8, change.step, change.span);
            }
            Some(PackedTurn { shuffle: Shuffle::new(from)?, steps, turn })
        };
        let turns = twisty.turns.all.iter().map(pack).collect::<Option<_>>()?;
        let (solved, mut bans) = (definition.solved.clone().into(), Vec::new());
        for ban in &definition.bans {
            for (nth, byte) in (0..u8::MAX).filter(|&byte| ban.bytes[usize::from(byte)]).enumerate()
            {
                bans.resize(bans.len().max(nth + 1), [u8::MAX; N]);
                bans[nth][ban.place] = byte;
            }
        }
        Some(Self { twisty: twisty.clone(), solved, turns, spans, bans })
    }
}

impl<const N: usize> Puzzle for Packed<N> {
    type State = Bytes<N>;
    type Move = Turn;

    fn start(&self) -> Bytes<N> {
        self.solved
    }

    #[inline(always)]
    fn successors(&self, &Bytes(bytes): &Bytes<N>) -> impl IntoIterator<Item = (Turn, Bytes<N>)> {
        Successors { bytes, turns: self.turns.iter(), spans: self.spans, bans: &self.bans }
    }

    fn is_goal(&self, bytes: &Bytes<N>) -> bool {
        *bytes == self.solved
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = Bytes<N>>> {
        Some([self.solved])
    }

    fn layering(&self) -> Layering {
        Layering::Reversible
    }

    #[inline(always)]
    fn move_pruning(&self) -> Option<impl Fn(u32, &Turn) -> Option<u32>> {
        self.twisty.move_pruning()
    }
}

// With closures in place of this, the compiler leaves calls in the search's inner loop.
struct Successors<'p, const N: usize> {
    bytes: [u8; N],
    turns: std::slice::Iter<'p, PackedTurn<N>>,
    spans: [u8; N],
    bans: &'p [[u8; N]],
}

impl<const N: usize> Iterator for Successors<'_, N> {
    type Item = (Turn, Bytes<N>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        'turns: loop {
            let &PackedTurn { ref shuffle, steps, turn } = self.turns.next()?;
            let mut next = shuffle.apply(&self.bytes);
            for place in 0..N {
                next[place] = twisted(next[place], steps[place], self.spans[place]);
            }
            for ban in self.bans {
                if (0..N).fold(false, |any, place| any | (next[place] == ban[place])) {
                    continue 'turns;
                }
            }
            return Some((turn, Bytes(next)));
        }
    }
}

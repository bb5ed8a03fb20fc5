//! The states and moves of a twisty puzzle.

use smallvec::SmallVec;

use super::pieces::{Change, twisted};

/// Which piece is in each place, and which way round. [`Twisty::describe`](super::Twisty::describe)
/// spells it out.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Position(pub(super) SmallVec<[u8; 24]>);

/// A power of a move, such as `R2`. [`Twisty::name`](super::Twisty::name) gives its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Turn(pub(super) u16);

impl Position {
    #[inline]
    pub(super) fn of(bytes: &[u8]) -> Self {
        Self(SmallVec::from_slice(bytes))
    }

    #[inline]
    pub(super) fn after(&self, changes: &[Change]) -> Self {
        let mut next = self.clone();
        let (old, new) = (&self.0[..], &mut next.0[..]);
        for &Change { to, from, .. } in changes {
            new[usize::from(to)] = old[usize::from(from)];
        }
        for &Change { to, step, span, .. } in changes.iter().take_while(|change| change.step > 0) {
            new[usize::from(to)] = twisted(new[usize::from(to)], step, span);
        }
        next
    }
}

// A derived clone would copy one byte at a time.
impl Clone for Position {
    #[inline]
    fn clone(&self) -> Self {
        Self::of(&self.0)
    }
}

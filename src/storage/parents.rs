//! The tree of a breadth-first search, at a few bits a state.

use super::{Id, metered};
use crate::model::StopReason;
use crate::run::Monitor;

/// The parent of each state. In breadth-first order parents never decrease, so `id + parent`
/// always rises, and one set bit at that position says it all: the n-th set bit is state n's.
#[derive(Default)]
pub(crate) struct Parents {
    full_words: Vec<Word>,
    /// Kept apart, so that a tiny search allocates nothing for its parents.
    last_word: Word,
    /// The first few parents again, as plain numbers, which a tiny search reads much sooner.
    plain: [u8; 32],
    len: Id,
    /// The first states are starts, and each counts as its own parent.
    start_count: Id,
}

/// Reads the parents in order, from some state on: the first bit that has not been read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cursor(u64);

#[derive(Clone, Copy, Default)]
struct Word {
    bits: u64,
    /// How many bits are set in earlier words.
    first: Id,
}

impl Parents {
    #[inline]
    pub fn push_start(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        self.start_count += 1;
        self.push(0, monitor)
    }

    /// Records the parent of the next state.
    #[inline]
    pub fn push(&mut self, parent: Id, monitor: &mut Monitor) -> Result<(), StopReason> {
        let position = u64::from(self.len) + u64::from(parent);
        while (self.full_words.len() as u64) < position / 64 {
            metered::push(&mut self.full_words, self.last_word, monitor)?;
            self.last_word = Word { bits: 0, first: self.len };
        }
        self.last_word.bits |= 1 << (position % 64);
        if let Some(plain) = self.plain.get_mut(self.len as usize) {
            *plain = parent as u8;
        }
        self.len += 1;
        Ok(())
    }

    #[inline(always)]
    fn word(&self, at: usize) -> &Word {
        self.full_words.get(at).unwrap_or(&self.last_word)
    }

    #[cfg(feature = "parallel")]
    pub fn cursor_at(&self, id: Id) -> Cursor {
        Cursor(u64::from(id) + u64::from(self.lineage(id).nth(1).unwrap_or(0)))
    }

    /// The parent of `id`, which is the state at the cursor. That moves on to the next.
    #[inline(always)]
    pub fn read(&self, id: Id, Cursor(position): &mut Cursor) -> Id {
        if let Some(&parent) = self.plain.get(id as usize) {
            *position = u64::from(id) + u64::from(parent) + 1;
        } else {
            let mut bits = self.word((*position / 64) as usize).bits >> (*position % 64);
            while bits == 0 {
                *position += 64 - *position % 64;
                bits = self.word((*position / 64) as usize).bits;
            }
            *position += u64::from(bits.trailing_zeros()) + 1;
        }
        if id < self.start_count { id } else { (*position - 1 - u64::from(id)) as Id }
    }

    /// `id`, its parent, and so on to a start.
    #[inline]
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        let mut at = self.full_words.len();
        std::iter::successors(Some(id), move |&id| {
            if let Some(&parent) = self.plain.get(id as usize) {
                return (id >= self.start_count).then_some(parent.into());
            }
            // On a long path the next word is close by, and on a short one a search is cheap.
            if self.word(at).first > id {
                at -= 1;
            }
            if self.word(at).first > id {
                at = self.full_words[..at].partition_point(|word| word.first <= id) - 1;
            }
            let Word { bits, first } = *self.word(at);
            let bits = (first..id).fold(bits, |bits, _| bits & (bits - 1));
            let position = 64 * at as u64 + u64::from(bits.trailing_zeros());
            (id >= self.start_count).then(|| (position - u64::from(id)) as Id)
        })
    }

    pub fn free(self, monitor: &mut Monitor) {
        metered::free(self.full_words, monitor);
    }
}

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
    len: Id,
}

#[derive(Clone, Copy, Default)]
struct Word {
    bits: u64,
    /// How many bits are set in earlier words.
    first: Id,
}

impl Parents {
    /// Records the parent of the next state. A start has the parent 0.
    #[inline]
    pub fn push(&mut self, parent: Id, monitor: &mut Monitor) -> Result<(), StopReason> {
        let position = u64::from(self.len) + u64::from(parent);
        while (self.full_words.len() as u64) < position / 64 {
            metered::push(&mut self.full_words, self.last_word, monitor)?;
            self.last_word = Word { bits: 0, first: self.len };
        }
        self.last_word.bits |= 1 << (position % 64);
        self.len += 1;
        Ok(())
    }

    /// `id`, its parent, and so on to state 0.
    #[inline]
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        let word_at = |at: usize| self.full_words.get(at).unwrap_or(&self.last_word);
        let mut at = self.full_words.len();
        std::iter::successors(Some(id), move |&id| {
            // On a long path the next word is close by, and on a short one a search is cheap.
            if word_at(at).first > id {
                at -= 1;
            }
            if word_at(at).first > id {
                at = self.full_words[..at].partition_point(|word| word.first <= id) - 1;
            }
            let Word { bits, first } = *word_at(at);
            let bits = (first..id).fold(bits, |bits, _| bits & (bits - 1));
            let position = 64 * at as u64 + u64::from(bits.trailing_zeros());
            (id > 0).then(|| (position - u64::from(id)) as Id)
        })
    }

    pub fn free(self, monitor: &mut Monitor) {
        metered::free(self.full_words, monitor);
    }
}

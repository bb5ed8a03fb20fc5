//! The tree of a breadth-first search, at two bits a state.

use super::{Id, metered};
use crate::monitor::Monitor;
use crate::report::StopReason;

/// The parent of each state. In breadth-first order parents never decrease, so `id + parent`
/// always rises, and one set bit at that position says it all: the n-th set bit is state n's.
#[derive(Default)]
pub(crate) struct Parents {
    full_words: Vec<u64>,
    /// Kept apart, so that a tiny search allocates nothing for its parents.
    last_word: u64,
    len: Id,
}

impl Parents {
    /// Records the parent of the next state. The first state is its own.
    #[inline]
    pub fn push(&mut self, parent: Id, monitor: &mut Monitor) -> Result<(), StopReason> {
        let position = u64::from(self.len) + u64::from(parent);
        let word = (position / 64) as usize;
        while self.full_words.len() < word {
            metered::push(&mut self.full_words, std::mem::take(&mut self.last_word), monitor)?;
        }
        self.last_word |= 1 << (position % 64);
        self.len += 1;
        Ok(())
    }

    /// `id`, its parent, and so on to the first state, in one backward scan.
    #[inline]
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        // The words from `word` on hold the states from `first` on.
        let (mut word, mut first) = (self.full_words.len() + 1, self.len);
        let bits_of = |word: usize| *self.full_words.get(word).unwrap_or(&self.last_word);
        std::iter::successors(Some(id), move |&id| {
            while first > id {
                word -= 1;
                first -= bits_of(word).count_ones();
            }
            let bits = (first..id).fold(bits_of(word), |bits, _| bits & (bits - 1));
            let position = 64 * word as u64 + u64::from(bits.trailing_zeros());
            (id > 0).then(|| (position - u64::from(id)) as Id)
        })
    }
}

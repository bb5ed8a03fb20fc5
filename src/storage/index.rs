//! Finds stored states: by hashing at first, and by the dense index once that pays.

use std::mem::needs_drop;
use std::ops::Range;

use super::id_table::IdTable;
use super::{Id, hash, metered};
use crate::model::{Cause, Puzzle, StopReason};
use crate::run::Monitor;
use crate::run::hardware::prefetch;

/// A dense array is used once it takes no more than this for each state stored, so that memory
/// follows the search and not the puzzle's count.
const DENSE_BYTES_PER_STATE: usize = 64;
/// So a dense array of up to 16 KiB is used from the start.
const ASSUMED_STATES: usize = 256;

/// What a state is looked up by, worked out once so that it can be prefetched.
pub(crate) struct Key<S> {
    /// The hash or the dense index.
    pub code: usize,
    /// An id to try first, which spares the unpredictable branches of probing.
    pub(super) guess: Id,
    pub representative: Option<S>,
}

/// Whether growth may be left unfinished when a stepper's slice ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pausing {
    Allowed,
    Never,
}

pub(super) enum Lookup {
    Hashed(IdTable),
    /// `id + 1` in each cell if ids are wanted, or else one bit for each state.
    Dense {
        cells: Vec<u32>,
        count: usize,
    },
}

/// Leads from a state to its id, or only says whether the state is there.
///
/// The argument `ids` of its methods chooses between the two, and a store passes the same constant on
/// every call. So a lookup has no branch for it, and yet the code that grows an index is not generic.
pub(super) struct Index {
    pub lookup: Lookup,
    /// By id, where hashing a state again would be slow.
    pub hashes: Vec<u32>,
    /// With this many states, it is time to [`grow`](Self::grow).
    pub crowded_at: usize,
    /// With this many, it must grow before it takes another.
    pub full_at: usize,
    /// The states that have yet to be entered, while growth is paused.
    pub unlinked: Range<Id>,
}

impl Index {
    #[inline]
    pub fn new() -> Self {
        let lookup = Lookup::Hashed(IdTable::default());
        Self { lookup, hashes: Vec::new(), crowded_at: 0, full_at: 0, unlinked: 0..0 }
    }

    #[inline(always)]
    pub fn key<P: Puzzle>(&self, puzzle: &P, state: &P::State) -> Key<P::State> {
        let representative = puzzle.representative(state);
        let keyed = representative.as_ref().unwrap_or(state);
        let code = match (puzzle.dense_index(keyed), &self.lookup) {
            (_, Lookup::Hashed(_)) => hash(keyed) as usize,
            (Some(dense), Lookup::Dense { count, .. }) if dense.index < *count => dense.index,
            // No cell has this number, so `link` will refuse it.
            _ => usize::MAX,
        };
        Key { code, guess: 0, representative }
    }

    /// The cell of the dense array that `code` falls in.
    #[inline]
    fn cell(code: usize, ids: bool) -> usize {
        if ids { code } else { code / 32 }
    }

    #[inline]
    pub fn prefetch(&self, code: usize, ids: bool) {
        match &self.lookup {
            Lookup::Hashed(table) => table.prefetch(code as u32),
            Lookup::Dense { cells, .. } => prefetch(cells, Self::cell(code, ids)),
        }
    }

    /// The id that [`find`](Self::find) would likely give, or else a small one.
    #[inline]
    pub fn guess(&self, code: usize, ids: bool) -> Id {
        match &self.lookup {
            Lookup::Hashed(table) => table.guess(code as u32),
            Lookup::Dense { cells, .. } if ids => {
                cells.get(code).map_or(0, |id| id.saturating_sub(1))
            }
            Lookup::Dense { .. } => 0,
        }
    }

    /// The id of `state` or of its class. Without `ids`, only `is_some` means anything.
    #[inline(always)]
    pub fn find<'s, P: Puzzle<State: 's>>(
        &self,
        puzzle: &P,
        state: &P::State,
        key: &Key<P::State>,
        ids: bool,
        state_of: impl Fn(Id) -> &'s P::State,
    ) -> Option<Id> {
        match &self.lookup {
            Lookup::Hashed(table) => table.find(key.code as u32, |id| {
                // The real state is stored, so that paths stay real. Its class is worked out only
                // if they differ.
                state_of(id) == state
                    || key.representative.is_some()
                        && puzzle.representative(state_of(id)) == key.representative
            }),
            Lookup::Dense { cells, .. } => {
                let cell = *cells.get(Self::cell(key.code, ids))?;
                if ids { cell } else { cell >> (key.code % 32) & 1 }.checked_sub(1)
            }
        }
    }

    #[inline(always)]
    pub fn link(&mut self, id: Id, code: usize, ids: bool) -> Result<(), Cause> {
        match &mut self.lookup {
            Lookup::Hashed(table) => table.insert(code as u32, id),
            Lookup::Dense { cells, .. } => {
                let cell = cells.get_mut(Self::cell(code, ids)).ok_or(Cause::IndexOutOfRange)?;
                *cell = if ids { id + 1 } else { *cell | 1 << (code % 32) };
            }
        }
        Ok(())
    }

    /// Whether `hashes` is kept for states like the one that `key` is for.
    #[inline(always)]
    pub fn keeps_hashes<S>(&self, key: &Key<S>) -> bool {
        let is_slow = needs_drop::<S>() || size_of::<S>() > 32 || key.representative.is_some();
        is_slow && matches!(self.lookup, Lookup::Hashed(_))
    }

    /// Makes room for more than `len` states, in a dense array of `dense_count` if that pays. The
    /// states must then be [relinked](Self::relink). If memory is short, nothing changes.
    pub fn grow(
        &mut self,
        len: usize,
        dense_count: Option<usize>,
        ids: bool,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let Lookup::Hashed(table) = &mut self.lookup else { return Ok(()) };
        // A small search in a huge space must not pay for an array as large as the space.
        let affordable = len.max(ASSUMED_STATES).saturating_mul(DENSE_BYTES_PER_STATE);
        let affordable = affordable.min(monitor.memory_left() / 2) / size_of::<u32>();
        let cell_count = |count: usize| if ids { count } else { count.div_ceil(32) };
        if let Some(count) = dense_count.filter(|&count| cell_count(count) <= affordable)
            && let Ok(cells) = metered::zeroed(cell_count(count), monitor)
        {
            monitor.release(table.bytes());
            metered::free(std::mem::take(&mut self.hashes), monitor);
            (self.lookup, self.full_at) = (Lookup::Dense { cells, count }, Id::MAX as usize);
        } else {
            table.reset(len, monitor)?;
            self.full_at = table.full_at();
        }
        self.unlinked = 0..len as Id;
        self.note_if_linked();
        Ok(())
    }

    /// Enters the unlinked states, which lie in `old` and then in `new`.
    #[inline(never)]
    pub fn relink<P: Puzzle>(
        &mut self,
        puzzle: &P,
        [old, new]: [&[P::State]; 2],
        ids: bool,
        pausing: Pausing,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let fill_codes = |index: &Self, first: Id, codes: &mut [usize]| {
            for (id, code) in (first..).zip(codes) {
                *code = match index.hashes.get(id as usize) {
                    Some(&hash) => hash as usize,
                    None => index.key(puzzle, either(old, new, id)).code,
                };
                index.prefetch(*code, ids);
            }
        };
        self.link_in_batches(&fill_codes, ids, pausing, monitor)
    }

    /// The part of [`relink`](Self::relink) that is the same for every puzzle.
    fn link_in_batches(
        &mut self,
        fill_codes: &dyn Fn(&Self, Id, &mut [usize]),
        ids: bool,
        pausing: Pausing,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        const BATCH: usize = 32;
        while !self.unlinked.is_empty() {
            let codes = &mut [0; BATCH][..self.unlinked.len().min(BATCH)];
            fill_codes(self, self.unlinked.start, codes);
            for &code in &*codes {
                self.link(self.unlinked.start, code, ids).map_err(|cause| monitor.blame(cause))?;
                self.unlinked.start += 1;
            }
            // The first writes fault in a page each, which is slow.
            let done = self.unlinked.start;
            let is_due = done < 1 << 12 || done.is_multiple_of(1 << 12);
            if is_due
                && !self.unlinked.is_empty()
                && monitor.should_yield()?
                && pausing == Pausing::Allowed
            {
                break;
            }
        }
        self.note_if_linked();
        Ok(())
    }

    /// The index stays crowded while any state is unlinked, which brings the search back to finish.
    fn note_if_linked(&mut self) {
        if self.unlinked.is_empty() {
            self.crowded_at = match &self.lookup {
                Lookup::Hashed(table) => table.crowded_at(),
                Lookup::Dense { .. } => usize::MAX,
            };
        }
    }

    pub fn free(self, monitor: &mut Monitor) {
        metered::free(self.hashes, monitor);
        match self.lookup {
            Lookup::Hashed(table) => monitor.release(table.bytes()),
            Lookup::Dense { cells, .. } => metered::free(cells, monitor),
        }
    }
}

/// State `id`, where the states lie in `old` and then in `new`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn either<'s, S>(old: &'s [S], new: &'s [S], id: Id) -> &'s S {
    old.get(id as usize).unwrap_or_else(|| &new[id as usize - old.len()])
}

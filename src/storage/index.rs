//! Finds stored states: by hashing at first, and by the dense index once that pays.

use std::mem::needs_drop;
use std::ops::Range;

use super::dense::DenseArray;
use super::id_table::IdTable;
use super::{Id, hash, metered};
use crate::model::{Cause, Puzzle, StopReason};
use crate::run::Monitor;

/// A dense array is used once it takes no more than this for each state stored, so that memory
/// follows the search and not the puzzle's count.
const DENSE_BYTES_PER_STATE: usize = 64;
/// So a dense array of up to 16 KiB is used from the start.
const ASSUMED_STATES: usize = 256;

/// What a state is looked up by, worked out once so that it can be prefetched.
#[derive(Clone)]
pub(crate) struct Key<S> {
    /// The hash or the dense index.
    pub code: usize,
    /// Which of the two it is. For a puzzle with no dense index, the compiler knows.
    pub(super) is_dense: bool,
    pub representative: Option<S>,
}

impl<S> Key<S> {
    /// The key of a state with this [`hash`], in a puzzle that has no dense index or symmetry.
    #[inline(always)]
    pub fn hashed(hash: u32) -> Self {
        Self { code: hash as usize, is_dense: false, representative: None }
    }
}

/// The stored states by id. While some are borrowed, the newest lie apart from those.
pub(super) struct Halves<'s, S> {
    pub old: &'s [S],
    pub new: &'s [S],
}

impl<'s, S> Halves<'s, S> {
    #[inline(always)]
    pub fn whole(states: &'s [S]) -> Self {
        Self { old: &[], new: states }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.old.len() + self.new.len()
    }

    #[inline(always)]
    pub fn get(&self, id: Id) -> Option<&'s S> {
        self.old.get(id as usize).or_else(|| self.new.get(id as usize - self.old.len()))
    }
}

/// Whether growth may be left unfinished when a stepper's slice ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pausing {
    Allowed,
    Never,
}

/// Leads from a state to its id, or only says whether the state is there.
///
/// The argument `ids` of its methods chooses between the two, and a store passes the same constant on
/// every call. So a lookup has no branch for it, and yet the code that grows an index is not generic.
pub(super) struct Index {
    /// Only one of the two is in use.
    pub table: IdTable,
    pub dense: DenseArray,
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
        let (table, dense, hashes) = Default::default();
        Self { table, dense, hashes, crowded_at: 0, full_at: 0, unlinked: 0..0 }
    }

    #[inline(always)]
    pub fn key<P: Puzzle>(&self, puzzle: &P, state: &P::State, ids: bool) -> Key<P::State> {
        let representative = puzzle.representative(state);
        let keyed = representative.as_ref().unwrap_or(state);
        let (code, is_dense) = match puzzle.dense_index(keyed) {
            Some(dense) if self.dense.has_cell_for(dense.index, ids) => (dense.index, true),
            // No cell has this number, so `link` will refuse it.
            Some(dense) if dense.index >= dense.count => (usize::MAX, true),
            _ => (hash(keyed) as usize, false),
        };
        Key { code, is_dense, representative }
    }

    #[inline]
    pub fn prefetch(&self, code: usize, is_dense: bool, ids: bool) {
        if is_dense { self.dense.prefetch(code, ids) } else { self.table.prefetch(code as u32) }
    }

    /// The id that [`find`](Self::find) would likely give, or else a small one.
    #[inline]
    pub fn guess<S>(&self, key: &Key<S>, ids: bool) -> Id {
        match key.is_dense {
            true if ids => self.dense.get(key.code, ids).unwrap_or(0),
            true => 0,
            false => self.table.guess(key.code as u32),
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
        state_of: impl Fn(Id) -> Option<&'s P::State>,
    ) -> Option<Id> {
        if key.is_dense {
            return self.dense.get(key.code, ids);
        }
        // The real state is stored, so that paths stay real. Its class is worked out only if they
        // differ.
        let is_same = |stored| {
            stored == state
                || key.representative.is_some()
                    && puzzle.representative(stored) == key.representative
        };
        self.table.find(key.code as u32, |id| state_of(id).is_some_and(is_same))
    }

    #[inline(always)]
    pub fn link(&mut self, id: Id, code: usize, is_dense: bool, ids: bool) -> Result<(), Cause> {
        if is_dense {
            self.dense.insert(code, id, ids)
        } else {
            // There is no table if the other states had a dense index.
            self.table.insert(code as u32, id).ok_or(Cause::IndexOutOfRange)
        }
    }

    /// Whether `hashes` is kept for states like the one that `key` is for.
    #[inline(always)]
    pub fn keeps_hashes<S>(&self, key: &Key<S>) -> bool {
        let is_slow = needs_drop::<S>() || size_of::<S>() > 32 || key.representative.is_some();
        is_slow && !key.is_dense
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
        if self.dense.is_in_use() {
            return Ok(());
        }
        // A small search in a huge space must not pay for an array as large as the space.
        let affordable = len.max(ASSUMED_STATES).saturating_mul(DENSE_BYTES_PER_STATE);
        if let Some(count) = dense_count
            && let Some(dense) = DenseArray::within(affordable, count, ids, monitor)
        {
            monitor.release(std::mem::take(&mut self.table).bytes());
            metered::free(std::mem::take(&mut self.hashes), monitor);
            self.dense = dense;
        } else {
            self.table.reset(len, monitor)?;
        }
        self.unlinked = 0..len as Id;
        self.set_limits();
        Ok(())
    }

    /// Takes up the dense array that it has kept, or a new one. See [`DenseArray::reuse`].
    #[inline]
    pub fn reuse_dense(&mut self, bytes: usize, count: usize, monitor: &mut Monitor) {
        self.dense.reuse(bytes, count, monitor);
        self.set_limits();
    }

    /// Enters those of `states` that are unlinked.
    #[inline(never)]
    pub fn relink<P: Puzzle>(
        &mut self,
        puzzle: &P,
        states: Halves<P::State>,
        ids: bool,
        pausing: Pausing,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let is_dense = self.dense.is_in_use();
        let fill_codes = |index: &Self, first: Id, codes: &mut [usize]| {
            for (id, code) in (first..).zip(codes) {
                let kept = index.hashes.get(id as usize).map(|&hash| hash as usize);
                let key = || states.get(id).map(|state| index.key(puzzle, state, ids));
                let made = || key().filter(|key| key.is_dense == is_dense).map(|key| key.code);
                // No cell has the last number, so `link` will refuse a key of the wrong kind.
                *code = kept.or_else(made).unwrap_or(usize::MAX);
                index.prefetch(*code, is_dense, ids);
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
        const BATCH: usize = 64;
        while !self.unlinked.is_empty() {
            let codes = &mut [0; BATCH][..self.unlinked.len().min(BATCH)];
            fill_codes(self, self.unlinked.start, codes);
            let is_dense = self.dense.is_in_use();
            for (id, &code) in (self.unlinked.start..).zip(&*codes) {
                self.link(id, code, is_dense, ids).map_err(|cause| monitor.blame(cause))?;
            }
            self.unlinked.start += codes.len() as Id;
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
        self.set_limits();
        Ok(())
    }

    #[inline]
    fn set_limits(&mut self) {
        let (crowded_at, full_at) = if self.dense.is_in_use() {
            (usize::MAX, Id::MAX as usize)
        } else {
            (self.table.crowded_at(), self.table.full_at())
        };
        // The index stays crowded while any state is unlinked, which brings the search back to finish.
        self.crowded_at = if self.unlinked.is_empty() { crowded_at } else { 0 };
        self.full_at = full_at;
    }

    pub fn free(self, monitor: &mut Monitor) {
        metered::free(self.hashes, monitor);
        monitor.release(self.table.bytes() + self.dense.bytes());
    }
}

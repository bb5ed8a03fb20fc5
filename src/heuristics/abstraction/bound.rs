//! Finished tables as a heuristic, and their file.

use std::fmt;
use std::hash::Hash;
use std::io::Read;
use std::path::Path;

use super::table::DistanceTable;
use crate::heuristics::file::{self, FileError, FileProblem, Magic};
use crate::heuristics::survey::Extent;
use crate::heuristics::{identity, stable_hash};
use crate::model::{Cost, Heuristic, StopReason};
use crate::run::Stats;

const MAGIC: Magic = *b"FEWESTAB";
/// So many tables of a sum are looked up at once.
const TOGETHER: usize = 4;

/// A [`Heuristic`] that looks up how far the key of a state is from that of a goal.
///
/// [`Search::abstraction`](crate::Search::abstraction) gives one table, and
/// [`Search::additive_abstraction`](crate::Search::additive_abstraction) the `SUM` of several. A
/// reference to either is a heuristic too, so it can serve many searches.
#[derive(Clone)]
pub struct Abstraction<F, const SUM: bool = false> {
    pub(super) key: F,
    pub(super) tables: DistanceTables,
}

/// All of an abstraction but its closure.
#[derive(Clone, Default)]
pub(super) struct DistanceTables {
    /// One that there was no budget for is left out, with those after it.
    pub each: Vec<DistanceTable>,
    pub stopped: Option<StopReason>,
    pub stats: Stats,
}

impl DistanceTables {
    #[inline(always)]
    pub fn sum<K: Hash>(&self, key: impl Fn(usize) -> K) -> Option<Cost> {
        let mut sum: Cost = 0;
        // With no key worked out between them, the cache misses of several tables overlap.
        for (first, tables) in (0..).step_by(TOGETHER).zip(self.each.chunks(TOGETHER)) {
            let mut hashes = [0; TOGETHER];
            for (place, hash) in hashes[..tables.len()].iter_mut().enumerate() {
                *hash = stable_hash(&key(first + place));
            }
            for (table, &hash) in tables.iter().zip(&hashes) {
                sum = sum.saturating_add(table.get(hash)?);
            }
        }
        Some(sum)
    }

    pub fn key_count(&self) -> usize {
        self.each.iter().map(DistanceTable::len).sum()
    }

    /// How far an audit has to go. No bound is higher, but for that of a dead end.
    pub fn extent(&self) -> Extent {
        let each = self.each.iter().map(|table| table.beyond.unwrap_or(Cost::MAX));
        Extent { cost: each.fold(0, Cost::saturating_add), ..Extent::USUAL }
    }

    /// Keeps their sum at or below `most`.
    pub fn cap(&mut self, most: Cost) {
        let count = self.each.len() as Cost;
        self.each.iter_mut().for_each(|table| table.cap(most / count));
    }

    /// The tables in a file of `len` bytes.
    #[inline]
    pub fn read(source: &mut dyn Read, len: u64, identity: &str) -> Result<Self, FileProblem> {
        file::read(source, len, MAGIC, identity, |body| {
            let mut each = Vec::new();
            while body.limit() > 0 {
                each.push(DistanceTable::read(body)?);
            }
            Ok(Self { each, ..Self::default() })
        })
    }
}

impl<F, const SUM: bool> Abstraction<F, SUM> {
    /// What cut the building short, if anything did. The bound is then weaker, and still a bound.
    pub fn stopped(&self) -> Option<StopReason> {
        self.tables.stopped
    }

    /// The work of building it, which is none if it was loaded.
    pub fn stats(&self) -> &Stats {
        &self.tables.stats
    }

    /// Counts the keys that it has a distance for.
    pub fn key_count(&self) -> usize {
        self.tables.key_count()
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.tables.each.iter().map(DistanceTable::bytes).sum()
    }

    /// Writes it to `path`, for a [`Recipe`](crate::patterns::Recipe) of the same `identity` to
    /// load. The file appears whole or not at all, and replaces any that is there.
    pub fn save(&self, path: impl AsRef<Path>, identity: impl Hash) -> Result<(), FileError> {
        let mut tables = self.tables.each.iter();
        let len = tables.clone().map(DistanceTable::stored_bytes).sum();
        file::save(path.as_ref(), MAGIC, &identity::identity(identity), len, |out| {
            tables.try_for_each(|table| table.write(out))
        })
    }
}

impl<S, K: Hash, F: Fn(&S) -> K> Heuristic<S> for Abstraction<F> {
    #[inline(always)]
    fn estimate(&self, state: &S) -> Option<Cost> {
        self.tables.each.first().map_or(Some(0), |table| table.get(stable_hash(&(self.key)(state))))
    }
}

impl<S, K: Hash, F: Fn(usize, &S) -> K> Heuristic<S> for Abstraction<F, true> {
    #[inline(always)]
    fn estimate(&self, state: &S) -> Option<Cost> {
        self.tables.sum(|number| (self.key)(number, state))
    }
}

impl<S, F, const SUM: bool> Heuristic<S> for &Abstraction<F, SUM>
where
    Abstraction<F, SUM>: Heuristic<S>,
{
    #[inline(always)]
    fn estimate(&self, state: &S) -> Option<Cost> {
        (**self).estimate(state)
    }
}

impl<F, const SUM: bool> fmt::Debug for Abstraction<F, SUM> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = f.debug_struct("Abstraction");
        table
            .field("bytes", &self.bytes())
            .field("stopped", &self.stopped())
            .finish_non_exhaustive()
    }
}

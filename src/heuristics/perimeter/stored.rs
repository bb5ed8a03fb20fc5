//! The file of a perimeter's table, which holds its filters. `docs/formats.md` has the format.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::filter::{BloomFilter, OuterLayers, hash_of};
use crate::heuristics::file::{self, Body, FileError, FileProblem, Magic};
use crate::heuristics::survey::{Extent, Surveyed, WHOLE, survey};
use crate::model::{Cost, Puzzle, Reversed, UnitCosts};
use crate::run::Monitor;

const MAGIC: Magic = *b"FEWESTPM";

/// `fingerprint` is that of the goals that `layers` lie around.
#[inline]
pub(super) fn save(
    path: &Path,
    identity: &str,
    fingerprint: u64,
    layers: &OuterLayers,
) -> Result<(), FileError> {
    let len = 16 + 16 * layers.filters.len() + layers.bytes();
    file::save(path, MAGIC, identity, len, |out| {
        file::write_words(out, [fingerprint, layers.first].map(u64::to_le_bytes))?;
        for BloomFilter { words, entries, .. } in &layers.filters {
            file::write_words(out, [*entries, words.len() as u64].map(u64::to_le_bytes))?;
            file::write_words(out, words.iter().map(|word| word.load(Relaxed).to_le_bytes()))?;
        }
        Ok(())
    })
}

/// The fingerprint, and as many layers as fit in `max_bytes`.
#[inline]
pub(super) fn load(
    path: &Path,
    identity: &str,
    max_bytes: usize,
) -> Result<(u64, OuterLayers), FileError> {
    let read = |body: &mut Body| {
        let [fingerprint, first] = file::read_header(body)?;
        let mut layers = OuterLayers { first, filters: Vec::new() };
        while body.limit() > 0 {
            let [entries, words] = file::read_header(body)?;
            if !(1..=body.limit() / 8).contains(&words) || first == 0 {
                return Err(FileProblem::Damaged);
            } else if layers.bytes() as u64 + words * 8 > max_bytes as u64 {
                // The checksum covers the layers that are left out too.
                io::copy(body, &mut io::sink())?;
                break;
            }
            let words = file::read_words(body, words)?.into_iter().map(AtomicU64::new);
            layers.filters.push(BloomFilter::of(entries, words.collect()));
        }
        Ok((fingerprint, layers))
    };
    file::open(path, |source, len| file::read(source, len, MAGIC, identity, read))
}

/// Whether each filter has every state that is now at its distance. A sweep asks only the filter
/// for the moves that it has left, so a state that has become farther matters too.
pub(super) fn holds<P: Puzzle>(puzzle: &P, layers: &OuterLayers) -> bool {
    let reversed = Reversed::new(puzzle);
    let Some(goals) = reversed.starts().ok().filter(|_| P::UNIT_COSTS) else { return false };
    // The states inside the first filter come on top of those in the filters.
    let last = layers.first.saturating_add(layers.filters.len() as Cost).saturating_sub(1);
    let extent = Extent { states: 2 * WHOLE, cost: last };
    let mut is_held = |state: &P::State, distance| {
        layers.at(distance).is_none_or(|filter| filter.may_hold(hash_of(puzzle, state)))
    };
    let entries = layers.filters.iter().map(|filter| filter.entries).fold(0, u64::saturating_add);
    match survey(&reversed, goals, extent, &mut is_held, &mut Monitor::unlimited()) {
        Ok(Surveyed::Whole(_)) => true,
        // Small filters that cannot be tested whole are soon made again.
        Ok(Surveyed::Part) => entries > WHOLE as u64,
        Ok(Surveyed::Short(..) | Surveyed::Refuted) | Err(_) => false,
    }
}

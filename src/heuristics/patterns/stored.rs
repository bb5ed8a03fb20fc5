//! A dense table's file, whose body is its entries.

use std::io::Read;
use std::path::Path;

use super::{Pattern, PatternTable};
use crate::heuristics::file::{self, FileError, FileProblem, Magic};
use crate::run::Monitor;
use crate::storage::metered;

const MAGIC: Magic = *b"FEWESTPT";

impl<A: Pattern> PatternTable<A> {
    /// Writes the table to `path`, replacing any file there.
    ///
    /// The file appears whole or not at all, even if several processes write it at once.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let (identity, entries) = (self.pattern.identity(), &self.entries);
        file::save(path.as_ref(), MAGIC, &identity, entries.len(), |out| out.write_all(entries))
    }

    /// Reads the table that [`save`](Self::save) wrote for `pattern`, and verifies it.
    pub fn load(pattern: A, path: impl AsRef<Path>) -> Result<Self, FileError> {
        let entries = file::open(path.as_ref(), |source, len| read(&pattern, source, len))?;
        Ok(Self { pattern, entries })
    }

    /// As [`load`](Self::load), from the contents of the file: for programs with no file system.
    pub fn from_bytes(pattern: A, bytes: &[u8]) -> Result<Self, FileProblem> {
        Ok(Self { entries: read(&pattern, &mut &*bytes, bytes.len() as u64)?, pattern })
    }
}

fn read(pattern: &impl Pattern, source: &mut dyn Read, len: u64) -> Result<Vec<u8>, FileProblem> {
    let (identity, entries) = file::read(source, len, MAGIC, |body, len| {
        let mut entries =
            metered::zeroed(len, &mut Monitor::unlimited()).map_err(file::out_of_memory)?;
        body.read_exact(&mut entries)?;
        Ok(entries)
    })?;
    let describe = |identity: &str, len: usize| format!("{identity:?} with {len} entries");
    let keys = pattern.key(&pattern.start()).map_or(0, |key| key.count);
    let (found, expected) =
        (describe(&identity, entries.len()), describe(&pattern.identity(), keys));
    if found == expected { Ok(entries) } else { Err(FileProblem::Foreign { found, expected }) }
}

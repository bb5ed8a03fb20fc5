//! Stores a table in a file. `docs/pattern-databases.md` has the format.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::{Pattern, PatternTable};
use crate::run::Monitor;
use crate::storage::metered;

const MAGIC: [u8; 8] = *b"FEWESTPT";
const VERSION: u32 = 1;
/// The magic, the version, the two lengths and the checksum.
const FIXED_BYTES: u64 = 8 + 4 + 8 + 8 + 4;

/// Why a table could not be saved or loaded.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
#[non_exhaustive]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: FileProblem,
}

/// What is wrong with a table's file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileProblem {
    /// The system could not read or write it.
    #[error(transparent)]
    Io(io::Error),
    /// It is some other kind of file.
    #[error("not a pattern table")]
    NotATable,
    /// It has a format version that this release does not know.
    #[error("the table has format version {0}, but this release reads only up to {VERSION}")]
    UnknownVersion(u32),
    /// It is shorter than its header says.
    #[error("the table is cut short")]
    Truncated,
    /// Its checksum or length is wrong.
    #[error("the table is damaged")]
    Damaged,
    /// It is intact, but has another identity or size than the pattern.
    #[error("the table is for {found}, not for {expected}")]
    Foreign {
        /// The file's identity and size.
        found: String,
        /// The pattern's identity and size.
        expected: String,
    },
}

impl From<io::Error> for FileProblem {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Truncated } else { Self::Io(error) }
    }
}

impl<A: Pattern> PatternTable<A> {
    /// Writes the table to `path`, replacing any file there.
    ///
    /// The file appears whole or not at all, even if several processes write it at once.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let path = path.as_ref();
        write(path, &self.pattern.identity(), &self.entries)
            .map_err(|error| FileError { path: path.into(), problem: FileProblem::Io(error) })
    }

    /// Reads the table that [`save`](Self::save) wrote for `pattern`, and verifies it.
    pub fn load(pattern: A, path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let open_and_read = || {
            let file = File::open(path)?;
            Self::read(pattern, &file, file.metadata()?.len())
        };
        open_and_read().map_err(|problem| FileError { path: path.into(), problem })
    }

    /// As [`load`](Self::load), from the contents of the file: for programs with no file system.
    pub fn from_bytes(pattern: A, bytes: &[u8]) -> Result<Self, FileProblem> {
        Self::read(pattern, bytes, bytes.len() as u64)
    }

    fn read(pattern: A, mut source: impl Read, len: u64) -> Result<Self, FileProblem> {
        let keys = pattern.key(&pattern.start()).map_or(0, |key| key.count);
        Ok(Self { entries: read(&mut source, len, &pattern.identity(), keys)?, pattern })
    }
}

fn write(path: &Path, identity: &str, entries: &[u8]) -> io::Result<()> {
    let lengths = [identity.len(), entries.len()].map(|len| (len as u64).to_le_bytes());
    let parts = [
        &MAGIC[..],
        &VERSION.to_le_bytes(),
        &lengths[0],
        &lengths[1],
        identity.as_bytes(),
        entries,
    ];
    let (mut file, temporary) = create_beside(path)?;
    let mut checksum = crc32fast::Hasher::new();
    parts.iter().for_each(|part| checksum.update(part));
    let checksum = checksum.finalize().to_le_bytes();
    let written =
        parts.into_iter().chain([&checksum[..]]).try_for_each(|part| file.write_all(part));
    let synced = written.and_then(|()| file.sync_all());
    drop(file);
    synced
        .and_then(|()| fs::rename(&temporary, path))
        .inspect_err(|_| _ = fs::remove_file(&temporary))
}

/// A new file in the folder of `path`, under a temporary name that no other writer has.
fn create_beside(path: &Path) -> io::Result<(File, PathBuf)> {
    loop {
        let digits = RandomState::new().hash_one(path) % 1_000_000;
        let temporary = path.with_file_name(format!(".tmp{digits:06}"));
        match File::create_new(&temporary) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => return created.map(|file| (file, temporary)),
        }
    }
}

fn read(
    file: &mut dyn Read,
    file_len: u64,
    identity: &str,
    keys: usize,
) -> Result<Vec<u8>, FileProblem> {
    let mut reader = Reader { file, checksum: crc32fast::Hasher::new() };
    if !MAGIC.starts_with(&reader.bytes(file_len.min(MAGIC.len() as u64))?) {
        return Err(FileProblem::NotATable);
    }
    let version = u32::from_le_bytes(reader.array()?);
    if version != VERSION {
        return Err(FileProblem::UnknownVersion(version));
    }
    let identity_len = u64::from_le_bytes(reader.array()?);
    let entry_count = u64::from_le_bytes(reader.array()?);
    // Checked before anything is allocated, since a damaged length could be any size.
    match FIXED_BYTES.saturating_add(identity_len).saturating_add(entry_count) {
        len if len > file_len => return Err(FileProblem::Truncated),
        len if len < file_len => return Err(FileProblem::Damaged),
        _ => {}
    }
    let (stored_identity, entries) = (reader.bytes(identity_len)?, reader.bytes(entry_count)?);
    if reader.checksum.clone().finalize() != u32::from_le_bytes(reader.array()?) {
        return Err(FileProblem::Damaged);
    }
    if stored_identity != identity.as_bytes() || entries.len() != keys {
        let describe = |identity: &str, len: usize| format!("{identity:?} with {len} entries");
        let found = describe(&String::from_utf8_lossy(&stored_identity), entries.len());
        return Err(FileProblem::Foreign { found, expected: describe(identity, keys) });
    }
    Ok(entries)
}

/// A file, with the checksum of what has been read from it.
struct Reader<'f> {
    file: &'f mut dyn Read,
    checksum: crc32fast::Hasher,
}

impl Reader<'_> {
    fn fill(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        // Each piece is summed while it is still in the cache.
        for piece in buffer.chunks_mut(1 << 18) {
            self.file.read_exact(piece)?;
            self.checksum.update(piece);
        }
        Ok(())
    }

    fn array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut array = [0; N];
        self.fill(&mut array).map(|()| array)
    }

    fn bytes(&mut self, len: u64) -> io::Result<Vec<u8>> {
        let len = len.try_into().unwrap_or(usize::MAX);
        let mut bytes =
            metered::zeroed(len, &mut Monitor::unlimited()).or(Err(io::ErrorKind::OutOfMemory))?;
        self.fill(&mut bytes).map(|()| bytes)
    }
}

//! The envelope of every stored table: its kind, version and identity, a body, and a checksum.
//! `docs/formats.md` has the format.

use std::error::Error;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufReader, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use crate::messages::messages;
use crate::model::StopReason;
use crate::run::Monitor;
use crate::storage::metered;

const VERSION: u32 = 1;
/// The magic, the version, the two lengths and the checksum.
const FIXED_BYTES: u64 = 8 + 4 + 8 + 8 + 4;
/// A piece of this size is summed while it is still in the cache.
const PIECE_BYTES: usize = 1 << 18;

/// The first bytes of a file, which say what kind of table it holds.
pub(crate) type Magic = [u8; 8];

/// Where a table writes its body.
pub(crate) type BodyWriter = BufWriter<Summed<File>>;

/// The body of a file. Its `limit` is the number of bytes that are left, which the file does have.
pub(crate) type Body<'s> = io::Take<&'s mut dyn Read>;

/// Why a table could not be saved or loaded.
#[derive(Debug)]
#[non_exhaustive]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: FileProblem,
}

impl std::fmt::Display for FileError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.path.display(), self.problem)
    }
}

impl Error for FileError {}

/// What is wrong with a table's file.
#[derive(Debug)]
#[non_exhaustive]
pub enum FileProblem {
    /// The system could not read or write it.
    Io(io::Error),
    /// It is some other kind of file.
    NotATable,
    /// It has a format version that this release does not know.
    UnknownVersion(u32),
    /// It is shorter than its header says.
    Truncated,
    /// Its checksum or length is wrong.
    Damaged,
    /// It is intact, but was made for something else.
    Foreign {
        /// The file's identity and size.
        found: String,
        /// The identity and size that were asked for.
        expected: String,
    },
    /// Its test against the puzzle was cancelled, or the system refused the memory for that.
    Unaudited(StopReason),
}

messages! {
    FileProblem,
    Self::Io(error) => "{error}",
    Self::NotATable => "not a pattern table",
    Self::UnknownVersion(version) =>
        "the table has format version {version}, but this release reads only up to {VERSION}",
    Self::Truncated => "the table is cut short",
    Self::Damaged => "the table is damaged",
    Self::Foreign { found, expected } => "the table is for {found}, not for {expected}",
    Self::Unaudited(reason) => "the table could not be tested against its puzzle: {reason}",
}

impl Error for FileProblem {}

impl From<io::Error> for FileProblem {
    fn from(error: io::Error) -> Self {
        if error.kind() == ErrorKind::UnexpectedEof { Self::Truncated } else { Self::Io(error) }
    }
}

impl FileProblem {
    /// For a table that has the right `identity`, and is too high for its puzzle.
    pub(crate) fn stale(identity: &str) -> Self {
        let expected = format!("{identity:?}");
        Self::Foreign { found: format!("{expected} with other keys, moves or goals"), expected }
    }

    pub(crate) fn at(self, path: &Path) -> FileError {
        FileError { path: path.into(), problem: self }
    }
}

/// Writes a table whose `body` gives `body_len` bytes. The file appears whole or not at all.
pub(crate) fn save(
    path: &Path,
    magic: Magic,
    identity: &str,
    body_len: usize,
    body: impl FnOnce(&mut BodyWriter) -> io::Result<()>,
) -> Result<(), FileError> {
    let fill = |file| {
        let mut out = BufWriter::new(Summed::new(file));
        let lengths = [identity.len(), body_len].map(|len| (len as u64).to_le_bytes());
        let header = [&magic, &VERSION.to_le_bytes()[..], lengths.as_flattened()];
        header.into_iter().chain([identity.as_bytes()]).try_for_each(|part| out.write_all(part))?;
        body(&mut out)?;
        let Summed::<File> { inner: mut file, checksum } = out.into_inner()?;
        file.write_all(&checksum.finalize().to_le_bytes())?;
        unless_refused(file.sync_all())
    };
    let write = || {
        let (file, temporary) = create_beside(path)?;
        // A rename is atomic, so no reader ever sees half a table.
        let written = fill(file).and_then(|()| fs::rename(&temporary, path));
        written.inspect_err(|_| _ = fs::remove_file(&temporary))
    };
    write().map_err(|error| FileProblem::Io(error).at(path))
}

/// Some file systems cannot sync, and each has its own error for that. There the checksum alone
/// guards against a crash. Others tell only now that they are full.
fn unless_refused(synced: io::Result<()>) -> io::Result<()> {
    synced.or_else(|error| match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Err(error),
        _ => Ok(()),
    })
}

/// A new file in the folder of `path`, under a temporary name that no other writer has.
#[inline]
pub(super) fn create_beside(path: &Path) -> io::Result<(File, PathBuf)> {
    loop {
        let digits = RandomState::new().hash_one(path) % 1_000_000;
        let temporary = path.with_file_name(format!(".tmp{digits:06}"));
        match File::create_new(&temporary) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => return created.map(|file| (file, temporary)),
        }
    }
}

/// Hands the file at `path`, and its length, to a function that calls [`read`].
pub(crate) fn open<T>(
    path: &Path,
    read: impl FnOnce(&mut dyn Read, u64) -> Result<T, FileProblem>,
) -> Result<T, FileError> {
    let open_and_read = || {
        let file = File::open(path)?;
        read(&mut BufReader::new(&file), file.metadata()?.len())
    };
    open_and_read().map_err(|problem| problem.at(path))
}

/// What `body` makes of a file of `len` bytes, if that is intact and has this `identity`.
///
/// `body` must read all of its bytes, which are verified only afterwards.
pub(crate) fn read<T>(
    source: &mut dyn Read,
    len: u64,
    magic: Magic,
    identity: &str,
    body: impl FnOnce(&mut Body) -> Result<T, FileProblem>,
) -> Result<T, FileProblem> {
    let source = &mut Summed::new(source);
    if !magic.starts_with(&read_up_to(source, magic.len() as u64)?) {
        return Err(FileProblem::NotATable);
    }
    let version = u32::from_le_bytes(read_array(source)?);
    if version != VERSION {
        return Err(FileProblem::UnknownVersion(version));
    }
    let identity_len = u64::from_le_bytes(read_array(source)?);
    let body_len = u64::from_le_bytes(read_array(source)?);
    // Checked before anything is allocated, since a damaged length could be any size.
    match FIXED_BYTES.saturating_add(identity_len).saturating_add(body_len) {
        stated if stated > len => return Err(FileProblem::Truncated),
        stated if stated < len => return Err(FileProblem::Damaged),
        _ => {}
    }
    let found = String::from_utf8(read_up_to(source, identity_len)?);
    let table = body(&mut (source as &mut dyn Read).take(body_len))?;
    if source.checksum.clone().finalize() != u32::from_le_bytes(read_array(source)?) {
        return Err(FileProblem::Damaged);
    }
    match found.or(Err(FileProblem::Damaged))? {
        found if found == identity => Ok(table),
        found => Err(FileProblem::Foreign {
            found: format!("{found:?}"),
            expected: format!("{identity:?}"),
        }),
    }
}

/// Writes integers, each given as its `to_le_bytes`.
pub(crate) fn write_words<const BYTES: usize>(
    out: &mut BodyWriter,
    words: impl IntoIterator<Item = [u8; BYTES]>,
) -> io::Result<()> {
    words.into_iter().try_for_each(|word| out.write_all(&word))
}

/// Reads `count` little-endian integers. A count that the body cannot hold shows damage.
pub(crate) fn read_words<T: bytemuck::Pod>(
    body: &mut Body,
    count: u64,
) -> Result<Vec<T>, FileProblem> {
    if count > body.limit() / size_of::<T>() as u64 {
        return Err(FileProblem::Damaged);
    }
    let words = usize::try_from(count)
        .ok()
        .and_then(|len| metered::zeroed(len, &mut Monitor::unlimited()).ok());
    let mut words = words.ok_or(FileProblem::Io(ErrorKind::OutOfMemory.into()))?;
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
    body.read_exact(bytes)?;
    if cfg!(target_endian = "big") {
        bytes.chunks_mut(size_of::<T>()).for_each(<[u8]>::reverse);
    }
    Ok(words)
}

/// Reads the `N` numbers that head a part of the body.
pub(crate) fn read_header<const N: usize>(body: &mut Body) -> Result<[u64; N], FileProblem> {
    read_words(body, N as u64)?.try_into().or(Err(FileProblem::Damaged))
}

fn read_array<const N: usize>(source: &mut dyn Read) -> io::Result<[u8; N]> {
    let mut array = [0; N];
    source.read_exact(&mut array).map(|()| array)
}

#[inline]
fn read_up_to(source: &mut dyn Read, len: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(len).read_to_end(&mut bytes).map(|_| bytes)
}

/// A reader or writer, with the checksum of all that has passed through it.
pub(crate) struct Summed<T> {
    inner: T,
    checksum: crc32fast::Hasher,
}

impl<T> Summed<T> {
    fn new(inner: T) -> Self {
        Self { inner, checksum: crc32fast::Hasher::new() }
    }
}

impl<T: Read> Read for Summed<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let piece = buffer.len().min(PIECE_BYTES);
        self.inner.read(&mut buffer[..piece]).inspect(|&len| self.checksum.update(&buffer[..len]))
    }
}

impl<T: Write> Write for Summed<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner.write(bytes).inspect(|&len| self.checksum.update(&bytes[..len]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_to_sync_is_no_failure_but_a_full_disk_is() {
        let after =
            |kind: ErrorKind| unless_refused(Err(kind.into())).map_err(|error| error.kind());
        assert_eq!(after(ErrorKind::Unsupported), Ok(()));
        assert_eq!(after(ErrorKind::InvalidInput), Ok(()));
        assert_eq!(after(ErrorKind::StorageFull), Err(ErrorKind::StorageFull));
    }
}

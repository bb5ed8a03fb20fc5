//! The folder where tables are kept from one run to the next.

use std::fs::{self, DirEntry, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use fewest::patterns::FileError;

/// A temporary file that was written to more recently than this may be another run's.
const ABANDONED_AFTER: Duration = Duration::from_secs(120);

/// About how long a table takes to load, on a slow core.
pub fn loading_time(bytes: u64) -> Duration {
    Duration::from_nanos(bytes / 2)
}

/// `None` on a system that has no place for a cache.
pub struct Folder(Option<PathBuf>);

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("there is no cache folder; FEWEST_CACHE_DIR can name one")]
    NoFolder,
    #[error("{}: {}", .0.display(), .1)]
    Folder(PathBuf, io::Error),
    #[error(transparent)]
    File(#[from] FileError),
}

impl Folder {
    /// Also removes the unfinished tables of runs that were killed. One that stays does no harm.
    pub fn open() -> Self {
        let chosen = std::env::var_os("FEWEST_CACHE_DIR").filter(|folder| !folder.is_empty());
        let folder = chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("fewest")));
        let files = folder.iter().flat_map(fs::read_dir).flatten().flatten();
        for file in files.filter(|file| is_leftover(file).unwrap_or(false)) {
            let _ = fs::remove_file(file.path());
        }
        Self(folder)
    }

    /// The file of this name, if there is one.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join(name)).filter(|path| path.exists())
    }

    /// Calls `save` with the path for a file of this name, and returns that path.
    pub fn store(
        &self,
        name: &str,
        save: impl FnOnce(&Path) -> Result<(), FileError>,
    ) -> Result<PathBuf, StoreError> {
        let folder = self.0.as_ref().ok_or(StoreError::NoFolder)?;
        fs::create_dir_all(folder).map_err(|error| StoreError::Folder(folder.clone(), error))?;
        let path = folder.join(name);
        save(&path)?;
        Ok(path)
    }
}

/// The folder may hold other programs' temporary files too, so the name alone is not enough.
fn is_leftover(file: &DirEntry) -> io::Result<bool> {
    let name = file.file_name();
    let is_temporary =
        name.len() == ".tmpXXXXXX".len() && name.as_encoded_bytes().starts_with(b".tmp");
    if !is_temporary || !file.file_type()?.is_file() {
        return Ok(false);
    }
    // Only a file that begins as a table does is ours to remove.
    let mut magic = [0; 8];
    File::open(file.path())?.read_exact(&mut magic)?;
    let age = file.metadata()?.modified()?.elapsed().unwrap_or_default();
    Ok(magic.starts_with(b"FEWEST") && age > ABANDONED_AFTER)
}

//! The folder where pattern tables are kept from one run to the next.

use std::fs::{self, DirEntry, File};
use std::io::{self, Read};
use std::path::PathBuf;
use std::time::Duration;

use fewest::patterns::{FileError, PatternTable};
use fewest::puzzles::tiles::Group;

/// A temporary file that was written to more recently than this may be another run's.
const ABANDONED_AFTER: Duration = Duration::from_secs(120);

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
    pub fn find() -> Self {
        let chosen = std::env::var_os("FEWEST_CACHE_DIR").filter(|folder| !folder.is_empty());
        Self(chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("fewest"))))
    }

    pub fn has(&self, group: &Group) -> bool {
        self.file_of(group).is_some()
    }

    /// `None` if there is no such file.
    pub fn load(&self, group: &Group) -> Option<Result<PatternTable<Group>, FileError>> {
        Some(PatternTable::load(group.clone(), self.file_of(group)?))
    }

    pub fn store(&self, table: &PatternTable<Group>) -> Result<(), StoreError> {
        let folder = self.0.as_ref().ok_or(StoreError::NoFolder)?;
        fs::create_dir_all(folder).map_err(|error| StoreError::Folder(folder.clone(), error))?;
        Ok(table.save(folder.join(table.pattern().file_name()))?)
    }

    /// Removes the unfinished tables of runs that were killed. One that stays does no harm.
    pub fn remove_leftovers(&self) {
        let files = self.0.iter().flat_map(fs::read_dir).flatten().flatten();
        for file in files.filter(|file| is_leftover(file).unwrap_or(false)) {
            let _ = fs::remove_file(file.path());
        }
    }

    fn file_of(&self, group: &Group) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join(group.file_name())).filter(|path| path.exists())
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
    let mut magic = [0; 8];
    File::open(file.path())?.read_exact(&mut magic)?;
    let age = file.metadata()?.modified()?.elapsed().unwrap_or_default();
    Ok(&magic == b"FEWESTPT" && age > ABANDONED_AFTER)
}

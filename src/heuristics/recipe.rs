//! Keeping a table in a file from one run to the next.

use std::error::Error;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use super::file::{self, FileError, FileProblem};
use crate::messages::messages;

/// A table that is yet to be built or loaded, with the identity that its file bears.
///
/// [`Search::abstraction_recipe`](crate::Search::abstraction_recipe),
/// [`Search::additive_recipe`](crate::Search::additive_recipe) and
/// [`PatternBuilder::recipe`](crate::patterns::PatternBuilder::recipe) give one.
pub trait Recipe {
    /// What it makes.
    type Table;
    /// Why building may fail.
    type Error;

    /// Works the table out.
    fn build(&mut self) -> Result<Self::Table, Self::Error>;

    /// Writes `table` to `path`, replacing any file there. The file appears whole or not at all.
    fn save(&self, table: &Self::Table, path: impl AsRef<Path>) -> Result<(), FileError>;

    /// Reads the table from a file, and verifies it.
    fn load(&self, path: impl AsRef<Path>) -> Result<Self::Table, FileError>;

    /// As [`load`](Self::load), from the contents of the file: for programs with no file system.
    fn load_bytes(&self, bytes: &[u8]) -> Result<Self::Table, FileProblem>;

    /// Whether `table` has all that was asked for. One that a budget cut short has not.
    #[allow(unused_variables)]
    fn is_met_by(&self, table: &Self::Table) -> bool {
        true
    }
}

/// Why [`load_or_build`] gave no table.
#[derive(Debug)]
#[non_exhaustive]
pub enum LoadOrBuildError<E> {
    /// The file cannot be read or written, or is not one to replace.
    File(FileError),
    /// The table could not be built.
    Build(E),
}

messages! {
    LoadOrBuildError<E> where E: std::fmt::Display,
    Self::File(error) => "{error}",
    Self::Build(error) => "{error}",
}

impl<E: Error> Error for LoadOrBuildError<E> {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        if let Self::Build(error) = self { error.source() } else { None }
    }
}

impl<E> From<FileError> for LoadOrBuildError<E> {
    fn from(error: FileError) -> Self {
        Self::File(error)
    }
}

/// Loads a table from `path`, or else builds it and stores it there, making folders as needed.
///
/// A table that is damaged, has another identity, or is too high for the puzzle as it now is, is
/// replaced. Any other file is left as it is, and is an error, as is a table of a later format. A
/// folder that cannot be written to is an error before the building begins. A table that a budget
/// cut short is returned, and not stored. One that `max_cost` cut short is
/// stored, and is built again when a higher limit is asked for.
///
/// ```
/// use fewest::patterns::load_or_build;
/// use fewest::{Heuristic, Search};
///
/// let turns = |&[a, b]: &[u8; 2]| [[(a + 1) % 10, b], [(a + 9) % 10, b], [a, (b + 1) % 10], [a, (b + 9) % 10]];
/// let lock = fewest::unweighted([3, 8], turns, |&dials| dials == [0, 0]).backwards([[0, 0]], turns);
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("first-dial.table");
/// for _ in 0..2 {
///     let table = load_or_build(&path, Search::new(&lock).abstraction_recipe("lock, first dial", |dials| dials[0]))?;
///     assert_eq!(table.estimate(&[3, 8]), Some(3));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn load_or_build<R: Recipe>(
    path: impl AsRef<Path>,
    mut recipe: R,
) -> Result<R::Table, LoadOrBuildError<R::Error>> {
    let path = path.as_ref();
    match recipe.load(path) {
        Ok(table) if recipe.is_met_by(&table) => return Ok(table),
        Err(error) if !is_replaceable(&error.problem) => return Err(error.into()),
        _ => prepare(path).map_err(|error| FileProblem::Io(error).at(path))?,
    }
    let table = recipe.build().map_err(LoadOrBuildError::Build)?;
    if recipe.is_met_by(&table) {
        recipe.save(&table, path)?;
    }
    Ok(table)
}

fn is_replaceable(problem: &FileProblem) -> bool {
    match problem {
        FileProblem::Io(error) => error.kind() == ErrorKind::NotFound,
        FileProblem::Truncated
        | FileProblem::Damaged
        | FileProblem::Foreign { .. }
        | FileProblem::Unaudited(_) => true,
        // These may be somebody's other file, or a later release's table.
        FileProblem::NotATable | FileProblem::UnknownVersion(_) => false,
    }
}

/// Makes sure that a file can be written at `path`.
#[inline]
fn prepare(path: &Path) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let (_, trial) = file::create_beside(path)?;
    fs::remove_file(trial)
}

//! The files that options name for output.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use same_file::Handle;

use crate::error::Error;
use crate::input::is_standard;

/// Whether anyone still reads an output.
#[derive(PartialEq)]
pub enum Reader {
    Present,
    Gone,
}

pub type Sink = BufWriter<Box<dyn Write + Send>>;

/// Replaces the file at `path`, or opens standard output.
pub fn create(path: &Path) -> Result<Sink, Error> {
    Ok(BufWriter::new(match is_standard(path) {
        true => Box::new(io::stdout()),
        false => Box::new(File::create(path).map_err(|source| unwritable(path, source))?),
    }))
}

pub fn save(path: &Path, text: &str) -> Result<(), Error> {
    let mut out = create(path)?;
    written(path, out.write_all(text.as_bytes()).and_then(|()| out.flush())).map(drop)
}

/// What came of writing to `path`. A reader that has gone away is no failure.
pub fn written(path: &Path, result: io::Result<()>) -> Result<Reader, Error> {
    match result {
        Ok(()) => Ok(Reader::Present),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(Reader::Gone),
        Err(source) => Err(unwritable(path, source)),
    }
}

/// Refuses an output that cannot be written, or that is an input or another output under any name.
/// Each comes with its option. Every file is left as it was.
pub fn check(inputs: &[&Path], outputs: &[(&'static str, &Path)]) -> Result<(), Error> {
    if outputs.is_empty() {
        return Ok(());
    }
    // Only files are opened: a pipe would block, and has nothing to lose.
    let opened = inputs.iter().filter_map(|path| match is_standard(path) {
        true => Handle::stdin().ok(),
        false => path.is_file().then(|| Handle::from_path(path).ok())?,
    });
    let mut taken = Vec::from_iter(opened.map(|handle| (handle, "an input".to_owned())));
    taken.extend(Handle::stdout().map(|handle| (handle, "standard output".to_owned())));

    let mut created = Vec::new();
    let checked = outputs.iter().try_for_each(|&(option, path)| {
        let is_new = !path.exists();
        if is_standard(path) || !(is_new || path.is_file() || path.is_dir()) {
            return Ok(());
        }
        let file = File::options().append(true).create(true).open(path);
        let handle = file.and_then(Handle::from_file).map_err(|error| unwritable(path, error))?;
        // Through a dangling link, the new file is the link's target.
        created.extend(path.canonicalize().ok().filter(|_| is_new));
        if let Some((_, other)) = taken.iter().find(|(other, _)| *other == handle) {
            let (name, other) = (path.display().to_string(), other.clone());
            return Err(Error::Overwrite { option, name, other });
        }
        taken.push((handle, format!("the output of {option}")));
        Ok(())
    });
    drop(taken);
    created.iter().for_each(|path| drop(fs::remove_file(path)));
    checked
}

fn unwritable(path: &Path, source: io::Error) -> Error {
    let name =
        if is_standard(path) { "standard output".into() } else { path.display().to_string() };
    Error::Write { name, source }
}

//! Reads puzzles from files and arguments.

use std::fs::File;
use std::io;
use std::path::Path;

use fewest::puzzles::{ParseError, read_text};

use crate::error::Error;

pub const MAX_BOARD_BYTES: u64 = 1 << 20;
pub const MAX_BATCH_BYTES: u64 = 16 << 20;
pub const MAX_LINE_BYTES: u64 = 128 << 20;

pub fn max_board_bytes(is_batch: bool) -> u64 {
    if is_batch { MAX_BATCH_BYTES } else { MAX_BOARD_BYTES }
}

/// Whether `path` stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether arguments that should spell out a puzzle name a file instead.
pub fn is_one_file(arguments: &[String]) -> bool {
    matches!(arguments, [only] if Path::new(only).is_file())
}

/// The text of a file, or of standard input.
pub struct Input {
    name: String,
    pub text: String,
}

impl Input {
    pub fn read(path: &Path, max_bytes: u64) -> Result<Self, Error> {
        let (name, text) = if is_standard(path) {
            ("standard input".into(), read_text(io::stdin(), max_bytes))
        } else {
            let text = File::open(path).and_then(|file| read_text(file, max_bytes));
            (path.display().to_string(), text)
        };
        match text {
            Ok(text) => Ok(Self { name, text }),
            Err(source) => Err(Error::Read { name, source }),
        }
    }

    pub fn error(&self, source: ParseError, hint: Option<&'static str>) -> Error {
        Error::Parse { name: self.name.clone(), source, hint }
    }

    /// How many `puzzles` it has. A batch is read once for this and again for the work, so that a
    /// flaw shows before any search, and yet only the puzzles at work are held.
    pub fn count<T>(
        &self,
        mut puzzles: impl Iterator<Item = Result<T, Error>>,
    ) -> Result<usize, Error> {
        match puzzles.try_fold(0, |count, puzzle| puzzle.map(|_| count + 1))? {
            0 => Err(Error::Empty(self.name.clone())),
            count => Ok(count),
        }
    }
}

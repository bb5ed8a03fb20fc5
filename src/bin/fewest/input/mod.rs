//! Reads puzzles from files and arguments.

pub mod pieces;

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

    /// As [`error`](Self::error), for one in `piece`, which is some whole lines of the text.
    pub fn error_in(
        &self,
        piece: &str,
        mut source: ParseError,
        hint: Option<&'static str>,
    ) -> Error {
        source.line += pieces::lines_before(piece, &self.text);
        self.error(source, hint)
    }

    pub fn empty(&self) -> Error {
        Error::Empty(self.name.clone())
    }
}

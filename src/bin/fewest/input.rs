//! Reads puzzles from files and arguments.

use std::fs::File;
use std::io;
use std::path::Path;

use fewest::puzzles::jump::JumpLine;
use fewest::puzzles::{ParseError, read_text};

use crate::error::Error;

pub const MAX_BOARD_BYTES: u64 = 1 << 20;
pub const MAX_BATCH_BYTES: u64 = 16 << 20;
pub const MAX_LINE_BYTES: u64 = 128 << 20;

/// The text of a file, or of standard input.
pub struct Input {
    name: String,
    pub text: String,
}

impl Input {
    pub fn read(path: &Path, max_bytes: u64) -> Result<Self, Error> {
        let (name, text) = if path == Path::new("-") {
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
}

pub fn jump_line(arguments: &[String]) -> Result<JumpLine, Error> {
    // On one line, no argument can be taken for a title or a count.
    let arguments = Vec::from_iter(arguments.iter().map(|word| word.replace(['\n', '\r'], " ")));
    arguments.join(" ").parse().map_err(|source: ParseError| {
        let mut end = 0;
        let before = arguments.iter().take_while(|argument| {
            end += argument.chars().count() + 1;
            end < source.column
        });
        Error::Argument { place: before.count() + 1, source }
    })
}

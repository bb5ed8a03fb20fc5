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
    // No argument may vanish: on one line there are no titles, and these would be comments.
    let is_lost = |argument: &String| {
        argument.trim().is_empty() || argument.contains('#') || argument.contains("//")
    };
    if let Some(index) = arguments.iter().position(is_lost) {
        return Err(Error::NotANumber { place: index + 1, argument: arguments[index].clone() });
    }
    let arguments = Vec::from_iter(arguments.iter().map(|word| word.replace(['\n', '\r'], " ")));
    arguments.join(" ").parse().map_err(|source: ParseError| {
        let mut end = 0;
        let before = arguments.iter().take_while(|argument| {
            end += argument.chars().count() + 1;
            end < source.column
        });
        let is_file = matches!(&arguments[..], [only] if Path::new(only).is_file());
        let hint = is_file.then_some("--file reads the list from a file");
        Error::Argument { place: before.count() + 1, source, hint }
    })
}

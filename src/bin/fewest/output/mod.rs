//! Results go to standard output, and all else to standard error. Neither panics when it is closed.

pub mod destination;
pub mod list;
pub mod panels;
pub mod progress;
pub mod record;

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use console::{StyledObject, style};

pub use self::destination::Reader;
use crate::error::{Error, Status};

/// How one puzzle ended, and what is left to print for it.
pub struct Verdict {
    pub status: Status,
    pub text: String,
    /// The puzzle's own, to be shown with the text.
    pub name: Option<String>,
    /// Advice for standard error.
    pub note: Option<String>,
}

impl Verdict {
    pub fn new(status: Status, text: String) -> Self {
        Self { status, text, name: None, note: None }
    }

    pub fn print(&self) -> Result<Reader, Error> {
        let reader = print(&self.text)?;
        self.note.iter().for_each(note);
        Ok(reader)
    }
}

/// What stands above a result of several lines, for the puzzle with this `number` in its batch.
pub fn heading(number: usize, name: Option<&str>) -> String {
    let gap = if number == 1 { "" } else { "\n" };
    format!("{gap}Puzzle {number}{}\n", name.map(|name| format!(": {name}")).unwrap_or_default())
}

pub fn print(text: &str) -> Result<Reader, Error> {
    stream(|out| out.write_all(text.as_bytes()))
}

/// Prints while `write` runs, so that a long result is never held in memory.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Reader, Error> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    destination::written(Path::new("-"), write(&mut stdout).and_then(|()| stdout.flush()))
}

pub fn json_line(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

pub fn note(message: impl Display) {
    remark(style("note:").cyan(), message);
}

pub fn warning(message: impl Display) {
    remark(style("warning:").yellow(), message);
}

pub fn error(message: impl Display) {
    remark(style("error:").red(), message);
}

fn remark(label: StyledObject<&str>, message: impl Display) {
    let _ = writeln!(io::stderr(), "{} {message}", label.bold().for_stderr());
}

/// `1 move`, `2,000 moves`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

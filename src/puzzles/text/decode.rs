//! Turns a file's bytes into text.

use std::io::{self, ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::memory::grow;

/// Reads a puzzle's file as UTF-8, or as UTF-16 if it begins with a byte-order mark that says so.
///
/// Bytes that are neither become U+FFFD. That does no harm in a title or a comment, and within a
/// puzzle the parsers blame the encoding.
///
/// Input longer than `max_bytes` fails with [`ErrorKind::FileTooLarge`], even if it is endless,
/// and input for which there is no memory with [`ErrorKind::OutOfMemory`].
///
/// ```
/// use fewest::puzzles::{jump::JumpLine, read_text};
///
/// let from_windows: &[u8] = b"\xFF\xFE1\0,\x002\0\r\0\n\0";
/// let line: JumpLine = read_text(from_windows, 1024)?.parse()?;
/// assert_eq!(line.numbers(), [1, 2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_text(reader: impl Read, max_bytes: u64) -> io::Result<String> {
    let mut source = reader.take(max_bytes.saturating_add(1));
    let mut decoder = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(&mut source);
    // Left to itself, `read_to_end` would take up to twice the room.
    let mut text = Vec::new();
    while text.len() == text.capacity() {
        grow(&mut text, 1 << 13)?;
        let room = text.capacity() - text.len();
        decoder.by_ref().take(room as u64).read_to_end(&mut text)?;
    }
    if source.limit() == 0 {
        let message = format!("the input is longer than the limit of {max_bytes} bytes");
        return Err(io::Error::new(ErrorKind::FileTooLarge, message));
    }
    String::from_utf8(text).map_err(io::Error::other)
}

//! Turns a file's bytes into text.

use std::io::{self, ErrorKind, Read};

use super::memory::grow;

/// Bytes `0x80..0xA0` in Windows-1252. Its other bytes are their own code points.
const WINDOWS_1252: &str = "€�‚ƒ„…†‡ˆ‰Š‹Œ�Ž��‘’“”•–—˜™š›œ�žŸ";

/// Reads a puzzle's file as UTF-8 or UTF-16, with or without a byte-order mark.
///
/// Bytes that are neither are read as Windows-1252.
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
    let bytes = read_bytes(reader.take(max_bytes.saturating_add(1)))?;
    if bytes.len() as u64 > max_bytes {
        let message = format!("the input is longer than the limit of {max_bytes} bytes");
        return Err(io::Error::new(ErrorKind::FileTooLarge, message));
    }
    // Without a byte-order mark, a line break or a first character from ASCII shows UTF-16.
    let has_zero = bytes.contains(&0);
    let has_unit = |unit: &[u8]| has_zero && bytes.chunks(2).any(|pair| pair == unit);
    match bytes[..] {
        [0xFF, 0xFE, ..] => utf16(&bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] => utf16(&bytes, u16::from_be_bytes),
        _ if has_unit(b"\n\0") => utf16(&bytes, u16::from_le_bytes),
        _ if has_unit(b"\0\n") => utf16(&bytes, u16::from_be_bytes),
        [1..=0xFF, 0, ..] => utf16(&bytes, u16::from_le_bytes),
        [0, 1..=0xFF, ..] => utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes).or_else(|error| legacy(error.as_bytes())),
    }
}

/// Left to itself, `read_to_end` would take up to twice the room.
fn read_bytes(mut reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while bytes.len() == bytes.capacity() {
        grow(&mut bytes, 1 << 13)?;
        let room = bytes.capacity() - bytes.len();
        reader.by_ref().take(room as u64).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn legacy(bytes: &[u8]) -> io::Result<String> {
    let decode =
        |&byte: &u8| WINDOWS_1252.chars().nth(usize::from(byte - 0x80)).unwrap_or(byte.into());
    let chunks = bytes.utf8_chunks();
    gather(chunks.flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(decode))))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> io::Result<String> {
    let units = bytes.chunks(2).map(|pair| pair.try_into().map_or(0xFFFD, unit));
    gather(char::decode_utf16(units).map(|found| found.unwrap_or(char::REPLACEMENT_CHARACTER)))
}

fn gather(symbols: impl Iterator<Item = char> + Clone) -> io::Result<String> {
    let mut text = String::new();
    text.try_reserve_exact(symbols.clone().map(char::len_utf8).sum())?;
    text.extend(symbols);
    Ok(text)
}

//! Writing users' labels into tables and pictures.

use std::fmt;

/// Control characters, and the two others that XML, and so SVG, forbids.
pub(super) fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}')
}

/// `label` on one line, with each unprintable character as its escape.
#[inline]
pub(super) fn printable(label: &str) -> String {
    let mut line = String::new();
    for character in label.chars() {
        if is_unprintable(character) {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line
}

pub(super) fn bytes(count: f64) -> String {
    match count / 1024.0 {
        kib if kib < 1024.0 => format!("{kib:.1} KiB"),
        kib => format!("{:.1} MiB", kib / 1024.0),
    }
}

/// Writes aligned columns, with no line break after the last row. The first `word_columns` hold
/// words, and the rest numbers.
#[inline]
pub(super) fn write_table(
    f: &mut fmt::Formatter<'_>,
    headings: &[&str],
    word_columns: usize,
    rows: &[Vec<String>],
) -> fmt::Result {
    let mut lines = vec![Vec::from_iter(headings.iter().map(|heading| heading.to_string()))];
    lines.extend(rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()));
    let widths =
        Vec::from_iter((0..headings.len()).map(|column| {
            lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0)
        }));
    for (number, line) in lines.iter().enumerate() {
        for (column, (cell, width)) in line.iter().zip(&widths).enumerate() {
            // Padding by `{:width$}` panics beyond 65,535 characters.
            let padding = " ".repeat(width - cell.chars().count());
            match column {
                0 if number == 0 => write!(f, "{cell}{padding}")?,
                0 => write!(f, "\n{cell}{padding}")?,
                _ if column < word_columns => write!(f, "  {cell}{padding}")?,
                _ => write!(f, "  {padding}{cell}")?,
            }
        }
    }
    Ok(())
}

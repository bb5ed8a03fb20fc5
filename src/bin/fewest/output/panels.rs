//! Lays pictures out side by side.

use std::io::{self, Write};

use console::{Alignment, Term, measure_text_width, pad_str};

const GAP: usize = 3;
const DEFAULT_WIDTH: usize = 80;

pub fn terminal_width() -> usize {
    Term::stdout().size_checked().map_or(DEFAULT_WIDTH, |(_, columns)| columns.into())
}

/// Writes `count` panels of one height: as many to a row as fit, and a blank line after each row.
///
/// Each is drawn twice, to measure and to write, since there may be too many to keep.
pub fn side_by_side(
    out: &mut dyn Write,
    count: usize,
    draw: impl Fn(usize) -> Vec<String>,
) -> io::Result<()> {
    let widest = (0..count).flat_map(&draw).map(|line| measure_text_width(&line)).max();
    let pitch = widest.unwrap_or(0) + GAP;
    let per_row = ((terminal_width() + GAP) / pitch).max(1);
    for first in (0..count).step_by(per_row) {
        let row = Vec::from_iter((first..count).take(per_row).map(&draw));
        for line in 0..row[0].len() {
            let padded =
                row.iter().map(|panel| pad_str(&panel[line], pitch, Alignment::Left, None));
            writeln!(out, "{}", String::from_iter(padded).trim_end())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

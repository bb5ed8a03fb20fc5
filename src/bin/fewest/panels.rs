//! Lays pictures out side by side.

use console::{Alignment, Term, measure_text_width, pad_str};

const GAP: usize = 3;
const DEFAULT_WIDTH: usize = 80;

pub fn terminal_width() -> usize {
    Term::stdout().size_checked().map_or(DEFAULT_WIDTH, |(_, columns)| columns.into())
}

/// As many panels to a row as fit, with a blank line after each row. All are of one height.
pub fn side_by_side(panels: &[Vec<String>]) -> String {
    let widest = panels.iter().flatten().map(|line| measure_text_width(line)).max().unwrap_or(0);
    let per_row = ((terminal_width() + GAP) / (widest + GAP)).max(1);
    let mut text = String::new();
    for row in panels.chunks(per_row) {
        for line in 0..row[0].len() {
            let padded =
                row.iter().map(|panel| pad_str(&panel[line], widest + GAP, Alignment::Left, None));
            text += String::from_iter(padded).trim_end();
            text.push('\n');
        }
        text.push('\n');
    }
    text
}

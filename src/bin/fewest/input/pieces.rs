//! Splits a batch of jump lines or peg boards into the text of each.

use fewest::puzzles::ParseError;

type Parse<'p, T> = &'p (dyn Fn(&str) -> Result<T, ParseError> + Sync);

/// Each line that holds something.
pub fn lines<'t, T>(text: &'t str, parse: Parse<'t, T>) -> impl Iterator<Item = &'t str> + Clone {
    split(text).filter(move |line| !is_blank(line) && !is_comment(line, parse))
}

/// Each run of lines between blank ones, or each line of a run in which every line `is_whole`.
pub fn blocks<'t, T>(
    text: &'t str,
    parse: Parse<'t, T>,
    is_whole: fn(&T) -> bool,
) -> impl Iterator<Item = &'t str> + Clone {
    let (mut rest, mut all) = (text, split(text).peekable());
    let blocks = std::iter::from_fn(move || {
        let first = all.next()?;
        let mut length = first.len();
        while let Some(line) = all.next_if(|line| is_blank(line) == is_blank(first)) {
            length += line.len();
        }
        let block;
        (block, rest) = rest.split_at(length);
        Some(block)
    });
    blocks.flat_map(move |block| {
        let lines = lines(block, parse);
        let is_one = !lines.clone().all(|line| parse(line).is_ok_and(|board| is_whole(&board)));
        is_one.then_some(block).into_iter().chain(lines.take_while(move |_| !is_one))
    })
}

/// How many lines of `text` come before `piece`, which is a slice of it.
pub fn lines_before(piece: &str, text: &str) -> usize {
    split(&text[..piece.as_ptr().addr() - text.as_ptr().addr()]).count()
}

fn split(text: &str) -> std::str::SplitInclusive<'_, char> {
    text.split_inclusive(if text.contains('\n') { '\n' } else { '\r' })
}

/// A spreadsheet saves an empty row as its separators.
fn is_blank(line: &str) -> bool {
    line.chars().all(|symbol| symbol.is_whitespace() || ",;\u{FEFF}\x1A".contains(symbol))
}

/// A `#` may also be a cell, so the parser decides: in a comment it finds nothing up to the end.
fn is_comment<T>(line: &str, parse: Parse<T>) -> bool {
    let line = line.trim_start_matches('\u{FEFF}').trim();
    ["#", "//", "```", "~~~", "sep="].iter().any(|start| line.starts_with(start))
        && parse(line).is_err_and(|error| error.column > line.chars().count())
}

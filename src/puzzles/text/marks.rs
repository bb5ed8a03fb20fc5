//! The characters that stand around cells.

use super::stage::stage;

pub(super) const OPENING: [char; 3] = ['[', '{', '('];
pub(super) const CLOSING: [char; 3] = [']', '}', ')'];
/// Two of these in a row have an empty cell between them; two spaces do not.
pub(super) const DELIMITERS: [char; 6] = [',', ';', '\t', '|', '│', '/'];
const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];

pub(crate) fn is_bracket(symbol: char) -> bool {
    OPENING.contains(&symbol) || CLOSING.contains(&symbol)
}

#[inline]
pub(super) fn has_open_bracket(line: &str) -> bool {
    line.matches(OPENING).count() > line.matches(CLOSING).count()
}

pub(crate) fn is_delimiter(symbol: char) -> bool {
    DELIMITERS.contains(&symbol)
}

fn is_padding(symbol: char) -> bool {
    symbol.is_whitespace() || QUOTES.contains(&symbol) || symbol == '\u{200B}'
}

/// Whether `symbol` only stands around cells, and is never part of one.
pub(crate) fn is_punctuation(symbol: char) -> bool {
    !symbol.is_ascii_alphanumeric()
        && (is_padding(symbol) || is_bracket(symbol) || is_delimiter(symbol))
}

/// The cells of `text` that are not empty.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    stage(text.split(is_punctuation).filter(|word| !word.is_empty()))
}

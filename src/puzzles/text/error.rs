//! What is wrong with a text, and where.

use std::borrow::Cow;
use std::error::Error;

use crate::messages::messages;

/// The most characters of the text that a message quotes.
const MAX_QUOTED: usize = 40;

/// What stands for bytes that could not be decoded. They were most likely a letter with an accent.
pub(crate) const UNDECODED: char = char::REPLACEMENT_CHARACTER;

/// Why a text is not a puzzle, or could be more than one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseError {
    /// The line, counted from 1.
    pub line: usize,
    /// The character in that line, counted from 1.
    pub column: usize,
    /// What is there, in words.
    pub found: String,
    /// What should be there, in words.
    pub expected: String,
    /// What would mend it, for a program to act on.
    pub kind: ParseErrorKind,
}

messages! {
    ParseError,
    Self { line, column, found, expected, .. } =>
        "line {line}, column {column}: found {found}, expected {expected}",
}

impl Error for ParseError {}

/// What would mend a [`ParseError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// The text itself has to change.
    Malformed,
    /// A list of tiles is not square, so the caller has to give its width and height.
    NeedsSize,
    /// A peg board has a character that is not among its [`Symbols`](crate::puzzles::pegs::Symbols).
    UnknownSymbol,
    /// The text may be sound, but the system refused the memory to hold its puzzle.
    OutOfMemory,
}

/// A [`ParseError`] whose place is still a slice of the text.
#[derive(Clone)]
pub(crate) struct Flaw<'t> {
    at: &'t str,
    found: Phrase,
    expected: Phrase,
    kind: ParseErrorKind,
}

/// Fixed words take no memory, which may be what has run out.
type Phrase = Cow<'static, str>;

pub(crate) type Parsed<'t, T> = Result<T, Flaw<'t>>;

impl<'t> Flaw<'t> {
    pub fn new(at: &'t str, found: impl Into<Phrase>, expected: impl Into<Phrase>) -> Self {
        Self { at, found: found.into(), expected: expected.into(), kind: ParseErrorKind::Malformed }
    }

    pub fn of_kind(self, kind: ParseErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// A flaw that quotes what it found.
    pub fn quoting(at: &'t str, expected: impl Into<Phrase>) -> Self {
        Self::new(at, quoted(at), expected)
    }

    pub fn at_end_of(text: &'t str, expected: &'static str) -> Self {
        Self::new(&text[text.len()..], "the end of the input", expected)
    }

    #[inline]
    pub fn place_in(self, text: &str) -> ParseError {
        let before = before(self.at, text);
        let flaw = self.blaming_the_encoding();
        let last_line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        ParseError {
            line: 1 + line_breaks(before),
            column: 1 + last_line.trim_start_matches('\u{FEFF}').chars().count(),
            found: flaw.found.into(),
            expected: flaw.expected.into(),
            kind: flaw.kind,
        }
    }

    /// Whatever a parser makes of a character that was lost in decoding, that is the real cause.
    /// UTF-16 with no byte-order mark shows as zeros between the characters.
    #[inline]
    fn blaming_the_encoding(self) -> Self {
        if !self.at.contains([UNDECODED, '\0']) {
            return self;
        }
        let found = format!("{}, which is in an unknown encoding", quoted(self.at));
        Self::new(self.at, found, "UTF-8, or UTF-16 with a byte-order mark: save the file as UTF-8")
    }
}

/// How many lines end in `text`, by any system's convention.
#[inline]
pub(crate) fn line_breaks(text: &str) -> usize {
    text.matches(['\n', '\r']).count() - text.matches("\r\n").count()
}

#[inline]
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED) {
        _ if text.is_empty() => "an empty cell".to_owned(),
        Some((cut, _)) => format!("{:?}…", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// What comes before `part`, which is a slice of `whole`.
pub(crate) fn before<'t>(part: &str, whole: &'t str) -> &'t str {
    whole.get(..part.as_ptr().addr().wrapping_sub(whole.as_ptr().addr())).unwrap_or_default()
}

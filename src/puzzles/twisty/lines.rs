//! Splits definitions and scramble files into lines and words, without their comments.

use crate::puzzles::text::{Flaw, Parsed};

/// The words that begin a statement. Inside a block, one shows that an `End` is missing.
const KEYWORDS: [&str; 12] = [
    "Name",
    "Set",
    "Solved",
    "StartState",
    "Move",
    "MoveTransformation",
    "MoveSequence",
    "MoveAlias",
    "Illegal",
    "Scramble",
    "ScrambleState",
    "ScrambleAlg",
];

/// Statements of ksolve that would change the answer, and so must never be skipped.
pub(super) const UNSUPPORTED: [&str; 5] =
    ["Block", "ForbiddenPairs", "ForbiddenGroups", "MoveLimits", "RandomScramble"];

pub(super) fn unsupported(keyword: &str) -> Flaw<'_> {
    Flaw::new(keyword, format!("{keyword}, which is not supported"), "a file without it")
}

/// What is no part of a line's content. No name may be mistaken for it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Syntax {
    /// Whether a name has a `#` in it. That sign then begins a comment only between words.
    pub is_hash_in_names: bool,
    /// Whether `//` begins one too.
    pub has_slashes: bool,
    /// Whether a line may be a spreadsheet's cell, in quotes.
    pub has_quotes: bool,
}

impl Syntax {
    /// A comment may stand inside the quotes, or after them.
    fn content(self, line: &str) -> &str {
        let unquote = |line| unquoted(line).filter(|_| self.has_quotes).unwrap_or(line);
        unquote(self.without_comment(unquote(line)))
    }

    fn without_comment(self, line: &str) -> &str {
        let is_mark =
            |&at: &usize| !self.is_hash_in_names || line[..at].ends_with(is_gap) || at == 0;
        let hash = line.match_indices('#').map(|(at, _)| at).find(is_mark);
        let line = &line[..hash.unwrap_or(line.len())];
        line.split_once("//").filter(|_| self.has_slashes).map_or(line, |(content, _)| content)
    }
}

/// What is between the quotes, if `line` is one quoted cell of a spreadsheet.
fn unquoted(line: &str) -> Option<&str> {
    let cell = line.trim_matches(|symbol| is_gap(symbol) || symbol == ';');
    cell.strip_prefix(['"', '“'])?.strip_suffix(['"', '”'])
}

/// Joined files have a byte-order mark in the middle, and DOS ends a file with Ctrl-Z.
pub(super) fn is_space(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, '\u{FEFF}' | '\x1A')
}

pub(super) fn is_gap(symbol: char) -> bool {
    is_space(symbol) || symbol == ','
}

/// The words that are left of a line. It may have millions, so they are never all held.
#[derive(Clone)]
pub(super) struct Words<'t>(pub &'t str);

impl<'t> Iterator for Words<'t> {
    type Item = &'t str;

    #[inline]
    fn next(&mut self) -> Option<&'t str> {
        let rest = self.0.trim_start_matches(is_gap);
        let word;
        (word, self.0) = rest.split_at(rest.find(is_gap).unwrap_or(rest.len()));
        (!word.is_empty()).then_some(word)
    }
}

/// A line that holds more than a comment.
#[derive(Clone)]
pub(super) struct Line<'t> {
    pub first: &'t str,
    pub rest: Words<'t>,
    /// All its words.
    pub content: &'t str,
    /// With its comment too.
    pub whole: &'t str,
}

#[derive(Clone)]
pub(super) struct Lines<'t> {
    lines: std::str::Split<'t, [char; 2]>,
    syntax: Syntax,
    /// The first word of the last line.
    last: &'t str,
}

impl<'t> Lines<'t> {
    pub fn of(text: &'t str, syntax: Syntax) -> Self {
        Self { lines: text.split(['\n', '\r']), syntax, last: "" }
    }

    /// The next line of the block that `opener` began, or `None` at its `End`. The file's last block
    /// may do without that, unless it is empty.
    #[inline]
    pub fn in_block(&mut self, opener: &'t str) -> Parsed<'t, Option<Line<'t>>> {
        match self.next() {
            Some(Line { first: "End", rest, .. }) => exactly("End", rest, "").map(|[]| None),
            Some(line) if !KEYWORDS.contains(&line.first) => Ok(Some(line)),
            Some(line) => Err(unclosed(opener, line.first)),
            None if std::ptr::eq(self.last, opener) => {
                Err(Flaw::new(opener, format!("a {opener} that is never closed"), "its End"))
            }
            None => Ok(None),
        }
    }
}

pub(super) fn unclosed<'t>(opener: &str, next: &'t str) -> Flaw<'t> {
    Flaw::quoting(next, format!("End, to close the {opener} above"))
}

impl<'t> Iterator for Lines<'t> {
    type Item = Line<'t>;

    #[inline]
    fn next(&mut self) -> Option<Line<'t>> {
        let line = self.lines.find_map(|whole| {
            let content = self.syntax.content(whole.trim_start_matches(is_space));
            let mut rest = Words(content);
            Some(Line { first: rest.next()?, rest, content, whole })
        })?;
        self.last = line.first;
        Some(line)
    }
}

/// The `N` words after `first`, which `wanted` describes.
pub(super) fn exactly<'t, const N: usize>(
    first: &'t str,
    rest: impl Iterator<Item = &'t str>,
    wanted: &'static str,
) -> Parsed<'t, [&'t str; N]> {
    let rest = Vec::from_iter(rest.take(N + 1));
    rest[..].try_into().map_err(|_| match rest.get(N) {
        Some(extra) => Flaw::quoting(extra, "the end of the line"),
        None => Flaw::new(first, format!("too few words after {first}"), wanted),
    })
}

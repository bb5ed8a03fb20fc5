//! Reads a board from text.

use std::str::FromStr;

use super::bits::{MAX_PADDED_SIDE, SIDE};
use super::board::{extent, holes};
use super::grid::MAX_HOLES;
use super::{Board, PegsError, Symbols};
use crate::puzzles::text::{self, Flaw, ParseError, ParseErrorKind, Parsed, Row, SizeLine};

const ONE_BOARD: &str = "one board of at most 64 holes, within 256x256";

impl Board {
    /// Reads a board in any of the [usual forms](crate::guide::formats#puzzles).
    ///
    /// ```
    /// use fewest::puzzles::pegs::Board;
    ///
    /// let board = Board::parse("x x o\no o o", &"xo".parse()?)?;
    /// assert_eq!(board, "PP.\n...".parse()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn parse(text: &str, symbols: &Symbols) -> Result<Self, ParseError> {
        board(text, symbols).map_err(|flaw| flaw.place_in(text))
    }

    /// Reads boards that are each on one line, or in rows with blank lines between them, one by
    /// one. It ends after an error.
    ///
    /// ```
    /// use fewest::puzzles::pegs::{Board, Symbols};
    ///
    /// let symbols = Symbols::default();
    /// assert!(Board::batch("PP.\n...\n\n...\n.PP", &symbols).eq(Board::batch("PP. ...\n... .PP", &symbols)));
    /// ```
    pub fn batch<'t>(
        text: &'t str,
        symbols: &'t Symbols,
    ) -> impl Iterator<Item = Result<Self, ParseError>> + Clone + Send {
        // A spreadsheet saves an empty row as its separators.
        let is_blank =
            |line: &str| line.chars().all(|c| c.is_whitespace() || ",;\u{FEFF}\x1A".contains(c));
        let goes_on = move |block: &[&str], next: &&str| {
            block.len() < text::MOST
                && !text::skipped(block[block.len() - 1], next, text).any(is_blank)
        };
        let is_whole = |line: &&str| board(line, symbols).is_ok_and(|board| board.height() > 1);
        let read = |block: &[&'t str]| {
            let [start, last] =
                [block[0], block[block.len() - 1]].map(|line| text::before(line, text).len());
            board(&text[start..last + block[block.len() - 1].len()], symbols)
        };
        let blocks =
            text::blocks(text::lines(text, |line| symbols.comment_start(line)).map(Ok), goes_on);
        text::placed(text::puzzles(blocks, move |block| !block.iter().all(is_whole), read), text)
    }
}

/// As [`Board::parse`], with the default symbols.
impl FromStr for Board {
    type Err = ParseError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text, &Symbols::default())
    }
}

/// A row as it is drawn, which may leave out cells that are off the board.
struct Drawn<'t> {
    at: &'t str,
    /// In the symbols of [`Board::from_rows`].
    cells: String,
    /// How far right the row starts, and how far apart its cells are if they are evenly spaced.
    /// Both count characters, or fields where delimiters part the cells.
    indent: usize,
    pitch: Option<usize>,
}

#[inline]
fn board<'t>(text: &'t str, symbols: &Symbols) -> Parsed<'t, Board> {
    let lines = text::lines(text, |line| symbols.comment_start(line));
    let titles = text::count_titles(lines.clone(), |line, below| symbols.could_be_row(line, below));
    let mut lines = lines.skip(titles).peekable();
    let is_size =
        |line: &&str| line.contains(|c| symbols.is_foreign(c)) && SizeLine::parse(line).is_some();
    let size_line = lines.next_if(is_size).and_then(SizeLine::parse);
    let rows = text::rows(text::parts(lines)?)?;

    let mut drawn = Vec::new();
    for (place, row) in rows.iter().enumerate() {
        if let Some(above) = rows[..place].last().filter(|_| !row.is_in_brackets) {
            text::refuse_empty_row(above.line, row.line, text)?;
        }
        refuse_foreign_symbols(row, symbols, place == 0 && rows.len() > 1)?;
        draw(row, symbols, rows.len() == 1, &mut drawn)?;
        if let Some(extra) = drawn.get(MAX_PADDED_SIDE) {
            return Err(Flaw::new(extra.at, "a 257th row", ONE_BOARD));
        }
    }
    let first = drawn.first().ok_or_else(|| Flaw::at_end_of(text, "a board"))?.at;
    refuse_oversize(&drawn, &rows, text)?;
    let rows = pad(&drawn)?;
    let (width, height) = (rows[0].len(), rows.len());
    if let Some(size_line) = size_line {
        size_line.check(width, height)?;
    }
    Board::from_rows(&rows).map_err(|error| match error {
        PegsError::TooMuchPadding { width, .. } => too_wide(first, width),
        _ => Flaw::new(first, "a board with no peg", symbols.describe()),
    })
}

/// Refuses too many holes, and a large board that is likely a mistake for smaller ones.
fn refuse_oversize<'t>(drawn: &[Drawn<'t>], rows: &[Row<'t>], text: &'t str) -> Parsed<'t, ()> {
    let cells = Vec::from_iter(drawn.iter().map(|row| &row.cells));
    let (down, across) = extent(&cells);
    if let Some((row, _)) = holes(&cells).nth(MAX_HOLES) {
        return Err(Flaw::new(drawn[row].at, "a 65th hole", ONE_BOARD));
    }
    if let [Drawn { at, cells, .. }] = drawn
        && across.len() > SIDE
        && cells.len().isqrt().pow(2) == cells.len()
    {
        let found = format!("one row of {}, which may be a square", text::cells(cells.len()));
        return Err(Flaw::new(at, found, "a space after each row, or a # after a row so long"));
    }
    let has_gap = |pair: &&[Row]| text::skipped(pair[0].line, pair[1].line, text).next().is_some();
    match rows.windows(2).find(has_gap) {
        Some(pair) if down.len() > SIDE && !rows.windows(2).all(|pair| has_gap(&pair)) => {
            Err(Flaw::new(pair[1].first(), "what may be a second board", "no gap in so tall a one"))
        }
        _ => Ok(()),
    }
}

fn too_wide(at: &str, width: usize) -> Flaw<'_> {
    Flaw::new(at, format!("a board {width} cells wide"), ONE_BOARD)
}

#[inline]
fn refuse_foreign_symbols<'t>(row: &Row<'t>, symbols: &Symbols, is_top: bool) -> Parsed<'t, ()> {
    let foreign = row.filled().flat_map(|cell| cell.matches(|c| symbols.is_foreign(c))).next();
    foreign.map_or(Ok(()), |symbol| {
        let may_be_title = is_top && row.line.contains(|c| symbols.is_plain_letter(c));
        let advice = if may_be_title { text::title_advice(row.line) } else { "" };
        let known = symbols.describe();
        let flaw = Flaw::quoting(symbol, format!("{known}; other symbols must be named{advice}"));
        Err(flaw.of_kind(ParseErrorKind::UnknownSymbol))
    })
}

/// Adds `row` to `drawn`: as one row if its cells are single symbols, or else each as a row.
#[inline]
fn draw<'t>(
    row: &Row<'t>,
    symbols: &Symbols,
    is_only_row: bool,
    drawn: &mut Vec<Drawn<'t>>,
) -> Parsed<'t, ()> {
    let meanings = |cell: &str| String::from_iter(cell.chars().filter_map(|c| symbols.meaning(c)));
    let is_quoted = |cell| text::before(cell, row.line).trim_end().ends_with(['"', '\'']);
    // Within brackets, spaces line up source code, unless they are within quotes too.
    let indent = |cell| {
        let spaces = text::before(cell, row.line).chars().rev().take_while(|&c| is_space(c));
        if row.is_in_brackets && !is_quoted(cell) { 0 } else { spaces.count() }
    };
    if row.filled().any(|cell| cell.chars().count() > 1) {
        let is_alone = row.filled().count() == 1;
        for (place, at) in row.filled().enumerate() {
            if place > 0 && !is_quoted(at) && !is_only_row {
                return Err(Flaw::quoting(at, "no gap in the row, or one after every cell"));
            }
            if at.chars().count() > MAX_PADDED_SIDE {
                return Err(too_wide(at, at.chars().count()));
            }
            let indent = if is_alone || is_quoted(at) { indent(at) } else { 0 };
            drawn.push(Drawn { at, cells: meanings(at), indent, pitch: Some(1) });
        }
        return Ok(());
    }

    let (at, cells) = (row.first(), String::from_iter(row.filled().map(meanings)));
    let between_ends = &row.cells[row.margin()..][..cells.len()];
    if let Some(gap) = between_ends.iter().find(|cell| cell.is_empty()) {
        return Err(Flaw::quoting(gap, symbols.describe()));
    }
    let is_delimited =
        |next| !text::before(next, row.line).trim_end_matches(is_space).ends_with(at);
    drawn.push(if row.margin() > 0 || row.filled().nth(1).is_some_and(is_delimited) {
        Drawn { at, cells, indent: row.margin(), pitch: Some(1) }
    } else {
        let column = |cell| text::before(cell, row.line).chars().count();
        let columns = Vec::from_iter(row.filled().take(MAX_PADDED_SIDE).map(column));
        let mut gaps = columns.windows(2).map(|pair| pair[1].saturating_sub(pair[0]));
        let pitch = gaps.next().filter(|&pitch| pitch > 0 && gaps.all(|gap| gap == pitch));
        Drawn { at, cells, indent: indent(at), pitch }
    });
    Ok(())
}

fn is_space(symbol: char) -> bool {
    symbol.is_whitespace() && symbol != '\t'
}

/// Fills out short rows with cells that are off the board. Only an indented row may be short: any
/// other has more likely lost a cell.
#[inline]
fn pad<'t>(drawn: &[Drawn<'t>]) -> Parsed<'t, Vec<String>> {
    let margin = drawn.iter().map(|row| row.indent).min().unwrap_or(0);
    let full_rows = || drawn.iter().filter(|row| row.indent == margin);
    let width = text::commonest(&Vec::from_iter(full_rows().map(|row| row.cells.len())));
    let pitch = full_rows().find_map(|row| row.pitch).unwrap_or(1);
    // With no empty cell drawn, the gaps may be meant as those.
    let has_empty_cell = drawn.iter().any(|row| row.cells.contains('.'));
    let padded = |row: &Drawn<'t>| {
        let (indent, length) = (row.indent - margin, row.cells.len());
        let lines_up = indent % pitch == 0 && (length == 1 || row.pitch == Some(pitch));
        let (found, expected) = match indent / pitch {
            _ if indent == 0 && length == width => return Ok(row.cells.clone()),
            _ if indent == 0 => (
                format!("a row of {}", text::cells(length)),
                format!("{width}, as in the other rows, counting those that are off the board"),
            ),
            left if !lines_up || left + length > width.min(MAX_PADDED_SIDE) => {
                ("an indented row".into(), "its cells in line with those of the other rows".into())
            }
            _ if !has_empty_cell => {
                ("a gap, which may be empty or off the board".into(), "a symbol in it".into())
            }
            left => return Ok(format!("{:#<width$}", "#".repeat(left) + &row.cells)),
        };
        Err(Flaw::new(row.at, found, expected))
    };
    drawn.iter().map(padded).collect()
}

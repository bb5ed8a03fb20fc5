//! Reads a board from text.

use std::str::FromStr;

use super::board::MAX_CELLS;
use super::{Board, TilesError};
use crate::puzzles::text::{
    self, Flaw, ParseError, ParseErrorKind, Parsed, Row, SizeLine, by_line,
};

/// A (width, height), if the caller knows it.
pub(super) type Size = Option<(usize, usize)>;

const BLANKS: [&str; 16] =
    ["", "x", "xx", "_", "__", "-", "--", "–", ".", "..", "b", "*", "-1", "blank", "null", "none"];

impl Board {
    /// Reads a board in any of the [usual forms](crate::guide::formats#puzzles).
    ///
    /// `size` is the (width, height) that it must have. Without one, a board on one line is square.
    ///
    /// ```
    /// use fewest::puzzles::tiles::Board;
    ///
    /// let board = Board::parse("1,2,3,4,x,5", Some((3, 2)))?;
    /// assert_eq!(board, "1 2 3\n4 0 5".parse()?);
    /// # Ok::<(), fewest::puzzles::ParseError>(())
    /// ```
    #[inline]
    pub fn parse(text: &str, size: Option<(usize, usize)>) -> Result<Self, ParseError> {
        one_board(text, size).map_err(|flaw| flaw.place_in(text))
    }
}

/// As [`Board::parse`], with no size.
impl FromStr for Board {
    type Err = ParseError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text, None)
    }
}

#[inline]
fn one_board(text: &str, size: Size) -> Parsed<'_, Board> {
    let lines = lines(text);
    let titles = count_titles(lines.clone(), sound_cells(lines.clone()));
    let rows = text::rows(text::parts(lines.skip(titles))?)?;
    sized_board(&rows, size, text).map(|(board, _)| board)
}

/// The lines that are not comments or a table's rules.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let is_rule = |line: &str| {
        !line.contains(char::is_alphanumeric)
            && ["---", "===", "-+-", "-|-", "─"].iter().any(|rule| line.contains(rule))
    };
    text::lines(text, text::comment_start).filter(move |line| !is_rule(line))
}

/// The board in `rows`, and the line that states its size if they begin with one.
#[inline]
pub(super) fn sized_board<'t>(
    rows: &[Row<'t>],
    size: Size,
    text: &'t str,
) -> Parsed<'t, (Board, Option<SizeLine<'t>>)> {
    let whole = board(rows, size, text).map(|board| (board, None));
    let Some(top) = by_line(rows).next().filter(|top| whole.is_err() && top.len() < rows.len())
    else {
        return whole;
    };
    let Some(size_line) = SizeLine::of(&top[0]) else { return whole };
    // `2 3` may be a size or a row, but the tiles below cannot be a full set both ways.
    let below = &rows[top.len()..];
    let is_like_a_row = text::words(top[0].line).count() == text::words(below[0].line).count();
    let cells_below = below.iter().flat_map(Row::filled).count() as u64;
    match board(below, size, text) {
        Ok(board) => {
            size_line.check(board.width(), board.height()).map(|()| (board, Some(size_line)))
        }
        Err(_) if is_like_a_row || size_line.cells().abs_diff(cells_below) > 1 => whole,
        Err(flaw) => Err(flaw),
    }
}

#[inline]
pub(super) fn is_all_tiles(line: &str) -> bool {
    text::words(line).all(|cell| tile(cell).is_some())
}

/// How many cells there are in the `lines` that hold only tiles, up to more than a board has.
pub(super) fn sound_cells<'t>(lines: impl Iterator<Item = &'t str>) -> usize {
    lines.filter(|line| is_all_tiles(line)).flat_map(text::words).take(text::MOST).count()
}

/// How many of `lines` are titles, above a board of that many sound `cells`.
pub(super) fn count_titles<'t>(
    lines: impl Iterator<Item = &'t str> + Clone,
    cells: usize,
) -> usize {
    let width = lines.clone().last().map_or(0, |last| text::words(last).count());
    text::count_titles(lines, |line, _| could_be_row(line, width, cells))
}

/// Whether `line` could be a damaged row above `cells` sound cells in rows of `width`.
#[inline]
fn could_be_row(line: &str, width: usize, cells: usize) -> bool {
    let read = Vec::from_iter(text::words(line).take(text::MOST).map(tile));
    let mut tiles = Vec::from_iter(read.iter().flatten().copied());
    tiles.sort_unstable();
    tiles.dedup();
    let longest_run = read.split(Option::is_none).map(<[_]>::len).max().unwrap_or(0);
    if longest_run.min(tiles.len()) >= width.max(2) {
        return true;
    }
    let length = read.len();
    if !text::has_word(line) {
        // Column headings, such as `A,B,C`.
        let is_heading = |cell: &str| cell.starts_with(text::is_letter) && !text::is_stand_in(cell);
        return length <= 2 * tiles.len() || !text::words(line).all(is_heading);
    }
    let numbered = tiles.iter().filter(|&&tile| tile > 0).count();
    let is_missing_below = |&tile: &u64| (cells..=cells + width).contains(&(tile as usize));
    let is_like_a_row = 2 * tiles.len() > width || tiles.iter().any(is_missing_below);
    2 * numbered > length || length == width && is_like_a_row
}

#[inline]
pub(super) fn tile(cell: &str) -> Option<u64> {
    let is_blank = || BLANKS.iter().any(|blank| cell.eq_ignore_ascii_case(blank));
    text::number(cell).or_else(|| is_blank().then_some(0))
}

#[inline]
pub(super) fn board<'t>(rows: &[Row<'t>], size: Size, text: &'t str) -> Parsed<'t, Board> {
    let first = rows.first().ok_or_else(|| Flaw::at_end_of(text, "a board"))?;
    if let Some(cell) = rows.iter().flat_map(Row::filled).find(|cell| tile(cell).is_none()) {
        let is_top = rows.len() > 1 && first.filled().any(|other| std::ptr::eq(other, cell));
        let advice = if is_top { text::title_advice(first.line) } else { "" };
        let expected = format!("a tile's number, or 0, x, _, -, . or b for the blank{advice}");
        return Err(Flaw::quoting(cell, expected));
    }
    let one_board = || format!("one board, from 2x2 up to {MAX_CELLS} cells");
    if let Some(cell) = rows.iter().flat_map(Row::filled).nth(text::MOST) {
        return Err(Flaw::new(cell, format!("more than {} cells", text::MOST), one_board()));
    }
    let is_list = rows.len() == 1 || rows.iter().all(|row| row.filled().count() == 1);
    let (cells, width) = if is_list { list(rows, size)? } else { grid(rows)? };
    let height = cells.len() / width;
    if let Some((across, down)) = size.filter(|&size| size != (width, height)) {
        let found = format!("a {width}x{height} board");
        return Err(Flaw::new(first.first(), found, format!("{across}x{down}")));
    }

    let mut tiles: Vec<u64> = cells.iter().filter_map(|cell| tile(cell)).collect();
    let count = tiles.len() as u64;
    if !tiles.contains(&0) {
        tiles.iter_mut().filter(|tile| **tile == count).for_each(|tile| *tile = 0);
    }
    let tiles = Vec::from_iter(tiles.iter().map(|&tile| u8::try_from(tile).unwrap_or(u8::MAX)));
    let missing = || match (0..MAX_CELLS as u8).find(|tile| !tiles.contains(tile)) {
        Some(tile @ 1..) => format!("tile {tile} is missing"),
        _ => "the blank is missing".into(),
    };
    Board::new(width, height, &tiles[..]).map_err(|error| match error {
        TilesError::TileTooHigh { cell, highest, .. } => {
            Flaw::quoting(cells[cell], format!("a tile from 1 to {highest}: {}", missing()))
        }
        TilesError::RepeatedTile { cell, tile } => {
            let found =
                if tile == 0 { "a second blank".into() } else { format!("a second {tile}") };
            Flaw::new(cells[cell], found, format!("each tile once: {}", missing()))
        }
        _ => Flaw::new(first.first(), format!("a {width}x{height} board"), one_board()),
    })
}

/// The cells and the width of a board that is written as one row or one column.
#[inline]
fn list<'t>(rows: &[Row<'t>], size: Size) -> Parsed<'t, (Vec<&'t str>, usize)> {
    let width_for = |count: usize| match size {
        Some((width, height)) => (width.checked_mul(height) == Some(count)).then_some(width),
        None => (count.isqrt().pow(2) == count).then_some(count.isqrt()),
    };
    let filled: Vec<&str> = rows.iter().flat_map(Row::filled).collect();
    if let Some(run) = filled.iter().find(|cell| tile(cell) > Some(99)) {
        return Err(Flaw::quoting(run, "a space or a comma between tiles"));
    }
    let all = rows[0].cells.as_slice();
    let up_to_last_filled =
        &all[..all.iter().rposition(|cell| !cell.is_empty()).map_or(0, |at| at + 1)];
    // An empty cell is the blank only if the board is one short without it.
    let readings = [&filled[..], all, up_to_last_filled];
    let is_one_list =
        |cells: &&[&str]| cells.len() <= filled.len() + 1 && cells.len() >= filled.len();
    let fitted = readings
        .into_iter()
        .filter(is_one_list)
        .find_map(|cells| Some((cells.to_vec(), width_for(cells.len())?)));
    fitted.ok_or_else(|| {
        let (at, found) = (rows[0].first(), format!("a list of {}", text::cells(filled.len())));
        match size {
            Some((width, height)) => {
                Flaw::new(at, found, format!("the cells of a {width}x{height} board"))
            }
            // The smallest board that is not square has five tiles.
            None if filled.len() < 5 => Flaw::new(at, found, "a whole board"),
            None => Flaw::new(at, found, "a square board; any other needs its size given")
                .of_kind(ParseErrorKind::NeedsSize),
        }
    })
}

/// The cells and the width of a board that is written in rows.
#[inline]
fn grid<'t>(rows: &[Row<'t>]) -> Parsed<'t, (Vec<&'t str>, usize)> {
    let lengths = Vec::from_iter(rows.iter().map(|row| row.filled().count()));
    let width = text::commonest(&lengths);
    let margin = rows.iter().map(Row::margin).min().unwrap_or(0);
    let mut cells = Vec::new();
    for (row, &length) in rows.iter().zip(&lengths) {
        // A row that is one short has its blank among the empty cells.
        let with_blank = row.cells.get(margin..margin + width).filter(|cells| {
            length + 1 == width && cells.iter().filter(|cell| cell.is_empty()).count() == 1
        });
        match with_blank {
            Some(with_blank) => cells.extend(with_blank),
            None if length == width => cells.extend(row.filled()),
            None => {
                let expected = format!("{width}, as in the other rows");
                return Err(Flaw::new(
                    row.first(),
                    format!("a row of {}", text::cells(length)),
                    expected,
                ));
            }
        }
    }
    Ok((cells, width))
}

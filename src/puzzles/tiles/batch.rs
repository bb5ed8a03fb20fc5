//! Reads many boards from one text, a few lines at a time.

use super::Board;
use super::parse::{self, Size, is_all_tiles};
use crate::puzzles::text::{self, Flaw, ParseError, Parsed, Part, Row, SizeLine, by_line};

/// More rows than a board has with its titles. Boards on a line each are read this many at a time.
const BLOCK_ROWS: usize = 128;

impl Board {
    /// Reads boards that are each on one line, or in rows with blank lines or comments between
    /// them. Each is read as by [`parse`](Self::parse).
    ///
    /// ```
    /// use fewest::puzzles::tiles::Board;
    ///
    /// let in_rows = Board::parse_batch("1 2\n3 0\n\n0 1\n2 3", None)?;
    /// assert_eq!(in_rows, Board::parse_batch("1 2 3 0\n0 1 2 3", None)?);
    /// # Ok::<(), fewest::puzzles::ParseError>(())
    /// ```
    #[inline]
    pub fn parse_batch(text: &str, size: Option<(usize, usize)>) -> Result<Vec<Self>, ParseError> {
        let all = || {
            batch(text, size)?.try_fold(Vec::new(), |mut all, found| {
                let (board, at) = found?;
                text::push(&mut all, board, at).map(|()| all)
            })
        };
        all().map_err(|flaw| flaw.place_in(text))
    }

    /// The boards of [`parse_batch`](Self::parse_batch) one by one, in memory that does not grow
    /// with their number. It ends after an error.
    #[inline]
    pub fn batch(
        text: &str,
        size: Option<(usize, usize)>,
    ) -> impl Iterator<Item = Result<Self, ParseError>> + Clone + Send {
        let boards = batch(text, size);
        let refused = boards.as_ref().err().cloned().map(Err);
        let found = refused.into_iter().chain(boards.into_iter().flatten());
        text::placed(found.map(|found| found.map(|(board, _)| board)), text)
    }
}

/// A board, and where it begins.
type Found<'t> = Parsed<'t, (Board, &'t str)>;

#[inline]
fn batch<'t>(text: &'t str, size: Size) -> Parsed<'t, impl Iterator<Item = Found<'t>> + Clone> {
    let lines = parse::lines(text);
    let titles = parse::count_titles(lines.clone(), cells_of_first_board(text));
    let parts = text::parts(lines.skip(titles))?;
    let spacing = spacing(parts.clone(), text);
    let goes_on = move |rows: &[Row<'t>], next: &Row<'t>| {
        let is_gap = text::skipped(rows[rows.len() - 1].line, next.line, text).count() > spacing;
        rows.len() < BLOCK_ROWS && (!is_gap || is_unfinished(rows, next, text))
    };
    let blocks_after = |skipped| text::blocks(text::each_row(parts.clone()).skip(skipped), goes_on);
    let first = blocks_after(0).next().transpose()?.unwrap_or_default();
    let stated = stated_size(&first, text);
    let size_rows = by_line(&first).next().filter(|_| stated.is_some()).map_or(0, <[_]>::len);
    let mut blocks = blocks_after(size_rows).peekable();
    blocks.peek().ok_or_else(|| Flaw::at_end_of(text, "a board"))?;
    Ok(text::puzzles(blocks, is_one_board, move |rows| titled_board(rows, size, stated, text)))
}

#[inline]
fn cells_of_first_board(text: &str) -> usize {
    let lines = parse::lines(text).skip_while(|line| !is_all_tiles(line));
    let is_next = |(above, below): &(&str, &str)| text::skipped(above, below, text).count() == 0;
    let below = lines.clone().zip(lines.clone().skip(1)).take_while(is_next).map(|pair| pair.1);
    parse::sound_cells(lines.take(1).chain(below))
}

/// The size line above all the boards, unless it may be a row of the `first` one.
#[inline]
fn stated_size<'t>(first: &[Row<'t>], text: &'t str) -> Option<SizeLine<'t>> {
    let mut widths = by_line(first).map(|rows| rows.iter().flat_map(Row::filled).count());
    let is_like_a_row = widths.next().is_some_and(|top| top <= 2 && widths.next() == Some(top));
    let is_a_row = is_like_a_row || parse::board(first, None, text).is_ok();
    SizeLine::of(first.first()?).filter(|_| !is_a_row)
}

/// The fewest lines between two rows. More than that end a board.
fn spacing<'t>(parts: impl Iterator<Item = Part<'t>>, text: &'t str) -> usize {
    let (mut least, mut above, mut begins_row) = (usize::MAX, None, true);
    for Part { line, .. } in parts.filter(|part| std::mem::replace(&mut begins_row, part.ends_row))
    {
        if let Some(above) = above.replace(line).filter(|&above| !std::ptr::eq(above, line)) {
            least = least.min(text::skipped(above, line, text).count());
        }
        if least == 0 {
            break;
        }
    }
    least
}

/// Whether `rows` are only titles, or hold no board yet and lack all the tiles that come `next`.
#[inline]
fn is_unfinished<'t>(rows: &[Row<'t>], next: &Row, text: &'t str) -> bool {
    let rows = &rows[rows.iter().take_while(|row| !is_all_tiles(row.line)).count()..];
    let Some(top) = by_line(rows).next() else { return true };
    let is_new = |cell| is_all_tiles(cell) && !rows.iter().any(|row| row.cells.contains(&cell));
    next.filled().all(is_new)
        && [top, rows].iter().all(|rows| parse::board(rows, None, text).is_err())
}

/// A line that is a whole board has at least three tiles, and none higher than their number. On a
/// board of several lines, at least a quarter of the tiles break that rule.
#[inline]
fn is_one_board(rows: &[Row]) -> bool {
    let (mut cells, mut high) = (0, 0);
    for rows in by_line(rows).filter(|rows| is_all_tiles(rows[0].line)) {
        let tiles = || rows.iter().flat_map(Row::filled).filter_map(parse::tile);
        let length = tiles().count();
        cells += length;
        high += tiles().filter(|&tile| tile > length as u64 || length < 3).count();
    }
    high > 0 && 4 * high >= cells
}

#[inline]
fn titled_board<'t>(
    rows: &[Row<'t>],
    size: Size,
    stated: Option<SizeLine<'t>>,
    text: &'t str,
) -> Found<'t> {
    let lines = Vec::from_iter(by_line(rows).map(|rows| rows[0].line)).into_iter();
    let titles = parse::count_titles(lines.clone(), parse::sound_cells(lines));
    let rows = &rows[by_line(rows).take(titles).map(<[_]>::len).sum()..];
    let (board, own_size) = parse::sized_board(rows, size, text)?;
    own_size.or(stated).map_or(Ok(()), |line| line.check(board.width(), board.height()))?;
    Ok((board, rows[0].first()))
}

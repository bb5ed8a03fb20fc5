//! A board's shape and pegs.

use std::error::Error;
use std::fmt::{self, Write};
use std::ops::Range;

use super::bits::{MAX_PADDED_SIDE, Place, SIDE};
use super::grid::{Layout, MAX_HOLES};
use crate::Stopped;
use crate::messages::messages;
use crate::puzzles::text::commonest;

/// A board of any shape, with up to 64 holes and at least one peg. One within 8×8 is the quickest.
///
/// With the cells off the board, which count in its rows and columns, it may take up 256×256.
///
/// It prints as the rows that [`from_rows`](Self::from_rows) takes, one to a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    width: usize,
    height: usize,
    pub(super) layout: Layout,
    pub(super) cells: u64,
    pub(super) pegs: u64,
}

/// Why a peg board could not be set up or solved. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are as the messages say")]
pub enum PegsError {
    /// There are more than 64 holes, in so many rows and columns without the padding around them.
    TooLarge { width: usize, height: usize },
    /// There are more than 256 rows or columns, with the padding.
    TooMuchPadding { width: usize, height: usize },
    /// A row is longer or shorter than the others.
    RaggedRow { row: usize, found: usize, expected: usize },
    /// A character is none of `P`, `.` and `#`.
    UnknownSymbol { row: usize, column: usize, found: char },
    /// No row has a peg.
    NoPeg,
    /// The goal is not a cell of the board.
    GoalOffBoard { row: usize, column: usize },
    /// [`fewest_moves`](super::fewest_moves) could not get the memory that it needed.
    Stopped(Stopped),
}

messages! {
    PegsError,
    Self::TooLarge { width, height } =>
        "the board has more than 64 holes, in its {height} rows of {width}",
    Self::TooMuchPadding { width, height } =>
        "with its padding the board has {height} rows of {width}, but at most 256 of 256 fit",
    Self::RaggedRow { row, found, expected } =>
        "row {row} has {found} cells, but the board is {expected} wide",
    Self::UnknownSymbol { row, column, found } =>
        "row {row}, column {column}: found {found:?}, expected 'P' (peg), '.' (empty) or '#' (off the board)",
    Self::NoPeg => "the board has no peg: no row has a 'P'",
    Self::GoalOffBoard { row, column } =>
        "the goal (row {row}, column {column}) is off the board; rows and columns count from 0",
    Self::Stopped(stopped) => "{stopped}",
}

impl Error for PegsError {}

impl Board {
    /// Reads rows of `P` (a peg), `.` (an empty cell) and `#` (off the board).
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Self, PegsError> {
        let lengths = Vec::from_iter(rows.iter().map(|row| row.as_ref().chars().count()));
        let width = commonest(&lengths);
        if let Some((row, &found)) = lengths.iter().enumerate().find(|&(_, &len)| len != width) {
            return Err(PegsError::RaggedRow { row, found, expected: width });
        }
        let height = rows.len();
        let layout = layout_of(rows, width)?;
        let mut board = Self { width, height, layout, cells: 0, pegs: 0 };
        for (row, symbols) in rows.iter().enumerate() {
            for (column, symbol) in symbols.as_ref().chars().enumerate() {
                let cell = layout.bit((row, column));
                match symbol {
                    'P' => board.pegs |= cell,
                    '.' => {}
                    '#' => continue,
                    found => return Err(PegsError::UnknownSymbol { row, column, found }),
                }
                board.cells |= cell;
            }
        }
        if board.pegs == 0 { Err(PegsError::NoPeg) } else { Ok(board) }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The (row, column) at which an 8×8 square that holds all the cells begins. It is (0, 0)
    /// unless padding has pushed a cell past the eighth row or column, or if there is no such square.
    pub fn corner(&self) -> (usize, usize) {
        self.layout.corner().row_and_column()
    }

    /// Whether this (row, column) is on the board.
    pub fn has_cell(&self, cell: (usize, usize)) -> bool {
        self.cells & self.layout.bit(cell) != 0
    }

    /// Whether there is a peg at this (row, column).
    pub fn has_peg(&self, cell: (usize, usize)) -> bool {
        self.pegs & self.layout.bit(cell) != 0
    }

    pub(super) fn with_pegs(self, pegs: u64) -> Self {
        Self { pegs, ..self }
    }
}

fn layout_of(rows: &[impl AsRef<str>], width: usize) -> Result<Layout, PegsError> {
    let (down, across) = extent(rows);
    let too_padded = PegsError::TooMuchPadding { width, height: rows.len() };
    let is_square = across.len() <= SIDE && down.len() <= SIDE;
    if !is_square && holes(rows).nth(MAX_HOLES).is_some() {
        return Err(PegsError::TooLarge { width: across.len(), height: down.len() });
    } else if width.max(rows.len()) > MAX_PADDED_SIDE {
        return Err(too_padded);
    } else if is_square {
        let corner = Place::new((down.end.saturating_sub(SIDE), across.end.saturating_sub(SIDE)));
        return Ok(Layout::Square { corner: corner.ok_or(too_padded)? });
    }
    let (mut places, mut count) = ([Place::default(); MAX_HOLES], 0);
    for place in holes(rows).filter_map(Place::new) {
        places[usize::from(count)] = place;
        count += 1;
    }
    Ok(Layout::Listed { places, count })
}

/// The row and column of each hole, in reading order.
pub(super) fn holes(rows: &[impl AsRef<str>]) -> impl Iterator<Item = (usize, usize)> {
    rows.iter().enumerate().flat_map(|(row, symbols)| {
        let on_board = symbols.as_ref().chars().enumerate().filter(|&(_, symbol)| symbol != '#');
        on_board.map(move |(column, _)| (row, column))
    })
}

/// The rows and the columns that are not padding.
pub(super) fn extent(rows: &[impl AsRef<str>]) -> (Range<usize>, Range<usize>) {
    let cells = holes(rows).map(|(row, column)| (row..row + 1, column..column + 1));
    let join = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
    cells.reduce(|a, b| (join(a.0, b.0), join(a.1, b.1))).unwrap_or_default()
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in 0..self.height {
            if row > 0 {
                f.write_char('\n')?;
            }
            for cell in (0..self.width).map(|column| (row, column)) {
                f.write_char(match (self.has_cell(cell), self.has_peg(cell)) {
                    (false, _) => '#',
                    (true, false) => '.',
                    (true, true) => 'P',
                })?;
            }
        }
        Ok(())
    }
}

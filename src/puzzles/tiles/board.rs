//! A layout of tiles, and the grid that it lies on.

use std::error::Error;
use std::fmt;

use crate::messages::messages;

pub(super) const MAX_CELLS: usize = 64;

/// A layout of the tiles `1..cells` and the blank, 0.
///
/// It prints as aligned rows, with `_` for the blank.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Board {
    width: u8,
    height: u8,
    /// Zeros follow the last tile. With nothing on the heap, a batch is one allocation.
    tiles: [u8; MAX_CELLS],
}

/// Where the blank goes. The tile that slides goes the opposite way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[allow(missing_docs)]
pub enum Move {
    Up,
    Left,
    Right,
    Down,
}

/// Why a sliding puzzle could not be set up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are as the messages say")]
pub enum TilesError {
    /// The board is too small or too large.
    Size { width: usize, height: usize },
    /// There is not one tile for each cell.
    TileCount { found: usize, expected: usize },
    /// A tile's number is too high. Cells count from 0, in reading order.
    TileTooHigh { cell: usize, tile: u8, highest: u8 },
    /// A tile, or the blank, appears twice.
    RepeatedTile { cell: usize, tile: u8 },
    /// The board and the goal differ in (width, height).
    GoalSize { board: (usize, usize), goal: (usize, usize) },
    /// The board does not fit a `u64`.
    NeedsWide { cells: usize },
    /// The board does not fit a `u128`.
    NeedsHuge { cells: usize },
    /// The [`Patterns`](super::Patterns) are for another goal.
    ForeignPatterns,
    /// The tables are not those that the [`Partition`](super::Partition) needs.
    WrongTables,
    /// A group is empty, or its table would be too large.
    GroupSize { tiles: usize, most: usize },
    /// A group names the blank, or too high a number.
    NoSuchTile { tile: u8, highest: u8 },
    /// The groups name a tile twice, so its moves would count twice.
    GroupedTwice { tile: u8 },
    /// The groups leave a tile out.
    Ungrouped { tile: u8 },
}

messages! {
    TilesError,
    Self::Size { width, height } =>
        "a board is at least 2×2 and has at most 64 cells, but this one is {width}×{height}",
    Self::TileCount { found, expected } =>
        "the board has {expected} cells, but {found} tiles were given",
    Self::TileTooHigh { cell, tile, highest } =>
        "cell {cell} holds tile {tile}, but the highest on this board is {highest}",
    Self::RepeatedTile { cell, tile } => "cell {cell} holds tile {tile} a second time",
    Self::GoalSize { board: (width, height), goal: (goal_width, goal_height) } =>
        "the board is {width}×{height}, but the goal is {goal_width}×{goal_height}",
    Self::NeedsWide { cells } =>
        "a board of {cells} cells needs Tiles::wide; Tiles::new takes up to 16",
    Self::NeedsHuge { cells } =>
        "a board of {cells} cells needs Tiles::huge; Tiles::wide takes up to 25",
    Self::ForeignPatterns => "the pattern tables are for another goal layout",
    Self::WrongTables =>
        "the tables are not one for each of the partition's groups, in their order",
    Self::GroupSize { tiles, most } =>
        "a group has {tiles} tiles, but on this board it can have from 1 to {most}",
    Self::NoSuchTile { tile, highest } =>
        "a group has tile {tile}, but this board's tiles run from 1 to {highest}",
    Self::GroupedTwice { tile } => "the groups have tile {tile} twice",
    Self::Ungrouped { tile } => "tile {tile} is in no group",
}

impl Error for TilesError {}

impl Board {
    /// A board from its tiles in reading order.
    pub fn new(width: usize, height: usize, tiles: impl Into<Vec<u8>>) -> Result<Self, TilesError> {
        if width < 2 || height < 2 || width.saturating_mul(height) > MAX_CELLS {
            return Err(TilesError::Size { width, height });
        }
        let (grid, tiles) = (Grid { width, height }, tiles.into());
        if tiles.len() != grid.cells() {
            return Err(TilesError::TileCount { found: tiles.len(), expected: grid.cells() });
        }
        let highest = grid.cells() as u8 - 1;
        for (cell, &tile) in tiles.iter().enumerate() {
            if tile > highest {
                return Err(TilesError::TileTooHigh { cell, tile, highest });
            } else if tiles[..cell].contains(&tile) {
                return Err(TilesError::RepeatedTile { cell, tile });
            }
        }
        Ok(Self::on(grid, |cell| tiles[cell]))
    }

    fn on(grid: Grid, tile_at: impl Fn(usize) -> u8) -> Self {
        let tiles = std::array::from_fn(|cell| if cell < grid.cells() { tile_at(cell) } else { 0 });
        Self { width: grid.width as u8, height: grid.height as u8, tiles }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width.into()
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height.into()
    }

    /// The tiles in reading order, with 0 for the blank.
    pub fn tiles(&self) -> &[u8] {
        &self.tiles[..self.grid().cells()]
    }

    /// The board of this size that reads `1 2 3 … _`: the toy's goal.
    #[must_use]
    pub fn blank_last(&self) -> Self {
        self.rearranged(|cell| ((cell + 1) % self.tiles().len()) as u8)
    }

    /// The board of this size that reads `_ 1 2 3 …`: the goal in most papers.
    #[must_use]
    pub fn blank_first(&self) -> Self {
        self.rearranged(|cell| cell as u8)
    }

    /// The board of this size whose tiles wind clockwise from the top left, with the blank last.
    ///
    /// ```
    /// # use fewest::puzzles::tiles::Board;
    /// let board = Board::new(3, 3, [0, 1, 2, 3, 4, 5, 6, 7, 8])?;
    /// assert_eq!(board.spiral().to_string(), "1 2 3\n8 _ 4\n7 6 5");
    /// # Ok::<(), fewest::puzzles::tiles::TilesError>(())
    /// ```
    #[must_use]
    #[inline]
    pub fn spiral(&self) -> Self {
        let mut tiles = vec![0; self.tiles().len()];
        let mut headings = [Move::Right, Move::Down, Move::Left, Move::Up].into_iter().cycle();
        let (mut cell, mut heading) = (0, headings.next());
        for tile in 1..tiles.len() as u8 {
            tiles[cell] = tile;
            cell = loop {
                match self.grid().neighbours(cell).find(|&(mv, _)| Some(mv) == heading) {
                    Some((_, ahead)) if tiles[ahead] == 0 => break ahead,
                    _ => heading = headings.next(),
                }
            };
        }
        self.rearranged(|cell| tiles[cell])
    }

    /// Whether sliding can turn this board into `goal`. Half of all layouts can.
    #[inline]
    pub fn can_reach(&self, goal: &Self) -> bool {
        if self.grid() != goal.grid() {
            return false;
        }
        // A move swaps two cells and takes the blank one step, so it flips both parities.
        let homes: Vec<usize> = self.tiles().iter().map(|&tile| goal.cell_of(tile)).collect();
        let out_of_order =
            |(cell, home)| homes[..cell].iter().filter(|&other| other > home).count();
        let inversions: usize = homes.iter().enumerate().map(out_of_order).sum();
        inversions % 2 == self.grid().distance(self.cell_of(0), goal.cell_of(0)) % 2
    }

    pub(super) fn grid(&self) -> Grid {
        Grid { width: self.width(), height: self.height() }
    }

    #[inline]
    pub(super) fn cell_of(&self, tile: u8) -> usize {
        self.tiles().iter().take_while(|&&other| other != tile).count()
    }

    pub(super) fn rearranged(&self, tile_at: impl Fn(usize) -> u8) -> Self {
        Self::on(self.grid(), tile_at)
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Board").field("grid", &self.grid()).field("tiles", &self.tiles()).finish()
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = if self.tiles().len() > 10 { 2 } else { 1 };
        for (cell, &tile) in self.tiles().iter().enumerate() {
            if cell > 0 {
                f.write_str(if cell % self.width() == 0 { "\n" } else { " " })?;
            }
            match tile {
                0 => write!(f, "{:>digits$}", "_")?,
                _ => write!(f, "{tile:>digits$}")?,
            }
        }
        Ok(())
    }
}

impl Move {
    /// The move that undoes this one.
    #[must_use]
    pub fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            Self::Down => Self::Up,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Up => "up",
            Self::Left => "left",
            Self::Right => "right",
            Self::Down => "down",
        })
    }
}

/// Cells, numbered in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Grid {
    pub width: usize,
    pub height: usize,
}

impl Grid {
    pub fn cells(self) -> usize {
        self.width * self.height
    }

    pub fn row_and_column(self, cell: usize) -> (usize, usize) {
        (cell / self.width, cell % self.width)
    }

    pub fn distance(self, a: usize, b: usize) -> usize {
        let (a, b) = (self.row_and_column(a), self.row_and_column(b));
        a.0.abs_diff(b.0) + a.1.abs_diff(b.1)
    }

    /// The cells next to `cell`, in the order that moves are tried.
    pub fn neighbours(self, cell: usize) -> impl Iterator<Item = (Move, usize)> {
        let (row, column) = self.row_and_column(cell);
        let neighbours = [
            (row > 0).then(|| (Move::Up, cell - self.width)),
            (column > 0).then(|| (Move::Left, cell - 1)),
            (column + 1 < self.width).then(|| (Move::Right, cell + 1)),
            (row + 1 < self.height).then(|| (Move::Down, cell + self.width)),
        ];
        neighbours.into_iter().flatten()
    }
}

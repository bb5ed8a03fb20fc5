//! Additive pattern tables for sliding tiles.

use std::path::{Path, PathBuf};

use super::board::Grid;
use super::group::{Group, MAX_TILES, Placement, placements};
use super::{Board, Move, State, Tiles, TilesError, Word};
use crate::patterns::{BuildError, FileError, Pattern, PatternBuilder, PatternTable};
use crate::{Cost, Puzzle, WithHeuristic};

/// Groups are as large as they can be with this many states to search, the blank included.
const MAX_ABSTRACT_STATES: usize = 1 << 27;

/// Pattern tables for one goal layout: a lower bound far above the Manhattan distance.
///
/// The tiles are split into groups (6, 6 and 3 on a 4×4 board; groups of up to 5 on larger ones),
/// and the moves that each group needs are added up. On a square board whose goal has the blank
/// on a diagonal, the mirror image of the board is looked up too, and the higher sum counts.
///
/// ```
/// use fewest::patterns::PatternBuilder;
/// use fewest::puzzles::tiles::{Board, Patterns, Tiles};
///
/// let board = Board::new(3, 3, [8, 6, 7, 2, 5, 4, 3, 0, 1])?;
/// let goal = board.blank_last();
/// let patterns = Patterns::build(&goal, &mut PatternBuilder::new())?;
/// let tiles = Tiles::new(&board, &goal)?;
/// assert_eq!(fewest::solve(&tiles.with_patterns(&patterns)?).solution().unwrap().cost(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Patterns {
    goal: Board,
    tables: Vec<PatternTable<Group>>,
    /// The board as the tables see it, and its mirror image if that has the same distance.
    views: Vec<View>,
}

/// A turn or flip of the board, with each tile renamed after its goal cell.
#[derive(Clone, Debug)]
struct View {
    cell: [u8; 32],
    home_of_tile: [u8; 32],
}

impl Patterns {
    /// Builds the tables for `goal`. For a 4×4 board that takes a few seconds, and they hold 11 MiB.
    pub fn build(goal: &Board, builder: &mut PatternBuilder<'_>) -> Result<Self, BuildError> {
        Self::assemble(goal, |group| builder.build(group))
    }

    /// Loads the tables for `goal` from a folder that [`save`](Self::save) has filled.
    pub fn load(goal: &Board, folder: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::assemble(goal, |group| {
            let path = file_in(folder.as_ref(), &group);
            PatternTable::load(group, path)
        })
    }

    /// Writes one file for each table into `folder`, which must exist. Tables for different sizes
    /// and goals can share a folder.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<(), FileError> {
        (self.tables.iter())
            .try_for_each(|table| table.save(file_in(folder.as_ref(), table.pattern())))
    }

    fn assemble<E>(
        goal: &Board,
        table_for: impl FnMut(Group) -> Result<PatternTable<Group>, E>,
    ) -> Result<Self, E> {
        let grid = goal.grid();
        // Flipping the blank's home towards the top left lets opposite corners share their tables.
        let (blank_row, blank_column) = grid.row_and_column(goal.cell_of(0));
        let flip = |at: usize, blank: usize, side: usize| {
            if 2 * blank < side { at } else { side - 1 - at }
        };
        let flipped = |cell| {
            let (row, column) = grid.row_and_column(cell);
            (flip(row, blank_row, grid.height), flip(column, blank_column, grid.width))
        };
        let (blank_row, blank_column) = flipped(goal.cell_of(0));
        let mut views = vec![View::new(goal, flipped)];
        if grid.width == grid.height && blank_row == blank_column {
            views.push(View::new(goal, |cell| (flipped(cell).1, flipped(cell).0)));
        }
        let groups = groups(grid, (blank_row * grid.width + blank_column) as u8);
        let tables = groups.into_iter().map(table_for).collect::<Result<_, E>>()?;
        Ok(Self { goal: goal.clone(), tables, views })
    }

    #[inline]
    fn estimate<W: Word>(&self, state: &State<W>) -> Option<Cost> {
        let mut best = 0;
        for view in &self.views {
            let mut cell_by_home = [0; 32];
            for cell in 0..self.goal.tiles().len().min(W::CELLS) {
                let home = view.home_of_tile[usize::from(state.tile_at(cell))];
                cell_by_home[usize::from(home % 32)] = view.cell[cell];
            }
            let mut sum = 0;
            for table in &self.tables {
                let mut cells = [0; MAX_TILES];
                for (cell, &home) in cells.iter_mut().zip(table.pattern().homes()) {
                    *cell = cell_by_home[usize::from(home % 32)];
                }
                sum += table.distance(&Placement { cells, blank: 0 })?;
            }
            best = best.max(sum);
        }
        Some(best)
    }
}

impl<W: Word> Tiles<W> {
    /// This puzzle with `patterns` as its lower bound. The solution stays the same.
    pub fn with_patterns<'a>(
        &'a self,
        patterns: &'a Patterns,
    ) -> Result<impl Puzzle<State = State<W>, Move = Move> + Send + Sync, TilesError> {
        if patterns.goal != self.goal_board {
            return Err(TilesError::ForeignPatterns);
        }
        let estimate = |state: &State<W>| self.lower_bound(state).and(patterns.estimate(state));
        Ok(WithHeuristic::new(self, estimate))
    }
}

impl View {
    fn new(goal: &Board, moved: impl Fn(usize) -> (usize, usize)) -> Self {
        let mut view = Self { cell: [0; 32], home_of_tile: [0; 32] };
        for (cell, &tile) in goal.tiles().iter().enumerate() {
            let (row, column) = moved(cell);
            view.cell[cell] = (row * goal.width() + column) as u8;
            view.home_of_tile[usize::from(tile)] = view.cell[cell];
        }
        view
    }
}

/// Splits the cells into compact groups, since neighbouring tiles get in each other's way most:
/// strips two cells wide below the top row, and then that row.
fn groups(grid: Grid, blank: u8) -> Vec<Group> {
    let mut cells: Vec<u8> = (1..grid.cells() as u8).collect();
    cells.sort_by_key(|&cell| {
        let (row, column) = grid.row_and_column(cell.into());
        if grid.height == 2 { (false, column) } else { (row == 0, column / 2) }
    });
    // The corner stands in for the blank's own cell.
    cells.iter_mut().filter(|cell| **cell == blank).for_each(|cell| *cell = 0);
    let fits = |&tiles: &usize| placements(grid.cells(), tiles + 1) <= MAX_ABSTRACT_STATES;
    let size = (1..=MAX_TILES).rfind(fits).unwrap_or(1);
    cells.chunks(size).map(|homes| Group::new(grid, homes, blank)).collect()
}

fn file_in(folder: &Path, group: &Group) -> PathBuf {
    folder.join(group.identity() + ".pattern")
}

//! Additive pattern tables for sliding tiles.

use std::path::{Path, PathBuf};

use super::board::{Grid, MAX_CELLS};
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

/// A turn or flip of the board.
#[derive(Clone, Debug)]
struct View {
    /// Where each cell ends up.
    cell: [u8; MAX_CELLS],
    /// For each table, the tiles whose goal cells end up as its group's.
    tiles: Vec<[u8; MAX_TILES]>,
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
        let groups = groups(grid, (blank_row * grid.width + blank_column) as u8);
        let mut views = vec![View::new(goal, &groups, flipped)];
        if grid.width == grid.height && blank_row == blank_column {
            views.push(View::new(goal, &groups, |cell| (flipped(cell).1, flipped(cell).0)));
        }
        let tables = groups.into_iter().map(table_for).collect::<Result<_, E>>()?;
        Ok(Self { goal: goal.clone(), tables, views })
    }

    #[inline]
    fn estimate<W: Word>(&self, state: &State<W>) -> Option<Cost> {
        let mut cell_of_tile = [0; MAX_CELLS];
        for cell in 0..W::CELLS {
            // Cells beyond the board read as blanks, and no group has the blank.
            cell_of_tile[usize::from(state.tile_at(cell))] = cell as u8;
        }
        let mut best = 0;
        for view in &self.views {
            let mut sum = 0;
            for (table, tiles) in self.tables.iter().zip(&view.tiles) {
                let cell = |place: usize| {
                    view.cell[usize::from(cell_of_tile[usize::from(tiles[place]) % MAX_CELLS])
                        % MAX_CELLS]
                };
                sum += table.distance(&Placement { cells: std::array::from_fn(cell), blank: 0 })?;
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
    fn new(goal: &Board, groups: &[Group], moved: impl Fn(usize) -> (usize, usize)) -> Self {
        let (mut cell, mut tile_at) = ([0; MAX_CELLS], [0; MAX_CELLS]);
        for (home, &tile) in goal.tiles().iter().enumerate() {
            let (row, column) = moved(home);
            cell[home] = (row * goal.width() + column) as u8;
            tile_at[usize::from(cell[home])] = tile;
        }
        let tiles_of = |group: &Group| {
            std::array::from_fn(|place| {
                group.homes().get(place).map_or(0, |&home| tile_at[usize::from(home)])
            })
        };
        Self { cell, tiles: groups.iter().map(tiles_of).collect() }
    }
}

/// Splits the cells into compact groups, since neighbouring tiles get in each other's way most.
fn groups(grid: Grid, blank: u8) -> Vec<Group> {
    let mut cells: Vec<u8> = (1..grid.cells() as u8).collect();
    match (grid.width, grid.height) {
        // Of five splits that were tried, this one takes the fewest nodes.
        (4, 4) => cells = vec![1, 4, 5, 8, 9, 12, 2, 3, 6, 7, 10, 11, 13, 14, 15],
        (width, 2) => cells.sort_by_key(|&cell| usize::from(cell) % width),
        // Strips two cells wide below the top row, and then that row.
        _ => cells.sort_by_key(|&cell| {
            let (row, column) = grid.row_and_column(cell.into());
            (row == 0, column / 2)
        }),
    }
    // The corner stands in for the blank's own cell.
    cells.iter_mut().filter(|cell| **cell == blank).for_each(|cell| *cell = 0);
    let fits = |&tiles: &usize| placements(grid.cells(), tiles + 1) <= MAX_ABSTRACT_STATES;
    let size = (1..=MAX_TILES).rfind(fits).unwrap_or(1);
    cells.chunks(size).map(|homes| Group::new(grid, homes, blank)).collect()
}

fn file_in(folder: &Path, group: &Group) -> PathBuf {
    folder.join(group.identity() + ".pattern")
}

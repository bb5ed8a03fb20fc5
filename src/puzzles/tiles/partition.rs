//! Splits the tiles into groups, and finds which groups can share a table.

use super::board::{Grid, MAX_CELLS};
use super::ranking::{GroupRanking, MAX_TILES, placements};
use super::shapes::{Regions, members, set_of};
use super::{Board, Group, TilesError};

/// The standard groups are as large as they can be within these limits, the blank included.
const STANDARD_TILES: usize = 6;
const STANDARD_STATES: u64 = 1 << 27;
/// A group's moves are worked out for every set of cells that it can take, outside any budget.
const MAX_CELL_SETS: u64 = 1 << 19;

/// The tiles of a goal layout, split into the groups whose distances [`Patterns`](super::Patterns)
/// adds up. Groups that are mirror images or turns of each other share a table.
///
/// ```
/// use fewest::patterns::PatternBuilder;
/// use fewest::puzzles::tiles::{Board, Partition, Patterns};
///
/// let goal = Board::new(3, 3, [1, 2, 3, 8, 0, 4, 7, 6, 5])?;
/// let partition = Partition::new(&goal, [[1, 2, 3, 4], [5, 6, 7, 8]])?;
/// assert_eq!(partition.distinct_groups().len(), 1);
///
/// let mut builder = PatternBuilder::new();
/// let tables = partition.distinct_groups().map(|group| builder.build(group)).collect::<Result<_, _>>()?;
/// let patterns = Patterns::new(&partition, tables)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Partition {
    pub(super) goal: Board,
    groups: Vec<Group>,
    /// One for each group, and again for the board's mirror image if that has the same distance.
    pub(super) lookups: Vec<GroupLookup>,
}

/// How to find the distance of some tiles in a table.
#[derive(Clone, Debug)]
pub(super) struct GroupLookup {
    pub table: usize,
    pub is_mirrored: bool,
    ranking: GroupRanking,
    /// The tiles that stand for those of the table's group.
    tiles: [u8; MAX_TILES],
    /// Where each cell of the board is, as the table sees it.
    cells: [u8; MAX_CELLS],
}

impl Partition {
    /// Groups of your own, by the tiles' numbers. Each tile must be in exactly one.
    ///
    /// Neighbouring tiles get in each other's way most, so compact groups give the best bound. A
    /// group of *k* tiles on *n* cells has a table of *n*! / (*n* − *k*)! bytes. Building it also
    /// takes a list of moves, outside the memory budget, which for a large group has some tens of MiB.
    pub fn new(
        goal: &Board,
        groups: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<Self, TilesError> {
        let cells = goal.tiles().len();
        let fits = |&tiles: &usize| {
            let placements = |cells| placements(cells, tiles);
            placements(cells) <= u32::MAX.into()
                && placements(cells) / placements(tiles) <= MAX_CELL_SETS
        };
        let most = (1..cells).take(MAX_TILES).take_while(fits).count();
        let (upright, highest) = (BoardSymmetry::upright(goal), cells as u8 - 1);
        let (mut grouped, mut all_homes) = (0, Vec::new());
        for group in groups {
            let tiles = group.as_ref();
            if !(1..=most).contains(&tiles.len()) {
                return Err(TilesError::GroupSize { tiles: tiles.len(), most });
            }
            for &tile in tiles {
                if !(1..=highest).contains(&tile) {
                    return Err(TilesError::NoSuchTile { tile, highest });
                } else if grouped & set_of(&[tile]) != 0 {
                    return Err(TilesError::GroupedTwice { tile });
                }
                grouped |= set_of(&[tile]);
            }
            let homes = Vec::from_iter(tiles.iter().map(|&tile| goal.cell_of(tile) as u8));
            all_homes.push(members(upright.of_all(set_of(&homes))).collect());
        }
        match (1..=highest).find(|&tile| grouped & set_of(&[tile]) == 0) {
            Some(tile) => Err(TilesError::Ungrouped { tile }),
            None => Ok(Self::from_homes(goal, all_homes)),
        }
    }

    /// Groups whose tables take seconds at most to build: 6-6-3 on a 4×4 board, and up to 5 tiles
    /// on larger ones. [`Patterns::build`](super::Patterns::build) uses these.
    #[inline]
    pub fn standard(goal: &Board) -> Self {
        let grid = goal.grid();
        let mut cells: Vec<u8> = (1..grid.cells() as u8).collect();
        match (grid.width, grid.height) {
            // Two compact blocks, and the rest of the bottom row.
            (4, 4) => cells = vec![1, 4, 5, 8, 9, 12, 2, 3, 6, 7, 10, 11, 13, 14, 15],
            (width, 2) => cells.sort_by_key(|&cell| usize::from(cell) % width),
            // Strips two cells wide below the top row, and then that row.
            _ => cells.sort_by_key(|&cell| {
                let (row, column) = grid.row_and_column(cell.into());
                (row == 0, column / 2)
            }),
        }
        let fits = |&tiles: &usize| placements(grid.cells(), tiles + 1) <= STANDARD_STATES;
        let size = (1..=STANDARD_TILES).rfind(fits).unwrap_or(1);
        Self::around_blank(goal, cells.chunks(size))
    }

    /// Korf and Felner's groups: 7-8 on a 4×4 board, with 550 MiB of tables, and 6-6-6-6 on a 5×5
    /// board, with 243 MiB if the blank's home is a corner. Other sizes have none.
    #[inline]
    pub fn large(goal: &Board) -> Option<Self> {
        let groups: &[&[u8]] = match (goal.width(), goal.height()) {
            (4, 4) => &[&[1, 2, 3, 4, 5, 6, 7], &[8, 9, 10, 11, 12, 13, 14, 15]],
            (5, 5) => &[
                &[1, 2, 5, 6, 7, 12],
                &[3, 4, 8, 9, 13, 14],
                &[10, 11, 15, 16, 20, 21],
                &[17, 18, 19, 22, 23, 24],
            ],
            _ => return None,
        };
        Some(Self::around_blank(goal, groups.iter().copied()))
    }

    /// The patterns that need a table: one for each set of groups that share it.
    pub fn distinct_groups(&self) -> impl ExactSizeIterator<Item = Group> {
        self.groups.iter().cloned()
    }

    /// From groups that leave out the top left corner, which stands in for the blank's own cell.
    fn around_blank<'a>(goal: &Board, groups: impl Iterator<Item = &'a [u8]>) -> Self {
        let blank = BoardSymmetry::upright(goal).of(goal.cell_of(0) as u8);
        let home = |&cell: &u8| if cell == blank { 0 } else { cell };
        Self::from_homes(goal, groups.map(|cells| cells.iter().map(home).collect()).collect())
    }

    /// From each group's goal cells on the upright board. The first of several groups names their
    /// table, which keeps the names that stored tables have.
    #[inline]
    fn from_homes(goal: &Board, all_homes: Vec<Vec<u8>>) -> Self {
        let (grid, upright) = (goal.grid(), BoardSymmetry::upright(goal));
        let blank = upright.of(goal.cell_of(0) as u8);
        let (mut groups, mut terms) = (Vec::<Group>::new(), Vec::new());
        for homes in all_homes {
            // The blank passes other tiles for free, so its home need only stay in its region.
            let is_image = |group: &Group, turn: BoardSymmetry| {
                let taken = set_of(group.homes());
                turn.of_all(set_of(&homes)) == taken
                    && Regions::new(grid).around(blank, taken) & set_of(&[turn.of(blank)]) != 0
            };
            let shared = groups.iter().enumerate().find_map(|(table, group)| {
                Some((table, BoardSymmetry::all(grid).find(|&turn| is_image(group, turn))?))
            });
            terms.push(shared.unwrap_or_else(|| {
                groups.push(Group::new(grid, homes, blank));
                (groups.len() - 1, BoardSymmetry::new(grid, [false; 3]))
            }));
        }

        let mut lookups = Vec::new();
        for is_mirrored in [false, true] {
            let mirror = BoardSymmetry::new(grid, [false, false, is_mirrored]);
            if mirror.fits() && mirror.of(blank) == blank {
                lookups.extend(terms.iter().map(|&(table, turn)| {
                    let moved = |cell| turn.of(mirror.of(upright.of(cell)));
                    GroupLookup::new(goal, table, groups[table].homes(), is_mirrored, moved)
                }));
            }
        }
        Self { goal: goal.clone(), groups, lookups }
    }
}

impl GroupLookup {
    fn new(
        goal: &Board,
        table: usize,
        homes: &[u8],
        is_mirrored: bool,
        moved: impl Fn(u8) -> u8,
    ) -> Self {
        let (mut tiles, mut cells) = ([0; MAX_TILES], [0; MAX_CELLS]);
        for (home, &tile) in (0..).zip(goal.tiles()) {
            cells[usize::from(home)] = moved(home);
            if let Some(place) = homes.iter().position(|&cell| cell == moved(home)) {
                tiles[place] = tile;
            }
        }
        let ranking = GroupRanking::new(goal.tiles().len(), homes.len());
        Self { table, is_mirrored, ranking, tiles, cells }
    }

    #[inline(always)]
    pub fn key(&self, cell_of_tile: &[u8; MAX_CELLS]) -> u32 {
        self.ranking.rank(&std::array::from_fn(|place| {
            let cell = cell_of_tile[usize::from(self.tiles[place]) % MAX_CELLS];
            self.cells[usize::from(cell) % MAX_CELLS]
        }))
    }
}

/// A turn or flip of the board.
#[derive(Clone, Copy)]
struct BoardSymmetry {
    grid: Grid,
    flips_rows: bool,
    flips_columns: bool,
    transposes: bool,
}

impl BoardSymmetry {
    fn new(grid: Grid, [flips_rows, flips_columns, transposes]: [bool; 3]) -> Self {
        Self { grid, flips_rows, flips_columns, transposes }
    }

    fn all(grid: Grid) -> impl Iterator<Item = Self> {
        (0..8)
            .map(move |bits| Self::new(grid, [1, 2, 4].map(|bit| bits & bit != 0)))
            .filter(Self::fits)
    }

    /// Flips the blank's home towards the top left, so that opposite corners share their tables.
    #[inline]
    fn upright(goal: &Board) -> Self {
        let (row, column) = goal.grid().row_and_column(goal.cell_of(0));
        Self::new(goal.grid(), [2 * row >= goal.height(), 2 * column >= goal.width(), false])
    }

    fn fits(&self) -> bool {
        !self.transposes || self.grid.width == self.grid.height
    }

    fn of(self, cell: u8) -> u8 {
        let Grid { width, height } = self.grid;
        let (row, column) = self.grid.row_and_column(cell.into());
        let row = if self.flips_rows { height - 1 - row } else { row };
        let column = if self.flips_columns { width - 1 - column } else { column };
        (if self.transposes { column * width + row } else { row * width + column }) as u8
    }

    fn of_all(self, cells: u64) -> u64 {
        members(cells).map(|cell| set_of(&[self.of(cell)])).sum()
    }
}

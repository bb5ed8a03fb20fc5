//! Additive pattern tables for sliding tiles.

use std::path::Path;

use super::board::MAX_CELLS;
use super::{Board, Group, Move, Partition, Placement, State, Tiles, TilesError, Word};
use crate::patterns::{BuildError, FileError, Pattern, PatternBuilder, PatternTable};
use crate::{Cost, Puzzle, WithHeuristic};

const LOOKUPS_AT_ONCE: usize = 16;

/// Pattern tables for one goal layout: a lower bound far above the Manhattan distance.
///
/// A [`Partition`] splits the tiles into groups, and the moves that each group needs are added up.
/// On a square board whose goal has the blank on a diagonal, the mirror image of the board is
/// looked up too, and the higher sum counts.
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
    partition: Partition,
    tables: Vec<PatternTable<Group>>,
}

impl Patterns {
    /// Takes a table for each of [`Partition::distinct_groups`], in that order, however they were come by.
    #[inline]
    pub fn new(
        partition: &Partition,
        tables: Vec<PatternTable<Group>>,
    ) -> Result<Self, TilesError> {
        let given = tables.iter().map(|table| table.pattern().identity());
        if !given.eq(partition.distinct_groups().map(|group| group.identity())) {
            return Err(TilesError::WrongTables);
        }
        Ok(Self { partition: partition.clone(), tables })
    }

    /// Builds the [standard](Partition::standard) tables for `goal`. For a 4×4 board that takes
    /// about a second, and they hold 11 MiB.
    #[inline]
    pub fn build(goal: &Board, builder: &mut PatternBuilder<'_>) -> Result<Self, BuildError> {
        Self::standard(goal, |group| builder.build(group))
    }

    /// Loads the standard tables for `goal` from a folder that [`save`](Self::save) has filled.
    pub fn load(goal: &Board, folder: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::standard(goal, |group| {
            let path = folder.as_ref().join(group.file_name());
            PatternTable::load(group, path)
        })
    }

    /// Writes one file for each table into `folder`, which must exist. Tables for different sizes,
    /// goals and partitions can share a folder.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<(), FileError> {
        (self.tables.iter())
            .try_for_each(|table| table.save(folder.as_ref().join(table.pattern().file_name())))
    }

    fn standard<E>(
        goal: &Board,
        table_for: impl FnMut(Group) -> Result<PatternTable<Group>, E>,
    ) -> Result<Self, E> {
        let partition = Partition::standard(goal);
        let tables = partition.distinct_groups().map(table_for).collect::<Result<_, E>>()?;
        Ok(Self { partition, tables })
    }

    #[inline]
    fn estimate<W: Word>(&self, state: &State<W>) -> Option<Cost> {
        let mut cell_of_tile = [0; MAX_CELLS];
        for cell in 0..W::CELLS {
            // Cells beyond the board read as blanks, and no group has the blank.
            cell_of_tile[usize::from(state.tile_at(cell))] = cell as u8;
        }
        let mut sums = [0; 2];
        for lookups in self.partition.lookups.chunks(LOOKUPS_AT_ONCE) {
            // Finding the keys first lets the cache misses overlap.
            let mut keys = [0; LOOKUPS_AT_ONCE];
            for (key, lookup) in keys.iter_mut().zip(lookups) {
                *key = lookup.key(&cell_of_tile);
            }
            for (&key, lookup) in keys.iter().zip(lookups) {
                sums[usize::from(lookup.is_mirrored)] +=
                    self.tables[lookup.table].distance(&Placement::with_key(key))?;
            }
        }
        Some(sums[0].max(sums[1]))
    }
}

impl<W: Word> Tiles<W> {
    /// This puzzle with `patterns` as its lower bound. The solution stays the same.
    pub fn with_patterns<'a>(
        &'a self,
        patterns: &'a Patterns,
    ) -> Result<impl Puzzle<State = State<W>, Move = Move> + Send + Sync, TilesError> {
        if patterns.partition.goal != self.goal_board {
            return Err(TilesError::ForeignPatterns);
        }
        let estimate = |state: &State<W>| self.lower_bound(state).and(patterns.estimate(state));
        Ok(WithHeuristic::new(self, estimate))
    }
}

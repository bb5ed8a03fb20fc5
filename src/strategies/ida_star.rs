//! Iterative-deepening A*.

use super::hand_overs::DeepeningRun;
use super::stepwise::{Begun, Stepwise};
use crate::engine::deepening::Widening;
use crate::model::Puzzle;
use crate::run::Monitor;

/// Iterative-deepening A*: depth-first passes, each cut off where the cost so far plus the lower
/// bound exceeds a rising limit.
///
/// Its memory is bounded, and with a good lower bound it is the fastest strategy. Where passes
/// grow slowly it raises the limit in larger steps, as [`passes`](crate::Report::passes) shows. Where
/// they keep going over the same few states it [hands over](crate::Stats::handed_over) to A*, in the
/// memory of its table. No depth overflows the stack.
/// [`textbook::IdaStar`](crate::textbook::IdaStar) is the algorithm as published.
///
/// ```
/// use fewest::puzzles::tiles::{Board, Tiles};
/// use fewest::{IdaStar, Search};
///
/// let board = Board::new(3, 3, [8, 1, 3, 4, 0, 2, 7, 6, 5])?;
/// let tiles = Tiles::new(&board, &board.blank_last())?;
/// assert_eq!(Search::new(&tiles).run(IdaStar).solution().unwrap().cost(), 14);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct IdaStar {
    table_size: Option<usize>,
}

// The default settings under the type's own name, so that `.run(IdaStar)` reads as `.run(Bfs)`
// does.
#[doc(hidden)]
#[allow(non_upper_case_globals)]
pub const IdaStar: IdaStar = IdaStar { table_size: None };

impl IdaStar {
    /// Lets the transposition table hold at most `entries` states; 0 turns it off.
    ///
    /// The table starts empty and grows as needed. By default it may reach about four million
    /// states or 256 MiB, and it shrinks to fit a memory budget. Its size never changes the
    /// solution. But if it cannot hold the states of a cyclic puzzle that has none, the search
    /// may need a cost limit or a budget to end.
    pub fn table_size(self, entries: usize) -> Self {
        Self { table_size: Some(entries) }
    }
}

impl Stepwise for IdaStar {
    type Run<P: Puzzle> = DeepeningRun<P::State, P::Move>;

    fn begin<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        monitor: &mut Monitor,
    ) -> Begun<Self, P> {
        Ok(DeepeningRun::new(puzzle, starts, Widening::WhenSlow, self.table_size, monitor))
    }
}

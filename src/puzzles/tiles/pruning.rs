//! Move pruning for sliding tiles.

use super::{Move, State, Tiles, Word};
use crate::Search;
use crate::analysis::{LearnError, PruningRule};

impl<W: Word> Tiles<W> {
    /// Learns the redundant runs of up to `longest` moves. The rule serves every board of this size.
    ///
    /// Each move more takes about twice as long to learn; 10 to 14 suit the 15-puzzle. For a
    /// budget, use [`Search::learn_pruning`] with the blank's cell as the context.
    ///
    /// ```
    /// use fewest::puzzles::tiles::{Board, Tiles};
    /// use fewest::{IdaStar, Search};
    ///
    /// let board = Board::new(3, 3, [8, 6, 7, 2, 5, 4, 3, 0, 1])?;
    /// let tiles = Tiles::new(&board, &board.blank_last())?;
    /// let pruned = tiles.learn_pruning(10)?.apply_to(&tiles);
    /// assert_eq!(Search::new(&pruned).run(IdaStar).solution().unwrap().cost(), 31);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn learn_pruning(&self, longest: usize) -> Result<PruningRule<Move>, LearnError> {
        Search::new(self).learn_pruning(longest, |state: &State<W>| state.blank())
    }
}

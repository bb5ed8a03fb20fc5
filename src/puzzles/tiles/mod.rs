//! Sliding tiles: the 8-puzzle, the 15-puzzle and their kin, up to 64 cells.
//!
//! ```
//! use fewest::puzzles::tiles::{Board, Move, Tiles};
//!
//! let board = Board::new(3, 2, [1, 2, 3, 0, 4, 5])?;
//! let tiles = Tiles::new(&board, &board.blank_last())?;
//! assert_eq!(fewest::solve(&tiles).solution().unwrap().moves(), [Move::Right, Move::Right]);
//! # Ok::<(), fewest::puzzles::tiles::TilesError>(())
//! ```

mod batch;
mod board;
mod group;
mod parse;
mod partition;
mod patterns;
mod ranking;
mod shapes;
mod state;
mod word;

pub use board::{Board, Move, TilesError};
pub use group::{Group, Placement};
pub use partition::Partition;
pub use patterns::Patterns;
pub use state::State;
pub use word::Word;

use self::board::MAX_CELLS;
use self::state::Slide;
use crate::analysis::{LearnError, PruningRule};
use crate::{Cost, Layering, Puzzle, Search};

/// A board to slide into a goal layout.
///
/// A move names where the blank goes; up is tried first, then left, right and down. The lower
/// bound is the Manhattan distance, or `None` if parity shows that the goal cannot be reached.
/// [`Patterns`] gives a far better one.
///
/// `W` is what the tiles are packed into. A state takes 10 bytes with [`Tiles::new`], 18 with
/// [`Tiles::wide`] and 50 with [`Tiles::huge`].
#[derive(Clone, Debug)]
pub struct Tiles<W: Word = u64> {
    start: State<W>,
    goal: State<W>,
    goal_board: Board,
    /// The moves from each cell that the blank may be in.
    slides: Box<[Slides<W>; MAX_CELLS]>,
}

/// Up to four moves. A fixed array saves the search a pointer to follow at every node.
#[derive(Clone, Copy, Debug)]
struct Slides<W> {
    all: [Slide<W>; 4],
    len: usize,
}

impl Tiles {
    /// The puzzle for boards of up to 16 cells.
    #[inline]
    pub fn new(start: &Board, goal: &Board) -> Result<Self, TilesError> {
        Self::packed(start, goal)
    }
}

impl Tiles<u128> {
    /// The puzzle for boards of up to 25 cells, with larger and slower states.
    #[inline]
    pub fn wide(start: &Board, goal: &Board) -> Result<Self, TilesError> {
        Self::packed(start, goal)
    }
}

impl Tiles<[u64; 6]> {
    /// The puzzle for boards of up to 64 cells, with the largest states.
    #[inline]
    pub fn huge(start: &Board, goal: &Board) -> Result<Self, TilesError> {
        Self::packed(start, goal)
    }
}

impl<W: Word> Tiles<W> {
    fn packed(start: &Board, goal: &Board) -> Result<Self, TilesError> {
        let grid = goal.grid();
        if start.grid() != grid {
            let size = |board: &Board| (board.width(), board.height());
            return Err(TilesError::GoalSize { board: size(start), goal: size(goal) });
        }
        match grid.cells() {
            cells if cells <= W::CELLS => {}
            cells @ ..=25 => return Err(TilesError::NeedsWide { cells }),
            cells => return Err(TilesError::NeedsHuge { cells }),
        }
        let mut slides =
            Box::new([Slides { all: [Slide::new(0, (Move::Up, 0), goal); 4], len: 0 }; MAX_CELLS]);
        for (blank, from_here) in slides.iter_mut().enumerate().take(grid.cells()) {
            for next in grid.neighbours(blank) {
                from_here.all[from_here.len] = Slide::new(blank, next, goal);
                from_here.len += 1;
            }
        }
        Ok(Self {
            start: State::new(start, goal),
            goal: State::new(goal, goal),
            goal_board: goal.clone(),
            slides,
        })
    }

    /// The board that `state` stands for.
    pub fn board(&self, state: &State<W>) -> Board {
        self.goal_board.rearranged(|cell| state.tile_at(cell))
    }
}

impl<W: Word> Puzzle for Tiles<W> {
    type State = State<W>;
    type Move = Move;

    fn start(&self) -> State<W> {
        self.start
    }

    #[inline]
    fn successors<'t>(
        &'t self,
        &state: &State<W>,
    ) -> impl Iterator<Item = (Move, State<W>)> + use<'t, W> {
        // The remainder changes nothing, but spares a bounds check.
        let Slides { all, len } = &self.slides[state.blank() % MAX_CELLS];
        all[..*len].iter().map(move |slide| (slide.direction, state.after(slide)))
    }

    #[inline]
    fn is_goal(&self, state: &State<W>) -> bool {
        state.manhattan() == 0
    }

    #[inline]
    fn lower_bound(&self, state: &State<W>) -> Option<Cost> {
        (state.manhattan() < W::UNSOLVABLE).then_some(state.manhattan().into())
    }

    fn predecessors(&self, state: &State<W>) -> Option<impl IntoIterator<Item = (Move, State<W>)>> {
        Some(self.successors(state).map(|(mv, before)| (mv.opposite(), before)))
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = State<W>>> {
        Some([self.goal])
    }

    fn layering(&self) -> Layering {
        Layering::Reversible
    }
}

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
        // What a slide does depends on the blank alone, so there is nothing to audit.
        Search::new(self).without_audits().learn_pruning(longest, |state: &State<W>| state.blank())
    }
}

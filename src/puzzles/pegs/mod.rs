//! The peg board: step and jump pegs until one is left, on a given cell or anywhere.
//!
//! ```
//! use fewest::puzzles::pegs::{Board, Pegs};
//!
//! let board = Board::from_rows(&["##PPP##", "##PPP##", "PPPPPPP", "PPP.PPP", "PPPPPPP", "##PPP##", "##PPP##"])?;
//! let solitaire = Pegs::new(&board, (3, 3))?.jumps_only();
//! assert_eq!(fewest::solve(&solitaire).solution().unwrap().cost(), 31);
//! # Ok::<(), fewest::puzzles::pegs::PegsError>(())
//! ```

mod bits;
mod board;
mod bound;
mod grid;
mod moves;
mod parse;
mod relaxed;
#[cfg(feature = "serde")]
mod serialize;
mod symbols;
mod symmetry;

pub use board::{Board, PegsError};
pub use moves::Move;
pub use symbols::{InvalidSymbols, Symbols};

use self::bound::{Bound, Untidiness};
use self::grid::Grid;
use self::moves::Moves;
use self::relaxed::Relaxed;
use self::symmetry::Symmetries;
use crate::{Bfs, Cost, IdaStar, Layering, Puzzle, Search, from_fn};

/// The fewest moves that leave one peg on `goal`, or -1 if that takes more than `limit`.
///
/// `rows` are as for [`Board::from_rows`], and `goal` is a (row, column), counted from 0. As it
/// need not name the canonical moves, this is several times quicker than solving [`Pegs`].
///
/// ```
/// use fewest::puzzles::pegs::fewest_moves;
///
/// let rows = ["......", "......", "......", "......", "......", "...PPP"];
/// assert_eq!(fewest_moves(&rows, (5, 5), 5), Ok(4));
/// assert_eq!(fewest_moves(&rows, (5, 5), 3), Ok(-1));
/// ```
pub fn fewest_moves(
    rows: &[impl AsRef<str>],
    goal: (usize, usize),
    limit: Cost,
) -> Result<i64, PegsError> {
    let pegs = Pegs::new(&Board::from_rows(rows)?, goal)?;
    // No real solution is shorter than the relaxed one, so if that can be played it is optimal.
    let relaxed = match pegs.grid.listed() {
        None => relaxed::solve(pegs.board.pegs, pegs.board.cells, pegs.goals, limit),
        Some(_) => Relaxed::Unknown,
    };
    match relaxed {
        Relaxed::BeyondLimit => return Ok(-1),
        Relaxed::Plan(plan) if pegs.is_solved_by(&plan) => return Ok(plan.len() as i64),
        _ => {}
    }
    let report = Search::new(&pegs).max_cost(limit).run(IdaStar);
    match report.stopped() {
        Some(stopped) => Err(PegsError::Stopped(stopped)),
        None => Ok(report.solution().map_or(-1, |solution| solution.moves().len() as i64)),
    }
}

/// A board to clear down to one peg, on a goal cell or anywhere.
///
/// A move either steps a peg to an adjacent empty cell, or jumps it over an adjacent peg into the
/// empty cell beyond, which removes the jumped peg. Nothing moves diagonally or off the board.
///
/// Jumps are tried before steps. Within each, moves go up, then left, right and down, and moves in
/// one direction are in the reading order of the peg that moves.
#[derive(Clone, Debug)]
pub struct Pegs {
    board: Board,
    grid: Grid,
    /// The cells on which the last peg may stand.
    goals: u64,
    bound: Bound,
    untidiness: Untidiness,
    allows_steps: bool,
    symmetries: Option<Symmetries>,
}

/// Where the pegs are. [`Pegs::board`] turns it into something to look at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State(u64);

impl State {
    /// How many pegs there are.
    pub fn pegs(self) -> u32 {
        self.0.count_ones()
    }
}

impl Pegs {
    /// The puzzle of leaving one peg at `goal`: a (row, column), counted from 0.
    #[inline]
    pub fn new(board: &Board, goal: (usize, usize)) -> Result<Self, PegsError> {
        let (row, column) = goal;
        if !board.has_cell(goal) {
            return Err(PegsError::GoalOffBoard { row, column });
        }
        Ok(Self::ending_on(board, board.layout.bit(goal)))
    }

    /// The puzzle of leaving one peg, on any cell.
    #[inline]
    pub fn anywhere(board: &Board) -> Self {
        Self::ending_on(board, board.cells)
    }

    #[inline]
    fn ending_on(&board: &Board, goals: u64) -> Self {
        let grid = Grid::new(&board.layout);
        let (bound, untidiness) =
            (Bound::new(&grid, goals), Untidiness::new(&grid, board.cells, goals));
        Self { board, grid, goals, bound, untidiness, allows_steps: true, symmetries: None }
    }

    /// Forbids steps, which makes this classic peg solitaire.
    ///
    /// Every solution is then equally long. On a large board the canonical one may be out of reach,
    /// but [`Anytime`](crate::Anytime) soon finds another, led by how tidily the pegs stand.
    ///
    /// ```
    /// use fewest::puzzles::pegs::{Board, Pegs};
    /// use fewest::{Anytime, Search};
    ///
    /// let european: Board = "##.PP## #PPPPP# PPPPPPP PPPPPPP PPPPPPP #PPPPP# ##PPP##".parse()?;
    /// let solitaire = Pegs::anywhere(&european).jumps_only();
    /// let report = Search::new(&solitaire).any_optimal().run(Anytime);
    /// assert_eq!(report.solution().unwrap().cost(), 35);
    /// # Ok::<(), fewest::puzzles::ParseError>(())
    /// ```
    #[must_use]
    pub fn jumps_only(self) -> Self {
        Self { allows_steps: false, ..self }
    }

    /// Lets searches treat mirror images as one, for each turn or flip that keeps both the
    /// board's shape and the goal in place. Solutions do not change; a census counts classes.
    #[must_use]
    #[inline]
    pub fn with_symmetry(self) -> Self {
        Self {
            symmetries: Some(Symmetries::keeping(&self.grid, self.board.cells, self.goals)),
            ..self
        }
    }

    /// The board with its pegs as in `state`.
    pub fn board(&self, state: &State) -> Board {
        self.board.with_pegs(state.0)
    }

    /// Whether the moves of `plan` can be put in an order that solves the puzzle.
    #[inline]
    fn is_solved_by(&self, plan: &[(u64, u64)]) -> bool {
        let plan = Vec::from_iter(plan.iter().map(|(from, to)| {
            Move::between(
                self.board.layout.corner(),
                self.grid.moves(),
                from.trailing_zeros(),
                to.trailing_zeros(),
            )
        }));
        let planned = |state: &State| self.successors(state).filter(|(mv, _)| plan.contains(mv));
        let puzzle = from_fn(self.start(), planned, |state| self.is_goal(state));
        Search::new(&puzzle).max_cost(plan.len() as Cost).run(Bfs).solution().is_some()
    }
}

impl Puzzle for Pegs {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        State(self.board.pegs)
    }

    #[inline]
    fn successors<'p>(
        &'p self,
        &State(pegs): &State,
    ) -> impl Iterator<Item = (Move, State)> + use<'p> {
        let (holes, corner, table) =
            (self.board.cells & !pegs, self.board.layout.corner(), self.grid.moves());
        Moves::new(&self.grid, pegs, pegs, holes, self.allows_steps).map(
            move |(from, to, flipped)| {
                (Move::between(corner, table, from, to), State(pegs ^ flipped))
            },
        )
    }

    #[inline]
    fn is_goal(&self, state: &State) -> bool {
        state.0.is_power_of_two() && state.0 & self.goals != 0
    }

    #[inline(always)]
    fn lower_bound(&self, state: &State) -> Option<Cost> {
        if self.allows_steps {
            self.bound.with_steps(&self.grid, state.0)
        } else {
            self.bound.jumps_only(&self.grid, state.0)
        }
    }

    /// With steps, solutions differ in length, and the lower bound is the better guide.
    #[inline]
    fn guess(&self, state: &State) -> Option<Cost> {
        (!self.allows_steps).then(|| self.untidiness.of(&self.grid, state.0, self.board.cells))
    }

    fn predecessors(
        &self,
        &State(pegs): &State,
    ) -> Option<impl IntoIterator<Item = (Move, State)>> {
        let (holes, corner, table) =
            (self.board.cells & !pegs, self.board.layout.corner(), self.grid.moves());
        let undone = Moves::new(&self.grid, pegs, holes, holes, self.allows_steps);
        Some(undone.map(move |(to, from, flipped)| {
            (Move::between(corner, table, from, to), State(pegs ^ flipped))
        }))
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = State>> {
        Some(bits::each(self.goals).map(State))
    }

    #[inline(always)]
    fn representative(&self, state: &State) -> Option<State> {
        Some(State(self.symmetries.as_ref()?.least_image(state.0)))
    }

    fn layering(&self) -> Layering {
        match (self.allows_steps, &self.symmetries) {
            (true, _) => Layering::Unknown,
            (false, None) => Layering::Forward,
            (false, Some(_)) => Layering::Graded,
        }
    }
}

//! Optimal state-space search: describe a puzzle once, and get the same best solution from every
//! strategy.
//!
//! ```
//! use fewest::{IdaStar, Puzzle, Search};
//!
//! /// A knight crosses a chessboard from corner to corner.
//! struct Knight;
//!
//! impl Puzzle for Knight {
//!     type State = (i8, i8);
//!     type Move = ();
//!
//!     fn start(&self) -> (i8, i8) {
//!         (0, 0)
//!     }
//!     fn successors(&self, &(x, y): &(i8, i8)) -> impl IntoIterator<Item = ((), (i8, i8))> {
//!         [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]
//!             .into_iter()
//!             .map(move |(dx, dy)| ((), (x + dx, y + dy)))
//!             .filter(|(_, (x, y))| (0..8).contains(x) && (0..8).contains(y))
//!     }
//!     fn is_goal(&self, &square: &(i8, i8)) -> bool {
//!         square == (7, 7)
//!     }
//! }
//!
//! let report = fewest::solve(&Knight);
//! assert_eq!(report.solution().unwrap().cost(), 6);
//! assert_eq!(report.solution(), Search::new(&Knight).run(IdaStar).solution());
//! ```
//!
//! That solution is the *canonical* one: the cheapest, then the one of fewest moves, then the one
//! whose moves come first in [`Puzzle::successors`]. A search that has none to give says whether
//! that is a proof: see [`Outcome`].
//!
//! [The recipes](guide::recipes) have a short program for each job, and
//! [the glossary](guide::glossary) explains the terms.
//!
//! | to | see |
//! |---|---|
//! | describe a puzzle, and test it | [`Puzzle`], [`from_fn`], [`check`], [the guide](guide::writing_a_puzzle), [mistakes](guide::mistakes) |
//! | add a heuristic, a symmetry or an index to any puzzle | [`Powers`] |
//! | search a graph that is given as closures | [`weighted`], [`unweighted`], [coming from `pathfinding`](guide::from_pathfinding) |
//! | solve it | [`solve`], or [`Search`] with [a strategy](guide::strategies) |
//! | get a path quickly, by a heuristic that may be too high | [`find_path`], [`WeightedAStar`] |
//! | find many routes on a map, or one with float costs | [`Workspace`], [`fractional`], [the guide](guide::games) |
//! | find any solution, list or count them all, or maximise a reward | [`Backtrack`], [`Search::backtrack`], [`Search::count_solutions`], [`maximize`], [the guide](guide::backtracking) |
//! | learn the algorithms, or count nodes as the papers do | [`textbook`] |
//! | limit or cancel the work | [`Budget`] |
//! | get a good answer when the best is out of reach | [`Anytime`] |
//! | search between the frames of a game | [`Search::stepper`], [the guide](guide::games) |
//! | count the best solutions, give hints, find the hardest start | [`analysis`] |
//! | get a strong lower bound | [`Search::abstraction`], [`Perimeter`], [`patterns`] |
//! | use a ready-made puzzle | [`puzzles`] |
//!
//! The default features `tiles` and `twisty` are those [`puzzles`]. The feature `parallel` adds
//! `ParallelIdaStar` and `ParallelBfs`, `serde` lets results serialize, `experiment` adds CSV and
//! plots, and `cli` adds [the command](guide::command).

pub mod analysis;
pub mod guide;
pub mod puzzles;
pub mod textbook;

mod engine;
mod heuristics;
mod messages;
mod model;
mod run;
mod storage;
mod strategies;

pub use analysis::check::check;
pub use analysis::maximize::maximize;
pub use analysis::reachable::reachable;
pub use heuristics::patterns;
pub use heuristics::perimeter::PerimeterTable;
pub use model::*;
pub use run::*;
pub use strategies::*;

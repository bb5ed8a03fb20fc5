//! Questions beyond one solution. Each is asked through a method of [`Search`](crate::Search),
//! and runs under its budget.
//!
//! | question | method | answer |
//! |---|---|---|
//! | How many states lie at each distance? | [`census`](crate::Search::census) | [`Census`] |
//! | How many best solutions are there, and which? | [`optimal_solutions`](crate::Search::optimal_solutions) | [`OptimalSolutions`] |
//! | And of all the cheapest, however many moves they have? | [`cheapest_solutions`](crate::Search::cheapest_solutions) | [`CheapestSolutions`] |
//! | Which are the next best? | [`solutions`](crate::Search::solutions) | [`Solutions`] |
//! | Which solutions are there at all? | [`backtrack`](crate::Search::backtrack) | [`Backtracker`] |
//! | How many? | [`count_solutions`](crate::Search::count_solutions) | a `u128` |
//! | Where can I get to, and for how much? | [`reachable`](crate::Search::reachable) | [`Reachable`] |
//! | And in depth-first order? | [`preorder`](crate::Search::preorder) | an iterator |
//! | What is the hint here? Which start is hardest? | [`solve_space`](crate::Search::solve_space) | [`SolvedSpace`] |
//! | Which runs of moves can depth-first search skip? | [`learn_pruning`](crate::Search::learn_pruning) | [`PruningRule`] |
//! | Which strategy suits this puzzle? | [`compare`](crate::Search::compare) | [`Comparison`] |
//! | And on many instances? | the module `experiment`, behind its feature | a table, a summary and plots |
//! | What did that search do? | [`Traced`](crate::Traced) | [`SearchTree`] |
//! | Is this puzzle written correctly? | [`check`](crate::Search::check) | [`Checked`] |
//!
//! [`maximize`](crate::maximize) takes closures in place of a puzzle, and gives a [`RewardedPath`].
//!
//! As with a search, what an answer holds is exact, and one that a budget cut short says so.

// Most of these drive a loop of the `engine` and keep what a search would drop: `census` and
// `reachable` keep going past goals, `path_dag` keeps every tie, and `graph` keeps every move.
// Read `census` first.

#[cfg(feature = "experiment")]
pub mod experiment;

mod backtrack;
mod best;
mod census;
pub(crate) mod check;
mod compare;
mod count;
mod dot;
mod graph;
mod loop_free;
pub(crate) mod maximize;
mod moves_into;
mod path_dag;
mod preorder;
pub(crate) mod reachable;
mod region;
#[cfg_attr(not(feature = "experiment"), allow(dead_code))]
mod run;
mod solutions;
mod space;
mod text;
mod tree;

pub use crate::heuristics::pruning::{LearnError, Pruned, PruningRule};
pub use backtrack::{Backtracker, CountError};
pub use best::{BestSolutions, CheapestSolutions, OptimalSolutions, Uncountable};
pub use census::Census;
pub use check::{Checked, Fault, FaultKind};
pub use compare::{Comparison, Row};
pub use count::CountOverflow;
pub use maximize::{Maximizer, RewardedPath, Unfinished};
pub use reachable::Reachable;
pub use solutions::Solutions;
pub use space::{OwnedSpace, SolvedSpace, UnknownState};
pub use tree::SearchTree;

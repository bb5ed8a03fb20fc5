//! Counting and listing every best solution.

use std::fmt;

use super::path_dag::PathDag;
use crate::engine::best_first::Ties;
use crate::model::{Cost, Puzzle, Solution};
use crate::run::{Search, Stats, Stopped};

/// Every solution of least cost and, among those, fewest moves. See [`Search::optimal_solutions`].
pub struct OptimalSolutions<'p, P: Puzzle> {
    dag: PathDag<'p, P>,
    stats: Stats,
}

impl<P: Puzzle> fmt::Debug for OptimalSolutions<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut solutions = f.debug_struct("OptimalSolutions");
        solutions.field("cost", &self.cost()).field("count", &self.count());
        solutions.finish_non_exhaustive()
    }
}

/// The solutions are too many to count in a `u128`. They can still be listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there are at least 2^128 - 1 optimal solutions")]
#[non_exhaustive]
pub struct CountOverflow;

impl<'p, P: Puzzle> Search<'p, '_, P> {
    /// Finds every solution of least cost and fewest moves, without listing them.
    ///
    /// Two different moves to the same state make two solutions. There are none if the puzzle has
    /// no solution within [`max_cost`](Self::max_cost). It keeps what [`AStar`](crate::AStar)
    /// would if every tie went against it.
    ///
    /// ```
    /// use fewest::Search;
    ///
    /// let city = fewest::from_fn((0, 0), |&(x, y)| [('E', (x + 1, y)), ('N', (x, y + 1))], |&at| at == (2, 2));
    /// let best = Search::new(&city).optimal_solutions()?;
    /// assert_eq!(best.count(), Ok(6));
    /// assert_eq!(best.iter().nth(1).unwrap().moves(), ['E', 'N', 'E', 'N']);
    /// # Ok::<(), fewest::Stopped>(())
    /// ```
    pub fn optimal_solutions(&self) -> Result<OptimalSolutions<'p, P>, Stopped> {
        let (dag, stats) = self.monitored(|starts, monitor| {
            PathDag::find(self.puzzle, starts, Ties::CostAndMoves, monitor)
        });
        Ok(OptimalSolutions { dag: dag?, stats })
    }
}

impl<P: Puzzle> OptimalSolutions<'_, P> {
    /// What each of them costs, if there are any.
    pub fn cost(&self) -> Option<Cost> {
        self.dag.cost
    }

    /// Whether it is proved that there is no solution at any cost, and not just none within
    /// [`max_cost`](Search::max_cost).
    pub fn is_unsolvable(&self) -> bool {
        self.dag.is_unsolvable
    }

    /// How many there are.
    pub fn count(&self) -> Result<u128, CountOverflow> {
        self.dag.count.filter(|&count| count < u128::MAX).ok_or(CountOverflow)
    }

    /// Whether there is exactly one.
    pub fn is_unique(&self) -> bool {
        self.count() == Ok(1)
    }

    /// Lists them in canonical order, making each only when it is asked for.
    ///
    /// # Panics
    ///
    /// If the puzzle has symmetry, and now has other moves than it had when they were counted.
    pub fn iter(&self) -> impl Iterator<Item = Solution<P::State, P::Move>> {
        self.dag.iter()
    }

    /// The work that it took to find them.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }
}

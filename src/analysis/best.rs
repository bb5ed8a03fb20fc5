//! Counting and listing all the solutions that tie for best.

use std::error::Error;
use std::fmt;
use std::marker::PhantomData;

use super::count::{CountOverflow, exact};
use super::path_dag::PathDag;
use crate::engine::best_first::Ties;
use crate::messages::messages;
use crate::model::{Cause, Cost, Puzzle, Solution, StopReason};
use crate::run::{Search, Settings, Stats, Stopped};

/// All the solutions that tie for best: [`OptimalSolutions`] or [`CheapestSolutions`]. `E` is why
/// they may have no count.
pub struct BestSolutions<'p, P: Puzzle, E> {
    dag: PathDag<'p, P>,
    settings: Settings,
    stats: Stats,
    uncountable: PhantomData<E>,
}

/// Every solution of least cost and, among those, fewest moves. See [`Search::optimal_solutions`].
pub type OptimalSolutions<'p, P> = BestSolutions<'p, P, CountOverflow>;

/// Every solution of least cost, however many moves it has. See [`Search::cheapest_solutions`].
pub type CheapestSolutions<'p, P> = BestSolutions<'p, P, Uncountable>;

/// Why the cheapest solutions have no count. They can still be listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Uncountable {
    /// They are too many for a `u128`.
    Overflow,
    /// One of them can go round a cycle of free moves, any number of times.
    Endless,
    /// [Counting the loop-free ones](CheapestSolutions::count_loop_free) was stopped.
    Stopped(StopReason),
    /// The puzzle contradicted itself during that count.
    Faulty(Cause),
}

messages! {
    Uncountable,
    Self::Overflow => "there are at least 2^128 - 1 cheapest solutions",
    Self::Endless => "a cycle of free moves makes the cheapest solutions endless",
    Self::Stopped(reason) => "the count was stopped ({reason})",
    Self::Faulty(cause) => "the puzzle is faulty: {cause}",
}

impl Error for Uncountable {}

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
        self.best_solutions(Ties::CostAndMoves)
    }

    /// Finds every solution of least cost, without listing them.
    ///
    /// It is [`optimal_solutions`](Self::optimal_solutions) without "then the fewest moves". A
    /// solution ends at its first goal, so with all costs zero this counts the paths to a goal.
    ///
    /// ```
    /// // Strides of one or two, at a cost of their length.
    /// let stairs = fewest::weighted(0, |&n| [(n + 1, 1), (n + 2, 2)], |&n| n == 10);
    /// let cheapest = fewest::Search::new(&stairs).cheapest_solutions()?;
    /// assert_eq!((cheapest.count()?, cheapest.states().count()), (89, 11));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cheapest_solutions(&self) -> Result<CheapestSolutions<'p, P>, Stopped> {
        self.best_solutions(Ties::Cost)
    }

    fn best_solutions<E>(&self, ties: Ties) -> Result<BestSolutions<'p, P, E>, Stopped> {
        let (dag, stats) =
            self.monitored(|starts, monitor| PathDag::find(self.puzzle, starts, ties, monitor));
        Ok(BestSolutions {
            dag: dag?,
            settings: self.settings.clone(),
            stats,
            uncountable: PhantomData,
        })
    }
}

impl<P: Puzzle, E> BestSolutions<'_, P, E> {
    /// What each of them costs, if there are any.
    pub fn cost(&self) -> Option<Cost> {
        self.dag.cost
    }

    /// Whether it is proved that there is no solution at any cost, and not just none within
    /// [`max_cost`](Search::max_cost).
    pub fn is_unsolvable(&self) -> bool {
        self.dag.is_unsolvable
    }

    /// Lists them by start and then in move order, making each only when it is asked for. If they
    /// are endless, it lists those that meet no state twice. The time from one to the next is
    /// polynomial.
    ///
    /// # Panics
    ///
    /// If the puzzle has symmetry, and now has other moves than it had when they were counted.
    pub fn iter(&self) -> impl Iterator<Item = Solution<P::State, P::Move>> {
        self.dag.iter()
    }

    /// Each state that lies on any of them, once. With symmetry, one state of each such class.
    pub fn states(&self) -> impl Iterator<Item = &P::State> {
        self.dag.states()
    }

    /// The work that it took to find them.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }
}

impl<P: Puzzle> OptimalSolutions<'_, P> {
    /// How many there are.
    pub fn count(&self) -> Result<u128, CountOverflow> {
        exact(self.dag.count.ok_or(CountOverflow)?)
    }

    /// Whether there is exactly one.
    pub fn is_unique(&self) -> bool {
        self.count() == Ok(1)
    }
}

impl<P: Puzzle> CheapestSolutions<'_, P> {
    /// How many there are.
    pub fn count(&self) -> Result<u128, Uncountable> {
        exact(self.dag.count.ok_or(Uncountable::Endless)?).or(Err(Uncountable::Overflow))
    }

    /// How many of them meet no state twice: as many as [`iter`](Self::iter) gives.
    ///
    /// That is [`count`](Self::count), unless they are endless. Then it has to try every path
    /// within each group of states that free moves join in cycles, which can take exponential time,
    /// so it runs under the search's budget anew.
    ///
    /// ```
    /// use fewest::analysis::Uncountable;
    ///
    /// let roads = |&n: &u8| if n == 0 { vec![(1, 0)] } else { vec![(0, 0), (2, 1)] };
    /// let puzzle = fewest::weighted(0, roads, |&n| n == 2);
    /// let cheapest = fewest::Search::new(&puzzle).cheapest_solutions()?;
    /// assert_eq!((cheapest.count(), cheapest.count_loop_free()), (Err(Uncountable::Endless), Ok(1)));
    /// # Ok::<(), fewest::Stopped>(())
    /// ```
    pub fn count_loop_free(&self) -> Result<u128, Uncountable> {
        if self.dag.count.is_some() {
            return self.count();
        }
        let monitor = &mut self.settings.monitor(None);
        let count = self.dag.count_loop_free(monitor);
        match monitor.confirm().and(count).map_err(|reason| monitor.stopped(reason)) {
            Ok(count) => exact(count).or(Err(Uncountable::Overflow)),
            Err(Stopped { cause: Some(cause), .. }) => Err(Uncountable::Faulty(cause)),
            Err(stopped) => Err(Uncountable::Stopped(stopped.reason)),
        }
    }
}

impl<P: Puzzle, E> fmt::Debug for BestSolutions<'_, P, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut solutions = f.debug_struct("BestSolutions");
        solutions.field("cost", &self.cost()).field("count", &self.dag.count);
        solutions.finish_non_exhaustive()
    }
}

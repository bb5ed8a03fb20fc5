//! The first path of a route: for one alone, or for many in the same memory.

use std::fmt;
use std::hash::Hash;

use super::first_path::first_path_by;
use crate::engine::best_first::{Arrays, AsGiven, Order, PathSearch};
use crate::model::{Cost, FoundPath, Puzzle, Solution, StopReason};
use crate::run::{Budget, Report, Search, Stopped};

/// The first path that the puzzle's heuristic leads to, as other libraries' A* gives it.
///
/// The [lower bound](Puzzle::lower_bound) may be too high: that makes the search quicker and the
/// path perhaps dearer, but loses none. If it never is, the path is a cheapest one. Use
/// [`solve`](crate::solve) for a proof and the canonical solution, and [`Search::find_path`] for a
/// budget or several starts. It takes any puzzle, or a [`fractional`](crate::fractional) route.
///
/// ```
/// let steps = |&(x, y): &(i32, i32)| [((x + 1, y), 10), ((x, y + 1), 10), ((x + 1, y + 1), 14)];
/// // With diagonal steps, the Manhattan distance is too high.
/// let manhattan = |&(x, y): &(i32, i32)| 10 * (x.abs_diff(3) + y.abs_diff(3));
/// let route = fewest::weighted((0, 0), steps, |&at| at == (3, 3)).guided_by(manhattan);
/// assert_eq!(fewest::find_path(&route)?.unwrap().cost(), 42);
/// # Ok::<(), fewest::Stopped>(())
/// ```
pub fn find_path<R: Routable>(route: &R) -> Result<Option<R::Path>, Stopped> {
    Ok(route.search_alone().into_first_path()?.map(R::to_path))
}

/// Keeps a search's memory from one query to the next, for a program that wants many routes.
///
/// `S` is the type of the states. Each query brings its own route, so the map, the goal and the
/// closures may all change, and its answer never depends on the queries before it. If the route is
/// [`indexed`](crate::Powers::indexed), nothing is hashed and nothing is cleared. That takes four
/// bytes for each index; past a gibibyte, or half the memory budget, states are hashed after all.
///
/// A query that is stopped or panics leaves the workspace usable. It is `Send` if `S` is.
///
/// ```
/// let mut workspace = fewest::Workspace::new();
/// for (from, to, cost) in [(1, 10, 10), (3, 7, 5)] {
///     let roads = |&n: &usize| [(n + 1, 2), (n * 2, 3)].into_iter().filter(|road| road.0 < 100);
///     let route = fewest::weighted(from, roads, |&n| n == to).indexed(100, |&n| n);
///     assert_eq!(workspace.find_path(&route)?.unwrap().cost(), cost);
/// }
/// # Ok::<(), fewest::Stopped>(())
/// ```
#[must_use]
pub struct Workspace<S> {
    arrays: Arrays<S>,
    budget: Budget,
}

impl<S> Workspace<S> {
    /// A workspace with no budget. It takes memory only as its queries need it.
    pub fn new() -> Self {
        Self { arrays: Arrays::default(), budget: Budget::new() }
    }

    /// Limits the work of each query. Under a [memory limit](Budget::memory) only the index is
    /// kept between queries, so that each of them has the same room.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..Self::new() }
    }

    /// Gives all its memory back. It keeps its budget, and can be used again.
    pub fn free_memory(&mut self) {
        self.arrays = Arrays::default();
    }

    /// As [`find_path`], in this workspace's memory and under its budget.
    pub fn find_path<R: Routable<State = S>>(
        &mut self,
        route: &R,
    ) -> Result<Option<R::Path>, Stopped> {
        Ok(route.search_in::<false>(self).into_first_path()?.map(R::to_path))
    }

    /// As [`find_path`](Self::find_path), but if no goal can be reached or the budget ends, it gives
    /// the way to the [closest](Report::closest) state. So a path may end anywhere: test its last
    /// state. It gives `None` only if the start is a dead end or `max_cost` is negative, and an error
    /// for a faulty route or a budget that is too small for the path.
    #[allow(clippy::type_complexity, reason = "an alias would hide the type from the reader")]
    pub fn find_closest<R: Routable<State = S>>(
        &mut self,
        route: &R,
    ) -> Result<Option<FoundPath<S, R::Move, R::Cost>>, Stopped> {
        use StopReason::{Cancelled, Memory, Nodes, Time};
        let mut report = route.search_in::<true>(self);
        let is_out_of_budget =
            |stopped: Stopped| matches!(stopped.reason, Time | Nodes | Memory | Cancelled);
        let path =
            match report.closest.take().filter(|_| report.stopped().is_none_or(is_out_of_budget)) {
                Some(closest) => Some(*closest),
                None => report.into_first_path()?.map(|solution| solution.path),
            };
        Ok(path.map(R::to_found_path))
    }

    /// Runs `search` in this `order`, under the workspace's budget.
    #[inline(always)]
    pub(super) fn run<P: Puzzle<State = S>, O: Order>(
        &mut self,
        search: Search<P>,
        order: O,
    ) -> Report<S, P::Move>
    where
        S: Clone + Eq + Hash,
    {
        let (puzzle, search) = (search.puzzle, search.budget(self.budget.clone()));
        search.report(&mut search.quiet_monitor(), |starts, best, monitor| {
            // If the puzzle panics, the arrays are dropped with this, and new ones take their place.
            let mut run = PathSearch::new(puzzle, starts, order, monitor);
            run.search.take_over(&mut self.arrays, puzzle, starts.first(), monitor);
            let ended = monitor.until_done(|monitor| run.step(puzzle, starts, best, monitor));
            if O::REPORTS && best.get().is_none() {
                best.closest = run.closest(puzzle, monitor).map(Box::new);
            }
            run.search.give_back(&mut self.arrays, monitor);
            ended
        })
    }
}

impl<S> Default for Workspace<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S> fmt::Debug for Workspace<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workspace").field("budget", &self.budget).finish_non_exhaustive()
    }
}

/// What [`find_path`] and a [`Workspace`] can search: any [`Puzzle`], or a [`Fractional`](crate::Fractional) route.
pub trait Routable {
    /// A position.
    type State;
    /// The name of a move.
    type Move;
    /// What a path costs: a `u64`, or with fractions an `f64`.
    type Cost;
    /// A path to a goal: a [`Solution`], or with fractions a [`FoundPath`].
    type Path;

    #[doc(hidden)]
    fn search_alone(&self) -> Report<Self::State, Self::Move>;

    #[doc(hidden)]
    fn search_in<const CLOSEST: bool>(
        &self,
        workspace: &mut Workspace<Self::State>,
    ) -> Report<Self::State, Self::Move>;

    #[doc(hidden)]
    fn to_path(solution: Solution<Self::State, Self::Move>) -> Self::Path;

    #[doc(hidden)]
    fn to_found_path(
        path: FoundPath<Self::State, Self::Move>,
    ) -> FoundPath<Self::State, Self::Move, Self::Cost>;
}

impl<P: Puzzle> Routable for P {
    type State = P::State;
    type Move = P::Move;
    type Cost = Cost;
    type Path = Solution<P::State, P::Move>;

    #[inline]
    fn search_alone(&self) -> Report<P::State, P::Move> {
        first_path_by(&Search::new(self), AsGiven::<false>)
    }

    #[inline]
    fn search_in<const CLOSEST: bool>(
        &self,
        workspace: &mut Workspace<P::State>,
    ) -> Report<P::State, P::Move> {
        workspace.run(Search::new(self), AsGiven::<CLOSEST>)
    }

    #[inline]
    fn to_path(solution: Self::Path) -> Self::Path {
        solution
    }

    fn to_found_path(path: FoundPath<P::State, P::Move>) -> FoundPath<P::State, P::Move> {
        path
    }
}

//! Routes whose costs are floats.

use std::cell::Cell;
use std::fmt;
use std::hash::Hash;

use super::first_path::first_path_by;
use super::{Routable, Workspace, find_path};
use crate::engine::best_first::Approximate;
use crate::model::{
    Adapter, Call, Cause, Closures, Cost, Exclusive, FoundPath, Fractions, Powers, Puzzle,
    Solution, StopReason, With, WithHeuristic,
};
use crate::run::{Outcome, Report, Search, Stopped};

/// A route whose costs are `f32` or `f64`. See [`fractional`].
///
/// It is not a [`Puzzle`], since only whole numbers can prove a path the cheapest. Search it with
/// [`find_path`], or in a [`Workspace`], which also takes a budget. Write
/// `Fractional<impl Puzzle<State = …, Move = f64>>` where you need its type, or with `f32`.
#[must_use]
pub struct Fractional<P> {
    /// Its moves are their own costs, and its lower bound is the bits of an `f64`.
    puzzle: P,
    max_cost: Option<f64>,
}

/// As [`weighted`](crate::weighted), with costs that are `f32` or `f64`, of any size.
///
/// If the [bound](Fractional::guided_by) is never too high, but for rounding, a path costs at most a
/// millionth more than the cheapest. A cost that is negative, infinite or NaN stops the search, and
/// [`Stopped::cause`] says which. A path's moves are their costs.
///
/// ```
/// let steps = |&(x, y): &(i32, i32)| [((x + 1, y), 1.0), ((x, y + 1), 1.0), ((x + 1, y + 1), 2_f64.sqrt())];
/// let route = fewest::fractional((0, 0), steps, |&at| at == (7, 3))
///     .guided_by(|&(x, y)| f64::from(7 - x).hypot(f64::from(3 - y)));
/// let path = route.find_path()?.unwrap();
/// assert_eq!(format!("{:.4}", path.cost()), "8.2426");
/// # Ok::<(), fewest::Stopped>(())
/// ```
pub fn fractional<S, C, I, N, G>(
    start: S,
    successors: N,
    is_goal: G,
) -> Fractional<impl Puzzle<State = S, Move = C>>
where
    S: Clone + Eq + Hash,
    C: Copy + Into<f64>,
    I: IntoIterator<Item = (S, C)>,
    N: FnMut(&S) -> I,
    G: FnMut(&S) -> bool,
{
    let (successors, is_goal) = (Exclusive::new(successors), Exclusive::new(is_goal));
    let puzzle = Closures::<_, _, _, _, Fractions>::new(start, successors, is_goal);
    Fractional { puzzle, max_cost: None }
}

/// Lets no bound through that is negative, infinite or NaN.
struct ValidBounds<'a> {
    met_nan: &'a Cell<bool>,
}

impl<P: Puzzle> Adapter<P> for ValidBounds<'_> {
    #[inline(always)]
    fn lower_bound(&self, puzzle: &P, state: &P::State) -> Option<Cost> {
        let bits = puzzle.lower_bound(state)?;
        if bits <= f64::MAX.to_bits() {
            return Some(bits);
        }
        let bound = f64::from_bits(bits);
        self.met_nan.set(self.met_nan.get() || bound.is_nan());
        (bound != f64::INFINITY).then_some(0)
    }

    /// A bound cannot fail, so this is how a NaN ends the search. Its path is thrown away.
    #[inline(always)]
    fn is_goal(&self, puzzle: &P, state: &P::State) -> bool {
        self.met_nan.get() || puzzle.is_goal(state)
    }
}

impl<P: Puzzle<Move: Copy + Into<f64>>> Fractional<P> {
    /// Gives it a lower bound on the cost from a state to a goal, such as the straight distance. One
    /// below zero counts as zero, infinity says that no goal can be reached, and NaN is an error.
    pub fn guided_by<B: Into<f64>>(
        self,
        bound: impl FnMut(&P::State) -> B,
    ) -> Fractional<impl Puzzle<State = P::State, Move = P::Move>> {
        let bound = Exclusive::new(bound);
        let bits = move |state: &P::State| Some(bound.call(state).into().to_bits());
        Fractional { puzzle: WithHeuristic::new(self.puzzle, bits), max_cost: self.max_cost }
    }

    /// Gives it a [dense index](Powers::indexed): for each state, its own number below `count`.
    pub fn indexed(
        self,
        count: usize,
        index: impl Fn(&P::State) -> usize,
    ) -> Fractional<impl Puzzle<State = P::State, Move = P::Move>> {
        Fractional { puzzle: self.puzzle.indexed(count, index), max_cost: self.max_cost }
    }

    /// Looks only for paths that cost `limit` or less, or by rounding a few billionths more. NaN is
    /// an error.
    pub fn max_cost(self, limit: f64) -> Self {
        Self { max_cost: Some(limit), ..self }
    }

    /// As [`find_path`]: the first path that the heuristic leads to, or `None` if there is none.
    #[allow(clippy::type_complexity, reason = "an alias would hide the type from the reader")]
    pub fn find_path(&self) -> Result<Option<FoundPath<P::State, P::Move, f64>>, Stopped> {
        find_path(self)
    }

    /// Sets up a search of the route, and has `run` carry it out.
    #[inline]
    fn report(
        &self,
        run: impl FnOnce(Search<With<&P, ValidBounds>>) -> Report<P::State, P::Move>,
    ) -> Report<P::State, P::Move> {
        let met_nan = &Cell::new(false);
        let puzzle = &With::adapt(&self.puzzle, ValidBounds { met_nan });
        let search = match self.max_cost {
            None => Search::new(puzzle),
            Some(most) if most >= 0.0 => Search::new(puzzle).max_cost(most.abs().to_bits()),
            // Not even the path of no moves is within this limit.
            Some(most) => {
                met_nan.set(most.is_nan());
                Search::new(puzzle).start_at_any([])
            }
        };
        in_users_terms(run(search), met_nan.get())
    }
}

/// Makes a bound that was NaN an error, and keeps the bits of floats out of any other.
#[inline]
fn in_users_terms<S, M>(mut report: Report<S, M>, met_nan: bool) -> Report<S, M> {
    let cause = report.stopped().and_then(|stopped| stopped.cause);
    if met_nan && cause.is_none() {
        let (reason, cause) = (StopReason::FaultyPuzzle, Some(Cause::NanBound));
        report.outcome = Outcome::Stopped(Stopped { reason, cause, lower_bound: 0, lack: None });
    } else if let Outcome::Stopped(stopped) = &mut report.outcome {
        stopped.lower_bound = 0;
    }
    report
}

impl<P: Puzzle<Move: Copy + Into<f64>>> Routable for Fractional<P> {
    type State = P::State;
    type Move = P::Move;
    type Cost = f64;
    type Path = FoundPath<P::State, P::Move, f64>;

    #[inline]
    fn search_alone(&self) -> Report<P::State, P::Move> {
        self.report(|search| first_path_by(&search, Approximate::<false>))
    }

    #[inline]
    fn search_in<const CLOSEST: bool>(
        &self,
        workspace: &mut Workspace<P::State>,
    ) -> Report<P::State, P::Move> {
        self.report(|search| workspace.run(search, Approximate::<CLOSEST>))
    }

    #[inline]
    fn to_path(solution: Solution<P::State, P::Move>) -> Self::Path {
        Self::to_found_path(solution.path)
    }

    #[inline]
    fn to_found_path(
        FoundPath { moves, states, .. }: FoundPath<P::State, P::Move, Cost>,
    ) -> Self::Path {
        let cost = moves.iter().fold(0.0, |sum, &cost| sum + cost.into());
        FoundPath { moves, states, cost }
    }
}

impl<P> fmt::Debug for Fractional<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fractional").field("max_cost", &self.max_cost).finish_non_exhaustive()
    }
}

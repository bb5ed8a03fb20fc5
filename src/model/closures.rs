//! Puzzles made of a start and two closures.

use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;

use super::forms::{Bare, Call, Exclusive, Form, Named, Priced, Shared};
use super::{Integer, MoveCost, Puzzle};

/// A puzzle from [`from_fn`], [`weighted`] or [`unweighted`]. Write `impl Puzzle` where you need
/// its type.
///
/// It has the builders of [`Powers`](crate::Powers), and is `Clone` if its closures are.
#[derive(Clone)]
pub struct Closures<S, M, N, G, Moves> {
    start: S,
    successors: N,
    is_goal: G,
    form: PhantomData<fn() -> (M, Moves)>,
}

/// Makes a puzzle from a start, a successor function and a goal test.
///
/// Each successor is a pair of a *move* and a state, and every move costs 1. For pairs of a state
/// and a *cost*, use [`weighted`]; for bare states, [`unweighted`].
///
/// ```
/// let puzzle = fewest::from_fn(1, |&n| [("+1", n + 1), ("x2", n * 2)], |&n| n == 10);
/// assert_eq!(fewest::solve(&puzzle).solution().unwrap().moves(), ["+1", "x2", "+1", "x2"]);
/// ```
pub fn from_fn<S, M, I, N, G>(
    start: S,
    successors: N,
    is_goal: G,
) -> Closures<S, M, Shared<N>, Shared<G>, Named>
where
    S: Clone + Eq + Hash,
    M: Clone,
    I: IntoIterator<Item = (M, S)>,
    N: Fn(&S) -> I,
    G: Fn(&S) -> bool,
{
    Closures::new(start, Shared::new(successors), Shared::new(is_goal))
}

/// Makes a puzzle from a start, each state's `(successor, cost)` pairs, and a goal test.
///
/// Costs may be of any integer type, and a solution's moves are their costs. A negative one stops
/// a search that meets it as [`FaultyPuzzle`](crate::StopReason::FaultyPuzzle).
///
/// The closures may borrow and change their surroundings, but must give the same answer for the
/// same state. That keeps the puzzle on one thread; the parallel strategies take
/// [`sync::weighted`].
///
/// ```
/// let route = fewest::weighted(1_i32, |&n| [(n + 1, 2), (n * 2, 3)], |&n| n == 10);
/// let solution = fewest::solve(&route).into_solution().unwrap();
/// assert_eq!((solution.states(), solution.cost()), (&[1, 2, 4, 5, 10][..], 10));
/// ```
pub fn weighted<S, C, I, N, G>(
    start: S,
    successors: N,
    is_goal: G,
) -> Closures<S, C, Exclusive<N>, Exclusive<G>, Priced>
where
    S: Clone + Eq + Hash,
    C: Integer,
    I: IntoIterator<Item = (S, C)>,
    N: FnMut(&S) -> I,
    G: FnMut(&S) -> bool,
{
    Closures::new(start, Exclusive::new(successors), Exclusive::new(is_goal))
}

/// As [`weighted`], where every move costs 1 and `successors` gives bare states.
///
/// ```
/// let maze = fewest::unweighted(1, |&n| [n + 1, n * 2], |&n| n == 10);
/// assert_eq!(fewest::solve(&maze).solution().unwrap().states(), [1, 2, 4, 5, 10]);
/// ```
pub fn unweighted<S, I, N, G>(
    start: S,
    successors: N,
    is_goal: G,
) -> Closures<S, (), Exclusive<N>, Exclusive<G>, Bare>
where
    S: Clone + Eq + Hash,
    I: IntoIterator<Item = S>,
    N: FnMut(&S) -> I,
    G: FnMut(&S) -> bool,
{
    Closures::new(start, Exclusive::new(successors), Exclusive::new(is_goal))
}

/// [`weighted`] and [`unweighted`] for closures that are `Fn`, so that threads can share the puzzle.
pub mod sync {
    use super::{Bare, Closures, Hash, Integer, Priced, Shared};

    /// As [`fewest::weighted`](super::weighted), and `Sync` if its parts are.
    pub fn weighted<S, C, I, N, G>(
        start: S,
        successors: N,
        is_goal: G,
    ) -> Closures<S, C, Shared<N>, Shared<G>, Priced>
    where
        S: Clone + Eq + Hash,
        C: Integer,
        I: IntoIterator<Item = (S, C)>,
        N: Fn(&S) -> I,
        G: Fn(&S) -> bool,
    {
        Closures::new(start, Shared::new(successors), Shared::new(is_goal))
    }

    /// As [`fewest::unweighted`](super::unweighted), and `Sync` if its parts are.
    pub fn unweighted<S, I, N, G>(
        start: S,
        successors: N,
        is_goal: G,
    ) -> Closures<S, (), Shared<N>, Shared<G>, Bare>
    where
        S: Clone + Eq + Hash,
        I: IntoIterator<Item = S>,
        N: Fn(&S) -> I,
        G: Fn(&S) -> bool,
    {
        Closures::new(start, Shared::new(successors), Shared::new(is_goal))
    }
}

impl<S, M, N, G, Moves> Closures<S, M, N, G, Moves> {
    pub(crate) fn new(start: S, successors: N, is_goal: G) -> Self {
        Self { start, successors, is_goal, form: PhantomData }
    }
}

impl<S, M, N, G, Moves> Puzzle for Closures<S, M, N, G, Moves>
where
    S: Clone + Eq + Hash,
    M: Clone,
    Moves: Form<S, M>,
    N: Call<S, Output: IntoIterator<Item = Moves::Item>>,
    G: Call<S, Output = bool>,
{
    type State = S;
    type Move = M;

    fn start(&self) -> S {
        self.start.clone()
    }

    #[inline]
    fn successors(&self, state: &S) -> impl IntoIterator<Item = (M, S)> {
        self.successors.call(state).into_iter().map(Moves::split)
    }

    #[inline]
    fn is_goal(&self, state: &S) -> bool {
        self.is_goal.call(state)
    }

    #[inline]
    fn cost(&self, _: &S, mv: &M, _: &S) -> impl MoveCost {
        Moves::cost(mv)
    }
}

impl<S: fmt::Debug, M, N, G, Moves> fmt::Debug for Closures<S, M, N, G, Moves> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Closures").field("start", &self.start).finish_non_exhaustive()
    }
}

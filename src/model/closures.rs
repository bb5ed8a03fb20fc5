//! Puzzles made of closures in the shape that graph code has.

use std::cell::RefCell;
use std::fmt;
use std::hash::Hash;

use self::parts::{Back, Backwards, Bare, Bound, Call, Exclusive, Moves, Priced, Shared};
use crate::model::{Integer, MoveCost, Puzzle, WithGuess, WithHeuristic};

/// A puzzle from [`weighted`] or [`unweighted`].
#[derive(Clone)]
pub struct Closures<S, N, G, B = ()> {
    start: S,
    successors: N,
    is_goal: G,
    back: B,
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
) -> Closures<S, Priced<Exclusive<N>>, Exclusive<G>>
where
    S: Clone + Eq + Hash,
    C: Integer,
    I: IntoIterator<Item = (S, C)>,
    N: FnMut(&S) -> I,
    G: FnMut(&S) -> bool,
{
    Closures {
        start,
        successors: Priced(exclusive(successors)),
        is_goal: exclusive(is_goal),
        back: (),
    }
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
) -> Closures<S, Bare<Exclusive<N>>, Exclusive<G>>
where
    S: Clone + Eq + Hash,
    I: IntoIterator<Item = S>,
    N: FnMut(&S) -> I,
    G: FnMut(&S) -> bool,
{
    Closures {
        start,
        successors: Bare(exclusive(successors)),
        is_goal: exclusive(is_goal),
        back: (),
    }
}

fn exclusive<F>(closure: F) -> Exclusive<F> {
    Exclusive(RefCell::new(closure))
}

/// [`weighted`] and [`unweighted`] for closures that are `Fn`, so that threads can share the puzzle.
pub mod sync {
    use super::{Bare, Closures, Hash, Integer, Priced, Shared};

    /// As [`fewest::weighted`](super::weighted), and `Sync` if its parts are.
    pub fn weighted<S, C, I, N, G>(
        start: S,
        successors: N,
        is_goal: G,
    ) -> Closures<S, Priced<Shared<N>>, Shared<G>>
    where
        S: Clone + Eq + Hash,
        C: Integer,
        I: IntoIterator<Item = (S, C)>,
        N: Fn(&S) -> I,
        G: Fn(&S) -> bool,
    {
        Closures {
            start,
            successors: Priced(Shared(successors)),
            is_goal: Shared(is_goal),
            back: (),
        }
    }

    /// As [`fewest::unweighted`](super::unweighted), and `Sync` if its parts are.
    pub fn unweighted<S, I, N, G>(
        start: S,
        successors: N,
        is_goal: G,
    ) -> Closures<S, Bare<Shared<N>>, Shared<G>>
    where
        S: Clone + Eq + Hash,
        I: IntoIterator<Item = S>,
        N: Fn(&S) -> I,
        G: Fn(&S) -> bool,
    {
        Closures { start, successors: Bare(Shared(successors)), is_goal: Shared(is_goal), back: () }
    }
}

impl<S: Clone + Eq + Hash, N: Moves<S>, G: FnMut(&S) -> bool> Closures<S, N, Exclusive<G>> {
    /// Adds every goal, and the moves *into* each state in the form that the successors have. The
    /// puzzle can then be searched backwards, as [`Bidirectional`](crate::Bidirectional) and
    /// [`abstraction`](crate::Search::abstraction) do. A heuristic goes after this.
    ///
    /// ```
    /// use fewest::{Bidirectional, Search};
    ///
    /// let route = fewest::unweighted(1_u32, |&n| [n + 1, n * 2], |&n| n == 10)
    ///     .backwards([10], |&n| n.checked_sub(1).into_iter().chain((n % 2 == 0).then_some(n / 2)));
    /// assert_eq!(Search::new(&route).run(Bidirectional).solution().unwrap().states(), [1, 2, 4, 5, 10]);
    /// ```
    pub fn backwards<I: IntoIterator<Item = N::Step>, F: FnMut(&S) -> I>(
        self,
        goals: impl IntoIterator<Item = S>,
        predecessors: F,
    ) -> Closures<S, N, Exclusive<G>, Backwards<S, Exclusive<F>>> {
        self.with_way_back(goals, exclusive(predecessors))
    }
}

impl<S: Clone + Eq + Hash, N: Moves<S>, G: Fn(&S) -> bool> Closures<S, N, Shared<G>> {
    /// Adds the goals and the predecessors to a puzzle from [`sync`], in the same way.
    pub fn backwards<I: IntoIterator<Item = N::Step>, F: Fn(&S) -> I>(
        self,
        goals: impl IntoIterator<Item = S>,
        predecessors: F,
    ) -> Closures<S, N, Shared<G>, Backwards<S, Shared<F>>> {
        self.with_way_back(goals, Shared(predecessors))
    }
}

impl<S, N, G> Closures<S, N, G> {
    fn with_way_back<F>(
        self,
        goals: impl IntoIterator<Item = S>,
        predecessors: F,
    ) -> Closures<S, N, G, Backwards<S, F>> {
        let Self { start, successors, is_goal, back: () } = self;
        let back = Backwards { goals: goals.into_iter().collect(), predecessors };
        Closures { start, successors, is_goal, back }
    }
}

impl<S: Clone + Eq + Hash, N: Moves<S>, G: FnMut(&S) -> bool, B: Back<S, N::Step>>
    Closures<S, N, Exclusive<G>, B>
{
    /// Adds a heuristic: a number that is never above the cost from a state to a goal. One below
    /// zero counts as zero.
    ///
    /// ```
    /// let walk = fewest::unweighted(0_i32, |&n| [n - 1, n + 1], |&n| n == 1000);
    /// let guided = walk.guided_by(|&n| n.abs_diff(1000));
    /// assert_eq!(fewest::solve(&guided).stats().expanded, 1000);
    /// ```
    pub fn guided_by<E: Integer, H: FnMut(&S) -> E>(
        self,
        heuristic: H,
    ) -> WithHeuristic<Self, Bound<Exclusive<H>>> {
        WithHeuristic::new(self, Bound(exclusive(heuristic)))
    }
}

impl<S: Clone + Eq + Hash, N: Moves<S>, G: Fn(&S) -> bool, B: Back<S, N::Step>>
    Closures<S, N, Shared<G>, B>
{
    /// Adds a heuristic to a puzzle from [`sync`], in the same way.
    pub fn guided_by<E: Integer, H: Fn(&S) -> E>(
        self,
        heuristic: H,
    ) -> WithHeuristic<Self, Bound<Shared<H>>> {
        WithHeuristic::new(self, Bound(Shared(heuristic)))
    }
}

impl<S: Clone + Eq + Hash, N: Moves<S>, G: Call<S, Output = bool>, B: Back<S, N::Step>>
    Closures<S, N, G, B>
{
    /// Adds a [guess](Puzzle::guess), as [`WithGuess::new`] does. A heuristic goes before it.
    pub fn guessing<E: Integer, H: Fn(&S) -> E>(self, guess: H) -> WithGuess<Self, H> {
        WithGuess::new(self, guess)
    }
}

impl<S: Clone + Eq + Hash, N: Moves<S>, G: Call<S, Output = bool>, B: Back<S, N::Step>> Puzzle
    for Closures<S, N, G, B>
{
    type State = S;
    type Move = N::Move;

    fn start(&self) -> S {
        self.start.clone()
    }

    #[inline]
    fn successors(&self, state: &S) -> impl IntoIterator<Item = (N::Move, S)> {
        self.successors.from(state).map(N::split)
    }

    #[inline]
    fn is_goal(&self, state: &S) -> bool {
        self.is_goal.call(state)
    }

    #[inline]
    fn cost(&self, _: &S, mv: &N::Move, _: &S) -> impl MoveCost {
        N::cost(mv)
    }

    #[inline]
    fn predecessors(&self, state: &S) -> Option<impl IntoIterator<Item = (N::Move, S)>> {
        Some(self.back.steps_into(state)?.map(N::split))
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = S>> {
        Some(self.back.goals()?.iter().cloned())
    }
}

impl<S: fmt::Debug, N, G, B> fmt::Debug for Closures<S, N, G, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Closures").field("start", &self.start).finish_non_exhaustive()
    }
}

/// What the closures are wrapped in. Users never need to name these.
mod parts {
    use std::cell::RefCell;

    use crate::model::Heuristic;
    use crate::model::cost::sealed::Primitive;
    use crate::model::cost::{Cost, Integer, MoveCost, Unit};

    /// A closure that can be called through a shared reference.
    pub trait Call<S> {
        type Output;

        fn call(&self, state: &S) -> Self::Output;
    }

    #[derive(Clone)]
    pub struct Exclusive<F>(pub RefCell<F>);

    #[derive(Clone)]
    pub struct Shared<F>(pub F);

    impl<S, T, F: FnMut(&S) -> T> Call<S> for Exclusive<F> {
        type Output = T;

        #[inline]
        fn call(&self, state: &S) -> T {
            self.0.borrow_mut()(state)
        }
    }

    impl<S, T, F: Fn(&S) -> T> Call<S> for Shared<F> {
        type Output = T;

        #[inline]
        fn call(&self, state: &S) -> T {
            self.0(state)
        }
    }

    /// A successor closure.
    pub trait Moves<S> {
        /// What the closure gives for each move.
        type Step;
        type Move: Clone;
        type Cost: MoveCost;

        fn from(&self, state: &S) -> impl Iterator<Item = Self::Step>;
        fn split(step: Self::Step) -> (Self::Move, S);
        fn cost(mv: &Self::Move) -> Self::Cost;
    }

    #[derive(Clone)]
    pub struct Priced<F>(pub F);

    #[derive(Clone)]
    pub struct Bare<F>(pub F);

    impl<S, C: Integer, F: Call<S, Output: IntoIterator<Item = (S, C)>>> Moves<S> for Priced<F> {
        type Step = (S, C);
        type Move = C;
        type Cost = C;

        #[inline]
        fn from(&self, state: &S) -> impl Iterator<Item = (S, C)> {
            self.0.call(state).into_iter()
        }

        #[inline]
        fn split((next, cost): (S, C)) -> (C, S) {
            (cost, next)
        }

        #[inline]
        fn cost(&cost: &C) -> C {
            cost
        }
    }

    impl<S, F: Call<S, Output: IntoIterator<Item = S>>> Moves<S> for Bare<F> {
        type Step = S;
        type Move = ();
        type Cost = Unit;

        #[inline]
        fn from(&self, state: &S) -> impl Iterator<Item = S> {
            self.0.call(state).into_iter()
        }

        #[inline]
        fn split(next: S) -> ((), S) {
            ((), next)
        }

        #[inline]
        fn cost((): &()) -> Unit {
            Unit
        }
    }

    /// The goals and the predecessors, which `()` does not have.
    pub trait Back<S, Step> {
        fn goals(&self) -> Option<&[S]> {
            None
        }

        #[inline]
        fn steps_into(&self, _: &S) -> Option<impl Iterator<Item = Step>> {
            None::<std::iter::Empty<Step>>
        }
    }

    impl<S, Step> Back<S, Step> for () {}

    #[derive(Clone)]
    pub struct Backwards<S, F> {
        pub goals: Vec<S>,
        pub predecessors: F,
    }

    impl<S, Step, F: Call<S, Output: IntoIterator<Item = Step>>> Back<S, Step> for Backwards<S, F> {
        fn goals(&self) -> Option<&[S]> {
            Some(&self.goals)
        }

        #[inline]
        fn steps_into(&self, state: &S) -> Option<impl Iterator<Item = Step>> {
            Some(self.predecessors.call(state).into_iter())
        }
    }

    /// A heuristic closure.
    #[derive(Clone)]
    pub struct Bound<F>(pub F);

    impl<S, F: Call<S, Output: Integer>> Heuristic<S> for Bound<F> {
        #[inline]
        fn estimate(&self, state: &S) -> Option<Cost> {
            Some(self.0.call(state).clamped())
        }
    }
}

//! Puzzles made of closures, or of other puzzles.

use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use super::{Cost, Heuristic, Integer, Puzzle};

/// Makes a puzzle from a start, a successor function and a goal test.
///
/// Each successor is a pair of a *move* and a state, and every move costs 1. For pairs of a state
/// and a *cost*, use [`weighted`](crate::weighted); for bare states, [`unweighted`](crate::unweighted).
///
/// ```
/// let puzzle = fewest::from_fn(1, |&n| [("+1", n + 1), ("x2", n * 2)], |&n| n == 10);
/// assert_eq!(fewest::solve(&puzzle).solution().unwrap().moves(), ["+1", "x2", "+1", "x2"]);
/// ```
pub fn from_fn<S, M, I>(
    start: S,
    successors: impl Fn(&S) -> I,
    is_goal: impl Fn(&S) -> bool,
) -> impl Puzzle<State = S, Move = M>
where
    S: Clone + Eq + Hash,
    M: Clone,
    I: IntoIterator<Item = (M, S)>,
{
    FromFn { start, successors, is_goal }
}

struct FromFn<S, F, G> {
    start: S,
    successors: F,
    is_goal: G,
}

impl<S, M, I, F, G> Puzzle for FromFn<S, F, G>
where
    S: Clone + Eq + Hash,
    M: Clone,
    I: IntoIterator<Item = (M, S)>,
    F: Fn(&S) -> I,
    G: Fn(&S) -> bool,
{
    type State = S;
    type Move = M;

    fn start(&self) -> S {
        self.start.clone()
    }

    fn successors(&self, state: &S) -> impl IntoIterator<Item = (M, S)> {
        (self.successors)(state)
    }

    fn is_goal(&self, state: &S) -> bool {
        (self.is_goal)(state)
    }
}

/// A puzzle with another lower bound in place of its own, and otherwise unchanged.
///
/// ```
/// use fewest::WithHeuristic;
///
/// let walk = fewest::from_fn(0_i64, |&n| [('-', n - 1), ('+', n + 1)], |&n| n == 1000);
/// let guided = WithHeuristic::new(&walk, |n: &i64| Some(n.abs_diff(1000)));
/// assert!(fewest::solve(&guided).stats().expanded < fewest::solve(&walk).stats().expanded);
/// ```
#[derive(Clone, Debug)]
pub struct WithHeuristic<P, H> {
    puzzle: P,
    heuristic: H,
}

impl<P: Puzzle, H: Heuristic<P::State>> WithHeuristic<P, H> {
    /// Wraps `puzzle`, which may be a reference.
    pub fn new(puzzle: P, heuristic: H) -> Self {
        Self { puzzle, heuristic }
    }

    /// Adds a [guess](Puzzle::guess), as [`WithGuess::new`] does.
    pub fn guessing<E: Integer, G: Fn(&P::State) -> E>(self, guess: G) -> WithGuess<Self, G> {
        WithGuess::new(self, guess)
    }
}

/// A puzzle with another [guess](Puzzle::guess) in place of its own, and otherwise unchanged.
///
/// ```
/// use fewest::{Puzzle, WithGuess};
///
/// let walk = fewest::from_fn(0_i64, |&n| [('-', n - 1), ('+', n + 1)], |&n| n == 1000);
/// let hopeful = WithGuess::new(&walk, |&n| 3 * n.abs_diff(1000));
/// assert_eq!((hopeful.guess(&0), hopeful.lower_bound(&0)), (Some(3000), Some(0)));
/// ```
#[derive(Clone, Debug)]
pub struct WithGuess<P, G> {
    puzzle: P,
    guess: G,
}

impl<P: Puzzle, E: Integer, G: Fn(&P::State) -> E> WithGuess<P, G> {
    /// Wraps `puzzle`, which may be a reference. A guess below zero counts as zero.
    pub fn new(puzzle: P, guess: G) -> Self {
        Self { puzzle, guess }
    }
}

/// `puzzle` without its lower bound.
#[inline]
pub(crate) fn blind<P: Puzzle>(puzzle: &P) -> impl Puzzle<State = P::State, Move = P::Move> {
    WithHeuristic::new(puzzle, |_: &P::State| Some(0))
}

/// `puzzle` with only its moves, costs and goals: nothing that could make a search go wrong.
pub(crate) fn plain<P: Puzzle>(puzzle: &P) -> impl Puzzle<State = P::State, Move = P::Move> {
    Plain(puzzle)
}

struct Plain<'p, P>(&'p P);

impl<P: Puzzle> Puzzle for Plain<'_, P> {
    forward_puzzle!(@core self => self.0);
    forward_puzzle!(@successors self => self.0);
}

/// Forwards `Puzzle`, so that no wrapper can miss a method. Of the five that a wrapper may replace,
/// `successors`, `lower_bound`, `guess`, `move_pruning` and `trace`, it forwards those that are named.
macro_rules! forward_puzzle {
    ($self:ident => $inner:expr; $($method:ident),*) => {
        forward_puzzle!(@core $self => $inner);
        forward_puzzle!(@powers $self => $inner);
        $(forward_puzzle!(@$method $self => $inner);)*
    };
    (@lower_bound $self:ident => $inner:expr) => {
        #[inline]
        fn lower_bound(&$self, state: &P::State) -> Option<$crate::model::Cost> {
            $inner.lower_bound(state)
        }
        #[inline(always)]
        fn lower_bound_against(&$self, state: &P::State, limit: $crate::model::Cost) -> Option<$crate::model::Cost> {
            $inner.lower_bound_against(state, limit)
        }
    };
    (@guess $self:ident => $inner:expr) => {
        #[inline]
        fn guess(&$self, state: &P::State) -> Option<$crate::model::Cost> {
            $inner.guess(state)
        }
    };
    (@trace $self:ident => $inner:expr) => {
        #[inline]
        fn trace(&$self, event: $crate::model::Event<P::State, P::Move>) {
            $inner.trace(event)
        }
    };
    (@successors $self:ident => $inner:expr) => {
        #[inline]
        fn successors(&$self, state: &P::State) -> impl IntoIterator<Item = (P::Move, P::State)> {
            $inner.successors(state)
        }
    };
    (@move_pruning $self:ident => $inner:expr) => {
        #[inline]
        fn move_pruning(&$self) -> Option<impl Fn(u32, &P::Move) -> Option<u32>> {
            $inner.move_pruning()
        }
    };
    (@core $self:ident => $inner:expr) => {
        type State = P::State;
        type Move = P::Move;

        fn start(&$self) -> P::State {
            $inner.start()
        }
        #[inline]
        fn is_goal(&$self, state: &P::State) -> bool {
            $inner.is_goal(state)
        }
        #[inline]
        fn cost(&$self, from: &P::State, mv: &P::Move, to: &P::State) -> impl $crate::model::MoveCost {
            $inner.cost(from, mv, to)
        }
        #[inline]
        fn heap_bytes(&$self, state: &P::State) -> usize {
            $inner.heap_bytes(state)
        }
    };
    (@powers $self:ident => $inner:expr) => {
        #[inline]
        fn predecessors(
            &$self,
            state: &P::State,
        ) -> Option<impl IntoIterator<Item = (P::Move, P::State)>> {
            $inner.predecessors(state)
        }
        fn goals(&$self) -> Option<impl IntoIterator<Item = P::State>> {
            $inner.goals()
        }
        #[inline]
        fn dense_index(&$self, state: &P::State) -> Option<$crate::model::DenseIndex> {
            $inner.dense_index(state)
        }
        #[inline]
        fn representative(&$self, state: &P::State) -> Option<P::State> {
            $inner.representative(state)
        }
        fn layering(&$self) -> $crate::model::Layering {
            $inner.layering()
        }
    };
}
pub(crate) use forward_puzzle;

impl<P: Puzzle, H: Heuristic<P::State>> Puzzle for WithHeuristic<P, H> {
    forward_puzzle!(self => self.puzzle; successors, guess, move_pruning, trace);

    #[inline]
    fn lower_bound(&self, state: &P::State) -> Option<Cost> {
        self.heuristic.estimate(state)
    }

    #[inline(always)]
    fn lower_bound_against(&self, state: &P::State, limit: Cost) -> Option<Cost> {
        self.heuristic.estimate_against(state, limit)
    }
}

impl<P: Puzzle, E: Integer, G: Fn(&P::State) -> E> Puzzle for WithGuess<P, G> {
    forward_puzzle!(self => self.puzzle; successors, lower_bound, move_pruning, trace);

    #[inline]
    fn guess(&self, state: &P::State) -> Option<Cost> {
        Some((self.guess)(state).clamped())
    }
}

macro_rules! forward_pointers {
    ($($pointer:ty),*) => {$(
        impl<P: Puzzle> Puzzle for $pointer {
            forward_puzzle!(self => (**self); successors, lower_bound, guess, move_pruning, trace);
        }
    )*};
}
forward_pointers!(&P, Box<P>, Rc<P>, Arc<P>);

//! How a puzzle holds its user's closures, and the forms in which they list moves. Users never need
//! to name these types.

use std::cell::RefCell;

use super::real::Real;
use super::{Integer, MoveCost, Unit};

/// A closure that can be called through a shared reference, as a puzzle's methods must.
pub trait Call<S> {
    type Output;

    fn call(&self, state: &S) -> Self::Output;
}

/// Holds a closure that is `Fn`, which threads can share.
#[derive(Clone)]
pub struct Shared<F>(F);

/// Holds a closure that is `FnMut`, which keeps its puzzle on one thread.
#[derive(Clone)]
pub struct Exclusive<F>(RefCell<F>);

impl<F> Shared<F> {
    pub(super) fn new(closure: F) -> Self {
        Self(closure)
    }
}

impl<F> Exclusive<F> {
    pub(crate) fn new(closure: F) -> Self {
        Self(RefCell::new(closure))
    }
}

impl<S, T, F: Fn(&S) -> T> Call<S> for Shared<F> {
    type Output = T;

    #[inline(always)]
    fn call(&self, state: &S) -> T {
        self.0(state)
    }
}

impl<S, T, F: FnMut(&S) -> T> Call<S> for Exclusive<F> {
    type Output = T;

    #[inline(always)]
    fn call(&self, state: &S) -> T {
        self.0.borrow_mut()(state)
    }
}

/// A way to list the moves `M` between states `S`.
pub trait Form<S, M> {
    /// What a closure gives for each move.
    type Item;
    type Cost: MoveCost;

    fn split(item: Self::Item) -> (M, S);
    fn cost(mv: &M) -> Self::Cost;
}

/// A move and a state, as [`Puzzle::successors`](crate::Puzzle::successors) gives them.
#[derive(Clone)]
pub struct Named;

/// A state and a cost. The cost serves as the move.
#[derive(Clone)]
pub struct Priced;

/// As [`Priced`], with costs that are floats.
pub(crate) struct Fractions;

/// A state alone.
#[derive(Clone)]
pub struct Bare;

impl<S, M> Form<S, M> for Named {
    type Item = (M, S);
    type Cost = Unit;

    #[inline]
    fn split(item: (M, S)) -> (M, S) {
        item
    }

    #[inline]
    fn cost(_: &M) -> Unit {
        Unit
    }
}

impl<S, C: Integer> Form<S, C> for Priced {
    type Item = (S, C);
    type Cost = C;

    #[inline]
    fn split((next, cost): (S, C)) -> (C, S) {
        (cost, next)
    }

    #[inline]
    fn cost(&cost: &C) -> C {
        cost
    }
}

impl<S, C: Copy + Into<f64>> Form<S, C> for Fractions {
    type Item = (S, C);
    type Cost = Real;

    #[inline]
    fn split((next, cost): (S, C)) -> (C, S) {
        (cost, next)
    }

    #[inline]
    fn cost(&cost: &C) -> Real {
        Real(cost.into())
    }
}

impl<S> Form<S, ()> for Bare {
    type Item = S;
    type Cost = Unit;

    #[inline]
    fn split(next: S) -> ((), S) {
        ((), next)
    }

    #[inline]
    fn cost((): &()) -> Unit {
        Unit
    }
}

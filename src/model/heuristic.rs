//! Lower bounds as values that combine.

use crate::model::Cost;

/// A lower bound as a value, apart from any puzzle.
///
/// Any closure `Fn(&S) -> Option<Cost>` is one, if the type of its argument is written out. Give
/// it to a puzzle with [`WithHeuristic`](crate::WithHeuristic).
///
/// ```
/// use fewest::Heuristic;
///
/// let across = |&(x, _): &(u64, u64)| Some(x);
/// let down = |&(_, y): &(u64, u64)| Some(y);
/// assert_eq!(across.max(down).estimate(&(3, 4)), Some(4));
/// assert_eq!(across.plus(down).estimate(&(3, 4)), Some(7));
/// ```
pub trait Heuristic<S> {
    /// As [`Puzzle::lower_bound`](crate::Puzzle::lower_bound).
    fn estimate(&self, state: &S) -> Option<Cost>;

    /// The higher of two bounds, which is always a bound too.
    fn max<H: Heuristic<S>>(self, other: H) -> Combined<Self, H>
    where
        Self: Sized,
    {
        Combined { parts: (self, other), rule: Rule::Max }
    }

    /// The sum of two bounds, which is a bound if no part of a move's cost counts in both.
    fn plus<H: Heuristic<S>>(self, other: H) -> Combined<Self, H>
    where
        Self: Sized,
    {
        Combined { parts: (self, other), rule: Rule::Sum }
    }
}

impl<S, F: Fn(&S) -> Option<Cost>> Heuristic<S> for F {
    #[inline]
    fn estimate(&self, state: &S) -> Option<Cost> {
        self(state)
    }
}

/// Two bounds as one. See [`Heuristic::max`] and [`Heuristic::plus`].
// A named type, because an `impl Trait` from a trait's method would hide that it is `Sync`.
#[derive(Clone, Copy, Debug)]
pub struct Combined<A, B> {
    parts: (A, B),
    rule: Rule,
}

#[derive(Clone, Copy, Debug)]
enum Rule {
    Max,
    Sum,
}

impl<S, A: Heuristic<S>, B: Heuristic<S>> Heuristic<S> for Combined<A, B> {
    #[inline]
    fn estimate(&self, state: &S) -> Option<Cost> {
        let (first, second) = (self.parts.0.estimate(state)?, self.parts.1.estimate(state)?);
        Some(match self.rule {
            Rule::Max => Ord::max(first, second),
            Rule::Sum => first.saturating_add(second),
        })
    }
}

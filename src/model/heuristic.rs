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

    /// As [`Puzzle::lower_bound_against`](crate::Puzzle::lower_bound_against).
    #[allow(unused_variables)]
    #[inline(always)]
    fn estimate_against(&self, state: &S, limit: Cost) -> Option<Cost> {
        self.estimate(state)
    }

    /// The higher of two bounds, which is always a bound too. Put the stronger first: a depth-first
    /// search does not ask `other` about a state that this one rules out.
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
        self.estimate_against(state, Cost::MAX)
    }

    #[inline(always)]
    fn estimate_against(&self, state: &S, limit: Cost) -> Option<Cost> {
        let (first, second) = &self.parts;
        Some(match self.rule {
            Rule::Max => match first.estimate_against(state, limit)? {
                bound if bound > limit => bound,
                bound => Ord::max(bound, second.estimate_against(state, limit)?),
            },
            // A partial sum would make the next threshold too low, and cost a pass.
            Rule::Sum => first.estimate(state)?.saturating_add(second.estimate(state)?),
        })
    }
}

//! Watching a search, step by step.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::{Adapter, Cost, Distance, Puzzle, Solution, With};

/// One step of a search. See [`Traced`].
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'e, S, M> {
    /// A depth-first pass or a breadth-first layer begins.
    Pass {
        /// As [`Pass::threshold`](crate::Pass::threshold).
        threshold: Cost,
    },
    /// A state is about to be expanded.
    Expand {
        /// That state.
        state: &'e S,
        /// The length of the path to it, if the strategy tells.
        distance: Option<Distance>,
        /// Its lower bound, if the strategy uses one and tells.
        bound: Option<Cost>,
    },
    /// A move has given a state.
    Generate {
        /// The state that is being expanded.
        from: &'e S,
        /// The move.
        mv: &'e M,
        /// The state that it gives.
        state: &'e S,
        /// The length of the path to that.
        distance: Distance,
        /// Its lower bound, if the strategy uses one and it is no dead end.
        bound: Option<Cost>,
    },
    /// The path to a start, or to the state generated last, is given up.
    CutOff {
        /// Where the path ends.
        state: &'e S,
        /// Why.
        why: Cut,
    },
    /// A solution is better than all before it.
    Solution(&'e Solution<S, M>),
    /// The strategy will tell of its own expansions, so no listing of successors stands for one.
    #[doc(hidden)]
    Announce,
}

/// Why a path is given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Cut {
    /// It cannot end within the threshold or the cost limit, or beat the best solution yet.
    OverLimit,
    /// The lower bound says that no goal can be reached.
    DeadEnd,
    /// Another path has reached the state, and is at least as good.
    Duplicate,
    /// It has been at this state before.
    Cycle,
}

/// A puzzle that shows each step of its searches to a callback, and is otherwise unchanged.
///
/// Every strategy shows its expansions in order, and the [`textbook`](crate::textbook) ones show
/// every step. For a strategy of your own that calls no [`Puzzle::trace`], each listing of
/// successors stands for an expansion. Searches of other puzzles pay nothing for this.
///
/// ```
/// use fewest::{Bfs, Event, Search, Traced};
///
/// let puzzle = fewest::unweighted(1, |&n| [n + 1, n * 3], |&n| n == 7);
/// let mut order = Vec::new();
/// let traced = Traced::new(&puzzle, |event| {
///     if let Event::Expand { state, .. } = event {
///         order.push(*state);
///     }
/// });
/// assert!(Search::new(&traced).run(Bfs).solution().is_some());
/// assert_eq!(order, [1, 2, 3, 6]);
/// ```
pub type Traced<P, F> = With<P, Tracer<F>>;

impl<P: Puzzle, F: FnMut(Event<P::State, P::Move>)> Traced<P, F> {
    /// Wraps `puzzle`, which may be a reference. The parallel strategies need a `callback` that is
    /// `Send`, and call it from each thread.
    pub fn new(puzzle: P, callback: F) -> Self {
        Self::optional(puzzle, Some(callback))
    }

    /// As [`new`](Self::new), for a program that decides at run time whether to trace. Its
    /// strategies are then compiled once, and without a callback each step costs only a branch.
    pub fn optional(puzzle: P, callback: Option<F>) -> Self {
        let tracer = Tracer { callback: callback.map(Mutex::new), is_told: AtomicBool::new(false) };
        Self::adapt(puzzle, tracer)
    }
}

pub struct Tracer<F> {
    callback: Option<Mutex<F>>,
    /// Whether the strategy tells of its own expansions.
    is_told: AtomicBool,
}

impl<F> Tracer<F> {
    // Out of line, so that a search with no callback keeps its loop small.
    #[inline(never)]
    fn show<S, M>(&self, event: Event<S, M>)
    where
        F: FnMut(Event<S, M>),
    {
        if let Some(callback) = &self.callback {
            callback.lock().unwrap_or_else(PoisonError::into_inner)(event);
        }
    }
}

impl<P: Puzzle, F: FnMut(Event<P::State, P::Move>)> Adapter<P> for Tracer<F> {
    #[inline(always)]
    fn successors(
        &self,
        puzzle: &P,
        state: &P::State,
    ) -> impl IntoIterator<Item = (P::Move, P::State)> {
        if self.callback.is_some() && !self.is_told.load(Relaxed) {
            self.show(Event::Expand { state, distance: None, bound: None });
        }
        puzzle.successors(state)
    }

    #[inline(always)]
    fn trace(&self, _: &P, event: Event<P::State, P::Move>) {
        if self.callback.is_some() {
            if matches!(event, Event::Announce | Event::Pass { .. } | Event::Expand { .. }) {
                self.is_told.store(true, Relaxed);
            }
            // Lending out a new state would keep it out of registers even in a search that has no callback,
            // and double that search's time. So the callback gets a copy.
            match event {
                Event::Generate { from, mv, state, distance, bound } => {
                    self.show(Event::Generate { from, mv, state: &state.clone(), distance, bound })
                }
                Event::CutOff { state, why } => {
                    self.show(Event::CutOff { state: &state.clone(), why })
                }
                Event::Announce => {}
                event => self.show(event),
            }
        }
    }
}

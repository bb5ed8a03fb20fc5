//! The states that the start can reach, one at a time.

use std::borrow::Borrow;
use std::fmt;
use std::iter::FusedIterator;
use std::marker::PhantomData;

use crate::engine::best_first::{BestFirst, Kept, NodeStatus, Optimal, Ties};
use crate::engine::breadth_first::{BreadthFirst, Purpose};
use crate::model::{Cause, Cost, Puzzle, Solution, StopReason, UnitCosts, blind};
use crate::run::{Monitor, Outcome, Search, Stats};
use crate::storage::Id;

/// Each state that the start can reach, with its cost, cheapest first. See [`Search::reachable`].
///
/// `Held` is how it holds the puzzle: by reference, or after [`reachable`](crate::reachable) by value.
#[must_use = "it searches only as it is iterated"]
pub struct Reachable<'p, P: Puzzle, Held = &'p P> {
    puzzle: Held,
    borrow: PhantomData<&'p ()>,
    order: Result<Traversal<P::State, P::Move>, StopReason>,
    /// Once it has ended: whether it gave every state, or else why it was stopped.
    ending: Option<Result<bool, StopReason>>,
    monitor: Monitor<'static>,
}

#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
enum Traversal<S, M> {
    /// The search, and how many of its states have been given.
    ByMoves(BreadthFirst<S, M, true>, Id),
    ByCost(BestFirst<S, M>),
}

impl<'p, P: Puzzle> Search<'p, '_, P> {
    /// Lists the states that the start can reach, each with its least cost: lazily, cheapest first,
    /// and in the same order on every run.
    ///
    /// It goes on through goals, ignores the lower bound, and with symmetry gives one state of each
    /// class. It ends at [`max_cost`](Self::max_cost), or when the budget does, whose time runs
    /// from this call. It reports no progress.
    ///
    /// It borrows the puzzle, so give that a name first, or use [`reachable`](crate::reachable), which takes it.
    ///
    /// ```
    /// let steps = fewest::weighted(0_i32, |&n| [(n + 1, 2), (n - 1, 3)], |_| false);
    /// let mut range = fewest::Search::new(&steps).max_cost(4).reachable();
    /// assert_eq!(range.by_ref().collect::<Vec<_>>(), [(0, 0), (1, 2), (-1, 3), (2, 4)]);
    /// assert_eq!(range.path_to(&2).unwrap().states(), [0, 1, 2]);
    /// ```
    pub fn reachable(&self) -> Reachable<'p, P> {
        let (puzzle, mut monitor) = (self.puzzle, self.settings.monitor(None));
        let order = self.with_starts(&mut monitor, |starts, monitor| {
            let starts = starts.iter().cloned();
            Ok(if P::UNIT_COSTS {
                Traversal::ByMoves(
                    BreadthFirst::new(puzzle, starts, Purpose::AllPaths, monitor)?,
                    0,
                )
            } else {
                let order = Optimal(Ties::Cost);
                Traversal::ByCost(BestFirst::new(
                    &blind(puzzle),
                    starts,
                    order,
                    Kept::FirstParent,
                    monitor,
                )?)
            })
        });
        Reachable { puzzle, borrow: PhantomData, order, ending: None, monitor }
    }
}

/// As [`Search::reachable`] with no limits. It takes the puzzle, so that the iterator can
/// be made in one statement, kept, or returned.
///
/// ```
/// let mut states = fewest::reachable(fewest::weighted(1, |&n| [(n + 1, 2), (n * 2, 3)], |_| false));
/// assert_eq!(states.find(|&(n, _)| n == 10), Some((10, 10)));
/// assert_eq!(states.parent(&10), Some(&5));
/// ```
pub fn reachable<P: Puzzle>(puzzle: P) -> Reachable<'static, P, P> {
    let Reachable { order, ending, monitor, .. } = Search::new(&puzzle).reachable();
    Reachable { puzzle, borrow: PhantomData, order, ending, monitor }
}

impl<P: Puzzle, Held: Borrow<P>> Reachable<'_, P, Held> {
    /// A cheapest path from a start to `state`, if this has given it, whether or not that is a goal.
    /// With symmetry the path may end at a mirror image.
    pub fn path_to(&self, state: &P::State) -> Option<Solution<P::State, P::Move>> {
        let (puzzle, unlimited) = (self.puzzle.borrow(), &mut Monitor::unlimited());
        match self.given(state)? {
            (Traversal::ByMoves(search, _), id) => {
                let states = search.states_to(puzzle, id, 0, unlimited).ok()?;
                search.path_through(puzzle, states, unlimited).ok()
            }
            (Traversal::ByCost(search), id) => search.path_to(puzzle, id, unlimited).ok(),
        }
    }

    /// The state before `state` on its [path](Self::path_to), without making that. `None` for a
    /// start, and for a state that this has not given.
    pub fn parent(&self, state: &P::State) -> Option<&P::State> {
        Some(match self.given(state)? {
            (Traversal::ByMoves(search, _), id) => &search.states[search.parent(id)?],
            (Traversal::ByCost(search), id) => {
                &search.states[search.frontier.graph.first_parent(id)?]
            }
        })
    }

    /// Where `state` is stored, if it has been given.
    #[allow(clippy::type_complexity, reason = "it is only a pair")]
    fn given(&self, state: &P::State) -> Option<(&Traversal<P::State, P::Move>, Id)> {
        let (puzzle, order) = (self.puzzle.borrow(), self.order.as_ref().ok()?);
        let id = match order {
            Traversal::ByMoves(search, _) => search.states.id_of(puzzle, state),
            Traversal::ByCost(search) => search.states.id_of(puzzle, state),
        };
        let is_given = |&id: &Id| match order {
            Traversal::ByMoves(_, given) => id < *given,
            Traversal::ByCost(search) => search.frontier.graph.status(id) == NodeStatus::Closed,
        };
        Some((order, id.filter(is_given)?))
    }

    /// Why it ended before it had given every state within `max_cost`, if it did.
    pub fn stopped(&self) -> Option<StopReason> {
        self.ending?.err()
    }

    /// What the puzzle was caught at, if it was stopped as [faulty](StopReason::FaultyPuzzle).
    pub fn cause(&self) -> Option<Cause> {
        self.monitor.stopped(self.stopped()?).cause
    }

    /// Whether it has ended, and is known to have given every reachable state at any cost.
    pub fn is_complete(&self) -> bool {
        self.ending == Some(Ok(true))
    }

    /// The work so far.
    pub fn stats(&self) -> Stats {
        self.monitor.stats_now()
    }

    /// The next state, or else whether there are no more at any cost.
    #[inline]
    fn advance(&mut self) -> Result<Result<(P::State, Cost), bool>, StopReason> {
        let (puzzle, monitor) = (self.puzzle.borrow(), &mut self.monitor);
        match self.order.as_mut().map_err(|reason| *reason)? {
            Traversal::ByMoves(search, given) if P::UNIT_COSTS => {
                while *given as usize == search.states.len() {
                    if !search.can_expand() || search.depth >= monitor.cost_limit() {
                        return Ok(Err(search.frontier.is_empty()));
                    }
                    search.expand_some(puzzle, monitor)?;
                }
                let cost = search.depth_of(*given);
                monitor.confirm()?;
                *given += 1;
                Ok(Ok((search.states[*given - 1].clone(), cost)))
            }
            Traversal::ByCost(search) if !P::UNIT_COSTS => {
                let Some(id) = search.search_until(&blind(puzzle), |_| true, monitor)? else {
                    let ending = search.frontier.cutoffs.conclude(monitor)?;
                    return Ok(Err(ending == Outcome::<(), ()>::Unsolvable));
                };
                let graph = &mut search.frontier.graph;
                // One that is not given must not count as closed.
                monitor.confirm().inspect_err(|_| graph.set_status(id, NodeStatus::Open))?;
                Ok(Ok((search.states[id].clone(), graph.distance(puzzle, id).cost)))
            }
            // This never happens. The guards spare each puzzle the code for the other kind.
            _ => Err(StopReason::Unsupported),
        }
    }
}

impl<P: Puzzle, Held: Borrow<P>> Iterator for Reachable<'_, P, Held> {
    type Item = (P::State, Cost);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.ending.is_none() {
            self.ending = Some(match self.advance() {
                Ok(Ok(next)) => return Some(next),
                Ok(Err(is_complete)) => self.monitor.confirm().and(Ok(is_complete)),
                Err(reason) => self.monitor.confirm().and(Err(reason)),
            });
        }
        None
    }
}

impl<P: Puzzle, Held: Borrow<P>> FusedIterator for Reachable<'_, P, Held> {}

impl<P: Puzzle, Held: Borrow<P>> fmt::Debug for Reachable<'_, P, Held> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reachable").field("stopped", &self.stopped()).finish_non_exhaustive()
    }
}

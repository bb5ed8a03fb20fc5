//! Solving every reachable state at once.

use std::borrow::Borrow;
use std::error::Error;
use std::fmt;
use std::marker::PhantomData;

use super::count::{CountOverflow, exact};
use super::graph::Graph;
use crate::messages::messages;
use crate::model::{Cost, Distance, Puzzle, StopReason};
use crate::run::{Search, Stats, Stopped};
use crate::storage::{Id, StateIds};

/// Every state that the start can reach, each with its distance to a goal. See
/// [`Search::solve_space`].
///
/// With symmetry it holds one state of each class, and answers for all of them.
///
/// Leave out `Held`, which is how it holds the puzzle. [`OwnedSpace`] names the form that owns it.
// A parameter rather than an enum, so that each form is `Send` on its own terms.
pub struct SolvedSpace<'p, P: Puzzle, Held = &'p P> {
    puzzle: Held,
    borrow: PhantomData<&'p ()>,
    pub(super) states: StateIds<P::State>,
    pub(super) distances: Vec<Option<Distance>>,
    /// How many optimal solutions each state has. They saturate.
    counts: Vec<u128>,
    /// Where the canonical solution begins.
    pub(super) best_start: Option<Id>,
    stats: Stats,
}

/// A [`SolvedSpace`] that owns its puzzle. See [`SolvedSpace::into_owned`].
pub type OwnedSpace<P> = SolvedSpace<'static, P, P>;

impl<P: Puzzle, Held> fmt::Debug for SolvedSpace<'_, P, Held> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SolvedSpace").field("states", &self.states.len()).finish_non_exhaustive()
    }
}

/// The state asked about is not one that the start can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownState;

messages! {
    UnknownState,
    Self => "the state cannot be reached from the start of this space",
}

impl Error for UnknownState {}

impl<'p, P: Puzzle> Search<'p, '_, P> {
    /// Explores all that the start can reach, on through goals, and solves every state of it.
    ///
    /// It needs no predecessors, and uses neither the lower bound nor
    /// [`max_cost`](Self::max_cost).
    ///
    /// ```
    /// use fewest::Search;
    /// use fewest::puzzles::jump::{JumpLine, Move};
    ///
    /// let line = JumpLine::new([1, 2, 4, 1, 1, 0, 7]);
    /// let space = Search::new(&line).solve_space()?;
    /// assert_eq!(space.distance(&3)?, Some(2));
    /// assert_eq!(space.hint(&3)?, Some((Move::Left, 2)));
    /// assert!(space.is_dead_end(&5)?);
    /// assert_eq!(space.hardest().collect::<Vec<_>>(), [&0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve_space(&self) -> Result<SolvedSpace<'p, P>, Stopped> {
        let puzzle = self.puzzle;
        let (result, stats) = self.monitored(|starts, monitor| {
            let mut graph = Graph::new(StateIds::for_states_like(puzzle, starts.first(), monitor)?);
            graph.intern_all(puzzle, starts, monitor)?;
            let mut next = 0;
            while (next as usize) < graph.states.len() {
                graph.expand(puzzle, next, monitor)?;
                next += 1;
            }
            let to_goal = graph.to_goal(puzzle, monitor)?;
            if to_goal.overflowed {
                return Err(StopReason::CostOverflow);
            }
            let start = starts.iter().filter_map(|start| graph.states.id_of(puzzle, start));
            let best_start =
                start.filter_map(|id| Some((to_goal.distances[id as usize]?, id))).min();
            let counts = graph.moves_into.count_solutions(&to_goal.distances, monitor)?;
            Ok((graph.states, to_goal.distances, counts, best_start.map(|(_, id)| id)))
        });
        let (states, distances, counts, best_start) = result?;
        Ok(SolvedSpace {
            puzzle,
            borrow: PhantomData,
            states,
            distances,
            counts,
            best_start,
            stats,
        })
    }
}

impl<P: Puzzle + Clone> SolvedSpace<'_, P> {
    /// The same space with its own clone of the puzzle, so that a game can keep it. For a puzzle
    /// that is large or not `Clone`, search an `Arc` of it.
    ///
    /// It is `Send` if the puzzle and its states are.
    ///
    /// ```
    /// use fewest::Search;
    /// use fewest::analysis::OwnedSpace;
    /// use fewest::puzzles::jump::{JumpLine, Move};
    ///
    /// struct Level {
    ///     line: JumpLine,
    ///     hints: OwnedSpace<JumpLine>,
    /// }
    ///
    /// let line = JumpLine::new([1, 2, 4, 1, 1, 0, 7]);
    /// let level = Level { hints: Search::new(&line).solve_space()?.into_owned(), line };
    /// let hint = std::thread::spawn(move || level.hints.hint(&3)).join().unwrap();
    /// assert_eq!(hint, Ok(Some((Move::Left, 2))));
    /// # Ok::<(), fewest::Stopped>(())
    /// ```
    pub fn into_owned(self) -> OwnedSpace<P> {
        let Self { puzzle, states, distances, counts, best_start, stats, .. } = self;
        let puzzle = puzzle.clone();
        SolvedSpace { puzzle, borrow: PhantomData, states, distances, counts, best_start, stats }
    }
}

impl<P: Puzzle, Held: Borrow<P>> SolvedSpace<'_, P, Held> {
    /// The states, nearest to the start first.
    pub fn states(&self) -> &[P::State] {
        self.states.states()
    }

    /// The least cost from `state` to a goal; `None` at a dead end.
    pub fn distance(&self, state: &P::State) -> Result<Option<Cost>, UnknownState> {
        Ok(self.to_goal(state)?.map(|distance| distance.cost))
    }

    /// Whether no goal can be reached from `state`.
    pub fn is_dead_end(&self, state: &P::State) -> Result<bool, UnknownState> {
        Ok(self.to_goal(state)?.is_none())
    }

    /// The first move of the canonical solution from `state`, with the state that it leads to;
    /// `None` at a goal or a dead end.
    #[allow(clippy::type_complexity, reason = "an alias would hide the pair from readers")]
    pub fn hint(&self, state: &P::State) -> Result<Option<(P::Move, P::State)>, UnknownState> {
        Ok(self.to_goal(state)?.and_then(|here| {
            let mut successors = self.puzzle().successors(state).into_iter();
            successors.find(|(mv, next)| self.distance_by(state, mv, next) == Some(here))
        }))
    }

    /// How many [optimal solutions](Search::optimal_solutions) begin at `state`: none at a dead end,
    /// and one, of no moves, at a goal.
    ///
    /// ```
    /// let city = fewest::unweighted((2, 2), |&(x, y): &(u8, u8)| [(x.saturating_sub(1), y), (x, y.saturating_sub(1))], |&at| at == (0, 0));
    /// let space = fewest::Search::new(&city).solve_space()?;
    /// assert_eq!(space.optimal_count(&(2, 2))??, 6);
    /// assert_eq!(space.uniquely_solvable().count(), 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn optimal_count(
        &self,
        state: &P::State,
    ) -> Result<Result<u128, CountOverflow>, UnknownState> {
        Ok(exact(self.counts[self.id_of(state)?]))
    }

    /// The states that have exactly one optimal solution, nearest to the start first.
    pub fn uniquely_solvable(&self) -> impl Iterator<Item = &P::State> {
        let states = self.states().iter().zip(&self.counts);
        states.filter_map(|(state, &count)| (count == 1).then_some(state))
    }

    /// The solvable states that are farthest from a goal: by cost, then by moves.
    pub fn hardest(&self) -> impl Iterator<Item = &P::State> {
        let farthest = self.distances.iter().flatten().max();
        let is_farthest =
            move |distance: &Option<_>| farthest.is_some() && distance.as_ref() == farthest;
        let states = self.states().iter().zip(&self.distances);
        states.filter(move |(_, distance)| is_farthest(distance)).map(|(state, _)| state)
    }

    /// A lower bound for a harder puzzle: the distance in this space from the state that `project`
    /// gives. Give it to that puzzle with [`guided_by`](crate::Powers::guided_by).
    ///
    /// This puzzle must be a *relaxation* of that one: each goal there projects to a goal here, and
    /// each move projects to a move that costs no more, unless both its ends project to one state.
    /// [`check`](crate::check) tests the bound.
    /// A state that this space has not seen gets a bound of 0, and one that is a dead end here is a
    /// dead end there.
    ///
    /// ```
    /// use fewest::{Powers, Search, solve, unweighted};
    ///
    /// // Two numbers must both reach 20, but may not be equal on the way. Alone, the first has it easier.
    /// let grow = |&n: &u32| [n + 1, 2 * n].into_iter().filter(|&next| next <= 20);
    /// let moves = |&(a, b): &(u32, u32)| grow(&a).map(move |a| (a, b)).chain(grow(&b).map(move |b| (a, b)));
    /// let pair = unweighted((1, 2), |at| moves(at).filter(|&(a, b)| a != b || a == 20), |&at| at == (20, 20));
    /// let alone = unweighted(1, grow, |&n| n == 20);
    ///
    /// let bound = Search::new(&alone).solve_space()?.heuristic(|&(a, _)| a);
    /// let guided = solve(&(&pair).guided_by(bound));
    /// assert_eq!(guided.solution(), solve(&pair).solution());
    /// assert!(guided.stats().expanded < solve(&pair).stats().expanded);
    /// # Ok::<(), fewest::Stopped>(())
    /// ```
    pub fn heuristic<S, F: Fn(&S) -> P::State>(self, project: F) -> impl Fn(&S) -> Option<Cost> {
        move |state| self.distance(&project(state)).unwrap_or(Some(0))
    }

    /// The work that it took.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    pub(super) fn puzzle(&self) -> &P {
        self.puzzle.borrow()
    }

    fn id_of(&self, state: &P::State) -> Result<usize, UnknownState> {
        self.states.id_of(self.puzzle(), state).map(|id| id as usize).ok_or(UnknownState)
    }

    fn to_goal(&self, state: &P::State) -> Result<Option<Distance>, UnknownState> {
        Ok(self.distances[self.id_of(state)?])
    }

    /// The distance to a goal from `state` if it begins with the given move.
    pub(super) fn distance_by(
        &self,
        state: &P::State,
        mv: &P::Move,
        next: &P::State,
    ) -> Option<Distance> {
        self.to_goal(next).ok()??.step(self.puzzle().cost(state, mv, next)).ok()?
    }
}

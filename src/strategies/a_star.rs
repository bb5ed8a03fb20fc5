use std::hash::Hash;

use smallvec::SmallVec;

use crate::engine::breadth_first::{BreadthFirst, Paths};
use crate::engine::cheapest_path::CheapestPath;
use crate::engine::search_graph::Status;
use crate::model::{Cost, Distance, Over, Puzzle, StopReason, has_unit_costs};
use crate::run::{Incumbent, Monitor, Outcome, Report, Search, Searched, Strategy};

/// A*: always expands the state with the lowest cost so far plus lower bound.
///
/// It stores every state that it meets, and reopens one if an inconsistent lower bound led it
/// there by a detour first. With unit costs it goes breadth-first for as long as every bound is
/// zero, so a puzzle that has none is solved as quickly as by [`Bfs`](crate::Bfs).
///
/// ```
/// use fewest::{AStar, Search};
///
/// let puzzle = fewest::from_fn(1, |&n| [("+1", n + 1), ("x2", n * 2)], |&n| n == 100);
/// assert_eq!(Search::new(&puzzle).run(AStar).solution().unwrap().cost(), 8);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct AStar;

impl<P: Puzzle> Strategy<P> for AStar {
    fn name(&self) -> &str {
        "astar"
    }

    search_from_one_start!();

    #[inline]
    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        AStarRun::new(puzzle, starts, monitor)?.resume(puzzle, best, monitor)
    }
}

/// Solves `puzzle` with [`AStar`], no bound and no budget.
///
/// That is the safe choice for a puzzle that nothing is known about: it ends on every finite
/// space, with or without costs, cycles or a lower bound. It does keep every state in memory, so
/// for a huge space use [`Search`] with [`IdaStar`](crate::IdaStar) or a
/// [`Budget`](crate::Budget).
///
/// ```
/// let even = fewest::from_fn(0, |&n| [((), (n + 2) % 10)], |&n| n == 7);
/// assert!(fewest::solve(&even).is_unsolvable());
/// ```
pub fn solve<P: Puzzle>(puzzle: &P) -> Report<P::State, P::Move> {
    Search::new(puzzle).run(AStar)
}

/// A* under way.
#[allow(clippy::large_enum_variant, reason = "a box would cost a tiny search an allocation")]
pub(crate) enum AStarRun<S, M> {
    /// While every lower bound has been zero.
    Blind {
        search: BreadthFirst<S, M>,
        /// The bounds of the newest states, from the first that was not zero.
        bounds: Vec<Cost>,
    },
    Guided(CheapestPath<S, M>),
}

impl<S: Clone + Eq + Hash, M: Clone> AStarRun<S, M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(
        puzzle: &impl Over<S, M>,
        starts: &[S],
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let bounds: SmallVec<[_; 1]> =
            starts.iter().map(|start| puzzle.lower_bound(start)).collect();
        let starts = starts.iter().cloned();
        if has_unit_costs(puzzle) && bounds.iter().all(|&bound| bound == Some(0)) {
            let search = BreadthFirst::new(puzzle, starts, Paths::Kept, monitor)?;
            return Ok(Self::Blind { search, bounds: Vec::new() });
        }
        CheapestPath::new(puzzle, starts.zip(bounds), monitor).map(Self::Guided)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn resume(
        &mut self,
        puzzle: &impl Over<S, M>,
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Result<Outcome<S, M>, StopReason> {
        loop {
            let (search, bounds) = match self {
                Self::Guided(search) => return search.resume(puzzle, best, monitor),
                // This never happens, and saying so spares such puzzles the code below.
                Self::Blind { .. } if !has_unit_costs(puzzle) => {
                    return Err(StopReason::Unsupported);
                }
                Self::Blind { search, bounds } => (search, bounds),
            };
            let admits = |state: &S| {
                let bound = puzzle.lower_bound(state);
                bounds.extend(bound.filter(|&bound| bound > 0 || !bounds.is_empty()));
                bound.is_some()
            };
            if let Some(outcome) = search.look_further(puzzle, admits, monitor)? {
                return best.vet(outcome, monitor);
            }
            if !bounds.is_empty() {
                let guided = Self::Guided(go_on_best_first(puzzle, search, bounds, monitor)?);
                if let Self::Blind { search, .. } = std::mem::replace(self, guided) {
                    search.free(puzzle, monitor);
                }
            }
        }
    }
}

/// A best-first search that has got as far as `layers`, whose newest states have `bounds`.
#[cold]
fn go_on_best_first<S: Clone + Eq + Hash, M: Clone>(
    puzzle: &impl Over<S, M>,
    layers: &BreadthFirst<S, M>,
    bounds: &[Cost],
    monitor: &mut Monitor,
) -> Result<CheapestPath<S, M>, StopReason> {
    let mut guided = CheapestPath::new(puzzle, [], monitor)?;
    let search = &mut guided.search;
    let zeros = std::iter::repeat_n(&0, layers.states.len() - bounds.len());
    for (id, &bound) in (0..).zip(zeros.chain(bounds)) {
        monitor.poll_round(id as usize)?;
        let parent = layers.parent(id);
        let moves = parent.map_or(0, |parent| search.frontier.graph.moves(parent) + 1);
        let step = parent.map(|parent| (parent, layers.any_move.clone()));
        let distance = Distance { cost: moves.into(), moves };
        search.add(puzzle, layers.states[id].clone(), step, distance, Some(bound), monitor)?;
        if id < layers.frontier.start {
            search.frontier.graph.set_status(id, Status::Closed);
        }
    }
    Ok(guided)
}

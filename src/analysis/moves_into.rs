//! The moves of a [`Graph`](super::graph::Graph), and what follows from them alone: distances to the
//! goals, and counts of solutions. Nothing here depends on the type of a puzzle.

use std::iter;
use std::num::NonZeroU32;

use super::count::PathCounter;
use crate::engine::best_first::{BestFirst, Kept, Optimal, Ties};
use crate::model::{Cost, DenseIndex, Distance, MoveCost, Puzzle, StopReason};
use crate::run::Monitor;
use crate::storage::{Id, metered};

/// How far each state is from a goal.
pub(super) struct ToGoal {
    /// By id. `None` where the graph has no way to a goal that costs `u64::MAX` or less.
    pub distances: Vec<Option<Distance>>,
    /// Whether some such state does have a dearer way.
    pub overflowed: bool,
}

/// The ids that have no way to go.
#[inline]
pub(super) fn goals_among(
    distances: &[Option<Distance>],
    monitor: &mut Monitor,
) -> Result<Vec<Id>, StopReason> {
    let mut goals = Vec::new();
    for (id, _) in (0..).zip(distances).filter(|&(_, &left)| left == Some(Distance::ZERO)) {
        metered::push(&mut goals, id, monitor)?;
    }
    Ok(goals)
}

/// For each state, a linked list of the moves that lead to it.
#[derive(Default)]
pub(super) struct MovesInto {
    newest: Vec<Option<MoveLink>>,
    /// By move: its source, and the move into the same state that was added before it.
    moves: Vec<(Id, Option<MoveLink>)>,
    /// By move. Empty with unit costs.
    pub costs: Vec<Cost>,
}

/// One more than a move's number.
type MoveLink = NonZeroU32;

impl MovesInto {
    /// Makes sure that there is a list for each of `len` states.
    pub fn cover(&mut self, len: usize, monitor: &mut Monitor) -> Result<(), StopReason> {
        (self.newest.len()..len).try_for_each(|_| metered::push(&mut self.newest, None, monitor))
    }

    /// Makes sure that the next [`add`](Self::add) succeeds, and returns its link.
    pub fn make_room(&mut self, monitor: &mut Monitor) -> Result<MoveLink, StopReason> {
        metered::make_room(&mut self.moves, monitor)?;
        u32::try_from(self.moves.len() + 1).ok().and_then(MoveLink::new).ok_or(StopReason::Memory)
    }

    pub fn add(&mut self, from: Id, to: Id, monitor: &mut Monitor) -> Result<(), StopReason> {
        let link = self.make_room(monitor)?;
        self.moves.push((from, self.newest[to as usize].replace(link)));
        Ok(())
    }

    /// The number and the source of each move into `id`, newest first.
    pub fn of(&self, id: Id) -> impl Iterator<Item = (usize, Id)> {
        let number = |link: MoveLink| link.get() as usize - 1;
        let newest = self.newest[id as usize].map(number);
        iter::successors(newest, move |&at| self.moves[at].1.map(number))
            .map(|at| (at, self.moves[at].0))
    }

    /// How many moves there are.
    pub fn len(&self) -> usize {
        self.moves.len()
    }

    /// The cost of the move with this number.
    pub fn cost_of(&self, mv: usize) -> Cost {
        self.costs.get(mv).copied().unwrap_or(1)
    }

    /// Dijkstra's algorithm, backwards from `goals`, in a graph of so many `states`.
    #[inline]
    pub fn to_goal(
        &self,
        states: usize,
        goals: Vec<Id>,
        monitor: &mut Monitor,
    ) -> Result<ToGoal, StopReason> {
        let mut distances = metered::filled(states, || None, monitor)?;
        // These states have been counted once already, when they were explored.
        let (helper, order) = (&mut monitor.helper(), Optimal(Ties::CostAndMoves));
        let mut search = BestFirst::new(self, goals, order, Kept::FirstParent, helper)?;
        while let Some(id) = search.search_until(self, |_| true, helper)? {
            distances[search.states[id] as usize] = Some(search.frontier.graph.distance(self, id));
        }
        monitor.note_peak(helper.ledger.stats.peak_memory);

        let is_solved = |id: Id| distances[id as usize].is_some();
        let has_unsolved_source = |id| self.of(id).any(|(_, from)| !is_solved(from));
        let overflowed = !self.costs.is_empty()
            && (0..distances.len() as Id).any(|id| is_solved(id) && has_unsolved_source(id));
        Ok(ToGoal { distances, overflowed })
    }

    /// By id, how many solutions are as short as `distances` says. The counts saturate.
    #[inline]
    pub fn count_solutions(
        &self,
        distances: &[Option<Distance>],
        monitor: &mut Monitor,
    ) -> Result<Vec<u128>, StopReason> {
        let goals = goals_among(distances, monitor)?;
        let on_best_paths = |id: Id| {
            self.of(id).filter_map(move |(mv, from)| {
                let through = distances[id as usize]?.step(self.cost_of(mv)).ok()?;
                (through? == distances[from as usize]?).then_some(from)
            })
        };
        let counts =
            PathCounter::new(distances.len(), on_best_paths, monitor)?.count(goals, monitor)?;
        Ok(counts.expect("each move of a best path leaves one move fewer, so they form no cycle"))
    }
}

/// The graph with its moves turned around. Each move is its own cost.
impl Puzzle for MovesInto {
    type State = Id;
    type Move = Cost;

    fn start(&self) -> Id {
        0
    }

    fn successors(&self, &id: &Id) -> impl IntoIterator<Item = (Cost, Id)> {
        self.of(id).map(|(mv, from)| (self.cost_of(mv), from))
    }

    fn is_goal(&self, _: &Id) -> bool {
        false
    }

    fn cost(&self, _: &Id, &cost: &Cost, _: &Id) -> impl MoveCost {
        cost
    }

    fn dense_index(&self, &id: &Id) -> Option<DenseIndex> {
        Some(DenseIndex { index: id as usize, count: self.newest.len() })
    }
}

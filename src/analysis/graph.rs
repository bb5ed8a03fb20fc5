//! A state space held in full, so that its moves can be followed backwards.

use std::hash::Hash;
use std::iter;
use std::num::NonZeroU32;

use super::count::PathCounter;
use crate::engine::best_first::{BestFirst, Kept, Order, Ties};
use crate::model::{Cost, DenseIndex, Distance, MoveCost, Puzzle, StopReason, has_unit_costs};
use crate::run::Monitor;
use crate::storage::{Id, StateIds, metered};

/// For each state, a linked list of the moves that lead to it.
#[derive(Default)]
pub(super) struct MovesInto {
    newest: Vec<Option<MoveLink>>,
    /// By move: its source, and the move into the same state that was added before it.
    moves: Vec<(Id, Option<MoveLink>)>,
}

/// One more than a move's number.
type MoveLink = NonZeroU32;

impl MovesInto {
    /// Makes sure that there is a list for each of `len` states.
    fn cover(&mut self, len: usize, monitor: &mut Monitor) -> Result<(), StopReason> {
        (self.newest.len()..len).try_for_each(|_| metered::push(&mut self.newest, None, monitor))
    }

    /// Makes sure that the next [`add`](Self::add) succeeds, and returns its link.
    fn make_room(&mut self, monitor: &mut Monitor) -> Result<MoveLink, StopReason> {
        metered::make_room(&mut self.moves, monitor)?;
        u32::try_from(self.moves.len() + 1).ok().and_then(MoveLink::new).ok_or(StopReason::Memory)
    }

    fn add(&mut self, from: Id, to: Id, monitor: &mut Monitor) -> Result<(), StopReason> {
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
}

/// States in breadth-first order, with every move between them.
pub(super) struct Graph<S> {
    pub states: StateIds<S>,
    pub moves_into: MovesInto,
    /// By move. Empty with unit costs.
    costs: Vec<Cost>,
}

/// How far each state is from a goal.
pub(super) struct ToGoal {
    /// By id. `None` where the graph has no way to a goal that costs `u64::MAX` or less.
    pub distances: Vec<Option<Distance>>,
    /// Whether some such state does have a dearer way.
    pub overflowed: bool,
}

impl<S> Graph<S> {
    /// The cost of the move with this number.
    pub fn cost(&self, mv: usize) -> Cost {
        self.costs.get(mv).copied().unwrap_or(1)
    }
}

impl<S: Clone + Eq + Hash> Graph<S> {
    pub fn new(empty: StateIds<S>) -> Self {
        Self { states: empty, moves_into: MovesInto::default(), costs: Vec::new() }
    }

    /// The id of `state`, which is added if it is new.
    pub fn intern(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: S,
        monitor: &mut Monitor,
    ) -> Result<Id, StopReason> {
        if self.states.is_crowded() {
            self.states.make_room(puzzle, monitor)?;
        }
        let key = self.states.key(puzzle, &state);
        if let Some(id) = self.states.find(puzzle, &state, &key) {
            return Ok(id);
        }
        self.moves_into.cover(self.states.len() + 1, monitor)?;
        self.states.adder().push(puzzle, state, &key, monitor)
    }

    /// Adds each of `states` that is new.
    pub fn intern_all(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        states: &[S],
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        states.iter().enumerate().try_for_each(|(round, state)| {
            monitor.poll_round(round)?;
            self.intern(puzzle, state.clone(), monitor).map(drop)
        })
    }

    /// Adds the moves from state `from`, and the states that they reach.
    pub fn expand(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        from: Id,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        self.expand_with(puzzle, from, |_, _, _| Ok(()), monitor)
    }

    /// As [`expand`](Self::expand), and shows each move with the state that it leads to.
    pub fn expand_with<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        from: Id,
        mut on_move: impl FnMut(P::Move, Id, &mut Monitor) -> Result<(), StopReason>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        monitor.expand()?;
        let state = self.states[from].clone();
        for (mv, next) in puzzle.successors(&state) {
            monitor.generate();
            // Room first, so that running out of it leaves no state without its move.
            self.moves_into.make_room(monitor)?;
            if !has_unit_costs(puzzle) {
                let step = Distance::ZERO.step(puzzle.cost(&state, &mv, &next))?;
                metered::push(
                    &mut self.costs,
                    step.ok_or(StopReason::CostOverflow)?.cost,
                    monitor,
                )?;
            }
            let to = self.intern(puzzle, next, monitor)?;
            self.moves_into.add(from, to, monitor)?;
            on_move(mv, to, monitor)?;
            monitor.poll_round(self.moves_into.moves.len())?;
        }
        Ok(())
    }

    /// Searches backwards from every goal.
    pub fn to_goal(
        &self,
        puzzle: &impl Puzzle<State = S>,
        monitor: &mut Monitor,
    ) -> Result<ToGoal, StopReason> {
        let (count, mut distances) =
            (self.states.len(), metered::filled(self.states.len(), || None, monitor)?);
        let mut goals = Vec::new();
        for (id, state) in (0..).zip(self.states.states()) {
            monitor.poll_round(id as usize)?;
            if puzzle.is_goal(state) {
                metered::push(&mut goals, id, monitor)?;
            }
        }
        let backward = Backward { moves_into: &self.moves_into, costs: &self.costs, count };
        backward.measure(goals, &mut distances, monitor)?;
        let is_solved = |id: Id| distances[id as usize].is_some();
        let has_unsolved_source = |id| self.moves_into.of(id).any(|(_, from)| !is_solved(from));
        let overflowed = !has_unit_costs(puzzle)
            && (0..count as Id).any(|id| is_solved(id) && has_unsolved_source(id));
        Ok(ToGoal { distances, overflowed })
    }

    /// By id, how many solutions are as short as `distances` says. The counts saturate.
    pub fn count_solutions(
        &self,
        distances: &[Option<Distance>],
        monitor: &mut Monitor,
    ) -> Result<Vec<u128>, StopReason> {
        let mut goals = Vec::new();
        for (id, _) in (0..).zip(distances).filter(|&(_, &left)| left == Some(Distance::ZERO)) {
            metered::push(&mut goals, id, monitor)?;
        }
        let on_best_paths = |id: Id| {
            self.moves_into.of(id).filter_map(move |(mv, from)| {
                let through = distances[id as usize]?.step(self.cost(mv)).ok()?;
                (through? == distances[from as usize]?).then_some(from)
            })
        };
        let counts =
            PathCounter::new(distances.len(), on_best_paths, monitor)?.count(goals, monitor)?;
        Ok(counts.expect("each move of a best path leaves one move fewer, so they form no cycle"))
    }
}

/// A graph with its moves turned around, as a puzzle whose moves are their own costs.
struct Backward<'g> {
    moves_into: &'g MovesInto,
    costs: &'g [Cost],
    count: usize,
}

impl Backward<'_> {
    #[inline]
    fn measure(
        &self,
        goals: Vec<Id>,
        distances: &mut [Option<Distance>],
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        // These states have been counted once already, when they were explored.
        let (helper, order) = (&mut monitor.helper(), Order::Optimal(Ties::CostAndMoves));
        let mut search = BestFirst::new(self, goals, order, Kept::FirstParent, helper)?;
        while let Some(id) = search.search_until(self, |_| true, helper)? {
            distances[search.states[id] as usize] = Some(search.frontier.graph.distance(self, id));
        }
        monitor.note_peak(helper.ledger.stats.peak_memory);
        Ok(())
    }
}

impl Puzzle for Backward<'_> {
    type State = Id;
    type Move = Cost;

    fn start(&self) -> Id {
        0
    }

    fn successors(&self, &id: &Id) -> impl IntoIterator<Item = (Cost, Id)> {
        self.moves_into.of(id).map(|(mv, from)| (self.costs.get(mv).copied().unwrap_or(1), from))
    }

    fn is_goal(&self, _: &Id) -> bool {
        false
    }

    fn cost(&self, _: &Id, &cost: &Cost, _: &Id) -> impl MoveCost {
        cost
    }

    fn dense_index(&self, &id: &Id) -> Option<DenseIndex> {
        Some(DenseIndex { index: id as usize, count: self.count })
    }
}

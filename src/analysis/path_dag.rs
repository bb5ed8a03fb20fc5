//! All the best solutions at once, as a graph of the moves that they make.

use super::count::PathCounter;
use crate::engine::best_first::{BestFirst, Kept, NodeStatus, Optimal, Ties};
use crate::model::{Cause, Cost, Distance, Puzzle, StopReason, plain};
use crate::run::{Monitor, Outcome};
use crate::storage::{Id, StateSet, metered};

pub(super) struct PathDag<'p, P: Puzzle> {
    pub puzzle: &'p P,
    search: BestFirst<P::State, P::Move>,
    /// The starts that some best solution begins at.
    pub starts: Vec<(P::State, Id)>,
    /// The moves that best solutions make, and by id where those from each state begin.
    moves: Vec<(P::Move, Id)>,
    first_move: Vec<usize>,
    pub cost: Option<Cost>,
    pub is_unsolvable: bool,
    /// It saturates. `None` if free moves form a cycle.
    pub count: Option<u128>,
}

/// A move, with the real state that it leads to and that state's id.
pub(super) type Successor<P> = (<P as Puzzle>::Move, <P as Puzzle>::State, Id);

impl<'p, P: Puzzle> PathDag<'p, P> {
    /// Finds the solutions that tie with the best. A solution ends at its first goal.
    pub fn find(
        puzzle: &'p P,
        starts: &[P::State],
        ties: Ties,
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let (sources, order) = (starts.iter().cloned(), Optimal(ties));
        let mut search = BestFirst::new(puzzle, sources, order, Kept::AllParents, monitor)?;
        let mut goals = Vec::new();
        while let Some(goal) = search.search_until(puzzle, |at| puzzle.is_goal(at), monitor)? {
            let distance = search.frontier.graph.distance(puzzle, goal);
            monitor.found(distance.cost);
            if monitor.is_contradicted() {
                return Err(StopReason::FaultyPuzzle);
            }
            let any_moves = Distance::any_costing(distance.cost);
            search.frontier.limit = if ties == Ties::Cost { any_moves } else { distance };
            // A solution ends at its first goal, so that is not expanded.
            search.chosen = None;
            metered::push(&mut goals, goal, monitor)?;
        }
        search.frontier.graph.mark_useful(&goals, monitor)?;
        let cost = goals.first().map(|_| search.frontier.limit.cost);
        let is_unsolvable = cost.is_none()
            && search.frontier.cutoffs.conclude(monitor)? == Outcome::<(), ()>::Unsolvable;

        let (moves, first_move) = Default::default();
        let mut dag = Self {
            puzzle,
            search,
            starts: Vec::new(),
            moves,
            first_move,
            cost,
            is_unsolvable,
            count: None,
        };
        dag.collect_starts(starts, monitor)?;
        dag.collect_moves(monitor)?;
        dag.count = dag.count_from(goals, monitor)?;
        Ok(dag)
    }

    /// Keeps each useful start once. Mirror images share an id, yet are different starts.
    fn collect_starts(
        &mut self,
        starts: &[P::State],
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let real = &plain(self.puzzle);
        let mut seen = StateSet::for_states_like(real, starts.first(), monitor)?;
        for (round, start) in starts.iter().enumerate() {
            monitor.poll_round(round)?;
            if let Some(id) = self.useful_id(start)
                && seen.insert(real, start.clone(), monitor)?.is_some()
            {
                monitor.reserve(self.puzzle.heap_bytes(start))?;
                metered::push(&mut self.starts, (start.clone(), id), monitor)?;
            }
        }
        seen.free(real, monitor);
        Ok(())
    }

    /// Asks for the moves once, so that no later change of mind can cut a listing short.
    fn collect_moves(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        let (mut moves, mut first_move) = (Vec::new(), Vec::new());
        for (id, state) in (0..).zip(self.search.states.states()) {
            monitor.poll_round(id as usize)?;
            metered::push(&mut first_move, moves.len(), monitor)?;
            if self.is_useful(id) && !self.puzzle.is_goal(state) {
                monitor.expand()?;
                for (mv, _, to) in self.ask_for_steps(state, id) {
                    metered::push(&mut moves, (mv, to), monitor)?;
                }
            }
        }
        metered::push(&mut first_move, moves.len(), monitor)?;
        (self.moves, self.first_move) = (moves, first_move);
        Ok(())
    }

    /// How many solutions end at `goals`, or `None` if they can go round a cycle.
    fn count_from(
        &self,
        goals: Vec<Id>,
        monitor: &mut Monitor,
    ) -> Result<Option<u128>, StopReason> {
        let graph = &self.search.frontier.graph;
        let parents = |id| graph.parents(id).take_while(move |_| self.is_useful(id));
        let counter = PathCounter::new(self.len(), parents, monitor)?;
        // The puzzle has been asked for these moves twice, and must have given the same ones.
        if self
            .useful_ids()
            .any(|id| counter.moves_left[id as usize] as usize != self.moves_from(id).len())
        {
            return Err(monitor.blame(Cause::LostPath));
        }
        let total = |counts: Vec<u128>| {
            self.starts.iter().map(|&(_, id)| counts[id as usize]).fold(0, u128::saturating_add)
        };
        Ok(counter.count(goals, monitor)?.map(total))
    }

    fn is_useful(&self, id: Id) -> bool {
        self.search.frontier.graph.status(id) == NodeStatus::Marked
    }

    fn useful_id(&self, state: &P::State) -> Option<Id> {
        self.search.states.id_of(self.puzzle, state).filter(|&id| self.is_useful(id))
    }

    fn useful_ids(&self) -> impl Iterator<Item = Id> {
        (0..self.search.states.len() as Id).filter(|&id| self.is_useful(id))
    }

    /// The states that lie on some best solution.
    pub fn states(&self) -> impl Iterator<Item = &P::State> {
        self.useful_ids().map(|id| &self.search.states[id])
    }

    /// How many ids there are.
    pub fn len(&self) -> usize {
        self.search.states.len()
    }

    pub fn moves_from(&self, id: Id) -> &[(P::Move, Id)] {
        &self.moves[self.first_move[id as usize]..self.first_move[id as usize + 1]]
    }

    /// The moves from `state` that stay on a best solution, as the puzzle lists them.
    fn ask_for_steps(&self, state: &P::State, id: Id) -> impl Iterator<Item = Successor<P>> {
        let (puzzle, frontier) = (self.puzzle, &self.search.frontier);
        let here = frontier.graph.distance(puzzle, id);
        puzzle.successors(state).into_iter().filter_map(move |(mv, next)| {
            let to = self.useful_id(&next)?;
            let (best, there) = (
                frontier.graph.distance(puzzle, to),
                here.step(puzzle.cost(state, &mv, &next)).ok()??,
            );
            (there == best || frontier.order.0 == Ties::Cost && there.cost == best.cost)
                .then_some((mv, next, to))
        })
    }

    /// The steps on from `state`, the first last. It fails if they are not those that were counted.
    pub fn steps(&self, state: &P::State, id: Id) -> Result<Vec<Successor<P>>, Cause> {
        let kept = self.moves_from(id);
        if self.puzzle.representative(state).is_none() || kept.is_empty() {
            let step =
                |(mv, to): &(P::Move, Id)| (mv.clone(), self.search.states[*to].clone(), *to);
            return Ok(kept.iter().rev().map(step).collect());
        }
        // What was kept may be a mirror image's moves.
        let mut steps: Vec<_> = self.ask_for_steps(state, id).collect();
        steps.reverse();
        if steps.len() == kept.len() { Ok(steps) } else { Err(Cause::LostPath) }
    }
}

//! Walks a puzzle's states, and runs every check on each.

use std::{iter, mem};

use super::backwards::Owners;
use super::fault::{Fault, FaultKind};
use super::local;
use crate::analysis::graph::Graph;
use crate::model::{Layering, Puzzle, StopReason, has_unit_costs, plain};
use crate::run::Monitor;
use crate::storage::{Id, StateIds, StateSet, metered};

/// States before this one are compared with all earlier ones, and the rest with the last few.
const ALL_PAIRS: Id = 4096;
const RECENT: Id = 64;
/// A longer list of goals is checked only this far.
const MAX_GOALS: usize = 1 << 20;

pub(super) struct Inspector<'p, P: Puzzle> {
    puzzle: &'p P,
    /// Made without the symmetry and the index, which are not to be trusted yet.
    graph: Graph<P::State>,
    start_count: Id,
    /// What `goals` lists, if the puzzle has it and it is not too long.
    goals: Option<StateSet<P::State>>,
    /// The state that has each dense index.
    owners: Owners<usize, P::State>,
    /// The layer of each state.
    depths: Vec<u32>,
    /// With unit costs: where the pruning rule stands after the canonical path to each state.
    runs: Vec<u32>,
    /// For a graded puzzle: the layer of each class.
    classes: (StateIds<P::State>, Vec<u32>),
    faults: Vec<Fault<P::State, P::Move>>,
    /// How many of those were found while the puzzle's answers could be trusted.
    confirmed: usize,
}

impl<'p, P: Puzzle> Inspector<'p, P> {
    pub fn new(puzzle: &'p P) -> Self {
        let graph = Graph::new(StateIds::default());
        let (owners, depths, runs, classes, faults, confirmed) = Default::default();
        Self {
            puzzle,
            graph,
            start_count: 0,
            goals: None,
            owners,
            depths,
            runs,
            classes,
            faults,
            confirmed,
        }
    }

    pub fn states(&self) -> usize {
        self.graph.states.len()
    }

    /// Keeps the faults found so far, unless `trust` says that moves may have been left out.
    pub fn confirm(&mut self, trust: Result<(), StopReason>) -> Result<(), StopReason> {
        trust.map(|()| self.confirmed = self.faults.len())
    }

    pub fn into_faults(mut self) -> Vec<Fault<P::State, P::Move>> {
        self.faults.truncate(self.confirmed);
        self.faults
    }

    pub fn explore(
        &mut self,
        starts: &[P::State],
        trust: impl Fn() -> Result<(), StopReason>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let (bare, mut id) = (&plain(self.puzzle), 0);
        for start in starts {
            self.graph.intern(bare, start.clone(), monitor)?;
            self.start_count = self.states() as Id;
        }
        self.read_goals(monitor)?;
        while (id as usize) < self.states() {
            self.confirm(trust())?;
            let depth = self.depths.get(id as usize).copied().unwrap_or(0);
            self.fill_depths(depth, monitor)?;
            if local::has_negative_cost(self.puzzle, &self.graph.states[id]) {
                self.report(FaultKind::NegativeCost, id);
            }
            self.graph.expand(bare, id, monitor)?;
            self.fill_depths(depth + 1, monitor)?;
            self.inspect_state(id);
            self.inspect_moves(id);
            self.inspect_grade(id, monitor)?;
            self.inspect_pruning(id, monitor)?;
            let state = self.graph.states[id].clone();
            // Searches index the representative, and pattern tables the state itself.
            for indexed in self.puzzle.representative(&state).into_iter().chain([state]) {
                self.inspect_index(indexed, id, monitor)?;
            }
            if self.faults.iter().any(|fault| fault.kind == FaultKind::EqHashMismatch) {
                // States can no longer be told apart, so the walk might never end.
                return Err(StopReason::FaultyPuzzle);
            }
            id += 1;
        }
        Ok(())
    }

    fn fill_depths(&mut self, depth: u32, monitor: &mut Monitor) -> Result<(), StopReason> {
        (self.depths.len()..self.states())
            .try_for_each(|_| metered::push(&mut self.depths, depth, monitor))
    }

    fn read_goals(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        let Some(goals) = self.puzzle.goals() else { return Ok(()) };
        let (bare, mut listed) = (&plain(self.puzzle), StateSet::default());
        for (round, goal) in goals.into_iter().enumerate() {
            monitor.poll_round(round)?;
            if round == MAX_GOALS {
                listed.free(bare, monitor);
                return Ok(());
            }
            if !self.puzzle.is_goal(&goal) && self.is_new(FaultKind::FalseGoal) {
                self.faults.push(Fault::new(FaultKind::FalseGoal, goal.clone(), Vec::new()));
            }
            listed.insert(bare, goal, monitor)?;
        }
        self.goals = Some(listed);
        Ok(())
    }

    fn inspect_state(&mut self, id: Id) {
        let (puzzle, bare, states) = (self.puzzle, &plain(self.puzzle), &self.graph.states);
        let state = &states[id];
        // The store took each of these for a different state, by its hash.
        let mut earlier = if id < ALL_PAIRS { 0..id } else { id - RECENT..id }
            .chain(self.ancestors(id).skip(1).take(RECENT as usize));
        let has_twin = earlier.any(|other| states[other] == *state);
        drop(earlier);
        let is_unlisted =
            |goals: &StateSet<_>| goals.find(bare, state, &goals.key(bare, state)).is_none();
        let is_missing = puzzle.is_goal(state) && self.goals.as_ref().is_some_and(is_unlisted);
        let found = [
            has_twin.then_some(FaultKind::EqHashMismatch),
            is_missing.then_some(FaultKind::MissingGoal),
            local::determinism(puzzle, state),
            local::false_predecessor(puzzle, state),
            local::reversibility(puzzle, state),
            local::symmetry(puzzle, state),
        ];
        found.into_iter().flatten().for_each(|kind| self.report(kind, id));
    }

    fn inspect_moves(&mut self, id: Id) {
        let state = self.graph.states[id].clone();
        let has_predecessors = self.puzzle.predecessors(&self.graph.states[0]).is_some();
        for (next, cost) in local::steps(self.puzzle, &state) {
            let Some(to) = self.graph.states.id_of(&plain(self.puzzle), &next) else { continue };
            if has_predecessors
                && local::lacks_predecessor(self.puzzle, &next, (state.clone(), cost))
            {
                self.report(FaultKind::MissingPredecessor, to);
            }
            let leads_back = self.depths[to as usize] < self.depths[id as usize];
            if leads_back && matches!(self.puzzle.layering(), Layering::Forward | Layering::Graded)
            {
                self.report(FaultKind::FalseLayering, id);
            }
        }
    }

    fn inspect_grade(&mut self, id: Id, monitor: &mut Monitor) -> Result<(), StopReason> {
        let (state, depth) = (&self.graph.states[id], self.depths[id as usize]);
        let class = self.puzzle.representative(state);
        let Some(class) = class.filter(|_| self.puzzle.layering() == Layering::Graded) else {
            return Ok(());
        };
        let (bare, (classes, depths)) = (&plain(self.puzzle), &mut self.classes);
        match classes.id_of(bare, &class) {
            Some(known) if depths[known as usize] == depth => {}
            Some(_) => self.report(FaultKind::FalseLayering, id),
            None => {
                classes.insert(bare, class, monitor)?;
                metered::push(depths, depth, monitor)?;
            }
        }
        Ok(())
    }

    /// States are met in canonical order, so the first move to each ends the best path to it.
    fn inspect_pruning(&mut self, id: Id, monitor: &mut Monitor) -> Result<(), StopReason> {
        let puzzle = self.puzzle;
        let Some(rule) = puzzle.move_pruning().filter(|_| has_unit_costs(puzzle)) else {
            return Ok(());
        };
        (self.runs.len()..self.start_count as usize)
            .try_for_each(|_| metered::push(&mut self.runs, 0, monitor))?;
        let (state, Some(&run)) = (self.graph.states[id].clone(), self.runs.get(id as usize))
        else {
            return Ok(());
        };
        for (mv, next) in puzzle.successors(&state) {
            let newest = self.runs.len() as Id;
            if self.graph.states.id_of(&plain(puzzle), &next) == Some(newest) {
                let run = rule(run, &mv);
                if run.is_none() {
                    self.report(FaultKind::PrunedBestPath, newest);
                }
                metered::push(&mut self.runs, run.unwrap_or(0), monitor)?;
            }
        }
        Ok(())
    }

    fn inspect_index(
        &mut self,
        state: P::State,
        id: Id,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let count = self.puzzle.dense_index(&self.graph.states[0]).map(|dense| dense.count);
        match self.puzzle.dense_index(&state) {
            None if count.is_none() => {}
            Some(dense) if Some(dense.count) == count && dense.index < dense.count => {
                let kind = FaultKind::IndexCollision { index: dense.index };
                let twin = self.owners.twin(self.puzzle, dense.index, &state, monitor)?.cloned();
                if twin.is_some() && self.is_new(kind) {
                    self.faults.push(Fault { twin, ..self.fault_at(kind, id) });
                }
                if self.puzzle.unrank(dense.index).is_some_and(|owner| owner != state) {
                    self.report(FaultKind::FalseUnrank, id);
                }
            }
            _ => self.report(FaultKind::IndexOutOfRange, id),
        }
        Ok(())
    }

    /// A way to a goal within the explored part is a real one, so no fault found here is false.
    pub fn judge_lower_bounds(&mut self) -> Result<(), StopReason> {
        let distances = self.graph.to_goal(self.puzzle, &mut Monitor::unlimited())?.distances;
        for (id, distance) in (0..).zip(distances) {
            let Some(distance) = distance else { continue };
            let bound = self.puzzle.lower_bound(&self.graph.states[id]);
            local::judge_bound(bound, distance.cost, distance.moves == 0)
                .into_iter()
                .for_each(|kind| self.report(kind, id));
        }
        Ok(())
    }

    pub fn add(&mut self, fault: Option<Fault<P::State, P::Move>>) {
        self.faults.extend(fault.filter(|fault| self.is_new(fault.kind)));
    }

    fn is_new(&self, kind: FaultKind) -> bool {
        self.faults.iter().all(|fault| mem::discriminant(&fault.kind) != mem::discriminant(&kind))
    }

    /// `id`, the state that it was first reached from, and so on to the start.
    fn ancestors(&self, id: Id) -> impl Iterator<Item = Id> {
        let parent = |&id: &Id| {
            if id < self.start_count { None } else { Some(self.graph.moves_into.of(id).last()?.1) }
        };
        iter::successors(Some(id), parent)
    }

    fn report(&mut self, kind: FaultKind, id: Id) {
        if self.is_new(kind) {
            self.faults.push(self.fault_at(kind, id));
        }
    }

    fn fault_at(&self, kind: FaultKind, id: Id) -> Fault<P::State, P::Move> {
        let states = &self.graph.states;
        let path: Vec<Id> = self.ancestors(id).collect();
        let moves = path.windows(2).rev().filter_map(|pair| {
            let mut successors = self.puzzle.successors(&states[pair[1]]).into_iter();
            successors.find(|(_, next)| *next == states[pair[0]]).map(|(mv, _)| mv)
        });
        Fault::new(kind, states[id].clone(), moves.collect())
    }
}

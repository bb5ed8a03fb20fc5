//! The part of a space that A* has explored, with every move in it.

use std::hash::Hash;
use std::ops::Range;

use super::count::PathCounter;
use super::graph::Graph;
use super::moves_into::{ToGoal, goals_among};
use crate::model::{Cause, Cost, Distance, Puzzle, Solution, StopReason, has_unit_costs, plain};
use crate::run::Monitor;
use crate::storage::{Id, MinHeap, StateIds, metered};

/// A start or a move, by its number. The starts come first, and a state's moves are in order.
pub(super) type Link = u32;

pub(super) struct Region<S, M> {
    /// Of real states, since a path may pass through two mirror images.
    graph: Graph<S>,
    starts: Link,
    moves: Vec<(M, Id)>,
    nodes: Vec<RegionNode>,
    open: MinHeap<(Distance, Id)>,
    pub expanded: usize,
    nearest_goal: Option<Distance>,
    /// Whether a path was too dear to follow.
    pub overflowed: bool,
}

struct RegionNode {
    from_start: Option<Distance>,
    /// `None` at a dead end.
    bound: Option<Cost>,
    is_goal: bool,
    /// `None` until it is expanded.
    links: Option<Range<Link>>,
}

impl<S, M> Region<S, M> {
    pub fn starts(&self) -> Range<Link> {
        0..self.starts
    }

    /// The moves from a state: none from a goal, or from one that is not expanded.
    pub fn links_from(&self, id: Id) -> Range<Link> {
        self.nodes[id as usize].links.clone().unwrap_or_default()
    }

    /// By id, the most that a way to a goal costs, or `None` if one can go round a cycle of two states
    /// or more. The costs saturate.
    pub fn dearest_ways(
        &self,
        to_goal: &[Option<Distance>],
        monitor: &mut Monitor,
    ) -> Result<Option<Vec<Cost>>, StopReason> {
        let leads_on = |from: Id, to: Id| from != to && to_goal[to as usize].is_some();
        let parents = |id: Id| {
            let sources = self.graph.moves_into.of(id).map(|(_, from)| from);
            sources.filter(move |&from| leads_on(from, id))
        };
        let mut dearest: Vec<Cost> = metered::zeroed(to_goal.len(), monitor)?;
        let settle = |id: Id| {
            let moves = self.links_from(id).map(|link| self.follow(link));
            let costs = moves
                .filter(|&(to, _)| leads_on(id, to))
                .map(|(to, step)| step.cost.saturating_add(dearest[to as usize]));
            dearest[id as usize] = costs.max().unwrap_or(0);
        };
        let (counter, goals) =
            (PathCounter::new(to_goal.len(), parents, monitor)?, goals_among(to_goal, monitor)?);
        Ok(counter.count_in_order(goals, settle, monitor)?.map(|_| dearest))
    }

    /// The state that `link` leads to, and how far that is.
    pub fn follow(&self, link: Link) -> (Id, Distance) {
        match link.checked_sub(self.starts).map(|number| number as usize) {
            None => (link, Distance::ZERO),
            Some(mv) => {
                (self.moves[mv].1, Distance { cost: self.graph.moves_into.cost_of(mv), moves: 1 })
            }
        }
    }
}

impl<S: Clone + Eq + Hash, M: Clone> Region<S, M> {
    pub fn new(
        puzzle: &impl Puzzle<State = S>,
        starts: &[S],
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let real = &plain(puzzle);
        let mut graph = Graph::new(StateIds::for_states_like(real, starts.first(), monitor)?);
        graph.intern_all(real, starts, monitor)?;
        let (starts, open) = (graph.states.len() as Link, MinHeap::default());
        let (moves, nodes, expanded, nearest_goal, overflowed) = Default::default();
        let mut region =
            Self { graph, starts, moves, nodes, open, expanded, nearest_goal, overflowed };
        region.rate_new_states(puzzle, monitor)?;
        region.relax(puzzle, Distance::ZERO, region.starts(), monitor)?;
        Ok(region)
    }

    /// Expands states until the best solution is certain, and they are twice as many as before.
    pub fn grow(
        &mut self,
        puzzle: &impl Puzzle<State = S, Move = M>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let enough = (2 * self.expanded).max(1);
        while let Some(horizon) = self.horizon(puzzle, monitor)?
            && horizon.cost <= monitor.cost_limit()
            && (self.expanded < enough || self.nearest_goal.is_none_or(|goal| goal >= horizon))
        {
            self.expand_nearest(puzzle, monitor)?;
        }
        Ok(())
    }

    /// Expands the state that lies at the [horizon](Self::horizon), after a call of that.
    pub fn expand_nearest(
        &mut self,
        puzzle: &impl Puzzle<State = S, Move = M>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let Some((_, id)) = self.open.pop() else { return Ok(()) };
        let (first, moves) = (self.moves.len(), &mut self.moves);
        let keep = |mv, to, monitor: &mut Monitor| metered::push(moves, (mv, to), monitor);
        self.graph.expand_with(&plain(puzzle), id, keep, monitor)?;
        let link = |mv| Link::try_from(mv + self.starts as usize).or(Err(StopReason::Memory));
        self.nodes[id as usize].links = Some(link(first)?..link(self.moves.len())?);
        self.expanded += 1;
        self.rate_new_states(puzzle, monitor)?;
        self.relax_from(puzzle, id, monitor)
    }

    /// No solution that leaves the region is shorter than this. `None` if there is no way out.
    pub fn horizon(
        &mut self,
        puzzle: &impl Puzzle,
        monitor: &mut Monitor,
    ) -> Result<Option<Distance>, StopReason> {
        while let Some(&(priority, id)) = self.open.peek() {
            let node = &self.nodes[id as usize];
            let is_current = node.priority(puzzle) == Some(priority);
            if is_current && node.links.is_none() {
                return Ok(Some(priority));
            }
            self.open.pop();
            if is_current {
                monitor.expand()?;
                monitor.reopen();
                self.relax_from(puzzle, id, monitor)?;
            }
        }
        Ok(None)
    }

    fn rate_new_states(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        for state in &self.graph.states.states()[self.nodes.len()..] {
            monitor.poll_round(self.nodes.len())?;
            let (bound, is_goal) = (puzzle.lower_bound(state), puzzle.is_goal(state));
            let node = RegionNode { from_start: None, bound, is_goal, links: None };
            metered::push(&mut self.nodes, node, monitor)?;
        }
        Ok(())
    }

    fn relax_from(
        &mut self,
        puzzle: &impl Puzzle,
        id: Id,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let so_far = self.nodes[id as usize].from_start.expect("a queued state has been reached");
        self.relax(puzzle, so_far, self.links_from(id), monitor)
    }

    fn relax(
        &mut self,
        puzzle: &impl Puzzle,
        so_far: Distance,
        links: Range<Link>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        for link in links {
            let (id, step) = self.follow(link);
            let (node, distance) = (&mut self.nodes[id as usize], so_far.plus(step));
            if node.from_start.is_some_and(|known| distance.is_none_or(|new| known <= new)) {
                continue;
            }
            node.from_start = distance;
            match node.priority(puzzle) {
                _ if node.is_goal && distance.is_some() => {
                    self.nearest_goal = self.nearest_goal.into_iter().chain(distance).min();
                }
                Some(priority) => self.open.push((priority, id), monitor)?,
                None => self.overflowed |= node.bound.is_some(),
            }
        }
        Ok(())
    }

    /// How far each state is from a goal within the region, which no true lower bound exceeds.
    pub fn to_goal(
        &self,
        puzzle: &impl Puzzle<State = S>,
        monitor: &mut Monitor,
    ) -> Result<ToGoal, StopReason> {
        let to_goal = self.graph.to_goal(puzzle, monitor)?;
        let overestimates = |(node, left): (&RegionNode, &Option<Distance>)| {
            left.is_some_and(|left| node.bound.is_none_or(|bound| bound > left.cost))
        };
        let is_faulty = self.nodes.iter().zip(&to_goal.distances).any(overestimates);
        if is_faulty { Err(monitor.blame(Cause::HighBound)) } else { Ok(to_goal) }
    }

    /// The solution that begins at a start and makes the moves of `route`.
    pub fn spell(&self, route: &[Link], cost: Cost) -> Solution<S, M> {
        let moves =
            route[1..].iter().map(|link| self.moves[(link - self.starts) as usize].0.clone());
        let states = route.iter().map(|&link| self.graph.states[self.follow(link).0].clone());
        Solution::new(moves.collect(), states.collect(), cost)
    }
}

impl RegionNode {
    /// The least length of a solution through it. States that an inconsistent bound has reopened go
    /// by their distance alone, which keeps the work from being exponential.
    fn priority(&self, puzzle: &impl Puzzle) -> Option<Distance> {
        let left = match self.bound? {
            _ if self.links.is_some() => Distance::ZERO,
            bound if has_unit_costs(puzzle) => {
                let most = u32::MAX - self.from_start?.moves;
                Distance { cost: bound.max(1), moves: bound.max(1).min(most.into()) as u32 }
            }
            bound => Distance { cost: bound, moves: 1 },
        };
        self.from_start?.plus(left)
    }
}

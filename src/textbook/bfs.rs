use std::collections::HashSet;

use super::a_star::best_first;
use super::log::{Guidance, Log, Node, Searched};
use crate::{
    Cost, Cut, Event, Incumbent, Monitor, Puzzle, Solution, StopReason, Strategy, has_unit_costs,
};

/// Breadth-first search: the paths of one move, then those of two, and so on, first in first out.
///
/// It never consults the lower bound. With real costs a longer path may be cheaper, so it takes the
/// cheapest path first. That is Dijkstra's algorithm, or [`AStar`](super::AStar) with no bound.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bfs;

impl<P: Puzzle> Strategy<P> for Bfs {
    fn name(&self) -> &str {
        "textbook-bfs"
    }

    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        let log = Log::new(puzzle, Guidance::Blind, monitor);
        if !has_unit_costs(puzzle) {
            return best_first(log, starts, best);
        }
        let mut search = Layers { log, queue: Vec::new(), seen: HashSet::new(), found: None };
        for start in starts {
            if let Some(node) = search.log.start(start).filter(|_| search.found.is_none()) {
                search.add(node, None)?;
            }
        }
        let (mut next, mut layer) = (0, 0);
        while next < search.queue.len() && search.found.is_none() {
            let threshold = search.queue[next].node.distance.cost + 1;
            if threshold > layer {
                layer = threshold;
                search.begin_layer(threshold)?;
            }
            search.expand(next)?;
            next += 1;
        }
        search.log.conclude(search.found, best)
    }
}

struct Layers<'l, 'm, P: Puzzle> {
    log: Log<'l, 'm, P>,
    /// Entries stay after their turn, so that paths can be traced back.
    queue: Vec<Entry<P>>,
    seen: HashSet<P::State>,
    found: Option<Solution<P::State, P::Move>>,
}

struct Entry<P: Puzzle> {
    node: Node<P::State>,
    /// The place of the parent in the queue, and the move from it.
    before: Option<(usize, P::Move)>,
}

impl<P: Puzzle> Layers<'_, '_, P> {
    fn begin_layer(&mut self, threshold: Cost) -> Result<(), StopReason> {
        self.log.prove(threshold);
        self.log.puzzle.trace(Event::Pass { threshold });
        self.log.monitor.begin_layer(threshold)
    }

    fn expand(&mut self, place: usize) -> Result<(), StopReason> {
        let Entry { node, before } = &self.queue[place];
        let parent =
            self.queue[before.as_ref().map_or(place, |before| before.0)].node.state.clone();
        let (puzzle, node) = (self.log.puzzle, node.clone());
        self.log.expand(&node)?;
        for (mv, next) in puzzle.successors(&node.state) {
            if let Some(next) = self.log.generate(&parent, &node, &mv, next)? {
                self.add(next, Some((place, mv)))?;
            }
            if self.found.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// Paths come by their moves and then in move order, so the first to a state is the best.
    fn add(
        &mut self,
        node: Node<P::State>,
        before: Option<(usize, P::Move)>,
    ) -> Result<(), StopReason> {
        if self.seen.contains(&node.state) {
            self.log.cut_off(&node.state, Cut::Duplicate);
            return Ok(());
        }
        // Any state but a goal is a move from one at least.
        let is_goal = self.log.puzzle.is_goal(&node.state);
        if node.distance.cost + Cost::from(!is_goal) > self.log.monitor.cost_limit() {
            self.log.cut_off(&node.state, Cut::OverLimit);
        } else if is_goal {
            self.found = self.trace_back(&Entry { node, before });
        } else {
            // In the queue and the set, and perhaps in the solution.
            self.log.reserve(&node.state, 3, size_of::<Entry<P>>())?;
            self.seen.insert(node.state.clone());
            self.queue.push(Entry { node, before });
        }
        Ok(())
    }

    fn trace_back(&self, goal: &Entry<P>) -> Option<Solution<P::State, P::Move>> {
        let (mut entry, mut steps) = (goal, Vec::new());
        while let Some((parent, mv)) = &entry.before {
            steps.push((mv.clone(), entry.node.state.clone()));
            entry = &self.queue[*parent];
        }
        Solution::from_steps(self.log.puzzle, entry.node.state.clone(), steps.into_iter().rev())
    }
}

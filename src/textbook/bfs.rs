use std::collections::HashMap;

use super::log::{Guidance, Log, Node, Searched};
use crate::{
    Cost, Cut, Event, Incumbent, Monitor, Puzzle, Solution, StopReason, Strategy, has_unit_costs,
};

/// Breadth-first search: the paths of one move, then those of two, and so on, first in first out.
///
/// It never consults the lower bound. With real costs a longer path may be cheaper, so it queues a
/// state again whenever one is, and goes on after a goal until no cheaper path is left (Moore 1959).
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
        let mut search = Layers { log, best, queue: Vec::new(), seen: HashMap::new(), found: None };
        for start in starts {
            if let Some(node) = search.log.start(start) {
                search.add(node, None)?;
            }
        }
        let (mut next, mut layer) = (0, 0);
        while next < search.queue.len() && !search.is_over() {
            let threshold = Cost::from(search.queue[next].node.distance.moves) + 1;
            if threshold > layer {
                layer = threshold;
                search.begin_layer(threshold)?;
            }
            search.expand(next)?;
            next += 1;
        }
        search.log.conclude(search.found, search.best)
    }
}

struct Layers<'l, 'm, 'b, P: Puzzle> {
    log: Log<'l, 'm, P>,
    best: &'l mut Incumbent<'b, P::State, P::Move>,
    /// Entries stay after their turn, so that paths can be traced back.
    queue: Vec<Entry<P>>,
    /// For each state, the cost of the cheapest path yet, and whether it has been expanded.
    seen: HashMap<P::State, (Cost, bool)>,
    found: Option<Solution<P::State, P::Move>>,
}

struct Entry<P: Puzzle> {
    node: Node<P::State>,
    /// The place of the parent in the queue, and the move from it.
    before: Option<(usize, P::Move)>,
}

impl<P: Puzzle> Layers<'_, '_, '_, P> {
    fn begin_layer(&mut self, threshold: Cost) -> Result<(), StopReason> {
        if has_unit_costs(self.log.puzzle) {
            self.log.prove(threshold);
        }
        self.log.puzzle.trace(Event::Pass { threshold });
        self.log.monitor.begin_layer(threshold)
    }

    fn expand(&mut self, place: usize) -> Result<(), StopReason> {
        let Entry { node, before } = &self.queue[place];
        let parent =
            self.queue[before.as_ref().map_or(place, |before| before.0)].node.state.clone();
        let (puzzle, node) = (self.log.puzzle, node.clone());
        let Some((_, was_expanded)) =
            self.seen.get_mut(&node.state).filter(|seen| seen.0 == node.distance.cost)
        else {
            // A cheaper path has come since.
            return Ok(());
        };
        self.log.expand(&node)?;
        if std::mem::replace(was_expanded, true) {
            self.log.monitor.reopen();
        }
        for (mv, next) in puzzle.successors(&node.state) {
            if let Some(next) = self.log.generate(&parent, &node, &mv, next)? {
                self.add(next, Some((place, mv)))?;
            }
            if self.is_over() {
                break;
            }
        }
        Ok(())
    }

    /// Paths come by their moves and then in move order, so a later one is better only if cheaper.
    fn add(
        &mut self,
        node: Node<P::State>,
        before: Option<(usize, P::Move)>,
    ) -> Result<(), StopReason> {
        let (puzzle, cost) = (self.log.puzzle, node.distance.cost);
        let is_goal = puzzle.is_goal(&node.state);
        let least = cost + Cost::from(!is_goal && has_unit_costs(puzzle));
        let is_beaten = self.found.as_ref().is_some_and(|found| found.cost() <= least);
        if self.seen.get(&node.state).is_some_and(|&(known, _)| known <= cost) {
            self.log.cut_off(&node.state, Cut::Duplicate);
        } else if least > self.log.monitor.cost_limit() || is_beaten {
            self.log.cut_off(&node.state, Cut::OverLimit);
        } else if is_goal {
            self.found = self.trace_back(&Entry { node, before });
            self.found.iter().for_each(|found| self.best.offer(found.clone(), self.log.monitor));
        } else {
            // In the queue and the map, and perhaps in two solutions and the incumbent.
            self.log.reserve(&node.state, 5, size_of::<Entry<P>>())?;
            self.seen.entry(node.state.clone()).or_default().0 = cost;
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

    fn is_over(&self) -> bool {
        self.found.as_ref().is_some_and(|found| self.log.is_unbeatable(found.distance()))
    }
}

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap};

use super::log::{Guidance, Log, Node, Searched};
use crate::{Cost, Cut, Incumbent, Monitor, Puzzle, Solution, StopReason, Strategy};

/// A* (Hart, Nilsson and Raphael 1968): always expands the open state with the lowest cost so far
/// plus lower bound, and reopens a state if a better path to it turns up.
///
/// Of equal estimates it takes the one of fewest moves, so that every path that ties with the best
/// is known when a goal comes out. After [`any_optimal`](crate::Search::any_optimal) it takes the
/// lowest bound, which is quicker.
#[derive(Clone, Copy, Debug, Default)]
pub struct AStar;

impl<P: Puzzle> Strategy<P> for AStar {
    fn name(&self) -> &str {
        "textbook-astar"
    }

    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        best_first(Log::new(puzzle, Guidance::LowerBound, monitor), starts, best)
    }
}

/// With a `log` that is blind, this is Dijkstra's algorithm.
pub(super) fn best_first<P: Puzzle>(
    log: Log<P>,
    starts: &[P::State],
    best: &mut Incumbent<P::State, P::Move>,
) -> Searched<P> {
    let puzzle = log.puzzle;
    let mut search =
        Graph { log, records: Vec::new(), places: HashMap::new(), open: BTreeSet::new() };
    for start in starts {
        if let Some(node) = search.log.start(start) {
            search.relax(node, None)?;
        }
    }
    while let Some((priority, place)) = search.open.pop_first() {
        search.log.prove(priority.0);
        if puzzle.is_goal(&search.records[place].node.state) {
            let ties =
                search.open.iter().take_while(|entry| entry.0 == priority).map(|entry| entry.1);
            let goals = ties.filter(|&tie| puzzle.is_goal(&search.records[tie].node.state));
            let found = search.earliest_path_to(goals.chain([place]).collect());
            return search.log.conclude(found, best);
        }
        search.expand(place)?;
    }
    search.log.conclude(None, best)
}

/// The estimate, and what breaks its ties.
type Priority = (Cost, u64);

struct Graph<'l, 'm, P: Puzzle> {
    log: Log<'l, 'm, P>,
    /// One for each state met, the starts first.
    records: Vec<Record<P>>,
    places: HashMap<P::State, usize>,
    open: BTreeSet<(Priority, usize)>,
}

struct Record<P: Puzzle> {
    /// By the best path yet.
    node: Node<P::State>,
    /// The last move of each path that is as good as that.
    arrivals: Vec<Arrival<P::Move>>,
    was_expanded: bool,
}

struct Arrival<M> {
    parent: usize,
    /// The move, and its place among those of the parent.
    mv: M,
    order: usize,
}

impl<P: Puzzle> Graph<'_, '_, P> {
    fn priority(&self, node: &Node<P::State>) -> Priority {
        let tie = node.bound.filter(|_| self.log.monitor.any_optimal());
        (node.estimate(), tie.unwrap_or(node.distance.moves.into()))
    }

    fn expand(&mut self, place: usize) -> Result<(), StopReason> {
        let Record { node, arrivals, was_expanded } = &mut self.records[place];
        self.log.expand(node)?;
        if std::mem::replace(was_expanded, true) {
            self.log.monitor.reopen();
        }
        let (node, parent) = (node.clone(), arrivals.first().map_or(place, |first| first.parent));
        let puzzle = self.log.puzzle;
        for (order, (mv, next)) in puzzle.successors(&node.state).into_iter().enumerate() {
            if let Some(next) =
                self.log.generate(&self.records[parent].node.state, &node, &mv, next)?
            {
                self.relax(next, Some(Arrival { parent: place, mv, order }))?;
            }
        }
        Ok(())
    }

    /// Opens the state of `node`, unless it has been reached as well before.
    fn relax(
        &mut self,
        node: Node<P::State>,
        arrival: Option<Arrival<P::Move>>,
    ) -> Result<(), StopReason> {
        let known = self.places.get(&node.state).map(|&place| (place, &self.records[place].node));
        let place = match known.map(|(place, old)| (place, node.distance.cmp(&old.distance))) {
            Some((place, ordering @ (Ordering::Greater | Ordering::Equal))) => {
                self.log.cut_off(&node.state, Cut::Duplicate);
                return self.add_arrival(place, arrival.filter(|_| ordering.is_eq()));
            }
            _ if node.estimate() > self.log.monitor.cost_limit() => {
                self.log.cut_off(&node.state, Cut::OverLimit);
                return Ok(());
            }
            Some((place, Ordering::Less)) => {
                self.open.remove(&(self.priority(&self.records[place].node), place));
                let beaten = self.records[place].arrivals.drain(..).count();
                self.log.release(&node.state, 0, beaten * size_of::<Arrival<P::Move>>());
                self.records[place].node = node;
                place
            }
            None => {
                // In the record and the map, and perhaps in the solution.
                self.log.reserve(&node.state, 3, size_of::<Record<P>>())?;
                self.places.insert(node.state.clone(), self.records.len());
                self.records.push(Record { node, arrivals: Vec::new(), was_expanded: false });
                self.records.len() - 1
            }
        };
        self.open.insert((self.priority(&self.records[place].node), place));
        self.add_arrival(place, arrival)
    }

    fn add_arrival(
        &mut self,
        place: usize,
        arrival: Option<Arrival<P::Move>>,
    ) -> Result<(), StopReason> {
        let (Some(arrival), record) = (arrival, &mut self.records[place]) else { return Ok(()) };
        self.log.reserve(&record.node.state, 0, size_of_val(&arrival))?;
        record.arrivals.push(arrival);
        Ok(())
    }

    /// Goes back from the goals, noting for each state the first move that leads on to one.
    fn earliest_path_to(&self, mut unvisited: Vec<usize>) -> Option<Solution<P::State, P::Move>> {
        let mut onward = vec![None::<(&Arrival<P::Move>, usize)>; self.records.len()];
        let mut start = usize::MAX;
        while let Some(place) = unvisited.pop() {
            start = if self.records[place].arrivals.is_empty() { start.min(place) } else { start };
            for arrival in &self.records[place].arrivals {
                let known = onward[arrival.parent].map(|(known, _)| known.order);
                unvisited.extend(known.is_none().then_some(arrival.parent));
                if known.is_none_or(|known| arrival.order < known) {
                    onward[arrival.parent] = Some((arrival, place));
                }
            }
        }
        let state = |place: usize| self.records[place].node.state.clone();
        let steps = std::iter::successors(onward[start], |&(_, next)| onward[next]);
        let steps = steps.map(|(arrival, next)| (arrival.mv.clone(), state(next)));
        Solution::from_steps(self.log.puzzle, state(start), steps)
    }
}

//! Best-first search: A*, which is Dijkstra's algorithm where the lower bound is zero.

use super::cutoffs::{Cutoffs, Reach};
use super::depth_first::{Ending, Pass, Root};
use super::transpositions::Transpositions;
use crate::cost::Distance;
use crate::monitor::Monitor;
use crate::puzzle::{Puzzle, has_unit_costs};
use crate::report::{Outcome, StopReason};
use crate::search::Searched;
use crate::storage::{Arrival, Arrivals, Id, Key, OpenList, Priority, Store, metered};

/// The pass number of a state that waits to be expanded, and of one that has been.
const OPEN: u32 = 0;
pub(crate) const CLOSED: u32 = 1;

/// In a search of more states than this, successors are looked up in batches.
const FITS_IN_CACHE: usize = 1 << 14;
const BATCH: usize = 48;

/// Finds how long the best solution is, then picks the canonical one of that length.
///
/// Best-first order meets equally good solutions in no useful order, so it keeps no parents. One
/// depth-first pass picks the path, and the distances found here keep it from straying.
pub(crate) fn solve<P: Puzzle>(puzzle: &P, start: P::State, monitor: &mut Monitor) -> Searched<P> {
    let mut search = BestFirst::new(puzzle, start.clone(), monitor)?;
    let Some(optimum) = search.next_goal(monitor)? else {
        return search.cutoffs.conclude(monitor);
    };
    let mut table = Transpositions::reusing(search.into_arrivals(monitor));
    let pass = Pass { number: CLOSED + 1, limit: optimum, floor: optimum };
    monitor.count_pass();
    match pass.run(puzzle, Root::at(&start), &mut table, &|_| false, monitor)? {
        Ending::Solved(solution) => Ok(Outcome::Solved(solution)),
        Ending::Failed(_) | Ending::Abandoned => Err(StopReason::FaultyPuzzle),
    }
}

pub(crate) struct BestFirst<'p, P: Puzzle> {
    arrivals: Arrivals<'p, P>,
    open: OpenList,
    /// No solution longer than this is of interest.
    limit: Distance,
    pub cutoffs: Cutoffs,
    successors: Vec<(P::State, Key<P::State>, Reach)>,
}

impl<'p, P: Puzzle> BestFirst<'p, P> {
    pub fn new(puzzle: &'p P, start: P::State, monitor: &mut Monitor) -> Result<Self, StopReason> {
        let mut search = Self {
            arrivals: Arrivals::new(Store::new(puzzle, &start, monitor)),
            open: OpenList::default(),
            limit: Distance::any_costing(monitor.cost_limit()),
            cutoffs: Cutoffs::default(),
            successors: Vec::new(),
        };
        if let Some(reach) =
            search.cutoffs.admit(puzzle, &start, Some(Distance::ZERO), search.limit)
        {
            monitor.prove(reach.estimate);
            let key = search.arrivals.states().key(&start);
            search.arrive(start, &key, reach, monitor)?;
        }
        Ok(search)
    }

    /// Searches on to the next goal, and returns its distance. The first is the optimum; later
    /// calls look only for goals as good.
    pub fn next_goal(&mut self, monitor: &mut Monitor) -> Result<Option<Distance>, StopReason> {
        let puzzle = self.arrivals.states().puzzle();
        for round in 0.. {
            monitor.poll_round(round)?;
            let next = self.open.pop(monitor).filter(|(at, _)| at.cost <= self.limit.cost);
            let Some((priority, id)) = next else { break };
            let equals = self.open.bucket(priority);
            equals.iter().rev().take(3).for_each(|&soon| self.arrivals.prefetch(soon));
            // Expanding equals back to back lets their cache misses overlap.
            let may_wait = !equals.is_empty() && self.arrivals.states().len() > FITS_IN_CACHE;

            let Arrival { distance, pass } = self.arrivals.get(id);
            // A state is queued again for each better path, and the best comes out first.
            if pass == OPEN && (Distance { cost: priority.cost, ..distance }) <= self.limit {
                self.arrivals.set(id, Arrival { distance, pass: CLOSED });
                monitor.prove(priority.cost);
                if puzzle.is_goal(&self.arrivals.states()[id]) {
                    self.limit = distance;
                    return self.queue_successors(monitor).map(|()| Some(distance));
                }
                self.expand(id, distance, monitor)?;
            }
            if !may_wait || self.successors.len() >= BATCH {
                self.queue_successors(monitor)?;
            }
        }
        Ok(None)
    }

    #[inline]
    fn expand(&mut self, id: Id, from: Distance, monitor: &mut Monitor) -> Result<(), StopReason> {
        monitor.expand()?;
        let states = self.arrivals.states();
        let (puzzle, state) = (states.puzzle(), &states[id]);
        for (mv, next) in puzzle.successors(state) {
            monitor.generate();
            let distance = from.step(puzzle.cost(state, &mv, &next));
            if let Some(reach) = self.cutoffs.admit(puzzle, &next, distance, self.limit) {
                let key = states.key(&next);
                states.prefetch(&key);
                metered::push(&mut self.successors, (next, key, reach), monitor)?;
            }
        }
        Ok(())
    }

    /// The first successor is queued last, and so tried first among its equals.
    #[inline]
    fn queue_successors(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        while let Some((next, key, reach)) = self.successors.pop() {
            self.arrive(next, &key, reach, monitor)?;
        }
        Ok(())
    }

    /// Queues `state` unless it has been reached as well before. This reopens closed states,
    /// which an inconsistent lower bound calls for.
    #[inline]
    fn arrive(
        &mut self,
        state: P::State,
        key: &Key<P::State>,
        Reach { distance, estimate }: Reach,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let arrival = Arrival { distance, pass: OPEN };
        let id = match self.arrivals.states().find(&state, key) {
            None => self.arrivals.push(state, key, arrival, monitor)?,
            Some(id) if self.arrivals.get(id).distance <= distance => return Ok(()),
            Some(id) => {
                self.arrivals.set(id, arrival);
                id
            }
        };
        // With unit costs any goal will do, so prefer what looks nearest to one. With real costs
        // the first goal must also be the one of fewest moves.
        let tie = if has_unit_costs(self.arrivals.states().puzzle()) {
            estimate - distance.cost
        } else {
            distance.moves.into()
        };
        self.open.push(Priority { cost: estimate, tie }, id, monitor)
    }

    pub fn into_arrivals(self, monitor: &mut Monitor) -> Arrivals<'p, P> {
        self.open.free(monitor);
        self.arrivals
    }
}

//! Counting and listing every best solution.

use std::fmt;

use crate::cost::{Cost, Distance};
use crate::engine::best_first::{BestFirst, CLOSED};
use crate::monitor::Monitor;
use crate::puzzle::Puzzle;
use crate::report::{Outcome, Stats, StopReason, Stopped};
use crate::search::Search;
use crate::solution::Solution;
use crate::storage::{Arrivals, Id, OpenList, Priority, metered};

/// Every solution of least cost and, among those, fewest moves. See [`Search::optimal_solutions`].
pub struct OptimalSolutions<'p, P: Puzzle> {
    start: P::State,
    optimum: Option<Distance>,
    is_unsolvable: bool,
    ways: Ways<'p, P>,
    stats: Stats,
}

impl<P: Puzzle> fmt::Debug for OptimalSolutions<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut solutions = f.debug_struct("OptimalSolutions");
        solutions.field("cost", &self.cost()).field("count", &self.count());
        solutions.finish_non_exhaustive()
    }
}

/// The solutions are too many to count in a `u128`. They can still be listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there are at least 2^128 - 1 optimal solutions")]
#[non_exhaustive]
pub struct CountOverflow;

impl<'p, P: Puzzle> Search<'p, '_, P> {
    /// Finds every solution of least cost and fewest moves, without listing them.
    ///
    /// Two different moves to the same state make two solutions. There are none if the puzzle has
    /// no solution within [`max_cost`](Self::max_cost). It keeps what [`AStar`](crate::AStar)
    /// would if every tie went against it.
    ///
    /// ```
    /// use fewest::Search;
    ///
    /// let city = fewest::from_fn((0, 0), |&(x, y)| [('E', (x + 1, y)), ('N', (x, y + 1))], |&at| at == (2, 2));
    /// let best = Search::new(&city).optimal_solutions()?;
    /// assert_eq!(best.count(), Ok(6));
    /// assert_eq!(best.iter().nth(1).unwrap().moves(), ['E', 'N', 'E', 'N']);
    /// # Ok::<(), fewest::Stopped>(())
    /// ```
    pub fn optimal_solutions(&self) -> Result<OptimalSolutions<'p, P>, Stopped> {
        let (result, stats) = self.monitored(|start, monitor| {
            let mut search = BestFirst::new(self.puzzle, start.clone(), monitor)?;
            let optimum = search.next_goal(monitor)?;
            let is_unsolvable = optimum.is_none()
                && search.cutoffs.conclude(monitor)? == Outcome::<(), ()>::Unsolvable;
            while search.next_goal(monitor)?.is_some() {}
            let mut ways = Ways { arrivals: search.into_arrivals(monitor), counts: Vec::new() };
            if let Some(optimum) = optimum {
                ways.count(optimum, monitor)?;
            }
            Ok(OptimalSolutions { start, optimum, is_unsolvable, ways, stats: Stats::default() })
        });
        result.map(|solutions| OptimalSolutions { stats, ..solutions })
    }
}

impl<P: Puzzle> OptimalSolutions<'_, P> {
    /// What each of them costs, if there are any.
    pub fn cost(&self) -> Option<Cost> {
        self.optimum.map(|optimum| optimum.cost)
    }

    /// Whether it is proved that there is no solution at any cost, and not just none within
    /// [`max_cost`](Search::max_cost).
    pub fn is_unsolvable(&self) -> bool {
        self.is_unsolvable
    }

    /// How many there are.
    pub fn count(&self) -> Result<u128, CountOverflow> {
        match self.ways.counts.first().copied().unwrap_or(0) {
            u128::MAX => Err(CountOverflow),
            count => Ok(count),
        }
    }

    /// Whether there is exactly one.
    pub fn is_unique(&self) -> bool {
        self.count() == Ok(1)
    }

    /// Lists them in canonical order, making each only when it is asked for.
    pub fn iter(&self) -> impl Iterator<Item = Solution<P::State, P::Move>> {
        // For each move of the path, its place among the moves that lead on to a solution.
        let mut choices = self.optimum.map(|optimum| vec![0; optimum.moves as usize]);
        std::iter::from_fn(move || {
            let mut current = choices.take()?;
            let (mut moves, mut states) = (Vec::new(), vec![self.start.clone()]);
            let mut last_fork = None;
            for (depth, &choice) in current.iter().enumerate() {
                let mut onward = self.ways.onward(&states[depth]).skip(choice);
                let (mv, next, _) = onward.next()?;
                last_fork = onward.next().map(|_| depth).or(last_fork);
                drop(onward);
                moves.push(mv);
                states.push(next);
            }
            choices = last_fork.map(|depth| {
                current[depth] += 1;
                current[depth + 1..].fill(0);
                current
            });
            Some(Solution::new(moves, states, self.cost()?))
        })
    }

    /// The work that it took to find them.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }
}

/// For each state, in how many ways an optimal solution goes on from it.
struct Ways<'p, P: Puzzle> {
    arrivals: Arrivals<'p, P>,
    /// By id, so the start is first. Sums saturate.
    counts: Vec<u128>,
}

impl<P: Puzzle> Ways<'_, P> {
    fn count(&mut self, optimum: Distance, monitor: &mut Monitor) -> Result<(), StopReason> {
        let states = self.arrivals.states();
        self.counts = metered::zeroed(states.len(), monitor)?;
        // Deepest first, so that each state's successors are done before it.
        let mut queue = OpenList::default();
        for id in 0..states.len() as Id {
            monitor.poll_round(id as usize)?;
            let arrival = self.arrivals.get(id);
            if let Some(moves_left) = optimum.moves.checked_sub(arrival.distance.moves)
                && arrival.pass == CLOSED
            {
                queue.push(Priority { cost: moves_left.into(), tie: 0 }, id, monitor)?;
            }
        }
        while let Some((_, id)) = queue.pop(monitor) {
            monitor.expand()?;
            self.counts[id as usize] = if states.puzzle().is_goal(&states[id]) {
                (self.arrivals.get(id).distance == optimum).into()
            } else {
                self.onward(&states[id]).map(|(_, _, ways)| ways).fold(0, u128::saturating_add)
            };
        }
        Ok(())
    }

    /// The moves from `state` that stay on an optimal solution, each with its number of ways.
    fn onward(&self, state: &P::State) -> impl Iterator<Item = (P::Move, P::State, u128)> {
        let states = self.arrivals.states();
        let here = states.id_of(state).map(|id| self.arrivals.get(id).distance);
        states.puzzle().successors(state).into_iter().filter_map(move |(mv, next)| {
            let id = states.id_of(&next)?;
            let ways = Some(self.counts[id as usize]).filter(|&ways| ways > 0)?;
            let there = here?.step(states.puzzle().cost(state, &mv, &next))?;
            (there == self.arrivals.get(id).distance).then_some((mv, next, ways))
        })
    }
}

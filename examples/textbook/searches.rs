//! Four searches as they are taught, with none of the library's tuning.
//!
//! Each tries moves in order and keeps the first of equals, which is all that the canonical
//! solution takes when every move costs 1. With real costs only A* runs, and gives a cheapest path.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, VecDeque};

use fewest::{Cost, Monitor, MoveCost, Outcome, Puzzle, Solution, StopReason, Strategy};

type Step<P> = (<P as Puzzle>::Move, <P as Puzzle>::State);
type Answer<P> = Result<Outcome<<P as Puzzle>::State, <P as Puzzle>::Move>, StopReason>;
/// For each state met: the move that reached it, and the state that the move was made from.
type Parents<P> = HashMap<<P as Puzzle>::State, Option<Step<P>>>;

/// Breadth-first search: the states in order of their distance from the start.
pub struct Bfs;

impl<P: Puzzle> Strategy<P> for Bfs {
    fn name(&self) -> &str {
        "textbook bfs"
    }

    fn search(&self, puzzle: &P, start: P::State, monitor: &mut Monitor) -> Answer<P> {
        require_unit_costs(puzzle)?;
        let mut parents = Parents::<P>::from([(start.clone(), None)]);
        let mut queue = VecDeque::from([(start, 0)]);
        while let Some((state, depth)) = queue.pop_front() {
            if depth > limit(monitor) {
                return Ok(Outcome::NoneWithinBound);
            } else if puzzle.is_goal(&state) {
                return trace_back(puzzle, &parents, state);
            }
            monitor.expand()?;
            for (mv, next) in puzzle.successors(&state) {
                monitor.generate();
                if !parents.contains_key(&next) {
                    parents.insert(next.clone(), Some((mv, state.clone())));
                    queue.push_back((next, depth + 1));
                }
            }
        }
        Ok(Outcome::Unsolvable)
    }
}

/// Recursive depth-first search down to `max_cost`. After a goal it looks only for shorter paths.
pub struct Dfs;

impl<P: Puzzle> Strategy<P> for Dfs {
    fn name(&self) -> &str {
        "textbook dfs"
    }

    fn search(&self, puzzle: &P, start: P::State, monitor: &mut Monitor) -> Answer<P> {
        require_unit_costs(puzzle)?;
        let depth = monitor.max_cost().ok_or(StopReason::Unsupported)?;
        match shortest_within(puzzle, &start, depth, monitor)? {
            Some(steps) => solved(puzzle, start, steps),
            None => Ok(Outcome::NoneWithinBound),
        }
    }
}

/// The steps of the shortest path from `state`, the last first, if it has at most `depth`.
fn shortest_within<P: Puzzle>(
    puzzle: &P,
    state: &P::State,
    mut depth: Cost,
    monitor: &mut Monitor,
) -> Result<Option<Vec<Step<P>>>, StopReason> {
    if puzzle.is_goal(state) {
        return Ok(Some(Vec::new()));
    }
    let mut best = None;
    monitor.expand()?;
    for (mv, next) in puzzle.successors(state) {
        let Some(left) = depth.checked_sub(1) else { break };
        monitor.generate();
        if let Some(mut steps) = shortest_within(puzzle, &next, left, monitor)? {
            depth = steps.len() as Cost;
            steps.push((mv, next));
            best = Some(steps);
        }
    }
    Ok(best)
}

/// Iterative-deepening A*: depth-first passes, each cut off where the cost so far plus the lower
/// bound passes a threshold. The next threshold is the lowest that was cut off.
pub struct IdaStar;

enum Pass<Steps> {
    Found(Steps),
    /// The lowest estimate that was cut off, if any was.
    CutOff(Option<Cost>),
}

impl<P: Puzzle> Strategy<P> for IdaStar {
    fn name(&self) -> &str {
        "textbook ida"
    }

    fn search(&self, puzzle: &P, start: P::State, monitor: &mut Monitor) -> Answer<P> {
        require_unit_costs(puzzle)?;
        let mut threshold = 0;
        while threshold <= limit(monitor) {
            monitor.prove(threshold);
            match pass(puzzle, &mut vec![start.clone()], threshold, monitor)? {
                Pass::Found(steps) => return solved(puzzle, start, steps),
                Pass::CutOff(Some(lowest)) => threshold = lowest,
                Pass::CutOff(None) => return Ok(Outcome::Unsolvable),
            }
        }
        Ok(Outcome::NoneWithinBound)
    }
}

fn pass<P: Puzzle>(
    puzzle: &P,
    path: &mut Vec<P::State>,
    threshold: Cost,
    monitor: &mut Monitor,
) -> Result<Pass<Vec<Step<P>>>, StopReason> {
    let (cost, state) = (path.len() as Cost - 1, path[path.len() - 1].clone());
    let estimate = puzzle.lower_bound(&state).map(|bound| cost.saturating_add(bound));
    if estimate.is_none_or(|estimate| estimate > threshold) {
        return Ok(Pass::CutOff(estimate));
    } else if puzzle.is_goal(&state) {
        return Ok(Pass::Found(Vec::new()));
    }
    let mut lowest = None;
    monitor.expand()?;
    for (mv, next) in puzzle.successors(&state) {
        if path.contains(&next) {
            continue;
        }
        monitor.generate();
        path.push(next.clone());
        match pass(puzzle, path, threshold, monitor)? {
            Pass::Found(steps) => return Ok(Pass::Found([steps, vec![(mv, next)]].concat())),
            Pass::CutOff(estimate) => lowest = lowest.into_iter().chain(estimate).min(),
        }
        path.pop();
    }
    Ok(Pass::CutOff(lowest))
}

/// A*: always expands the state with the lowest cost so far plus lower bound. It meets equally
/// good paths in no useful order, so its solution is a cheapest one but need not be canonical.
pub struct AStar;

impl<P: Puzzle> Strategy<P> for AStar {
    fn name(&self) -> &str {
        "textbook astar"
    }

    fn search(&self, puzzle: &P, start: P::State, monitor: &mut Monitor) -> Answer<P> {
        let mut parents = Parents::<P>::from([(start.clone(), None)]);
        let mut costs = HashMap::from([(start.clone(), 0)]);
        // States need not be ordered, so the heap holds their places in a list.
        let (mut open, mut queued) = (BinaryHeap::from([(Reverse(0), 0, 0)]), vec![start]);
        while let Some((Reverse(estimate), cost, place)) = open.pop() {
            let state = queued[place].clone();
            if estimate > limit(monitor) {
                return Ok(Outcome::NoneWithinBound);
            } else if cost > costs[&state] {
                continue;
            } else if puzzle.is_goal(&state) {
                return trace_back(puzzle, &parents, state);
            }
            monitor.expand()?;
            for (mv, next) in puzzle.successors(&state) {
                monitor.generate();
                let cost = Cost::checked_add(cost, puzzle.cost(&state, &mv, &next).get())
                    .ok_or(StopReason::CostOverflow)?;
                if costs.get(&next).is_none_or(|&known| cost < known)
                    && let Some(bound) = puzzle.lower_bound(&next)
                {
                    costs.insert(next.clone(), cost);
                    parents.insert(next.clone(), Some((mv, state.clone())));
                    open.push((Reverse(cost.saturating_add(bound)), cost, queued.len()));
                    queued.push(next);
                }
            }
        }
        Ok(Outcome::Unsolvable)
    }
}

fn limit(monitor: &Monitor) -> Cost {
    monitor.max_cost().unwrap_or(Cost::MAX)
}

/// The type that `cost` returns says whether every move costs 1. The closure never runs.
fn require_unit_costs<P: Puzzle>(puzzle: &P) -> Result<(), StopReason> {
    fn is_unit<A, C: MoveCost>(_: impl Fn(A) -> C) -> bool {
        C::IS_UNIT
    }
    is_unit(|(state, mv)| puzzle.cost(state, mv, state))
        .then_some(())
        .ok_or(StopReason::Unsupported)
}

fn trace_back<P: Puzzle>(puzzle: &P, parents: &Parents<P>, mut state: P::State) -> Answer<P> {
    let mut steps = Vec::new();
    while let Some((mv, parent)) = parents[&state].clone() {
        steps.push((mv, std::mem::replace(&mut state, parent)));
    }
    solved(puzzle, state, steps)
}

/// The outcome for a path whose `steps` are listed the last first.
fn solved<P: Puzzle>(puzzle: &P, start: P::State, steps: Vec<Step<P>>) -> Answer<P> {
    let solution = Solution::from_steps(puzzle, start, steps.into_iter().rev());
    solution.map(Outcome::Solved).ok_or(StopReason::CostOverflow)
}

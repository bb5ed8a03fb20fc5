use std::cell::Cell;

use crate::engine::flood::{Flood, Paths, solution_through};
use crate::monitor::Monitor;
use crate::puzzle::{DenseIndex, Puzzle, has_unit_costs};
use crate::report::{Outcome, StopReason};
use crate::search::{Searched, Strategy};
use crate::storage::{Id, metered};

/// Breadth-first search from the start and from the goals, growing the smaller side until the two
/// meet.
///
/// Each side goes about half as deep as [`Bfs`](crate::Bfs) would, with no need for a lower bound.
/// The puzzle must have [`predecessors`](Puzzle::predecessors), [`goals`](Puzzle::goals) and unit
/// costs; otherwise the search stops as [`Unsupported`](StopReason::Unsupported).
///
/// ```
/// use fewest::puzzles::jump::JumpLine;
/// use fewest::{Bidirectional, Search};
///
/// let report = Search::new(&JumpLine::new([1, 2, 4, 1, 1, 1, 7])).run(Bidirectional);
/// assert_eq!(report.solution().unwrap().states(), [0, 1, 3, 2, 6]);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Bidirectional;

impl<P: Puzzle> Strategy<P> for Bidirectional {
    fn name(&self) -> &str {
        "bidirectional"
    }

    fn search(&self, puzzle: &P, start: P::State, monitor: &mut Monitor) -> Searched<P> {
        let is_supported = has_unit_costs(puzzle) && puzzle.predecessors(&start).is_some();
        let goals = puzzle.goals().filter(|_| is_supported).ok_or(StopReason::Unsupported)?;
        if puzzle.lower_bound(&start).is_none() {
            return Ok(Outcome::Unsolvable);
        }
        let reversed = Reversed { puzzle, has_gaps: Cell::new(false) };
        let flood = Flood::new(&reversed, &start, Paths::Dropped, monitor);
        let mut back = Backward { flood, ends: Vec::new() };
        for (round, goal) in goals.into_iter().enumerate() {
            monitor.poll_round(round)?;
            back.flood.seed(goal, monitor)?;
        }
        back.close_layer(monitor)?;
        let mut front: Flood<P, true> = Flood::new(puzzle, &start, Paths::Kept, monitor);
        front.seed(start, monitor)?;

        // The sides are `depth` moves deep in all, and had no state in common a move earlier.
        let mut depth = 0;
        let mut meeting = back.first_shared_with(&front, monitor)?.map(|id| (id, None));
        let (last_stored, beyond) = loop {
            if let Some(meeting) = meeting {
                break meeting;
            }
            if front.frontier().is_empty() || back.flood.frontier().is_empty() {
                return Ok(Outcome::Unsolvable);
            }
            depth += 1;
            if depth > monitor.cost_limit() {
                return Ok(Outcome::NoneWithinBound);
            }
            monitor.prove(depth);
            meeting = if front.frontier().len() <= back.flood.frontier().len() {
                let found = front.advance(|state| back.depth_of(state).is_some(), monitor)?;
                found.map(|found| (found.parent, Some(found.state)))
            } else {
                back.advance(monitor)?;
                back.first_shared_with(&front, monitor)?.map(|id| (id, None))
            };
        };
        let mut path = front.path_to(last_stored, depth as usize + 1, monitor)?;
        path.extend(beyond);
        back.descend(&mut path, monitor)?;
        solution_through(puzzle, path, monitor).map(Outcome::Solved)
    }
}

/// The side that grows from the goals.
struct Backward<'r, 'p, P: Puzzle> {
    flood: Flood<'r, Reversed<'p, P>, true>,
    /// Where each layer ends.
    ends: Vec<Id>,
}

impl<P: Puzzle> Backward<'_, '_, P> {
    fn advance(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        self.flood.advance(|_| false, monitor)?;
        if self.flood.states.puzzle().has_gaps.get() {
            return Err(StopReason::Unsupported);
        }
        self.close_layer(monitor)
    }

    fn close_layer(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        metered::push(&mut self.ends, self.flood.frontier().end, monitor)
    }

    /// The moves from `state` to a goal, if this side has reached it.
    fn depth_of(&self, state: &P::State) -> Option<usize> {
        let id = self.flood.states.id_of(state)?;
        Some(self.ends.partition_point(|&end| end <= id))
    }

    /// Of the states in this side's frontier that `front` has too, the one that `front` met first.
    fn first_shared_with(
        &self,
        front: &Flood<P, true>,
        monitor: &mut Monitor,
    ) -> Result<Option<Id>, StopReason> {
        let mut first = None;
        for id in self.flood.frontier() {
            monitor.poll_round(id as usize)?;
            first = front.states.id_of(&self.flood.states[id]).into_iter().chain(first).min();
        }
        Ok(first)
    }

    /// Extends `path`, which ends on this side, by the first move nearer to a goal each time.
    fn descend(&self, path: &mut Vec<P::State>, monitor: &mut Monitor) -> Result<(), StopReason> {
        let puzzle = self.flood.states.puzzle().puzzle;
        for depth in (0..self.ends.len() - 1).rev() {
            monitor.poll_round(depth)?;
            let nearer = (puzzle.successors(&path[path.len() - 1]).into_iter())
                .find(|(_, next)| self.depth_of(next) == Some(depth));
            path.push(nearer.ok_or(StopReason::FaultyPuzzle)?.1);
        }
        if puzzle.is_goal(&path[path.len() - 1]) { Ok(()) } else { Err(StopReason::FaultyPuzzle) }
    }
}

/// The puzzle with its moves turned around.
struct Reversed<'p, P> {
    puzzle: &'p P,
    /// Whether some state had no list of predecessors, which would make a dry side prove nothing.
    has_gaps: Cell<bool>,
}

impl<P: Puzzle> Puzzle for Reversed<'_, P> {
    type State = P::State;
    type Move = P::Move;

    fn start(&self) -> P::State {
        self.puzzle.start()
    }

    fn successors(&self, state: &P::State) -> impl IntoIterator<Item = (P::Move, P::State)> {
        let predecessors = self.puzzle.predecessors(state);
        self.has_gaps.set(self.has_gaps.get() || predecessors.is_none());
        predecessors.into_iter().flatten()
    }

    fn is_goal(&self, _: &P::State) -> bool {
        false
    }

    fn dense_index(&self, state: &P::State) -> Option<DenseIndex> {
        self.puzzle.dense_index(state)
    }

    fn representative(&self, state: &P::State) -> Option<P::State> {
        self.puzzle.representative(state)
    }

    fn heap_bytes(&self, state: &P::State) -> usize {
        self.puzzle.heap_bytes(state)
    }
}

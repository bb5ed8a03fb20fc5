use std::cell::Cell;
use std::hash::Hash;

use crate::engine::breadth_first::{BreadthFirst, Filter, Paths};
use crate::engine::path::retrace;
use crate::model::{DenseIndex, Over, Puzzle, StopReason, has_unit_costs};
use crate::run::{Incumbent, Monitor, Outcome, Searched, Strategy};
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

    search_from_one_start!();

    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        _: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        match BidirectionalRun::new(puzzle, starts, monitor)? {
            Some(mut run) => run.resume(puzzle, monitor),
            None => Ok(Outcome::Unsolvable),
        }
    }
}

/// A bidirectional search under way.
pub(crate) struct BidirectionalRun<S, M> {
    forward: BreadthFirst<S, M, true>,
    backward: BreadthFirst<S, M, true>,
    /// Where each layer of the backward side ends.
    layer_ends: Vec<Id>,
    /// Of the states that both sides have, the one that the forward side met first.
    meeting: Option<Id>,
}

impl<S: Clone + Eq + Hash, M: Clone> BidirectionalRun<S, M> {
    /// `None` if the lower bound rules out every start.
    pub fn new(
        puzzle: &impl Over<S, M>,
        starts: &[S],
        monitor: &mut Monitor,
    ) -> Result<Option<Self>, StopReason> {
        let is_supported = has_unit_costs(puzzle)
            && starts.iter().all(|start| puzzle.predecessors(start).is_some());
        let goals = puzzle.goals().filter(|_| is_supported).ok_or(StopReason::Unsupported)?;
        if starts.iter().all(|start| puzzle.lower_bound(start).is_none()) {
            return Ok(None);
        }
        let backward = BreadthFirst::new(puzzle, goals, Paths::Dropped, monitor)?;
        let forward = BreadthFirst::new(puzzle, starts.iter().cloned(), Paths::Kept, monitor)?;
        let is_goal = |&id: &Id| backward.states.id_of(puzzle, &forward.states[id]).is_some();
        let (meeting, layer_ends) =
            (forward.frontier.clone().find(is_goal), vec![backward.frontier.end]);
        monitor.reserve(size_of::<Id>())?;
        Ok(Some(Self { forward, backward, layer_ends, meeting }))
    }

    pub fn resume(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Result<Outcome<S, M>, StopReason> {
        let Self { forward, backward, layer_ends, meeting } = self;
        let (last_stored, beyond) = loop {
            if let Some(id) = meeting.filter(|_| backward.next == backward.frontier.start) {
                break (id, None);
            }
            if forward.frontier.is_empty() || backward.frontier.is_empty() {
                return Ok(Outcome::Unsolvable);
            }
            // The sides have no state in common, so any solution is longer than both together.
            let depth = forward.depth + backward.depth + 1;
            if depth > monitor.cost_limit() {
                return Ok(Outcome::NoneWithinBound);
            }
            monitor.prove(depth);
            if forward.frontier.len() <= backward.frontier.len() {
                let is_wanted = |state: &S| backward.states.id_of(puzzle, state).is_some();
                let filter = &mut Filter { is_wanted, admits: |_: &S| true };
                if let Some(found) = forward.advance(puzzle, filter, monitor)? {
                    break (found.parent, Some(found.state));
                }
            } else {
                let admits = |state: &S| {
                    *meeting =
                        forward.states.id_of(puzzle, state).into_iter().chain(*meeting).min();
                    true
                };
                let reversed = Reversed { puzzle, has_gaps: Cell::new(false) };
                let filter = &mut Filter { is_wanted: |_: &S| false, admits };
                let advanced = backward.advance(&reversed, filter, monitor);
                if reversed.has_gaps.get() {
                    return Err(StopReason::Unsupported);
                }
                advanced?;
                metered::push(layer_ends, backward.frontier.end, monitor)?;
            }
        };
        let capacity = (forward.depth + backward.depth) as usize + 2;
        let mut path = forward.states_to(puzzle, last_stored, capacity, monitor)?;
        path.extend(beyond);
        self.descend(puzzle, &mut path, monitor)?;
        retrace(puzzle, path, Vec::new(), monitor).map(Outcome::Solved)
    }

    /// Extends `path`, which ends on the backward side, by the first move nearer to a goal each time.
    fn descend(
        &self,
        puzzle: &impl Over<S, M>,
        path: &mut Vec<S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let depth_of = |state: &S| {
            let id = self.backward.states.id_of(puzzle, state)?;
            Some(self.layer_ends.partition_point(|&end| end <= id))
        };
        for depth in (0..self.layer_ends.len() - 1).rev() {
            monitor.poll_round(depth)?;
            let nearer = (puzzle.successors(&path[path.len() - 1]).into_iter())
                .find(|(_, next)| depth_of(next) == Some(depth));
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

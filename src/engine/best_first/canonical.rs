//! With costs: from the first goal that comes out to the canonical solution.

use std::hash::Hash;

use super::BestFirst;
use super::graph::NodeStatus;
use crate::engine::path::{begin_at, complete};
use crate::model::{Over, Solution, StopReason};
use crate::run::Monitor;
use crate::storage::{Id, metered};

impl<S: Clone + Eq + Hash, M: Clone> BestFirst<S, M> {
    /// Every move of every optimal path has been generated. So mark the states on those
    /// paths backwards from the goals, and take the first move to a marked state each time.
    ///
    /// It gives `None` if the first path to `goal` is the only one.
    #[inline]
    pub(super) fn earliest_of_the_ties(
        &mut self,
        puzzle: &impl Over<S, M>,
        goal: Id,
        monitor: &mut Monitor,
    ) -> Result<Option<Solution<S, M>>, StopReason> {
        let (frontier, mut goals) = (&mut self.frontier, Vec::new());
        while frontier.open.is_next(frontier.priority, monitor)? {
            let rival = frontier.choose(puzzle, false, monitor)?;
            if let Some(rival) = rival.filter(|&id| puzzle.is_goal(&self.states[id])) {
                metered::push(&mut goals, rival, monitor)?;
            }
        }
        if goals.is_empty() && frontier.graph.is_only_path(goal) {
            return Ok(None);
        }
        metered::push(&mut goals, goal, monitor)?;
        frontier.graph.mark_useful(&goals, monitor)?;
        self.follow_the_marks(puzzle, goal, monitor).map(Some)
    }

    #[inline(never)]
    fn follow_the_marks(
        &self,
        puzzle: &impl Over<S, M>,
        goal: Id,
        monitor: &mut Monitor,
    ) -> Result<Solution<S, M>, StopReason> {
        let graph = &self.frontier.graph;
        let (optimum, is_useful) =
            (graph.distance(puzzle, goal), |&id: &Id| graph.status(id) == NodeStatus::Marked);
        let start = (0..graph.start_count).find(is_useful).ok_or(StopReason::FaultyPuzzle)?;
        let is_on_the_way = |state: &S, so_far| {
            let id = self.states.id_of(puzzle, state).filter(is_useful);
            id.is_some_and(|id| graph.distance(puzzle, id) == so_far)
        };
        let path = begin_at(puzzle, &self.states[start], optimum, monitor)?;
        complete(puzzle, path, optimum, is_on_the_way, monitor)
    }
}

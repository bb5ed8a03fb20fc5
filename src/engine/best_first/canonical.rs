//! With costs: from the first goal that comes out to the canonical solution.

use std::hash::Hash;

use super::BestFirst;
use super::graph::Status;
use crate::model::{Distance, Over, Solution, StopReason};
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
            (graph.distance(puzzle, goal), |&id: &Id| graph.status(id) == Status::Marked);
        let start = (0..graph.start_count).find(is_useful).ok_or(StopReason::FaultyPuzzle)?;
        let mut states = metered::with_capacity(optimum.moves as usize + 1, monitor)?;
        let mut moves = metered::with_capacity(optimum.moves as usize, monitor)?;
        let (mut end, mut here) = (self.states[start].clone(), Distance::ZERO);
        while !puzzle.is_goal(&end) {
            monitor.poll_round(states.len())?;
            monitor.reserve(puzzle.heap_bytes(&end))?;
            let onward = puzzle.successors(&end).into_iter().find_map(|(mv, next)| {
                let id = self.states.id_of(puzzle, &next).filter(is_useful)?;
                let there = here.step(puzzle.cost(&end, &mv, &next)).ok()??;
                (there == graph.distance(puzzle, id)).then_some((mv, next, there))
            });
            let (mv, next, there) = onward.ok_or(StopReason::FaultyPuzzle)?;
            states.push(std::mem::replace(&mut end, next));
            moves.push(mv);
            here = there;
        }
        states.push(end);
        Ok(Solution::new(moves, states, here.cost))
    }
}

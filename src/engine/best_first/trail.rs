//! The way back from a state to a start, by each state's first parent.

use super::BestFirst;
use crate::engine::path::{copy_states, keeps_moves, retrace_kept};
use crate::model::{Over, Solution, StopReason};
use crate::run::Monitor;
use crate::storage::{Id, metered};

impl<S: Clone, M: Clone, O> BestFirst<S, M, O> {
    /// The states on the first best path that was found to `id`, and its moves if they are kept.
    #[inline]
    pub fn trail_to(
        &self,
        puzzle: &impl Over<S, M>,
        id: Id,
        monitor: &mut Monitor,
    ) -> Result<(Vec<S>, Vec<M>), StopReason> {
        let graph = &self.frontier.graph;
        // Unless the order is optimal, an ancestor may since have got a cheaper, longer path.
        let length = if graph.has_reopened {
            graph.lineage(id).count() - 1
        } else {
            graph.moves(id) as usize
        };
        let mut moves = metered::with_capacity(length, monitor)?;
        let stored = graph.lineage(id).map(|id| {
            if keeps_moves(puzzle) && id >= graph.start_count {
                moves.push(self.frontier.moves[(id - graph.start_count) as usize].clone());
            }
            self.states.settled_or_not(id)
        });
        let mut path = copy_states(puzzle, stored, length + 1, monitor)?;
        path.reverse();
        moves.reverse();
        Ok((path, moves))
    }

    /// As [`trail_to`](Self::trail_to), as a solution.
    #[inline(never)]
    pub fn path_to(
        &self,
        puzzle: &impl Over<S, M>,
        id: Id,
        monitor: &mut Monitor,
    ) -> Result<Solution<S, M>, StopReason> {
        let (path, moves) = self.trail_to(puzzle, id, monitor)?;
        retrace_kept(puzzle, path, moves, monitor)
    }
}

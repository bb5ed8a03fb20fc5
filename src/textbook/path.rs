//! The path that a recursive search is on.

use super::log::{Log, Node};
use crate::{Puzzle, Solution, StopReason};

/// The last link of a path. The links before it live in the calls that led here.
pub(super) struct Path<'p, P: Puzzle> {
    pub node: Node<P::State>,
    /// The path so far, and the move from its end. `None` at a start.
    pub before: Option<(&'p Path<'p, P>, P::Move)>,
}

impl<P: Puzzle> Path<'_, P> {
    /// The links, from the last to the first.
    pub fn links(&self) -> impl Iterator<Item = &Path<'_, P>> {
        std::iter::successors(Some(self), |link| link.before.as_ref().map(|(before, _)| *before))
    }

    /// The state before the last. A start is its own parent.
    pub fn parent(&self) -> &P::State {
        &self.before.as_ref().map_or(self, |(before, _)| before).node.state
    }

    /// Makes sure that the stack and the budget have room for this link, and for its copies in two
    /// solutions and the incumbent.
    pub fn enter(&self, log: &mut Log<P>) -> Result<(), StopReason> {
        log.monitor.descend()?;
        log.reserve(&self.node.state, 4, size_of::<P::Move>())
    }

    pub fn leave(&self, log: &mut Log<P>) {
        log.release(&self.node.state, 4, size_of::<P::Move>());
    }

    pub fn to_solution(&self, puzzle: &P) -> Option<Solution<P::State, P::Move>> {
        let step =
            |link: &Path<P>| Some((link.before.as_ref()?.1.clone(), link.node.state.clone()));
        let steps: Vec<_> = self.links().filter_map(step).collect();
        Solution::from_steps(
            puzzle,
            self.links().last()?.node.state.clone(),
            steps.into_iter().rev(),
        )
    }
}

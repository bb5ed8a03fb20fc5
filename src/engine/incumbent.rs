//! A solution that keeps improving.

use crate::model::{Cost, Distance, Over, Solution, StopReason};
use crate::run::{Incumbent, Monitor};
use crate::storage::metered;

/// The latest solution of a search. The next often differs only near its end, so only that much is
/// written, here and in the incumbent: else frequent improvements would take quadratic time.
pub(crate) struct LocalIncumbent<S, M> {
    states: Vec<S>,
    moves: Vec<M>,
    cost: Cost,
    heap_bytes: usize,
    /// The length of the solution last offered, and how many of its states are still these.
    offered: (Option<Distance>, usize),
}

impl<S, M> Default for LocalIncumbent<S, M> {
    #[inline]
    fn default() -> Self {
        Self { states: Vec::new(), moves: Vec::new(), cost: 0, heap_bytes: 0, offered: (None, 0) }
    }
}

impl<S: Clone, M: Clone> LocalIncumbent<S, M> {
    pub fn distance(&self) -> Option<Distance> {
        let moves = self.states.len().checked_sub(1)? as u32;
        Some(Distance { cost: self.cost, moves })
    }

    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// Keeps the first `kept` states, and goes on with `tail`: each state after the move to it.
    pub fn rewrite<'t>(
        &mut self,
        puzzle: &impl Over<S, M>,
        kept: usize,
        tail: impl ExactSizeIterator<Item = (Option<&'t M>, &'t S)> + Clone,
        cost: Cost,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason>
    where
        S: 't,
        M: 't,
    {
        let added = tail.clone().map(|(_, state)| puzzle.heap_bytes(state)).sum();
        let dropped = self.states[kept..].iter().map(|state| puzzle.heap_bytes(state)).sum();
        if self.states.capacity() == 0 {
            self.states = metered::with_capacity(tail.len(), monitor)?;
            self.moves = metered::with_capacity(tail.len(), monitor)?;
        }
        let more = (kept + tail.len()).saturating_sub(self.states.len());
        metered::make_room_for(more, &mut self.states, monitor)?;
        metered::make_room_for(more, &mut self.moves, monitor)?;
        monitor.reserve(usize::saturating_sub(added, dropped))?;
        monitor.release(usize::saturating_sub(dropped, added));
        self.states.truncate(kept);
        self.moves.truncate(kept.saturating_sub(1));
        self.states.extend(tail.clone().map(|(_, state)| state.clone()));
        self.moves.extend(tail.filter_map(|(mv, _)| mv.cloned()));
        (self.cost, self.offered.1) = (cost, self.offered.1.min(kept));
        self.heap_bytes = (self.heap_bytes + added).saturating_sub(dropped);
        Ok(())
    }

    /// Makes the incumbent a copy of this, unless it is as good. If there is no room for a copy, it
    /// gets the original, and the search must stop.
    pub fn offer_to(
        &mut self,
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let (known, own) = (best.get().map(Solution::distance), self.distance());
        if own.is_none_or(|own| known.is_some_and(|known| known <= own)) {
            return Ok(());
        }
        let (states, moves) = (self.states.capacity(), self.moves.capacity());
        let bytes = states * size_of::<S>() + moves * size_of::<M>() + self.heap_bytes;
        let (mut new_moves, mut new_states) =
            best.solution.take().map(Solution::into_parts).unwrap_or_default();
        let kept = if known == self.offered.0 { self.offered.1 } else { 0 };
        new_states.truncate(kept);
        new_moves.truncate(kept.saturating_sub(1));
        let has_room = monitor.hold_solution(bytes).is_ok()
            && new_states.try_reserve_exact(states - new_states.len()).is_ok()
            && new_moves.try_reserve_exact(moves - new_moves.len()).is_ok();
        if !has_room {
            self.take().into_iter().for_each(|original| best.offer(original, monitor));
            return Err(StopReason::Memory);
        }
        new_states.extend_from_slice(&self.states[new_states.len()..]);
        new_moves.extend_from_slice(&self.moves[new_moves.len()..]);
        self.offered = (own, self.states.len());
        best.offer(Solution::new(new_moves, new_states, self.cost), monitor);
        Ok(())
    }

    /// The solution, if there is one. Its memory stays counted.
    #[inline]
    pub fn take(&mut self) -> Option<Solution<S, M>> {
        let Self { states, moves, cost, .. } = std::mem::take(self);
        (!states.is_empty()).then(|| Solution::new(moves, states, cost))
    }
}

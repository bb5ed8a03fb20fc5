//! The objective of finding each solution within the cost limit.

use std::hash::Hash;

use super::{Backtracking, Objective, Verdict, Worth};
use crate::engine::path::copy_states;
use crate::model::{Cause, Cost, Distance, Over, Solution, StopReason};
use crate::run::{Monitor, Stepped};
use crate::storage::metered;

pub(crate) struct Listing {
    limit: Cost,
    /// Whether a path was above the limit, or past `u64::MAX`.
    has_cut: bool,
    /// The work of searching again below states that had led to a solution before.
    pub repeated_work: u64,
}

/// It has no room to spare, since every state in the table has one.
#[derive(Clone, Copy)]
pub(crate) struct Spent {
    cost: Cost,
    moves: u32,
    /// What the bounds along the path say is still to pay, as far as it fits. If they are true, that is
    /// nothing at a goal.
    owed: u32,
}

impl Spent {
    #[inline(always)]
    fn distance(self) -> Distance {
        Distance { cost: self.cost, moves: self.moves }
    }
}

/// Whether there is a solution.
impl Worth for bool {
    const NOTHING: bool = false;

    #[inline(always)]
    fn and(self, other: bool) -> bool {
        self | other
    }
}

impl Listing {
    #[inline]
    pub fn new(monitor: &Monitor) -> Self {
        Self { limit: monitor.cost_limit(), has_cut: false, repeated_work: 0 }
    }

    /// Whether a search that has tried every path has found every solution at any cost.
    pub fn is_complete(&self, monitor: &Monitor) -> Result<bool, StopReason> {
        if self.has_cut && monitor.max_cost().is_none() {
            return Err(StopReason::CostOverflow);
        }
        Ok(!self.has_cut)
    }
}

impl<S, M> Objective<S, M> for Listing {
    type Score = Spent;
    type Worth = bool;

    const START: Spent = Spent { cost: 0, moves: 0, owed: 0 };

    #[inline(always)]
    fn after(
        puzzle: &impl Over<S, M>,
        spent: Spent,
        from: &S,
        mv: &M,
        to: &S,
    ) -> Result<Option<Spent>, Cause> {
        let further = spent.distance().checked_step(puzzle.cost(from, mv, to))?;
        Ok(further.map(|Distance { cost, moves }| {
            let owed = Cost::from(spent.owed).saturating_sub(cost - spent.cost) as u32;
            Spent { cost, moves, owed }
        }))
    }

    #[inline(always)]
    fn distance(spent: Spent) -> Option<Distance> {
        Some(spent.distance())
    }

    fn note_overflow(&mut self) -> Result<(), StopReason> {
        self.has_cut = true;
        Ok(())
    }

    #[inline(always)]
    fn judge(&mut self, puzzle: &impl Over<S, M>, state: &S, spent: &mut Spent) -> Verdict<bool> {
        let left = self.limit.saturating_sub(spent.cost);
        let Some(bound) = puzzle.lower_bound_against(state, left) else {
            return Verdict::Leaf(false);
        };
        spent.owed = spent.owed.max(bound.try_into().unwrap_or(u32::MAX));
        if spent.cost.saturating_add(bound) > self.limit {
            // A scout may have come here round a cycle, so the first cut must be checked as a goal is.
            if self.has_cut {
                Verdict::Leaf(false)
            } else {
                Verdict::Solution { worth: false, goes_on: false }
            }
        } else if puzzle.is_goal(state) {
            Verdict::Solution { worth: true, goes_on: false }
        } else {
            Verdict::Branch(false)
        }
    }

    /// Once the limit has cut a path, a state is dead only from the cost at which it was tried.
    #[inline(always)]
    fn recall(&mut self, has_solution: bool, then: Spent, now: Spent, work: u32) -> Option<bool> {
        if has_solution {
            self.repeated_work += u64::from(work);
            return None;
        }
        (now.cost >= then.cost || !self.has_cut).then_some(false)
    }
}

impl<S: Clone + Eq + Hash, M: Clone> Backtracking<S, M, Listing> {
    /// As [`step`](Self::step), with the cost of the solution. It fails if the limit has been cutting
    /// paths by a lower bound that this solution shows to be too high.
    pub fn next_cost(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Option<Cost>> {
        match self.step(puzzle, monitor)? {
            Some(Some(_)) if self.path.last().is_some_and(|end| !end.worth) => {
                self.objective.has_cut = true;
                Ok(None)
            }
            Some(Some(spent)) if spent.owed > 0 && monitor.max_cost().is_some() => {
                Err(monitor.blame(Cause::HighBound))
            }
            stepped => Ok(stepped.map(|found| found.map(|spent| spent.cost))),
        }
    }

    /// A copy of the path, which has this `cost`.
    pub fn solution(
        &self,
        puzzle: &impl Over<S, M>,
        cost: Cost,
        monitor: &mut Monitor,
    ) -> Result<Solution<S, M>, StopReason> {
        let path = self.path_from(0);
        let mut moves = metered::with_capacity(path.len() - 1, monitor)?;
        moves.extend(path.clone().filter_map(|(mv, _)| mv.cloned()));
        let states = copy_states(puzzle, path.map(|(_, state)| state), moves.len() + 1, monitor)?;
        Ok(Solution::new(moves, states, cost))
    }

    /// Searches on to the next solution, and gives it away, so that its memory no longer counts.
    pub fn next_solution(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Result<Option<Solution<S, M>>, StopReason> {
        let cost = monitor.until_done(|monitor| self.next_cost(puzzle, monitor))?;
        let copy = |cost| monitor.with_scratch_memory(|part| self.solution(puzzle, cost, part));
        cost.map(copy).transpose()
    }
}

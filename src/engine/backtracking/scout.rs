//! Searches a small subtree by plain recursion, with no path and no table.
//!
//! A scout cannot see that it has met a state twice, and need not. Round a cycle it would never
//! finish, unless a bound cut it short, and an objective with a bound makes each goal that matters a
//! [`Verdict::Solution`]. At one of those, and whenever it is out of allowance, stack or budget, it
//! gives up. Each call then leaves a note on its way out, and the main loop follows that *trail*,
//! checking each state, to go on from the same place.

use super::{Objective, Verdict, Worth};
use crate::model::{Event, Puzzle, StopReason};
use crate::run::Monitor;
use crate::run::hardware::stack_pointer;
use crate::storage::metered;

/// How far a scout had come with a state's moves.
pub(super) struct Note<W> {
    pub tried: usize,
    /// Of the state itself, and of those moves.
    pub worth: W,
}

pub(super) struct Scout<'s, 'm, P: Puzzle, O: Objective<P::State, P::Move>> {
    puzzle: &'s P,
    objective: &'s mut O,
    trail: &'s mut Vec<Note<O::Worth>>,
    monitor: &'s mut Monitor<'m>,
    /// The count of generated states at which the allowance is spent.
    last_generated: u64,
    /// The lowest address to recurse from.
    stack_floor: usize,
    /// Whether there has been memory for every note.
    noted: Result<(), StopReason>,
}

impl<'s, 'm, P: Puzzle, O: Objective<P::State, P::Move>> Scout<'s, 'm, P, O> {
    #[inline(always)]
    pub fn new(
        puzzle: &'s P,
        objective: &'s mut O,
        trail: &'s mut Vec<Note<O::Worth>>,
        allowance: u64,
        monitor: &'s mut Monitor<'m>,
    ) -> Self {
        let last_generated = monitor.generated() + allowance;
        let stack_floor = stack_pointer().saturating_sub(monitor.tunings().stack_bytes);
        Self { puzzle, objective, trail, monitor, last_generated, stack_floor, noted: Ok(()) }
    }

    /// The worth of `state` with all that lies below it, or `None` if it gave up.
    #[inline(always)]
    pub fn set_out(
        mut self,
        state: &P::State,
        score: O::Score,
        worth: O::Worth,
    ) -> Result<Option<O::Worth>, StopReason> {
        let worth = self.expand(state, score, worth);
        self.noted.map(|()| worth)
    }

    fn expand(
        &mut self,
        state: &P::State,
        score: O::Score,
        mut worth: O::Worth,
    ) -> Option<O::Worth> {
        if self.must_give_up() {
            return None;
        }
        self.monitor.count_expanded();
        self.puzzle.trace(Event::Expand { state, distance: O::distance(score), bound: None });
        let mut tried = 0;
        for (mv, next) in self.puzzle.successors(state) {
            let further = O::after(self.puzzle, score, state, &mv, &next).ok().flatten();
            let Some(below) = further.and_then(|score| self.visit(&next, score)) else {
                self.note(Note { tried, worth });
                return None;
            };
            worth = worth.and(below);
            tried += 1;
        }
        self.monitor.ledger.stats.generated += tried as u64;
        Some(worth)
    }

    #[inline(always)]
    fn visit(&mut self, state: &P::State, score: O::Score) -> Option<O::Worth> {
        // What this adds to the score matters only to a solution, and the main loop will add it again.
        match self.objective.judge(self.puzzle, state, &mut score.clone()) {
            Verdict::Leaf(worth) => Some(worth),
            Verdict::Solution { .. } => None,
            Verdict::Branch(worth) => {
                let bytes = self.puzzle.heap_bytes(state);
                self.monitor.reserve(bytes).ok()?;
                let worth = self.expand(state, score, worth);
                if bytes > 0 {
                    self.monitor.release(bytes);
                }
                worth
            }
        }
    }

    /// If the budget is spent, the main loop will find that too, and say so.
    #[inline(always)]
    fn must_give_up(&mut self) -> bool {
        let monitor = &mut *self.monitor;
        monitor.generated() >= self.last_generated
            || stack_pointer() <= self.stack_floor
            || monitor.checkpoint_is_due()
                && (monitor.is_turn_over() || monitor.checkpoint().is_err())
    }

    #[cold]
    #[inline(never)]
    fn note(&mut self, note: Note<O::Worth>) {
        self.monitor.ledger.stats.generated += note.tried as u64;
        self.noted = self.noted.and(metered::push(self.trail, note, self.monitor));
    }
}

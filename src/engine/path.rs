//! From a chain of stored states to a solution.

use std::mem::needs_drop;

use crate::cost::{Distance, MoveCost};
use crate::monitor::Monitor;
use crate::puzzle::{Puzzle, has_unit_costs};
use crate::report::StopReason;
use crate::solution::Solution;
use crate::storage::metered;

/// Whether a search keeps the move that led to each state, or finds those of its solution again.
///
/// Moves are kept if that takes no memory. With costs, small ones are kept too: a search that has
/// costs to store pays little more for them.
#[inline(always)]
pub(super) fn keeps_moves<P: Puzzle>(puzzle: &P) -> bool {
    let most_bytes = if has_unit_costs(puzzle) { 0 } else { 8 };
    size_of::<P::Move>() <= most_bytes && !needs_drop::<P::Move>()
}

/// Copies stored states, under the budget.
#[inline(always)]
pub(crate) fn copy_states<'s, P: Puzzle<State: 's>>(
    puzzle: &P,
    states: impl Iterator<Item = &'s P::State>,
    capacity: usize,
    monitor: &mut Monitor,
) -> Result<Vec<P::State>, StopReason> {
    let mut path = metered::with_capacity(capacity, monitor)?;
    for state in states {
        monitor.reserve(puzzle.heap_bytes(state))?;
        path.push(state.clone());
    }
    Ok(path)
}

/// The path through `states`, or with symmetry through their classes.
///
/// `kept` may know the move into the state at some place. Otherwise it is the first of the
/// cheapest that lead there.
#[inline(always)]
pub(crate) fn retrace<P: Puzzle>(
    puzzle: &P,
    mut states: Vec<P::State>,
    kept: impl Fn(usize) -> Option<P::Move>,
    monitor: &mut Monitor,
) -> Result<Solution<P::State, P::Move>, StopReason> {
    let mut moves = metered::with_capacity(states.len() - 1, monitor)?;
    let mut distance = Distance::ZERO;
    for place in 1..states.len() {
        monitor.poll_round(place)?;
        let (from, class) = (&states[place - 1], puzzle.representative(&states[place]));
        let mv = if let Some(mv) = kept(place).filter(|_| class.is_none()) {
            mv
        } else {
            let mut ways = puzzle.successors(from).into_iter().filter(|(_, next)| {
                *next == states[place] || class.is_some() && puzzle.representative(next) == class
            });
            let cheapest = if has_unit_costs(puzzle) {
                ways.next()
            } else {
                ways.by_ref().min_by_key(|(mv, next)| puzzle.cost(from, mv, next).get())
            };
            drop(ways);
            let (mv, next) = cheapest.ok_or(StopReason::FaultyPuzzle)?;
            states[place] = next;
            mv
        };
        let further = distance.step(puzzle.cost(&states[place - 1], &mv, &states[place]))?;
        distance = further.ok_or(StopReason::FaultyPuzzle)?;
        moves.push(mv);
    }
    Ok(Solution::new(moves, states, distance.cost))
}

//! From a chain of stored states to a solution.

use std::mem::needs_drop;

use crate::model::{Cause, Distance, Puzzle, Solution, StopReason, UnitCosts, has_unit_costs};
use crate::run::Monitor;
use crate::storage::metered;

/// Whether a search keeps the move that led to each state, or finds those of its solution again.
///
/// Moves are kept if that takes no memory. With costs, small ones are kept too: a search that has
/// costs to store pays little more for them.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn keeps_moves<P: Puzzle>(puzzle: &P) -> bool {
    let most_bytes = if has_unit_costs(puzzle) { 0 } else { 8 };
    size_of::<P::Move>() <= most_bytes && !needs_drop::<P::Move>()
}

/// Copies stored states, under the budget.
#[cfg_attr(not(debug_assertions), inline(always))]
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

/// The path through `states`, or with symmetry through their classes. Its moves are found again,
/// unless they hold no data and `any_move` can stand for them all.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn retrace<P: Puzzle>(
    puzzle: &P,
    states: Vec<P::State>,
    any_move: Option<&P::Move>,
    monitor: &mut Monitor,
) -> Result<Solution<P::State, P::Move>, StopReason> {
    let mut moves = metered::with_capacity(states.len() - 1, monitor)?;
    if const { size_of::<P::Move>() == 0 } {
        any_move.inspect(|&mv| moves.resize(states.len() - 1, mv.clone()));
    }
    retrace_kept(puzzle, states, moves, monitor)
}

/// As [`retrace`], for a search that keeps moves. `moves` has all of the path's, or none.
#[inline(always)]
pub(super) fn retrace_kept<P: Puzzle>(
    puzzle: &P,
    mut states: Vec<P::State>,
    mut moves: Vec<P::Move>,
    monitor: &mut Monitor,
) -> Result<Solution<P::State, P::Move>, StopReason> {
    if puzzle.representative(&states[0]).is_some() {
        moves.clear();
    }
    if moves.len() + 1 < states.len() {
        find_moves(puzzle, &mut states, &mut moves, monitor)?;
    }
    let mut length = Distance::ZERO;
    for (pair, mv) in states.windows(2).zip(&moves) {
        let longer = monitor.add_move(length, puzzle.cost(&pair[0], mv, &pair[1]))?;
        length = longer.ok_or_else(|| monitor.blame(Cause::LostPath))?;
    }
    Ok(Solution::new(moves, states, length.cost))
}

/// Adds the first of the cheapest moves from each state to the next.
#[cfg_attr(not(debug_assertions), inline(always))]
fn find_moves<P: Puzzle>(
    puzzle: &P,
    states: &mut [P::State],
    moves: &mut Vec<P::Move>,
    monitor: &mut Monitor,
) -> Result<(), StopReason> {
    for place in moves.len() + 1..states.len() {
        monitor.poll_round(place)?;
        let (from, class) = (&states[place - 1], puzzle.representative(&states[place]));
        let mut ways = puzzle.successors(from).into_iter().filter(|(_, next)| {
            *next == states[place] || class.is_some() && puzzle.representative(next) == class
        });
        let cheapest = if P::UNIT_COSTS {
            ways.next()
        } else {
            // A negative cost comes first, for the caller to refuse, and one out of range last.
            ways.by_ref().min_by_key(|(mv, next)| {
                let length = Distance::ZERO.step(puzzle.cost(from, mv, next));
                length.ok().map(|length| (length.is_none(), length))
            })
        };
        drop(ways);
        let (mv, next) = cheapest.ok_or_else(|| monitor.blame(Cause::LostPath))?;
        states[place] = next;
        metered::push(moves, mv, monitor)?;
    }
    Ok(())
}

/// Completes `path` to the canonical solution of this `length`.
///
/// `is_on_the_way` says whether some best solution reaches a state at that distance. The canonical
/// one is then the one that always takes the first move to such a state.
#[inline]
pub(crate) fn complete<P: Puzzle>(
    puzzle: &P,
    path: Solution<P::State, P::Move>,
    length: Distance,
    is_on_the_way: impl Fn(&P::State, Distance) -> bool,
    monitor: &mut Monitor,
) -> Result<Solution<P::State, P::Move>, StopReason> {
    let (mut so_far, (mut moves, mut states)) = (path.distance(), path.into_parts());
    while so_far.moves < length.moves {
        monitor.poll_round(moves.len())?;
        let end = &states[moves.len()];
        let onward = puzzle.successors(end).into_iter().find_map(|(mv, next)| {
            let there = so_far.step(puzzle.cost(end, &mv, &next)).ok()??;
            is_on_the_way(&next, there).then_some((mv, next, there))
        });
        let (mv, next, there) = onward.ok_or_else(|| monitor.blame(Cause::LostPath))?;
        monitor.reserve(puzzle.heap_bytes(&next))?;
        metered::push(&mut moves, mv, monitor)?;
        metered::push(&mut states, next, monitor)?;
        so_far = there;
    }
    // The puzzle's `goals` or `predecessors` may have misled the search.
    if so_far != length || !puzzle.is_goal(&states[moves.len()]) {
        return Err(monitor.blame(Cause::LostPath));
    }
    Ok(Solution::new(moves, states, length.cost))
}

/// The path of no moves at `start`, with room to [`complete`] it to `length`.
#[inline]
pub(super) fn begin_at<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    length: Distance,
    monitor: &mut Monitor,
) -> Result<Solution<P::State, P::Move>, StopReason> {
    let states = copy_states(puzzle, [start].into_iter(), length.moves as usize + 1, monitor)?;
    Ok(Solution::new(metered::with_capacity(length.moves as usize, monitor)?, states, 0))
}

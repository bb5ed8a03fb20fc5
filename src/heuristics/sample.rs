//! States on which to test what a user has claimed of all states.

use super::stable_hash::stable_hash;
use crate::model::{Puzzle, StopReason};
use crate::run::Monitor;
use crate::storage::{StateSet, metered};

/// A state's moves beyond these are never taken, since there may be no end to them.
const WIDEST: usize = 1 << 12;
/// Walks are short, so that a puzzle with no edge does not overflow its own numbers.
const WALK: usize = 32;

/// One of the moves from `state`, picked at random, and alike on every run.
fn random_step<P: Puzzle>(
    puzzle: &P,
    state: &P::State,
    seed: usize,
) -> Option<(P::Move, P::State)> {
    let moves = puzzle.successors(state).into_iter().take(WIDEST).enumerate();
    moves.min_by_key(|&(place, _)| stable_hash(&(seed, place))).map(|(_, step)| step)
}

/// Up to `count` different states that `roots` lead to. Half are the nearest, which in a small
/// space is all there are, and the rest lie on random walks from those.
pub(super) fn sample<P: Puzzle>(
    puzzle: &P,
    roots: impl IntoIterator<Item = P::State>,
    count: usize,
    monitor: &mut Monitor,
) -> Result<Vec<P::State>, StopReason> {
    let (mut found, half, mut expanded) = (StateSet::default(), count / 2, 0);
    for root in roots.into_iter().take(half) {
        found.insert(puzzle, root, monitor)?;
    }
    // This is not the engine's search: it must cap each state's moves, and count against no node
    // budget.
    while expanded < found.len() && found.len() < half {
        monitor.poll()?;
        let state = found.states()[expanded].clone();
        for (_, next) in puzzle.successors(&state).into_iter().take(WIDEST) {
            if found.len() < half {
                found.insert(puzzle, next, monitor)?;
            }
        }
        expanded += 1;
    }
    let near = found.len();
    for first_seed in (0..half).step_by(WALK).take_while(|_| expanded < near) {
        let mut state = found.states()[(stable_hash(&first_seed) % near as u64) as usize].clone();
        for seed in first_seed..half.min(first_seed + WALK) {
            monitor.poll()?;
            let Some((_, next)) = random_step(puzzle, &state, seed) else { break };
            found.insert(puzzle, next.clone(), monitor)?;
            state = next;
        }
    }
    let mut states = metered::with_capacity(found.len(), monitor)?;
    monitor.reserve(found.states().iter().map(|state| puzzle.heap_bytes(state)).sum())?;
    states.extend_from_slice(found.states());
    found.free(puzzle, monitor);
    Ok(states)
}

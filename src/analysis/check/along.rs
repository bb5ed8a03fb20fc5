//! Checks that follow one solution, and so reach where exploring does not.

use super::fault::{Fault, FaultKind};
use crate::model::{Cost, MoveCost, Puzzle, Solution};

/// What is wrong with `bound` at a state that can reach a goal for `cost`.
pub(super) fn judge_bound(bound: Option<Cost>, cost: Cost, is_goal: bool) -> Option<FaultKind> {
    match bound {
        Some(bound) if bound <= cost => None,
        _ if is_goal => Some(FaultKind::BoundAtGoal),
        Some(bound) => Some(FaultKind::Overestimate { bound, cost }),
        None => Some(FaultKind::FalseDeadEnd),
    }
}

/// The first fault of the lower bound along `solution`.
pub(super) fn lower_bound<P: Puzzle>(
    puzzle: &P,
    solution: &Solution<P::State, P::Move>,
) -> Option<Fault<P::State, P::Move>> {
    let (states, moves, mut left) = (solution.states(), solution.moves(), solution.cost());
    states.iter().enumerate().find_map(|(place, state)| {
        let kind = judge_bound(puzzle.lower_bound(state), left, place == moves.len());
        let cost =
            moves.get(place).map_or(0, |mv| puzzle.cost(state, mv, &states[place + 1]).get());
        left = left.saturating_sub(cost);
        Some(fault_at(solution, place, kind?))
    })
}

/// Where the pruning rule cuts the `canonical` solution.
pub(super) fn pruning<P: Puzzle>(
    puzzle: &P,
    canonical: &Solution<P::State, P::Move>,
) -> Option<Fault<P::State, P::Move>> {
    let (rule, mut moves) = (puzzle.move_pruning()?, (1..).zip(canonical.moves()));
    let cut = moves.try_fold(0, |run, (place, mv)| rule(run, mv).ok_or(place)).err()?;
    Some(fault_at(canonical, cut, FaultKind::PrunedBestPath))
}

fn fault_at<S: Clone, M: Clone>(
    solution: &Solution<S, M>,
    place: usize,
    kind: FaultKind,
) -> Fault<S, M> {
    Fault::new(kind, solution.states()[place].clone(), solution.moves()[..place].to_vec())
}

//! Checks that explore nothing. They look at one state and its neighbours, or follow one solution,
//! and so reach where exploring does not.

use super::fault::{Fault, FaultKind};
use crate::model::{Cost, Distance, Layering, MoveCost, Puzzle, Solution};
use crate::storage::hash;

/// Two shuffles of two moves agree half of the time, so once is not enough.
const REPEATS: usize = 4;

/// Where each move from `state` leads, and what it costs.
pub(super) fn steps<P: Puzzle>(puzzle: &P, state: &P::State) -> Vec<(P::State, Cost)> {
    let priced = |(mv, next)| {
        let cost = puzzle.cost(state, &mv, &next).get();
        (next, cost)
    };
    puzzle.successors(state).into_iter().map(priced).collect()
}

fn steps_back<P: Puzzle>(puzzle: &P, state: &P::State) -> Option<Vec<(P::State, Cost)>> {
    let priced = |(mv, before)| {
        let cost = puzzle.cost(&before, &mv, state).get();
        (before, cost)
    };
    Some(puzzle.predecessors(state)?.into_iter().map(priced).collect())
}

pub(super) fn has_negative_cost<P: Puzzle>(puzzle: &P, state: &P::State) -> bool {
    let is_negative = |(mv, next)| Distance::ZERO.step(puzzle.cost(state, &mv, &next)).is_err();
    puzzle.successors(state).into_iter().any(is_negative)
}

pub(super) fn determinism<P: Puzzle>(puzzle: &P, state: &P::State) -> Option<FaultKind> {
    let copy = state.clone();
    if copy != *state || hash(&copy) != hash(state) {
        return Some(FaultKind::EqHashMismatch);
    }
    let first = steps(puzzle, state);
    (0..REPEATS).find_map(|_| {
        let again = steps(puzzle, state);
        if again != first {
            Some(FaultKind::UnstableSuccessors)
        } else {
            (hash(&again) != hash(&first)).then_some(FaultKind::EqHashMismatch)
        }
    })
}

/// Whether the move from `before` to `state` is missing from the predecessors of `state`.
pub(super) fn lacks_predecessor<P: Puzzle>(
    puzzle: &P,
    state: &P::State,
    before: (P::State, Cost),
) -> bool {
    steps_back(puzzle, state).is_none_or(|listed| !listed.contains(&before))
}

pub(super) fn false_predecessor<P: Puzzle>(puzzle: &P, state: &P::State) -> Option<FaultKind> {
    let is_real = |(before, cost): &_| steps(puzzle, before).contains(&(state.clone(), *cost));
    (!steps_back(puzzle, state)?.iter().all(is_real)).then_some(FaultKind::FalsePredecessor)
}

pub(super) fn reversibility<P: Puzzle>(puzzle: &P, state: &P::State) -> Option<FaultKind> {
    let leads_back =
        |(_, next)| puzzle.successors(&next).into_iter().any(|(_, back)| back == *state);
    let is_false = puzzle.layering() == Layering::Reversible
        && !puzzle.successors(state).into_iter().all(leads_back);
    is_false.then_some(FaultKind::FalseLayering)
}

pub(super) fn symmetry<P: Puzzle>(puzzle: &P, state: &P::State) -> Option<FaultKind> {
    let twin = puzzle.representative(state)?;
    if puzzle.representative(&twin).as_ref() != Some(&twin) {
        return Some(FaultKind::UnstableRepresentative);
    }
    if puzzle.is_goal(state) != puzzle.is_goal(&twin) {
        return Some(FaultKind::SymmetryBreaksGoal);
    }
    let by_class = |steps: Vec<(P::State, Cost)>| -> Vec<_> {
        steps.into_iter().map(|(other, cost)| (puzzle.representative(&other), cost)).collect()
    };
    let [ours, theirs] = [state, &twin].map(|from| by_class(steps(puzzle, from)));
    if !pair_off(&ours, &theirs, |a, b| a.0 == b.0) {
        return Some(FaultKind::SymmetryBreaksMoves);
    }
    if !pair_off(&ours, &theirs, |a, b| a == b) {
        return Some(FaultKind::SymmetryBreaksCosts);
    }
    let [ours, theirs] = [state, &twin].map(|to| steps_back(puzzle, to).map(by_class));
    (!pair_off(&ours?, &theirs?, |a, b| a.0 == b.0))
        .then_some(FaultKind::SymmetryBreaksPredecessors)
}

/// Whether two lists hold the same items, in any order.
fn pair_off<T>(ours: &[T], theirs: &[T], alike: impl Fn(&T, &T) -> bool) -> bool {
    let count = |list: &[T], item| list.iter().filter(|other| alike(item, other)).count();
    ours.len() == theirs.len() && ours.iter().all(|item| count(ours, item) == count(theirs, item))
}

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
pub(super) fn bound_along<P: Puzzle>(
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
pub(super) fn pruning_along<P: Puzzle>(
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

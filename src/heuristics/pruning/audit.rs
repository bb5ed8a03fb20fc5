//! Tries a finished rule from every state of a small space.
//!
//! A rule is sound if it never cuts a run that is the best yet to its state when it is met. That
//! is asked from each state in turn, so the space is first copied into arrays, where a move takes
//! no hashing and no call to the puzzle.

use std::hash::Hash;

use super::columns::Columns;
use super::rule::PruningRule;
use super::tree::MOST_MOVES;
use crate::heuristics::survey::{Coverage, Extent, aside};
use crate::model::{Cost, MoveCost, Puzzle, StopReason};
use crate::run::Monitor;
use crate::storage::{Id, StateIds, metered};

/// The states share this many moves. Each tries its shortest runs first.
const MOVES: usize = 1 << 23;
/// Runs of this length are tried from every state, however many there are.
const LEAST_LENGTH: usize = 2;

/// Whether `rule` cuts no best run of up to `longest` moves, nor a best path from one of `starts`.
/// A space that is too large gets the benefit of the doubt.
pub(super) fn holds<P: Puzzle<Move: Hash>>(
    rule: &PruningRule<P::Move>,
    puzzle: &P,
    starts: &[P::State],
    longest: usize,
    monitor: &mut Monitor,
) -> Result<bool, StopReason> {
    let mut coverage = Coverage::default();
    let held = aside(monitor, |monitor| {
        let Some(space) = Space::explore(puzzle, starts, rule.columns, &mut coverage, monitor)?
        else {
            return Ok(true);
        };
        space.admits(&|run, column| rule.after_column(run, column), longest, monitor)
    });
    let is_too_large =
        held == Err(StopReason::Memory) && coverage.is_excused(StopReason::Memory, monitor);
    if is_too_large { Ok(true) } else { held }
}

/// Every state that the starts reach, by number, the starts first.
#[derive(Default)]
struct Space {
    start_count: usize,
    moves: Vec<Step>,
    /// Where the moves from each state begin, and where the last end.
    firsts: Vec<usize>,
}

struct Step {
    to: Id,
    column: u32,
    cost: Cost,
}

/// One step of a rule, by the move's column.
type Rule<'r> = &'r dyn Fn(u32, usize) -> Option<u32>;

/// A run that was the best to its state when it was met.
#[derive(Clone, Copy)]
struct BestRun {
    to: Id,
    /// Where the rule stands after it.
    run: u32,
    length: usize,
    cost: Cost,
}

impl Space {
    fn explore<P: Puzzle<Move: Hash>>(
        puzzle: &P,
        starts: &[P::State],
        columns: Columns,
        coverage: &mut Coverage,
        monitor: &mut Monitor,
    ) -> Result<Option<Self>, StopReason> {
        let (mut states, mut space) =
            (StateIds::default(), Self { firsts: vec![0], ..Self::default() });
        for start in starts {
            states.insert(puzzle, start.clone(), monitor)?;
        }
        space.start_count = states.len();
        while let Some(state) = states.states().get(space.firsts.len() - 1).cloned() {
            monitor.expand()?;
            for (place, (mv, next)) in puzzle.successors(&state).into_iter().enumerate() {
                monitor.generate();
                if place == MOST_MOVES || Extent::USUAL.is_passed(states.len(), monitor) {
                    return Ok(None);
                }
                let (key, cost) =
                    (states.key(puzzle, &next), puzzle.cost(&state, &mv, &next).get());
                let known = states.find(puzzle, &next, &key);
                let to =
                    known.map_or_else(|| states.adder().push(puzzle, next, &key, monitor), Ok)?;
                metered::push(
                    &mut space.moves,
                    Step { to, column: columns.of(&mv) as u32, cost },
                    monitor,
                )?;
            }
            metered::push(&mut space.firsts, space.moves.len(), monitor)?;
            (coverage.states, coverage.expanded) = (states.len(), space.firsts.len() - 1);
        }
        states.free(puzzle, monitor);
        Ok(Some(space))
    }

    #[inline]
    fn admits(
        &self,
        rule: Rule,
        longest: usize,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        let count = self.firsts.len() - 1;
        // With costs a state may be reached more than once.
        let for_starts = MOVES.max(4 * self.moves.len());
        let from_starts =
            (0..self.start_count).map(|root| (root, usize::MAX, for_starts / self.start_count));
        let from_all = (0..count).map(|root| (root, longest, MOVES / count));
        // By state: the last trial that has reached it, and at what cost.
        let mut cheapest: Vec<(usize, Cost)> = metered::filled(count, Default::default, monitor)?;
        let mut runs = Vec::new();
        for (trial, (root, longest, most_moves)) in (1..).zip(from_starts.chain(from_all)) {
            runs.clear();
            metered::push(
                &mut runs,
                BestRun { to: root as Id, run: 0, length: 0, cost: 0 },
                monitor,
            )?;
            cheapest[root] = (trial, 0);
            let (mut place, mut tried) = (0, 0);
            while let Some(&BestRun { to: from, run, length, cost }) = runs.get(place)
                && length < longest
                && (length < LEAST_LENGTH || tried < most_moves)
            {
                monitor.expand()?;
                let steps = &self.moves[self.firsts[from as usize]..self.firsts[from as usize + 1]];
                for step in steps {
                    let (cost, known) =
                        (cost.saturating_add(step.cost), &mut cheapest[step.to as usize]);
                    if known.0 != trial || cost < known.1 {
                        let Some(run) = rule(run, step.column as usize) else { return Ok(false) };
                        *known = (trial, cost);
                        metered::push(
                            &mut runs,
                            BestRun { to: step.to, run, length: length + 1, cost },
                            monitor,
                        )?;
                    }
                }
                (place, tried) = (place + 1, tried + steps.len());
            }
        }
        Ok(true)
    }
}

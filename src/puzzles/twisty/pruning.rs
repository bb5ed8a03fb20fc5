//! The turns that may solve a puzzle, and which runs of them are redundant.

use std::collections::HashMap;

use super::definition::Definition;
use super::lines::{Line, Words};
use super::pieces::{Turn, common_divisor};
use crate::puzzles::text::{Flaw, Parsed};

const PRUNED: u32 = u32::MAX;
/// The rule stops telling runs apart at this many entries, and so prunes less.
const MOST_ENTRIES: usize = 1 << 20;

/// What counts as one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Metric {
    /// Any power of a move.
    Half,
    /// Only the move itself, and its inverse.
    Quarter,
}

/// The turns of one move, each with how often it may be made in a row.
type Face = Vec<(Turn, usize)>;

/// Never two different turns of one face in a row, and faces that commute only in the file's order.
#[derive(Debug)]
pub(super) struct Turns {
    pub all: Vec<Turn>,
    pub metric: Metric,
    /// For each move, the power whose multiples may solve.
    pub steps: Vec<Option<usize>>,
    /// A row for each [`Run`]. An entry is where the next row begins.
    table: Vec<u32>,
}

/// What matters of the turns so far.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Run {
    /// For each face, whether it would be redundant now.
    ruled_out: Vec<bool>,
    /// The last turn and how often it may be made again, if at all.
    repeats: Option<(Turn, usize)>,
}

/// As a count of repeats: no limit.
const ENDLESS: usize = usize::MAX;

impl Turns {
    /// `None` if quarter turns are asked for, and a move's step is larger than one.
    pub fn new(puzzle: &Definition, steps: Vec<Option<usize>>, metric: Metric) -> Option<Self> {
        let mut faces = Vec::new();
        for (mv, step) in puzzle.moves.iter().zip(&steps) {
            let step = step.map_or(mv.order(), |step| common_divisor(step, mv.order()));
            let multiples = (0..mv.order()).step_by(step).filter_map(|times| mv.repeated(times));
            faces.push(match (metric, multiples.clone().next()) {
                (_, None) => continue,
                (Metric::Half, _) => multiples.map(|turn| (turn, 1)).collect(),
                (Metric::Quarter, Some(turn)) if step == 1 => {
                    quarter_turns(puzzle, turn, mv.order())
                }
                (Metric::Quarter, _) => return None,
            });
        }
        let all = faces.iter().flatten().map(|&(turn, _)| turn).collect();
        Some(Self { all, metric, steps, table: automaton(puzzle, &faces) })
    }

    pub fn counted_in(&self, metric: Metric, puzzle: &Definition) -> Option<Self> {
        Self::new(puzzle, self.steps.clone(), metric)
    }

    /// As [`Puzzle::move_pruning`](crate::Puzzle::move_pruning).
    #[inline(always)]
    pub fn rule(&self) -> impl Fn(u32, &Turn) -> Option<u32> {
        let table = &self.table[..];
        move |run, turn| {
            table.get(run as usize + usize::from(turn.0)).copied().filter(|&next| next != PRUNED)
        }
    }
}

/// For each move, the least power of it that `text` names.
#[inline]
pub(super) fn steps_named<'t>(
    puzzle: &Definition,
    text: &'t str,
) -> Parsed<'t, Vec<Option<usize>>> {
    let mut steps = vec![None; puzzle.moves.len()];
    for word in puzzle.scramble_lines(text).flat_map(|Line { content, .. }| Words(content)) {
        let (index, times) = puzzle.meant_by(word)?;
        let step = common_divisor(times, puzzle.moves[index].order());
        let other = steps[index].unwrap_or(step);
        if common_divisor(step, other) != step.min(other) {
            let expected = "one power of each move, whose multiples come with it";
            return Err(Flaw::quoting(word, expected));
        }
        steps[index] = Some(step.min(other));
    }
    if steps.iter().any(Option::is_some) { Ok(steps) } else { Err(Flaw::at_end_of(text, "a move")) }
}

/// A move and its inverse. Each may go half-way round, but a half turn is only made forwards.
fn quarter_turns(puzzle: &Definition, forth: Turn, order: usize) -> Face {
    let power = puzzle.power(forth);
    // An `Illegal` position may lie in the shorter way.
    let is_banned = puzzle.bans.iter().any(|ban| power.transform.disturbs(ban.place));
    let counts = if is_banned && order > 3 { [ENDLESS; 2] } else { [order / 2, (order - 1) / 2] };
    [forth, power.inverse].into_iter().zip(counts).filter(|&(_, count)| count > 0).collect()
}

#[inline]
fn automaton(puzzle: &Definition, faces: &[Face]) -> Vec<u32> {
    let swappable = |a: &Face| faces.iter().map(|b| can_swap(puzzle, a[0].0, b[0].0)).collect();
    let swaps: Vec<Vec<bool>> = faces.iter().map(swappable).collect();
    let width = puzzle.powers.len();
    let mut rows = vec![Run { ruled_out: vec![false; faces.len()], repeats: None }];
    let (mut numbers, mut table, mut row) = (HashMap::new(), Vec::new(), 0);
    while let Some(run) = rows.get(row).cloned() {
        table.resize((row + 1) * width, PRUNED);
        let mut allow = |turn: Turn, count: usize, ruled_out: &[bool]| {
            let left = if count == ENDLESS { count } else { count - 1 };
            let after =
                Run { ruled_out: ruled_out.into(), repeats: (left > 0).then_some((turn, left)) };
            if !numbers.contains_key(&after) && rows.len() * width < MOST_ENTRIES {
                numbers.insert(after.clone(), rows.len());
                rows.push(after.clone());
            }
            let next = numbers.get(&after).map_or(0, |number| number * width);
            table[row * width + usize::from(turn.0)] = next as u32;
        };
        if let Some((turn, count)) = run.repeats {
            allow(turn, count, &run.ruled_out);
        }
        for (last, face) in faces.iter().enumerate().filter(|&(last, _)| !run.ruled_out[last]) {
            // A face that can swap with the last one could have come before it.
            let is_redundant =
                |next| next == last || swaps[last][next] && (next < last || run.ruled_out[next]);
            let after: Vec<bool> = (0..faces.len()).map(is_redundant).collect();
            face.iter().for_each(|&(turn, count)| allow(turn, count, &after));
        }
        row += 1;
    }
    table
}

/// Whether two turns have the same effect in either order, and are legal in both or in neither. If
/// only one of them touches a place, it holds nothing in between that it lacks at both ends.
#[inline]
fn can_swap(puzzle: &Definition, a: Turn, b: Turn) -> bool {
    let [a, b] = [a, b].map(|turn| &puzzle.power(turn).transform);
    a.commutes_with(b)
        && !puzzle.bans.iter().any(|ban| a.disturbs(ban.place) && b.disturbs(ban.place))
}

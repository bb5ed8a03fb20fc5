//! The turns that may solve a puzzle, and which runs of them are redundant.

use std::collections::HashMap;

use super::definition::Definition;
use super::pieces::Turn;

const PRUNED: u32 = u32::MAX;
/// The rule stops telling runs apart at this many entries, and so prunes less.
const MOST_ENTRIES: usize = 1 << 20;

/// The turns of one move, which together with doing nothing form a cycle.
type Face = Vec<Turn>;

/// Never the same face twice, and faces that commute only in the file's order.
#[derive(Debug)]
pub(super) struct Turns {
    pub all: Vec<Turn>,
    /// A row for each set of faces that a run may rule out. An entry is where the next row begins.
    table: Vec<u32>,
}

impl Turns {
    /// The multiples of each move's step, if it has one.
    pub fn new(puzzle: &Definition, steps: impl IntoIterator<Item = Option<usize>>) -> Self {
        let faces = puzzle.moves.iter().zip(steps).filter_map(|(mv, step)| {
            let face: Face =
                (0..mv.order()).step_by(step?).filter_map(|times| mv.repeated(times)).collect();
            (!face.is_empty()).then_some(face)
        });
        let faces: Vec<Face> = faces.collect();
        Self { all: faces.concat(), table: automaton(puzzle, &faces) }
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

#[inline]
fn automaton(puzzle: &Definition, faces: &[Face]) -> Vec<u32> {
    let swappable = |a: &Face| faces.iter().map(|b| can_swap(puzzle, a[0], b[0])).collect();
    let swaps: Vec<Vec<bool>> = faces.iter().map(swappable).collect();
    let width = puzzle.powers.len();
    let (mut rows, mut table) = (vec![vec![false; faces.len()]], Vec::new());
    let mut numbers = HashMap::new();
    let mut row = 0;
    while let Some(ruled_out) = rows.get(row).cloned() {
        table.resize((row + 1) * width, PRUNED);
        for (last, face) in faces.iter().enumerate().filter(|&(last, _)| !ruled_out[last]) {
            // A face that can swap with the last one could have come before it.
            let is_redundant =
                |next| next == last || swaps[last][next] && (next < last || ruled_out[next]);
            let after: Vec<bool> = (0..faces.len()).map(is_redundant).collect();
            if !numbers.contains_key(&after) && rows.len() * width < MOST_ENTRIES {
                numbers.insert(after.clone(), rows.len());
                rows.push(after.clone());
            }
            let next = numbers.get(&after).map_or(0, |number| number * width);
            face.iter().for_each(|turn| table[row * width + usize::from(turn.0)] = next as u32);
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

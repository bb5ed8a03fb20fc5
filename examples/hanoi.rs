//! Towers of Hanoi with four pegs, solved with a pattern database:
//! `cargo run --release --example hanoi -- 14`.
//!
//! Leaving discs out only makes the puzzle easier, so a smaller tower is a pattern for a larger
//! one. A move moves one disc, so the bounds for two separate sets of discs add up.

use std::error::Error;
use std::process::ExitCode;

use fewest::patterns::{Pattern, PatternBuilder};
use fewest::{DenseIndex, Heuristic, Puzzle, WithHeuristic};

const MAX_DISCS: u32 = 15;

/// Move every disc from peg 3 to peg 0, never putting one on a smaller one.
#[derive(Clone, Copy)]
struct Hanoi {
    discs: u32,
}

/// Two bits for each disc's peg, with the smallest disc lowest.
type Towers = u32;
/// From one peg to another.
type Move = (u32, u32);

impl Puzzle for Hanoi {
    type State = Towers;
    type Move = Move;

    fn start(&self) -> Towers {
        (1 << (2 * self.discs)) - 1
    }

    fn successors(&self, &towers: &Towers) -> impl IntoIterator<Item = (Move, Towers)> {
        // An empty peg counts as holding a disc larger than any.
        let mut top = [self.discs; 4];
        for disc in (0..self.discs).rev() {
            top[(towers >> (2 * disc)) as usize % 4] = disc;
        }
        let moves = (0..16).map(|pair| (pair / 4, pair % 4));
        moves
            .filter(move |&(from, to)| top[from as usize] < top[to as usize])
            .map(move |(from, to)| ((from, to), towers ^ ((from ^ to) << (2 * top[from as usize]))))
    }

    fn is_goal(&self, &towers: &Towers) -> bool {
        towers == 0
    }

    fn predecessors(&self, towers: &Towers) -> Option<impl IntoIterator<Item = (Move, Towers)>> {
        Some(self.successors(towers).into_iter().map(|((from, to), before)| ((to, from), before)))
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = Towers>> {
        Some([0])
    }

    fn dense_index(&self, &towers: &Towers) -> Option<DenseIndex> {
        Some(DenseIndex { index: towers as usize, count: 1 << (2 * self.discs) })
    }
}

impl Pattern for Hanoi {
    fn identity(&self) -> String {
        format!("four-peg Hanoi, {} discs, to peg 0", self.discs)
    }
}

fn solve(discs: u32) -> Result<(), Box<dyn Error>> {
    let few = discs.min(2);
    let many = discs - few;
    let mut builder = PatternBuilder::new().threads(0);
    let large = builder.build(Hanoi { discs: many })?;
    let small = builder.build(Hanoi { discs: few })?;

    // One table serves for any `many` discs: here the largest ones, and then the smallest.
    let smallest = |count: u32| move |towers: &Towers| towers % (1 << (2 * count));
    let all_but = |count: u32| move |towers: &Towers| towers >> (2 * count);
    let one_split = large.heuristic(all_but(few)).plus(small.heuristic(smallest(few)));
    let other_split = large.heuristic(smallest(many)).plus(small.heuristic(all_but(many)));

    let report = fewest::solve(&WithHeuristic::new(Hanoi { discs }, one_split.max(other_split)));
    let solution = report.solution().ok_or_else(|| report.outcome().to_string())?;
    println!("{discs} discs take {} moves.", solution.cost());
    println!("The search expanded {} of {} states.", report.stats().expanded, 4_u64.pow(discs));
    Ok(())
}

fn main() -> ExitCode {
    let argument = std::env::args_os().nth(1).unwrap_or("12".into());
    let result = match argument.to_str().and_then(|text| text.parse().ok()) {
        Some(discs @ 0..=MAX_DISCS) => solve(discs),
        _ => Err(format!("expected from 0 to {MAX_DISCS} discs, but found {argument:?}").into()),
    };
    result.inspect_err(|error| eprintln!("error: {error}")).map_or(2.into(), |()| ExitCode::SUCCESS)
}

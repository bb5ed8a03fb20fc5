//! Compares strategies on 60 stacks of pancakes, and writes a table of the runs and three plots.
//!
//! `cargo run --all-features --example experiment [FOLDER]` writes `experiment.csv` and
//! `experiment.svg` into the folder, or else among the system's temporary files.

use std::error::Error;
use std::fs::{self, File};
use std::path::PathBuf;
use std::{array, env};

use fewest::analysis::experiment::{Experiment, Plot, scramble};
use fewest::{AStar, Bfs, Budget, Cost, Greedy, IdaStar, Puzzle, WeightedAStar, WithHeuristic};

const HEIGHT: usize = 14;
/// The size of each pancake, from the top.
type Stack = [u8; HEIGHT];

/// Sort a stack of pancakes by turning over its top few, again and again.
struct Pancakes;

impl Puzzle for Pancakes {
    type State = Stack;
    type Move = usize;

    fn start(&self) -> Stack {
        array::from_fn(|place| place as u8)
    }

    fn successors(&self, &stack: &Stack) -> impl IntoIterator<Item = (usize, Stack)> {
        (2..=HEIGHT).map(move |count| {
            let mut flipped = stack;
            flipped[..count].reverse();
            (count, flipped)
        })
    }

    fn is_goal(&self, stack: &Stack) -> bool {
        stack.is_sorted()
    }

    fn lower_bound(&self, stack: &Stack) -> Option<Cost> {
        Some(gaps(stack, 0))
    }
}

/// How many neighbours are not next to each other in size, counting the plate as the largest and
/// leaving out the `ignored` smallest. A flip closes at most one such gap.
fn gaps(stack: &Stack, ignored: u8) -> Cost {
    let pairs = stack.iter().zip(stack[1..].iter().chain(&[HEIGHT as u8]));
    pairs.filter(|&(&a, &b)| a.abs_diff(b) > 1 && a.min(b) >= ignored).count() as Cost
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args_os().nth(1).map_or_else(env::temp_dir, PathBuf::from);
    let (csv, svg) = (folder.join("experiment.csv"), folder.join("experiment.svg"));

    let starts = (0..60).map(|n| scramble(&Pancakes, Pancakes.start(), 2 + n / 4, n as u64));
    let weaker = WithHeuristic::new(Pancakes, |stack: &Stack| Some(gaps(stack, 2)));
    let results = Experiment::on_starts(&Pancakes, starts)
        .budget(Budget::new().nodes(30_000))
        .strategy(Bfs)
        .strategy(AStar)
        .strategy(IdaStar)
        .strategy(WeightedAStar::new(2.0))
        .strategy(Greedy)
        .configuration("astar, weaker bound", |trial| trial.search_of(&weaker).run(AStar))
        .configuration("ida, weaker bound", |trial| trial.search_of(&weaker).run(IdaStar))
        .on_progress(|status| eprint!("\r{status:60}"))
        .run_to_csv(File::create(&csv)?)?;
    println!("\n{}", results.summary());
    fs::write(&svg, results.plot(Plot::ALL))?;

    println!("Wrote {} and {}.", csv.display(), svg.display());
    Ok(())
}

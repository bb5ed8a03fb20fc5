//! What it costs to run a search of a million states in slices of 4 ms, and how long a slice gets.

use std::time::{Duration, Instant};

use fewest::puzzles::tiles::{Board, Tiles};
use fewest::{Budget, Puzzle, Search, StrategyKind, weighted};

const SLICE: Duration = Duration::from_millis(4);

fn row(name: &str, puzzle: &impl Puzzle, kind: StrategyKind, (nodes, rounds): (u64, usize)) {
    let search = Search::new(&puzzle).budget(Budget::new().nodes(nodes));
    let mut best = [Duration::MAX; 3];
    for _ in 0..rounds {
        let started = Instant::now();
        let expanded = search.run(kind).stats().expanded;
        let whole = started.elapsed();

        let (started, mut stepper, mut longest) =
            (Instant::now(), search.stepper(kind), Duration::ZERO);
        let report = loop {
            let began = Instant::now();
            let report = stepper.step(Budget::new().time(SLICE));
            longest = longest.max(began.elapsed());
            if let Some(report) = report {
                break report;
            }
        };
        drop(stepper);
        assert_eq!(report.stats().expanded, expanded);
        // Noise only adds, so the best round counts.
        best = [best[0].min(whole), best[1].min(started.elapsed()), best[2].min(longest)];
    }
    let ratio = best[1].as_secs_f64() / best[0].as_secs_f64();
    println!("| {name}, {kind} | {:.0?} | {ratio:.2}× | {:.1?} |", best[0], best[2]);
}

fn main() {
    let is_trial = !std::env::args().any(|argument| argument == "--bench");
    let size = if is_trial { (1000, 1) } else { (1_000_000, 5) };
    println!("| work | one run | in slices | longest slice |\n|---|--:|--:|--:|");

    let board = Board::new(4, 4, [0, 12, 9, 13, 15, 11, 10, 14, 3, 7, 5, 6, 4, 8, 2, 1]).unwrap();
    let tiles = Tiles::new(&board, &board.blank_last()).unwrap();
    for &kind in StrategyKind::ALL {
        row("15-puzzle", &tiles, kind, size);
    }
    let steps = |at: &Vec<u32>| {
        [(vec![at[0] + 1, at[1]], 1 + at[1] % 7), (vec![at[0], at[1] + 1], 1 + at[0] % 5)]
    };
    row(
        "a grid of `Vec` states",
        &weighted(vec![0, 0], steps, |_| false),
        StrategyKind::AStar,
        size,
    );
}

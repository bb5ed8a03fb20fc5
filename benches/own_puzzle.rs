//! Times every strategy on one puzzle. To time them on yours, copy this file to your `benches`
//! folder, replace `puzzle`, add these lines to `Cargo.toml`, and run `cargo bench`.
//!
//! ```toml
//! [dev-dependencies]
//! criterion = "0.8"
//!
//! [[bench]]
//! name = "own_puzzle"
//! harness = false
//! ```

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use fewest::{Budget, Puzzle, Search, StrategyKind};

/// Reach 100 from 1, by adding one or doubling.
fn puzzle() -> impl Puzzle {
    let moves = |&n: &u32| [("+1", n + 1), ("x2", n * 2)].into_iter().filter(|&(_, n)| n <= 100);
    fewest::from_fn(1, moves, |&n| n == 100)
}

fn compare(criterion: &mut Criterion, name: &str, puzzle: &impl Puzzle) {
    // One trial run each shows the costs and node counts, and who is too slow to be timed.
    let strategies = [StrategyKind::ALL, StrategyKind::TEXTBOOK].concat();
    let budget = Budget::new().time(Duration::from_millis(500)).memory(1 << 30);
    let trial = Search::new(puzzle).budget(budget).compare(&strategies);
    println!("{trial}\n");

    let mut group = criterion.benchmark_group(name);
    for (strategy, row) in strategies.iter().zip(trial.rows()) {
        if row.report.stopped().is_none() {
            group.bench_function(&row.strategy, |b| b.iter(|| Search::new(puzzle).run(strategy)));
        }
    }
}

fn strategies(criterion: &mut Criterion) {
    compare(criterion, "own puzzle", &puzzle());
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(800));
    targets = strategies
}
criterion_main!(benches);

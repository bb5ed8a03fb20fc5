//! Every strategy on every built-in puzzle, with the textbook ones and `pathfinding` beside them.

mod common;

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use fewest::puzzles::jump::JumpLine;
use fewest::{Budget, Puzzle, Search, StrategyKind};

/// A textbook search that needs longer than this may take for ever, and is left out.
const TEXTBOOK_TIME: Duration = Duration::from_millis(300);
/// Each tuned strategy, and then its textbook twins.
const TWINS: [StrategyKind; 11] = {
    use StrategyKind::*;
    [
        Bfs,
        TextbookBfs,
        Dfs,
        TextbookDfs,
        TextbookIddfs,
        IdaStar,
        TextbookIdaStar,
        AStar,
        TextbookAStar,
        Bidirectional,
        Anytime,
    ]
};

type Peer<'a> = (&'a str, &'a dyn Fn() -> Option<u64>);

/// Times each contender, having checked that it gets the same answer as the others.
fn race<P: Puzzle>(criterion: &mut Criterion, name: &str, search: Search<P>, peers: &[Peer]) {
    let mut group = criterion.benchmark_group(name);
    let expected = peers[0].1();
    let search = search.budget(Budget::new().time(TEXTBOOK_TIME));
    let ends = |&kind: &StrategyKind| {
        let stopped = StrategyKind::TEXTBOOK.contains(&kind).then(|| search.run(kind).stopped());
        let note = |stopped: &_| println!("{name}/{kind} is left out: {stopped}\n");
        stopped.flatten().inspect(note).is_none()
    };
    let kinds: Vec<_> = TWINS.into_iter().filter(ends).collect();
    let search = search.budget(Budget::new());
    for kind in kinds {
        let solve = || search.run(kind).solution().map(|solution| solution.cost());
        group.bench_function(kind.as_str(), |bencher| {
            bencher.iter(|| assert_eq!(solve(), expected))
        });
    }
    for (peer, solve) in peers {
        let name = format!("pathfinding {peer}");
        group.bench_function(name, |bencher| bencher.iter(|| assert_eq!(solve(), expected)));
    }
}

fn jump(criterion: &mut Criterion) {
    let lines = [
        ("jump, 7 numbers", JumpLine::new([1, 2, 4, 1, 1, 1, 7]), 7),
        ("jump, 10,000 numbers", common::endless_line(10_000), 10_000),
    ];
    for (name, line, bound) in lines {
        race(
            criterion,
            name,
            Search::new(&line).max_cost(bound),
            &[("bfs", &|| common::their_jump_bfs(&line))],
        );
    }
}

fn pegs(criterion: &mut Criterion) {
    let pegs =
        common::peg_board(&["P...PP", "..P...", "......", "......", "......", "......"], (5, 5));
    let peer = || common::their_pegs_astar(&pegs, 12);
    race(criterion, "pegs, 9 moves", Search::new(&pegs).max_cost(12), &[("astar", &peer)]);
}

fn tiles(criterion: &mut Criterion) {
    let tiles = common::fifteen([4, 2, 6, 3, 9, 1, 7, 11, 5, 0, 8, 10, 12, 13, 14, 15]);
    let peers: [Peer; 2] = [
        ("astar", &|| common::their_tiles_astar(&tiles)),
        ("idastar", &|| common::their_tiles_idastar(&tiles)),
    ];
    race(criterion, "tiles, 4x4", Search::new(&tiles).max_cost(13), &peers);
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1000));
    targets = jump, pegs, tiles
}
criterion_main!(benches);

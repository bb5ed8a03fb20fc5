//! Every strategy on every built-in puzzle, with the textbook ones and `pathfinding` beside them.

mod common;
#[path = "../examples/textbook/searches.rs"]
mod textbook;

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use fewest::puzzles::jump::JumpLine;
use fewest::{Budget, Puzzle, Search, Strategy, StrategyKind};

const TEXTBOOK_NODES: u64 = 300_000;

type Peer<'a> = (&'a str, &'a dyn Fn() -> Option<u64>);

/// Times each contender, having checked that it gets the same answer as the others.
fn race<P: Puzzle>(criterion: &mut Criterion, name: &str, search: Search<P>, peers: &[Peer]) {
    let mut group = criterion.benchmark_group(name);
    let expected = peers[0].1();
    let textbook: [&dyn Strategy<P>; 4] =
        [&textbook::Bfs, &textbook::Dfs, &textbook::IdaStar, &textbook::AStar];
    // On some of these cases a textbook search would take for ever, and is left out.
    let search = search.budget(Budget::new().nodes(TEXTBOOK_NODES));
    let textbook =
        Vec::from_iter(textbook.into_iter().filter(|one| search.run(one).stopped().is_none()));
    let search = search.budget(Budget::new());
    for kind in StrategyKind::ALL.iter().map(|kind| kind as &dyn Strategy<P>).chain(textbook) {
        let solve = || search.run(kind).solution().map(|solution| solution.cost());
        group.bench_function(kind.name(), |bencher| bencher.iter(|| assert_eq!(solve(), expected)));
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

//! Solves a file of 15-puzzles, checks every length, and prints the time and the nodes.
//!
//! `cargo bench --bench instances -- FILE [--manhattan]`
//!
//! A line holds, between tabs: an id, the tiles (the goal has the blank first), the optimal length,
//! and the nodes that plain IDA* generates, which `--manhattan` checks too. Without that flag the
//! 6-6-3 patterns are built, stored, loaded and used. Without a file, nothing runs.

#[path = "common/peak.rs"]
mod peak;

use std::error::Error;
use std::sync::Mutex;
use std::time::Instant;

use fewest::patterns::PatternBuilder;
use fewest::puzzles::tiles::{Board, Patterns, Tiles};
use fewest::{IdaStar, Puzzle, Search};

const THREADS: usize = 2;

struct Instance {
    tiles: Tiles,
    length: u64,
    plain_nodes: u64,
}

fn parse(line: &str) -> Result<Instance, Box<dyn Error>> {
    let [_, tiles, length, nodes] = line.split('\t').collect::<Vec<_>>()[..] else {
        return Err(format!("expected four fields in {line:?}").into());
    };
    let board = Board::new(4, 4, tiles.split(' ').map(str::parse).collect::<Result<Vec<_>, _>>()?)?;
    let tiles = Tiles::new(&board, &board.blank_first())?;
    Ok(Instance { tiles, length: length.parse()?, plain_nodes: nodes.parse()? })
}

/// Returns the nodes generated.
fn solve(puzzle: &impl Puzzle, strategy: IdaStar, length: u64) -> u64 {
    let report = Search::new(puzzle).run(strategy);
    assert_eq!(report.solution().map(|solution| solution.cost()), Some(length));
    report.stats().generated
}

fn solve_all(name: &str, instances: &[Instance], solve: impl Fn(&Instance) -> u64 + Sync) {
    let (started, queue) = (Instant::now(), Mutex::new(instances.iter()));
    let work = || std::iter::from_fn(|| queue.lock().unwrap().next()).map(&solve).sum::<u64>();
    let nodes: u64 = std::thread::scope(|scope| {
        [(); THREADS]
            .map(|()| scope.spawn(work))
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .sum()
    });
    let (count, elapsed) = (instances.len() as u64, started.elapsed());
    println!(
        "{name}: all {count} right in {elapsed:.2?}, {} nodes on average",
        nodes / count.max(1)
    );
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Some(path) = arguments.iter().find(|argument| !argument.starts_with('-')) else {
        println!("No file of instances was given; see docs/performance.md.");
        return Ok(());
    };
    // Cargo hands a filter such as `cargo bench tiles` to every bench.
    if !path.contains(['/', '.']) && !std::fs::exists(path)? {
        return Ok(());
    }
    let instances =
        std::fs::read_to_string(path)?.lines().map(parse).collect::<Result<Vec<_>, _>>()?;
    let plain = IdaStar::default().table_size(0);
    if arguments.iter().any(|flag| flag == "--manhattan") {
        solve_all("Manhattan, table off", &instances, |instance| {
            let nodes = solve(&instance.tiles, plain, instance.length);
            assert_eq!(nodes, instance.plain_nodes);
            nodes
        });
        return Ok(());
    }

    let (goal, folder) = (Board::new(4, 4, Vec::from_iter(0..16))?, tempfile::tempdir()?);
    let started = Instant::now();
    let built = Patterns::build(&goal, &mut PatternBuilder::new().threads(THREADS))?;
    println!("building: {:.2?}, peak {}", started.elapsed(), peak::resident());
    built.save(&folder)?;
    let started = Instant::now();
    let patterns = Patterns::load(&goal, &folder)?;
    println!("loading: {:.2?}", started.elapsed());

    for (name, strategy) in [("patterns", IdaStar::default()), ("patterns, table off", plain)] {
        solve_all(name, &instances, |instance| {
            solve(&instance.tiles.with_patterns(&patterns).unwrap(), strategy, instance.length)
        });
    }
    Ok(())
}

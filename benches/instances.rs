//! Solves files of sliding puzzles, checks every length, and prints the time and the nodes.
//!
//! `cargo bench --bench instances -- FILE... [--manhattan | --large] [--tables=FOLDER]`
//!
//! A line holds, between tabs: an id, the tiles of a square board (the goal has the blank first),
//! the optimal length, and perhaps the nodes that plain IDA* generates, which `--manhattan` checks
//! too. Without that flag the standard tables, or the `--large` ones, are built, stored, loaded and
//! used. `--tables` keeps them in a folder, where a later run finds them. Without a file, nothing
//! runs.

#[path = "common/peak.rs"]
mod peak;
#[path = "common/root.rs"]
mod root;

use std::error::Error;
use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use fewest::patterns::{PatternBuilder, PatternTable};
use fewest::puzzles::tiles::{Board, Partition, Patterns, Tiles, Word};
use fewest::{IdaStar, Puzzle, Search};

const THREADS: usize = 2;

type Fallible<T> = Result<T, Box<dyn Error>>;

struct Instance {
    board: Board,
    length: u64,
    plain_nodes: Option<u64>,
}

fn parse(line: &str) -> Fallible<Instance> {
    let [_, tiles, length, ref nodes @ ..] = line.split('\t').collect::<Vec<_>>()[..] else {
        return Err(format!("expected three or four fields in {line:?}").into());
    };
    let plain_nodes = nodes.first().map(|nodes| nodes.parse()).transpose()?;
    Ok(Instance { board: tiles.parse()?, length: length.parse()?, plain_nodes })
}

/// Returns the nodes generated.
fn solve(instance: &Instance, patterns: Option<&Patterns>, strategy: IdaStar) -> u64 {
    fn run<W: Word>(tiles: &Tiles<W>, patterns: Option<&Patterns>, strategy: IdaStar) -> Work {
        match patterns {
            Some(patterns) => search(&tiles.with_patterns(patterns).unwrap(), strategy),
            None => search(tiles, strategy),
        }
    }
    fn search(puzzle: &impl Puzzle, strategy: IdaStar) -> Work {
        let report = Search::new(puzzle).run(strategy);
        (report.solution().map(|solution| solution.cost()), report.stats().generated)
    }
    type Work = (Option<u64>, u64);

    let (board, goal) = (&instance.board, &instance.board.blank_first());
    let (length, nodes) = match Tiles::new(board, goal) {
        Ok(tiles) => run(&tiles, patterns, strategy),
        Err(_) => run(&Tiles::wide(board, goal).unwrap(), patterns, strategy),
    };
    assert_eq!(length, Some(instance.length));
    nodes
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

/// Builds the tables that `folder` lacks, and loads them all from there.
fn tables(partition: &Partition, folder: &Path) -> Fallible<Patterns> {
    std::fs::create_dir_all(folder)?;
    let (started, mut built) = (Instant::now(), Vec::new());
    for group in
        partition.distinct_groups().filter(|group| !folder.join(group.file_name()).exists())
    {
        built.push(PatternBuilder::new().threads(THREADS).build(group)?);
    }
    if !built.is_empty() {
        println!("building: {:.2?}, peak {}", started.elapsed(), peak::resident());
    }
    built.into_iter().try_for_each(|table| table.save(folder.join(table.pattern().file_name())))?;

    let started = Instant::now();
    let loaded = partition.distinct_groups().map(|group| {
        let path = folder.join(group.file_name());
        PatternTable::load(group, path)
    });
    let patterns = Patterns::new(partition, loaded.collect::<Result<_, _>>()?)?;
    println!("loading: {:.2?}", started.elapsed());
    Ok(patterns)
}

fn main() -> Fallible<()> {
    root::enter()?;
    let (flags, paths): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with('-'));
    if paths.is_empty() {
        println!("No file of instances was given; see docs/performance.md.");
    }
    let has_flag = |name: &str| flags.iter().any(|flag| flag == name);
    let temporary = tempfile::tempdir()?;
    let kept = flags.iter().find_map(|flag| flag.strip_prefix("--tables="));
    let plain = IdaStar.table_size(0);

    for path in paths {
        // Cargo hands a filter such as `cargo bench tiles` to every bench.
        if !path.contains(['/', '.']) && !std::fs::exists(&path)? {
            continue;
        }
        let text = std::fs::read_to_string(&path)?;
        let instances = text.lines().map(parse).collect::<Fallible<Vec<_>>>()?;
        if has_flag("--manhattan") {
            solve_all("Manhattan, table off", &instances, |instance| {
                let nodes = solve(instance, None, plain);
                assert_eq!(nodes, instance.plain_nodes.unwrap_or(nodes));
                nodes
            });
            continue;
        }
        let goal = instances.first().ok_or("the file is empty")?.board.blank_first();
        let partition = match has_flag("--large") {
            true => Partition::large(&goal).ok_or("--large is for 4×4 and 5×5 boards")?,
            false => Partition::standard(&goal),
        };
        let patterns = tables(&partition, kept.map_or(temporary.path(), Path::new))?;
        for (name, strategy) in [("patterns", IdaStar), ("patterns, table off", plain)] {
            solve_all(name, &instances, |instance| solve(instance, Some(&patterns), strategy));
        }
    }
    Ok(())
}

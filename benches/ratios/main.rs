//! Prints the table in `docs/performance.md`: each row is `fewest` and a peer on the same work.
//!
//! `cargo bench --features parallel --bench ratios -- [--pegs FILE] [WORD...]` runs the rows whose
//! names have one of the words. Each run is a process of its own, so that its peak memory is too.

mod analysis;
mod backtracking;
mod by_hand;
#[path = "../common/mod.rs"]
mod common;
mod everyday;
mod harness;
mod many_routes;
#[path = "../common/peak.rs"]
mod peak;
mod plain_a_star;
#[path = "../common/root.rs"]
mod root;
mod routes;
#[cfg(feature = "parallel")]
mod threads;
mod work;

use std::process::Command;
use std::time::{Duration, Instant};

use analysis::*;
use backtracking::*;
use everyday::*;
use harness::{Options, Timed};
use many_routes::*;
use routes::*;
#[cfg(feature = "parallel")]
use threads::*;
use work::*;

/// A slow spell of the machine can last for seconds, so the rows are gone through several times.
const SWEEPS: usize = 5;
/// In each sweep a row runs for at least the first of these, unless it has had the second in all.
const ROW_TIME: [Duration; 2] = [Duration::from_millis(400), Duration::from_secs(15)];

type Contender = fn(&Options) -> Timed;

macro_rules! route {
    ($map:literal, $MAP:ident, $heuristic:literal, $HEURISTIC:ident) => {
        (
            concat!("find_path, ", $map, ", ", $heuristic),
            "pathfinding astar",
            [routes::<true, $MAP, $HEURISTIC>, routes::<false, $MAP, $HEURISTIC>],
        )
    };
}

/// The work, the peer, and how each side does it.
type Row = (&'static str, &'static str, [Contender; 2]);

macro_rules! many_routes {
    ($name:literal, $map:ident $(, $REACH:ident)?) => {{
        let (alone, kept) = ($map::<FIND_PATH $(, $REACH)?>, $map::<WORKSPACE $(, $REACH)?>);
        let theirs = $map::<ASTAR $(, $REACH)?>;
        [
            (concat!("routes, ", $name), "pathfinding astar", [alone, theirs]),
            (concat!("routes, ", $name), "a plain loop", [alone, $map::<PLAIN_HASHED $(, $REACH)?>]),
            (concat!("routes, ", $name, ", workspace"), "pathfinding astar", [kept, theirs]),
            (concat!("routes, ", $name, ", workspace"), "a plain loop", [kept, $map::<PLAIN_INDEXED $(, $REACH)?>]),
            (concat!("routes, ", $name, ", fractional"), "integers", [$map::<FRACTIONAL $(, $REACH)?>, alone]),
        ]
    }};
}

const MANY_ROUTES: &[[Row; 5]] = &[
    many_routes!("dungeon, long", dungeon, LONG),
    many_routes!("dungeon, short", dungeon, SHORT),
    many_routes!("hills, long", hills, LONG),
    many_routes!("hills, short", hills, SHORT),
    many_routes!("hexagons", hexagons),
    many_routes!("floors", floors),
];

const ROWS: &[Row] = &[
    ("terrain", "pathfinding dijkstra", [terrain::<CANONICAL>, terrain::<PEER>]),
    ("terrain, any optimal", "pathfinding dijkstra", [terrain::<ANY_OPTIMAL>, terrain::<PEER>]),
    ("game map", "pathfinding astar", [game_map::<CANONICAL>, game_map::<PEER>]),
    ("game map, any optimal", "pathfinding astar", [game_map::<ANY_OPTIMAL>, game_map::<PEER>]),
    ("open field", "pathfinding astar", [open_field::<CANONICAL>, open_field::<PEER>]),
    (
        "open field, any optimal",
        "pathfinding astar",
        [open_field::<ANY_OPTIMAL>, open_field::<PEER>],
    ),
    ("tiny road maps", "pathfinding dijkstra", [tiny_roads::<CANONICAL>, tiny_roads::<PEER>]),
    (
        "tiny road maps, any optimal",
        "pathfinding dijkstra",
        [tiny_roads::<ANY_OPTIMAL>, tiny_roads::<PEER>],
    ),
    ("tiny mazes", "pathfinding bfs", [tiny_mazes::<CANONICAL>, tiny_mazes::<PEER>]),
    ("nine pancakes in a Vec", "pathfinding bfs", [pancakes::<CANONICAL>, pancakes::<PEER>]),
    ("distance map", "pathfinding dijkstra_all", [distance_map::<CANONICAL>, distance_map::<PEER>]),
    ("flood fill", "pathfinding bfs_reach", [flood_fill::<CANONICAL>, flood_fill::<PEER>]),
    ("100 shortest paths", "pathfinding yen", [hundred_paths::<true>, hundred_paths::<false>]),
    #[cfg(feature = "experiment")]
    (
        "experiment, 10,000 tiny lines",
        "a bare loop",
        [tiny_instances::<true>, tiny_instances::<false>],
    ),
    ("terrain by closures", "the same by the trait", [terrain::<CANONICAL>, terrain_by_trait]),
    route!("open", OPEN, "octile", OCTILE),
    route!("open", OPEN, "Manhattan", MANHATTAN),
    route!("open", OPEN, "Euclidean", EUCLIDEAN),
    route!("open", OPEN, "50 × octile", FIFTYFOLD),
    route!("walled", WALLED, "octile", OCTILE),
    route!("walled", WALLED, "Manhattan", MANHATTAN),
    route!("walled", WALLED, "Euclidean", EUCLIDEAN),
    route!("walled", WALLED, "50 × octile", FIFTYFOLD),
    route!("weighted", WEIGHTED, "octile", OCTILE),
    route!("weighted", WEIGHTED, "Manhattan", MANHATTAN),
    route!("weighted", WEIGHTED, "Euclidean", EUCLIDEAN),
    route!("weighted", WEIGHTED, "50 × octile", FIFTYFOLD),
    ("IDA*, 15-puzzle", "pathfinding idastar", [ida, their_ida]),
    ("IDA*, pruned, learning included", "pathfinding idastar", [pruned_ida, their_ida]),
    (
        "IDA*, pruned, beside one by hand",
        "a solver with no trait or pruning",
        [pruned_ida, lengths_by_hand],
    ),
    (
        "IDA*, a user's 15-puzzle",
        "pathfinding idastar",
        [users_ida::<CANONICAL, false>, users_ida::<PEER, false>],
    ),
    (
        "IDA*, a user's, with a running distance",
        "pathfinding idastar",
        [users_ida::<CANONICAL, true>, users_ida::<PEER, true>],
    ),
    ("IDA*, table off", "a solver with no trait", [ida_without_table, ida_by_hand]),
    ("IDA*, every budget and progress", "no budget", [ida_on_a_budget, ida]),
    #[cfg(feature = "parallel")]
    ("IDA*, two threads", "one thread", [long_ida_on_two_threads, long_ida]),
    #[cfg(feature = "parallel")]
    ("BFS, ten pancakes, two threads", "one thread", [ten_pancakes::<2>, ten_pancakes::<1>]),
    #[cfg(feature = "parallel")]
    (
        "BFS, nine in a Vec, two threads",
        "one thread",
        [pancakes_in_vectors::<2>, pancakes_in_vectors::<1>],
    ),
    #[cfg(feature = "parallel")]
    ("BFS, six pancakes, two threads", "one thread", [small_search::<2>, small_search::<1>]),
    #[cfg(feature = "parallel")]
    ("English census, two threads", "one thread", [english_census::<2>, english_census::<1>]),
    ("A*, 15-puzzle", "pathfinding astar", [astar, their_astar]),
    ("BFS, 2,391,495 peg boards", "pathfinding bfs", [flood::<true>, flood::<false>]),
    (
        "BFS, jump line of 1 million",
        "pathfinding bfs",
        [long_line::<true, 1>, long_line::<false, 1>],
    ),
    (
        "BFS, jump line of 10 million",
        "pathfinding bfs",
        [long_line::<true, 10>, long_line::<false, 10>],
    ),
    (
        "BFS, a user's 8-puzzle",
        "pathfinding bfs",
        [eight_puzzle::<CANONICAL>, eight_puzzle::<PEER>],
    ),
    ("BFS, a user's knights", "pathfinding bfs", [knights::<CANONICAL>, knights::<PEER>]),
    ("BFS, a user's Towers of Hanoi", "pathfinding bfs", [hanoi::<CANONICAL>, hanoi::<PEER>]),
    ("BFS, tiny line a million times", "pathfinding bfs", [tiny_line::<true>, tiny_line::<false>]),
    ("BFS, keys in the high bits", "keys in the low bits", [shifted_keys::<40>, shifted_keys::<0>]),
    (
        "BFS, two keys in the high bits",
        "keys in the low bits",
        [paired_keys::<53>, paired_keys::<0>],
    ),
    ("backtracking, count 13 queens", "a recursion", [queens::<true>, queens::<false>]),
    ("backtracking, count a Sudoku", "a recursion", [sudoku::<true>, sudoku::<false>]),
    (
        "backtracking, count 11! leaves",
        "a recursion",
        [permutations::<true>, permutations::<false>],
    ),
    (
        "backtracking, longest path, 6×6",
        "a recursion",
        [longest_path::<true>, longest_path::<false>],
    ),
    (
        "backtracking, knapsack, Dantzig's bound",
        "a recursion",
        [knapsack::<true>, knapsack::<false>],
    ),
    (
        "backtracking, knapsack, a stored bound",
        "a recursion",
        [light_knapsack::<true>, light_knapsack::<false>],
    ),
    (
        "backtracking, first of 24 queens",
        "pathfinding dfs",
        [first_queens::<true>, first_queens::<false>],
    ),
    (
        "backtracking, first of a Sudoku",
        "pathfinding dfs",
        [first_sudoku::<true>, first_sudoku::<false>],
    ),
    (
        "backtracking, first across a map",
        "pathfinding dfs",
        [first_route::<true>, first_route::<false>],
    ),
    ("fewest_moves, 500 boards", "pathfinding astar", [all_pegs::<true>, all_pegs::<false>]),
    (
        "fewest_moves, slowest board",
        "pathfinding astar",
        [slowest_pegs::<true>, slowest_pegs::<false>],
    ),
];

fn all_rows() -> Vec<Row> {
    [MANY_ROUTES.as_flattened(), ROWS].concat()
}

struct Run {
    seconds: f64,
    answer: u64,
    peak: String,
}

fn run_child(contender: usize) -> Run {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command
        .args(std::env::args().skip(1))
        .args(["--child", &contender.to_string()])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let lines: Vec<String> =
        String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect();
    Run {
        seconds: lines[0].parse().unwrap(),
        answer: lines[1].parse().unwrap(),
        peak: lines[2].clone(),
    }
}

fn main() {
    root::enter().expect("the repository is where it was built");
    let options = Options::from_arguments();
    if let Some(contender) = options.child {
        let Timed { seconds, answer } = all_rows()[contender / 2].2[contender % 2](&options);
        return println!("{seconds}\n{answer}\n{}", peak::resident());
    }
    let is_wanted = |name: &str| {
        options.words.is_empty() || options.words.iter().any(|word| name.contains(word))
    };
    let all = all_rows();
    let wanted = (0..all.len()).filter(|&row| is_wanted(all[row].0));
    let mut rows = Vec::from_iter(wanted.map(|row| (row, Vec::new(), Duration::ZERO)));
    let sweeps = if options.is_trial { 1 } else { SWEEPS };
    for sweep in 1..=sweeps {
        eprintln!("sweep {sweep} of {sweeps}");
        for (row, rounds, spent) in &mut rows {
            let started = Instant::now();
            while rounds.len() < sweep.min(2)
                || !options.is_trial && started.elapsed() < ROW_TIME[0] && *spent < ROW_TIME[1]
            {
                rounds.push([0, 1].map(|side| run_child(2 * *row + side)));
            }
            *spent += started.elapsed();
        }
    }
    println!("| work | peer | fewest | peer | speed | fewest peak | peer peak |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    rows.iter_mut().for_each(|(row, rounds, _)| print_row(all[*row], rounds));
}

/// The two runs of a round meet much the same noise, so the round with the median ratio counts.
fn print_row((name, peer, _): Row, rounds: &mut [[Run; 2]]) {
    let speed = |[ours, theirs]: &[Run; 2]| theirs.seconds / ours.seconds;
    rounds.sort_by(|a, b| speed(a).total_cmp(&speed(b)));
    let median @ [ours, theirs] = &rounds[(rounds.len() - 1) / 2];
    let mut name = name.to_owned();
    if name.starts_with("find_path") {
        // Under a heuristic that is too high, the path depends on how ties are broken.
        name += &format!(" (length {:.4}×)", ours.answer as f64 / theirs.answer as f64);
    } else {
        assert_eq!(ours.answer, theirs.answer, "{name}: the answers differ");
    }
    let [our_time, their_time] = [ours, theirs].map(|run| format!("{:.1} ms", 1e3 * run.seconds));
    let (speed, peaks) = (speed(median), format!("{} | {}", ours.peak, theirs.peak));
    println!("| {name} | {peer} | {our_time} | {their_time} | {speed:.2}× | {peaks} |");
}

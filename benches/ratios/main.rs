//! Prints the table in `docs/performance.md`: each row is `fewest` and a peer on the same work.
//!
//! `cargo bench --features parallel --bench ratios -- [--pegs FILE] [WORD...]` runs the rows whose
//! names have one of the words. Each run is a process of its own, so that its peak memory is too.

mod by_hand;
#[path = "../common/mod.rs"]
mod common;
#[path = "../common/peak.rs"]
mod peak;
mod work;

use std::process::Command;
use std::time::{Duration, Instant};

use work::*;

/// A row is run at least this often, and for at least this long.
const MIN_ROUNDS: usize = 3;
const MIN_TIME: Duration = Duration::from_secs(15);

type Contender = fn(&Options) -> Timed;

/// The work, the peer, and how each side does it.
const ROWS: &[(&str, &str, [Contender; 2])] = &[
    ("IDA*, 15-puzzle", "pathfinding idastar", [ida, their_ida]),
    ("IDA*, table off", "a solver with no trait", [ida_without_table, ida_by_hand]),
    ("IDA*, every budget and progress", "no budget", [ida_on_a_budget, ida]),
    #[cfg(feature = "parallel")]
    ("IDA*, two threads", "one thread", [long_ida_on_two_threads, long_ida]),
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
    ("BFS, tiny line a million times", "pathfinding bfs", [tiny_line::<true>, tiny_line::<false>]),
    ("BFS, keys in the high bits", "keys in the low bits", [shifted_keys::<40>, shifted_keys::<0>]),
    ("fewest_moves, 500 boards", "pathfinding astar", [all_pegs::<true>, all_pegs::<false>]),
    (
        "fewest_moves, slowest board",
        "pathfinding astar",
        [slowest_pegs::<true>, slowest_pegs::<false>],
    ),
];

#[derive(Default)]
pub(crate) struct Options {
    /// One quick pass on small inputs, as `cargo test --benches` asks for.
    is_trial: bool,
    peg_file: Option<String>,
    words: Vec<String>,
    /// The one contender to run, as `2 * row + side`.
    child: Option<usize>,
}

impl Options {
    fn from_arguments() -> Self {
        let mut options = Self { is_trial: true, ..Self::default() };
        let mut arguments = std::env::args().skip(1);
        while let Some(argument) = arguments.next() {
            match argument.as_str() {
                "--bench" => options.is_trial = false,
                "--pegs" => options.peg_file = arguments.next(),
                "--child" => {
                    options.child = arguments.next().and_then(|number| number.parse().ok())
                }
                _ => options.words.push(argument),
            }
        }
        options
    }

    fn scaled(&self, size: u64) -> u64 {
        if self.is_trial { size / 1000 } else { size }
    }
}

struct Run {
    seconds: f64,
    answer: String,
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
    Run { seconds: lines[0].parse().unwrap(), answer: lines[1].clone(), peak: lines[2].clone() }
}

fn main() {
    let options = Options::from_arguments();
    if let Some(contender) = options.child {
        let Timed { seconds, answer } = ROWS[contender / 2].2[contender % 2](&options);
        return println!("{seconds}\n{answer}\n{}", peak::resident());
    }
    println!("| work | peer | fewest | peer | speed | fewest peak | peer peak |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for (row, (name, peer, _)) in ROWS.iter().enumerate() {
        if !options.words.is_empty() && !options.words.iter().any(|word| name.contains(word)) {
            continue;
        }
        // The sides take turns, so that a slow spell hits both. Noise only adds, so the best counts.
        let round = || [0, 1].map(|side| run_child(2 * row + side));
        let (started, mut runs) = (Instant::now(), vec![round()]);
        while !options.is_trial && (runs.len() < MIN_ROUNDS || started.elapsed() < MIN_TIME) {
            runs.push(round());
        }
        let [ours, theirs] = [0, 1].map(|side| {
            runs.iter()
                .map(|pair| &pair[side])
                .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
                .unwrap()
        });
        assert_eq!(ours.answer, theirs.answer, "{name}: the answers differ");
        let [our_time, their_time] =
            [ours, theirs].map(|run| format!("{:.1} ms", 1e3 * run.seconds));
        let speed = theirs.seconds / ours.seconds;
        println!(
            "| {name} | {peer} | {our_time} | {their_time} | {speed:.2}× | {} | {} |",
            ours.peak, theirs.peak
        );
    }
}

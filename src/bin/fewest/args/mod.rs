//! The command line.

pub mod games;

use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Parser, Subcommand};
use fewest::Cost;

use self::games::Game;
use crate::output;
use crate::strategy::Name;

const EXAMPLES: &str = "\
  fewest solve jump 1 2 4 1 1 1 7
  echo 8 1 3 4 0 2 7 6 5 | fewest solve tiles -
  fewest compare tiles board.txt --timeout 2s
  fewest explore jump 1 2 4 1 1 1 7 --dot line.dot";
const SOLVE_EXAMPLES: &str = "\
  fewest solve jump 1 2 4 1 1 1 7
  fewest solve pegs english.txt --goal 3,3 --jumps-only --any-optimal
  fewest solve tiles board.txt --count all --slack 2
  fewest solve tiles many.txt --batch --goal blank-first --json
  fewest solve tiles large.txt --strategy anytime --timeout 5s
  fewest solve jump 1 2 4 1 1 1 7 --strategy textbook-ida --trace steps.jsonl --dot tree.dot";
const COMPARE_EXAMPLES: &str = "\
  fewest compare jump 1 2 4 1 1 1 7
  fewest compare pegs board.txt --goal 5,5 --strategies bfs,ida --timeout 2s
  fewest compare tiles many.txt --batch --strategies ida,astar --csv runs.csv --plot runs.svg";
const EXPLORE_EXAMPLES: &str = "\
  echo 1 2 3 4 5 6 7 8 0 | fewest explore tiles -
  fewest explore pegs english.txt --goal 3,3 --jumps-only --symmetry --limit 10
  fewest explore jump 1 2 4 1 1 1 7 --dot line.dot";

fn epilogue(examples: &str) -> String {
    let statuses = "0 solved or done, 1 no solution, 2 bad input, 3 stopped early";
    format!("Examples:\n  {examples}\n\nExit status: {statuses}.")
}

/// Finds the shortest solution of a puzzle: the same one with every strategy.
#[derive(Parser)]
#[command(name = "fewest", version, after_help = epilogue(EXAMPLES), max_term_width = 100)]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find the best solution, and show each move
    #[command(after_help = epilogue(SOLVE_EXAMPLES))]
    Solve {
        #[command(flatten)]
        task: Solve,
        #[command(flatten)]
        job: Job,
    },
    /// Run several strategies, for up to 5 seconds each, and see whether they agree
    #[command(after_help = epilogue(COMPARE_EXAMPLES))]
    Compare {
        #[command(flatten)]
        task: Compare,
        #[command(flatten)]
        job: Job,
    },
    /// Count the states at each distance from the start
    #[command(after_help = epilogue(EXPLORE_EXAMPLES))]
    Explore {
        #[command(flatten)]
        task: Explore,
        #[command(flatten)]
        job: Job,
    },
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(fewest completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Solve {
    /// How to search; backtrack ends at any solution, and anytime, if stopped, shows its best [default: bfs for jump, ida for pegs and tiles, perimeter for twisty]
    #[arg(long, global = true, ignore_case = true, value_name = "NAME")]
    pub strategy: Option<Name>,
    /// List so many of the shortest solutions, or all, in canonical order
    #[arg(long, global = true, value_name = "N|all", value_parser = count, allow_negative_numbers = true)]
    pub count: Option<u64>,
    /// List the solutions that are up to so many moves longer too
    #[arg(long, global = true, value_name = "MOVES", allow_negative_numbers = true)]
    pub slack: Option<Cost>,
    /// Write each step of the search as a line of JSON; - prints the steps alone
    #[arg(long, global = true, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Draw a small search as a tree for Graphviz; - prints the drawing alone
    #[arg(long, global = true, value_name = "FILE")]
    pub dot: Option<PathBuf>,
    #[command(flatten)]
    pub manner: Manner,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Compare {
    /// The strategies to run, with commas between them [default: bfs,dfs,ida,astar,bidirectional, and perimeter for twisty]
    #[arg(long, global = true, ignore_case = true, value_name = "NAMES", value_delimiter = ',')]
    pub strategies: Vec<Name>,
    /// Write a row for each run as it ends; - prints the rows alone
    #[arg(long, global = true, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Plot the puzzles solved against time, and the work against the length of the solutions
    #[arg(long, global = true, value_name = "FILE.svg", value_parser = PathBufValueParser::new().try_map(svg))]
    pub plot: Option<PathBuf>,
    #[command(flatten)]
    pub manner: Manner,
}

#[derive(Clone, Copy, Default, clap::Args)]
#[group(skip)]
pub struct Manner {
    /// Accept any shortest solution in place of the canonical one, which can be far quicker
    #[arg(long, global = true)]
    pub any_optimal: bool,
    /// Let no strategy hand its search to another, even where that is far quicker
    #[arg(long, global = true)]
    pub no_hand_overs: bool,
    /// Make ida take one pass for each threshold, and dfs a single pass under --limit
    #[arg(long, global = true)]
    pub no_widening: bool,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Explore {
    /// Count as one the mirror images that keep a peg board's shape and goal
    #[arg(long, global = true)]
    pub symmetry: bool,
    /// Also draw a small space for Graphviz; - prints the drawing alone
    #[arg(long, global = true, value_name = "FILE")]
    pub dot: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(subcommand_value_name = "PUZZLE", subcommand_help_heading = "Puzzles")]
#[command(disable_help_subcommand = true)]
pub struct Job {
    #[command(subcommand)]
    pub game: Game,
    #[command(flatten)]
    pub options: Options,
}

#[derive(clap::Args)]
#[command(next_display_order = 100)]
pub struct Options {
    /// Read many puzzles: one a line, or boards with blank lines between them
    #[arg(long, global = true)]
    pub batch: bool,
    /// Look no further than this many moves
    #[arg(long, global = true, value_name = "COST", allow_negative_numbers = true)]
    pub limit: Option<Cost>,
    /// Threads for ida, bfs, perimeter, explore, batches and tables [default: one a core; for pegs and jump, 1]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Stop each search after this long, such as 30s, 500ms or 2m
    #[arg(long, global = true, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// Stop before using more memory, such as 2GiB [default: 3/4 of what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = memory)]
    pub max_memory: Option<ByteSize>,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub json: bool,
}

fn count(text: &str) -> Result<u64, &'static str> {
    let count = if text.eq_ignore_ascii_case("all") { Some(u64::MAX) } else { text.parse().ok() };
    count.filter(|&count| count > 0).ok_or("expected all, or a number from 1 up")
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let time = humantime::parse_duration(text)
        .map_err(|_| "expected a time with a unit, such as 30s or 500ms")?;
    if text.split(|symbol: char| !symbol.is_alphabetic()).any(|unit| unit == "M") {
        output::note(format!("in --timeout {text}, M means months; minutes are m"));
    }
    Ok(time)
}

fn memory(text: &str) -> Result<ByteSize, String> {
    let size: ByteSize = text.parse()?;
    // A larger number without a unit is surely meant as bytes.
    if size < ByteSize::mb(1) && !text.contains(char::is_alphabetic) {
        output::note(format!("--max-memory {text} means bytes; add a unit, as in {text}MiB"));
    }
    Ok(size)
}

fn svg(path: PathBuf) -> Result<PathBuf, &'static str> {
    let is_misnamed = path.extension().is_some_and(|end| !end.eq_ignore_ascii_case("svg"));
    if is_misnamed { Err("a plot is SVG, so its name should end in .svg") } else { Ok(path) }
}

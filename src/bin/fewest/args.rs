//! The command line.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand, ValueEnum};
use fewest::puzzles::pegs::Symbols;
use fewest::{Cost, StrategyKind};

use crate::output;

const EXAMPLES: &str = "\
Examples:
  fewest solve jump 1 2 4 1 1 1 7
  fewest solve pegs english.txt --goal 3,3 --jumps-only
  echo 8 1 3 4 0 2 7 6 5 | fewest solve tiles -
  fewest solve tiles many.txt --batch --goal blank-first --json
  fewest solve tiles large.txt --strategy anytime --timeout 5s
  fewest compare tiles board.txt --timeout 2s
  fewest explore jump 1 2 4 1 1 1 7 --dot line.dot

Exit status: 0 solved or done, 1 no solution, 2 bad input, 3 stopped without a proof.";

/// Finds the shortest solution of a puzzle: the same one with every strategy.
#[derive(Parser)]
#[command(name = "fewest", version, after_help = EXAMPLES, max_term_width = 100)]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find the best solution, and show each move
    #[command(after_help = EXAMPLES)]
    Solve {
        #[command(flatten)]
        task: Solve,
        #[command(flatten)]
        job: Job,
    },
    /// Run each strategy but anytime, for up to 5 seconds, and see whether they agree
    #[command(after_help = EXAMPLES)]
    Compare {
        #[command(flatten)]
        job: Job,
    },
    /// Count the states at each distance from the start
    #[command(after_help = EXAMPLES)]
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
    /// How to search; if stopped, anytime shows the best solution it has found [default: bfs for jump, ida for pegs and tiles]
    #[arg(long, global = true, ignore_case = true, value_parser = strategy())]
    pub strategy: Option<StrategyKind>,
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
    /// Look no further than this many moves
    #[arg(long, global = true, value_name = "COST", allow_negative_numbers = true)]
    pub limit: Option<Cost>,
    /// Threads for ida, bfs, explore, batches and pattern tables [default: one a core; for pegs and jump, 1]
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

#[derive(Subcommand)]
pub enum Game {
    /// Cross a list of numbers, each of which says how far to jump from it
    #[command(after_help = "Examples:
  fewest solve jump 1 2 4 1 1 1 7
  fewest solve jump --file line.csv")]
    Jump(Jump),
    /// Step and jump pegs until one is left, on a given cell
    #[command(after_help = "Examples:
  echo ...... ...... ...... ...... ...... ...PPP | fewest solve pegs - --goal 5,5
  fewest solve pegs english.txt --goal 3,3 --jumps-only --symbols xo")]
    Pegs(Pegs),
    /// Slide tiles into order: the 15-puzzle and its kin
    #[command(after_help = "Examples:
  echo 8 1 3 4 0 2 7 6 5 | fewest solve tiles -
  fewest solve tiles many.txt --batch --size 4x3 --json")]
    Tiles(Tiles),
}

impl Game {
    /// The files that it is read from.
    pub fn inputs(&self) -> Vec<&PathBuf> {
        match self {
            Self::Jump(jump) => jump.file.iter().collect(),
            Self::Tiles(Tiles { file, goal: Goal::File(goal), .. }) => vec![file, goal],
            Self::Tiles(Tiles { file, .. }) | Self::Pegs(Pegs { file, .. }) => vec![file],
        }
    }
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct Jump {
    /// The list
    #[arg(value_name = "NUMBER", allow_negative_numbers = true)]
    pub numbers: Vec<String>,
    /// Read the list from a file, or from standard input with -
    #[arg(long)]
    pub file: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Pegs {
    /// Rows of P (peg), . (empty) and # (off the board); - is standard input
    pub file: PathBuf,
    /// The cell for the last peg, counted from 0
    #[arg(long, value_name = "ROW,COL", value_parser = cell, allow_hyphen_values = true)]
    pub goal: (usize, usize),
    /// Forbid steps, as classic peg solitaire does
    #[arg(long)]
    pub jumps_only: bool,
    /// The file's characters for a peg, an empty cell and (optionally) off the board, such as xo
    #[arg(long, allow_hyphen_values = true)]
    pub symbols: Option<Symbols>,
}

#[derive(clap::Args)]
pub struct Tiles {
    /// Rows of numbers, with 0 for the blank; - is standard input
    pub file: PathBuf,
    /// blank-last, blank-first, spiral, or a file with the goal layout
    #[arg(long, default_value = "blank-last", value_parser = goal)]
    pub goal: Goal,
    /// The width and height of a board on one line [default: square]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<(usize, usize)>,
    /// The lower bound [default: manhattan, then patterns if a solution is slow to come]
    #[arg(long, ignore_case = true)]
    pub heuristic: Option<Heuristic>,
    /// Read one board from each line
    #[arg(long)]
    pub batch: bool,
}

#[derive(Clone)]
pub enum Goal {
    BlankLast,
    BlankFirst,
    Spiral,
    File(PathBuf),
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Heuristic {
    Manhattan,
    Patterns,
    LargePatterns,
}

fn strategy() -> impl TypedValueParser<Value = StrategyKind> {
    let names = StrategyKind::ALL.iter().map(|kind| kind.as_str());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<StrategyKind>())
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

fn goal(text: &str) -> Result<Goal, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "blank-last" => Ok(Goal::BlankLast),
        "blank-first" => Ok(Goal::BlankFirst),
        // A file of that name is still read as one.
        "spiral" if !Path::new(text).is_file() => Ok(Goal::Spiral),
        _ if text == "-" || std::fs::exists(text).unwrap_or(true) => Ok(Goal::File(text.into())),
        _ => Err("expected blank-last, blank-first, spiral, or a file that exists"),
    }
}

fn cell(text: &str) -> Result<(usize, usize), &'static str> {
    pair(text, &[',']).ok_or("expected a row and a column counted from 0, such as 3,3")
}

fn size(text: &str) -> Result<(usize, usize), &'static str> {
    pair(text, &['x', 'X', '×']).ok_or("expected a width and a height, such as 4x3")
}

fn pair(text: &str, separators: &[char]) -> Option<(usize, usize)> {
    let (first, second) = text.split_once(separators)?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}

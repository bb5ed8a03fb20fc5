//! The arguments of each puzzle.

use std::path::{Path, PathBuf};

use clap::{Subcommand, ValueEnum};
use fewest::puzzles::pegs::Symbols;

#[derive(Subcommand)]
pub enum Game {
    /// Cross a list of numbers, each of which says how far to jump from it
    #[command(after_help = "Examples:
  fewest solve jump 1 2 4 1 1 1 7
  fewest solve jump --file line.csv")]
    Jump(Jump),
    /// Step and jump pegs until one is left
    #[command(after_help = "Examples:
  echo ...... ...... ...... ...... ...... ...PPP | fewest solve pegs - --goal 5,5
  fewest solve pegs english.txt --goal 3,3 --jumps-only --symbols xo
  fewest solve pegs european.txt --goal any --jumps-only --any-optimal")]
    Pegs(Pegs),
    /// Slide tiles into order: the 15-puzzle and its kin
    #[command(after_help = "Examples:
  echo 8 1 3 4 0 2 7 6 5 | fewest solve tiles -
  fewest solve tiles many.txt --batch --size 4x3 --json")]
    Tiles(Tiles),
    /// Undo a scramble of any permutation puzzle that has a ksolve definition: a cube and its kin
    #[command(after_help = "Examples:
  fewest solve twisty cube.tws \"R U R' F2\"
  fewest solve twisty cube.tws --scrambles scrambles.txt --json
  fewest solve twisty cube.tws \"[R U R', D]\" --count all --slack 1
  fewest explore twisty cube.tws --moves U,R,F --omit EDGE --quarter-turns")]
    Twisty(Twisty),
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
    /// The cell for the last peg, counted from 0, or any
    #[arg(long, value_name = "ROW,COL", default_value = "any", value_parser = last_peg, allow_hyphen_values = true)]
    pub goal: LastPeg,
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
    /// How to estimate the moves that are left [default: manhattan, then patterns if a solution is slow to come]
    #[arg(long, ignore_case = true)]
    pub heuristic: Option<Heuristic>,
}

#[derive(clap::Args)]
pub struct Twisty {
    /// The puzzle, in the ksolve format (.tws); - is standard input
    pub definition: PathBuf,
    /// One scramble; quote it if it has primes
    #[arg(value_name = "MOVE", conflicts_with = "scrambles")]
    pub scramble: Vec<String>,
    /// Read a scramble from each line of a file, or of standard input with -
    #[arg(long, value_name = "FILE")]
    pub scrambles: Option<PathBuf>,
    /// The moves that a solution may use, such as U,R,F2 [default: all]
    #[arg(long, value_name = "NAMES")]
    pub moves: Option<String>,
    /// Count a half turn as two moves
    #[arg(long)]
    pub quarter_turns: bool,
    /// Leave these sets of pieces out, such as EDGE,CENTER
    #[arg(long, value_name = "SETS")]
    pub omit: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum LastPeg {
    Anywhere,
    On((usize, usize)),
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

fn last_peg(text: &str) -> Result<LastPeg, &'static str> {
    let anywhere = text.eq_ignore_ascii_case("any").then_some(LastPeg::Anywhere);
    let goal = anywhere.or(pair(text, &[',']).map(LastPeg::On));
    goal.ok_or("expected any, or a row and a column counted from 0, such as 3,3")
}

fn size(text: &str) -> Result<(usize, usize), &'static str> {
    pair(text, &['x', 'X', '×']).ok_or("expected a width and a height, such as 4x3")
}

fn pair(text: &str, separators: &[char]) -> Option<(usize, usize)> {
    let (first, second) = text.split_once(separators)?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}

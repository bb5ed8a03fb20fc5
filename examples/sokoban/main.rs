//! Solves a Sokoban level in the fewest pushes.
//!
//! `cargo run --example sokoban -- FILE [LEVEL [SECONDS]]` takes a level from a collection,
//! counting from 1, and searches for up to 10 seconds unless told otherwise. If that is too
//! little for a proof, it prints the best solution that it has found.
//!
//! `#` is a wall, `@` the player, `$` a box and `.` a goal. `+` and `*` are the player and a box on
//! a goal. The letters `p`, `b`, `P` and `B` may stand for `@`, `$`, `+` and `*`. The floor is a
//! space, `-` or `_`. Rows may have run lengths, and `|` between them: `5#|#@$.#|5#`. Titles and
//! comments may stand between the levels.

mod bound;
mod cells;
mod collection;
mod game;
mod level;

use std::error::Error;
use std::fs::File;
use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use fewest::puzzles::read_text;
use fewest::{Anytime, Budget, Report, Search};
use game::{Push, Sokoban, State};
use level::Level;

const USAGE: &str = "usage: sokoban FILE [LEVEL [SECONDS]]";
const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_SEARCH_BYTES: usize = 1 << 30;
const DEMONSTRATION: &str = "\
#########
#   #   #
# $   $ #
## ##$# #
#  #..  #
# $ ..# #
#  ##  @#
#########";

fn main() -> ExitCode {
    let given = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let (status, text) = match run(&Vec::from_iter(given)) {
        Ok(answer) => answer,
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::from(2);
        }
    };
    // A reader may well stop after the first line.
    let _ = writeln!(std::io::stdout(), "{text}");
    ExitCode::from(status)
}

/// The exit status, and what to print.
fn run(arguments: &[String]) -> Result<(u8, String), Box<dyn Error>> {
    let text = match arguments {
        [] => {
            eprintln!("No arguments, so solving:\n{DEMONSTRATION}");
            DEMONSTRATION.into()
        }
        [flag] if flag == "--help" || flag == "-h" => return Ok((0, USAGE.into())),
        [_, _, _, _, ..] => return Err(USAGE.into()),
        [path, ..] => File::open(path)
            .and_then(|file| read_text(file, MAX_FILE_BYTES))
            .map_err(|error| format!("cannot read {path}: {error}"))?,
    };
    let argument = |place: usize, default| arguments.get(place).map_or(default, String::as_str);
    let (number, seconds) = (argument(1, "1"), argument(2, "10"));
    let number =
        number.parse().map_err(|_| format!("the level is {number:?}, not a whole number"))?;
    let time = (seconds.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()))
        .ok_or_else(|| format!("the time is {seconds:?}, not a number of seconds"))?;
    let level = Level::parse(&text, number).map_err(|error| format!("level {number}: {error}"))?;

    let game = Sokoban::new(level);
    let report = search(&game, time);
    Ok(match (report.best(), report.stopped()) {
        (Some(best), None) => {
            (0, format!("Fewest pushes: {}\n{}", best.cost(), game.lurd(best.moves())))
        }
        (Some(best), Some(stop)) => {
            let (pushes, bound, steps) = (best.cost(), stop.lower_bound, game.lurd(best.moves()));
            let caveat = if pushes > bound { "not proved fewest" } else { "ties not settled" };
            (
                3,
                format!(
                    "Stopped ({}): {pushes} pushes, {caveat}; at least {bound}.\n{steps}",
                    stop.reason
                ),
            )
        }
        (None, Some(stop)) => (
            3,
            format!("Stopped ({}): it takes at least {} pushes.", stop.reason, stop.lower_bound),
        ),
        (None, None) => (1, "There is no solution.".into()),
    })
}

fn search(game: &Sokoban, time: Duration) -> Report<State, Push> {
    Search::new(game).budget(Budget::new().time(time).memory(MAX_SEARCH_BYTES)).run(Anytime)
}

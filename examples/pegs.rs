//! Clears a peg board down to one peg. The arguments are the rows, the goal's row and column
//! (counted from 0), and the most moves allowed:
//!
//! `cargo run --example pegs -- ...... ...... ...... ...... ...... ...PPP 5 5 5`

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;
use std::str::FromStr;

use fewest::puzzles::pegs::{Board, Pegs};
use fewest::{IdaStar, Search};

const DEMONSTRATION: &str = "...... .P..P. .P.P.. P.P.P. .P.P.. ...... 5 5 12";
const USAGE: &str = "usage: give the rows, the goal's row and column, and the most moves allowed";

fn main() -> ExitCode {
    let given = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let mut arguments: Vec<String> = given.collect();
    if arguments.is_empty() {
        eprintln!("No arguments, so solving: {DEMONSTRATION}");
        arguments = DEMONSTRATION.split(' ').map(String::from).collect();
    }
    match solve(&arguments) {
        Ok(text) => {
            // A reader may well stop after the first line.
            let _ = std::io::stdout().write_all(text.as_bytes());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn solve(arguments: &[String]) -> Result<String, Box<dyn Error>> {
    if arguments.iter().any(|argument| argument == "--help" || argument == "-h") {
        return Ok(format!("{USAGE}, such as: {DEMONSTRATION}\n"));
    }
    let [rows @ .., row, column, limit] = arguments else {
        return Err("expected the rows, then the goal's row and column, then the limit".into());
    };
    let goal = (number("goal row", row)?, number("goal column", column)?);
    let limit = number("limit", limit)?;
    let pegs = Pegs::new(&Board::from_rows(rows)?, goal)?;

    let report = Search::new(&pegs).max_cost(limit).run(IdaStar);
    if let Some(stopped) = report.stopped() {
        return Err(stopped.into());
    }
    let Some(solution) = report.solution() else { return Ok("-1\n".into()) };
    let mut text = format!("{}\n\nstart\n{}\n", solution.cost(), pegs.board(&solution.states()[0]));
    for (count, (mv, state)) in (1..).zip(solution.moves().iter().zip(&solution.states()[1..])) {
        text += &format!("\n{count}. {mv}\n{}\n", pegs.board(state));
    }
    Ok(text)
}

fn number<N: FromStr>(name: &str, text: &str) -> Result<N, String> {
    text.parse().map_err(|_| format!("the {name} is {text:?}, not a whole number from 0 up"))
}

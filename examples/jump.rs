//! Crosses a jump line: `cargo run --example jump -- 1 2 4 1 1 1 7`.

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use fewest::puzzles::ParseError;
use fewest::puzzles::jump::JumpLine;
use fewest::{Bfs, Search};

const USAGE: &str = "usage: give the jump line's numbers as arguments, such as: 1 2 4 1 1 1 7";

/// Public so that the `JumpGame` program can be this example.
pub fn main() -> ExitCode {
    let given = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let arguments: Vec<String> = given.collect();
    if arguments.iter().any(|argument| argument == "--help" || argument == "-h") {
        return print(USAGE);
    }
    let line = match jump_line(&arguments) {
        Ok(line) => line,
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::from(2);
        }
    };

    let report = Search::new(&line).run(Bfs);
    if let Some(solution) = report.solution() {
        let indexes: Vec<String> = solution.states().iter().map(usize::to_string).collect();
        print(&format!("The solution is: {{{}}}", indexes.join(", ")))
    } else if report.is_unsolvable() {
        print("There is no solution to the given game.")
    } else {
        eprintln!("error: {}", report.outcome());
        ExitCode::from(3)
    }
}

/// Reads numbers with spaces or commas between them, and perhaps brackets around them.
fn jump_line(arguments: &[String]) -> Result<JumpLine, String> {
    if arguments.is_empty() {
        eprintln!("{USAGE}");
        return Ok(JumpLine::new([]));
    }
    // The parser is made for files, and would skip a word as a title or a comment.
    for (place, argument) in (1..).zip(arguments) {
        let mut words = argument.split(|c: char| c.is_whitespace() || ",[]{}()".contains(c));
        if argument.trim().is_empty()
            || words.any(|word| !word.is_empty() && word.parse::<u64>().is_err())
        {
            let most = u64::MAX;
            return Err(format!(
                "argument {place} is {argument:?}, not a whole number from 0 to {most}, or a list of them"
            ));
        }
    }
    let line = arguments.join(" ").replace(['\n', '\r'], " ");
    line.parse()
        .map_err(|ParseError { found, expected, .. }| format!("found {found}, expected {expected}"))
}

fn print(line: &str) -> ExitCode {
    match writeln!(std::io::stdout(), "{line}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => ExitCode::FAILURE,
        _ => ExitCode::SUCCESS,
    }
}

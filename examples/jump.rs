//! Crosses a jump line: `cargo run --example jump -- 1 2 4 1 1 1 7`.

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use fewest::puzzles::jump::JumpLine;
use fewest::{Bfs, Search};

/// Public so that the `JumpGame` program can be this example.
pub fn main() -> ExitCode {
    let mut numbers = Vec::new();
    for (place, argument) in std::env::args_os().enumerate().skip(1) {
        let Some(number) = argument.to_str().and_then(|text| text.parse().ok()) else {
            eprintln!(
                "error: argument {place} is {argument:?}, not a whole number from 0 to {}",
                u64::MAX
            );
            return ExitCode::from(2);
        };
        numbers.push(number);
    }
    if numbers.is_empty() {
        eprintln!("usage: give the jump line's numbers as arguments, such as: 1 2 4 1 1 1 7");
    }

    let report = Search::new(&JumpLine::new(numbers)).run(Bfs);
    let answer = if let Some(solution) = report.solution() {
        let indexes: Vec<String> = solution.states().iter().map(usize::to_string).collect();
        format!("The solution is: {{{}}}", indexes.join(", "))
    } else if report.is_unsolvable() {
        "There is no solution to the given game.".to_owned()
    } else {
        eprintln!("error: {}", report.outcome());
        return ExitCode::from(3);
    };
    match writeln!(std::io::stdout(), "{answer}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => ExitCode::FAILURE,
        _ => ExitCode::SUCCESS,
    }
}

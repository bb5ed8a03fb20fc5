//! A level designer's questions, asked of Rush Hour.
//!
//! A level is 36 cells, in one line or in six rows: `o` or `.` is empty, `x` a wall, and capital
//! letters are cars. A LEVEL is those cells, or a file that holds them, or `-` for standard input.
//!
//! - `cargo run --example rush_hour -- LEVEL` reports on one level.
//! - `cargo run --example rush_hour -- --compare LEVEL` runs the strategies on it.
//! - `cargo run --example rush_hour -- --verify FILE` checks a file in the format of Michael
//!   Fogleman's database, whose lines hold the fewest moves, the level, and the number of boards
//!   that it reaches. Such a line also serves as a LEVEL.

mod level;

use std::error::Error;
use std::fs::File;
use std::path::Path;
use std::process::ExitCode;

use fewest::puzzles::read_text;
use fewest::{Puzzle, Search, StrategyKind};
use level::Level;

const DEMONSTRATION: &str = "BBCooDooCEoDAACEoDFGGGooFooHIIJJoHoo";
const MAX_FILE_BYTES: u64 = 1 << 30;

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let given = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let arguments: Vec<String> = given.collect();
    let result = match arguments.as_slice() {
        [] => describe(DEMONSTRATION),
        [flag, path] if flag == "--verify" => verify(path),
        [flag, level @ ..] if flag == "--compare" => text_of(level).and_then(|text| compare(&text)),
        level => text_of(level).and_then(|text| describe(&text)),
    };
    result.inspect_err(|error| eprintln!("error: {error}")).map_or(2.into(), |()| ExitCode::SUCCESS)
}

/// The arguments themselves, or the file that they name.
fn text_of(arguments: &[String]) -> Fallible<String> {
    match arguments {
        [dash] if dash == "-" => Ok(read_text(std::io::stdin(), MAX_FILE_BYTES)?),
        [path] if Path::new(path).is_file() || path.contains('/') || path.ends_with(".txt") => {
            read(path)
        }
        _ => Ok(arguments.join(" ")),
    }
}

fn read(path: &str) -> Fallible<String> {
    let text = File::open(path).and_then(|file| read_text(file, MAX_FILE_BYTES));
    Ok(text.map_err(|error| format!("{path}: {error}"))?)
}

/// A level, alone or between its moves and its number of boards.
fn level_in(text: &str) -> Fallible<Level> {
    let is_number = |word: &str| word.parse::<u64>().is_ok();
    match text.split_whitespace().take(4).collect::<Vec<_>>()[..] {
        [moves, cells, boards] if is_number(moves) && is_number(boards) => Ok(cells.parse()?),
        _ => Ok(text.parse()?),
    }
}

fn draw(cells: &str) {
    (0..36).step_by(6).for_each(|row| println!("  {}", cells[row..row + 6].replace('o', ".")));
}

fn describe(text: &str) -> Fallible {
    let level = level_in(text)?;
    let search = Search::new(&level);
    draw(&level.line(&level.start()));

    let best = search.optimal_solutions()?;
    if let Some(solution) = best.iter().next() {
        let moves: Vec<String> = solution.moves().iter().map(ToString::to_string).collect();
        println!("{} moves: {}", solution.cost(), moves.join(", "));
        match best.count()? {
            1 => println!("The solution is unique."),
            count => println!("It is not unique: {count} solutions are as short."),
        }
    } else {
        println!("There is no solution.");
    }

    let space = search.solve_space()?;
    if let Some((slide, _)) = space.hint(&level.start())? {
        println!("Hint: {slide}.");
    }
    println!("Its cluster has {} boards.", space.states().len());
    if let Some(hardest) = space.hardest().next() {
        let moves = space.distance(hardest)?.unwrap_or_default();
        println!("The hardest takes {moves} moves: {}", level.line(hardest));
        draw(&level.line(hardest));
    }
    Ok(())
}

fn compare(text: &str) -> Fallible {
    println!("{}", Search::new(&level_in(text)?).compare(StrategyKind::ALL));
    Ok(())
}

fn verify(path: &str) -> Fallible {
    let text = read(path)?;
    let mut levels = 0;
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let level = level_in(line).map_err(|error| format!("line {number}: {error}"))?;
        let moves = fewest::solve(&level).solution().map(|solution| solution.cost());
        let boards = Search::new(&level).census().state_count();
        let claimed: Vec<_> = line.split_whitespace().map(|field| field.parse().ok()).collect();
        if claimed != [moves, None, Some(boards)] {
            return Err(format!("line {number}: found {moves:?} moves and {boards} boards").into());
        }
        levels += 1;
    }
    println!("All {levels} levels have the moves and boards that the file says.");
    Ok(())
}

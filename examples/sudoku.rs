//! Solves a Sudoku by backtracking, and says whether the solution is unique.
//!
//! `cargo run --example sudoku [GRID]` takes 81 cells, row by row, with `.` or `0` for an empty one.
//! Spaces, line breaks, commas and the rules `|`, `-` and `+` are skipped.

use std::env;
use std::process::ExitCode;

use fewest::{Search, unweighted};

/// A digit for each cell, or 0.
type Grid = [u8; 81];

/// Arto Inkala's puzzle of 2012.
const DEFAULT: &str =
    "8........ ..36..... .7..9.2.. .5...7... ....457.. ...1...3. ..1....68 ..85...1. .9....4..";

/// The digits that no other cell of this one's row, column or box has.
fn candidates(grid: &Grid, cell: usize) -> impl Iterator<Item = u8> + use<> {
    let (row, column) = (cell / 9, cell % 9);
    let corner = row / 3 * 27 + column / 3 * 3;
    let peers = (0..9).flat_map(|at| [9 * row + at, 9 * at + column, corner + at / 3 * 9 + at % 3]);
    let used = peers.filter(|&peer| peer != cell).fold(0, |used, peer| used | 1 << grid[peer]);
    (1..=9).filter(move |digit| used & 1 << digit == 0)
}

/// Each way to fill the cell that has the fewest candidates. All of them fill the same cell, so no
/// grid is reached twice, and each solution is a different grid.
fn fill_one(&grid: &Grid) -> impl Iterator<Item = Grid> + use<> {
    let empty = (0..81).filter(|&cell| grid[cell] == 0);
    let hardest = empty.min_by_key(|&cell| candidates(&grid, cell).count());
    hardest.into_iter().flat_map(move |cell| {
        candidates(&grid, cell).map(move |digit| {
            let mut next = grid;
            next[cell] = digit;
            next
        })
    })
}

fn parse(text: &str) -> Result<Grid, String> {
    let cell = |symbol| match symbol {
        '.' => Ok(0),
        '0'..='9' => Ok(symbol as u8 - b'0'),
        _ => Err(format!("{symbol:?} is neither a digit nor a dot")),
    };
    let symbols =
        text.chars().filter(|&symbol| !symbol.is_whitespace() && !",|-+".contains(symbol));
    let cells = symbols.map(cell).collect::<Result<Vec<_>, _>>()?;
    let grid =
        Grid::try_from(cells).map_err(|cells| format!("it has {} cells, not 81", cells.len()))?;
    let is_repeated =
        |&cell: &usize| grid[cell] > 0 && candidates(&grid, cell).all(|digit| digit != grid[cell]);
    match (0..81).find(is_repeated) {
        Some(cell) => Err(format!(
            "the {} in row {}, column {} is repeated",
            grid[cell],
            cell / 9 + 1,
            cell % 9 + 1
        )),
        None => Ok(grid),
    }
}

fn main() -> ExitCode {
    let text =
        String::from_iter(env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()));
    let start = match parse(if text.is_empty() { DEFAULT } else { &text }) {
        Ok(grid) => grid,
        Err(problem) => {
            eprintln!("That is no Sudoku: {problem}.");
            return ExitCode::from(2);
        }
    };

    let sudoku = unweighted(start, fill_one, |grid| !grid.contains(&0));
    let mut solutions = Search::new(&sudoku).backtrack();
    let Some(solution) = solutions.next() else {
        println!("There is no solution.");
        return ExitCode::FAILURE;
    };
    for row in solution.states()[solution.moves().len()].chunks(9) {
        println!("{}", Vec::from_iter(row.iter().map(u8::to_string)).join(" "));
    }
    match solutions.next() {
        None => println!("The solution is unique."),
        Some(_) => println!("There are other solutions too."),
    }
    ExitCode::SUCCESS
}

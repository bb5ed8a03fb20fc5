//! Runs every strategy on one 15-puzzle, under one budget, and prints the table.

use std::error::Error;
use std::time::Duration;

use fewest::puzzles::tiles::{Board, Tiles};
use fewest::{Budget, Search, StrategyKind};

fn main() -> Result<(), Box<dyn Error>> {
    let board = Board::new(4, 4, [2, 5, 4, 8, 9, 7, 1, 3, 6, 0, 15, 11, 10, 13, 14, 12])?;
    let tiles = Tiles::new(&board, &board.blank_last())?;

    let budget = Budget::new().time(Duration::from_secs(1)).memory(256 << 20);
    let comparison = Search::new(&tiles).budget(budget).compare(StrategyKind::ALL);

    println!("{board}\n\n{comparison}\n");
    println!("The answers {}.", if comparison.agrees() { "agree" } else { "disagree" });
    Ok(())
}

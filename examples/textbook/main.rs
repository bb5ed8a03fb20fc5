//! Runs the four textbook searches in `searches.rs` beside the library's own, on one 8-puzzle.
//!
//! They are strategies like any other, so they also show how to write your own.

mod searches;

use std::error::Error;

use fewest::puzzles::tiles::{Board, Tiles};
use fewest::{AStar, Bfs, Dfs, IdaStar, Search, Strategy};

fn main() -> Result<(), Box<dyn Error>> {
    let board = Board::new(3, 3, [8, 1, 3, 4, 0, 2, 7, 6, 5])?;
    let tiles = Tiles::new(&board, &board.blank_last())?;
    let strategies: [&dyn Strategy<_>; 8] = [
        &searches::Bfs,
        &Bfs,
        &searches::Dfs,
        &Dfs::default(),
        &searches::IdaStar,
        &IdaStar::default(),
        &searches::AStar,
        &AStar,
    ];
    println!("{}", Search::new(&tiles).max_cost(14).compare(strategies));
    Ok(())
}

//! Hands a `Puzzle` to the `pathfinding` crate, to get a second opinion or to use an algorithm
//! that only it has.

use std::error::Error;

use fewest::puzzles::tiles::{Board, Tiles};
use fewest::{Cost, MoveCost, Puzzle};

/// An optimal path and its cost. Among equals it need not be the canonical one.
fn astar<P: Puzzle>(puzzle: &P) -> Option<(Vec<P::State>, Cost)> {
    let successors = |state: &P::State| {
        let alive = |(_, next): &(P::Move, P::State)| puzzle.lower_bound(next).is_some();
        let priced = |(mv, next)| {
            let cost = puzzle.cost(state, &mv, &next).get();
            (next, cost)
        };
        puzzle.successors(state).into_iter().filter(alive).map(priced).collect::<Vec<_>>()
    };
    let heuristic = |state: &P::State| puzzle.lower_bound(state).unwrap_or(0);
    pathfinding::prelude::astar(&puzzle.start(), successors, heuristic, |state| {
        puzzle.is_goal(state)
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let board = Board::new(3, 3, [8, 6, 7, 2, 5, 4, 3, 0, 1])?;
    let tiles = Tiles::new(&board, &board.blank_last())?;
    println!("fewest:      {:?}", fewest::solve(&tiles).solution().map(|solution| solution.cost()));
    println!("pathfinding: {:?}", astar(&tiles).map(|(_, cost)| cost));
    Ok(())
}

//! Inputs that the benches share, and `pathfinding` in its best form: the same states, successors
//! that allocate nothing, and 32-bit costs.

use fewest::Puzzle;
use fewest::puzzles::jump::JumpLine;
use fewest::puzzles::pegs::{self, Pegs};
use fewest::puzzles::tiles::{self, Tiles};
use pathfinding::prelude::{astar, bfs, idastar};

/// A line whose jumps are short enough that one direction always fits, so most of it is reachable.
/// Nothing lands on the last index, so a search has to see all of that.
pub fn endless_line(len: u64) -> JumpLine {
    let mut random = fastrand::Rng::with_seed(len);
    let number = |at: u64| {
        let jump = random.u64(1..len / 4);
        jump + u64::from(at + jump == len - 1)
    };
    JumpLine::new((0..len).map(number).collect::<Vec<_>>())
}

pub fn fifteen(tiles: [u8; 16]) -> Tiles {
    let board = tiles::Board::new(4, 4, tiles).unwrap();
    Tiles::new(&board, &board.blank_first()).unwrap()
}

pub fn peg_board(rows: &[impl AsRef<str>], goal: (usize, usize)) -> Pegs {
    Pegs::new(&pegs::Board::from_rows(rows).unwrap(), goal).unwrap()
}

pub fn their_jump_bfs(line: &JumpLine) -> Option<u64> {
    let numbers = line.numbers();
    let jumps = |&at: &usize| {
        let length = numbers[at] as usize;
        at.checked_sub(length).into_iter().chain(Some(at + length).filter(|&to| to < numbers.len()))
    };
    let path = bfs(&0, jumps, |&at| at == numbers.len() - 1);
    path.map(|path| path.len() as u64 - 1)
}

/// Calls `pathfinding`'s `astar` or `idastar` with the Manhattan distance.
macro_rules! their_tiles {
    ($name:ident, $search:ident) => {
        pub fn $name(tiles: &Tiles) -> Option<u64> {
            let successors = |state: &_| tiles.successors(state).map(|(_, next)| (next, 1_u32));
            let manhattan = |state: &_| tiles.lower_bound(state).unwrap_or(0) as u32;
            let found =
                $search(&tiles.start(), successors, manhattan, |state| tiles.is_goal(state));
            found.map(|(_, cost)| cost.into())
        }
    };
}
their_tiles!(their_tiles_astar, astar);
their_tiles!(their_tiles_idastar, idastar);

/// A* with "pegs left − 1" as its heuristic, pruned at the limit.
///
/// `pathfinding` does not tell a successor function the cost so far, so the node carries the steps
/// that the limit still allows. A jump is free of them: it lowers the heuristic by what it costs.
pub fn their_pegs_astar(pegs: &Pegs, limit: u64) -> Option<u64> {
    let jumps_left = |state: &pegs::State| state.pegs() - 1;
    let spare_steps = u32::try_from(limit).ok()?.checked_sub(jumps_left(&pegs.start()))?;
    let successors = |&(state, spare): &(pegs::State, u32)| {
        // Jumps come first, so the steps can be cut off without being generated.
        pegs.successors(&state).map_while(move |(mv, next)| {
            Some(((next, spare.checked_sub(u32::from(!mv.is_jump()))?), 1_u32))
        })
    };
    let start = (pegs.start(), spare_steps);
    let found = astar(&start, successors, |node| jumps_left(&node.0), |node| pegs.is_goal(&node.0));
    found.map(|(_, cost)| cost.into())
}

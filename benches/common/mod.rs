//! Inputs that the benches share, and `pathfinding` in its best form: the same states, successors
//! that allocate nothing, and 32-bit costs.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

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

/// A board with the moves that the limit still allows from it, and its lower bound.
///
/// `pathfinding` does not tell a successor function the cost so far, so the node must carry it.
/// Making it part of the key would store a board once for each cost. Instead, when two nodes of
/// one board meet in the table, both keep the better allowance.
#[derive(Clone, Eq)]
struct Allowed(pegs::State, Cell<u32>, u32);

impl PartialEq for Allowed {
    fn eq(&self, other: &Self) -> bool {
        if self.0 == other.0 {
            self.1.set(self.1.get().max(other.1.get()));
            other.1.set(self.1.get());
        }
        self.0 == other.0
    }
}

impl Hash for Allowed {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

/// A* with the puzzle's own lower bound, pruned at the limit.
pub fn their_pegs_astar(pegs: &Pegs, limit: u64) -> Option<u64> {
    let node = |state, allowed: u32| {
        let bound = pegs.lower_bound(&state)? as u32;
        (bound <= allowed).then(|| Allowed(state, allowed.into(), bound))
    };
    let successors = |from: &Allowed| {
        let allowed = from.1.get().checked_sub(1);
        pegs.successors(&from.0).filter_map(move |(_, next)| Some((node(next, allowed?)?, 1_u32)))
    };
    let start = node(pegs.start(), limit as u32)?;
    astar(&start, successors, |node| node.2, |node| pegs.is_goal(&node.0))
        .map(|(_, cost)| cost.into())
}

//! Breadth-first work, on one thread and on two.

use fewest::puzzles::pegs::{Board, Pegs};
use fewest::{Bfs, ParallelBfs, Puzzle, Search, sync};

use crate::everyday::flips;
use crate::harness::{Options, Timed, timed};

/// The answer is the states expanded.
fn exhaust<const THREADS: usize>(puzzle: &(impl Puzzle<State: Send + Sync> + Sync)) -> u64 {
    let search = Search::new(puzzle);
    let report =
        if THREADS == 1 { search.run(Bfs) } else { search.run(ParallelBfs.threads(THREADS)) };
    report.stats().expanded
}

pub fn ten_pancakes<const THREADS: usize>(options: &Options) -> Timed {
    let stack: [u8; 10] =
        std::array::from_fn(|place| if options.is_trial { place / 5 } else { place } as u8);
    timed(|| exhaust::<THREADS>(&sync::unweighted(stack, flips, |_| false)))
}

pub fn pancakes_in_vectors<const THREADS: usize>(options: &Options) -> Timed {
    let stack: Vec<u8> = (0..if options.is_trial { 5 } else { 9 }).collect();
    timed(|| exhaust::<THREADS>(&sync::unweighted(stack, flips, |_| false)))
}

pub fn small_search<const THREADS: usize>(options: &Options) -> Timed {
    let puzzle = sync::unweighted([0, 1, 2, 3, 4, 5], flips, |_| false);
    timed(|| (0..options.scaled(2000)).map(|_| exhaust::<THREADS>(&puzzle)).sum())
}

pub fn english_census<const THREADS: usize>(options: &Options) -> Timed {
    let rows = ["  PPP  ", "  PPP  ", "PPPPPPP", "PPP.PPP", "PPPPPPP", "  PPP  ", "  PPP  "];
    let board = Board::from_rows(&rows.map(|row| row.replace(' ', "#"))).unwrap();
    let pegs = Pegs::new(&board, (3, 3)).unwrap().jumps_only().with_symmetry();
    let search = Search::new(&pegs).max_cost(if options.is_trial { 5 } else { 32 });
    timed(|| {
        if THREADS == 1 { search.census() } else { search.parallel_census(THREADS) }.state_count()
    })
}

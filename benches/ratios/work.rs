//! What each contender does.

use std::hint::black_box;
use std::time::Duration;

use fewest::puzzles::jump::JumpLine;
use fewest::puzzles::pegs::fewest_moves;
use fewest::puzzles::tiles::Tiles;
use fewest::{AStar, Bfs, Budget, Cancel, IdaStar, Puzzle, Report, Search, from_fn};

use crate::common::{self, fifteen};
use crate::harness::{Options, Timed, timed};
use crate::{by_hand, everyday};

const EASY: [u8; 16] = [4, 2, 6, 3, 9, 1, 7, 11, 5, 0, 8, 10, 12, 13, 14, 15];
/// The first random boards drawn on which plain IDA* generates 5 to 50 million nodes...
const MEDIUM: [[u8; 16]; 10] = [
    [7, 8, 1, 15, 13, 6, 4, 12, 11, 14, 3, 5, 0, 10, 9, 2],
    [13, 12, 11, 6, 4, 1, 2, 10, 7, 14, 0, 5, 8, 9, 15, 3],
    [10, 4, 0, 1, 15, 6, 9, 5, 3, 13, 12, 8, 7, 11, 14, 2],
    [10, 11, 6, 1, 4, 5, 15, 14, 9, 13, 0, 12, 3, 7, 8, 2],
    [2, 13, 15, 12, 0, 6, 3, 4, 14, 8, 7, 5, 10, 11, 1, 9],
    [9, 14, 8, 3, 5, 2, 1, 13, 7, 12, 15, 10, 0, 11, 4, 6],
    [9, 3, 15, 11, 1, 13, 5, 2, 7, 6, 14, 10, 12, 4, 8, 0],
    [9, 11, 13, 7, 5, 15, 3, 12, 1, 6, 0, 10, 2, 8, 4, 14],
    [14, 8, 9, 5, 15, 0, 7, 2, 4, 13, 1, 12, 11, 3, 10, 6],
    [5, 7, 1, 0, 14, 2, 9, 11, 13, 15, 4, 3, 12, 8, 10, 6],
];
/// ...and over 500 million.
#[cfg(feature = "parallel")]
const HARD: [[u8; 16]; 4] = [
    [3, 13, 1, 10, 6, 12, 15, 9, 0, 14, 11, 5, 7, 8, 2, 4],
    [10, 9, 15, 12, 4, 8, 0, 11, 1, 13, 14, 6, 3, 5, 7, 2],
    [13, 0, 8, 15, 7, 10, 9, 12, 2, 4, 5, 14, 11, 3, 1, 6],
    [11, 15, 9, 2, 13, 7, 8, 12, 5, 3, 0, 14, 6, 10, 4, 1],
];

fn cost<S, M>(report: Report<S, M>) -> Option<u64> {
    assert_eq!(report.stopped(), None);
    report.solution().map(|solution| solution.cost())
}

fn on_boards(
    options: &Options,
    boards: &[[u8; 16]],
    solve: impl Fn([u8; 16]) -> Option<u64>,
) -> Timed {
    let boards = if options.is_trial { &[EASY] } else { boards };
    timed(|| boards.iter().map(|&board| solve(board).unwrap()).sum())
}

fn on_tiles(
    options: &Options,
    boards: &[[u8; 16]],
    solve: impl Fn(&Tiles) -> Option<u64>,
) -> Timed {
    on_boards(options, boards, |board| solve(&fifteen(board)))
}

pub fn ida(options: &Options) -> Timed {
    on_tiles(options, &MEDIUM, |tiles| cost(Search::new(tiles).run(IdaStar)))
}

pub fn pruned_ida(options: &Options) -> Timed {
    let rule = std::cell::OnceCell::new();
    on_tiles(options, &MEDIUM, |tiles| {
        let rule = rule.get_or_init(|| tiles.learn_pruning(12).unwrap());
        cost(Search::new(&rule.apply_to(tiles)).run(IdaStar))
    })
}

pub fn lengths_by_hand(options: &Options) -> Timed {
    on_boards(options, &MEDIUM, |board| Some(by_hand::solve(board).0))
}

pub fn users_ida<const WHO: u8, const RUNNING: bool>(options: &Options) -> Timed {
    on_boards(options, &MEDIUM[..4], everyday::plain_fifteen::<WHO, RUNNING>)
}

pub fn their_ida(options: &Options) -> Timed {
    on_tiles(options, &MEDIUM, common::their_tiles_idastar)
}

pub fn ida_on_a_budget(options: &Options) -> Timed {
    let budget = Budget::new().time(Duration::from_secs(3600)).nodes(1 << 60).memory(1 << 30);
    let budget = budget.cancel_on(&Cancel::new());
    on_tiles(options, &MEDIUM, |tiles| {
        let search = Search::new(tiles).budget(budget.clone());
        cost(search.on_progress(|progress| _ = black_box(progress)).run(IdaStar))
    })
}

/// Its answer is the nodes generated, so equal answers make the times a ratio of node rates.
pub fn ida_without_table(options: &Options) -> Timed {
    on_tiles(options, &MEDIUM, |tiles| {
        Some(Search::new(tiles).run(IdaStar.table_size(0)).stats().generated)
    })
}

pub fn ida_by_hand(options: &Options) -> Timed {
    on_boards(options, &MEDIUM, |board| Some(by_hand::solve(board).1))
}

#[cfg(feature = "parallel")]
pub fn long_ida(options: &Options) -> Timed {
    on_tiles(options, &HARD, |tiles| cost(Search::new(tiles).run(IdaStar)))
}

#[cfg(feature = "parallel")]
pub fn long_ida_on_two_threads(options: &Options) -> Timed {
    let strategy = fewest::ParallelIdaStar.threads(2);
    on_tiles(options, &HARD, |tiles| cost(Search::new(tiles).run(strategy)))
}

pub fn astar(options: &Options) -> Timed {
    on_tiles(options, &MEDIUM[..4], |tiles| cost(Search::new(tiles).run(AStar)))
}

pub fn their_astar(options: &Options) -> Timed {
    on_tiles(options, &MEDIUM[..4], common::their_tiles_astar)
}

/// Floods the boards that six pegs in a cluster can reach. The answer is the states expanded.
pub fn flood<const OURS: bool>(options: &Options) -> Timed {
    let middle = if options.is_trial { "..P..." } else { "..PPP." };
    let pegs = common::peg_board(&["......", "......", middle, middle, "......", "......"], (0, 0));
    timed(|| {
        if OURS {
            let puzzle = from_fn(pegs.start(), |state| pegs.successors(state), |_| false);
            return Search::new(&puzzle).run(Bfs).stats().expanded;
        }
        let mut expanded = 0;
        let successors = |state: &_| {
            expanded += 1;
            pegs.successors(state).map(|(_, next)| next)
        };
        assert_eq!(pathfinding::prelude::bfs(&pegs.start(), successors, |_| false), None);
        expanded
    })
}

fn solve_line<const OURS: bool>(line: &JumpLine) -> u64 {
    if OURS { cost(Search::new(line).run(Bfs)) } else { common::their_jump_bfs(line) }.unwrap_or(0)
}

pub fn long_line<const OURS: bool, const MILLIONS: u64>(options: &Options) -> Timed {
    let line = common::endless_line(MILLIONS * options.scaled(1_000_000));
    timed(|| solve_line::<OURS>(&line))
}

pub fn tiny_line<const OURS: bool>(options: &Options) -> Timed {
    let line = JumpLine::new([1, 2, 4, 1, 1, 1, 7]);
    timed(|| (0..options.scaled(1_000_000)).map(|_| solve_line::<OURS>(black_box(&line))).sum())
}

/// A binary tree of four million `u64` states, `SHIFT` bits up.
pub fn shifted_keys<const SHIFT: u32>(options: &Options) -> Timed {
    let last = options.scaled(4_000_000);
    let children =
        |&key: &u64| [2 * (key >> SHIFT), 2 * (key >> SHIFT) + 1].map(|child| ((), child << SHIFT));
    let tree = from_fn(1 << SHIFT, children, |&key| key == last << SHIFT);
    timed(|| Search::new(&tree).run(Bfs).stats().expanded)
}

/// A grid of a million states, each a pair of `u64` that are `SHIFT` bits up.
pub fn paired_keys<const SHIFT: u32>(options: &Options) -> Timed {
    let end = options.scaled(1000) << SHIFT;
    let steps = |&(a, b): &(u64, u64)| {
        [(a + (1 << SHIFT), b), (a, b + (1 << SHIFT))]
            .into_iter()
            .filter(move |&(a, b)| a.max(b) < end)
    };
    timed(|| Search::new(&fewest::unweighted((0, 0), steps, |_| false)).run(Bfs).stats().expanded)
}

struct PegCase {
    rows: Vec<String>,
    goal: (usize, usize),
    limit: u64,
    answer: Option<i64>,
}

/// The lines of `--pegs FILE`, or else 500 random boards of 1 to 13 pegs with the limit 12.
fn peg_cases(options: &Options) -> Vec<PegCase> {
    let rows = |cells: &str| (0..36).step_by(6).map(|row| cells[row..row + 6].to_owned()).collect();
    if let Some(path) = &options.peg_file {
        let case = |line: &str| {
            let fields: Vec<&str> = line.split_whitespace().collect();
            let [row, column, limit, answer] =
                [1, 2, 3, 4].map(|field| fields[field].parse::<i64>().unwrap());
            let goal = (row as usize, column as usize);
            PegCase { rows: rows(fields[0]), goal, limit: limit as u64, answer: Some(answer) }
        };
        return std::fs::read_to_string(path).unwrap().lines().map(case).collect();
    }
    let mut random = fastrand::Rng::with_seed(12);
    let case = |number: usize| {
        let mut cells = ['.'; 36];
        cells[..=number % 13].fill('P');
        random.shuffle(&mut cells);
        let goal = (random.usize(..6), random.usize(..6));
        PegCase { rows: rows(&String::from_iter(cells)), goal, limit: 12, answer: None }
    };
    (0..if options.is_trial { 5 } else { 500 }).map(case).collect()
}

fn solve_pegs<const OURS: bool>(case: &PegCase) -> Timed {
    timed(|| {
        let moves = if OURS {
            fewest_moves(&case.rows, case.goal, case.limit).unwrap()
        } else {
            let pegs = common::peg_board(&case.rows, case.goal);
            common::their_pegs_astar(&pegs, case.limit).map_or(-1, |moves| moves as i64)
        };
        assert!(case.answer.is_none_or(|answer| answer == moves), "{:?}", case.rows);
        (moves + 1) as u64
    })
}

fn fold_pegs<const OURS: bool>(options: &Options, combine: fn(f64, f64) -> f64) -> Timed {
    let add = |a: Timed, b: Timed| Timed {
        seconds: combine(a.seconds, b.seconds),
        answer: a.answer + b.answer,
    };
    peg_cases(options).iter().map(solve_pegs::<OURS>).reduce(add).unwrap()
}

pub fn all_pegs<const OURS: bool>(options: &Options) -> Timed {
    fold_pegs::<OURS>(options, |a, b| a + b)
}

pub fn slowest_pegs<const OURS: bool>(options: &Options) -> Timed {
    fold_pegs::<OURS>(options, f64::max)
}

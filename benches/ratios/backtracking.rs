//! Counting, maximising and the first solution, beside plain recursions with the same successors.

use std::hash::Hash;
use std::hint::black_box;
use std::iter;

use fewest::{Backtrack, Search, maximize, unweighted};

use crate::harness::{Options, Timed, timed};

/// A recursion that trusts the space to be a tree.
fn count_by_hand<S, I: Iterator<Item = S>>(
    state: &S,
    successors: &impl Fn(&S) -> I,
    is_goal: &impl Fn(&S) -> bool,
) -> u64 {
    if is_goal(state) {
        return 1;
    }
    successors(state).map(|next| count_by_hand(&next, successors, is_goal)).sum()
}

fn count<const OURS: bool, S: Clone + Eq + Hash, I: Iterator<Item = S>>(
    start: S,
    successors: impl Fn(&S) -> I,
    is_goal: impl Fn(&S) -> bool,
) -> Timed {
    timed(|| {
        if OURS {
            Search::new(&unweighted(start, successors, is_goal)).count_solutions().unwrap() as u64
        } else {
            count_by_hand(&start, &successors, &is_goal)
        }
    })
}

/// Both sides try the moves in order, so they end at the same goal, by a path of the same length.
fn first<const OURS: bool, S: Clone + Eq + Hash, I: Iterator<Item = S>>(
    start: S,
    successors: impl Fn(&S) -> I,
    is_goal: impl Fn(&S) -> bool,
) -> Timed {
    timed(|| {
        if OURS {
            let report = Search::new(&unweighted(start, successors, is_goal)).run(Backtrack);
            report.best().unwrap().states().len() as u64
        } else {
            pathfinding::prelude::dfs(start, successors, is_goal).unwrap().len() as u64
        }
    })
}

/// Each bit of `set` by itself, the lowest first.
fn bits(mut set: u32) -> impl Iterator<Item = u32> {
    iter::from_fn(move || {
        let lowest = set & set.wrapping_neg();
        set ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

/// The columns, and the two kinds of diagonal, that the queens so far attack in the next row.
type Attacks = (u32, u32, u32);

fn next_queen(
    &(columns, left, right): &Attacks,
    board: u32,
) -> impl Iterator<Item = Attacks> + use<> {
    let place = move |queen| (columns | queen, (left | queen) << 1, (right | queen) >> 1);
    bits(board & !(columns | left | right)).map(place)
}

pub fn queens<const OURS: bool>(options: &Options) -> Timed {
    let board = black_box((1 << if options.is_trial { 6 } else { 13 }) - 1);
    count::<OURS, _, _>((0, 0, 0), |state| next_queen(state, board), |state| state.0 == board)
}

pub fn first_queens<const OURS: bool>(options: &Options) -> Timed {
    let board = black_box((1 << if options.is_trial { 6 } else { 24 }) - 1);
    first::<OURS, _, _>((0, 0, 0), |state| next_queen(state, board), |state| state.0 == board)
}

type Grid = [u8; 81];

fn grid(digits: &str) -> Grid {
    std::array::from_fn(|cell| digits.as_bytes()[cell].saturating_sub(b'0'))
}

/// Each way to fill the first empty cell.
fn next_digit(&grid: &Grid) -> impl Iterator<Item = Grid> + use<> {
    let cell = grid.iter().position(|&digit| digit == 0).unwrap_or(0);
    let (row, column) = (cell / 9, cell % 9);
    let corner = row / 3 * 27 + column / 3 * 3;
    let peers = (0..9).flat_map(|at| [9 * row + at, 9 * at + column, corner + at / 3 * 9 + at % 3]);
    let used = peers.fold(0, |used, peer| used | 1 << grid[peer]);
    bits(0b11_1111_1110 & !used).map(move |digit| {
        let mut next = grid;
        next[cell] = digit.trailing_zeros() as u8;
        next
    })
}

const SPARSE: &str =
    "1.......9..7.8.1...8...3.5.2...6...1.6.8...3.8...3...7.4...8.1...8.1.3..9.......8";
const EASY: &str =
    "123456789457189236689273154234567891.6.8...3.8...3...7.4...8.1...8.1.3..9.......8";

pub fn sudoku<const OURS: bool>(options: &Options) -> Timed {
    let start = grid(if options.is_trial { EASY } else { SPARSE });
    count::<OURS, _, _>(start, next_digit, |grid| !grid.contains(&0))
}

pub fn first_sudoku<const OURS: bool>(_: &Options) -> Timed {
    first::<OURS, _, _>(grid(&(".".repeat(45) + &SPARSE[45..])), next_digit, |grid| {
        !grid.contains(&0)
    })
}

/// A tree in which every leaf is a solution. A state is the things so far, as digits, and as a set.
pub fn permutations<const OURS: bool>(options: &Options) -> Timed {
    let all = black_box((1 << if options.is_trial { 5 } else { 11 }) - 1);
    let extend = |&(digits, used): &(u64, u32)| {
        let add = move |next: u32| (16 * digits + u64::from(next.trailing_zeros()), used | next);
        bits(all & !used).map(add)
    };
    count::<OURS, _, _>((0, 0), extend, |state| state.1 == all)
}

type Cell = (usize, usize);

fn neighbours(&(x, y): &Cell, side: usize) -> impl Iterator<Item = Cell> + use<> {
    let around = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
    around.into_iter().filter(move |&(x, y)| x < side && y < side)
}

/// The most steps from `at` to the far corner, by a recursion that marks its path in an array.
fn longest_by_hand(at: Cell, side: usize, is_on_path: &mut [bool]) -> Option<u64> {
    if at == (side - 1, side - 1) {
        return Some(0);
    }
    let mut longest = None;
    is_on_path[at.1 * side + at.0] = true;
    for next in neighbours(&at, side) {
        if !is_on_path[next.1 * side + next.0] {
            longest = longest.max(longest_by_hand(next, side, is_on_path).map(|rest| rest + 1));
        }
    }
    is_on_path[at.1 * side + at.0] = false;
    longest
}

pub fn longest_path<const OURS: bool>(options: &Options) -> Timed {
    let side = black_box(if options.is_trial { 3 } else { 6 });
    timed(|| {
        if OURS {
            let steps = |at: &Cell| neighbours(at, side).map(|next| (next, 1));
            let across = maximize((0, 0), steps).ending_at(|&at| at == (side - 1, side - 1));
            across.run().unwrap().unwrap().reward() as u64
        } else {
            longest_by_hand((0, 0), side, &mut vec![false; side * side]).unwrap()
        }
    })
}

/// A way across a map of which a quarter is walls, between the ends of its open left edge.
pub fn first_route<const OURS: bool>(options: &Options) -> Timed {
    let (side, mut random) = (options.scaled(1000).max(8) as usize, fastrand::Rng::with_seed(1));
    let is_open =
        Vec::from_iter((0..side * side).map(|cell| cell % side == 0 || random.u8(..4) > 0));
    let steps = |at: &Cell| neighbours(at, side).filter(|&(x, y)| is_open[y * side + x]);
    first::<OURS, _, _>((0, 0), steps, |&at| at == (0, side - 1))
}

/// The next item, and the room that is left.
type Packing = (usize, i64);

fn best_by_hand<I: Iterator<Item = (Packing, i64)>>(
    state: &Packing,
    value: i64,
    best: &mut i64,
    successors: &impl Fn(&Packing) -> I,
    bound: &impl Fn(&Packing) -> i64,
) {
    *best = value.max(*best);
    if value + bound(state) > *best {
        for (next, gain) in successors(state) {
            best_by_hand(&next, value + gain, best, successors, bound);
        }
    }
}

/// Each weight and value. The values follow the weights closely, which is the hard case, and the weights
/// are so large that paths hardly ever meet. The lightest come first, as the best for their weight.
fn items(count: usize) -> Vec<(i64, i64)> {
    let mut random = fastrand::Rng::with_seed(1);
    let weights = (0..count).map(|_| random.i64(1..1 << 30));
    let mut items = Vec::from_iter(weights.map(|weight| (weight, weight + (1 << 30) / 10)));
    items.sort_unstable();
    items
}

fn pack<const OURS: bool, I: Iterator<Item = (Packing, i64)>>(
    items: &[(i64, i64)],
    choices: impl Fn(&Packing) -> I,
    bound: impl Fn(&Packing) -> i64,
) -> Timed {
    let start = (0, items.iter().map(|item| item.0).sum::<i64>() / 2);
    timed(|| {
        if OURS {
            maximize(start, choices).at_most(bound).run().unwrap().unwrap().reward() as u64
        } else {
            let mut best = 0;
            best_by_hand(&start, 0, &mut best, &choices, &bound);
            best as u64
        }
    })
}

/// To pack the next item, if it fits, and to leave it.
fn choices(&(next, room): &Packing, items: &[(i64, i64)]) -> [Option<(Packing, i64)>; 2] {
    let item = items.get(next);
    let packed = item.filter(|item| item.0 <= room).map(|item| ((next + 1, room - item.0), item.1));
    [packed, item.map(|_| ((next + 1, room), 0))]
}

/// Dantzig's bound lets the last item be cut to fit.
pub fn knapsack<const OURS: bool>(options: &Options) -> Timed {
    let items = items(if options.is_trial { 10 } else { 70 });
    let bound = |&(next, mut room): &Packing| {
        let mut most = 0;
        for &(weight, value) in &items[next..] {
            if weight > room {
                return most + value * room / weight;
            }
            (most, room) = (most + value, room - weight);
        }
        most
    };
    let onward = |state: &Packing| {
        let [packed, left] = choices(state, &items);
        packed.into_iter().chain(left)
    };
    pack::<OURS, _>(&items, onward, bound)
}

/// The bound is the value of all the items that are left, so a state takes very little work.
pub fn light_knapsack<const OURS: bool>(options: &Options) -> Timed {
    let items = items(if options.is_trial { 10 } else { 25 });
    let value_from = |next| items[next..].iter().map(|item: &(i64, i64)| item.1).sum::<i64>();
    let rest = Vec::from_iter((0..=items.len()).map(value_from));
    pack::<OURS, _>(
        &items,
        |state| choices(state, &items).into_iter().flatten(),
        |state| rest[state.0],
    )
}

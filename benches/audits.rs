//! What audits cost: each piece of work with them, beside the same work `without_audits`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use fewest::{Bidirectional, Perimeter, Puzzle, Search, from_fn, unweighted, weighted};

/// The two take turns for about two seconds, and the median ratio counts.
fn row<P: Puzzle>(name: &str, puzzle: &P, work: impl Fn(&Search<P>)) {
    let searches = [Search::new(puzzle).without_audits(), Search::new(puzzle)];
    let time = |search| {
        let started = Instant::now();
        work(black_box(search));
        started.elapsed()
    };
    let (started, mut rounds) = (Instant::now(), Vec::new());
    while rounds.is_empty() || is_in_earnest() && started.elapsed() < Duration::from_secs(2) {
        rounds.push(searches.each_ref().map(time));
    }
    let ratio = |[without, with]: &[Duration; 2]| with.div_duration_f64(*without);
    rounds.sort_by(|a, b| ratio(a).total_cmp(&ratio(b)));
    let median @ [without, with] = &rounds[rounds.len() / 2];
    println!("| {name} | {without:.1?} | {with:.1?} | {:.2}× |", ratio(median));
}

fn is_in_earnest() -> bool {
    std::env::args().any(|argument| argument == "--bench")
}

type Cell = (i32, i32);

fn around(side: i32, (x, y): Cell) -> impl Iterator<Item = Cell> {
    let steps = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)];
    steps.into_iter().filter(move |&(x, y)| x.min(y) >= 0 && x.max(y) < side)
}

fn grid(side: i32) -> impl Puzzle {
    let (steps, goal) = (move |&at: &Cell| around(side, at), (side - 1, side - 1));
    unweighted((0, 0), steps, move |&at| at == goal).backwards([goal], steps)
}

/// A wall keeps the goal in a tenth of the grid.
fn divided(side: i32) -> impl Puzzle {
    let steps = move |&at: &Cell| around(side, at).filter(move |&(x, _)| x != side * 9 / 10);
    let goal = (side - 1, side - 1);
    unweighted((0, 0), steps, move |&at| at == goal).backwards([goal], steps)
}

fn terrain(side: i32) -> impl Puzzle {
    let (price, goal) = (|(x, y): Cell| (31 * x + 17 * y) % 9 + 1, (side - 1, side - 1));
    let out = move |&at: &Cell| around(side, at).map(move |next| (next, price(next)));
    let into = move |&at: &Cell| around(side, at).map(move |before| (before, price(at)));
    weighted((0, 0), out, move |&at| at == goal).backwards([goal], into)
}

/// It starts with the odd pancakes on top of the even ones.
fn pancakes<const N: usize>() -> impl Puzzle<State = [u8; N], Move = usize> {
    let flips = |&stack: &[u8; N]| {
        (2..=N).map(move |count| {
            let mut flipped = stack;
            flipped[..count].reverse();
            (count, flipped)
        })
    };
    let sorted: [u8; N] = std::array::from_fn(|size| size as u8);
    let mut start = sorted;
    start.sort_by_key(|size| size % 2 == 0);
    from_fn(start, flips, move |stack| *stack == sorted).backwards([sorted], flips)
}

fn both_ends<P: Puzzle>(search: &Search<P>) {
    assert!(search.run(Bidirectional).solution().is_some());
}

fn perimeter<P: Puzzle>(search: &Search<P>) {
    assert!(search.run(Perimeter).solution().is_some());
}

fn main() {
    println!("| work | without | with | ratio |\n|---|--:|--:|--:|");
    for side in [1000, 100, 30, 20, 10] {
        row(&format!("`Bidirectional`, a grid of {side}×{side}"), &grid(side), both_ends);
    }
    for side in [1000, 100] {
        row(&format!("`Bidirectional`, {side}×{side} with no way"), &divided(side), |search| {
            assert!(search.run(Bidirectional).is_unsolvable());
        });
    }
    row("`Bidirectional`, 300×300 with costs", &terrain(300), both_ends);
    row("`Bidirectional`, 12 pancakes", &pancakes::<12>(), both_ends);
    row("`Perimeter`, 12 pancakes", &pancakes::<12>(), perimeter);
    for side in [50, 25, 10] {
        row(&format!("`Perimeter`, a grid of {side}×{side}"), &grid(side), perimeter);
    }
    row("an abstraction of 9 pancakes, tested whole", &pancakes::<9>(), |search| {
        search.abstraction(|stack| stack.map(|size| size.min(4))).unwrap();
    });
    row("an abstraction of 12, too many for that", &pancakes::<12>(), |search| {
        search.abstraction(|stack| stack.map(|size| size.min(5))).unwrap();
    });
    row("learning runs of 4 flips of 9 pancakes", &pancakes::<9>(), |search| {
        search.learn_pruning(4, |_| ()).unwrap();
    });
}

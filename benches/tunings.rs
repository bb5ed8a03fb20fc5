//! Switches each tuning off in turn, on work that it is meant for. It prints the table in
//! `docs/performance.md`.

#[allow(dead_code, reason = "the peers are not raced here")]
mod common;

use std::time::Instant;

use fewest::puzzles::jump::JumpLine;
use fewest::{
    AStar, Bfs, Budget, IdaStar, Puzzle, Report, Search, Tunings, from_fn, unweighted, weighted,
};

const USUAL: Tunings = Tunings::USUAL;

/// A solution's cost, and the most bytes held.
type Measured = (u64, usize);

fn measured<S, M>(report: Report<S, M>) -> Measured {
    assert_eq!(report.stopped(), None);
    (report.lower_bound(), report.stats().peak_memory)
}

/// `run` is told whether the tuning is off. The best of some rounds counts.
fn row(rounds: usize, tuning: &str, work: &str, run: &dyn Fn(bool) -> Measured) {
    let mut best = [(f64::MAX, (0, 0)); 2];
    for side in (0..2 * rounds).map(|turn| turn % 2) {
        let (started, result) = (Instant::now(), run(side == 1));
        best[side] = (best[side].0.min(started.elapsed().as_secs_f64()), result);
    }
    let [(on, (cost, bytes)), (off, (cost_off, bytes_off))] = best;
    assert_eq!(cost, cost_off, "{tuning}");
    println!("| {tuning} | {work} | {:.2}× | {:.2}× |", off / on, bytes_off as f64 / bytes as f64);
}

fn tuned<'p, P: Puzzle>(
    puzzle: &'p P,
    is_off: bool,
    off: &'static Tunings,
) -> Search<'p, 'static, P> {
    Search::new(puzzle).tuned(if is_off { off } else { &USUAL })
}

fn main() {
    // `cargo test` runs each row once, on small inputs.
    let is_trial = !std::env::args().any(|argument| argument == "--bench");
    let scaled = |size: u64| if is_trial { size.isqrt() + 8 } else { size };
    let row = |tuning, work, run: &dyn Fn(bool) -> Measured| {
        row(if is_trial { 1 } else { 3 }, tuning, work, run)
    };
    let tiles = common::fifteen(match is_trial {
        true => [4, 2, 6, 3, 9, 1, 7, 11, 5, 0, 8, 10, 12, 13, 14, 15],
        false => [7, 8, 1, 15, 13, 6, 4, 12, 11, 14, 3, 5, 0, 10, 9, 2],
    });
    let (side, mut random) = (scaled(700) as i32, fastrand::Rng::with_seed(1));
    let mut prices: Vec<u32> = (0..side * side).map(|_| random.u32(..8)).collect();
    let (far, corner) = ((side - 1, side / 2), (scaled(26) as i32, side / 2 + 3));
    [far, corner].into_iter().for_each(|(x, y)| prices[(y * side + x) as usize] = 1);
    let steps = |&(x, y): &(i32, i32)| {
        let around = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)].into_iter();
        let inside = around.filter(|&(x, y)| x.min(y) >= 0 && x.max(y) < side);
        inside
            .map(|(x, y)| ((x, y), prices[(y * side + x) as usize]))
            .filter(|step| step.1 > 0)
            .collect::<Vec<_>>()
    };
    let maze = |to: (i32, i32), weight: u32| {
        let open = move |at: &_| steps(at).into_iter().map(|step| step.0);
        unweighted((0, side / 2), open, move |&at| at == to)
            .guided_by(move |&(x, y)| weight * (x.abs_diff(to.0) + y.abs_diff(to.1)))
    };

    println!("| tuning | work | time without | memory without |\n|---|---|--:|--:|");
    let line = common::endless_line(scaled(3_000_000));
    row("BFS looks up in batches", "a jump line of 3 million", &|is_off| {
        measured(
            tuned(&line, is_off, &Tunings { breadth_first_batches_from: usize::MAX, ..USUAL })
                .run(Bfs),
        )
    });
    row("a dense index", "the same", &|is_off| match is_off {
        true => measured(
            Search::new(&from_fn(0, |at| line.successors(at), |at| line.is_goal(at))).run(Bfs),
        ),
        false => measured(Search::new(&line).run(Bfs)),
    });
    row("A\\* hands over to BFS", "a 700×700 maze, no heuristic", &|is_off| {
        let maze = maze(far, 0);
        measured(
            if is_off { Search::new(&maze).without_hand_overs() } else { Search::new(&maze) }
                .run(AStar),
        )
    });
    row("A\\* keeps children for the walk", "the same, Manhattan", &|is_off| {
        measured(
            tuned(&maze(far, 1), is_off, &Tunings { keeps_children_up_to: 0, ..USUAL }).run(AStar),
        )
    });
    row("…but not in a large search", "a 15-puzzle", &|is_off| {
        measured(
            tuned(&tiles, is_off, &Tunings { keeps_children_up_to: usize::MAX, ..USUAL })
                .run(AStar),
        )
    });
    row("A\\* looks up in batches", "the same", &|is_off| {
        measured(
            tuned(&tiles, is_off, &Tunings { best_first_batches_from: usize::MAX, ..USUAL })
                .run(AStar),
        )
    });
    row("IDA\\* skips its table near the threshold", "the same", &|is_off| {
        measured(tuned(&tiles, is_off, &Tunings { most_skipped_slack: 0, ..USUAL }).run(IdaStar))
    });
    let terrain = weighted((0, side / 2), steps, |&at| at == corner)
        .guided_by(|&(x, y)| x.abs_diff(corner.0) + y.abs_diff(corner.1));
    row("IDA\\* widens", "30 steps across terrain", &|is_off| {
        let search = Search::new(&terrain).without_hand_overs();
        measured(if is_off { search.without_widening() } else { search }.run(IdaStar))
    });
    row("IDA\\* has a table", "14 steps through a maze, no heuristic", &|is_off| {
        let strategy = if is_off { IdaStar.table_size(0) } else { IdaStar };
        let maze = maze(far, 0);
        let report = Search::new(&maze).max_cost(scaled(14)).run(strategy);
        (report.lower_bound(), report.stats().peak_memory)
    });
    let thin = JumpLine::new(Vec::from_iter((0..scaled(30_000)).map(|_| random.u64(1..10))));
    row("IDA\\* hands over to A\\*", "30,000 short jumps", &|is_off| {
        measured(
            if is_off { Search::new(&thin).without_hand_overs() } else { Search::new(&thin) }
                .run(IdaStar),
        )
    });
    let leaves = scaled(1 << 22);
    let tree = unweighted(1, |&n| [2 * n, 2 * n + 1], |&n| n >= leaves);
    row("backtracking sends out scouts", "counting the leaves of a tree", &|is_off| {
        let mut bytes = 0;
        let search = tuned(&tree, is_off, &Tunings { entries_before_scouting: u32::MAX, ..USUAL });
        let count =
            search.on_progress(|progress| bytes = progress.stats.peak_memory).count_solutions();
        (count.unwrap() as u64, bytes)
    });
    let width = scaled(10_000);
    let star = &from_fn(
        0,
        |&n| (1..if n == 0 { width } else { 0 }).map(|n| ((), std::hint::black_box(n))),
        |_| false,
    );
    row("a note lists successors ahead", "10,000 successors, a node a slice", &|is_off| {
        let mut stepper =
            tuned(&star, is_off, &Tunings { wide: u32::MAX, ..USUAL }).stepper(IdaStar);
        measured(
            std::iter::repeat_with(|| stepper.step(Budget::new().nodes(1)))
                .flatten()
                .next()
                .unwrap(),
        )
    });
}

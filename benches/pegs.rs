//! Clears the classic peg boards by jumps alone: from every vacancy, to every cell and to any.
//!
//! `cargo bench --bench pegs -- [WORD...]` runs the boards whose names have one of the words.

use std::time::{Duration, Instant};

use fewest::puzzles::pegs::{Board, Pegs};
use fewest::{Anytime, Budget, Puzzle, Search, replay};

const BOARDS: [(&str, &str); 4] = [
    ("English", "##PPP## ##PPP## PPPPPPP PPPPPPP PPPPPPP ##PPP## ##PPP##"),
    ("European", "##PPP## #PPPPP# PPPPPPP PPPPPPP PPPPPPP #PPPPP# ##PPP##"),
    ("39-hole", "##PPP### ##PPP### ##PPP### PPPPPPPP PPPPPPPP PPPPPPPP ##PPP### ##PPP###"),
    ("6x6", "PPPPPP PPPPPP PPPPPP PPPPPP PPPPPP PPPPPP"),
];

/// Each problem on the `full` board, with its name.
fn problems(full: &str) -> impl Iterator<Item = (String, Pegs)> {
    let pitch = full.find(' ').unwrap() + 1;
    let cells = move || full.match_indices('P').map(move |(at, _)| (at / pitch, at % pitch));
    cells().flat_map(move |(row, column)| {
        let mut text = full.to_owned();
        text.replace_range(row * pitch + column..=row * pitch + column, ".");
        let board: Board = text.parse().unwrap();
        let to_cells = cells().map(move |goal| {
            (format!("{row},{column} to {},{}", goal.0, goal.1), Pegs::new(&board, goal).unwrap())
        });
        to_cells.chain([(format!("{row},{column} to any"), Pegs::anywhere(&board))])
    })
}

/// The time and the expansions that it takes to clear the board, unless that cannot be done.
fn clear(name: &str, pegs: &Pegs) -> Option<(Duration, u64)> {
    let search = Search::new(pegs).any_optimal().budget(Budget::new().nodes(20_000_000));
    let began = Instant::now();
    let report = search.run(Anytime);
    let work = (began.elapsed(), report.stats().expanded);
    assert!(report.stopped().is_none(), "{name} is undecided");
    assert!(!report.is_unsolvable() || work.1 == 0, "{name} took a search to refute");
    let solution = report.solution()?;
    assert_eq!(replay(pegs, pegs.start(), solution.moves()).as_ref(), Ok(solution));
    Some(work)
}

fn main() {
    let (flags, words): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with('-'));
    let most = if flags.iter().any(|flag| flag == "--bench") { usize::MAX } else { 4 };
    for (board, full) in BOARDS {
        if !words.is_empty() && !words.iter().any(|word| board.contains(word)) {
            continue;
        }
        let (mut cleared, mut unsolvable) = (Vec::new(), 0);
        for (name, pegs) in problems(full).take(most) {
            // The command uses symmetry, and a program need not.
            let plain = pegs.jumps_only();
            let both = [plain.clone().with_symmetry(), plain].map(|pegs| clear(&name, &pegs));
            match both.into_iter().max().flatten() {
                Some((time, expanded)) => cleared.push((time, expanded, name)),
                None => unsolvable += 1,
            }
        }
        cleared.sort();
        println!("{board}: {} cleared, {unsolvable} refuted without a search", cleared.len());
        let (to_any, to_cell): (Vec<_>, Vec<_>) =
            cleared.iter().partition(|(.., name)| name.ends_with("any"));
        let median = cleared.get(cleared.len() / 2);
        let rows = [
            ("median", median),
            ("slowest to a cell", to_cell.last().copied()),
            ("slowest to any", to_any.last().copied()),
        ];
        for (label, row) in rows {
            if let Some((time, expanded, name)) = row {
                println!("  {label:<18} {time:>8.1?} {expanded:>8} expanded   {name}");
            }
        }
    }
}

//! How good `Anytime`'s solutions are, and how soon they come, on one thread.
//!
//! `cargo bench --bench anytime -- [FILE] [--seconds=S] [--patterns]`
//!
//! The file is as for the `instances` bench. Without `--seconds` its boards are solved to the end,
//! beside IDA*. Without a file, the bench times first solutions of random large boards.

#[path = "common/root.rs"]
mod root;

use std::error::Error;
use std::time::{Duration, Instant};

use fewest::patterns::PatternBuilder;
use fewest::puzzles::tiles::{Board, Patterns, Tiles, Word};
use fewest::{Anytime, Budget, Cost, IdaStar, Puzzle, Search};

type Fallible<T> = Result<T, Box<dyn Error>>;

#[derive(Default)]
struct Totals {
    optimum: Cost,
    best: Cost,
    bound: Cost,
    slowest_first: Duration,
    anytime: Duration,
    ida: Duration,
}

impl Totals {
    fn add(
        &mut self,
        puzzle: &impl Puzzle<Move: PartialEq>,
        optimum: Cost,
        time: Option<Duration>,
    ) {
        let (started, mut first) = (Instant::now(), None);
        let search = Search::new(puzzle).budget(time.into_iter().fold(Budget::new(), Budget::time));
        let report =
            search.on_improvement(|_| _ = first.get_or_insert(started.elapsed())).run(Anytime);
        self.anytime += started.elapsed();
        let best = report.best().expect("there was time for a solution").cost();
        assert!((report.lower_bound()..=best).contains(&optimum));
        self.slowest_first = self.slowest_first.max(first.unwrap_or_default());
        (self.optimum, self.best, self.bound) =
            (self.optimum + optimum, self.best + best, self.bound + report.lower_bound());
        if time.is_none() {
            let started = Instant::now();
            assert!(Search::new(puzzle).run(IdaStar).solution() == report.solution());
            self.ida += started.elapsed();
        }
    }

    fn add_tiles<W: Word>(
        &mut self,
        tiles: &Tiles<W>,
        patterns: Option<&Patterns>,
        optimum: Cost,
        time: Option<Duration>,
    ) -> Fallible<()> {
        match patterns {
            Some(patterns) => self.add(&tiles.with_patterns(patterns)?, optimum, time),
            None => self.add(tiles, optimum, time),
        }
        Ok(())
    }
}

fn instances(path: &str, time: Option<Duration>, wants_patterns: bool) -> Fallible<()> {
    let (mut totals, mut patterns) = (Totals::default(), None);
    for line in std::fs::read_to_string(path)?.lines() {
        let [_, tiles, length, ..] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("expected three fields in {line:?}").into());
        };
        let (board, optimum) = (tiles.parse::<Board>()?, length.parse()?);
        let goal = board.blank_first();
        if wants_patterns && patterns.is_none() {
            patterns = Some(Patterns::build(&goal, &mut PatternBuilder::new().threads(0))?);
        }
        match Tiles::new(&board, &goal) {
            Ok(tiles) => totals.add_tiles(&tiles, patterns.as_ref(), optimum, time),
            Err(_) => {
                totals.add_tiles(&Tiles::wide(&board, &goal)?, patterns.as_ref(), optimum, time)
            }
        }?;
    }
    let share = |total: Cost| total as f64 / totals.optimum as f64;
    println!("length {:.3}× and bound {:.3}× the optimum", share(totals.best), share(totals.bound));
    println!("slowest first solution: {:.1?}", totals.slowest_first);
    if time.is_none() {
        println!("{:.2?} in all, and {:.2?} for IDA*", totals.anytime, totals.ida);
    }
    Ok(())
}

fn random_boards(side: usize, count: usize) -> Fallible<()> {
    let (mut random, mut times) = (fastrand::Rng::with_seed(side as u64), Vec::new());
    let mut numbers: Vec<u8> = (0..(side * side) as u8).collect();
    while times.len() < count {
        random.shuffle(&mut numbers);
        let board = Board::new(side, side, numbers.clone())?;
        if board.can_reach(&board.blank_last()) {
            let tiles = Tiles::huge(&board, &board.blank_last())?;
            let search = Search::new(&tiles).budget(Budget::new().time(Duration::from_secs(10)));
            let report = search.run(Anytime.first_solution());
            times.push(report.best().map(|_| report.stats().elapsed));
        }
    }
    let (solved, slowest) = (times.iter().flatten().count(), times.iter().flatten().max());
    println!(
        "{side}×{side}: {solved} of {count} have a solution within 10 s, the slowest after {:.2?}",
        slowest.copied().unwrap_or_default()
    );
    Ok(())
}

fn main() -> Fallible<()> {
    root::enter()?;
    let (flags, words): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with('-'));
    let has_flag = |name: &str| flags.iter().any(|flag| flag == name);
    let seconds = flags
        .iter()
        .find_map(|flag| flag.strip_prefix("--seconds="))
        .map(str::parse)
        .transpose()?;
    match words.first() {
        // Cargo hands a filter such as `cargo bench tiles` to every bench.
        Some(word) if !word.contains(['/', '.']) => Ok(()),
        Some(path) => instances(path, seconds.map(Duration::from_secs_f64), has_flag("--patterns")),
        None if has_flag("--bench") => {
            [6, 7].into_iter().try_for_each(|side| random_boards(side, 20))
        }
        None => random_boards(4, 1),
    }
}

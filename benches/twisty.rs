//! Times `Perimeter` and the twisty solver, with no peer.
//!
//! `cargo bench --features parallel --bench twisty -- [WORD...]` runs the rows that the words name.

use std::error::Error;
use std::time::Instant;

use fewest::puzzles::twisty::{Solver, Twisty};
use fewest::{Budget, Layering, Perimeter, Puzzle, Report, Search};

const CUBE: &str = include_str!("../tests/fixtures/cube.tws");

/// A definition whose moves each rearrange one row of pieces.
fn definition(pieces: usize, moves: Vec<(String, impl Fn(&mut [usize]))>) -> String {
    let mut text = format!("Set P {pieces} 1\nSolved\nEnd\n");
    for (name, rearrange) in moves {
        let mut row: Vec<_> = (1..=pieces).collect();
        rearrange(&mut row);
        let row: Vec<_> = row.iter().map(usize::to_string).collect();
        text += &format!("Move {name}\nP\n{}\nEnd\n", row.join(" "));
    }
    text
}

/// A ring of 20 that turns, and four neighbours that flip.
fn top_spin() -> String {
    let (flip, turn) = (|ring: &mut [_]| ring[..4].reverse(), |ring: &mut [_]| ring.rotate_left(1));
    definition(20, vec![("F".into(), flip as fn(&mut [usize])), ("R".into(), turn)])
}

/// A square whose rows and columns wrap around.
fn torus(side: usize) -> String {
    let slide = |first: usize, step: usize| {
        move |cells: &mut [usize]| (1..side).for_each(|nth| cells.swap(first, first + nth * step))
    };
    let rows = (0..side).map(|row| (format!("{row}H"), slide(row * side, 1)));
    let columns = (0..side).map(|column| (format!("{column}V"), slide(column, side)));
    definition(side * side, rows.chain(columns).collect())
}

/// Random runs of moves that the pruning rule allows.
fn scrambles(puzzle: &Twisty, count: usize, length: usize) -> Vec<Twisty> {
    let (mut random, solved) = (fastrand::Rng::with_seed(1), puzzle.start());
    let (rule, turns) = (puzzle.move_pruning().unwrap(), puzzle.successors(&solved));
    let turns: Vec<_> = turns.into_iter().map(|(turn, _)| turn).collect();
    let scramble = |_| {
        let mut run = 0;
        let tries = std::iter::repeat_with(|| turns[random.usize(..turns.len())]);
        let allowed = tries.filter(|turn| rule(run, turn).map(|next| run = next).is_some());
        let names: Vec<_> = allowed.take(length).map(|turn| puzzle.name(turn)).collect();
        puzzle.scrambled(&names.join(" ")).unwrap()
    };
    (0..count).map(scramble).collect()
}

/// The piece in each place of a cube, corners first, and its orientation.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cubies([u8; 20], [u8; 20]);

impl Cubies {
    fn of(puzzle: &Twisty, position: &<Twisty as Puzzle>::State) -> Self {
        let (text, mut cubies) = (puzzle.describe(position), Self([0; 20], [0; 20]));
        let pieces = text.split([' ', ';']).filter(|word| word.starts_with(char::is_numeric));
        for (place, piece) in pieces.enumerate() {
            let (number, twist) = piece.split_once('/').unwrap_or((piece, "0"));
            cubies.0[place] = number.parse::<u8>().unwrap() - 1 + if place < 8 { 0 } else { 8 };
            cubies.1[place] = twist.parse().unwrap();
        }
        cubies
    }
}

/// A cube as a user would write it, with no bound, pruning rule or vector code.
struct PlainCube {
    start: Cubies,
    solved: Cubies,
    moves: Vec<Cubies>,
}

impl Puzzle for PlainCube {
    type State = Cubies;
    type Move = usize;

    fn start(&self) -> Cubies {
        self.start
    }
    fn successors(&self, old: &Cubies) -> impl IntoIterator<Item = (usize, Cubies)> {
        let apply = |Cubies(from, twists): &Cubies| {
            let mut new = *old;
            for place in 0..20 {
                let twist = old.1[usize::from(from[place])] + twists[place];
                new.0[place] = old.0[usize::from(from[place])];
                new.1[place] = if place < 8 { twist % 3 } else { twist % 2 };
            }
            new
        };
        self.moves.iter().map(apply).enumerate()
    }
    fn is_goal(&self, cubies: &Cubies) -> bool {
        *cubies == self.solved
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = Cubies>> {
        Some([self.solved])
    }
    fn layering(&self) -> Layering {
        Layering::Reversible
    }
}

/// The least that blind IDA* expands, even with no face twice and opposite faces in order: in the
/// last pass that fails, every run of two moves fewer than the solution.
fn blind_expansions(solution: u64) -> f64 {
    let runs = std::iter::successors(Some((18.0, 243.0)), |&(a, b)| Some((b, 12.0 * b + 18.0 * a)));
    runs.take(solution as usize - 2).map(|(count, _)| count).sum()
}

/// Prints a row for the searches that `solve` makes, and gives their reports and seconds.
fn row<S, M>(name: &str, solve: impl FnOnce() -> Vec<Report<S, M>>) -> (Vec<Report<S, M>>, f64) {
    let began = Instant::now();
    let (reports, seconds) = (solve(), began.elapsed().as_secs_f64());
    let lengths: Vec<_> = reports.iter().map(|report| report.solution().unwrap().cost()).collect();
    let generated = reports.iter().map(|report| report.stats().generated).sum::<u64>() as f64;
    let peak = reports.iter().map(|report| report.stats().peak_memory).max().unwrap_or(0) >> 20;
    let (millions, each) = (generated / 1e6, seconds * 1e9 / generated);
    println!(
        "| {name} | {lengths:?} | {seconds:.2} s | {millions:.0} M | {each:.0} ns | {peak} MiB |"
    );
    (reports, seconds)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let words: Vec<_> = arguments.iter().filter(|word| !word.starts_with("--")).collect();
    let wants = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(*word));
    // `cargo test --benches` asks for one quick pass.
    let is_trial = !arguments.iter().any(|word| word == "--bench");
    let length = |real: usize| if is_trial { 4 } else { real };
    let solve = |scrambles: &[Twisty], solver: Solver| {
        let (solver, budget) = (solver.expecting(scrambles.len()), Budget::new().memory(256 << 20));
        scrambles.iter().map(|it| Search::new(it).budget(budget.clone()).run(&solver)).collect()
    };

    println!("| work | lengths | time | generated | each | peak |\n|---|---|--:|--:|--:|--:|");
    let puzzles = [
        ("cube", CUBE.into(), 12),
        ("TopSpin", top_spin(), 20),
        ("4×4 torus", torus(4), 11),
        ("8×8 torus", torus(8), 7),
        ("12×12 torus", torus(12), 5),
    ];
    for (name, text, moves) in puzzles.into_iter().filter(|(name, ..)| wants(name)) {
        let puzzle: Twisty = text.parse()?;
        let scrambles = scrambles(&puzzle, 4, length(moves));
        row(name, || solve(&scrambles, Solver::new(&puzzle)));
    }

    let cube: Twisty = CUBE.parse()?;
    #[cfg(feature = "parallel")]
    if wants("threads") {
        let scrambles = scrambles(&cube, 2, length(13));
        let [(alone, one), (shared, two)] = [1, 2].map(|threads| {
            row(&format!("cube, threads: {threads}"), || {
                solve(&scrambles, Solver::new(&cube).threads(threads))
            })
        });
        assert!(alone.iter().map(Report::solution).eq(shared.iter().map(Report::solution)));
        eprintln!("two threads are {:.2} times as fast as one", one / two);
    }
    if wants("a user's cube") {
        let solved = cube.start();
        let moves = cube.successors(&solved).into_iter().map(|(_, next)| Cubies::of(&cube, &next));
        let (moves, solved) = (moves.collect(), Cubies::of(&cube, &solved));
        let start = Cubies::of(&cube, &scrambles(&cube, 1, length(12))[0].start());
        let (plain, budget) = (PlainCube { start, solved, moves }, Budget::new().memory(1 << 30));
        let (reports, _) =
            row("a user's cube", || vec![Search::new(&plain).budget(budget).run(Perimeter)]);
        let (ours, blind) =
            (reports[0].stats().expanded, blind_expansions(reports[0].lower_bound()));
        eprintln!(
            "it expands {ours} states, and blind IDA* at least {:.0} times as many",
            blind / ours as f64
        );
    }
    Ok(())
}

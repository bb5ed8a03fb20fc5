//! Twisty puzzles, against published counts and a plain model of the format.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::ControlFlow;

use fewest::puzzles::twisty::{Solver, Twisty};
use fewest::{Budget, Outcome, Puzzle, Search, StopReason};

pub const CUBE: &str = include_str!("../fixtures/cube.tws");

pub fn cube() -> Twisty {
    CUBE.parse().unwrap()
}

/// The solution's moves, or `None` if there is proved to be none.
pub fn solved(solver: &Solver, puzzle: &Twisty) -> Option<String> {
    let report = Search::new(puzzle).run(solver);
    assert!(report.solution().is_some() || report.outcome() == &Outcome::Unsolvable, "{report:?}");
    let names = report.solution()?.moves().iter().map(|&turn| puzzle.name(turn));
    Some(names.collect::<Vec<_>>().join(" "))
}

pub fn turns(puzzle: &Twisty) -> String {
    let start = puzzle.start();
    let names = puzzle.successors(&start).into_iter().map(|(turn, _)| puzzle.name(turn));
    names.collect::<Vec<_>>().join(" ")
}

/// For each length, the runs that the pruning rule allows and the new positions that they reach.
fn runs_and_positions(puzzle: &Twisty, longest: usize) -> Vec<(usize, usize)> {
    let rule = puzzle.move_pruning().unwrap();
    let (mut runs, mut seen) = (vec![(puzzle.start(), 0)], HashSet::from([puzzle.start()]));
    let lengthen = |_| {
        let mut longer = Vec::new();
        for (position, run) in &runs {
            let moves = puzzle.successors(position).into_iter();
            longer.extend(moves.filter_map(|(turn, next)| Some((next, rule(*run, &turn)?))));
        }
        runs = longer;
        (runs.len(), runs.iter().filter(|(position, _)| seen.insert(position.clone())).count())
    };
    (0..longest).map(lengthen).collect()
}

/// The counts are sequences A080583 and A080601 of the OEIS, as differences.
#[test]
fn the_cube_has_the_published_runs_and_positions() {
    assert_eq!(turns(&cube()), "U U2 U' R R2 R' F F2 F' D D2 D' L L2 L' B B2 B'");
    let published = [(18, 18), (243, 243), (3240, 3240), (43_254, 43_239)];
    assert_eq!(runs_and_positions(&cube(), 4), published);
}

/// The counts of positions are sequence A080602.
#[test]
fn in_quarter_turns_it_has_the_published_positions_and_hardly_more_runs() {
    let cube = cube().in_quarter_turns().unwrap();
    assert_eq!(turns(&cube), "U U' R R' F F' D D' L L' B B'");
    let published = [(12, 12), (114, 114), (1068, 1068), (10_011, 10_011), (93_840, 93_840)];
    assert_eq!(runs_and_positions(&cube, 5), published);
    assert_eq!(solved(&Solver::new(&cube), &cube.scrambled("U R2").unwrap()).unwrap(), "R R U'");
    assert!(cube.with_moves("U R2").is_err());
    assert!(self::cube().with_moves("U R2").unwrap().in_quarter_turns().is_none());
}

/// Every solution up to `slack` moves longer than the best.
fn listed(solver: &Solver, puzzle: &Twisty, slack: u64) -> Vec<String> {
    let mut found = Vec::new();
    let report = Search::new(puzzle).run(solver.listing(slack, |solution| {
        assert!(puzzle.is_goal(&solution.states()[solution.moves().len()]));
        found.push(Vec::from_iter(solution.moves().iter().map(|&it| puzzle.name(it))).join(" "));
        ControlFlow::Continue(())
    }));
    assert!(report.solution().is_some(), "{report:?}");
    found
}

/// The counts are those of twsearch.
#[test]
fn a_listing_has_every_solution_with_commuting_turns_in_one_order() {
    let (solver, scrambled) = (Solver::new(&cube()), |moves| cube().scrambled(moves).unwrap());
    assert_eq!(listed(&solver, &scrambled("D U"), 3), ["U' D'"]);
    let t_permutation = scrambled("R U R' U' R' F R2 U' R' U' R U R' F'");
    let found = listed(&solver, &t_permutation, 0);
    assert_eq!(HashSet::<&String>::from_iter(&found).len(), 20);
    assert_eq!(Some(&found[0]), solved(&solver, &t_permutation).as_ref());
    #[cfg(feature = "parallel")]
    assert_eq!(listed(&Solver::new(&cube()).threads(3), &t_permutation, 0), found);
    let lengths = listed(&solver, &scrambled(ALGORITHMS[0]), 4).into_iter();
    let lengths = Vec::from_iter(lengths.map(|moves| moves.split(' ').count()));
    let counts = Vec::from_iter(lengths.chunk_by(usize::eq).map(|same| (same[0], same.len())));
    assert_eq!(counts, [(7, 1), (9, 7), (10, 1), (11, 28)]);
}

#[test]
fn a_set_that_is_left_out_need_not_be_solved() {
    let corners = cube().without_sets("EDGE").unwrap();
    assert_eq!(corners.describe(&corners.start()), "CORNER 1 2 3 4 5 6 7 8");
    let position = "Scramble a\nEDGE\n2 1 3 4 5 6 7 8 9 10 11 12\nEnd\n";
    for scramble in corners.scrambles(&format!("{position}{}", ALGORITHMS[1])).unwrap() {
        assert_eq!(solved(&Solver::new(&corners), &scramble.puzzle).unwrap(), "");
    }
    for (names, cause) in [("EDGES", "(CORNER EDGE)"), ("EDGE,CORNER", "every set")] {
        assert!(cube().without_sets(names).unwrap_err().to_string().contains(cause));
    }

    let text =
        "Set A 2 1\nSet B 3 1\nSolved\nEnd\nMove M\nA\n2 1\nB\n2 3 1\nEnd\nMove N\nA\n2 1\nEnd";
    let whole: Twisty = text.parse().unwrap();
    let part = whole.scrambled("M").unwrap().without_sets("A").unwrap();
    assert_eq!((turns(&whole).as_str(), turns(&part).as_str()), ("M M2 M3 M2' M' N", "M M'"));
    assert_eq!(part.start(), part.scrambled("N M2'").unwrap().start());
    let banned: Twisty = format!("{text}\nIllegal B 1 2").parse().unwrap();
    assert!(banned.without_sets("B").is_err());
    assert_eq!(turns(&banned.without_sets("A").unwrap()), "M'");
}

#[test]
fn a_subset_has_the_multiples_of_its_moves_in_the_order_of_the_file() {
    let subset = cube().with_moves("F2,R' U2 U").unwrap();
    assert_eq!(turns(&subset), "U U2 U' R R2 R' F2");
    assert_ne!(subset.identity(), cube().identity());
    assert_eq!(subset.identity(), subset.scrambled("B").unwrap().identity());

    let solver = Solver::new(&subset);
    assert_eq!(solved(&solver, &subset.scrambled("F F R3").unwrap()).unwrap(), "R F2");
    assert_eq!(solved(&solver, &subset.scrambled("R F").unwrap()), None);
    assert_eq!(
        Search::new(&cube()).run(&solver).stopped().unwrap().reason,
        StopReason::Unsupported
    );
}

#[test]
fn a_cube_that_was_put_together_wrongly_is_unsolvable() {
    let (corners, edges) = ("CORNER\n1 2 3 4 5 6 7 8\n", "EDGE\n1 2 3 4 5 6 7 8 9 10 11 12\n");
    let solver = Solver::new(&cube());
    let outcome = |rows: &str| {
        let scrambles = cube().scrambles(&format!("Scramble a\n{rows}End")).unwrap();
        Search::new(&scrambles[0].puzzle).max_cost(4).run(&solver).outcome().clone()
    };
    let swapped = |rows: &str| rows.replace("1 2", "2 1");
    assert_eq!(outcome(&format!("{corners}1 0 0 0 0 0 0 0\n")), Outcome::Unsolvable);
    assert_eq!(outcome(&format!("{edges}0 0 0 0 0 0 0 0 0 0 0 1\n")), Outcome::Unsolvable);
    assert_eq!(outcome(&swapped(edges)), Outcome::Unsolvable);
    assert_eq!(outcome(&format!("{corners}1 2 0 0 0 0 0 0\n")), Outcome::NoneWithinBound);
    assert_eq!(outcome(&swapped(&[corners, edges].concat())), Outcome::NoneWithinBound);
}

#[test]
fn an_impossible_position_is_told_at_once_though_pieces_are_identical_or_unoriented() {
    let is_impossible = |solved: &str, moves: &str, rows: &str| {
        let text = CUBE.replacen("Solved\n", &format!("Solved\n{solved}\n"), 1);
        let puzzle = text.parse::<Twisty>().unwrap().with_moves(moves).unwrap();
        let scrambled = &puzzle.scrambles(&format!("Scramble a\n{rows}\nEnd")).unwrap()[0].puzzle;
        let search = Search::new(scrambled).budget(Budget::new().nodes(0));
        search.run(Solver::new(&puzzle)).outcome() == &Outcome::Unsolvable
    };
    let (all, pairs) = ("U R F D L B", "CORNER\n1 1 2 2 3 3 4 4");
    assert!(is_impossible(pairs, all, &format!("{pairs}\n1 0 0 0 0 0 0 0")));
    assert!(!is_impossible(pairs, all, &format!("{pairs}\n1 0 2 0 0 0 0 0")));
    assert!(is_impossible(pairs, "U D R2 F2", &format!("{pairs}\n1 0 2 0 0 0 0 0")));
    assert!(is_impossible(pairs, "U2 R2 F2 D2 L2 B2", "CORNER\n1 2 1 2 3 3 4 4"));
    assert!(!is_impossible(pairs, all, "CORNER\n1 2 1 2 3 3 4 4"));
    let unoriented = "CORNER\n1 2 3 4 5 6 7 8\n? ? ? ? 0 0 0 0";
    assert!(is_impossible(unoriented, all, &unoriented.replace("1 2", "2 1")));
    assert!(!is_impossible(unoriented, all, &unoriented.replace("? 0", "? 1")));
}

/// Each of these is known to need as many moves as it has.
const ALGORITHMS: [&str; 3] =
    ["R U R' U R U2 R'", "F2 U L R' F2 L' R U F2", "R' F R' B2 R F' R' B2 R2"];

#[test]
fn neither_threads_nor_memory_nor_a_stored_table_change_a_solution() {
    let (first, folder) = (Solver::new(&cube()).expecting(3), tempfile::tempdir().unwrap());
    let scrambles = cube().scrambles(&ALGORITHMS.join("\n")).unwrap();
    let solve_all = |solver: &Solver, bytes| {
        let search = |puzzle| Search::new(puzzle).budget(Budget::new().memory(bytes)).run(solver);
        let reports: Vec<_> = scrambles.iter().map(|scramble| search(&scramble.puzzle)).collect();
        assert!(reports.iter().all(|report| report.stats().peak_memory <= bytes));
        let generated: u64 = reports.iter().map(|report| report.stats().generated).sum();
        (
            reports.into_iter().map(|report| report.into_solution().unwrap()).collect::<Vec<_>>(),
            generated,
        )
    };
    let (expected, from_nothing) = solve_all(&first, 64 << 20);
    assert_eq!(expected.iter().map(|solution| solution.cost()).collect::<Vec<_>>(), [7, 9, 9]);
    assert_eq!(solve_all(&Solver::new(&cube()), 400 << 10).0, expected);
    #[cfg(feature = "parallel")]
    assert_eq!(solve_all(&Solver::new(&cube()).threads(3), 64 << 20).0, expected);

    let path = folder.path().join("table");
    first.save(&path).unwrap();
    for max_bytes in [usize::MAX, first.table_bytes() / 2] {
        let second = Solver::new(&cube());
        second.load(&path, max_bytes).unwrap();
        assert!((1..=max_bytes).contains(&second.table_bytes()));
        let (solutions, generated) = solve_all(&second, 64 << 20);
        assert_eq!(solutions, expected);
        assert!(generated < from_nothing / 2 || max_bytes < usize::MAX);
    }
    let other = Solver::new(&cube().with_moves("U R").unwrap());
    assert!(other.load(&path, usize::MAX).unwrap_err().to_string().contains("the table is for"));
}

/// Each place's piece, and its orientation unless that is ignored.
type Pieces = Vec<(usize, Option<usize>)>;

/// One random set of a few pieces, after some that never move, with the format's rules as written.
struct Model {
    orientations: usize,
    solved: Pieces,
    /// Where each place takes its piece from, and the twists by the place that a piece comes from.
    moves: Vec<(Vec<usize>, Vec<usize>)>,
    ban: Option<(usize, usize)>,
}

impl Model {
    fn random(random: &mut fastrand::Rng) -> Self {
        let (len, orientations) = (random.usize(4..6), random.usize(1..4));
        let (kinds, ignored) = (random.usize(2..9), random.usize(..8));
        let piece = |place| {
            (place % kinds, (place % kinds != ignored).then(|| random.usize(..orientations)))
        };
        let solved: Pieces = (0..len).map(piece).collect();
        let turn = |_| {
            let (mut from, mut twists) = ((0..len).collect::<Vec<_>>(), vec![0; len]);
            let first = random.usize(..len - 1);
            let last = random.usize(first + 1..len.min(first + 4));
            from[first..=last].rotate_left(1);
            twists[first] = random.usize(..orientations);
            twists[last] = (orientations - twists[first]) % orientations;
            (from, twists)
        };
        let moves = (0..3).map(turn).collect();
        let ban = (random.usize(..len), solved[random.usize(..len)].0);
        Self { ban: (solved[ban.0].0 != ban.1).then_some(ban), orientations, solved, moves }
    }

    fn text(&self, idle: usize) -> String {
        fn row(words: impl Iterator<Item = impl ToString>) -> String {
            words.map(|word| word.to_string() + " ").collect::<String>() + "\n"
        }
        let (len, orientations) = (self.solved.len(), self.orientations);
        let mut text = format!("Set IDLE {idle} 1\nSet A {len} {orientations}\nSolved\nA\n");
        text += &row(self.solved.iter().map(|piece| piece.0 + 1));
        text +=
            &row(self.solved.iter().map(|piece| piece.1.map_or("?".into(), |way| way.to_string())));
        for ((from, twists), name) in self.moves.iter().zip(['P', 'Q', 'R']) {
            let (from, twists) = (row(from.iter().map(|place| place + 1)), row(twists.iter()));
            text += &format!("End\nMove {name}\nA\n{from}{twists}");
        }
        let ban = self.ban.map(|(place, piece)| format!("Illegal A {} {}", place + 1, piece + 1));
        text + "End\n" + &ban.unwrap_or_default()
    }

    fn successors(&self, pieces: &Pieces) -> Vec<(String, Pieces)> {
        let mut all = Vec::new();
        for ((from, twists), name) in self.moves.iter().zip(['P', 'Q', 'R']) {
            let order = from.iter().enumerate().filter(|(to, from)| to != *from).count();
            let mut next = pieces.clone();
            for times in 1..order {
                let twist =
                    |from: usize| next[from].1.map(|way| (way + twists[from]) % self.orientations);
                next = from.iter().map(|&from| (next[from].0, twist(from))).collect();
                let suffix = if times == 1 {
                    ""
                } else if times == order - 1 {
                    "'"
                } else {
                    "2"
                };
                if self.ban.is_none_or(|(place, piece)| next[place].0 != piece) {
                    all.push((format!("{name}{suffix}"), next.clone()));
                }
            }
        }
        all
    }

    /// The first of the shortest paths from `start` to each position.
    fn paths(&self, start: &Pieces) -> HashMap<Pieces, Vec<String>> {
        let (mut paths, mut queue) =
            (HashMap::from([(start.clone(), vec![])]), VecDeque::from([start.clone()]));
        while let Some(pieces) = queue.pop_front() {
            for (name, next) in self.successors(&pieces) {
                if !paths.contains_key(&next) {
                    paths.insert(next.clone(), [&paths[&pieces][..], &[name]].concat());
                    queue.push_back(next);
                }
            }
        }
        paths
    }
}

#[test]
fn random_puzzles_of_every_size_get_the_canonical_solution() {
    let mut random = fastrand::Rng::with_seed(1);
    for idle in [1, 13, 29, 45, 61, 110, 125].repeat(10) {
        let model = Model::random(&mut random);
        let text = model.text(idle);
        let puzzle: Twisty = text.parse().unwrap();
        let (solver, mut pieces, mut scramble) =
            (Solver::new(&puzzle), model.solved.clone(), String::new());
        for length in 1..=18 {
            let Some((name, next)) = random.choice(model.successors(&pieces)) else { break };
            (pieces, scramble) = (next, format!("{scramble} {name}"));
            if length % 9 == 0 {
                let expected = model.paths(&pieces)[&model.solved].join(" ");
                let found = solved(&solver, &puzzle.scrambled(&scramble).unwrap());
                assert_eq!(found, Some(expected), "{scramble}\n{text}");
            }
        }
    }
}

/// A random position of `model`: as its pieces, and as the block of a scramble file.
fn shuffled(model: &Model, random: &mut fastrand::Rng) -> (Pieces, String) {
    let mut pieces = model.solved.clone();
    let (one, other) = (random.usize(..pieces.len()), random.usize(..pieces.len()));
    pieces.swap(one, other);
    pieces[one].1 = pieces[one].1.map(|_| random.usize(..model.orientations));
    let row = |word: fn(&(usize, Option<usize>)) -> String| {
        Vec::from_iter(pieces.iter().map(word)).join(" ")
    };
    let orientations = row(|piece| piece.1.map_or("?".into(), |way| way.to_string()));
    let block = format!("Scramble a\nA\n{}\n{orientations}\nEnd", row(|it| (it.0 + 1).to_string()));
    (pieces, block)
}

#[test]
fn only_an_impossible_position_is_called_unsolvable() {
    let (mut random, mut outcomes) = (fastrand::Rng::with_seed(2), [0; 2]);
    for _ in 0..600 {
        let model = Model { ban: None, ..Model::random(&mut random) };
        let (pieces, block) = shuffled(&model, &mut random);
        let puzzle = &model.text(1).parse::<Twisty>().unwrap().scrambles(&block).unwrap()[0].puzzle;
        let is_solvable = model.paths(&pieces).contains_key(&model.solved);
        assert_eq!(solved(&Solver::new(puzzle), puzzle).is_some(), is_solvable, "{puzzle:?}");
        outcomes[usize::from(is_solvable)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn numbered_positions_have_the_same_layers_and_the_same_solution() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..400 {
        let model = Model { ban: None, ..Model::random(&mut random) };
        let (pieces, block) = shuffled(&model, &mut random);
        let puzzle = &model.text(2).parse::<Twisty>().unwrap().scrambles(&block).unwrap()[0].puzzle;
        let (numbered, paths) = (puzzle.numbered(&Budget::new()).unwrap(), model.paths(&pieces));
        let mut layers = vec![0; paths.values().map(Vec::len).max().unwrap() + 1];
        paths.values().for_each(|path| layers[path.len()] += 1);
        assert_eq!(Search::new(&numbered).without_audits().census().layers(), layers, "{puzzle:?}");
        let solution = Search::new(&numbered).run(fewest::Bfs).into_solution();
        let names =
            solution.map(|it| it.moves().iter().map(|&turn| puzzle.name(turn).into()).collect());
        assert_eq!(names.as_ref(), paths.get(&model.solved), "{puzzle:?}");
    }
}

/// The orders are the published ones of these subgroups.
#[test]
fn a_group_of_distinct_pieces_is_numbered_with_no_gaps() {
    let count = |moves| Some(cube().with_moves(moves).unwrap().numbered(&Budget::new())?.count());
    assert_eq!(count("U2 R2 F2 D2 L2 B2"), Some(663_552));
    assert_eq!(count("U R"), Some(73_483_200));
    assert_eq!(count("U R F"), None);
    assert!(cube().with_moves("U R").unwrap().numbered(&Budget::new().memory(1 << 20)).is_none());
    let banned: Twisty = format!("{CUBE}Illegal EDGE 1 2").parse().unwrap();
    assert!(banned.with_moves("U").unwrap().numbered(&Budget::new()).is_none());
}

/// Breadth-first search has no use for the pruning rule.
#[test]
fn the_rule_for_quarter_turns_loses_no_canonical_solution() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let model = Model::random(&mut random);
        let puzzle = model.text(1).parse::<Twisty>().unwrap().in_quarter_turns().unwrap();
        let moves = Vec::from_iter((0..9).map(|_| random.choice(["P", "Q", "R"]).unwrap()));
        let Ok(scrambled) = puzzle.scrambled(&moves.join(" ")) else { continue };
        let search = Search::new(&scrambled);
        assert_eq!(search.run(Solver::new(&puzzle)).outcome(), search.run(fewest::Bfs).outcome());
    }
}

#[test]
fn a_puzzle_keeps_its_promises() {
    let text = Model::random(&mut fastrand::Rng::with_seed(5)).text(1);
    let puzzle = text.parse::<Twisty>().unwrap().scrambled("P Q R").unwrap();
    let checked = fewest::check(&puzzle);
    assert!(checked.passed() && checked.is_complete(), "{checked}");
}

#[test]
fn a_version_1_perimeter_still_loads_whole_and_saves_work() {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/cube-v1.perimeter");
    let (cube, folder) = (cube(), tempfile::tempdir().unwrap());
    assert_eq!(cube.identity(), "twisty-20-18-922f1dbe00cae3e8", "it names the command's file");
    let [loaded, fresh] = [0; 2].map(|_| Solver::new(&cube));
    loaded.load(stored, usize::MAX).unwrap();
    let copy = folder.path().join("copy");
    loaded.save(&copy).unwrap();
    assert_eq!(std::fs::read(copy).unwrap(), std::fs::read(stored).unwrap());

    let scrambled = cube.scrambled("R U2 F' D L2 B").unwrap();
    let [with, without] = [&loaded, &fresh].map(|solver| Search::new(&scrambled).run(solver));
    assert!(2 * with.stats().expanded < without.stats().expanded);
    assert_eq!(solved(&loaded, &scrambled).unwrap(), "B' L2 D' F U2 R'");
}

use std::collections::BTreeSet;

use fewest::puzzles::pegs::{Board, Pegs, PegsError, fewest_moves};
use fewest::{Anytime, Budget, IdaStar, Puzzle, Search, StrategyKind};

use crate::agreed;

const ENGLISH: &str = "##PPP## ##PPP## PPPPPPP PPP.PPP PPPPPPP ##PPP## ##PPP##";
const FRENCH: &str = "##PPP## #PPPPP# PPPPPPP PPP.PPP PPPPPPP #PPPPP# ##PPP##";

/// OEIS A112737: the English central game's positions after each jump, up to symmetry.
const A112737: [u64; 32] = [
    1, 1, 2, 8, 39, 171, 719, 2757, 9751, 31312, 89927, 229614, 517854, 1022224, 1753737, 2598215,
    3312423, 3626632, 3413313, 2765623, 1930324, 1160977, 600372, 265865, 100565, 32250, 8688,
    1917, 348, 50, 7, 2,
];

fn rows(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

fn central_game(text: &str) -> Pegs {
    Pegs::new(&Board::from_rows(&rows(text)).unwrap(), (3, 3)).unwrap().jumps_only()
}

#[test]
fn the_classic_boards() {
    let cases = [
        ("...... ...... ...... ...... ...... ...PPP", (5, 5), 5, 4),
        ("P...PP ..P... ...... ...... ...... ......", (5, 5), 12, 9),
        ("...... ...... ...... ...... ...... .PP.P.", (5, 5), 12, 2),
        ("...... .P..P. .P.P.. P.P.P. .P.P.. ......", (5, 5), 12, 11),
        (".....P ...... P..... ...... ...... P.....", (5, 5), 12, 12),
        ("P..... ...... ...... ...... ...... ......", (4, 4), 7, -1),
        ("P..... ...... ...... ...... ...... ......", (4, 4), 8, 8),
        ("P..... ...... ...... ...... ...... ......", (0, 0), 0, 0),
        ("P..... ...... ...... ...... ...... ......", (5, 5), u64::MAX, 10),
        ("PPPPPP PPPPPP PPPPPP PPPPPP PPPPPP PPPPPP", (0, 0), u64::MAX, -1),
    ];
    for (board, goal, limit, answer) in cases {
        assert_eq!(fewest_moves(&rows(board), goal, limit), Ok(answer), "{board}");
    }
}

#[test]
fn bad_boards_say_where() {
    let error = |board: &str, goal| fewest_moves(&rows(board), goal, 5).unwrap_err();
    assert_eq!(error("P. ... ...", (0, 0)), PegsError::RaggedRow { row: 0, found: 2, expected: 3 });
    assert_eq!(
        error("P.. .é.", (0, 0)),
        PegsError::UnknownSymbol { row: 1, column: 1, found: 'é' }
    );
    assert_eq!(error(".. ..", (0, 0)), PegsError::NoPeg);
    assert_eq!(error("", (0, 0)), PegsError::NoPeg);
    let too_many = format!("##{:.<65}#", "P");
    assert_eq!(error(&too_many, (0, 0)), PegsError::TooLarge { width: 65, height: 1 });
    let too_wide = format!("{:#<257}", "P.");
    assert_eq!(error(&too_wide, (0, 0)), PegsError::TooMuchPadding { width: 257, height: 1 });
    for (row, column) in [(0, 1), (2, 0), (0, 2), (usize::MAX, 0)] {
        assert_eq!(error("P# ..", (row, column)), PegsError::GoalOffBoard { row, column });
    }
}

type Cell = (usize, usize);

/// A board of any shape, often symmetric, with a goal on it.
fn random_puzzle(random: &mut fastrand::Rng, max_side: usize, max_pegs: usize) -> (Board, Cell) {
    let (width, height) = (random.usize(1..=max_side), random.usize(1..=max_side));
    let mut cells = vec![vec!['.'; width]; height];
    let (walls, pegs) = (random.usize(..3) * random.usize(..3), random.usize(1..=max_pegs));
    let mut place = |symbol| {
        let (row, column) = (random.usize(..height), random.usize(..width));
        cells[row][column] = symbol;
        (row, column)
    };
    (0..walls).for_each(|_| _ = place('#'));
    let goal = place('.');
    (0..pegs).for_each(|_| _ = place('P'));
    (Board::from_rows(&cells.iter().map(String::from_iter).collect::<Vec<_>>()).unwrap(), goal)
}

/// A board that does not fit 8×8, often symmetric, with a goal on it.
fn large_puzzle(random: &mut fastrand::Rng, max_pegs: usize) -> (Board, Cell) {
    let long = random.usize(9..=20);
    let short = if random.bool() { random.usize(1..=64 / long) } else { long.min(11) };
    let (width, height) = if random.bool() { (long, short) } else { (short, long) };
    let mut cells = vec![vec!['.'; width]; height];
    let holes = |cells: &[Vec<char>]| {
        let all = (0..height).flat_map(|row| (0..width).map(move |column| (row, column)));
        Vec::from_iter(all.filter(|&(row, column)| cells[row][column] != '#'))
    };
    while let all = holes(&cells)
        && all.len() > 64
    {
        let (row, column) = random.choice(all).unwrap();
        cells[row][column] = '#';
        cells[height - 1 - row][width - 1 - column] = '#';
    }
    let all = holes(&cells);
    let pegs = random.usize(1..=max_pegs);
    for (row, column) in random.choose_multiple(all.clone(), pegs) {
        cells[row][column] = 'P';
    }
    let rows = Vec::from_iter(cells.iter().map(String::from_iter));
    (Board::from_rows(&rows).unwrap(), random.choice(all).unwrap())
}

fn pegs_of(board: &Board) -> BTreeSet<Cell> {
    let cells = (0..board.height()).flat_map(|row| (0..board.width()).map(move |at| (row, at)));
    cells.filter(|&cell| board.has_peg(cell)).collect()
}

/// The rules and the documented order, without bitboards.
fn plain_moves(board: &Board) -> Vec<(Cell, Cell, BTreeSet<Cell>)> {
    let mut moves = Vec::new();
    for length in [2, 1] {
        for (down, right) in [(-1, 0), (0, -1), (0, 1), (1, 0)] {
            for from in pegs_of(board) {
                let along = |by: isize| {
                    (from.0.wrapping_add_signed(down * by), from.1.wrapping_add_signed(right * by))
                };
                let (over, to) = (along(length - 1), along(length));
                if board.has_peg(over) && board.has_cell(to) && !board.has_peg(to) {
                    let kept = pegs_of(board).into_iter().filter(|&peg| peg != from && peg != over);
                    moves.push((from, to, kept.chain([to]).collect()));
                }
            }
        }
    }
    moves
}

#[test]
fn moves_follow_the_rules_in_the_documented_order() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..3000 {
        let (board, goal) = if round < 2000 {
            random_puzzle(&mut random, 8, 50)
        } else {
            large_puzzle(&mut random, 60)
        };
        let pegs = Pegs::new(&board, goal).unwrap();
        let moves = pegs
            .successors(&pegs.start())
            .map(|(mv, next)| (mv.from(), mv.to(), pegs_of(&pegs.board(&next))));
        assert_eq!(moves.collect::<Vec<_>>(), plain_moves(&board), "\n{board}");
    }
}

#[test]
fn bounds_and_symmetries_hold_on_any_shape_under_either_rule() {
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..360 {
        let (max_side, max_pegs) = [(8, 2), (6, 3), (4, 6), (3, 9)][round % 4];
        let (board, goal) = match round {
            ..300 => random_puzzle(&mut random, max_side, max_pegs),
            _ => large_puzzle(&mut random, 2),
        };
        let with_steps =
            if round % 3 == 0 { Pegs::anywhere(&board) } else { Pegs::new(&board, goal).unwrap() };
        for plain in [with_steps.clone().jumps_only(), with_steps] {
            let mirrored = plain.clone().with_symmetry();
            let checked = fewest::check(&mirrored);
            assert!(checked.passed() && checked.is_complete(), "{checked}\n{board} {goal:?}");
            assert_eq!(
                agreed(&Search::new(&mirrored), &mirrored),
                agreed(&Search::new(&plain), &plain)
            );
        }
    }
}

#[test]
fn one_peg_anywhere_is_as_near_as_the_nearest_cell() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..200 {
        let (board, _) = random_puzzle(&mut random, 4, 7);
        for rule in [|pegs| pegs, Pegs::jumps_only] {
            let fewest = |pegs, kind| Some(Search::new(&rule(pegs)).run(kind).solution()?.cost());
            let to_cells = (0..16).filter_map(|cell| Pegs::new(&board, (cell / 4, cell % 4)).ok());
            let nearest = to_cells.filter_map(|pegs| fewest(pegs, StrategyKind::Bfs)).min();
            assert_eq!(fewest(Pegs::anywhere(&board), StrategyKind::IdaStar), nearest, "{board}");
        }
    }
}

#[test]
fn padding_moves_the_coordinates_and_nothing_else() {
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..120 {
        let (board, goal) = random_puzzle(&mut random, 8, 3);
        let most = if round == 0 { 248..=248 } else { 0..=12 };
        let (top, left) = (random.usize(most.clone()), random.usize(most));
        let pad = |board: &Board| {
            let text = board.to_string();
            let rows = std::iter::repeat_n("", top).chain(text.lines()).chain([""; 8]);
            let padded = rows.take(top + 8).map(|row| format!("{}{row:#<8}", "#".repeat(left)));
            Vec::from_iter(padded).join("\n")
        };
        let shift = |(row, column): Cell| (row + top, column + left);
        let plain = Pegs::new(&board, goal).unwrap();
        let padded = Pegs::new(&pad(&board).parse().unwrap(), shift(goal)).unwrap().with_symmetry();
        let steps = |pegs: &Pegs| {
            let solution = Search::new(pegs).run(IdaStar).into_solution()?;
            let steps = solution.moves().iter().zip(&solution.states()[1..]);
            Some(Vec::from_iter(steps.map(|(mv, to)| (mv.from(), mv.to(), pegs.board(to)))))
        };
        let (expected, found) = (steps(&plain), steps(&padded));
        let moves = expected.as_ref().map_or(-1, |steps| steps.len() as i64);
        assert_eq!(fewest_moves(&rows(&pad(&board)), shift(goal), 99), Ok(moves));
        let expected = expected.iter().flatten().map(|(a, b, to)| (shift(*a), shift(*b), pad(to)));
        let found = found.iter().flatten().map(|(a, b, to)| (*a, *b, to.to_string()));
        assert_eq!(Vec::from_iter(found), Vec::from_iter(expected));
    }
}

#[test]
fn the_guess_leads_to_a_way_to_clear_the_european_board() {
    let board = FRENCH.replace('.', "P").replacen('P', ".", 1).parse().unwrap();
    for pegs in [Pegs::new(&board, (6, 4)).unwrap(), Pegs::anywhere(&board)].map(Pegs::jumps_only) {
        let search = Search::new(&pegs).any_optimal().budget(Budget::new().nodes(50_000));
        let solution = search.run(Anytime).into_solution().unwrap();
        assert_eq!(solution.cost(), 35);
        assert_eq!(fewest::replay(&pegs, pegs.start(), solution.moves()), Ok(solution));
    }
}

#[test]
fn boards_of_nine_by_nine_are_cleared() {
    let wiegleb =
        "###PPP### ###PPP### ###PPP### PPPPPPPPP PPPP.PPPP PPPPPPPPP ###PPP### ###PPP### ###PPP###";
    let diamond =
        "####P#### ###.PP### ##PPPPP## #PPPPPPP# PPPPPPPPP #PPPPPPP# ##PPPPP## ###PPP### ####P####";
    for (text, jumps) in [(wiegleb, 43), (diamond, 39)] {
        let board: Board = text.parse().unwrap();
        let drawn = Vec::from_iter(rows(text).iter().map(|row| row.replace('#', " "))).join("\n");
        assert_eq!(drawn.parse(), Ok(board));
        let pegs = Pegs::anywhere(&board).jumps_only().with_symmetry();
        let search = Search::new(&pegs).any_optimal().budget(Budget::new().nodes(5_000_000));
        let solution = search.run(Anytime).into_solution().unwrap();
        assert_eq!(solution.cost(), jumps);
        assert_eq!(fewest::replay(&pegs, pegs.start(), solution.moves()), Ok(solution));
    }
    let central = Pegs::new(&wiegleb.parse().unwrap(), (4, 4)).unwrap().jumps_only();
    assert_eq!(Search::new(&central).max_cost(2).census().layers(), [1, 4, 16]);
    assert_eq!(Search::new(&central.with_symmetry()).max_cost(2).census().layers(), [1, 1, 3]);
    assert_eq!(fewest_moves(&["PP........."], (0, 10), 99), Ok(9));
}

#[test]
fn fewest_moves_agrees_with_a_blind_search() {
    let mut random = fastrand::Rng::with_seed(8);
    for round in 0..1500 {
        let (max_side, max_pegs) = [(8, 3), (5, 5), (4, 14)][round % 3];
        let (board, goal) = random_puzzle(&mut random, max_side, max_pegs);
        let report = Search::new(&Pegs::new(&board, goal).unwrap()).run(fewest::Bfs);
        let fewest = report.solution().map(|solution| solution.cost());
        for limit in [u64::MAX, fewest.unwrap_or(9), fewest.unwrap_or(0).saturating_sub(1)] {
            let expected = fewest.filter(|&moves| moves <= limit).map_or(-1, |moves| moves as i64);
            assert_eq!(
                fewest_moves(&rows(&board.to_string()), goal, limit),
                Ok(expected),
                "{board}"
            );
        }
    }
}

#[test]
fn the_english_central_game_takes_31_jumps() {
    let solve = |pegs: &Pegs| Search::new(pegs).budget(Budget::new().nodes(3_000_000)).run(IdaStar);
    let solution = solve(&central_game(ENGLISH)).into_solution().unwrap();
    assert_eq!(solution.cost(), 31);
    assert_eq!(solve(&central_game(ENGLISH).with_symmetry()).solution(), Some(&solution));
}

#[test]
fn the_french_central_game_is_unsolvable_without_a_search() {
    for pegs in [central_game(FRENCH), Pegs::anywhere(&FRENCH.parse().unwrap()).jumps_only()] {
        let report = fewest::solve(&pegs);
        assert!(report.is_unsolvable() && report.stats().expanded == 0);
    }
}

#[test]
fn the_english_census_begins_as_published() {
    let english = central_game(ENGLISH);
    // OEIS A335656, which counts mirror images apart.
    let a335656 = [1, 4, 12, 60, 296, 1338, 5648, 21842, 77559, 249690];
    assert_eq!(Search::new(&english).max_cost(9).census().layers(), a335656);
    assert_eq!(
        Search::new(&english.with_symmetry()).max_cost(11).census().layers(),
        &A112737[..12]
    );
}

#[test]
#[ignore = "takes seconds and hundreds of megabytes"]
fn the_whole_english_census() {
    let english = central_game(ENGLISH).with_symmetry();
    let census = Search::new(&english).budget(Budget::new().memory(512 << 20)).census();
    assert_eq!((census.layers(), census.state_count()), (&A112737[..], 23_475_688));
    assert!(census.is_complete());
}

#[test]
#[ignore = "takes many seconds and a gigabyte"]
fn the_english_solutions_counted() {
    let english = central_game(ENGLISH).with_symmetry();
    assert_eq!(
        Search::new(&english).optimal_solutions().unwrap().count(),
        Ok(40_861_647_040_079_968)
    );
}

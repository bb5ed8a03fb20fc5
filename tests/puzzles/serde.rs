//! What the `serde` feature writes, and that saved moves come back only if they are sound.

use std::fmt::Debug;

use fewest::puzzles::jump::JumpLine;
use fewest::puzzles::{pegs, tiles};
use fewest::{Anytime, Bfs, Budget, Puzzle, ReplayError, Search, replay};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json};

fn two_pegs() -> pegs::Pegs {
    pegs::Pegs::new(&pegs::Board::from_rows(&["...", "PP."]).unwrap(), (1, 2)).unwrap()
}

fn assert_saves_as<P>(puzzle: &P, expected: Value)
where
    P: Puzzle<State: Serialize + Debug, Move: Serialize + DeserializeOwned + PartialEq + Debug>,
{
    let solution = fewest::solve(puzzle).into_solution().unwrap();
    assert_eq!(json!(solution), expected);
    let moves: Vec<P::Move> = from_value(expected["moves"].clone()).unwrap();
    assert_eq!(replay(puzzle, puzzle.start(), &moves), Ok(solution));
}

#[test]
fn solutions_are_saved_and_their_moves_replayed() {
    assert_saves_as(
        &JumpLine::new([2, 2, 1, 0]),
        json!({"moves": ["right", "right"], "states": [0, 2, 3], "cost": 2}),
    );
    let board = tiles::Board::new(2, 2, [1, 0, 3, 2]).unwrap();
    let slide = json!({"moves": ["down"], "states": [[1, 0, 3, 2], [1, 2, 3, 0]], "cost": 1});
    assert_saves_as(&tiles::Tiles::new(&board, &board.blank_last()).unwrap(), slide.clone());
    assert_saves_as(&tiles::Tiles::huge(&board, &board.blank_last()).unwrap(), slide);
    let (jump, states) =
        (json!({"from": [1, 0], "to": [1, 2]}), json!([[[1, 0], [1, 1]], [[1, 2]]]));
    assert_saves_as(&two_pegs(), json!({"moves": [jump], "states": states, "cost": 1}));
}

#[test]
fn moves_on_a_padded_peg_board_are_saved_as_it_counts_them() {
    let board: pegs::Board = "############ #########PP.".parse().unwrap();
    assert_eq!(board.corner(), (0, 4));
    let (jump, states) =
        (json!({"from": [1, 9], "to": [1, 11]}), json!([[[1, 5], [1, 6]], [[1, 7]]]));
    let saved = json!({"moves": [jump], "states": states, "cost": 1});
    assert_saves_as(&pegs::Pegs::anywhere(&board), saved);
}

#[test]
fn a_forged_peg_move_is_refused() {
    let puzzle = two_pegs();
    let places = || (0..8).chain([255, 256, 257, usize::MAX]);
    let cells = || places().flat_map(|row| places().map(move |column| (row, column)));
    let (mut read, mut legal) = (0, 0);
    for (from, to) in cells().flat_map(|from| cells().map(move |to| (from, to))) {
        let Ok(mv) = from_value::<pegs::Move>(json!({"from": from, "to": to})) else { continue };
        assert_eq!((mv.from(), mv.to()), (from, to));
        read += 1;
        let illegal = Err(ReplayError::IllegalMove { index: 0 });
        legal += usize::from(replay(&puzzle, puzzle.start(), &[mv]) != illegal);
    }
    // Each of 9 rows and 9 columns has 7 steps and 6 jumps in each direction.
    assert_eq!((read, legal), (18 * 2 * (7 + 6), 4));
}

#[test]
fn every_outcome_has_a_name() {
    let line = JumpLine::new([1, 1, 0]);
    let outcome = |search: Search<JumpLine>| json!(search.run(Bfs).outcome());
    assert_eq!(outcome(Search::new(&line))["solved"]["cost"], 2);
    assert_eq!(outcome(Search::new(&line).max_cost(0)), "none_within_bound");
    assert_eq!(outcome(Search::new(&JumpLine::new([0, 0]))), "unsolvable");
    assert_eq!(
        outcome(Search::new(&line).budget(Budget::new().nodes(0))),
        json!({"stopped": {"reason": "nodes", "lower_bound": 1}})
    );
}

#[test]
fn reports_and_progress_hold_the_statistics() {
    let board = tiles::Board::new(3, 3, [8, 6, 7, 2, 5, 4, 3, 0, 1]).unwrap();
    let puzzle = tiles::Tiles::new(&board, &board.blank_last()).unwrap();
    let mut stepper = Search::new(&puzzle).stepper(Anytime.first_solution());
    let report = stepper.step(Budget::new()).unwrap();
    let (work, best, bound) = (report.stats(), report.best().unwrap(), report.lower_bound());
    let stats = json!({
        "expanded": work.expanded,
        "generated": work.generated,
        "reopened": work.reopened,
        "passes": work.passes,
        "handed_over": work.handed_over,
        "peak_memory": work.peak_memory,
        "elapsed": {"secs": work.elapsed.as_secs(), "nanos": work.elapsed.subsec_nanos()},
    });
    let outcome = json!({"stopped": {"reason": "good_enough", "lower_bound": bound}});
    assert_eq!(
        json!(report),
        json!({"outcome": outcome, "unproved": best, "lower_bound": bound, "stats": stats})
    );
    assert_eq!(
        json!(stepper.progress()),
        json!({"lower_bound": bound, "best_cost": best.cost(), "stats": stats})
    );
}

//! Depth-first searches of tiles skip redundant runs of moves.

use fewest::puzzles::tiles::{Board, Tiles};
use fewest::{Anytime, IdaStar, Search};
use serde_json::json;

use crate::fewest;

/// The 2nd of Korf's instances (1985).
const BOARD: &str = "13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6";
const SOLVE: &str = "solve tiles - --goal blank-first --heuristic manhattan --threads 1 --json";

#[test]
fn pruning_saves_work_and_keeps_the_solution() {
    let board = Board::parse(BOARD, None).unwrap();
    let tiles = Tiles::new(&board, &board.blank_first()).unwrap();
    let search = Search::new(&tiles);
    let (ida, anytime) = (search.run(IdaStar), search.run(Anytime));
    for (strategy, plain) in [("ida", ida), ("anytime", anytime)] {
        let moves = plain.solution().unwrap().moves().iter().map(ToString::to_string);
        let json = fewest(&format!("{SOLVE} --strategy {strategy}"), BOARD).exits(0).json();
        assert_eq!(json["moves"], json!(Vec::from_iter(moves)));
        let expanded = json["stats"]["expanded"].as_u64().unwrap();
        assert!(expanded < plain.stats().expanded * 9 / 10, "{strategy}: {expanded}");
    }
}

#[test]
fn a_batch_shares_a_rule_among_boards_of_one_size_only() {
    let other_size = "8 7 6 0 4 1 2 5 3";
    let boards = [BOARD, BOARD, other_size].join("\n");
    let lines = fewest(&format!("{SOLVE} --batch"), boards).exits(0).lines();
    let expanded = |line: usize| lines[line]["stats"]["expanded"].as_u64().unwrap();
    assert!(expanded(1) < expanded(0));
    assert_eq!(lines[1]["moves"], lines[0]["moves"]);
    let blind = fewest(&format!("{SOLVE} --strategy bfs"), other_size).exits(0).json();
    assert_eq!(lines[2]["moves"], blind["moves"]);
}

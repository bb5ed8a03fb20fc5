//! Solutions that are not proved shortest.

use fewest::puzzles::tiles::{Board, Tiles};
use fewest::{Puzzle, replay};
use serde_json::json;

use crate::{EIGHT, HOPELESS, Sandbox, fewest};

/// A first solution takes a small fraction of this.
const ANYTIME: &str = "solve tiles - --strategy anytime --timeout 2s";

#[test]
fn a_stopped_search_gives_a_legal_best_solution_in_json() {
    let json = fewest(&format!("{ANYTIME} --json"), HOPELESS).exits(3).json();
    assert_eq!([&json["outcome"], &json["reason"]], ["stopped", "time"]);
    assert_eq!(json!([json["cost"], json["moves"], json["states"]]), json!([null, [], []]));

    let (best, board) = (&json["best"], Board::parse(HOPELESS, None).unwrap());
    let tiles = Tiles::wide(&board, &board.blank_last()).unwrap();
    let mut state = tiles.start();
    let moves = Vec::from_iter(best["moves"].as_array().unwrap().iter().map(|name| {
        let named = tiles.successors(&state).find(|(mv, _)| *name == mv.to_string()).unwrap();
        state = named.1;
        named.0
    }));
    let played = replay(&tiles, tiles.start(), &moves).unwrap();
    let states = played.states().iter().map(|state| json!(tiles.board(state).tiles()));
    assert_eq!(best["states"], json!(Vec::from_iter(states)));
    assert_eq!(best["cost"], played.cost());
    assert!(json["lower_bound"].as_u64().unwrap() < played.cost());
}

#[test]
fn a_proved_or_missing_solution_has_no_best_field() {
    let solved = fewest("solve tiles - --strategy anytime --json", EIGHT).exits(0).json();
    let stopped = fewest("solve tiles - --strategy bfs --max-memory 1MiB --json", HOPELESS);
    assert_eq!((solved.get("best"), stopped.exits(3).json().get("best")), (None, None));
}

#[test]
fn the_best_solution_is_drawn_and_marked() {
    let run = fewest(ANYTIME, HOPELESS).exits(3).prints("100. ").prints("not proved shortest");
    assert_eq!(run.stderr, "");
    let batch = fewest(&format!("{ANYTIME} --batch"), format!("{HOPELESS}\n1 2 0 3")).exits(3);
    let [stopped, solved] = batch.stdout.lines().collect::<Vec<_>>()[..] else { panic!() };
    let (cost, moves) =
        stopped.split_once("shortest, takes ").unwrap().1.split_once(" moves: ").unwrap();
    assert_eq!(cost.parse(), Ok(moves.split(' ').count()));
    assert_eq!(solved, "Solved in 1 move: right");
}

#[test]
fn another_strategy_that_is_stopped_mentions_it_once() {
    let flags = "tiles - --heuristic manhattan --timeout 20ms";
    let run = fewest(&format!("solve {flags} --batch"), format!("{HOPELESS}\n").repeat(3));
    assert_eq!(run.exits(3).stderr.matches("--strategy anytime").count(), 1);
    assert_eq!(fewest(&format!("compare {flags}"), HOPELESS).exits(3).stderr, "");
}

#[test]
fn it_builds_no_tables_unasked_but_uses_those_that_are_cached() {
    let sandbox = Sandbox::new();
    // The 1st of Korf's instances (1985), on which another strategy would turn to tables.
    let board = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3";
    let expanded = |flags: &str| {
        let arguments =
            format!("solve tiles - --goal blank-first --strategy anytime --json {flags}");
        let json = sandbox.run(&arguments, board).exits(0).json();
        assert_eq!(json["cost"], 57);
        json["stats"]["expanded"].as_u64().unwrap()
    };
    let without = expanded("");
    assert!(!sandbox.path("cache").exists());
    assert!(expanded("--heuristic patterns") < without / 10);
    assert!(expanded("") < without / 10);
}

#[test]
#[cfg(unix)]
fn it_has_a_solution_before_it_builds_tables_and_prints_it_on_sigterm() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("board.txt"), HOPELESS).unwrap();
    let mut command = sandbox.command(
        "solve tiles board.txt --strategy anytime --heuristic large-patterns --max-memory 1GiB",
    );
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut note = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut note).unwrap();
    let kill = format!("kill -TERM {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert!(note.contains("building"), "{note}");
    let run = crate::Run::from(child.wait_with_output().unwrap());
    run.exits(3).prints("Stopped (cancelled)").prints("not proved shortest");
}

//! `--count` and `--slack`.

use serde_json::{Value, json};

use crate::{EIGHT, Sandbox, fewest};

const CORNER: &str = "1 2 3\n4 5 6\n0 7 8";

fn costs(answer: &Value) -> Vec<u64> {
    answer["solutions"].as_array().unwrap().iter().map(|it| it["cost"].as_u64().unwrap()).collect()
}

#[test]
fn a_list_is_in_canonical_order_and_says_whether_it_is_complete() {
    let solve = |flags: &str| fewest(&format!("solve jump 1 2 4 1 1 1 7 {flags}"), "").exits(0);
    let (best, next) = (["right", "right", "left", "right"], ["right"; 5]);
    let both = solve("--slack 9 --json").json();
    assert_eq!(both["solutions"], json!([{"cost": 4, "moves": best}, {"cost": 5, "moves": next}]));
    assert_eq!((&both["complete"], &both["moves"]), (&json!(true), &json!(best)));
    for (flags, listed, is_complete) in [
        ("--count all", 1, true),
        ("--count 1 --slack 1", 1, false),
        ("--count 2 --slack 1", 2, true),
        ("--slack 1 --limit 4", 1, true),
    ] {
        let answer = solve(&format!("{flags} --json")).json();
        assert_eq!((costs(&answer).len(), &answer["complete"]), (listed, &json!(is_complete)));
        assert_eq!(answer["outcome"], "solved");
    }
    solve("--slack 1")
        .prints("right  (5 moves)\nListed 2 solutions of 4 to 5 moves; there are no more.");
    solve("--slack 1 --count 1").prints("Listed 1 solution of 4 moves; there are more.");
}

#[test]
fn tiles_and_pegs_list_what_the_library_ranks() {
    use fewest::puzzles::{pegs, tiles};
    fn ranked<P: fewest::Puzzle<Move: ToString>>(puzzle: &P, most: u64) -> Value {
        let solutions = fewest::Search::new(puzzle).max_cost(most).solutions().map(|solution| {
            let moves = Vec::from_iter(solution.moves().iter().map(ToString::to_string));
            json!({"cost": solution.cost(), "moves": moves})
        });
        solutions.collect()
    }
    let board: tiles::Board = EIGHT.parse().unwrap();
    let expected = ranked(&tiles::Tiles::new(&board, &board.blank_last()).unwrap(), 20);
    assert!(expected.as_array().unwrap().len() > 5);
    for strategy in ["ida", "bfs", "anytime", "textbook-astar"] {
        let run = fewest(&format!("solve tiles - --slack 6 --strategy {strategy} --json"), EIGHT);
        assert_eq!(run.exits(0).json()["solutions"], expected);
    }
    let rows = "P..\n.P.\n..P";
    let expected = ranked(&pegs::Pegs::anywhere(&rows.parse().unwrap()), 5);
    assert_eq!(fewest("solve pegs - --slack 2 --json", rows).json()["solutions"], expected);
}

#[test]
fn no_solution_is_a_complete_list_and_a_stopped_one_keeps_what_it_has() {
    let none = fewest("solve jump 1 0 1 --count all --json", "").exits(1).json();
    assert_eq!((costs(&none), &none["complete"]), (vec![], &json!(true)));
    fewest("solve jump 1 0 1 --count all", "").exits(1).prints("Unsolvable");

    let cut = fewest("solve tiles - --slack 200 --timeout 300ms --json", CORNER).exits(3).json();
    assert_eq!(
        (costs(&cut)[0], &cut["complete"], &cut["reason"]),
        (2, &json!(false), &json!("time"))
    );
}

#[test]
fn a_batch_has_a_list_for_each_puzzle() {
    let lines = "1 2 4 1 1 1 7\n1 0 1\n1 5";
    let answers = fewest("solve jump --file - --batch --slack 1 --json", lines).exits(1).lines();
    assert_eq!(Vec::from_iter(answers.iter().map(costs)), [vec![4, 5], vec![], vec![1]]);
    fewest("solve jump --file - --batch --count 1 --threads 2", lines)
        .prints("\n\nPuzzle 3\nright  (1 move)\nListed 1 solution");
}

#[test]
fn what_cannot_be_listed_is_refused() {
    for (flags, words) in [
        ("--count 0", "a number from 1 up"),
        ("--count some", "expected all"),
        ("--slack -1", "--slack"),
        ("--count 2 --strategy backtrack", "proves nothing shortest"),
        ("--slack 1 --trace -", "--slack cannot be used with --trace"),
    ] {
        fewest(&format!("solve jump 1 1 {flags}"), "").exits(2).remarks(words);
    }
}

#[cfg(unix)]
#[test]
fn an_endless_list_is_printed_as_it_is_found_and_ends_with_its_reader() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("board"), CORNER).unwrap();
    let run = sandbox.run_after("true", "solve tiles board --slack 200 | head -n 1");
    assert_eq!((&*run.stdout, &*run.stderr), ("right right  (2 moves)\n", ""));
}

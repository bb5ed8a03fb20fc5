//! Puzzles from definition files.

use serde_json::json;

use crate::{Run, Sandbox};

/// Five tokens on a ring that turns, of which two can be swapped. All 120 orders can be reached.
const RING: &str = "Set TOKEN 5 1\nSolved\nEnd\n\
                    Move R\nTOKEN\n2 3 4 5 1\nEnd\n\
                    Move S\nTOKEN\n2 1 3 4 5\nEnd\n";

fn on_ring(task: &str, flags: &str, stdin: &str) -> Run {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("ring.tws"), RING).unwrap();
    sandbox.run(&format!("{task} twisty ring.tws {flags}"), stdin)
}

#[test]
fn one_scramble_is_undone_by_any_strategy() {
    for flags in ["", "--threads 1", "--strategy anytime", "--strategy bidirectional"] {
        let run = on_ring("solve", &format!("R S R R S S {flags}"), "");
        run.exits(0).prints("R2' S R'\nSolved in 3 moves.");
    }
    on_ring("solve", "R S R2 --limit 2", "").exits(1).prints("No solution within 2 moves");
    on_ring("compare", "R S R2", "").exits(0).prints("strategies agree");
}

#[test]
fn each_line_of_scrambles_gives_a_line() {
    let scrambles = "R\r\n\r\n# a comment\r\nS R’\r\nS S\r\n";
    let lines = on_ring("solve", "--scrambles - --json", scrambles).exits(0).lines();
    let found = lines.iter().map(|line| json!([line["outcome"], line["cost"], line["moves"]]));
    let expected = json!([["solved", 1, ["R'"]], ["solved", 2, ["R", "S"]], ["solved", 0, []]]);
    assert_eq!(json!(Vec::from_iter(found)), expected);
    assert_eq!(lines[0]["states"], json!(["TOKEN 2 3 4 5 1", "TOKEN 1 2 3 4 5"]));
    on_ring("solve", "--scrambles -", "S R'").prints("Solved in 2 moves: R S\n");
}

#[test]
fn a_subset_of_moves_has_a_smaller_space() {
    assert_eq!(on_ring("explore", "--json", "").json()["states"], 120);
    assert_eq!(on_ring("explore", "--moves R --json", "").json()["states"], 5);
    on_ring("solve", "S --moves R", "").exits(1).prints("Unsolvable");
}

#[test]
fn bad_input_names_its_place() {
    for (flags, text, words) in [
        ("", "", "expected a scramble"),
        ("R X", "", "the scramble: found \"X\""),
        ("ring.tws", "", "--scrambles reads a file"),
        ("R --moves Q", "", "--moves: found \"Q\""),
        ("--scrambles -", "R\nS T", "standard input, line 2, column 3"),
        ("--scrambles -", "", "holds no puzzle"),
        ("R --trace ring.tws", "", "which is an input"),
    ] {
        assert_eq!(on_ring("solve", flags, text).exits(2).remarks(words).stdout, "");
    }
    crate::fewest("solve twisty - R", RING.replace("2 1 3", "2 2 3")).exits(2).remarks("line 10");
}

#[test]
fn only_a_twisty_puzzle_has_a_perimeter() {
    on_ring("compare", "R S", "").exits(0).prints("perimeter");
    on_ring("solve", "R S --strategy perimeter --trace -", "").exits(2).remarks("cannot be used");
    on_ring("solve", "R S --trace -", "").exits(0).prints("expand");
    for task in ["solve --strategy perimeter", "compare --strategies bfs,perimeter"] {
        crate::fewest(&format!("{task} jump 1 1"), "").exits(2).remarks("needs the definition");
    }
}

#[test]
fn only_a_costly_table_is_cached() {
    /// It flips every edge, and takes 20 moves (Reid 1995).
    const SUPERFLIP: &str = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2";
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("cube.tws"), include_str!("../fixtures/cube.tws")).unwrap();
    let solve = |scramble, time| {
        sandbox.run(
            &format!("solve twisty cube.tws {scramble} --timeout {time} --max-memory 16MiB"),
            "",
        )
    };
    solve("R U", "1m").exits(0);
    assert!(!sandbox.path("cache").exists());
    solve(SUPERFLIP, "2s").exits(3).remarks("for the next run");
    let table = std::fs::read_dir(sandbox.path("cache")).unwrap().next().unwrap().unwrap().path();
    let size = table.metadata().unwrap().len();
    let is_stored_again = solve(SUPERFLIP, "2s").exits(3).stderr.contains("for the next run");
    assert_eq!(is_stored_again, table.metadata().unwrap().len() > size, "only if it has grown");
    solve("R U F D L B2", "1m").exits(0).prints("B2 L' D' F' U' R'");

    let mut bytes = std::fs::read(&table).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    std::fs::write(table, bytes).unwrap();
    solve(SUPERFLIP, "1s").exits(3).remarks("damaged; rebuilding it");
}

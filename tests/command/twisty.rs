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

fn on_cube(task: &str, flags: &str, stdin: &str) -> Run {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("cube.tws"), include_str!("../fixtures/cube.tws")).unwrap();
    sandbox.run(&format!("{task} twisty cube.tws {flags}"), stdin)
}

/// The layers are sequences A079761 and A079762 of the OEIS.
#[test]
fn the_pocket_cube_is_counted_in_little_memory_in_either_metric() {
    let layers = |flags: &str| {
        let flags = format!("--omit EDGE --moves U,R,F --max-memory 8MiB --json {flags}");
        on_cube("explore", &flags, "").exits(0).json()["layers"].clone()
    };
    let half = [1, 9, 54, 321, 1847, 9992, 50_136, 227_536, 870_072, 1_887_748, 623_800, 2644];
    assert_eq!(layers("--threads 1"), json!(half));
    assert_eq!(layers("R U --limit 3"), json!(half[..4]));
    let quarter = layers("--quarter-turns --threads 2");
    assert_eq!((&quarter[14], &quarter[15]), (&json!(276), &json!(null)));
}

#[test]
fn a_file_of_ksolve_sets_the_terms_of_each_scramble_and_its_name_is_shown() {
    let block = |name: &str| format!("ScrambleAlg {name}\nR2 S\nEnd\n");
    let (plain, quarter, listed) = (block("<\"plain\">"), block("quarter"), block("listed"));
    let file = format!("{plain}QTM\n{quarter}HTM\nSlack 2\n{listed}MaxDepth 1\nR2 S");
    let lines = on_ring("solve", "--scrambles - --json", &file).exits(1).lines();
    let found = lines.iter().map(|it| json!([it["name"], it["cost"], it["complete"]]));
    let expected = json!([
        ["<\"plain\">", 2, null],
        ["quarter", 3, null],
        ["listed", 2, true],
        [null, null, true]
    ]);
    assert_eq!(json!(Vec::from_iter(found)), expected);
    assert_eq!(lines[2]["solutions"][0], json!({"cost": 2, "moves": ["S", "R2'"]}));
    on_ring("solve", "--scrambles -", &file)
        .prints("quarter: Solved in 3 moves: S R' R'\n\nPuzzle 3: listed\nS R2'  (2 moves)\n")
        .prints("No solution within 1 move");

    let overruled =
        on_ring("solve", "--scrambles - --quarter-turns --slack 0 --json", &file).lines();
    assert_eq!(overruled[2]["solutions"], json!([{"cost": 3, "moves": ["S", "R'", "R'"]}]));
    on_ring("explore", "--scrambles -", &plain).prints("Puzzle 1: <\"plain\">\n");
    assert_eq!(on_ring("compare", "--scrambles - --json", &listed).json()["name"], "listed");
    on_ring("solve", "--scrambles - --strategy ida", &file).exits(2).remarks("the file's Slack");
}

#[test]
fn a_stopped_search_gets_advice_that_suits_it() {
    let hard = "R U F D L B R U F D L B R U F D L B --timeout 50ms";
    assert!(!on_cube("solve", hard, "").exits(3).remarks("--omit").stderr.contains("anytime"));
    on_cube("solve", &format!("{hard} --strategy ida"), "")
        .exits(3)
        .remarks("--strategy perimeter");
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
        ("R --omit EDGE", "", "--omit: found \"EDGE\", expected a set of this puzzle (TOKEN)"),
        ("R --count 2 --strategy bfs", "", "only perimeter lists"),
        ("R --trace ring.tws", "", "which is an input"),
    ] {
        assert_eq!(on_ring("solve", flags, text).exits(2).remarks(words).stdout, "");
    }
    on_ring("explore", "--symmetry", "").exits(2).remarks("--symmetry is not supported");
    on_cube("solve", "R --moves U,R2 --quarter-turns", "")
        .exits(2)
        .remarks("--moves leaves one out");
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

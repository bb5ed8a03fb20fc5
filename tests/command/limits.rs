//! Under limits that the system sets.

use crate::{Run, Sandbox};

fn fewest_after(setup: &str, arguments: &str, input: String) -> Run {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("input"), input).unwrap();
    sandbox.run_after(setup, arguments)
}

#[test]
fn a_long_solution_needs_no_memory_to_print() {
    // One arena, so that the limit is not spent on space that the allocator only reserves.
    let setup = "export MALLOC_ARENA_MAX=1; ulimit -v 80000";
    let run = |arguments| fewest_after(setup, arguments, "1 ".repeat(1_000_000)).exits(0);
    run("solve jump --file input").prints("index 999999\n\nSolved in 999,999 moves.");
    run("solve jump --file input --json").prints(",999998,999999],");
    run("explore jump --file input").prints("1,000,000 states in all");
}

#[test]
fn a_batch_makes_do_with_the_threads_that_it_gets() {
    // No system grants a stack of a petabyte.
    for setup in ["ulimit -v 200000", "export RUST_MIN_STACK=1000000000000000"] {
        let arguments = "solve tiles input --batch --threads 128 --heuristic manhattan";
        let run = fewest_after(setup, arguments, "1 2 0 3\n1 2 3 0\n".repeat(200)).exits(0);
        assert_eq!(run.stdout, "Solved in 1 move: right\nSolved in 0 moves\n".repeat(200));
    }
}

#[test]
fn a_deep_search_stops_when_the_system_refuses_memory() {
    let setup = "export MALLOC_ARENA_MAX=1; ulimit -v 150000";
    for strategy in ["dfs", "ida"] {
        let arguments = format!("solve jump --file input --strategy {strategy} --max-memory 8GiB");
        fewest_after(setup, &arguments, "1 ".repeat(3_000_000)).exits(3).prints("out of memory");
    }
}

#[test]
fn tables_that_the_system_has_no_room_to_build_are_done_without() {
    let tiles =
        Vec::from_iter([34, 35].into_iter().chain((0..34).rev()).map(|tile| tile.to_string()));
    let arguments = "solve tiles input --heuristic patterns --timeout 500ms";
    let run = fewest_after("ulimit -v 26000", arguments, tiles.join(" "));
    run.exits(3).remarks("out of memory; using the Manhattan distance");
    let small = fewest_after(
        "ulimit -v 26000",
        "solve tiles input --heuristic patterns",
        "1 2 3 4 5 6 7 0 8".into(),
    );
    assert_eq!(small.exits(0).stderr, "");
}

#[test]
fn a_large_file_is_read_or_refused_in_little_memory() {
    const MIB: usize = 1 << 20;
    let setup = "export MALLOC_ARENA_MAX=1; ulimit -v 60000";
    for (puzzle, text, words) in [
        ("jump --file input", "1 ".repeat(6 * MIB), "memory"),
        ("jump --file input", "[".repeat(8 * MIB), "line 1"),
        ("tiles input --batch", "1 ".repeat(2 * MIB), "line 1"),
        ("tiles input --batch", "1 2 3 0\n".repeat(400_000) + "?", "line 400001"),
    ] {
        fewest_after(setup, &format!("solve {puzzle}"), text).exits(2).remarks(words);
    }
}

#[test]
fn unsupported_says_what_is_lacking() {
    let setup = "export MALLOC_ARENA_MAX=1; ulimit -v 80000";
    for task in ["solve --strategy", "compare --strategies"] {
        let arguments = format!("{task} bidirectional jump --file input");
        let run = fewest_after(setup, &arguments, "1 ".repeat(3_000_000)).exits(3);
        run.prints("unsupported").remarks("needs the moves into each state");
    }
}

#[test]
fn a_search_of_many_small_allocations_stops_before_the_system_refuses_one() {
    // The positions of this ring are too long to be kept off the heap.
    let ring = |first: &str| {
        format!("A\n{first} {}", Vec::from_iter((4..=40).map(|n| n.to_string())).join(" "))
    };
    let turn = Vec::from_iter((1..=40).map(|n| (n % 40 + 1).to_string())).join(" ");
    let definition =
        format!("Set A 40 1\nSolved\nEnd\nMove S\n{}\nEnd\nMove R\nA\n{turn}\nEnd", ring("2 1 3"));
    let scramble = String::from_iter((1..20).map(|turns| format!("S R{} ", 2 + turns % 7)));
    for strategy in ["bfs", "astar", "textbook-bfs", "textbook-astar"] {
        let arguments =
            format!("solve twisty input {scramble} --strategy {strategy} --max-memory 8GiB");
        fewest_after("ulimit -v 80000", &arguments, definition.clone())
            .exits(3)
            .prints("out of memory");
    }
}

#[test]
fn a_large_file_of_scrambles_is_read_in_little_memory() {
    let cube = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/cube.tws");
    let arguments = format!("solve twisty '{cube}' --scrambles input");
    for (text, words) in
        [("R\n".repeat(1_000_000), "line 1000001"), ("R ".repeat(3_000_000), "column 6000001")]
    {
        fewest_after("ulimit -v 60000", &arguments, text + "?").exits(2).remarks(words);
    }
}

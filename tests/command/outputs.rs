//! Files that options name for output.

use std::fs;

use crate::Sandbox;

const BOARD: &str = "1 2 0 3";
const WRITERS: &[&str] =
    &["explore --dot", "solve --dot", "solve --trace", "compare --csv", "compare --plot"];

/// Runs `writer`, which is a task and an option, with `output` for the option's file.
fn arguments(writer: &str, output: &str, puzzle: &str) -> String {
    format!("{writer} {output} tiles {puzzle}")
}

#[test]
#[cfg(unix)]
fn no_output_lands_on_an_input() {
    let sandbox = Sandbox::new();
    let input = sandbox.path("input");
    fs::write(&input, BOARD).unwrap();
    fs::write(sandbox.path("other"), BOARD).unwrap();
    fs::hard_link(&input, sandbox.path("hard")).unwrap();
    std::os::unix::fs::symlink(&input, sandbox.path("soft")).unwrap();
    for writer in WRITERS {
        for output in ["./input", "hard", "soft"] {
            for puzzle in ["input", "other --goal input", "- < input"] {
                let run = sandbox.run_after(":", &arguments(writer, output, puzzle));
                run.exits(2).remarks("which is an input");
                assert_eq!(fs::read_to_string(&input).unwrap(), BOARD);
            }
        }
    }
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_any_search() {
    let sandbox = Sandbox::new();
    for writer in WRITERS {
        for output in ["missing/file", "."] {
            let run = sandbox.run(&arguments(writer, output, "-"), BOARD);
            assert_eq!(run.exits(2).remarks("cannot write").stdout, "");
        }
    }
}

#[test]
fn bad_input_leaves_the_outputs_as_they_were() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("old"), "results").unwrap();
    for writer in WRITERS {
        for output in ["old", "new"] {
            sandbox.run(&arguments(writer, output, "-"), "1 2 ? 3").exits(2).remarks("column 5");
        }
    }
    assert_eq!(fs::read_to_string(sandbox.path("old")).unwrap(), "results");
    assert!(!sandbox.path("new").exists());
}

//! `JumpGame`, which is also the `jump` example. `.ci/run` runs the other examples.

use std::process::Command;

const SOLVED: &str = "The solution is: {0, 1, 3, 2, 6}\n";

/// Its standard output and standard error, having checked its exit status.
#[track_caller]
fn jump_game(arguments: &[&str], status: i32) -> [String; 2] {
    let output = Command::new(env!("CARGO_BIN_EXE_JumpGame")).args(arguments).output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{output:?}");
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

#[test]
fn it_prints_exactly_the_answer() {
    const NONE: &str = "There is no solution to the given game.\n";
    assert_eq!(jump_game(&["1", "2", "4", "1", "1", "1", "7"], 0), [SOLVED, ""]);
    assert_eq!(jump_game(&["18446744073709551615"], 0), ["The solution is: {0}\n", ""]);
    assert_eq!(jump_game(&["1", "2", "4", "20", "1", "1", "7"], 0), [NONE, ""]);
    let [answer, remark] = jump_game(&[], 0);
    assert!(answer == NONE && remark.starts_with("usage"));
}

#[test]
fn the_list_may_be_written_as_people_write_lists() {
    for list in ["1,2,4,1,1,1,7", "[1,2,4,1,1,1,7]", "[1, 2, 4, 1, 1, 1, 7]", "1 2 4 1 1 1 7"] {
        assert_eq!(jump_game(&[list], 0), [SOLVED, ""]);
        assert_eq!(jump_game(&Vec::from_iter(list.split(' ')), 0), [SOLVED, ""]);
    }
    for (list, cause) in [("1,,2", "an empty cell"), ("[1 2", "closing"), ("1,000 2", "1,000")] {
        assert!(jump_game(&[list], 2)[1].contains(cause), "{list}");
    }
}

#[test]
fn there_is_help() {
    assert!(jump_game(&["--help"], 0)[0].starts_with("usage"));
}

#[test]
fn a_bad_argument_is_named() {
    for bad in ["-3", "three", "1.5", "18446744073709551616", "#2", "", "2,x"] {
        let [answer, message] = jump_game(&["1", bad, "1"], 2);
        assert_eq!(answer, "");
        assert!(message.contains(&format!("argument 2 is \"{bad}\"")), "{message}");
    }
}

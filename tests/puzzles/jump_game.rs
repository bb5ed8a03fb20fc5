//! `JumpGame`, which is also the `jump` example. `.ci/run` runs the other examples.

use assert_cmd::Command;

fn jump_game(arguments: &str) -> assert_cmd::assert::Assert {
    Command::new(env!("CARGO_BIN_EXE_JumpGame")).args(arguments.split_whitespace()).assert()
}

#[test]
fn it_prints_exactly_the_answer() {
    const NONE: &str = "There is no solution to the given game.\n";
    jump_game("1 2 4 1 1 1 7").success().stdout("The solution is: {0, 1, 3, 2, 6}\n").stderr("");
    jump_game("18446744073709551615").success().stdout("The solution is: {0}\n");
    jump_game("1 2 4 20 1 1 7").success().stdout(NONE).stderr("");
    assert!(jump_game("").success().stdout(NONE).get_output().stderr.starts_with(b"usage"));
}

#[test]
fn a_bad_argument_is_named() {
    for bad in ["-3", "three", "1.5", "18446744073709551616"] {
        let refused = jump_game(&format!("1 {bad} 1")).code(2).stdout("");
        let message = String::from_utf8_lossy(&refused.get_output().stderr);
        assert!(message.contains(&format!("argument 2 is \"{bad}\"")), "{message}");
    }
}

//! Files of many puzzles.

use crate::fewest;

fn costs(puzzle: &str, text: &str) -> Vec<Option<u64>> {
    let lines = fewest(&format!("solve {puzzle} --batch --json"), text).lines();
    lines.iter().map(|line| line["cost"].as_u64()).collect()
}

#[test]
fn jump_lines_come_one_a_line() {
    let text = "# three lists\n1 2 4 1 1 1 7\n\n1,0,1\n[1, 1]\n";
    for ending in ["\n", "\r\n", "\r"] {
        assert_eq!(costs("jump --file -", &text.replace('\n', ending)), [Some(4), None, Some(1)]);
    }
}

#[test]
fn peg_boards_come_in_rows_or_one_a_line() {
    for text in ["PP.\n#..\n\n\n// the second\n...\nP..\n", "PP. #..\n... P..\n"] {
        assert_eq!(costs("pegs - --goal 0,2", text), [Some(1), Some(3)]);
    }
}

#[test]
fn tile_boards_come_in_rows_or_one_a_line() {
    let in_rows = "1 2\n0 3\n\n8 1 3\n4 0 2\n7 6 5\n\n\n1 2 3\n4 0 5\n";
    assert_eq!(costs("tiles -", in_rows), [Some(1), Some(14), Some(1)]);
    assert_eq!(costs("tiles -", "1 2 0 3\n\n1 2 3 0\n"), [Some(1), Some(0)]);
    fewest("solve tiles -", in_rows).exits(2).remarks("--batch");
}

#[test]
fn a_flaw_anywhere_is_refused_before_any_search() {
    for (puzzle, text, words) in [
        ("jump --file -", "1 1\n\n1 x 1\n", "line 3, column 3"),
        ("pegs - --goal 0,2", "PP.\n...\n\nPP.\n.?.\n", "line 5, column 2"),
        ("tiles -", "1 2\n0 3\n\n1 2\n? 3\n", "line 5, column 1"),
        ("jump --file -", "// nothing\n\n", "holds no puzzle"),
    ] {
        let run = fewest(&format!("solve {puzzle} --batch"), text);
        assert_eq!(run.exits(2).remarks(words).stdout, "");
    }
}

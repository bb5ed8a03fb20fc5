use crate::{EIGHT, fewest};

#[test]
fn bad_input_is_status_two_and_says_where() {
    let cases = [
        ("solve jump 1 22 -3", "", "argument 3: found \"-3\""),
        ("solve jump 1 #2 3", "", "argument 2: found \"#2\""),
        ("solve jump 1,000 2", "", "argument 1: found \"1,000\""),
        ("explore jump 1 1 --dot - --json", "", "--json"),
        ("solve jump", "", "required"),
        ("solve tiles missing.txt", "", "cannot read missing.txt"),
        ("solve tiles -", "1 2\n3 ?", "standard input, line 2, column 3: found \"?\""),
        ("solve tiles -", "1 2 3 4 0 5", "--size"),
        ("solve tiles -", "1 2 3 0\n1 2 3 0", "--batch"),
        ("solve tiles - --goal blank-lost", EIGHT, "blank-last"),
        ("solve tiles - --timeout 5", EIGHT, "30s"),
        ("solve tiles - --strategy best", EIGHT, "bidirectional"),
        ("solve pegs - --goal 0,0", "xxo", "--symbols"),
        ("solve pegs - --goal 0,3", "PP.", "off the board"),
    ];
    for (arguments, text, words) in cases {
        assert_eq!(fewest(arguments, text).exits(2).remarks(words).stdout, "");
    }
}

#[test]
fn flags_settle_what_a_file_leaves_open() {
    fewest("solve tiles - --size 3x2", "1 2 3 4 0 5").exits(0).prints("Solved in 1 move.");
    fewest("solve pegs - --goal 0,2 --symbols xo", "xxo").exits(0).prints("Solved in 1 move.");
}

#[test]
fn a_likely_slip_in_a_unit_gets_a_note() {
    let run = |flags: &str| fewest(&format!("solve jump 1 1 {flags}"), "");
    assert_eq!(run("--timeout 2M").exits(0).remarks("months").stderr.lines().count(), 1);
    run("--timeout 1h2M30s").exits(0).remarks("months");
    fewest("explore tiles - --max-memory 512", EIGHT).exits(3).remarks("512 means bytes");
    for meant in ["--timeout 2m", "--timeout 2months", "--max-memory 512B", "--max-memory 9000000"]
    {
        assert_eq!(run(meant).stderr, "");
    }
}

#[test]
fn a_file_from_windows_is_read() {
    let text = format!("\u{FEFF}{}", EIGHT.replace('\n', "\r\n"));
    let bytes = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    fewest("solve tiles -", bytes).exits(0).prints("Solved in 14 moves.");
}

#[test]
#[cfg(unix)]
fn an_endless_file_is_refused() {
    for puzzle in ["tiles /dev/zero", "tiles /dev/zero --batch", "jump --file /dev/zero"] {
        fewest(&format!("solve {puzzle}"), "").exits(2).remarks("longer than the limit");
    }
}

#[test]
fn there_is_help() {
    fewest("--help", "").exits(0).prints("Examples:");
    fewest("solve pegs --help", "").exits(0).prints("--jumps-only").prints("Examples:");
    fewest("completions bash", "").exits(0).prints("--max-memory");
}

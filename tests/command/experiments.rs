//! `compare` over a batch, with its CSV, plot and summary.

use std::fs;

use crate::{EIGHT, HOPELESS, Sandbox, fewest};

/// The cells of `table` under these headings, a row to a string.
fn columns(table: &str, headings: &[&str]) -> Vec<String> {
    let mut rows = table.lines().map(|line| Vec::from_iter(line.split(',')));
    let header = rows.next().unwrap();
    let place = |heading| header.iter().position(|cell| cell == heading).unwrap();
    rows.map(|row| Vec::from_iter(headings.iter().map(|heading| row[place(heading)])).join(" "))
        .collect()
}

#[test]
fn every_puzzle_gives_a_row_for_each_run_in_order() {
    for (puzzle, text) in [
        ("jump --file -", "1 1 1\n1 1"),
        ("pegs - --goal 0,2", "P..\n\nPP."),
        ("tiles -", "0 2 1 3\n1 2 0 3"),
    ] {
        let sandbox = Sandbox::new();
        let flags = "--batch --threads 2 --strategies ida,bfs --csv runs.csv --plot runs.svg";
        sandbox.run(&format!("compare {puzzle} {flags}"), text).exits(0).prints("2 of 2");
        let read = |name| fs::read_to_string(sandbox.path(name)).unwrap();
        let rows = columns(&read("runs.csv"), &["instance", "strategy", "cost"]);
        assert_eq!(rows, ["1 ida 2", "1 bfs 2", "2 ida 1", "2 bfs 1"], "{puzzle}");
        assert!(["<svg", "ida", "bfs"].iter().all(|word| read("runs.svg").contains(word)));
    }
}

#[test]
fn a_csv_may_be_printed_alone() {
    let run = fewest("compare tiles - --strategies astar --csv - --batch", "1 2 0 3\n2 1 3 0");
    assert_eq!(columns(&run.exits(1).stdout, &["outcome"]), ["solved", "unsolvable"]);
}

#[test]
fn what_cannot_be_done_is_refused_by_name() {
    for (flags, words) in [
        ("--strategies ida,best", "bidirectional"),
        ("--csv - --json", "--json"),
        ("--csv - --plot -", "--plot -"),
        ("--csv both.svg --plot ./both.svg", "the output of --csv"),
        ("--plot runs.png", ".svg"),
    ] {
        assert_eq!(
            fewest(&format!("compare tiles - {flags}"), EIGHT).exits(2).remarks(words).stdout,
            ""
        );
    }
}

#[test]
#[cfg(unix)]
fn a_stop_keeps_the_finished_runs_and_adds_none_that_never_began() {
    use std::io::{BufRead, BufReader, Read};
    use std::process::{Command, Stdio};

    let sandbox = Sandbox::new();
    fs::write(sandbox.path("three.txt"), format!("1 2 0 3\n{HOPELESS}\n1 2 0 3")).unwrap();
    let arguments =
        "compare tiles three.txt --batch --strategies ida --timeout 1m --csv - --plot p.svg";
    let mut child = sandbox.command(arguments).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdout, mut table) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    while table.lines().count() < 2 {
        assert_ne!(stdout.read_line(&mut table).unwrap(), 0);
    }
    let kill = format!("kill -TERM {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    stdout.read_to_string(&mut table).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(3));
    // The signal may come just before the second run.
    let rows = columns(&table, &["instance", "outcome"]);
    assert!(rows == ["1 solved", "2 stopped"] || rows == ["1 solved"], "{rows:?}");
    assert!(sandbox.path("p.svg").exists());
}

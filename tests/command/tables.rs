//! The cache of pattern tables.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::{EIGHT, Run, Sandbox};

const WITH_PATTERNS: &str = "solve tiles - --heuristic patterns";
/// The 88th of Korf's instances (1985), which takes 6 billion nodes without tables.
const HARD: &str = "15 2 12 11 14 13 9 5 1 3 8 7 0 10 6 4";

fn cached(sandbox: &Sandbox) -> Vec<PathBuf> {
    fs::read_dir(sandbox.path("cache"))
        .into_iter()
        .flatten()
        .map(|file| file.unwrap().path())
        .collect()
}

#[test]
fn a_damaged_cache_is_rebuilt_with_a_notice() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(WITH_PATTERNS, EIGHT).exits(0).stderr, "");
    let table = &cached(&sandbox)[0];
    let sound = fs::read(table).unwrap();
    let mut damaged = sound.clone();
    damaged[sound.len() - 9] ^= 1;
    fs::write(table, damaged).unwrap();
    sandbox.run(WITH_PATTERNS, EIGHT).exits(0).prints("14 moves").remarks("damaged; rebuilding");
    assert_eq!(fs::read(table).unwrap(), sound);
}

#[test]
fn a_folder_that_cannot_be_written_is_a_warning() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("cache"), "a file in the way").unwrap();
    sandbox.run(WITH_PATTERNS, EIGHT).exits(0).prints("14 moves").remarks("warning:");
}

#[test]
fn processes_that_race_leave_sound_tables() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("board.txt"), EIGHT).unwrap();
    let arguments = "solve tiles board.txt --heuristic patterns";
    let spawn = |()| {
        sandbox.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for racer in [(); 8].map(spawn) {
        assert_eq!(Run::from(racer.wait_with_output().unwrap()).exits(0).stderr, "");
    }
    assert!(
        cached(&sandbox).iter().all(|file| file.extension().is_some_and(|end| end == "pattern"))
    );
    assert_eq!(sandbox.run(arguments, "").exits(0).prints("14 moves").stderr, "");
}

#[test]
fn tables_are_built_only_for_a_hard_puzzle() {
    let sandbox = Sandbox::new();
    sandbox.run("solve tiles -", "1 2 3 4 5 6 7 8 9 10 11 12 0 13 14 15").exits(0);
    assert_eq!(cached(&sandbox).len(), 0);
    sandbox.run("solve tiles - --goal blank-first", HARD).exits(0).prints("Solved in 65 moves");
    assert_eq!(cached(&sandbox).len(), 3);
}

#[test]
fn tables_that_do_not_fit_are_done_without() {
    let run = Sandbox::new().run(&format!("{WITH_PATTERNS} --max-memory 64KiB"), EIGHT);
    run.exits(0).prints("14 moves").remarks("Manhattan");
}

#[test]
fn building_leaves_time_for_searching() {
    let easy = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15\n";
    for (flags, boards) in [("", 1), ("--batch --threads 2", 2)] {
        let arguments = format!("{WITH_PATTERNS} --timeout 2s {flags}");
        Sandbox::new().run(&arguments, easy.repeat(boards)).exits(0).prints("Solved in 1 move");
    }
}

/// A square board that is one move from the blank-last goal.
fn nearly_solved(side: usize) -> String {
    let last = side * side - 1;
    String::from_iter((1..last).chain([0, last]).map(|tile| format!("{tile} ")))
}

#[test]
fn a_build_that_stops_keeps_its_finished_tables_for_the_next() {
    let sandbox = Sandbox::new();
    // There is room to build one table of 6 MiB, but not to hold two.
    let run = sandbox.run(&format!("{WITH_PATTERNS} --max-memory 12MiB"), nearly_solved(5));
    run.exits(0).remarks("Manhattan");
    let [first] = &cached(&sandbox)[..] else { panic!("{:?}", cached(&sandbox)) };
    let date_back = || fs::File::options().write(true).open(first)?.set_modified(UNIX_EPOCH);
    date_back().unwrap();
    assert_eq!(sandbox.run(WITH_PATTERNS, nearly_solved(5)).exits(0).stderr, "");
    assert!(cached(&sandbox).len() > 1);
    assert_eq!(fs::metadata(first).unwrap().modified().unwrap(), UNIX_EPOCH);
}

#[test]
fn only_abandoned_tables_are_cleared_away() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("cache")).unwrap();
    let files = [
        (".tmpKilled", "FEWESTPT and so on", UNIX_EPOCH, false),
        (".tmpActive", "FEWESTPT and so on", SystemTime::now(), true),
        (".tmpOthers", "another program's", UNIX_EPOCH, true),
        ("my.pattern", "FEWESTPT and so on", UNIX_EPOCH, true),
    ];
    let path = |name| sandbox.path("cache").join(name);
    for (name, text, written, _) in files {
        fs::write(path(name), text).unwrap();
        fs::File::options().write(true).open(path(name)).unwrap().set_modified(written).unwrap();
    }
    sandbox.run("solve tiles -", EIGHT).exits(0);
    for (name, _, _, stays) in files {
        assert_eq!(path(name).exists(), stays, "{name}");
    }
}

#[test]
fn large_tables_state_their_cost_and_give_way_to_smaller_ones() {
    let run = |flags, board: &str| {
        let arguments = format!("solve tiles - --heuristic large-patterns {flags}");
        Sandbox::new().run(&arguments, board).exits(0).prints("Solved")
    };
    run("", EIGHT).remarks("3x3 gets the usual ones");
    run("--max-memory 100MiB", &nearly_solved(4)).remarks("549.9 MiB").remarks("using smaller");
    run("--max-memory 1GiB --timeout 4s", &nearly_solved(4)).remarks("549.9 MiB of disk");
}

#[test]
fn cached_large_tables_are_read_for_a_hard_puzzle_but_never_built_unasked() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("cache")).unwrap();
    let files = ["1-2-3-4-5-6-7", "8-9-10-11-12-13-14-15"]
        .map(|cells| sandbox.path(&format!("cache/tiles-4x4-blank-0-cells-{cells}.pattern")));
    files.iter().for_each(|file| fs::write(file, "spoilt").unwrap());
    assert_eq!(sandbox.run("solve tiles -", nearly_solved(4)).exits(0).stderr, "");
    let run = sandbox.run("solve tiles - --goal blank-first --max-memory 2GiB", HARD);
    run.exits(0).prints("65 moves").remarks("not a pattern table; using smaller");
    assert!(files.iter().all(|file| fs::read(file).unwrap() == b"spoilt"));
}

#[test]
fn boards_up_to_eight_by_eight_are_solved_with_or_without_tables() {
    let sandbox = Sandbox::new();
    for side in 6..=8 {
        sandbox.run("solve tiles -", nearly_solved(side)).exits(0).prints("Solved in 1 move");
    }
    sandbox.run("solve tiles -", nearly_solved(9)).exits(2).remarks("64 cells");
    let spiral = "1 2 3 4 5 6 20 21 22 23 24 7 19 32 0 34 25 8 18 31 33 35 26 9 17 30 29 28 27 10 \
                  16 15 14 13 12 11";
    for flags in ["", "--heuristic patterns"] {
        let run = sandbox.run(&format!("solve tiles - --goal spiral --json {flags}"), spiral);
        assert_eq!(run.exits(0).json()["moves"], serde_json::json!(["down"]));
    }
}

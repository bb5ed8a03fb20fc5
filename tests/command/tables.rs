//! The cache of pattern tables.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use crate::{EIGHT, Run, Sandbox};

const WITH_PATTERNS: &str = "solve tiles - --heuristic patterns";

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
    // The 88th of Korf's instances (1985), which takes 6 billion nodes without tables.
    let hard = "15 2 12 11 14 13 9 5 1 3 8 7 0 10 6 4";
    sandbox.run("solve tiles - --goal blank-first", hard).exits(0).prints("Solved in 65 moves");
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

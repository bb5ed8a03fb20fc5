//! Storing and loading pattern tables.

use std::fs;

use fewest::Budget;
use fewest::patterns::{FileProblem, PatternBuilder, PatternTable, load_or_build};

use crate::patterns::{Countdown, assert_exact};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/countdown-v1.pattern");

#[test]
fn a_version_1_file_still_loads_and_is_what_gets_written() {
    assert_exact(&PatternTable::load(Countdown(10), FIXTURE).unwrap());
    assert_exact(&PatternTable::from_bytes(Countdown(10), &fs::read(FIXTURE).unwrap()).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    PatternBuilder::new().build(Countdown(10)).unwrap().save(&path).unwrap();
    assert_eq!(fs::read(path).unwrap(), fs::read(FIXTURE).unwrap());
}

#[test]
fn no_damage_goes_unnoticed() {
    let (good, folder) = (fs::read(FIXTURE).unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().join("table");
    let problem = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        let problem = PatternTable::load(Countdown(10), &path).unwrap_err().problem;
        let in_memory = PatternTable::from_bytes(Countdown(10), bytes).unwrap_err();
        assert_eq!(in_memory.to_string(), problem.to_string());
        problem
    };
    for len in 0..good.len() {
        assert!(matches!(problem(&good[..len]), FileProblem::Truncated), "cut to {len}");
    }
    for bit in 0..8 * good.len() {
        let mut bytes = good.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(match (bit / 8, problem(&bytes)) {
            (0..8, found) => matches!(found, FileProblem::NotATable),
            (8..12, found) => matches!(found, FileProblem::UnknownVersion(_)),
            (_, found) => matches!(found, FileProblem::Damaged | FileProblem::Truncated),
        });
    }
    assert!(matches!(problem(&[&good[..], &[0]].concat()), FileProblem::Damaged));
    let foreign = PatternTable::load(Countdown(11), FIXTURE).unwrap_err().to_string();
    assert!(foreign.ends_with(
        r#"is for "countdown 10" with 10 entries, not for "countdown 11" with 11 entries"#
    ));
}

#[test]
fn racing_writers_never_show_a_reader_half_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    let table = PatternBuilder::new().build(Countdown(100_000)).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for _ in 0..10 {
                    table.save(&path).unwrap();
                    assert_exact(&PatternTable::load(Countdown(100_000), &path).unwrap());
                }
            });
        }
    });
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn load_or_build_builds_a_dense_table_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    let within = |nodes| PatternBuilder::new().budget(Budget::new().nodes(nodes));
    assert!(load_or_build(&path, within(0).recipe(Countdown(10))).is_err());
    for nodes in [99, 0] {
        assert_exact(&load_or_build(&path, within(nodes).recipe(Countdown(10))).unwrap());
    }
    assert_eq!(fs::read(&path).unwrap(), fs::read(FIXTURE).unwrap());
    assert_exact(&load_or_build(&path, within(99).recipe(Countdown(11))).unwrap());
}

#[path = "../../examples/rush_hour/level.rs"]
mod level;

use fewest::{Puzzle, Search};
use level::Level;

use crate::agreed;

/// The hardest levels with and without walls, from Michael Fogleman's "Solving Rush Hour" (2018),
/// with their moves and the size of their clusters.
const HARDEST: [(&str, u64, usize); 2] = [
    ("IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM", 60, 2332),
    ("GBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo", 51, 4780),
];

#[test]
fn the_hardest_levels_are_as_published() {
    for (line, moves, boards) in HARDEST {
        let level: Level = line.parse().unwrap();
        assert_eq!(level.line(&level.start()), line);
        assert_eq!(agreed(&Search::new(&level), &level).unwrap().cost(), moves);
        let space = Search::new(&level).solve_space().unwrap();
        assert_eq!(space.states().len(), boards);
        assert!(space.hardest().any(|&state| state == level.start()));
        assert!(fewest::check(&level).passed());
    }
}

#[test]
fn six_rows_are_the_same_level() {
    let rows = ["IBBxoo", "IooLDD", "JAALoo", "JoKEEM", "FFKooM", "GGHHHM"];
    let spaced = rows.map(|row| Vec::from_iter(row.chars().map(String::from)).join(" "));
    for text in
        [rows.join("\r\n") + "\r\n\r\n", rows.join(" "), spaced.join("\n"), spaced.join(" ")]
    {
        let level: Level = text.parse().unwrap();
        assert_eq!(level.line(&level.start()), HARDEST[0].0);
    }
    let shifted = rows.join("\n").replace("oo\nI", "o\noI").parse::<Level>();
    assert_eq!(shifted.err().unwrap().to_string(), "row 1 has 5 cells, but a row has 6");
}

#[test]
fn malformed_levels_are_refused() {
    let error = |line: &str| format!("{line:o<36}").parse::<Level>().err().unwrap().to_string();
    assert!(error("oooooAA").contains("car A"), "a car does not wrap around");
    assert!(error("AAoBoB").contains("car B"));
    assert!(error("AAo?").contains("cell 4"));
    assert!(error("BB").contains("no car A"));
}

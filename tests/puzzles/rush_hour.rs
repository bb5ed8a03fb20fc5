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
fn malformed_levels_are_refused() {
    let error = |line: &str| format!("{line:o<36}").parse::<Level>().err().unwrap().to_string();
    assert!(error("oooooAA").contains("car A"), "a car does not wrap around");
    assert!(error("AAoBoB").contains("car B"));
    assert!(error("AAo?").contains("cell 4"));
    assert!(error("BB").contains("no car A"));
}

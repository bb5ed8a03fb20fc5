//! `--any-optimal`, and real peg boards.

use serde_json::json;

use crate::{EIGHT, fewest};

const EUROPEAN: &str = "##.PP## #PPPPP# PPPPPPP PPPPPPP PPPPPPP #PPPPP# ##PPP##";

#[test]
fn any_optimal_clears_the_european_board() {
    for goal in ["--goal 6,4", "--goal any", ""] {
        let arguments = format!("solve pegs - --jumps-only --any-optimal --json {goal}");
        let json = fewest(&arguments, EUROPEAN).exits(0).json();
        let last = json["states"][35].to_string();
        assert_eq!((&json["cost"], last.matches('P').count()), (&json!(35), 1));
        assert!(goal != "--goal 6,4" || json["states"][35][6] == "##..P##");
    }
}

#[test]
fn a_canonical_search_that_is_stopped_points_to_any_optimal() {
    let run = fewest("solve pegs - --jumps-only --goal 6,4 --timeout 50ms", EUROPEAN);
    run.exits(3).remarks("--any-optimal");
}

#[test]
fn any_optimal_keeps_the_cost_on_every_puzzle() {
    let pegs = "...... ...... ...... ...... ...... ...PPP";
    let puzzles =
        [("jump 1 2 4 1 1 1 7", "", 4), ("pegs - --goal 5,5", pegs, 4), ("tiles -", EIGHT, 14)];
    for (puzzle, text, cost) in puzzles {
        let run = |task| fewest(&format!("{task} {puzzle} --any-optimal --json"), text).exits(0);
        assert_eq!(run("solve").json()["cost"], cost);
        assert_eq!(run("compare").json()["agree"], true);
    }
}

#[test]
fn a_padded_board_keeps_its_coordinates() {
    let padding = "##########\n".repeat(9);
    let json = fewest("solve pegs - --goal 9,9 --json", padding + "#######PP.").exits(0).json();
    assert_eq!(json["moves"], json!(["jump 9,7 to 9,9"]));
    assert_eq!(json["states"][1][9], "#######..P");
}

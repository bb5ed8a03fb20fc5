//! Strategies do what their names say, or own up.

use serde_json::{Value, json};

use crate::fewest;

#[test]
fn textbook_ida_generates_as_many_states_as_were_published() {
    // The 79th of Korf's instances (1985).
    let board = "0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15";
    let run =
        |task| fewest(&format!("{task} tiles - --goal blank-first --json"), board).exits(0).json();
    assert_eq!(run("solve --strategy textbook-ida")["stats"]["generated"], 540_860);
    assert_eq!(
        run("compare --strategies textbook-ida")["strategies"][0]["stats"]["generated"],
        540_860
    );
}

#[test]
fn a_hand_over_is_shown_and_can_be_forbidden() {
    let odd = "2 1 3 0";
    fewest("solve tiles - --strategy bfs", odd).exits(1).prints("Handed over");
    let stats = |flags| {
        let json = fewest(&format!("solve tiles - --json {flags}"), odd).exits(1).json();
        json!([json["stats"]["handed_over"], json["stats"]["expanded"]])
    };
    assert_eq!(stats("--strategy bfs"), json!([true, 0]));
    assert_eq!(stats("--strategy bfs --no-hand-overs"), json!([false, 12]));
    assert_eq!(stats("--strategy textbook-bfs"), json!([false, 12]));
}

#[test]
fn without_widening_there_is_a_pass_for_each_threshold() {
    // The long jump at the end makes the lower bound 2, where 40 moves are needed.
    let line = "1 ".repeat(40) + "30";
    let passes = |flags| -> Value {
        let arguments = format!("solve jump --file - --json --no-hand-overs {flags}");
        fewest(&arguments, &*line).exits(0).json()["stats"]["passes"].take()
    };
    assert_eq!(passes("--strategy ida --no-widening"), 39);
    assert_ne!(passes("--strategy ida"), 39);
    assert_eq!(passes("--strategy dfs --no-widening --limit 50"), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn too_deep_a_recursion_is_a_stop_with_advice() {
    let run = crate::Sandbox::new().run_after(
        &format!("ulimit -s 1024; echo {} > board", crate::HOPELESS),
        "solve tiles board --strategy textbook-dfs --json",
    );
    assert_eq!(run.exits(3).remarks("--limit").json()["reason"], "too-deep");
}

#[test]
fn backtrack_ends_at_any_solution_or_proves_that_there_is_none() {
    // From index 2, the jump left comes first, and leads on by 1, 4 and 3. The jump right wins sooner.
    let run =
        |flags: &str| fewest(&format!("solve jump 2 3 1 2 1 0 --strategy backtrack {flags}"), "");
    run("").exits(0).prints("Found a solution of 5 moves, not proved shortest.");
    let json = run("--json").exits(0).json();
    assert_eq!((&json["reason"], &json["cost"]), (&json!("good-enough"), &Value::Null));
    assert_eq!(json["best"]["states"], json!([0, 2, 1, 4, 3, 5]));
    assert_eq!(run("--json --limit 3").exits(0).json()["best"]["states"], json!([0, 2, 3, 5]));
    run("--dot -").exits(0).prints("3 -> 4");
    run("--limit 2").exits(1).prints("No solution within 2 moves");
    fewest("solve jump 1 1 5 0 --strategy backtrack", "").exits(1).prints("Unsolvable");
    fewest("compare jump 2 3 1 2 1 0 --strategies bfs,backtrack", "").exits(0).prints("<= 5");
}

//! `solve --trace` and `solve --dot`.

use std::fs;

use serde_json::{Value, json};

use crate::{EIGHT, Sandbox, fewest};

fn steps(strategy: &str) -> Vec<Value> {
    let arguments = format!("solve jump 1 2 4 1 1 1 7 --strategy {strategy} --trace -");
    fewest(&arguments, "").exits(0).lines()
}

fn of_kind(steps: &[Value], kind: &str, field: &str) -> Value {
    steps.iter().filter(|step| step["event"] == kind).map(|step| step[field].clone()).collect()
}

#[test]
fn a_trace_lists_the_expansions_in_order() {
    assert_eq!(of_kind(&steps("bfs"), "expand", "state"), json!([0, 1, 3, 2]));
}

#[test]
fn a_textbook_trace_has_every_step() {
    let steps = steps("textbook-ida");
    // The longest jump is 4, so the 6 places take at least 2 moves.
    assert_eq!(of_kind(&steps, "pass", "threshold"), json!([2, 3, 4]));
    let first = [
        json!({"event": "expand", "state": 0, "cost": 0, "bound": 2}),
        json!({"event": "generate", "from": 0, "move": "right", "state": 1, "cost": 1, "bound": 2}),
        json!({"event": "cut_off", "state": 1, "why": "over_limit"}),
    ];
    assert_eq!(steps[1..4], first);
    assert_eq!(of_kind(&steps, "solution", "moves"), json!([["right", "right", "left", "right"]]));
}

#[test]
fn tracing_changes_no_search() {
    let sandbox = Sandbox::new();
    for strategy in ["bfs", "dfs", "ida", "astar", "bidirectional", "anytime", "textbook-ida"] {
        let arguments = format!("solve tiles - --json --threads 1 --strategy {strategy}");
        let [plain, traced] = ["", "--trace steps --dot tree"].map(|flags| {
            let json = sandbox.run(&format!("{arguments} {flags}"), EIGHT).exits(0).json();
            json!([json["moves"], json["stats"]["expanded"]])
        });
        assert_eq!(plain, traced, "{strategy}");
        let read = |name| fs::read_to_string(sandbox.path(name)).unwrap();
        assert!(read("steps").contains(r#"{"event":"expand","state":[8,1,3,4,0,2,7,6,5]"#));
        assert!(read("tree").starts_with("digraph"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_ends_the_search() {
    let run = fewest("solve tiles - --trace /dev/full", crate::HOPELESS);
    run.exits(2).remarks("cannot write /dev/full");
}

//! `solve --trace` and `solve --dot`.

use std::fs;

use serde_json::json;

use crate::{EIGHT, Sandbox, fewest};

#[test]
fn tracing_changes_no_search() {
    let sandbox = Sandbox::new();
    for strategy in ["bfs", "dfs", "ida", "astar", "bidirectional", "anytime"] {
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

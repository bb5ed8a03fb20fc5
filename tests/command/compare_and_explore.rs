use serde_json::json;

use crate::{EIGHT, HOPELESS, Sandbox, fewest};

#[test]
fn compare_says_whether_the_strategies_agree() {
    fewest("compare tiles - --threads 2", EIGHT).exits(0).prints("All 6 strategies agree.");
    let json = fewest("compare jump 1 2 4 1 1 1 7 --json", "").exits(0).json();
    assert_eq!(json["agree"], true);
    assert_eq!(json["strategies"][0]["strategy"], "bfs");
    assert!(json["strategies"].as_array().unwrap().iter().all(|row| row["cost"] == 4));
    fewest("compare jump 1 0 1", "").exits(1).prints("unsolvable");
    fewest("compare tiles - --timeout 20ms", HOPELESS).exits(3).prints("No strategy finished");
    assert!(fewest("compare tiles - --timeout 20ms --json", HOPELESS).json()["agree"].is_null());
    fewest("compare tiles - --batch", "1 2 3 0\n1 2 0 3").exits(0).prints("\n\nPuzzle 2\n");
}

#[test]
fn explore_counts_the_layers() {
    // The twelve boards of the 2×2 puzzle form a ring.
    let json = fewest("explore tiles - --json", "1 2 3 0").exits(0).json();
    assert_eq!((&json["states"], &json["layers"]), (&json!(12), &json!([1, 2, 2, 2, 2, 2, 1])));
    fewest("explore tiles -", EIGHT).exits(0).prints("█").prints("181,440 states in all");
    let partial = fewest("explore tiles - --limit 2 --json", EIGHT).exits(0).json();
    assert_eq!((&partial["layers"], &partial["complete"]), (&json!([1, 4, 8]), &json!(false)));
}

#[test]
fn threads_change_no_count_of_a_breadth_first_search() {
    // Its layers are wide enough to be shared out.
    let farthest = "8 6 7 2 5 4 3 0 1";
    for (task, field) in [("explore", "layers"), ("solve --strategy bfs", "moves")] {
        let [one, three] = [1, 3].map(|threads| {
            let run = fewest(&format!("{task} tiles - --json --threads {threads}"), farthest);
            let json = run.exits(0).json();
            (json[field].as_array().unwrap().clone(), json["stats"]["generated"].clone())
        });
        assert_eq!(one, three);
    }
}

#[test]
fn symmetry_merges_mirror_images() {
    let layers = |flag| {
        let run = fewest(&format!("explore pegs - --goal 1,1 --json {flag}"), "...\n.P.\n...");
        run.json()["layers"].clone()
    };
    assert_eq!((layers(""), layers("--symmetry")), (json!([1, 4, 4]), json!([1, 1, 1])));
}

#[test]
fn only_a_small_space_is_drawn() {
    let sandbox = Sandbox::new();
    sandbox.run("explore tiles - --dot ring.dot", "1 2 3 0").exits(0).prints("12 states");
    let dot = std::fs::read_to_string(sandbox.path("ring.dot")).unwrap();
    assert_eq!(dot.matches("->").count(), 24);
    assert_eq!(sandbox.run("explore tiles - --dot -", "1 2 3 0").stdout, dot);
    sandbox.run("explore tiles - --dot big.dot", EIGHT).exits(2).remarks("at most 2000 states");
    assert!(!sandbox.path("big.dot").exists());
    let stopped = sandbox.run("explore tiles - --dot late.dot --timeout 0s --json", EIGHT);
    assert_eq!(stopped.exits(3).remarks("nothing was drawn").json()["complete"], false);
    let chain = |len| sandbox.run("explore jump --file - --dot -", "1 ".repeat(len));
    assert_eq!((chain(2000).status, chain(2001).status), (0, 2));
}

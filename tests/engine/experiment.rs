//! Experiments: their rows, CSV, summaries and plots.

use std::cell::RefCell;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fewest::analysis::experiment::{Ending, Experiment, Plot, Results, Run, scramble};
use fewest::{Backtrack, Bfs, Budget, Cancel, Puzzle, Search, StopReason, textbook, unweighted};

/// A binary tree whose first state at `depth` is the goal.
fn tree(depth: u32) -> impl Puzzle<State = u64> {
    unweighted(1_u64, |&n| [2 * n, 2 * n + 1], move |&n| n == 1 << depth)
}

/// The row of a search that solves in `moves` moves, with `generated` put in.
fn solved(instance: &str, strategy: &str, moves: u32, generated: u64) -> Run {
    let mut run = Run::new(instance, strategy, &Search::new(&tree(moves)).run(Bfs));
    run.stats.generated = generated;
    run
}

fn stopped(instance: &str, strategy: &str) -> Run {
    Run::new(instance, strategy, &Search::new(&tree(9)).budget(Budget::new().nodes(0)).run(Bfs))
}

/// The cells of the column with this heading.
fn column(csv: &[u8], heading: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(csv);
    let at = reader.headers().unwrap().iter().position(|name| name == heading).unwrap();
    reader.records().map(|row| row.unwrap()[at].to_owned()).collect()
}

#[test]
fn each_run_is_a_row_in_order() {
    let mut csv = Vec::new();
    let results = Experiment::on_puzzles([2, 20].map(tree))
        .named(["shallow"])
        .budget(Budget::new().nodes(100))
        .strategies([Bfs, Bfs])
        .strategy(textbook::Iddfs)
        .run_to_csv(&mut csv)
        .unwrap();
    assert_eq!(column(&csv, "instance"), ["shallow", "shallow", "shallow", "2", "2", "2"]);
    assert_eq!(column(&csv, "strategy")[..3], ["bfs", "bfs (2)", "textbook-iddfs"]);
    assert_eq!(column(&csv, "outcome")[2..4], ["solved", "stopped"]);
    assert_eq!(column(&csv, "cost"), ["2", "2", "2", "", "", ""]);
    assert_eq!(column(&csv, "expanded")[3..], ["100"; 3]);
    let alone = *Search::new(&tree(2)).run(textbook::Iddfs).stats();
    for (heading, cell) in
        [("generated", alone.generated), ("passes", alone.passes), ("reopened", 0)]
    {
        assert_eq!(column(&csv, heading)[2], cell.to_string());
    }
    assert_eq!(column(&csv, "handed_over")[2], "false");
    assert_eq!(results.runs()[5].ending, Ending::Stopped(StopReason::Nodes));
}

#[test]
fn a_strategys_runs_have_a_cost_only_where_it_is_proved() {
    let experiment = Experiment::on_puzzles([2, 20, 3].map(tree)).budget(Budget::new().nodes(100));
    let results = experiment.strategy(Bfs).strategy(fewest::Greedy).run();
    assert!(results.runs_of("bfs").map(Run::cost).eq([Some(2), None, Some(3)]));
    assert!(results.runs_of("greedy").map(Run::cost).eq([None; 3]));
}

#[test]
fn a_variant_starts_where_the_instance_does() {
    let countdown = |from: u32| unweighted(from, |&n| n.checked_sub(1), |&n| n == 0);
    let variant = countdown(9);
    let results = Experiment::on_puzzles([2, 5].map(countdown))
        .configuration("variant", |trial| trial.search_of(&variant).run(Bfs))
        .run();
    assert!(results.runs().iter().map(|run| run.solved().unwrap().cost).eq([2, 5]));
}

#[test]
fn a_panic_loses_no_finished_run() {
    let (puzzle, mut file) = (tree(3), tempfile::NamedTempFile::new().unwrap());
    let mut calls = 0;
    let experiment = Experiment::on_starts(&puzzle, [1, 2, 4]).configuration("frail", |trial| {
        calls += 1;
        assert!(calls < 3);
        trial.search().run(Bfs)
    });
    // This writer is never dropped, so only what is flushed is written.
    let out = Box::leak(Box::new(io::BufWriter::new(&mut file)));
    assert!(catch_unwind(AssertUnwindSafe(|| experiment.run_to_csv(out))).is_err());
    assert_eq!(column(&std::fs::read(file.path()).unwrap(), "cost"), ["3", "2"]);
}

#[test]
fn a_full_disk_or_a_cancellation_ends_it_and_keeps_the_runs() {
    let (puzzle, mut room) = (tree(3), [0; 400]);
    let many = || Experiment::on_starts(&puzzle, [1; 50]).strategy(Bfs);
    let error = many().run_to_csv(&mut room[..]).unwrap_err();
    let whole_rows = room.iter().filter(|&&byte| byte == b'\n').count() - 1;
    assert_eq!(error.results.runs().len(), whole_rows + 1);
    let unhindered = many().run();
    let numbers = unhindered.runs().iter().map(|run| run.instance.to_string());
    assert!(numbers.eq((1..=50).map(|number| number.to_string())));

    let (cancel, statuses) = (Cancel::new(), RefCell::new(Vec::new()));
    let results = (many().budget(Budget::new().cancel_on(&cancel)))
        .configuration("interrupted", |trial| {
            cancel.cancel();
            trial.search().run(Bfs)
        })
        .on_progress(|status| statuses.borrow_mut().push((status.finished, status.total)))
        .run();
    let endings = Vec::from_iter(results.runs().iter().map(|run| run.ending));
    assert_eq!(endings, [Ending::Solved, Ending::Stopped(StopReason::Cancelled)]);
    assert_eq!(statuses.borrow().last(), Some(&(2, 100)));
}

#[test]
fn a_summary_rests_on_the_instances_that_all_solved() {
    // Trees of 2 and 4 branches have 15 and 85 states down to depth 3, and 31 and 341 to depth 4.
    let results = Results::from_iter([
        solved("a", "narrow", 3, 15),
        solved("a", "wide", 3, 85),
        solved("b", "narrow", 4, 31),
        solved("b", "wide", 4, 341),
        solved("c", "narrow", 5, 1_000_000),
        stopped("c", "wide"),
        stopped("a", "hopeless"),
    ]);
    let summary = results.summary();
    let counts = summary.tallies.iter().map(|tally| (tally.solved, tally.stopped));
    assert_eq!((Vec::from_iter(counts), summary.common), (vec![(3, 0), (2, 1), (0, 1)], 2));
    let [narrow, wide] = [0, 1].map(|at| summary.tallies[at].figures.unwrap());
    assert_eq!((narrow.generated, wide.generated, summary.tallies[2].figures), (23.0, 213.0, None));
    let ratio = (85.0_f64 / 15.0 * 341.0 / 31.0).sqrt();
    let against_wide = results.summary_against("wide").unwrap().tallies[0].figures.unwrap();
    for (figure, expected) in [
        (narrow.branching_factor.unwrap(), 2.0),
        (wide.branching_factor.unwrap(), 4.0),
        (wide.generated_ratio, ratio),
        (against_wide.generated_ratio, ratio.recip()),
    ] {
        assert!((figure - expected).abs() < 1e-6, "{figure} is not {expected}");
    }
    assert!(summary.disputed.is_empty() && results.summary_against("hopeless").is_err());
}

#[test]
fn costs_that_disagree_are_flagged() {
    let runs = [("a", "x", 3), ("a", "y", 3), ("b", "x", 3), ("b", "y", 4)];
    let summary =
        Results::from_iter(runs.map(|(on, by, moves)| solved(on, by, moves, 9))).summary();
    assert_eq!(summary.disputed, ["b"]);
    assert!(summary.to_string().ends_with("The costs DISAGREE on: b"));
}

#[test]
fn labels_stay_text() {
    let labels = ["=1+1", " @sum", "-2", "a,\"b\"\nc", "<script>&\0"];
    let (mut csv, mut experiment) = (Vec::new(), Experiment::on_puzzles([tree(2)]).named(["+1"]));
    for label in labels {
        experiment = experiment.configuration(label, |trial| trial.search().run(Bfs));
    }
    let results = experiment.run_to_csv(&mut csv).unwrap();
    assert_eq!(column(&csv, "strategy"), ["'=1+1", "' @sum", "'-2", labels[3], labels[4]]);
    assert_eq!(column(&csv, "instance")[0], "'+1");
    let svg = results.plot(Plot::ALL);
    assert!(svg.contains(r"&lt;script&gt;&amp;\u{0}") && !svg.contains(['\0']), "{svg}");
}

#[test]
fn there_is_a_plot_and_a_summary_of_next_to_nothing() {
    for runs in [vec![], vec![stopped("a", "x")], vec![solved("a", "x", 0, 0)]] {
        let results = Results::from_iter(runs);
        let (svg, summary) = (results.plot(Plot::ALL), results.summary().to_string());
        assert!(svg.contains("instances solved") && svg.contains("states generated"));
        assert!(!(svg + &summary).contains("NaN"));
    }
}

#[test]
fn a_scramble_is_fixed_by_its_seed_and_does_not_undo_itself() {
    // The first outputs of SplitMix64 from 0 end in …af, …f4 and …4f.
    let digits = unweighted(0_u64, |&n| (0..256).map(move |digit| n << 8 | digit), |_| false);
    assert_eq!(scramble(&digits, 1, 3, 0), 0x01_af_f4_4f);

    let ring = unweighted(0, |&n: &i32| [(n + 1) % 10, (n + 9) % 10, n], |_| false);
    let ends = Vec::from_iter((0..20).map(|seed| scramble(&ring, 0, 23, seed)));
    assert!(ends.iter().all(|end| [3, 7].contains(end)) && ends.contains(&3) && ends.contains(&7));
    let corridor = unweighted(0, |&n: &i32| (n < 4).then_some(n + 1), |_| false);
    assert_eq!(scramble(&corridor, 0, 100, 0), 4);
}

#[test]
fn solutions_that_are_not_proved_are_held_against_the_optimum() {
    // Backtracking takes single steps: 4, 17 and 30 of them, where the best ways take 2, 9 and 15.
    let stairs = |top: u32| {
        unweighted(
            0,
            move |&n: &u32| [n + 1, n + 2].into_iter().filter(move |&next| next <= top),
            move |&n| n == top,
        )
    };
    let results = Experiment::on_puzzles([0, 4, 17, 30].map(stairs))
        .strategy(Backtrack)
        .configuration("bfs", |trial| trial.search().budget(Budget::new().nodes(20)).run(Bfs))
        .run();
    let summary = results.summary();
    let [backtrack, bfs] = &summary.tallies[..] else { panic!("{summary}") };
    assert_eq!(
        (backtrack.found, backtrack.good_enough, backtrack.solved, bfs.solved),
        (4, 4, 0, 3)
    );
    assert_eq!(
        (summary.common, backtrack.figures.unwrap().cost, bfs.figures.unwrap().cost),
        (3, 4.0, 2.0)
    );
    // The first optimum is 0, and the last is not known.
    let ratio = backtrack.cost_ratio.unwrap();
    assert_eq!((ratio.instances, ratio.worst), (2, 2.0));
    assert!((ratio.mean - (2.0_f64 * 17.0 / 9.0).sqrt()).abs() < 1e-9);

    let text = summary.to_string();
    let rows =
        Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")));
    assert!(
        rows[0].starts_with("strategy finished stopped")
            && rows[1].starts_with("backtrack 4 of 4 0 4 "),
        "{text}"
    );
    assert_eq!(rows[5], "backtrack 4 of 4 0 4 2 1.94 2.00");
    let svg = results.plot(&[Plot::CostByNodes]);
    assert!(svg.contains("cost over the optimum") && svg.contains("2×"));
    assert_eq!(svg.matches("<circle").count(), 4);
}

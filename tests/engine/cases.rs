//! One table of cases, worked out on paper, for every strategy.

use fewest::{Cost, Outcome, Search};

use crate::graph::{Graph, both_ways, strategies, with_table};

/// The name, the graph, the lower bounds, `max_cost`, and the answer.
///
/// `SA2` is a move from S to A that costs 2, `M` is `u64::MAX`, and G and H are goals. An answer
/// lists the moves taken.
const CASES: &[(&str, &str, &str, Option<Cost>, &str)] = &[
    ("the first parent breaks the tie wrongly", "SA1 SB0 AG0 BG1", "", None, "SA1 AG0"),
    ("the first goal met has more moves", "SA1 SG2 AG1", "", None, "SG2"),
    ("an equal cost with fewer moves is better", "SA0 SB0 AB0 BG0", "", None, "SB0 BG0"),
    ("a cut-off cycle is not hopeless", "SA2 SB1 AG1 AB0 BA0", "", None, "SB1 BA0 AG1"),
    ("best-first meets the later goal first", "SA1 SB1 AG1 BH1", "A1", None, "SA1 AG1"),
    ("an inconsistent bound reopens", "SB2 SA0 AB1 BG2", "A3", None, "SA0 AB1 BG2"),
    ("a sum past the maximum", "SAM AG1", "", None, "overflow"),
    ("that sum is beyond any bound", "SAM AG1", "", Some(Cost::MAX), "none within"),
    ("an overflow elsewhere is harmless", "SA1 SG1 AGM", "", None, "SG1"),
    ("the maximum itself is a cost", "SAM AG0", "", None, "SAM AG0"),
    ("an estimate past the maximum", "SA1 SG5 AGM", "AM", None, "SG5"),
    ("a solution names the move taken", "SG2 SG1", "", None, "SG1"),
    ("of twin moves, the first", "SA1 SA1 AG1", "", None, "SA1 AG1"),
    ("self-loops", "SS0 SA1 AA1 AG1", "", None, "SA1 AG1"),
    ("a free cycle and no goal", "SA0 AB0 BS0", "", None, "unsolvable"),
    ("a goal that nothing reaches", "SA1 AS1 BG1", "", None, "unsolvable"),
    ("no moves at all", "", "", None, "unsolvable"),
    ("a dead start", "SA1", "S-", None, "unsolvable"),
    ("a bound at the optimum", "SA1 AB1 BG1", "", Some(3), "SA1 AB1 BG1"),
    ("a bound just below it", "SA1 AB1 BG1", "", Some(2), "none within"),
    ("a bound of zero", "SG1", "", Some(0), "none within"),
    ("a bound of zero and free moves", "SA0 AG0", "", Some(0), "SA0 AG0"),
    ("a wide bound and a deep first goal", "SA1 AB1 BC1 CH1 SD1 DG1", "", Some(99), "SD1 DG1"),
    ("the sides meet twice", "SA1 SB1 SC1 BD1 AE1 DG1 EG1", "", None, "SA1 AE1 EG1"),
];

fn node(name: char) -> usize {
    "SABCDEGH".find(name).unwrap()
}

fn cost(text: &str) -> Option<Cost> {
    if text == "M" { Some(Cost::MAX) } else { text.parse().ok() }
}

pub fn parse(edges: &str, bounds: &str) -> Graph {
    let at = |word: &str, place| node(word.chars().nth(place).unwrap());
    let edge = |word: &str| (at(word, 0), at(word, 1), cost(&word[2..]).unwrap());
    let mut graph = Graph { nodes: 8, goals: vec![node('G'), node('H')], ..Graph::default() };
    graph.edges = edges.split_whitespace().map(edge).collect();
    graph.bounds = vec![Some(0); graph.nodes];
    for word in bounds.split_whitespace() {
        graph.bounds[at(word, 0)] = cost(&word[1..]);
    }
    graph
}

#[test]
fn every_strategy_answers_every_case() {
    for &(name, edges, bounds, max_cost, expected) in CASES {
        let words: Vec<&str> = edges.split_whitespace().collect();
        for is_dense in [false, true] {
            let graph = Graph { is_dense, ..parse(edges, bounds) };
            both_ways!(graph, |puzzle, costs| {
                for strategy in [strategies(), with_table(0), with_table(1)].into_iter().flatten() {
                    let search = Search::new(puzzle);
                    let search =
                        if let Some(bound) = max_cost { search.max_cost(bound) } else { search };
                    let report = search.run(&strategy);
                    let label = format!("{name}: {} {costs}", strategy.name());
                    graph.judge(&report, max_cost, &label);
                    let answer = match report.outcome() {
                        Outcome::Solved(found) => found
                            .moves()
                            .iter()
                            .map(|&edge| words[edge])
                            .collect::<Vec<_>>()
                            .join(" "),
                        Outcome::Unsolvable => "unsolvable".into(),
                        Outcome::NoneWithinBound => "none within".into(),
                        _ => "overflow".into(),
                    };
                    assert_eq!(answer, expected, "{label}");
                }
            });
        }
    }
}

#[test]
fn a_start_that_is_a_goal_takes_no_moves() {
    let graph = Graph { goals: vec![0], ..parse("SA1 AS1", "") };
    let puzzle = graph.unit().unwrap();
    for strategy in strategies() {
        let solution = Search::new(&puzzle).max_cost(0).run(strategy).into_solution().unwrap();
        assert_eq!((solution.states(), solution.cost()), (&[0][..], 0));
    }
}

#[test]
fn a_late_batch_hides_no_tied_goal() {
    // Node 3 ties with both goals, and its successor, which comes late, has a lower estimate.
    let graph = Graph {
        nodes: 7,
        edges: vec![(0, 1, 2), (0, 2, 1), (2, 3, 1), (2, 4, 4), (1, 5, 3), (3, 6, 1)],
        goals: vec![4, 5],
        bounds: [0, 0, 0, 3, 0, 0, 0].map(Some).to_vec(),
        is_shrunk: true,
        ..Graph::default()
    };
    let report = graph.search(&graph.weighted(), None).run(fewest::AStar);
    assert_eq!(report.solution().unwrap().states(), [0, 1, 5]);
}

//! Listing through a perimeter's table, against trying every path.

use std::ops::ControlFlow;

use fewest::{Budget, Cost, Perimeter, PerimeterTable, Report, Search, Solution, StopReason};
use proptest::prelude::proptest;

use crate::graph::{Edge, Graph, Node, Shareable, both_ways, graphs, seeded};
use crate::perimeter::{bushy_graph, distances};

/// A solution's cost, its number of moves, the place of its start, and its moves.
type Entry = (u128, usize, usize, Vec<Edge>);

fn starts(graph: &Graph) -> Vec<Node> {
    graph.starts.clone().unwrap_or(vec![0])
}

/// Every solution that costs at most `limit`, in canonical order.
fn every_solution(graph: &Graph, limit: u128) -> Vec<Entry> {
    let (starts, mut found) = (starts(graph), Vec::new());
    let firsts = starts.iter().enumerate().filter(|&(at, start)| !starts[..at].contains(start));
    let mut paths = Vec::from_iter(firsts.map(|(at, &start)| (at, vec![start], Vec::new(), 0)));
    while let Some((place, nodes, edges, cost)) = paths.pop() {
        let here = nodes[edges.len()];
        if graph.goals.contains(&here) {
            found.push((cost, edges.len(), place, edges.clone()));
            if !edges.is_empty() {
                continue;
            }
        }
        for (edge, &(from, to, price)) in graph.edges.iter().enumerate() {
            let is_round_trip = to == nodes[0] && graph.goals.contains(&to) && edges.len() != 1;
            let cost = cost + u128::from(price);
            if from == here && cost <= limit && (is_round_trip || !nodes.contains(&to)) {
                let longer = ([&nodes[..], &[to]].concat(), [&edges[..], &[edge]].concat());
                paths.push((place, longer.0, longer.1, cost));
            }
        }
    }
    found.sort();
    found
}

/// Lists up to `most` solutions.
fn list<P: Shareable<State = Node, Move = Edge>>(
    graph: &Graph,
    search: Search<P>,
    table: &PerimeterTable<&P>,
    (slack, most, threads): (Cost, usize, usize),
) -> (Vec<Entry>, Report<Node, Edge>) {
    let mut found = Vec::new();
    let keep = |solution: &Solution<Node, Edge>| {
        let place = starts(graph).iter().position(|&start| start == solution.states()[0]).unwrap();
        let moves = solution.moves().to_vec();
        assert!(moves.iter().map(|&edge| &graph.edges[edge].1).eq(&solution.states()[1..]));
        found.push((solution.cost().into(), moves.len(), place, moves));
        if found.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let report = match threads {
        #[cfg(feature = "parallel")]
        2.. => search
            .run(fewest::ParallelPerimeter.threads(threads).with_table(table).listing(slack, keep)),
        _ => search.run(Perimeter.with_table(table).listing(slack, keep)),
    };
    (found, report)
}

fn judge<P: Shareable<State = Node, Move = Edge>>(
    graph: &Graph,
    puzzle: &P,
    slack: Cost,
    work: u64,
) {
    let mut expected = every_solution(graph, Cost::MAX.into());
    let limit = expected.first().map_or(0, |best| best.0) + u128::from(slack);
    expected.retain(|entry| entry.0 <= limit);
    let (table, search) = (PerimeterTable::new(puzzle), || graph.search(puzzle, None));
    let all = (slack, usize::MAX, 1 + work as usize % 2);

    for budget in [Budget::new().nodes(work), Budget::new().memory(200 * work as usize).nodes(999)]
    {
        let (found, report) = list(graph, search().budget(budget), &table, all);
        assert!(expected.starts_with(&found), "{graph:?}");
        assert!(report.stopped().is_some() || found == expected, "{graph:?}");
    }
    let (found, report) = list(graph, search(), &table, all);
    graph.judge(&report, None, "a listing");
    assert_eq!(found, expected, "{graph:?}");
    assert_eq!(list(graph, search().any_optimal(), &table, all).0, expected, "{graph:?}");

    if expected.len() >= 2 {
        let (found, report) = list(graph, search(), &table, (slack, 2, 1));
        assert_eq!(found, expected[..2]);
        assert_eq!(report.stopped().unwrap().reason, StopReason::GoodEnough);
    }
    expected.retain(|entry| entry.0 <= 3);
    assert_eq!(list(graph, search().max_cost(3), &table, all).0, expected, "{graph:?}");
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn it_lists_every_solution_within_the_slack_in_order(
        graph in graphs(),
        picks in proptest::collection::vec(0..100_usize, 0..4),
        is_blind: bool,
        slack in 0..6_u64,
        work in 0..40_u64,
    ) {
        let starts = (picks.len() != 1).then(|| picks.iter().map(|pick| pick % graph.nodes).collect());
        let graph = Graph { starts, bounds: if is_blind { vec![] } else { graph.bounds }, ..graph };
        both_ways!(graph, |puzzle, _costs| judge(&graph, puzzle, slack, work));
    }
}

/// With so little memory the table has filters, and the sweeps are long.
#[test]
fn sweeps_miss_no_solution_that_comes_late_or_early() {
    let mut listed = 0;
    for seed in 0..12 {
        let graph = Graph { is_shrunk: true, ..bushy_graph(seed, 1) };
        let (truth, puzzle) = (distances(&graph), graph.unit().unwrap());
        let table = PerimeterTable::new(&puzzle);
        for (start, slack) in (10..16).filter(|start| truth.contains_key(start)).zip([3, 0, 1, 2]) {
            let graph = Graph { starts: Some(vec![start]), ..graph.clone() };
            let budget = Budget::new().memory([24_000, 60_000, 1 << 20][seed as usize % 3]);
            let search = graph.search(&puzzle, None).without_hand_overs().budget(budget);
            let (found, _) = list(&graph, search, &table, (slack, usize::MAX, 1 + start % 2));
            assert_eq!(found, every_solution(&graph, (truth[&start] + slack).into()), "{seed}");
            listed += found.len();
        }
    }
    assert!(listed > 200, "{listed}");
}

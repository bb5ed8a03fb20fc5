//! Random graphs, against brute force and against `pathfinding`.

use fewest::{Budget, Cost, MoveCost, Puzzle, StopReason, Strategy};
use proptest::prelude::{prop_assert_eq, prop_assume, proptest};

use crate::graph::{
    Edge, Graph, Node, Shareable, both_ways, graphs, long_thin_graph, seeded, strategies,
    with_table,
};

fn judge_all<P: Shareable<State = Node, Move = Edge>>(
    graph: &Graph,
    puzzle: &P,
    costs: &str,
    table: usize,
) {
    let best = graph.canonical().and_then(|(cost, ..)| Cost::try_from(cost).ok());
    let bounds = match best {
        Some(best) => [None, Some(best), best.checked_sub(1), Some(best.saturating_add(5))],
        None => [None, Some(0), Some(3), Some(7)],
    };
    for max_cost in bounds {
        // Without a table that holds them, cycles of unit cost end only at a goal or a bound.
        let ends = costs == "weighted" || best.is_some() || max_cost.is_some();
        for strategy in
            strategies().into_iter().chain(with_table(table).into_iter().filter(|_| ends))
        {
            let label = format!("{} {costs}, table {table}", strategy.name());
            graph.judge(&graph.search(puzzle, max_cost).run(&strategy), max_cost, &label);
            let any = graph.search(puzzle, max_cost).any_optimal().run(&strategy);
            graph.judge(&any, max_cost, &format!("{label}, any optimal"));
            if ends && table == 3 {
                let plain = graph.search(puzzle, max_cost).without_hand_overs().without_widening();
                let report = plain.run(&strategy);
                graph.judge(&report, max_cost, &format!("{label}, as named"));
                assert!(!report.stats().handed_over, "{label}");
            }
        }
    }
}

/// Raises a budget from nothing until it is enough.
fn judge_each_budget<P: Puzzle<State = Node, Move = Edge>>(
    graph: &Graph,
    puzzle: &P,
    strategy: &dyn Strategy<P>,
    label: &str,
) {
    for nodes in 0.. {
        let report = graph.search(puzzle, None).budget(Budget::new().nodes(nodes)).run(strategy);
        graph.judge(&report, None, label);
        assert!(report.stats().expanded <= nodes, "{label}");
        if report.stopped().is_none_or(|stopped| stopped.reason != StopReason::Nodes) {
            break;
        }
    }
    for bytes in (0..1500).step_by(100) {
        let report =
            graph.search(puzzle, None).budget(Budget::new().memory(bytes).nodes(300)).run(strategy);
        graph.judge(&report, None, label);
        assert!(report.stats().peak_memory <= bytes, "{label}");
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn every_strategy_gives_the_canonical_path(graph in graphs(), table in 0..4_usize) {
        both_ways!(graph, |puzzle, costs| judge_all(&graph, puzzle, costs, table));
    }

    #[test]
    fn the_earliest_of_the_best_starts_wins(
        graph in graphs(),
        picks in proptest::collection::vec(0..100_usize, 0..4),
    ) {
        let starts = picks.iter().map(|pick| pick % graph.nodes).collect();
        let graph = Graph { starts: Some(starts), ..graph };
        both_ways!(graph, |puzzle, costs| judge_all(&graph, puzzle, costs, picks.len()));
    }

    #[test]
    fn the_cost_is_the_one_that_pathfinding_finds(graph in graphs()) {
        let puzzle = graph.weighted();
        let successors = |node: &Node| -> Vec<_> {
            let priced = |(edge, next)| (next, u128::from(puzzle.cost(node, &edge, &next).get()));
            puzzle.successors(node).into_iter().map(priced).collect()
        };
        let theirs = pathfinding::prelude::dijkstra(&0, successors, |node| puzzle.is_goal(node));
        let theirs = theirs.and_then(|(_, cost)| Cost::try_from(cost).ok());
        for strategy in strategies() {
            let ours = graph.search(&puzzle, None).run(strategy);
            prop_assert_eq!(ours.solution().map(|solution| solution.cost()), theirs);
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_budget_makes_an_outcome_false(graph in graphs()) {
        prop_assume!(graph.nodes > 2);
        both_ways!(graph, |puzzle, costs| for strategy in strategies() {
            let label = format!("{} {costs} on a budget", strategy.name());
            judge_each_budget(&graph, puzzle, &strategy, &label);
        });
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Long enough for the bound to widen and overshoot, and too large for brute force. BFS, which
    /// the smaller graphs vouch for, gives the answer.
    #[test]
    fn long_thin_graphs_agree(seed: u64, dearest in 1..40_u64, table in 95..200_usize) {
        let graph = long_thin_graph(seed, dearest);
        both_ways!(graph, |puzzle, _costs| {
            let expected = graph.search(puzzle, None).run(fewest::Bfs).into_solution();
            prop_assume!(expected.is_some());
            for strategy in strategies().into_iter().chain(with_table(table)) {
                prop_assert_eq!(&graph.search(puzzle, None).run(&strategy).into_solution(), &expected);
                let any = graph.search(puzzle, None).any_optimal().run(&strategy).into_solution().unwrap();
                prop_assert_eq!(Some(any.cost()), expected.as_ref().map(|best| best.cost()));
                prop_assert_eq!(fewest::replay(puzzle, 0, any.moves()), Ok(any));
            }
        });
    }
}

#[test]
fn a_stopped_pass_over_a_widened_bound_proves_nothing() {
    let edges = (0..60).map(|node| (node, node + 1, 1)).chain([(20, 60, 1)]).collect();
    let graph = Graph { nodes: 61, edges, goals: vec![60], ..Graph::default() };
    both_ways!(graph, |puzzle, costs| for strategy in strategies() {
        let label = format!("{} {costs} on a budget", strategy.name());
        judge_each_budget(&graph, puzzle, &strategy, &label);
    });
}

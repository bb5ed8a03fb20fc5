//! Every search from the goals comes to an end, on correct puzzles of awkward shapes.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use fewest::{Budget, Cost, Perimeter, PerimeterTable, Search, StopReason, StrategyKind, Traced};
use proptest::prelude::*;

use crate::graph::{Graph, Watcher, backward_strategies, both_ways, seeded};
use crate::maps::Map;

/// Up to three parts that no edge joins: lines, rings, or tangles of one-way and two-way moves. A
/// node that reaches no goal may have any bound, or none.
fn islands(seed: u64) -> Graph {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut graph = Graph { is_shrunk: random.bool(), ..Graph::default() };
    let dearest = [1, 1, 1, 4][random.usize(..4)];
    for _ in 0..random.usize(1..=3) {
        let (first, len) = (graph.nodes, [2, 7, 40, 90][random.usize(..4)]);
        let (degree, reach, is_two_way) =
            (random.usize(1..=3), [1, 3, len][random.usize(..3)], random.bool());
        for from in (0..len).flat_map(|node| std::iter::repeat_n(node, degree)) {
            let to = from + random.usize(1..=reach);
            if to < len || random.bool() {
                let (from, to, cost) = (first + from, first + to % len, random.u64(1..=dearest));
                graph.edges.push((from, to, cost));
                graph.edges.extend(is_two_way.then_some((to, from, cost)));
            }
        }
        graph.nodes += len;
    }
    graph.goals = (0..random.usize(1..=2)).map(|_| random.usize(..graph.nodes)).collect();
    graph.starts = Some(vec![random.usize(..graph.nodes)]);
    let mut is_live = Vec::from_iter((0..graph.nodes).map(|node| graph.goals.contains(&node)));
    while let Some(edge) = graph.edges.iter().find(|edge| is_live[edge.1] && !is_live[edge.0]) {
        is_live[edge.0] = true;
    }
    let dead_bounds = [Some(0), Some(0), [Some(0), None, Some(1 << 40)][random.usize(..3)]];
    graph.bounds = is_live
        .iter()
        .map(|&is_live| if is_live { Some(0) } else { dead_bounds[random.usize(..3)] })
        .collect();
    graph
}

proptest! {
    #![proptest_config(seeded(500))]

    /// BFS, which the small graphs vouch for, gives the answer.
    #[test]
    fn on_islands_each_gives_the_answer_or_keeps_to_its_budget(seed: u64, bytes in 0..20_000_usize) {
        let graph = islands(seed);
        both_ways!(graph, |puzzle, costs| {
            let expected = graph.search(puzzle, None).run(StrategyKind::Bfs);
            for strategy in backward_strategies() {
                let run = |budget| graph.search(puzzle, None).budget(budget).run(&strategy);
                let (roomy, tight) = (run(Budget::new().nodes(200_000)), run(Budget::new().nodes(1000).memory(bytes)));
                prop_assert_eq!(roomy.outcome(), expected.outcome(), "{} {}", strategy.name(), costs);
                let is_spent = tight.stopped().is_some_and(|stopped| matches!(stopped.reason, StopReason::Nodes | StopReason::Memory));
                prop_assert!(is_spent || tight.outcome() == expected.outcome(), "{} {}: {:?}", strategy.name(), costs, tight);
                prop_assert!(tight.lower_bound() <= expected.lower_bound() && tight.stats().peak_memory <= bytes);
            }
        });
    }
}

#[test]
fn when_either_side_runs_out_the_answer_is_known() {
    let is_open = |(x, y)| x < 10 && y < 10 || x < 6 && y == 11;
    for (start, goal) in [((0, 0), (0, 11)), ((0, 11), (0, 0))] {
        let graph = Map(12).graph(start, goal, &is_open);
        both_ways!(graph, |puzzle, costs| for strategy in backward_strategies() {
            let report =
                graph.search(puzzle, None).budget(Budget::new().nodes(2000)).run(&strategy);
            assert!(report.is_unsolvable(), "{} {costs}: {report:?}", strategy.name());
        });
    }
}

#[test]
fn a_pass_that_expands_nothing_is_not_made_for_ever() {
    for bound in [None, Some(Cost::MAX / 2)] {
        let (edges, bounds) = (vec![(1, 3, 1), (2, 0, 1)], vec![Some(0), Some(0), Some(0), bound]);
        let graph = Graph {
            nodes: 4,
            edges,
            bounds,
            starts: Some(vec![1]),
            goals: vec![0],
            ..Graph::default()
        };
        both_ways!(graph, |puzzle, costs| for strategy in backward_strategies() {
            let report =
                graph.search(puzzle, None).budget(Budget::new().nodes(1000)).run(&strategy);
            assert!(report.is_unsolvable(), "{} {costs}: {report:?}", strategy.name());
        });
    }
}

#[test]
fn where_paths_keep_meeting_a_perimeter_hands_over_and_does_not_hang() {
    let graph = Map(70).graph((0, 0), (69, 69), &|_| true);
    let within = |bytes| Budget::new().memory(bytes).nodes(300_000);
    let unit = &graph.unit().unwrap();
    let expected = graph.search(unit, None).run(StrategyKind::Bfs).into_solution().unwrap();
    assert_eq!(expected.cost(), 2 * 69);
    for strategy in backward_strategies().into_iter().skip(1) {
        let run = |bytes| graph.search(unit, None).budget(within(bytes)).run(&strategy);
        let report = run(150_000);
        assert_eq!((report.solution(), report.stats().handed_over), (Some(&expected), true));
        assert_eq!(run(40_000).stopped().unwrap().reason, StopReason::Memory);
    }
    let as_named =
        graph.search(unit, None).without_hand_overs().budget(within(150_000).nodes(50_000));
    assert!(!as_named.run(Perimeter).stats().handed_over);

    // A bound of the puzzle's own brings in IDA*, which fares no better.
    let bounds = (0..graph.nodes).map(|node| Some((node != graph.goals[0]).into())).collect();
    let guided = Graph { bounds, ..graph.clone() };
    for strategy in backward_strategies() {
        let report =
            guided.search(&guided.unit().unwrap(), None).budget(within(150_000)).run(&strategy);
        assert_eq!(report.solution(), Some(&expected), "{}", strategy.name());
    }
}

#[test]
fn a_trace_shows_the_expansions_that_were_counted() {
    for seed in 0..40 {
        let watcher = Arc::new(Watcher::default());
        let graph = Graph { watcher: Some(watcher.clone()), ..islands(seed) };
        both_ways!(graph, |puzzle, costs| for strategy in backward_strategies() {
            let expanded = graph.search(puzzle, None).run(&strategy).stats().expanded;
            assert_eq!(
                watcher.traced.swap(0, Relaxed),
                expanded,
                "{} {costs}, seed {seed}",
                strategy.name()
            );
        });
    }

    // With no predecessors, the table is made by listing successors, which `Traced` sees too.
    let map = Graph {
        slip: Some(crate::graph::Slip::OnlyReversible),
        ..Map(9).graph((0, 0), (8, 8), &|_| true)
    };
    let mut shown = 0;
    let traced = Traced::new(map.unit().unwrap(), |event| {
        shown += u64::from(matches!(event, fewest::Event::Expand { .. }))
    });
    let table = PerimeterTable::new(&traced);
    let expanded = Search::new(&traced).run(Perimeter.sweeping(&table)).stats().expanded;
    drop(table);
    drop(traced);
    assert_eq!(shown, expanded);
}

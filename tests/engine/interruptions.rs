//! Searches that are paused, or stopped with something to show.

use std::time::Duration;

use fewest::{
    Anytime, Budget, Cancel, Cause, Cost, Puzzle, Report, Stepper, StopReason, StrategyKind,
};
use proptest::prelude::proptest;

use crate::graph::{
    Edge, Graph, Node, Watcher, both_ways, graphs, long_thin_graph, seeded, strategies,
};

fn judge_slicing(graph: &Graph, puzzle: &impl Puzzle<State = Node, Move = Edge>, seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    for &kind in StrategyKind::ALL {
        let mut search = graph.search(&puzzle, random.bool().then(|| random.u64(..60)));
        if random.bool() {
            search = search.any_optimal();
        }
        let search = search.budget(Budget::new().nodes(if random.bool() {
            random.u64(..40)
        } else {
            u64::MAX
        }));
        let (whole, mut stepper, most) = (search.run(kind), search.stepper(kind), random.u64(..5));
        let sliced = loop {
            let (before, nodes) = (stepper.progress().stats.expanded, random.u64(1..=most.max(1)));
            let slice = if most == 0 {
                Budget::new().time(Duration::ZERO)
            } else {
                Budget::new().nodes(nodes)
            };
            let report = stepper.step(slice);
            assert!(stepper.progress().stats.expanded <= before + nodes, "{kind}");
            assert!(stepper.best().is_none_or(|best| graph.is_real(best)), "{kind}");
            if let Some(report) = report {
                break report;
            }
        };
        assert_eq!(sliced.outcome(), whole.outcome(), "{kind}");
        assert_eq!(sliced.stats().expanded, whole.stats().expanded, "{kind}");
        assert_eq!(stepper.step(Budget::new()).unwrap().outcome(), whole.outcome(), "{kind}");
    }
}

/// Raises the node budget from nothing until it is enough.
fn judge_anytime(
    graph: &Graph,
    puzzle: &impl Puzzle<State = Node, Move = Edge>,
    optimum: Option<Cost>,
) {
    let (mut best, mut bound) = (None, 0);
    for nodes in (0..200).chain((200..).step_by(97)) {
        let mut seen = Vec::new();
        let search = graph.search(puzzle, None).budget(Budget::new().nodes(nodes));
        let report = search
            .on_improvement(|found| seen.push((found.cost(), found.moves().len())))
            .run(Anytime);
        let cost = report.best().map(|found| found.cost());
        assert!(
            report
                .best()
                .is_none_or(|found| fewest::replay(puzzle, 0, found.moves()).as_ref() == Ok(found))
        );
        assert!(
            seen.is_sorted_by(|a, b| a > b) && seen.last().map(|last| last.0) == cost,
            "{seen:?}"
        );
        assert!(
            best.is_none() || cost.is_some() && cost <= best,
            "{best:?} became {cost:?} in {graph:?}"
        );
        assert!(
            report.lower_bound() >= bound
                && optimum.is_none_or(|optimum| report.lower_bound() <= optimum)
        );
        (best, bound) = (cost, report.lower_bound());
        if report.stopped().is_none_or(|stopped| stopped.reason != StopReason::Nodes) {
            break;
        }
    }
    assert_eq!(best, optimum);

    for factor in [1.0, 1.5, f64::INFINITY] {
        let report = graph.search(puzzle, None).run(Anytime.within(factor));
        let cost = report.best().map(|found| found.cost());
        assert_eq!(cost.is_some(), optimum.is_some());
        assert!(
            factor.is_infinite()
                || cost.zip(optimum).is_none_or(|(cost, best)| cost as f64 <= factor * best as f64)
        );
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_slicing_gives_the_whole_run(graph in graphs(), seed: u64) {
        both_ways!(graph, |puzzle, _costs| judge_slicing(&graph, puzzle, seed));
    }

    #[test]
    fn anytime_closes_in_on_the_optimum(graph in graphs()) {
        let optimum = graph.best_cost(0).and_then(|cost| cost.try_into().ok());
        both_ways!(graph, |puzzle, _costs| judge_anytime(&graph, puzzle, optimum));
    }

    #[test]
    fn no_proof_rests_on_an_expansion_that_cancelled(graph in graphs(), listing in 0..12_u64) {
        for place in 0..strategies::<crate::graph::Walk<Cost>>().len() + StrategyKind::TEXTBOOK.len() {
            let cancel = Cancel::new();
            let watcher = Watcher { fails_at: Some((listing, cancel.clone())), ..Watcher::default() };
            let graph = Graph { watcher: Some(watcher.into()), ..graph.clone() };
            both_ways!(graph, |puzzle, costs| {
                let textbook = StrategyKind::TEXTBOOK.iter().map(|&kind| Box::new(kind) as _);
                let strategy = strategies().into_iter().chain(textbook).nth(place).unwrap();
                let report = graph.search(puzzle, None).budget(Budget::new().cancel_on(&cancel)).run(&strategy);
                let state = if cancel.is_cancelled() { "cancelled" } else { "whole" };
                graph.judge(&report, None, &format!("{} {costs}, {state}", strategy.name()));
            });
        }
    }

    /// Bounds drawn at random are often too high.
    #[test]
    fn a_wrong_bound_never_loses_a_path_or_gets_a_false_one_claimed(graph in graphs(), seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let graph = Graph { bounds: (0..graph.nodes).map(|_| Some(random.u64(..9))).collect(), is_mirrored: false, ..graph };
        let is_solvable = graph.best_cost(0).is_some() && graph.edges.iter().all(|edge| edge.2 < 1 << 32);
        let least_bound = graph.starts.as_deref().unwrap_or(&[0]).iter().filter_map(|&start| graph.bounds[start]).min();
        both_ways!(graph, |puzzle, _costs| for kind in StrategyKind::ALL {
            let report = graph.search(puzzle, None).run(kind);
            if !matches!(kind, StrategyKind::Bfs | StrategyKind::Bidirectional) {
                assert!(report.solution().is_none_or(|proved| Some(proved.cost()) >= least_bound), "{kind}: {report:?}");
            }
            if is_solvable && *kind != StrategyKind::Bidirectional {
                let found = report.best().unwrap_or_else(|| panic!("{kind}: {report:?}"));
                assert!(graph.is_real(found) && report.lower_bound() <= found.cost(), "{kind}: {report:?}");
                assert!(report.stopped().is_none_or(|stopped| stopped.to_string().contains("lower bound")), "{kind}: {report:?}");
            }
        });
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn so_it_is_on_longer_searches(seed: u64, dearest in 1..40_u64) {
        let graph = long_thin_graph(seed, dearest);
        both_ways!(graph, |puzzle, _costs| {
            judge_slicing(&graph, puzzle, seed);
            judge_anytime(&graph, puzzle, graph.search(puzzle, None).run(fewest::Bfs).solution().map(|best| best.cost()));
        });
    }
}

fn node_by_node<P: Puzzle>(mut stepper: Stepper<P>) -> Report<P::State, P::Move> {
    loop {
        if let Some(report) = stepper.step(Budget::new().nodes(1)) {
            return report;
        }
    }
}

#[test]
fn a_pause_does_not_make_anytime_content_sooner() {
    for seed in 0..20 {
        let graph = long_thin_graph(seed, 17);
        let puzzle = &graph.weighted();
        let search = graph.search(&puzzle, None).any_optimal();
        for strategy in [Anytime, Anytime.within(1.1), Anytime.within(2.0)] {
            let (whole, sliced) = (search.run(strategy), node_by_node(search.stepper(strategy)));
            assert_eq!(sliced.outcome(), whole.outcome(), "{seed}");
            assert_eq!(sliced.lower_bound(), whole.lower_bound(), "{seed}");
            assert_eq!(sliced.stats().expanded, whole.stats().expanded, "{seed}");
        }
    }
}

#[test]
fn a_bound_that_an_earlier_solution_has_refuted_proves_nothing() {
    // Solutions of 5 and then of 3 are found, where the start's bound allows none under 10.
    let edges = vec![(0, 1, 1), (0, 2, 1), (1, 4, 4), (2, 3, 1), (3, 4, 1)];
    let bounds = [10, 0, 0, 0, 0].map(Some).to_vec();
    let graph = Graph { nodes: 5, edges, goals: vec![4], bounds, ..Graph::default() };
    let puzzle = &graph.weighted();
    let search = graph.search(&puzzle, None);
    for kind in [StrategyKind::AStar, StrategyKind::IdaStar, StrategyKind::Anytime] {
        for report in [search.run(kind), node_by_node(search.stepper(kind))] {
            let cause = report.stopped().and_then(|stopped| stopped.cause);
            assert_eq!(cause, Some(Cause::HighBound), "{kind}");
        }
    }
}

#[test]
fn a_factor_is_compared_exactly() {
    // The start's bound is the optimum, which as a float is the same as the dearer solution's cost.
    let optimum = 1 << 60;
    let detour =
        (0..40).map(|node| (node, node + 1, 0)).chain([(40, 41, optimum), (0, 41, optimum + 1)]);
    let (edges, bounds) = (detour.collect(), vec![Some(optimum); 41]);
    let graph =
        Graph { nodes: 42, edges, goals: vec![41], bounds, is_shrunk: true, ..Graph::default() };
    for factor in [1.0, 0.5, -1.0, f64::NAN] {
        let report = graph.search(&graph.weighted(), None).run(Anytime.within(factor));
        assert_eq!(report.best().map(|best| best.cost()), Some(optimum), "{factor}");
    }
}

#[test]
fn an_improvement_costs_what_its_moves_do() {
    // Of two moves to one state the beam may keep the dearer, and then meets two goals from there.
    let edges = vec![(0, 1, 5), (0, 4, 0), (0, 1, 1), (1, 2, 10), (1, 3, 3)];
    let edges = edges.into_iter().chain((4..300).map(|node| (node, node + 1, 0))).collect();
    let graph = Graph { nodes: 301, edges, goals: vec![2, 3], is_shrunk: true, ..Graph::default() };
    let puzzle = fewest::WithGuess::new(graph.weighted(), |_| Cost::MAX);
    let search = graph.search(&puzzle, None);
    let report = search.run(Anytime.first_solution());
    assert!(graph.is_real(report.best().unwrap()), "{report:?}");
}

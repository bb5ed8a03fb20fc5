//! The way to the best place found.

use std::cell::{Cell, RefCell};

use fewest::{
    AStar, Budget, Cause, Cost, FirstPath, Greedy, Puzzle, Report, Search, StopReason,
    WeightedAStar, unweighted, weighted,
};
use pathfinding::prelude::dijkstra_all;
use proptest::prelude::{prop_assume, proptest};

use crate::graph::{Edge, Graph, Node, both_ways, graphs, seeded};

/// The bound at the end of the closest path, and its cost. The path must be real.
fn rank(graph: &Graph, report: &Report<Node, Edge>) -> (Cost, Cost) {
    let path = report.closest().unwrap();
    let (edges, nodes) = (path.moves().iter().map(|&edge| graph.edges[edge]), path.states());
    let steps = nodes.windows(2).map(|pair| (pair[0], pair[1]));
    assert!(nodes[0] == 0 && edges.clone().map(|edge| (edge.0, edge.1)).eq(steps));
    assert_eq!(edges.map(|edge| edge.2).sum::<Cost>(), path.cost());
    assert_eq!((report.solution(), report.best()), (None, None));
    (graph.bounds[nodes[nodes.len() - 1]].unwrap(), path.cost())
}

fn judge(graph: &Graph, puzzle: &impl Puzzle<State = Node, Move = Edge>) {
    let edges_from = |&node: &Node| {
        graph.edges.iter().filter(move |edge| edge.0 == node).map(|edge| (edge.1, edge.2))
    };
    let costs = dijkstra_all(&0, edges_from).into_iter().map(|(node, way)| (node, way.1));
    let ranks = costs.chain([(0, 0)]).map(|(node, cost)| (graph.bounds[node].unwrap(), cost));
    let (least, search) = (ranks.min().unwrap(), || graph.search(puzzle, None));
    let weighted = search().run(WeightedAStar::new(2.0));
    for report in [search().run(FirstPath), search().run(AStar), search().run(Greedy), weighted] {
        assert!(report.is_unsolvable());
        assert_eq!(rank(graph, &report), least);
    }
    for nodes in 0..8 {
        let report = search().budget(Budget::new().nodes(nodes)).run(FirstPath);
        assert!((least..=(graph.bounds[0].unwrap(), 0)).contains(&rank(graph, &report)));
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn it_has_the_lowest_bound_and_then_the_least_cost(graph in graphs(), seed: u64) {
        prop_assume!(graph.edges.iter().all(|edge| edge.2 < 1 << 32));
        let mut random = fastrand::Rng::with_seed(seed);
        // Mirror images share a bound.
        let pairs = Vec::from_iter((0..graph.nodes).map(|_| Some(random.u64(..4))));
        let bounds = (0..graph.nodes).map(|node| pairs[node >> u8::from(graph.is_mirrored)]).collect();
        let graph = Graph { bounds, goals: Vec::new(), ..graph };
        both_ways!(graph, |puzzle, _costs| judge(&graph, puzzle));
    }
}

#[test]
fn it_takes_no_second_search() {
    let listed = RefCell::new(Vec::new());
    let steps = |&n: &u32| {
        listed.borrow_mut().push(n);
        Some((n + 1, 2)).filter(|_| n < 6)
    };
    let route = weighted(0, steps, |&n| n == 10).guided_by(|&n| 10 - n);
    let report = Search::new(&route).run(FirstPath);
    assert_eq!(report.closest().unwrap().cost(), 12);
    assert!(listed.take().into_iter().eq(0..=6));
}

#[test]
fn it_is_the_path_to_the_goal_if_there_is_one() {
    let route = weighted(0, |&n| [(n + 1, 2)], |&n| n == 3);
    for report in [Search::new(&route).run(FirstPath), Search::new(&route).run(AStar)] {
        assert_eq!(report.closest().unwrap().states(), [0, 1, 2, 3]);
    }
}

#[test]
fn a_dead_start_has_none() {
    let route = weighted(0, |&n| [(n + 1, 2)], |_| false).guided_by(|_| None::<u8>);
    assert_eq!(Search::new(&route).run(FirstPath).closest(), None);
}

#[test]
fn it_outlasts_a_spent_budget() {
    let steps = |at: &Vec<i32>| [vec![at[0] + 1, at[1]], vec![at[0], at[1] + 1]];
    let plane = unweighted(vec![0, 0], steps, |_| false)
        .guided_by(|at| 1 + at[0].abs_diff(9) + at[1].abs_diff(4));
    for bytes in (30_000..90_000).step_by(997) {
        let report = Search::new(&plane).budget(Budget::new().memory(bytes)).run(FirstPath);
        assert_eq!(report.stopped().unwrap().reason, StopReason::Memory);
        assert_eq!(report.closest().unwrap().states().last().unwrap(), &[9, 4], "{bytes}");
        assert!(report.stats().peak_memory <= bytes);
    }

    // The moves of so long a path are found again with an eye on the budget.
    let cancel = fewest::Cancel::new();
    let onward = |&n: &u32| {
        if n == 10_000 {
            cancel.cancel();
        }
        [('+', n + 1)]
    };
    let line = fewest::from_fn(0, onward, |_| false).guided_by(|&n| 10_000_u32.abs_diff(n));
    let report = Search::new(&line).budget(Budget::new().cancel_on(&cancel)).run(FirstPath);
    assert_eq!(report.closest().unwrap().cost(), 10_000);
}

#[test]
fn a_stepper_gives_none_that_has_been_blocked() {
    let wall = Cell::new(u32::MAX);
    let steps = |&n: &u32| Some((n + 1, 1)).filter(|step| step.0 < 9 && step.0 != wall.get());
    let route = weighted(0, steps, |&n| n == 10).guided_by(|&n| 10 - n);
    let mut stepper = Search::new(&route).stepper(FirstPath);
    assert!(stepper.step(Budget::new().nodes(4)).is_none());
    wall.set(2);
    let report = stepper.step(Budget::new()).unwrap();
    assert_eq!((report.stopped().unwrap().cause, report.closest()), (Some(Cause::Changed), None));
}

//! Puzzles with one honest mistake. The outcome must be the true one, or no proof and its cause.

use std::sync::Arc;

use fewest::patterns::{AbstractionError, BuildError, PatternBuilder};
use fewest::{
    Budget, Cause, Cost, Heuristic, Layering, PerimeterTable, Report, Search, StopReason,
    StrategyKind,
};
use proptest::prelude::*;

use crate::graph::{
    Edge, Graph, Node, Slip, Watcher, backward_strategies, both_ways, graphs, seeded,
};
use crate::maps::{Map, line};

fn with_a_slip(graph: Graph, seed: u64) -> Graph {
    let mut random = fastrand::Rng::with_seed(seed);
    let (edge, node) = (random.choice(0..graph.edges.len()), random.usize(..graph.nodes));
    let slips = [
        edge.map(Slip::DropsMove),
        edge.map(|edge| Slip::InventsMove(edge, node)),
        Some(Slip::SameBothWays),
        random.choice(&graph.goals).map(|&goal| Slip::DropsGoal(goal)),
        Some(Slip::InventsGoal(node)),
        Some(Slip::Claims(Layering::Reversible)),
        Some(Slip::OnlyReversible),
    ];
    Graph { slip: slips[random.usize(..slips.len())], ..graph }
}

/// Adds a move that `predecessors` does not list.
fn add_forgotten_move(graph: &mut Graph, from: Node, to: Node) {
    graph.slip = Some(Slip::DropsMove(graph.edges.len()));
    graph.edges.push((from, to, 1));
}

/// Panics unless `report` blames `graph` for something that its witnesses show.
#[track_caller]
fn assert_caught(graph: &Graph, report: &Report<Node, Edge>) {
    let is_move = |from, to| graph.edges.iter().any(|edge| (edge.0, edge.1) == (from, to));
    let is_shown = match (report.stopped().and_then(|stopped| stopped.cause), report.witnesses()) {
        (Some(Cause::MissingPredecessor), &[from, to]) => is_move(from, to),
        (Some(Cause::FalseLayering), &[from, to]) => is_move(from, to) && !is_move(to, from),
        (Some(Cause::FalsePredecessor), &[_, _]) => {
            matches!(graph.slip, Some(Slip::InventsMove(..) | Slip::SameBothWays))
        }
        (Some(Cause::MissingGoal), [goal]) => graph.goals.contains(goal),
        (Some(Cause::FalseGoal), [state]) => !graph.goals.contains(state),
        (Some(Cause::MissedSolution), [goal]) => graph.is_mirrored && graph.goals.contains(goal),
        _ => false,
    };
    let is_unproved =
        report.lower_bound() == 0 && report.best().is_none_or(|best| graph.is_real(best));
    assert!(is_shown && is_unproved, "{report:?}\n{:?}", (graph.nodes < 30).then_some(graph));
}

fn is_faulty(report: &Report<Node, Edge>) -> bool {
    report.stopped().is_some_and(|stopped| stopped.reason == StopReason::FaultyPuzzle)
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn no_slip_gets_a_false_proof(graph in graphs(), seed: u64, limit in 0..12_u64) {
        let graph = with_a_slip(graph, seed);
        both_ways!(graph, |puzzle, costs| for strategy in backward_strategies() {
            for (max_cost, nodes) in [(None, u64::MAX), (Some(limit / 2), u64::MAX), (None, limit)] {
                let report = graph.search(puzzle, max_cost).budget(Budget::new().nodes(nodes)).run(&strategy);
                let label = format!("{} {costs}{}", strategy.name(), if nodes == limit { " on a budget" } else { "" });
                if is_faulty(&report) { assert_caught(&graph, &report) } else { graph.judge(&report, max_cost, &label) }
            }
        });
    }

    #[test]
    fn no_slip_makes_a_table_too_high(graph in graphs(), seed: u64) {
        // Mirror images share an entry of the dense table, and so hide which of them is a goal.
        let graph = with_a_slip(Graph { is_dense: true, ..graph }, seed);
        let (puzzle, truth) = (graph.weighted(), graph.best_cost(0));
        let is_low = |bound: Option<Cost>| truth.is_none_or(|cost| bound.is_some_and(|bound| u128::from(bound) <= cost));
        match Search::new(&puzzle).abstraction(crate::abstractions::WHOLE_STATE) {
            Ok(table) => prop_assert!(is_low(table.estimate(&0))),
            Err(error) => prop_assert!(matches!(error, AbstractionError::Faulty { .. } | AbstractionError::Lacks(_)), "{error}"),
        }
        match PatternBuilder::new().build(puzzle) {
            Ok(table) => prop_assert!(is_low(table.distance(&0)) || matches!(graph.slip, Some(Slip::DropsGoal(_)))),
            Err(error) => prop_assert!(matches!(error, BuildError::Faulty(_) | BuildError::Missing("predecessors")), "{error}"),
        }
    }
}

#[test]
fn one_closure_for_both_directions_is_caught_at_any_size() {
    for (last, goal) in [(20, 10), (50_000, 31_415)] {
        let edges =
            (1..=last).flat_map(|n| [(n, n + 1, 1), (n, 2 * n, 1)]).filter(|edge| edge.1 <= last);
        let (starts, goals) = (Some(vec![1]), vec![goal]);
        let graph =
            Graph { nodes: last + 1, edges: edges.collect(), starts, goals, ..Graph::default() };
        for slip in [Slip::SameBothWays, Slip::OnlyReversible] {
            let graph = Graph { slip: Some(slip), ..graph.clone() };
            both_ways!(graph, |puzzle, _costs| for strategy in backward_strategies() {
                assert_caught(&graph, &graph.search(puzzle, None).run(&strategy));
            });
        }
    }
}

#[test]
fn a_door_that_neither_side_has_met_is_found_before_a_map_is_called_unsolvable() {
    let map = Map(40);
    let mut graph = map.graph((0, 0), (39, 39), &|(x, y)| x.min(y) != 36);
    add_forgotten_move(&mut graph, map.node((35, 39)), map.node((37, 39)));
    both_ways!(graph, |puzzle, _costs| for strategy in backward_strategies() {
        assert_caught(&graph, &graph.search(puzzle, None).run(&strategy));
    });
}

#[test]
fn no_forgotten_door_on_a_small_map_gets_a_false_proof() {
    let (map, mut random, mut caught) = (Map(20), fastrand::Rng::with_seed(8), 0);
    for _ in 0..100 {
        let mut graph = map.graph((0, 0), (19, 19), &|_| true);
        let [from, to] = [(); 2].map(|()| (random.usize(..20), random.usize(..20)));
        add_forgotten_move(&mut graph, map.node(from), map.node(to));
        let by_the_door = (from.0 + from.1) + 1 + (19 - to.0 + 19 - to.1);
        both_ways!(graph, |puzzle, _costs| for strategy in backward_strategies() {
            let report = graph.search(puzzle, None).run(&strategy);
            if is_faulty(&report) {
                assert_caught(&graph, &report);
                caught += 1;
            } else {
                assert_eq!(
                    report.solution().map(|path| path.moves().len()),
                    Some(by_the_door.min(38))
                );
            }
        });
    }
    assert!(caught > 0);
}

#[test]
fn a_forgotten_door_near_a_start_that_a_large_table_holds_is_caught() {
    let map = Map(50);
    let mut graph = map.graph((37, 42), (49, 49), &|_| true);
    add_forgotten_move(&mut graph, map.node((33, 40)), map.node((48, 48)));
    let puzzle = graph.unit().unwrap();
    let table = PerimeterTable::new(&puzzle);
    let from = |start| {
        Search::new(&puzzle).start_at(map.node(start)).run(fewest::Perimeter.with_table(&table))
    };
    // From here the door is too far out of the way to be of use.
    assert_eq!(from((49, 0)).solution().unwrap().cost(), 49);
    assert_caught(&graph, &from((37, 42)));
}

#[test]
fn a_forgotten_door_is_caught_from_many_starts_and_far_along_a_line() {
    for (starts, door, earlier_searches) in [(0..600, 0, 2), (0..1, 780, 0)] {
        let mut graph = Graph { starts: Some(starts.collect()), ..line(2000, 0, &[1999]) };
        add_forgotten_move(&mut graph, door, 1999);
        let puzzle = graph.unit().unwrap();
        let table = PerimeterTable::new(&puzzle);
        let strategy = fewest::Perimeter.with_table(&table);
        for _ in 0..earlier_searches {
            assert!(Search::new(&puzzle).start_at(1000).run(&strategy).solution().is_some());
        }
        assert_caught(&graph, &graph.search(&puzzle, None).run(&strategy));
    }
}

#[test]
fn a_move_that_is_forgotten_in_a_mirror_image_that_no_start_reaches_is_caught() {
    let graph = Graph {
        nodes: 6,
        edges: vec![(0, 2, 0), (0, 5, 2), (1, 4, 2), (1, 3, 0)],
        goals: vec![4, 5],
        is_mirrored: true,
        slip: Some(Slip::DropsMove(2)),
        ..Graph::default()
    };
    assert_caught(&graph, &graph.search(&graph.weighted(), Some(0)).run(fewest::Bidirectional));
}

#[test]
fn a_goal_that_is_not_listed_is_noticed_where_the_search_walks_over_it() {
    // The second lies beyond the flood.
    for (back, ahead) in [(2, 9), (400, 3000)] {
        let graph = Graph {
            slip: Some(Slip::DropsGoal(0)),
            ..line(back + 2 * ahead, back, &[0, back + ahead])
        };
        both_ways!(graph, |puzzle, _costs| for strategy in backward_strategies() {
            let report = graph.search(puzzle, None).run(&strategy);
            assert_caught(&graph, &report);
            assert_eq!(report.witnesses(), [0]);
        });
    }
}

#[test]
fn without_audits_a_claim_is_believed() {
    let graph = Graph { slip: Some(Slip::DropsMove(14)), ..line(9, 4, &[8]) };
    let puzzle = graph.unit().unwrap();
    assert!(is_faulty(&graph.search(&puzzle, None).run(fewest::Perimeter)));
    assert!(graph.search(&puzzle, None).without_audits().run(fewest::Perimeter).is_unsolvable());
}

#[test]
fn a_census_that_would_go_round_for_ever_stops() {
    let ring = Graph {
        nodes: 1000,
        edges: (0..1000).map(|n| (n, (n + 1) % 1000, 1)).collect(),
        ..Graph::default()
    };
    // All but one of its moves can be undone.
    let mut two_way = line(1000, 0, &[]);
    two_way.edges.push((999, 0, 1));
    for (graph, claim) in [
        (&ring, Layering::Forward),
        (&ring, Layering::Reversible),
        (&two_way, Layering::Reversible),
    ] {
        let graph = Graph { slip: Some(Slip::Claims(claim)), starts: None, ..graph.clone() };
        let census = Search::new(&graph.unit().unwrap()).budget(Budget::new().nodes(9000)).census();
        assert_eq!((census.cause(), census.layers()), (Some(Cause::FalseLayering), &[1][..]));
    }
}

#[test]
fn a_stepper_hands_out_no_path_through_a_new_wall() {
    for &kind in StrategyKind::ALL {
        let watcher = Arc::new(Watcher::default());
        let graph = Graph { watcher: Some(watcher.clone()), ..line(101, 0, &[100]) };
        both_ways!(graph, |puzzle, costs| {
            let mut stepper = graph.search(&puzzle, None).stepper(kind);
            if watcher.blocked.get().is_none() {
                assert!(stepper.step(Budget::new().nodes(50)).is_none());
                watcher.blocked.set(3).unwrap();
            }
            let report = stepper.step(Budget::new()).unwrap();
            assert!(report.best().is_none() && stepper.best().is_none(), "{kind} {costs}");
        });
    }

    // These moves hold no data, so nothing else lists them again.
    let wall = std::cell::Cell::new(-1);
    let line =
        fewest::unweighted(0, |&n| Some(n + 1).filter(|&next| next != wall.get()), |&n| n == 100);
    let mut stepper = Search::new(&&line).stepper(fewest::Bfs);
    assert!(stepper.step(Budget::new().nodes(50)).is_none());
    wall.set(10);
    let report = stepper.step(Budget::new()).unwrap();
    assert_eq!((report.stopped().unwrap().cause, report.best()), (Some(Cause::Changed), None));
    assert!(report.outcome().to_string().contains("the puzzle changed"));

    // Nor is it called unsolvable for a wall that has gone.
    let mut stepper = Search::new(&&line).start_at_any([0, 101]).max_cost(200).stepper(fewest::Bfs);
    assert!(stepper.step(Budget::new().nodes(50)).is_none());
    wall.set(-1);
    assert_eq!(stepper.step(Budget::new()).unwrap().stopped().unwrap().cause, Some(Cause::Changed));
}

#[test]
fn a_negative_cost_is_named_with_its_value() {
    let price = |from| if from == 2 { -5 } else { 2 };
    let debt = fewest::sync::weighted(0, |&n| [(n + 1, price(n))], |&n| n == 5)
        .backwards([5], |&n| [(n - 1, price(n - 1))]);
    let (search, cause) = (Search::new(&debt), Some(Cause::NegativeCost { cost: -5 }));
    for kind in StrategyKind::ALL.iter().chain(StrategyKind::TEXTBOOK) {
        assert_eq!(
            search.run(kind).outcome().to_string(),
            "stopped (faulty puzzle); a move costs -5, but costs may not be negative",
            "{kind}"
        );
    }
    let (mut reachable, mut solutions) = (search.reachable(), search.solutions());
    assert_eq!((reachable.by_ref().count(), solutions.next()), (3, None));
    assert_eq!(
        [reachable.cause(), solutions.cause(), search.solve_space().unwrap_err().cause],
        [cause; 3]
    );
}

#[test]
fn a_solution_in_hand_disputes_unsolvable() {
    let graph = Graph { slip: Some(Slip::DropsMove(14)), ..line(9, 4, &[8]) };
    let puzzle = graph.unit().unwrap();
    let search = graph.search(&puzzle, None).without_audits();
    let (denied, unproved) = (search.run(fewest::Perimeter), search.run(fewest::Greedy));
    assert!(denied.is_unsolvable() && unproved.solution().is_none() && unproved.best().is_some());
    assert!(
        !fewest::analysis::Comparison::new([("one", denied), ("other", unproved)], false).agrees()
    );
}

#[test]
fn an_audit_does_not_overflow_numbers_that_the_search_never_met() {
    let divided = |&n: &u32| [2, 3].into_iter().filter(move |by| n % by == 0).map(move |by| n / by);
    let products = fewest::unweighted(1, |&n| [2 * n, 3 * n], |&n| n == 7).backwards([7], divided);
    assert!(Search::new(&products).run(fewest::Bidirectional).is_unsolvable());
}

#[test]
fn a_flood_lists_no_moves_from_a_dead_end() {
    let jumps = [2; 40];
    let evens = fewest::unweighted(0, |&n: &usize| [n + jumps[n], n + 4], |&n| n == 39)
        .guided_by(|&n| (n < 40).then_some(0));
    let mut stepper = Search::new(&&evens).stepper(fewest::AStar);
    assert!(stepper.step(Budget::new().nodes(3)).is_none());
    assert!(stepper.step(Budget::new()).unwrap().is_unsolvable());
}

#[test]
fn a_forgotten_move_is_caught_among_large_numbers_too() {
    // One bit moves along a word. Only a leap, which has no way back, gets it over the gap.
    let steps =
        |&bit: &u64| [bit << 1, bit >> 1].into_iter().filter(|&to| to != 0 && to != 1 << 60);
    let moves = |bit: &u64| steps(bit).chain((*bit == 1 << 59).then_some(1 << 61));
    let word = fewest::unweighted(1, moves, |&bit| bit == 1 << 63).backwards([1 << 63], steps);
    let search = Search::new(&word);
    for report in [search.run(fewest::Bidirectional), search.run(fewest::Perimeter)] {
        assert_eq!(report.witnesses(), [1 << 59, 1 << 61]);
    }
    assert!(matches!(search.abstraction(|&bit| bit), Err(AbstractionError::Faulty { .. })));
}

#[test]
fn a_stepper_tells_a_new_wall_from_a_forgotten_move() {
    let wall = std::cell::Cell::new(-1);
    let steps = |&n: &i32| {
        [n - 1, n + 1].into_iter().filter(|&to| (0..100).contains(&to) && to != wall.get())
    };
    let walled = fewest::unweighted(0, steps, |&n| n == 99).backwards([99], steps);
    let mut stepper = Search::new(&&walled).stepper(fewest::Bidirectional);
    assert!(stepper.step(Budget::new().nodes(50)).is_none());
    wall.set(10);
    assert_eq!(stepper.step(Budget::new()).unwrap().stopped().unwrap().cause, Some(Cause::Changed));

    // On a ring the search has gone the long way round by the time that the wall goes.
    let around =
        |&n: &i32| [(n + 99) % 100, (n + 1) % 100].into_iter().filter(|&to| to != wall.get());
    let ring = fewest::unweighted(8, around, |&n| n == 12).backwards([12], around);
    let mut stepper = Search::new(&&ring).stepper(fewest::Bidirectional);
    assert!(stepper.step(Budget::new().nodes(50)).is_none());
    wall.set(-1);
    assert_eq!(stepper.step(Budget::new()).unwrap().stopped().unwrap().cause, Some(Cause::Changed));

    let graph = Graph { slip: Some(Slip::DropsMove(14)), ..line(9, 4, &[8]) };
    let puzzle = graph.unit().unwrap();
    let mut stepper = graph.search(&&puzzle, None).stepper(fewest::Bidirectional);
    assert!(stepper.step(Budget::new().nodes(1)).is_none());
    assert_caught(&graph, &stepper.step(Budget::new()).unwrap());
}

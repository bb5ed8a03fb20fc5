//! `solutions` and the loop-free cheapest solutions, against brute force.

use std::cell::Cell;

use fewest::analysis::Uncountable;
use fewest::{Budget, Cost, Puzzle, Search, StopReason, from_fn, unweighted, weighted};
use proptest::prelude::proptest;

use crate::graph::{Edge, Graph, Node, both_ways, graphs, long_thin_graph, seeded};

/// The cost, start and moves of each loop-free solution, in canonical order.
fn brute_force(graph: &Graph) -> Vec<(u128, Node, Vec<Edge>)> {
    let mut starts = graph.starts();
    starts.dedup();
    let ends_at_first_goal =
        |edges: &[Edge]| edges.iter().all(|&edge| !graph.goals.contains(&graph.edges[edge].0));
    let from = |start| graph.solutions(start).into_iter().map(move |way| (way.0, start, way.1));
    let mut all = Vec::from_iter(starts.into_iter().flat_map(from));
    all.retain(|(_, _, edges)| ends_at_first_goal(edges));
    all.sort_by_key(|(cost, _, edges)| (*cost, edges.len()));
    all
}

fn judge(graph: &Graph, puzzle: &impl Puzzle<State = Node, Move = Edge>, max_cost: Option<Cost>) {
    let all = brute_force(graph);
    let within = all.partition_point(|way| way.0 <= max_cost.unwrap_or(Cost::MAX).into());
    let list = |budget| {
        let mut solutions = graph.search(puzzle, max_cost).budget(budget).solutions();
        let listed = solutions.by_ref().inspect(|solution| assert!(graph.is_real(solution)));
        let listed = listed.map(|way| (way.cost().into(), way.states()[0], way.moves().to_vec()));
        (Vec::from_iter(listed), solutions.stopped(), solutions.is_complete())
    };
    let (listed, stopped, is_complete) = list(Budget::new());
    assert_eq!(listed, all[..within]);
    assert!(!is_complete || within == all.len());
    if max_cost.is_none() && !is_complete {
        assert_eq!(stopped, Some(StopReason::CostOverflow));
        assert!(graph.edges.iter().any(|edge| edge.2 > 1 << 32));
    } else {
        assert_eq!(stopped, None);
    }
    for budget in [Budget::new().nodes(12), Budget::new().memory(3000)] {
        let (first, stopped, _) = list(budget);
        assert!(listed.starts_with(&first) && (first == listed || stopped.is_some()));
    }
}

fn judge_cheapest(graph: &Graph, puzzle: &impl Puzzle<State = Node, Move = Edge>) {
    let mut all = brute_force(graph);
    let Some(least) = all.first().map(|way| way.0).filter(|&cost| cost < 1 << 32) else { return };
    all.retain(|way| way.0 == least);
    let starts = graph.starts();
    all.sort_by_key(|(_, start, edges)| (starts.iter().position(|s| s == start), edges.clone()));
    let cheapest = graph.search(puzzle, None).cheapest_solutions().unwrap();
    let listed = cheapest.iter().map(|way| (least, way.states()[0], way.moves().to_vec()));
    assert_eq!(Vec::from_iter(listed), all);
    assert_eq!(cheapest.count_loop_free(), Ok(all.len() as u128));
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn solutions_are_those_of_brute_force(graph in graphs(), first in 0..8_usize, bound in 0..6_u64) {
        let graph = Graph { starts: Some(vec![first % graph.nodes, 0]), ..graph };
        for max_cost in [None, Some(bound)] {
            both_ways!(graph, |puzzle, _costs| judge(&graph, puzzle, max_cost));
        }
        both_ways!(graph, |puzzle, _costs| judge_cheapest(&graph, puzzle));
    }
}

/// Each loop-free way on from `edges` to a goal that costs at most `most` in all, in move order.
fn ways_within(
    graph: &Graph,
    left: &[Cost],
    most: Cost,
    edges: &mut Vec<Edge>,
) -> Vec<(Cost, Vec<Edge>)> {
    let here = edges.last().map_or(0, |&edge| graph.edges[edge].1);
    let cost: Cost = edges.iter().map(|&edge| graph.edges[edge].2).sum();
    if cost + left[here] > most || edges.iter().any(|&edge| graph.edges[edge].0 == here) {
        return Vec::new();
    }
    if graph.goals.contains(&here) {
        return vec![(cost, edges.clone())];
    }
    let mut ways = Vec::new();
    // The graph has three edges from each node, in order.
    for edge in 3 * here..3 * here + 3 {
        edges.push(edge);
        ways.extend(ways_within(graph, left, most, edges));
        edges.pop();
    }
    ways
}

#[test]
fn larger_graphs_are_listed_in_order_under_an_inconsistent_bound() {
    for seed in 0..10 {
        let mut graph = long_thin_graph(seed, 20);
        let mut left =
            Vec::from_iter((0..120).map(|node| 9999 * Cost::from(!graph.goals.contains(&node))));
        for &(from, to, cost) in graph.edges.iter().cycle().take(120 * graph.edges.len()) {
            left[from] = left[from].min(cost + left[to]);
        }
        graph.bounds = (0..120).map(|node| Some(left[node] * Cost::from(node % 3 == 1))).collect();
        let puzzle = graph.weighted();
        let ours = Search::new(&puzzle).solutions().take(60);
        let ours = Vec::from_iter(ours.map(|way| (way.cost(), way.moves().to_vec())));
        let mut all =
            ways_within(&graph, &left, ours.last().map_or(9998, |way| way.0), &mut Vec::new());
        all.sort_by_key(|(cost, edges)| (*cost, edges.len()));
        all.truncate(60);
        assert_eq!(ours, all);
    }
}

#[test]
fn an_endless_space_is_explored_only_as_far_as_needed() {
    let puzzle = from_fn(1_u64, |&n| [('+', n + 1), ('x', n.saturating_mul(2))], |&n| n == 10);
    // The ways to n are those to n - 1 and to n / 2: 1, 2, 2, 4, 4, 6, 6, 10, 10, 14.
    let mut solutions = Search::new(&puzzle).budget(Budget::new().nodes(10_000)).solutions();
    assert_eq!((solutions.by_ref().take(14).count(), solutions.stopped()), (14, None));
    assert_eq!((solutions.next(), solutions.stopped()), (None, Some(StopReason::Nodes)));
}

#[test]
fn a_bound_that_overestimates_is_not_trusted_with_the_order() {
    let steps = |&n: &i32| if n == 0 { vec![(2, 5), (1, 1)] } else { vec![(2, 1)] };
    let puzzle = weighted(0, steps, |&n| n == 2).guided_by(|&n| if n == 1 { 9 } else { 0 });
    let mut solutions = Search::new(&puzzle).solutions();
    assert!(solutions.by_ref().all(|solution| solution.cost() == 5));
    assert_eq!(solutions.stopped(), Some(StopReason::FaultyPuzzle));
}

type Square = (i32, i32);

fn neighbours((x, y): Square, side: i32) -> impl Iterator<Item = Square> {
    let is_inside = move |&(x, y): &Square| (0..side).contains(&x) && (0..side).contains(&y);
    [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)].into_iter().filter(is_inside)
}

/// A grid of free moves, with an exit that costs 1 from `door`.
fn free_grid(side: i32, door: Square) -> impl Puzzle<State = Square, Move: PartialEq> {
    let steps = move |&at: &Square| {
        neighbours(at, side).map(|to| (to, 0)).chain((at == door).then_some(((-1, -1), 1)))
    };
    weighted((0, 0), steps, |&at| at == (-1, -1))
}

#[test]
fn free_cycles_that_lead_nowhere_are_not_searched_for_ever() {
    let grid = free_grid(30, (0, 0));
    let search = Search::new(&grid).budget(Budget::new().nodes(10_000));
    let cheapest = search.cheapest_solutions().unwrap();
    assert_eq!((cheapest.count(), cheapest.count_loop_free()), (Err(Uncountable::Endless), Ok(1)));
    assert_eq!((cheapest.iter().count(), search.solutions().count()), (1, 1));
    let far = free_grid(30, (1, 1));
    assert_eq!(Search::new(&far).cheapest_solutions().unwrap().iter().take(50).count(), 50);
}

#[test]
fn loop_free_paths_across_a_grid_are_counted_under_the_budget() {
    // Self-avoiding walks from corner to corner: OEIS A007764.
    for (side, walks) in [(2, 2), (3, 12), (4, 184), (5, 8512)] {
        let grid = free_grid(side, (side - 1, side - 1));
        assert_eq!(Search::new(&grid).cheapest_solutions().unwrap().count_loop_free(), Ok(walks));
        assert_eq!(Search::new(&grid).solutions().count() as u128, walks);
    }
    let grid = free_grid(9, (8, 8));
    let cheapest = Search::new(&grid).budget(Budget::new().nodes(5000)).cheapest_solutions();
    assert_eq!(cheapest.unwrap().count_loop_free(), Err(Uncountable::Stopped(StopReason::Nodes)));
}

#[test]
fn a_count_that_meets_a_false_symmetry_says_so() {
    // Only 1 has a way back, so -1 is no mirror image of it.
    let roads = |&n: &i32| match n {
        0 => vec![(1, 0), (-1, 0)],
        1 => vec![(0, 0), (2, 1)],
        _ => vec![(2, 1)],
    };
    let puzzle = weighted(0, roads, |&n| n == 2).symmetric(|n| n.abs());
    let count = Search::new(&puzzle).cheapest_solutions().unwrap().count_loop_free();
    assert_eq!(count, Err(Uncountable::Faulty(fewest::Cause::LostPath)));
}

#[test]
fn a_chain_of_free_cycles_is_counted_without_being_listed() {
    // Each rung can be left from either end.
    let steps = |&(rung, end): &(u32, bool)| [((rung, !end), 0), ((rung + 1, false), 0)];
    let count = |rungs| {
        let ladder = weighted((0, false), steps, |&(rung, _)| rung == rungs);
        Search::new(&ladder).cheapest_solutions().unwrap().count_loop_free()
    };
    assert_eq!([100, 200].map(count), [Ok(1 << 100), Err(Uncountable::Overflow)]);
}

#[test]
fn work_follows_the_length_of_the_solutions() {
    // A corridor with a cupboard at each step.
    let work = |length: i32| {
        let calls = Cell::new(0);
        let steps = |&(x, y): &Square| {
            calls.set(calls.get() + 1);
            if y == 0 { vec![(x + 1, 0), (x, 1)] } else { vec![(x, 0)] }
        };
        let corridor = unweighted((0, 0), steps, |&at| at == (length, 0));
        let mut solutions = Search::new(&corridor).solutions();
        assert_eq!((solutions.by_ref().count(), solutions.is_complete()), (1, true));
        assert_eq!(calls.get(), 2 * length);
        solutions.stats().expanded
    };
    assert!(work(5000) < 11 * work(500));
}

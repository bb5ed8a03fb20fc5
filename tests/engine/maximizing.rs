//! `maximize`: against brute force, and against dynamic programming.

use std::cell::Cell;

use fewest::{Budget, Cause, StopReason, Tunings, maximize};
use proptest::prelude::proptest;

use crate::graph::{Graph, Node, SHRUNK, graphs, seeded, tangled_graph};

/// From -2 to 4, so that many paths tie.
fn reward(graph: &Graph, edge: usize) -> i64 {
    ((graph.edges[edge].2 % 7 + 3 * edge as u64) % 7) as i64 - 2
}

/// The reward and the states of each path that may end, in move order. With no goals, any may.
fn paths(graph: &Graph, from: Node) -> impl DoubleEndedIterator<Item = (i64, Vec<Node>)> {
    let all = graph.loop_free_paths(from).into_iter();
    all.filter(|(end, _)| graph.goals.is_empty() || graph.goals.contains(end)).map(
        move |(_, edges)| {
            let states = [from].into_iter().chain(edges.iter().map(|&edge| graph.edges[edge].1));
            (edges.iter().map(|&edge| reward(graph, edge)).sum(), states.collect())
        },
    )
}

/// `slack` is how far a bound may lie above the truth, if there is one.
fn judge(graph: &Graph, slack: Option<usize>) {
    let all = Vec::from_iter(paths(graph, 0));
    let best = all.iter().rev().max_by_key(|path| path.0).cloned();
    let left = |node| paths(graph, node).map(|path| path.0).max().unwrap_or(-3);
    let bounds = Vec::from_iter(
        (0..graph.nodes)
            .map(|node| slack.map(|slack| left(node) + (node * 5 % (slack + 1)) as i64)),
    );
    let moves = |&node: &Node| {
        let edges = (0..graph.edges.len()).filter(move |&edge| graph.edges[edge].0 == node);
        edges.map(|edge| (graph.edges[edge].1, reward(graph, edge)))
    };
    let is_enough = |budget: Budget, limit: StopReason| {
        let mut shown = Vec::new();
        let search = maximize(0, moves)
            .budget(budget)
            .tuned(if graph.is_shrunk { &SHRUNK } else { &Tunings::USUAL })
            .on_improvement(|path| shown.push((path.reward(), path.states().to_vec())));
        let (bound, is_goal) =
            (|&node: &Node| bounds[node].unwrap(), |node: &Node| graph.goals.contains(node));
        let result = match (slack, graph.goals.is_empty()) {
            (None, true) => search.run(),
            (None, false) => search.ending_at(is_goal).run(),
            (Some(_), true) => search.at_most(bound).run(),
            (Some(_), false) => search.ending_at(is_goal).at_most(bound).run(),
        };
        let is_proved = result.is_ok();
        let found = result.unwrap_or_else(|stopped| {
            assert_eq!(stopped.reason, limit, "{graph:?}");
            stopped.best
        });
        let found = found.map(|path| (path.reward(), path.into_states()));
        assert!(!is_proved || found == best, "{found:?}, not {best:?}, in {graph:?}");
        assert_eq!(shown.last(), found.as_ref());
        assert!(
            shown.is_sorted_by(|a, b| a.0 < b.0) && shown.iter().all(|path| all.contains(path))
        );
        is_proved
    };
    let mut node_budgets = (0..100).chain((7..20).map(|power| 1 << power));
    assert!(node_budgets.any(|nodes| is_enough(Budget::new().nodes(nodes), StopReason::Nodes)));
    for bytes in [1000, 2500, 4000, 8000] {
        is_enough(Budget::new().memory(bytes), StopReason::Memory);
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn small_graphs_agree_with_brute_force(graph in graphs()) {
        [None, Some(0), Some(3)].into_iter().for_each(|slack| judge(&graph, slack));
    }
}

#[test]
fn graphs_of_few_cycles_or_none_agree_with_brute_force() {
    for seed in 0..300 {
        let mut graph = tangled_graph(seed);
        graph.goals.truncate(if seed % 3 == 0 { 0 } else { 9 });
        [None, Some(seed as usize % 9)].into_iter().for_each(|slack| judge(&graph, slack));
    }
}

#[test]
fn a_knapsack_takes_time_by_its_states() {
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let items = [(); 60].map(|()| (random.usize(1..40), random.i64(1..1000)));
        let mut best = [0; 501];
        for (weight, value) in items {
            (weight..=500)
                .rev()
                .for_each(|room| best[room] = best[room].max(best[room - weight] + value));
        }
        let choices = |&(next, room): &(usize, usize)| {
            let item = items.get(next);
            let packed =
                item.and_then(|item| Some(((next + 1, room.checked_sub(item.0)?), item.1)));
            item.map(|_| ((next + 1, room), 0)).into_iter().chain(packed)
        };
        let search = || maximize((0, 500), choices).budget(Budget::new().nodes(61 * 501));
        assert_eq!(search().run().unwrap().unwrap().reward(), best[500]);
        let all_the_rest =
            |&(next, _): &(usize, usize)| items[next..].iter().map(|item| item.1).sum::<i64>();
        let search = search().at_most(all_the_rest).budget(Budget::new().nodes(1_000_000));
        assert_eq!(search.run().unwrap().unwrap().reward(), best[500]);
    }
}

/// At each of 20,000 steps the second move is the better. So every step back shows a better path, and
/// to walk each would take 200 million expansions.
#[test]
fn endless_improvements_take_linear_time() {
    let steps = 20_000;
    let moves =
        |&n: &u32| [(n + 1, 0), (n + 1, 1), (n + 1, 1)].into_iter().filter(move |_| n < steps);
    let best = maximize(0, moves)
        .budget(Budget::new().nodes(4 * u64::from(steps)))
        .run()
        .unwrap()
        .unwrap();
    assert_eq!((best.reward(), best.states().len()), (20_000, 20_001));
}

/// Most improvements are only worked out here, and the first of the best paths must still be given.
#[test]
fn ties_go_to_the_earlier_moves_on_a_large_grid() {
    const SIDE: usize = 150;
    let mut random = fastrand::Rng::with_seed(1);
    let gold = [(); SIDE].map(|()| [(); SIDE].map(|()| random.i64(-1..3)));
    let moves = |&(x, y): &(usize, usize)| {
        let onward = [(x + 1, y), (x, y + 1)].into_iter().filter(|&(x, y)| x < SIDE && y < SIDE);
        onward.map(|(x, y)| ((x, y), gold[x][y]))
    };
    let mut left = [[0; SIDE]; SIDE];
    for (x, y) in (0..SIDE * SIDE).rev().map(|cell| (cell / SIDE, cell % SIDE)) {
        left[x][y] = moves(&(x, y)).map(|((x, y), gain)| gain + left[x][y]).max().unwrap_or(0);
    }
    let on_the_way = |&(x, y): &(usize, usize)| {
        moves(&(x, y)).find(|&((a, b), gain)| gain + left[a][b] == left[x][y]).map(|step| step.0)
    };
    let search = maximize((0, 0), moves).ending_at(|&cell| cell == (SIDE - 1, SIDE - 1));
    let best = search.budget(Budget::new().nodes(2 * (SIDE * SIDE) as u64)).run().unwrap().unwrap();
    assert_eq!(best.reward(), left[0][0]);
    assert_eq!(best.states(), Vec::from_iter(std::iter::successors(Some((0, 0)), on_the_way)));
}

#[test]
fn a_bound_saves_work() {
    let (listings, items) = (Cell::new(0), 40);
    let moves = |&(next, taken): &(u32, u64)| {
        listings.set(listings.get() + 1);
        [((next + 1, 2 * taken + 1), 1), ((next + 1, 2 * taken), 0)]
            .into_iter()
            .filter(move |_| next < items)
    };
    let best = maximize((0, 0), moves).at_most(|&(next, _)| items - next).run().unwrap().unwrap();
    assert_eq!((best.reward(), listings.get()), (40, 41));
}

#[test]
fn a_bound_that_is_too_low_is_a_fault() {
    let moves = |&n: &u32| Some((n + 1, 2)).filter(|_| n < 5);
    let anywhere = maximize(0, moves).at_most(|_| 0).run().unwrap_err();
    let at_the_end =
        maximize(0, moves).at_most(|&n| 9 - 2 * n).ending_at(|&n| n == 5).run().unwrap_err();
    for stopped in [anywhere, at_the_end] {
        assert_eq!(
            (stopped.reason, stopped.cause),
            (StopReason::FaultyPuzzle, Some(Cause::LowBound))
        );
        assert!(stopped.to_string().contains("too low") && stopped.best.is_some());
    }
}

#[test]
fn a_total_that_does_not_fit_is_an_error() {
    let half = i64::MAX / 2;
    let line = |length, reward: i128| {
        maximize(0, move |&n: &u32| Some((n + 1, reward)).filter(|_| n < length)).run()
    };
    assert_eq!(line(2, half.into()).unwrap().unwrap().reward(), 2 * half);
    for (length, reward) in [(3, half.into()), (3, (-half).into()), (1, 1 << 70)] {
        assert_eq!(line(length, reward).unwrap_err().reason, StopReason::CostOverflow);
    }
    // Only a path that met a state twice would overflow.
    let back_and_forth = maximize(0, |&n| [(1 - n, i64::MAX)]).run();
    assert_eq!(back_and_forth.unwrap().unwrap().reward(), i64::MAX);
}

#[test]
fn no_depth_overflows_the_stack() {
    let line = maximize(0, |&n: &u32| Some((n + 1, 1)).filter(|_| n < 300_000));
    assert_eq!(line.run().unwrap().unwrap().reward(), 300_000);
}

//! `backtrack`, `Backtrack` and `count_solutions`: against brute force, and at sizes that it cannot reach.

use std::time::Duration;

use fewest::analysis::CountError;
use fewest::{
    Backtrack, Budget, Cancel, Cause, Cost, Outcome, Puzzle, Search, StopReason, unweighted,
    weighted,
};
use pathfinding::prelude::{dfs, dfs_reach};
use proptest::prelude::proptest;

use crate::graph::{Edge, Graph, Node, both_ways, graphs, long_thin_graph, seeded, tangled_graph};

/// The cost, start and moves of each solution, in move order.
fn brute_force(graph: &Graph) -> Vec<(u128, Node, Vec<Edge>)> {
    let mut starts = graph.starts();
    starts.dedup();
    let mut all = Vec::new();
    for start in starts {
        for (end, edges) in graph.loop_free_paths(start) {
            if graph.goals.contains(&end) {
                all.push((
                    edges.iter().map(|&edge| u128::from(graph.edges[edge].2)).sum(),
                    start,
                    edges,
                ));
            }
        }
    }
    all
}

fn judge(graph: &Graph, puzzle: &impl Puzzle<State = Node, Move = Edge>, max_cost: Option<Cost>) {
    let all = brute_force(graph);
    let within = Vec::from_iter(
        all.iter().filter(|way| way.0 <= max_cost.unwrap_or(Cost::MAX).into()).cloned(),
    );
    let count = if max_cost.is_some() { within.len() } else { all.len() } as u128;
    let may_overflow = max_cost.is_none() && graph.edges.iter().any(|edge| edge.2 > 1 << 32);

    // Says whether the budget was enough for all three.
    let is_enough = |budget: Budget, limit: StopReason| {
        let search = graph.search(puzzle, max_cost).budget(budget);
        let is_fair =
            |reason| reason == limit || may_overflow && reason == StopReason::CostOverflow;

        let mut ways = search.backtrack();
        let real = ways.by_ref().inspect(|way| assert!(graph.is_real(way)));
        let listed = Vec::from_iter(
            real.map(|way| (way.cost().into(), way.states()[0], way.moves().to_vec())),
        );
        assert!(within.starts_with(&listed) && ways.stopped().is_none_or(is_fair));
        assert!(listed == within || ways.stopped() == Some(limit));
        assert!(!ways.is_complete() || listed == all);
        assert!(ways.is_complete() || ways.stopped().is_some() || max_cost.is_some());

        let report = search.run(Backtrack);
        let reason = report.stopped().map(|stopped| stopped.reason);
        let best =
            report.best().map(|way| (way.cost().into(), way.states()[0], way.moves().to_vec()));
        match report.outcome() {
            Outcome::Unsolvable => assert!(all.is_empty()),
            Outcome::NoneWithinBound => assert!(within.is_empty() && max_cost.is_some()),
            _ if reason == Some(StopReason::GoodEnough) => {
                assert_eq!(best, Some(within[0].clone()))
            }
            _ => assert!(
                best.is_none()
                    && is_fair(reason.unwrap())
                    && (reason == Some(limit) || within.is_empty())
            ),
        }
        assert!(within.iter().all(|way| u128::from(report.lower_bound()) <= way.0));

        let counted = search.count_solutions();
        match counted {
            Err(CountError::Stopped { stopped, found }) => {
                assert!(stopped.reason == limit && found <= count)
            }
            _ => assert_eq!(counted, Ok(count)),
        }
        ways.stopped() != Some(limit) && reason != Some(limit) && counted.is_ok()
    };
    let mut node_budgets = (0..100).chain((7..20).map(|power| 1 << power));
    assert!(node_budgets.any(|nodes| is_enough(Budget::new().nodes(nodes), StopReason::Nodes)));
    for bytes in [1000, 2500, 4000, 8000] {
        is_enough(Budget::new().memory(bytes), StopReason::Memory);
    }

    let search = graph.search(&puzzle, max_cost);
    let mut stepper = search.stepper(Backtrack);
    let stepped = std::iter::repeat_with(|| stepper.step(Budget::new().nodes(1))).flatten().next();
    assert_eq!(stepped.unwrap().best(), search.run(Backtrack).best());
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn small_graphs_agree_with_brute_force(graph in graphs(), first in 0..8_usize, bound in 0..6_u64) {
        let graph = Graph { starts: Some(vec![first % graph.nodes, 0]), ..graph };
        for max_cost in [None, Some(bound)] {
            both_ways!(graph, |puzzle, _costs| judge(&graph, puzzle, max_cost));
        }
    }
}

#[test]
fn graphs_of_few_cycles_or_none_agree_with_brute_force() {
    for seed in 0..400 {
        let graph = tangled_graph(seed);
        for max_cost in [None, Some(seed % 13 + 2)] {
            judge(&graph, &graph.weighted(), max_cost);
        }
    }
}

/// The limit hides the cycle 1, 2, 3, 4 from the first path, which reaches 1 dearly. The second comes
/// to 1 by way of 2 at the same cost, and must not be credited with the solution that goes on to 2.
#[test]
fn a_count_below_a_cut_cycle_is_not_used_again() {
    let edges = vec![(0, 1, 3), (0, 2, 0), (1, 2, 1), (2, 5, 0), (2, 3, 1), (3, 4, 1), (4, 1, 1)];
    let graph = Graph { nodes: 6, edges, goals: vec![5], ..Graph::default() };
    assert_eq!(graph.search(&graph.weighted(), Some(4)).count_solutions(), Ok(2));
}

/// A square room, whose only exit is the last move from the corner where the walk starts.
fn room(side: i32) -> impl Puzzle<State = (i32, i32)> {
    let steps = move |&(x, y): &(i32, i32)| {
        let around = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)].into_iter();
        let inside = move |&(x, y): &(i32, i32)| (0..side).contains(&x) && (0..side).contains(&y);
        around.filter(move |cell| inside(cell) || *cell == (0, -1))
    };
    unweighted((0, 0), steps, |&cell| cell == (0, -1))
}

#[test]
fn it_does_not_get_lost_in_a_room() {
    let room = room(40);
    for max_cost in [None, Some(5000)] {
        let search = max_cost.into_iter().fold(Search::new(&room), Search::max_cost);
        let search = search.budget(Budget::new().nodes(2000));
        assert_eq!(search.run(Backtrack).best().unwrap().cost(), 1);
        assert_eq!((search.backtrack().count(), search.count_solutions()), (1, Ok(1)));
    }
    // Under a limit that cuts, a cell is tried at most once for each cost.
    let search = Search::new(&room).max_cost(100).budget(Budget::new().nodes(1600 * 50));
    assert_eq!(search.count_solutions(), Ok(1));
}

#[test]
fn the_work_between_two_solutions_is_polynomial() {
    let side = 12_u8;
    let steps = |&(x, y): &(u8, u8)| {
        let around = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
        around.into_iter().filter(move |&(x, y)| x < side && y < side)
    };
    let grid = unweighted((0, 0), steps, |&cell| cell == (5, 5));
    let (mut ways, mut before) = (Search::new(&grid).backtrack(), 0);
    for _ in 0..5000 {
        ways.next().unwrap();
        assert!(ways.stats().expanded - before <= 144 * 144);
        before = ways.stats().expanded;
    }
}

fn stairs(top: u32) -> impl Puzzle<State = u32> {
    let steps = move |&n: &u32| [n + 1, n + 2].into_iter().filter(move |&next| next <= top);
    unweighted(0, steps, move |&n| n == top)
}

fn choose(n: u128, k: u128) -> u128 {
    (0..k).fold(1, |ways, taken| ways * (n - taken) / (taken + 1))
}

#[test]
fn paths_that_meet_are_counted_by_their_states() {
    // A way with k double steps has 100 - k moves.
    let ways = |least_doubles| (least_doubles..=50).map(|k| choose(100 - k, k)).sum();
    let stairs = stairs(100);
    assert_eq!(
        Search::new(&stairs).budget(Budget::new().nodes(100)).count_solutions(),
        Ok(ways(0))
    );
    for most_moves in [49, 50, 60, 99, 1000] {
        let search = Search::new(&stairs).max_cost(most_moves).budget(Budget::new().nodes(30_000));
        assert_eq!(search.count_solutions(), Ok(ways(100_u128.saturating_sub(most_moves.into()))));
    }
}

#[test]
fn a_generous_limit_does_not_slow_the_count() {
    // Every path has another cost, and the first move leads into a pit of two states.
    let moves = |&n: &u64| match n {
        0 => vec![(100, 0), (1, 0), (1, 1)],
        100.. => vec![(201 - n, 0)],
        _ => vec![(n + 1, 0), (n + 1, 1_u64 << n)],
    };
    let chain = weighted(0, moves, |&n| n == 40);
    for limit in [(1 << 40) - 1, Cost::MAX] {
        let search = Search::new(&chain).max_cost(limit).budget(Budget::new().nodes(10_000));
        assert_eq!(search.count_solutions(), Ok(1 << 40));
    }
}

#[test]
fn a_few_meetings_do_not_make_a_count_store_its_tree() {
    let moves = |&n: &u32| match n {
        0 => vec![1; 4],
        _ if n < 1 << 16 => vec![2 * n, 2 * n + 1],
        _ => vec![],
    };
    let (tree, mut peak) = (unweighted(0, moves, |&n| n >= 1 << 16 && n % 1024 == 0), 0);
    let search =
        Search::new(&tree).max_cost(100).on_progress(|progress| peak = progress.stats.peak_memory);
    assert_eq!(search.count_solutions(), Ok(4 * 64));
    drop(search);
    // Storing all its 131,072 states takes over 16 MiB.
    assert!(peak < 8 << 20, "{peak}");
}

#[test]
fn a_cycle_is_not_taken_for_a_path_beyond_the_limit() {
    // The twigs send out scouts, and one of those meets the cycle.
    let moves = |&n: &u32| match n {
        0 => 1..102,
        101 | 102 => 203 - n..204 - n,
        _ => 0..0,
    };
    assert!(
        Search::new(&unweighted(0, moves, |_| false)).max_cost(5).run(Backtrack).is_unsolvable()
    );
}

#[test]
fn heavier_states_do_not_swell_a_full_table() {
    // Each of 200 twigs has 100 leaves. Those are met twice, so that every one is remembered.
    let moves = |&(twig, leaf): &(u32, u32)| match (twig, leaf) {
        (0, _) => Vec::from_iter((1..=200).map(|twig| (twig, 0))),
        (_, 0) => Vec::from_iter((2..202).map(|twice| (twig, twice / 2))),
        _ => vec![],
    };
    let bytes = |&(twig, leaf): &(u32, u32)| if twig > 100 && leaf > 0 { 1000 } else { 0 };
    let bush = unweighted((0, 0), moves, |_| false).owning(bytes);
    assert!(
        Search::new(&bush).budget(Budget::new().memory(1 << 20)).run(Backtrack).is_unsolvable()
    );
}

#[test]
fn a_time_limit_ends_solutions_that_need_no_expansion() {
    let endless = unweighted(0_u64, |_| 1.., |&n| n > 0);
    let mut ways =
        Search::new(&endless).budget(Budget::new().time(Duration::from_millis(20))).backtrack();
    ways.by_ref().count();
    assert_eq!(ways.stopped(), Some(StopReason::Time));
}

#[test]
fn a_move_to_itself_or_a_dead_cycle_does_not_spoil_the_count() {
    // Beside each step of the stairs lies a pit of two cells.
    let moves = |&(n, depth): &(u32, u8)| match depth {
        0 => vec![(n, 0), (n, 1), (n + 1, 0), ((n + 2).min(101), 0), (n, 2)],
        _ => vec![(n, 3 - depth)],
    };
    let puzzle = unweighted((0, 0), moves, |&(n, _)| n >= 100);
    let search = Search::new(&puzzle).budget(Budget::new().nodes(1000));
    assert_eq!(search.count_solutions(), Search::new(&stairs(101)).count_solutions());
}

/// Each of 20,000 states in a layer leads to two of the next, so that paths meet only far apart.
#[test]
fn rare_meetings_are_found_out() {
    let width = 20_000_u64;
    let moves = |&(layer, at): &(u32, u64)| {
        let mut random = fastrand::Rng::with_seed(u64::from(layer) * width + at);
        [(); 2].map(|()| (layer + 1, random.u64(..width)))
    };
    let puzzle = unweighted((0, 0), moves, |&(layer, _)| layer == 30);
    let search = Search::new(&puzzle).budget(Budget::new().nodes(2 * 30 * width));
    assert_eq!(search.count_solutions(), Ok(1 << 30));
}

#[test]
fn a_full_table_keeps_what_was_met_last() {
    let moves = |&(x, y): &(u32, u32)| {
        [(x + 1, y), (x, y + 1)].into_iter().filter(|&(x, y)| x <= 1000 && y <= 6)
    };
    let city = unweighted((0, 0), moves, |&corner| corner == (1000, 6));
    let budget = Budget::new().memory(600_000).nodes(100_000);
    assert_eq!(Search::new(&city).budget(budget).count_solutions(), Ok(choose(1006, 6)));
}

#[test]
fn a_count_that_is_too_large_or_cut_short_is_an_error() {
    // F(186) is the last Fibonacci number that fits.
    assert_eq!(
        Search::new(&stairs(185)).count_solutions(),
        Ok(332_825_110_087_067_562_321_196_029_789_634_457_848)
    );
    assert_eq!(Search::new(&stairs(186)).count_solutions(), Err(CountError::Overflow));

    let tree = unweighted(1_u32, |&n| [2 * n, 2 * n + 1], |&n| n >= 1 << 20);
    let error = Search::new(&tree).budget(Budget::new().nodes(1000)).count_solutions().unwrap_err();
    // Each expansion adds a leaf, and up to 20 of them are still on the path.
    assert!(matches!(error, CountError::Stopped { found: 980..=1000, .. }), "{error:?}");
    assert!(error.to_string().starts_with("the count was stopped (out of nodes) after"), "{error}");
}

#[test]
fn a_tree_takes_little_memory() {
    let tree = unweighted(
        1_u32,
        |&n| [2 * n, 2 * n + 1].into_iter().filter(|&next| next < 1 << 21),
        |&n| n % 1024 == 1023 && n > 1 << 20,
    );
    let mut ways = Search::new(&tree).backtrack();
    assert_eq!(ways.by_ref().count(), 1024);
    assert!(ways.stats().peak_memory < 64 << 10, "{:?}", ways.stats());
    let tight = Search::new(&tree).budget(Budget::new().memory(8 << 10));
    assert_eq!((tight.backtrack().count(), tight.count_solutions()), (1024, Ok(1024)));
}

#[test]
fn no_depth_overflows_the_stack() {
    let line = unweighted(0, |&n: &u32| [n + 1], |&n| n == 300_000);
    assert_eq!(Search::new(&line).backtrack().next().unwrap().cost(), 300_000);
    // The twigs send out scouts, which then meet the line.
    let moves = |&(n, twig): &(u32, u8)| match (n, twig) {
        (0, 0) => Vec::from_iter((1..100).map(|twig| (0, twig)).chain([(1, 0)])),
        (_, 0) => vec![(n + 1, 0)],
        _ => vec![],
    };
    assert_eq!(
        Search::new(&unweighted((0, 0), moves, |&(n, _)| n == 300_000)).count_solutions(),
        Ok(1)
    );
}

#[test]
fn moves_are_listed_only_as_they_are_needed() {
    let endless = unweighted(0_u64, |&n| (1..).take_while(move |_| n == 0), |&n| n == 5000);
    assert_eq!(Search::new(&endless).run(Backtrack).best().unwrap().states(), [0, 5000]);
}

#[test]
fn faults_are_named() {
    let owing = weighted(0, |&n| [(n + 1, 1 - n)], |&n| n == 5);
    let mut ways = Search::new(&owing).backtrack();
    assert_eq!((ways.next(), ways.cause()), (None, Some(Cause::NegativeCost { cost: -1 })));
    let error = Search::new(&owing).count_solutions().unwrap_err();
    assert_eq!(
        error.to_string(),
        "the puzzle is faulty: a move costs -1, but costs may not be negative"
    );

    // The bound is relied on only under a limit.
    let boastful = unweighted(0, |&n| [n + 1], |&n| n == 5).guided_by(|&n| 2 * (5 - n));
    assert_eq!(Search::new(&boastful).backtrack().count(), 1);
    let mut ways = Search::new(&boastful).max_cost(20).backtrack();
    assert_eq!((ways.next(), ways.cause()), (None, Some(Cause::HighBound)));
}

#[test]
fn a_puzzle_that_gives_up_proves_nothing() {
    let cancel = Cancel::new();
    let moves = |&n: &u32| if n < 3 { Some(n + 1) } else { (cancel.cancel(), None).1 };
    let puzzle = unweighted(0, moves, |&n| n == 5);
    let search = Search::new(&puzzle).budget(Budget::new().cancel_on(&cancel));
    assert!(matches!(search.count_solutions(), Err(CountError::Stopped { found: 0, .. })));
    let mut ways = search.backtrack();
    assert_eq!(
        (ways.next(), ways.stopped(), ways.is_complete()),
        (None, Some(StopReason::Cancelled), false)
    );
}

#[test]
fn the_first_path_and_the_preorder_are_those_of_pathfinding() {
    for seed in 0..200 {
        let graph = if seed < 20 { long_thin_graph(seed, 1) } else { tangled_graph(seed) };
        let (puzzle, is_goal) = (graph.weighted(), |node: &Node| graph.goals.contains(node));
        let onward =
            |node: &Node| Vec::from_iter(puzzle.successors(node).into_iter().map(|step| step.1));
        let search = graph.search(&puzzle, None);
        assert_eq!(
            search.run(Backtrack).into_best().map(|way| way.into_states()),
            dfs(0, onward, is_goal)
        );
        assert!(search.preorder().eq(dfs_reach(0, onward).map(Ok)));
    }
    let line = unweighted(0, |&n| [n + 1], |_| false);
    let states = Search::new(&line).budget(Budget::new().nodes(1)).preorder();
    assert!(states.eq([Ok(0), Ok(1), Err(StopReason::Nodes)]));
}

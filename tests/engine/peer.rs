//! Each function of `pathfinding` agrees with the one that `docs/from-pathfinding.md` gives for it.

use std::collections::HashMap;

use fewest::{
    Backtrack, Bfs, Bidirectional, IdaStar, Search, find_path, solve, unweighted, weighted,
};
use pathfinding::prelude::*;

#[test]
fn one_path() {
    let hops = |&n: &u32| [n + 1, n * 2].into_iter().filter(|&next| next <= 40);
    let roads = |n: &u32| hops(n).map(|next| (next, next % 3 + 1));
    let (is_goal, heuristic) = (|&n: &u32| n == 37, |&n: &u32| u32::from(n != 37));

    let maze = unweighted(1, hops, is_goal);
    let path = find_path(&maze).unwrap().unwrap();
    assert_eq!(path.states(), bfs(&1, hops, is_goal).unwrap());
    assert_eq!(path.states(), iddfs(1, hops, is_goal).unwrap());
    let any = Search::new(&maze).run(Backtrack);
    assert_eq!(any.best().unwrap().states(), dfs(1, hops, is_goal).unwrap());

    let route = weighted(1, roads, is_goal).guided_by(heuristic);
    let cost = find_path(&route).unwrap().unwrap().cost() as u32;
    assert_eq!(cost, dijkstra(&1, roads, is_goal).unwrap().1);
    assert_eq!(cost, astar(&1, roads, heuristic, is_goal).unwrap().1);
    assert_eq!(cost, fringe(&1, roads, heuristic, is_goal).unwrap().1);
    assert_eq!(cost, idastar(&1, roads, heuristic, is_goal).unwrap().1);
    assert_eq!(Search::new(&route).run(IdaStar).solution(), solve(&route).solution());

    let nearest = Search::new(&maze).start_at_any([1, 9, 20]).run(Bfs);
    assert_eq!(nearest.solution().unwrap().states(), [9, 18, 36, 37]);
}

#[test]
fn many_paths() {
    let roads = |&n: &u32| [(n + 1, 1_u64), (n + 2, 2)].into_iter().filter(|road| road.0 <= 10);
    let stairs = weighted(0, roads, |&n| n == 10);

    let costs: HashMap<u32, u64> = Search::new(&stairs).reachable().collect();
    let theirs = dijkstra_all(&0, roads);
    assert_eq!((costs[&7], costs.len()), (theirs[&7].1, theirs.len() + 1));

    let shortest = Search::new(&stairs).solutions().take(5).map(|path| path.cost());
    assert!(shortest.eq(yen(&0, roads, |&n| n == 10, 5).iter().map(|path| path.1)));

    let cheapest = Search::new(&stairs).cheapest_solutions().unwrap();
    assert_eq!(
        cheapest.iter().count(),
        astar_bag(&0, roads, |_| 0, |&n| n == 10).unwrap().0.count()
    );

    let paths = count_paths(0, |n| roads(n).map(|road| road.0), |&n| n == 10);
    assert_eq!(Search::new(&stairs).count_solutions().unwrap(), paths as u128);
}

#[test]
fn reach_loops_and_both_ends() {
    let hops = |&n: &u32| [(n + 3) % 10, n * 2 % 10];
    let roads = |n: &u32| hops(n).map(|next| (next, 1));
    let clock = unweighted(1, hops, |&n| n == 1);

    let mut reachable = Search::new(&clock).reachable();
    let states: Vec<u32> = reachable.by_ref().map(|(state, _)| state).collect();
    assert!(bfs_reach(1, hops).eq(states.iter().copied()));
    assert_eq!(dijkstra_reach(&1, roads).count(), states.len());
    assert!(Search::new(&clock).preorder().eq(dfs_reach(1, hops).map(Ok)));

    let (parents, _) = dijkstra_partial(&1, roads, |&n| n == 7);
    assert_eq!(reachable.path_to(&7).unwrap().states(), build_path(&7, &parents));

    // `bfs_loop` lists the start at both ends, and this only at the last.
    let round = Search::new(&clock).start_at_any(hops(&1)).run(Bfs);
    assert_eq!(round.solution().unwrap().states(), &bfs_loop(&1, hops).unwrap()[1..]);

    let onward = |&n: &i32| [(n + 1, 2_u64), (n + 3, 5)];
    let back = |&n: &i32| [(n - 1, 2_u64), (n - 3, 5)];
    let met =
        Search::new(&weighted(0, onward, |&n| n == 10).backwards([10], back)).run(Bidirectional);
    assert_eq!(
        met.solution().unwrap().cost(),
        dijkstra_bidirectional(&0, &10, onward, back).unwrap().1
    );
}

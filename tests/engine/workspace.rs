//! Many routes in one workspace.

use std::hash::{Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};

use fewest::{
    Budget, Cause, FirstPath, Powers, Puzzle, Search, StopReason, Workspace, find_path, fractional,
    unweighted, weighted,
};
use pathfinding::prelude::dijkstra;
use proptest::prelude::{prop, proptest};

use crate::graph::{both_ways, graphs, seeded};
use crate::terrain::{Cell, Terrain, octile};

fn cost(price: u32, is_diagonal: bool) -> u32 {
    price * if is_diagonal { 141 } else { 100 }
}

fn route(map: &Terrain, from: Cell, to: Cell) -> impl Puzzle<State = Cell, Move = u32> {
    weighted(from, |&at| map.steps(at, cost), move |&at| at == to)
        .guided_by(move |&at| 100 * octile(at, to)[0] + 141 * octile(at, to)[1])
}

/// Random routes across maps of several sizes, in no order.
fn for_each_query(mut ask: impl FnMut(&Terrain, Cell, Cell)) {
    let maps = [(5, 0, 1), (12, 45, 1), (30, 20, 9), (48, 35, 3), (48, 10, 4000)]
        .map(|(side, walls, dearest)| Terrain::random(side, walls, dearest, 1));
    let random = &mut fastrand::Rng::with_seed(2);
    for _ in 0..150 {
        let map = &maps[random.usize(..maps.len())];
        ask(map, map.random_cell(random), map.random_cell(random));
    }
}

#[test]
fn each_answer_is_that_of_a_search_of_its_own() {
    let mut workspace = Workspace::new();
    for_each_query(|map, from, to| {
        let (route, oracle) = (route(map, from, to), |at: &Cell| map.steps(*at, cost));
        let alone = find_path(&route).unwrap();
        let least = dijkstra(&from, oracle, |&at| at == to).map(|way| way.1.into());
        assert_eq!(alone.as_ref().map(|path| path.cost()), least);
        let indexed = (&route).indexed(map.count(), |at| map.index(at));
        assert_eq!(workspace.find_path(&indexed).unwrap(), alone);
        assert_eq!(workspace.find_path(&route).unwrap(), alone);
        let report = Search::new(&route).run(FirstPath);
        assert_eq!(workspace.find_closest(&indexed).unwrap().as_ref(), report.closest());
    });
}

/// A workspace begins with the buckets of its last query, and so drops other stale entries.
#[test]
fn reopened_states_come_in_one_order_whatever_came_before() {
    let mut workspace = Workspace::new();
    for_each_query(|map, from, to| {
        let erratic = |at: &Cell| octile(*at, to)[0] * (map.index(at) as u32 * 7919 % 5) * 60;
        let route = route(map, from, to).guided_by(erratic);
        assert_eq!(workspace.find_path(&route), find_path(&route));

        let length = |price, is_diagonal| cost(price, is_diagonal) as f32 / 300.0;
        let route = fractional(from, |&at| map.steps(at, length), |&at| at == to)
            .guided_by(|at| erratic(at) as f32 / 300.0);
        assert_eq!(workspace.find_path(&route), route.find_path());
    });
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_graph_may_follow_any_other(graphs in prop::collection::vec(graphs(), 6)) {
        let mut workspace = Workspace::new();
        for graph in graphs {
            both_ways!(graph, |puzzle, _costs| assert_eq!(workspace.find_path(puzzle), find_path(puzzle)));
        }
    }
}

#[test]
fn a_budget_holds_for_each_query_alike() {
    let budgets = [40, 400].map(|nodes| Budget::new().nodes(nodes));
    let memories = [4_000, 12_000, 25_000, 50_000].map(|bytes| Budget::new().memory(bytes));
    for budget in budgets.into_iter().chain(memories) {
        let (mut workspace, mut endings) = (Workspace::new().budget(budget.clone()), [0, 0]);
        for_each_query(|map, from, to| {
            let route = route(map, from, to).indexed(map.count(), |at| map.index(at));
            let found = workspace.find_path(&route);
            assert_eq!(found, Workspace::new().budget(budget.clone()).find_path(&route));
            endings[usize::from(found.is_err())] += 1;
        });
        assert!(endings[0] > 0 && endings[1] > 0, "{budget:?}: {endings:?}");
    }
}

#[test]
fn a_stopped_query_has_a_closest_path_but_a_faulty_one_has_not() {
    let mut workspace = Workspace::new().budget(Budget::new().nodes(3));
    let line = |cost: i32| weighted(0, move |&n| [(n + 1, cost)], |_| false).guided_by(|&n| 9 - n);
    assert_eq!(workspace.find_path(&line(2)).unwrap_err().reason, StopReason::Nodes);
    assert_eq!(workspace.find_closest(&line(2)).unwrap().unwrap().states(), [0, 1, 2, 3]);
    let fault = workspace.find_closest(&line(-2)).unwrap_err();
    assert_eq!(fault.cause, Some(Cause::NegativeCost { cost: -2 }));
}

#[test]
fn an_indexed_route_is_never_hashed() {
    #[derive(Clone, Debug, PartialEq, Eq)]
    struct Unhashable(usize);
    impl Hash for Unhashable {
        fn hash<H: Hasher>(&self, _: &mut H) {
            panic!("{self:?} was hashed");
        }
    }
    let line = unweighted(Unhashable(0), |at| [Unhashable(at.0 + 1)], |at| at.0 == 5000);
    let found = Workspace::new().find_path(&line.indexed(1 << 22, |at| at.0));
    assert_eq!(found.unwrap().unwrap().cost(), 5000);
}

#[test]
fn a_false_index_is_named_whatever_came_before() {
    let mut workspace = Workspace::new();
    let line = || weighted(0, |&n: &usize| [(n + 1, 1)], |&n| n == 9);
    for count in [9, 3, 0] {
        assert!(workspace.find_path(&line().indexed(100, |&n| n)).unwrap().is_some());
        for workspace in [&mut workspace, &mut Workspace::new()] {
            let stopped = workspace.find_path(&line().indexed(count, |&n| n)).unwrap_err();
            assert_eq!(stopped.cause, Some(Cause::IndexOutOfRange));
            assert!(stopped.to_string().contains("out of range"));
        }
    }
    // These are too many for an array.
    let vast = workspace.find_path(&line().indexed(1 << 30, |&n| n << 27));
    assert_eq!(vast.unwrap_err().cause, Some(Cause::IndexOutOfRange));
    assert!(workspace.find_path(&line().indexed(usize::MAX, |&n| n << 27)).unwrap().is_some());

    let halved = workspace.find_path(&line().indexed(5, |&n| n / 2));
    assert_eq!(halved.unwrap_err().cause, Some(Cause::SharedIndex));
    // The cheap way to 2 must not pass for a way to 3, from where the goal is next.
    let roads = |&n: &usize| [vec![(3, 9), (1, 1)], vec![(2, 1)], vec![], vec![(4, 1)]][n].clone();
    let joined = weighted(0, roads, |&n| n == 4).indexed(5, |&n| if n == 2 { 3 } else { n });
    assert_eq!(workspace.find_path(&joined).unwrap_err().cause, Some(Cause::SharedIndex));
}

#[test]
fn it_outlasts_a_panic_and_moves_to_another_thread() {
    let map = Terrain::random(20, 0, 5, 3);
    let route = || route(&map, (0, 0), (19, 19)).indexed(map.count(), |at| map.index(at));
    let (mut workspace, expected) = (Workspace::new(), find_path(&route()));
    assert_eq!(workspace.find_path(&route()), expected);
    let broken = route().guided_by(|&at| if at == (5, 5) { panic!("a bug") } else { 0 });
    assert!(catch_unwind(AssertUnwindSafe(|| workspace.find_path(&broken))).is_err());
    assert_eq!(workspace.find_path(&route()), expected);

    let elsewhere = move || {
        let first = workspace.find_path(&route());
        workspace.free_memory();
        [first, workspace.find_path(&route())]
    };
    let found = std::thread::scope(|scope| scope.spawn(elsewhere).join().unwrap());
    assert_eq!(found, [expected.clone(), expected]);
}

#[test]
fn the_type_of_cost_may_change() {
    let mut workspace = Workspace::new();
    let bare = workspace.find_path(&unweighted(0, |&n| [n + 1], |&n| n == 4));
    let whole = workspace.find_path(&weighted(0, |&n| [(n + 1, 3_u8)], |&n| n == 4));
    let real = workspace.find_path(&fractional(0, |&n| [(n + 1, 0.5)], |&n| n == 4));
    assert_eq!(bare.unwrap().unwrap().cost(), 4);
    assert_eq!(whole.unwrap().unwrap().cost(), 12);
    assert_eq!(real.unwrap().unwrap().cost(), 2.0);
}

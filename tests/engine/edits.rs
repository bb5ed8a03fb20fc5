//! Tables that outlive their puzzle, and claims that are false in only one place.

use fewest::analysis::LearnError;
use fewest::patterns::{
    AbstractionError, FileProblem, PatternBuilder, PatternTable, Recipe, identity, load_or_build,
};
use fewest::{
    Budget, Cost, Heuristic, Lack, Perimeter, PerimeterTable, Search, StopReason, StrategyKind,
};

use crate::abstractions::WHOLE_STATE;
use crate::graph::{Graph, Node, both_ways};
use crate::maps::{Cell, Map};
use crate::perimeter::{bushy_graph, distances};

fn is_admissible(graph: &Graph, bound: &dyn Fn(&Node) -> Option<Cost>) -> bool {
    distances(graph).iter().all(|(node, &cost)| bound(node).is_some_and(|bound| bound <= cost))
}

#[test]
fn a_stored_abstraction_is_built_again_when_a_door_opens() {
    let (map, folder) = (Map(100), tempfile::tempdir().unwrap());
    let bound_with = |door: Option<usize>| {
        let graph = map.graph((99, 99), (0, 0), &|(x, y)| x != 70 || Some(y) == door);
        let puzzle = graph.weighted();
        let search = graph.search(&puzzle, None);
        let table = load_or_build(
            folder.path().join("table"),
            search.abstraction_recipe("level", WHOLE_STATE),
        )
        .unwrap();
        (table.estimate(&map.node((99, 99))), table.stats().expanded > 0)
    };
    assert_eq!([None, None].map(bound_with), [(None, true), (None, false)]);
    assert_eq!([Some(50), Some(50)].map(bound_with), [(Some(198), true), (Some(198), false)]);
}

#[test]
fn no_edit_to_a_maze_leaves_a_table_too_high() {
    let (map, folder) = (Map(13), tempfile::tempdir().unwrap());
    let is_wall = |(x, y): Cell| x % 2 == 1 && y != if x % 4 == 1 { 12 } else { 0 };
    let maze = |edit: Cell| Graph {
        is_dense: true,
        ..map.graph((12, 12), (0, 0), &|at| is_wall(at) == (at == edit))
    };
    let (keyed, dense) = (folder.path().join("keyed"), folder.path().join("dense"));
    let first = maze((99, 99));
    Search::new(&first.weighted()).abstraction(WHOLE_STATE).unwrap().save(&keyed, "maze").unwrap();
    PatternBuilder::new().build(first.weighted()).unwrap().save(&dense).unwrap();
    let mut refusals = 0;
    for edit in (1..169).map(|node| (node % 13, node / 13)) {
        let graph = maze(edit);
        let puzzle = graph.weighted();
        let loaded = Search::new(&puzzle).abstraction_recipe("maze", WHOLE_STATE).load(&keyed);
        // A new wall makes no bound too high, and every new door does.
        assert_eq!(loaded.is_err(), is_wall(edit), "{edit:?}");
        assert!(
            loaded.ok().is_none_or(|table| is_admissible(&graph, &|node| table.estimate(node)))
        );
        match PatternTable::load(puzzle, &dense) {
            Ok(table) => assert!(is_admissible(&graph, &|node| table.distance(node)), "{edit:?}"),
            Err(_) => refusals += 1,
        }
    }
    assert!((50..=72).contains(&refusals), "{refusals} for 72 doors");
}

#[test]
fn a_table_of_few_keys_is_tested_whole_though_its_states_are_too_many() {
    // Only the first number counts. A shortcut from `far` on comes after more states than fit.
    let climb = |far: u64| {
        let into = move |&(at, path): &(u64, u64)| {
            let below =
                [1, 1 + u64::from(at >= far)].map(|by| at + by).into_iter().filter(|&at| at < 200);
            below.zip([0, 1]).map(move |(at, bit)| (at, path << 1 | bit))
        };
        fewest::unweighted((199, 0), |_| None, |_| false)
            .backwards([(0, 0)], into)
            .owning(|_| 1 << 20)
    };
    let folder = tempfile::tempdir().unwrap();
    let bound_with = |far, budget: Budget| {
        let puzzle = climb(far);
        let search = Search::new(&puzzle).budget(budget);
        let recipe = search.abstraction_recipe("climb", |state| state.0);
        let problem = recipe.load(folder.path().join("table")).err().map(|error| error.problem);
        (load_or_build(folder.path().join("table"), recipe).unwrap().estimate(&(199, 0)), problem)
    };
    assert!(matches!(bound_with(999, Budget::new()), (Some(199), Some(FileProblem::Io(_)))));
    assert!(matches!(bound_with(999, Budget::new()), (Some(199), None)));
    assert!(matches!(
        bound_with(999, Budget::new().time(std::time::Duration::ZERO).memory(0)),
        (Some(199), None)
    ));
    let cancel = fewest::Cancel::new();
    cancel.cancel();
    assert!(matches!(
        bound_with(101, Budget::new().cancel_on(&cancel)),
        (Some(0), Some(FileProblem::Unaudited(StopReason::Cancelled)))
    ));
    assert!(matches!(
        bound_with(101, Budget::new()),
        (Some(150), Some(FileProblem::Foreign { .. }))
    ));
}

#[test]
fn a_string_of_any_kind_is_its_own_identity_and_other_values_differ() {
    for text in ["", "a", "level seven, größer", "sixteen letters!"] {
        let kinds =
            [identity(text), identity(text.to_owned()), identity(std::rc::Rc::<str>::from(text))];
        assert_eq!(kinds, [text; 3]);
    }
    let others = [
        identity(("a", 1)),
        identity(("a", 2)),
        identity(["a"]),
        identity(b"a"),
        identity(97_u8),
        identity("a"),
    ];
    assert_eq!(std::collections::HashSet::from(others).len(), 6);
}

#[test]
fn a_perimeter_table_serves_no_other_level() {
    let level =
        |doors: &[usize]| Map(12).graph((11, 0), (0, 0), &|(x, y)| x != 7 || doors.contains(&y));
    let (first, second) = (level(&[11]), level(&[0, 11]));
    let (one, other) = (first.unit().unwrap(), second.unit().unwrap());
    let table = PerimeterTable::new(&one);
    assert_eq!(
        first.search(&one, None).run(Perimeter.with_table(&table)).solution().unwrap().cost(),
        33
    );
    let refused = second.search(&other, None).run(Perimeter.with_table(&table));
    assert_eq!(refused.stopped().unwrap().lack, Some(Lack::OwnTable));
}

#[test]
fn a_loaded_perimeter_is_kept_only_if_it_still_holds() {
    let folder = tempfile::tempdir().unwrap();
    let (path, graph) = (folder.path().join("table"), bushy_graph(3, 1));
    let puzzle = graph.unit().unwrap();
    let table = PerimeterTable::new(&puzzle).expecting(20);
    let _ = Search::new(&puzzle).run(Perimeter.with_table(&table));
    table.save(&path, &graph.edges).unwrap();
    assert!(table.saved_bytes() > 0);

    let (mut random, mut dropped) = (fastrand::Rng::with_seed(4), 0);
    for round in 0..60 {
        let mut edited = graph.clone();
        for _ in 0..round % 4 * 15 {
            edited.edges[random.usize(..graph.edges.len())].1 = random.usize(..graph.nodes);
        }
        let puzzle = edited.unit().unwrap();
        let loaded = PerimeterTable::new(&puzzle);
        loaded.load(&path, &graph.edges, usize::MAX).unwrap();
        assert!(round % 4 > 0 || loaded.saved_bytes() == table.saved_bytes());
        dropped += u32::from(loaded.saved_bytes() == 0);
        for start in (round..400).step_by(60) {
            let search = Search::new(&puzzle).start_at(start);
            assert_eq!(
                search.run(Perimeter.with_table(&loaded)).outcome(),
                search.run(StrategyKind::Bfs).outcome()
            );
        }
    }
    assert!(dropped > 5, "{dropped}");
}

#[test]
fn a_key_that_is_false_at_one_door_is_refused() {
    let map = Map(300);
    let mut graph = map.graph((140, 100), (0, 0), &|_| true);
    graph.edges.push((map.node((200, 100)), map.node((5, 150)), 1));
    let column: fn(&Node) -> Node = |node| node % 300;
    let error = graph
        .search(&graph.weighted(), None)
        .budget(Budget::new().nodes(400))
        .abstraction(column)
        .unwrap_err();
    let AbstractionError::FalseKey { first, second, .. } = error else { panic!("{error}") };
    assert!(
        column(&first) == 5
            && column(&second) == 5
            && [first, second].contains(&map.node((5, 150)))
    );
}

#[test]
fn a_table_claims_no_more_than_its_memory_budget_could_test() {
    let map = Map(300);
    let mut graph = map.graph((140, 100), (0, 0), &|_| true);
    graph.edges.push((map.node((200, 100)), map.node((5, 150)), 1));
    let (column, start): (fn(&Node) -> Node, _) = (|node| node % 300, map.node((200, 100)));
    let folder = tempfile::tempdir().unwrap();
    both_ways!(graph, |puzzle, costs| {
        let search = Search::new(puzzle).budget(Budget::new().memory(128 << 10));
        let table = search.abstraction(column).unwrap();
        assert_eq!(table.stopped(), Some(StopReason::Memory), "{costs}");
        assert!(table.stats().peak_memory <= 128 << 10);
        // The door is 5 + 150 moves from the goal.
        let bound = table.estimate(&start);
        assert!(bound.is_some_and(|bound| (20..=156).contains(&bound)), "{costs}: {bound:?}");

        table.save(folder.path().join("table"), "map").unwrap();
        let loaded = search.abstraction_recipe("map", column).load(folder.path().join("table"));
        assert_eq!(loaded.unwrap().estimate(&start), bound);
    });
}

#[test]
fn a_rule_that_is_false_at_one_cell_is_refused() {
    // East and north commute, but for the cell where a step east slips north too.
    let learn = |slippery: (u8, u8), audits: bool, bytes: usize| {
        let steps = move |&(x, y): &(u8, u8)| {
            [
                ('E', ((x + 1) % 120, (y + u8::from((x, y) == slippery)) % 120)),
                ('N', (x, (y + 1) % 120)),
            ]
        };
        let torus = fewest::from_fn((0, 0), steps, |_| false);
        let search = Search::new(&torus).budget(Budget::new().memory(bytes));
        let search = if audits { search } else { search.without_audits() };
        search.learn_pruning(3, |_| ()).map(drop)
    };
    let (roomy, tight) = (usize::MAX, 256 << 10);
    assert_eq!([learn((200, 200), true, roomy), learn((90, 70), false, tight)], [Ok(()); 2]);
    assert_eq!(learn((90, 70), true, roomy), Err(LearnError::ContextHidesEffects));
    assert_eq!(learn((90, 70), true, tight), Err(LearnError::Stopped(StopReason::Memory)));
}

//! The census, optimal solutions, solved spaces and DOT.

use fewest::{Budget, Cost, Layering, Puzzle, Search, StopReason, from_fn};
use proptest::prelude::{prop_assert, prop_assert_eq, prop_assume, proptest};

use crate::cases::parse;
use crate::graph::{Graph, Node, both_ways, graphs, seeded};

/// The reachable nodes, by their fewest moves from the start.
fn layers(graph: &Graph) -> Vec<Vec<Node>> {
    let class = |node: Node| node | usize::from(graph.is_mirrored);
    let mut layers = vec![vec![class(0)]];
    loop {
        let (seen, last) = (layers.concat(), &layers[layers.len() - 1]);
        let is_next = |&node: &Node| {
            !seen.contains(&node)
                && graph.edges.iter().any(|edge| last.contains(&edge.0) && class(edge.1) == node)
        };
        match (0..graph.nodes).filter(is_next).collect::<Vec<_>>() {
            next if next.is_empty() => return layers,
            next => layers.push(next),
        }
    }
}

fn has_huge_costs(graph: &Graph) -> bool {
    graph.edges.iter().any(|edge| edge.2 > 1 << 32)
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn the_census_counts_each_layer(graph in graphs()) {
        let census = Search::new(&graph.weighted()).census();
        let expected: Vec<u64> = layers(&graph).iter().map(|layer| layer.len() as u64).collect();
        prop_assert_eq!(census.layers(), expected);
        prop_assert!(census.is_complete());
    }

    #[test]
    fn optimal_solutions_are_all_listed_in_order(graph in graphs()) {
        let mut expected = graph.solutions(0);
        let optimum = expected.first().map(|(cost, edges)| (*cost, edges.len()));
        expected.retain(|(cost, edges)| Some((*cost, edges.len())) == optimum && *cost <= Cost::MAX.into());
        both_ways!(graph, |puzzle, costs| {
            let best = Search::new(puzzle).max_cost(Cost::MAX).optimal_solutions().unwrap();
            let listed: Vec<_> = best.iter().map(|found| (found.cost().into(), found.moves().to_vec())).collect();
            prop_assert_eq!(&listed, &expected, "{}", costs);
            prop_assert_eq!(best.count(), Ok(expected.len() as u128));
            prop_assert_eq!(best.is_unique(), expected.len() == 1);
        });
    }

    #[test]
    fn a_solved_space_answers_for_every_state(graph in graphs()) {
        prop_assume!(!has_huge_costs(&graph));
        let reachable = layers(&graph).concat();
        let difficulty = |node| graph.solutions(node).first().map(|(cost, edges)| (*cost, edges.len()));
        let hardest = reachable.iter().filter_map(|&node| difficulty(node)).max();
        both_ways!(graph, |puzzle, costs| {
            let space = Search::new(puzzle).solve_space().unwrap();
            for node in 0..graph.nodes {
                if !reachable.contains(&(node | usize::from(graph.is_mirrored))) {
                    prop_assert!(space.distance(&node).is_err());
                    continue;
                }
                let best = graph.solutions(node).into_iter().next();
                prop_assert_eq!(space.is_dead_end(&node), Ok(best.is_none()), "{}", costs);
                prop_assert_eq!(space.distance(&node).unwrap().map(u128::from), best.as_ref().map(|best| best.0));
                let hint = space.hint(&node).unwrap().map(|(edge, _)| edge);
                prop_assert_eq!(hint, best.and_then(|best| best.1.first().copied()));
            }
            let is_hardest = |node: &&Node| hardest.is_some() && difficulty(**node) == hardest;
            prop_assert!(space.hardest().all(|node| is_hardest(&node)));
            prop_assert_eq!(space.hardest().count(), reachable.iter().filter(is_hardest).count());
        });
    }
}

#[test]
fn no_optimal_solution_is_told_from_none_within_the_bound() {
    let is_unsolvable = |goal: u32| {
        let chain = from_fn(0, |&n| (n < 3).then_some(((), n + 1)), |&n| n == goal);
        let bound = if goal == 3 { 2 } else { 9 };
        let best = Search::new(&chain).max_cost(bound).optimal_solutions().unwrap();
        assert_eq!(best.count(), Ok(0));
        best.is_unsolvable()
    };
    assert_eq!([3, 4].map(is_unsolvable), [false, true]);
}

#[test]
fn layers_from_another_start_may_lead_back() {
    /// State 0 leads to each state of a ring, so all of the ring is one layer.
    struct Wheel;
    impl Puzzle for Wheel {
        type State = u32;
        type Move = ();

        fn start(&self) -> u32 {
            0
        }
        fn successors(&self, &n: &u32) -> impl IntoIterator<Item = ((), u32)> {
            let targets = if n == 0 { 1..=1000 } else { n % 1000 + 1..=n % 1000 + 1 };
            targets.map(|to| ((), to))
        }
        fn is_goal(&self, _: &u32) -> bool {
            false
        }
        fn layering(&self) -> Layering {
            Layering::Forward
        }
    }
    let search = Search::new(&Wheel).budget(Budget::new().nodes(5000));
    assert_eq!(search.census().layers(), [1, 1000]);
    assert_eq!(search.start_at(1).census().state_count(), 1000);
}

#[test]
fn a_count_that_overflows_says_so() {
    let forks = |length: u32| from_fn(0, |&n| [('a', n + 1), ('b', n + 1)], move |&n| n == length);
    assert_eq!(Search::new(&forks(127)).optimal_solutions().unwrap().count(), Ok(1 << 127));
    let puzzle = forks(128);
    let best = Search::new(&puzzle).optimal_solutions().unwrap();
    assert!(best.count().is_err() && !best.is_unique());
    assert_eq!(best.iter().nth(2).unwrap().moves()[125..], ['a', 'b', 'a']);
}

#[test]
fn a_distance_that_overflows_is_not_a_dead_end() {
    let graph = parse("SAM AG1", "");
    let reason = |stopped: fewest::Stopped| stopped.reason;
    let puzzle = graph.weighted();
    assert_eq!(
        Search::new(&puzzle).solve_space().err().map(reason),
        Some(StopReason::CostOverflow)
    );
    assert_eq!(
        Search::new(&puzzle).optimal_solutions().err().map(reason),
        Some(StopReason::CostOverflow)
    );
}

#[test]
fn analyses_keep_to_a_budget() {
    let tree = from_fn(1_u64, |&n| [((), 2 * n), ((), 2 * n + 1)], |_| false);
    let search = Search::new(&tree).budget(Budget::new().nodes(10));
    let census = search.census();
    assert_eq!((census.layers(), census.stopped()), (&[1, 2, 4, 8][..], Some(StopReason::Nodes)));
    assert_eq!(search.solve_space().err().unwrap().reason, StopReason::Nodes);
    assert_eq!(search.optimal_solutions().err().unwrap().reason, StopReason::Nodes);

    let shallow = Search::new(&tree).max_cost(2).census();
    assert_eq!(
        (shallow.layers(), shallow.is_complete(), shallow.stopped()),
        (&[1, 2, 4][..], false, None)
    );
}

#[test]
fn dot_marks_the_solution_and_keeps_labels_as_text() {
    let graph = parse("SA1 SG3 AG1 AG1 SB1", "");
    let puzzle = graph.weighted();
    let label =
        |&node: &Node| if node == 0 { "\"]; \\N &lt;\n\0".into() } else { node.to_string() };
    let dot = Search::new(&puzzle).solve_space().unwrap().to_dot(label, |edge| format!("e{edge}"));
    assert!(dot.contains(r#"0 [label="\"]; \\N &amp;lt;\n\\u{0}", "#), "{dot}");
    let marked: Vec<&str> =
        (dot.lines().filter(|line| line.contains("->") && line.contains("penwidth")))
            .map(|line| line.split('"').nth(1).unwrap())
            .collect();
    assert_eq!(marked, ["e0", "e2"]);
    assert_eq!((dot.matches("peripheries").count(), dot.matches("fontcolor").count()), (1, 1));
}

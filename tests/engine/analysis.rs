//! The census, optimal solutions, solved spaces and DOT.

use std::cell::Cell;

use fewest::analysis::SearchTree;
use fewest::puzzles::jump::JumpLine;
use fewest::{
    AStar, Budget, Cancel, Cost, Layering, Puzzle, Search, StopReason, StrategyKind, Traced,
    from_fn, unweighted, weighted,
};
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
                let all = graph.solutions(node);
                let count = all.iter().filter(|(cost, edges)| Some((*cost, edges.len())) == difficulty(node)).count();
                prop_assert_eq!(space.optimal_count(&node), Ok(Ok(count as u128)));
                let class = |node: Node| node | usize::from(graph.is_mirrored);
                prop_assert_eq!(space.uniquely_solvable().any(|&one| class(one) == class(node)), count == 1);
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

    let ring = from_fn(0, |&n| [('a', (n + 1) % 129), ('b', (n + 1) % 129)], |&n| n == 128);
    let space = Search::new(&ring).solve_space().unwrap();
    assert_eq!([1, 0].map(|n| space.optimal_count(&n).unwrap().ok()), [Some(1 << 127), None]);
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

/// Why analysis number `which` of six stopped, and how much it gave as certain.
fn analyse<P: Puzzle>(which: usize, search: &Search<P>) -> (Option<StopReason>, usize) {
    let reason = |stopped: Option<fewest::Stopped>| (stopped.map(|stopped| stopped.reason), 0);
    let (mut states, mut solutions);
    match which {
        0 => {
            let census = search.census();
            assert!(!census.is_complete() || census.stopped().is_none());
            (census.stopped(), census.layers().len())
        }
        1 => reason(search.optimal_solutions().err()),
        2 => reason(search.cheapest_solutions().err()),
        3 => reason(search.solve_space().err()),
        4 => {
            states = search.reachable();
            let count = states.by_ref().count();
            (states.stopped(), count)
        }
        _ => {
            solutions = search.solutions();
            let count = solutions.by_ref().count();
            (solutions.stopped(), count)
        }
    }
}

#[test]
fn no_analysis_trusts_an_expansion_that_was_cancelled() {
    // The states 1 and 2 both lead on. With the moves of 1 lost, 3 would seem one move farther.
    for which in 0..6 {
        let cancel = Cell::new(Cancel::new());
        let steps = |&n: &u8| match n {
            0 => vec![1, 2],
            1 => {
                let handle = cancel.take();
                handle.cancel();
                Vec::new()
            }
            2 => vec![4],
            4 => vec![3],
            _ => Vec::new(),
        };
        let budget = || {
            let handle = Cancel::new();
            cancel.set(handle.clone());
            Budget::new().cancel_on(&handle)
        };
        let unit = unweighted(0, steps, |&n| n == 3);
        let costly = weighted(0, |n| steps(n).into_iter().map(|to| (to, to)), |&n| n == 3);
        let cancelled = Some(StopReason::Cancelled);
        assert_eq!(
            analyse(which, &Search::new(&unit).budget(budget())),
            (cancelled, [2, 0, 0, 0, 3, 0][which])
        );
        assert_eq!(
            analyse(which, &Search::new(&costly).budget(budget())),
            (cancelled, [2, 0, 0, 0, 2, 0][which])
        );
    }
}

#[test]
fn a_negative_cost_stops_every_analysis_that_reads_costs() {
    let roads = |&n: &u8| [&[(1, 2)][..], &[(0, -5), (2, 1)], &[]][usize::from(n)].to_vec();
    let puzzle = weighted(0, roads, |&n| n == 2);
    for which in 1..6 {
        assert_eq!(
            analyse(which, &Search::new(&puzzle)).0,
            Some(StopReason::FaultyPuzzle),
            "{which}"
        );
    }
}

#[test]
fn starts_count_against_the_memory_of_every_analysis() {
    let graph = Graph { nodes: 1, goals: vec![0], ..Graph::default() };
    let puzzle = graph.weighted();
    // The first budget is short of the starts themselves, and the second of their copies.
    for bytes in [40_000, 100_000] {
        let search =
            Search::new(&puzzle).start_at_any(0..10_000).budget(Budget::new().memory(bytes));
        for which in 0..6 {
            assert_eq!(analyse(which, &search), (Some(StopReason::Memory), 0), "{which}");
        }
    }
}

#[test]
fn a_reachable_state_has_the_parent_that_its_path_has() {
    let graph = crate::graph::long_thin_graph(1, 20);
    let level = crate::graph::long_thin_graph(1, 0);
    fn judge(puzzle: impl Puzzle<State = Node>) {
        let mut states = fewest::reachable(puzzle);
        assert_eq!(states.by_ref().take(60).count(), 60);
        for node in 0..120 {
            let before =
                states.path_to(&node).and_then(|path| path.into_states().into_iter().nth_back(1));
            assert_eq!(states.parent(&node), before.as_ref());
        }
        assert_eq!((0..120).filter_map(|node| states.parent(&node)).count(), 59);
    }
    judge(graph.weighted());
    judge(level.unit().unwrap());
}

#[test]
fn the_comparison_shows_a_hand_over() {
    let line = from_fn(0, |&n| [((), n + 1)], |&n| n == 3);
    let table = |search: Search<_>| search.compare([AStar]).to_string();
    assert!(table(Search::new(&line)).contains("solved (handed over)"));
    assert!(!table(Search::new(&line).without_hand_overs()).contains("handed"));
}

#[test]
fn a_search_tree_is_numbered_in_order_of_expansion() {
    let line = JumpLine::new([1, 2, 4, 1, 1, 1, 7]);
    // Each edge between two labels, with a `!` if it is bold.
    let edges = |strategy: StrategyKind| {
        let mut tree = SearchTree::new(&line);
        let _ = Search::new(&Traced::new(&line, |event| tree.record(&event))).run(strategy);
        let dot = tree.to_dot(ToString::to_string, |_| String::new());
        let label = |node: &str| {
            let (_, rest) = dot.split_once(&format!("    {node} [label=\"")).unwrap();
            rest.split_once(r"\ng=").unwrap().0.replace(r"\n", ":")
        };
        let edge = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
            [from, "->", to, ..] => Some(format!(
                "{} {}{}",
                label(from),
                label(to),
                ["", "!"][line.matches("penwidth").count()]
            )),
            _ => None,
        };
        dot.lines().filter_map(edge).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(edges(StrategyKind::Bfs), "#1:0 #2:1!, #2:1 #3:3!, #3:3 #4:2!, #4:2 6!");
    assert_eq!(
        edges(StrategyKind::TextbookBfs),
        "#1:0 #2:1!, #2:1 #3:3!, #3:3 #4:2!, #3:3 4, #4:2 6!"
    );
    let deepening = edges(StrategyKind::TextbookIddfs);
    assert!(deepening.ends_with("#7:0 #8:1!, #8:1 #9:3!, #9:3 #10:2!, #10:2 6!"), "{deepening}");
}

#[test]
fn a_solved_relaxation_is_a_bound() {
    // The relaxed walk starts at 1, falls into a pit at 9, and has never seen 0.
    let steps = |&n: &u32| [n + 1, n + 2].into_iter().filter(|&next| next <= 9);
    let relaxed = fewest::unweighted(1, steps, |&n| n == 8);
    let bound = Search::new(&relaxed).solve_space().unwrap().heuristic(|&(n, _): &(u32, bool)| n);
    assert_eq!(
        [0, 1, 4, 8, 9].map(|n| bound(&(n, true))),
        [Some(0), Some(4), Some(2), Some(0), None]
    );

    // In the real walk, no two long steps may follow each other.
    let rested = |&(n, is_tired): &(u32, bool)| {
        steps(&n).map(move |next| (next, next == n + 2)).filter(move |next| !(is_tired && next.1))
    };
    let walk = fewest::unweighted((0, false), rested, |&(n, _)| n == 8).guided_by(bound);
    assert!(fewest::check(&walk).passed());
    assert_eq!(fewest::solve(&walk).solution().unwrap().cost(), 5);
}

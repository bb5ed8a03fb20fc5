//! Closures, `reachable` and `cheapest_solutions`, against brute force and `pathfinding`.

use std::collections::{BTreeMap, BTreeSet};

use fewest::analysis::{FaultKind, Uncountable};
use fewest::{Budget, Cost, Puzzle, ReplayError, Search, StopReason, unweighted, weighted};
use pathfinding::prelude::{astar_bag_collect, count_paths, dijkstra_all};
use proptest::prelude::{prop_assert, prop_assert_eq, prop_assume, proptest};

use crate::graph::{Edge, Graph, Node, both_ways, graphs, seeded, strategies};

fn neighbours(graph: &Graph, node: Node) -> Vec<(Node, u128)> {
    let from_here = graph.edges.iter().filter(|edge| edge.0 == node);
    from_here.map(|&(_, to, cost)| (to, cost.into())).collect()
}

fn has_modest_costs(graph: &Graph) -> bool {
    graph.edges.iter().all(|edge| edge.2 < 1 << 32)
}

fn judge_reachable(
    graph: &Graph,
    puzzle: &impl Puzzle<State = Node, Move = Edge>,
    max_cost: Option<Cost>,
) {
    let class = |node: Node| node | usize::from(graph.is_mirrored);
    let mut expected = BTreeMap::new();
    for start in graph.starts() {
        let theirs = dijkstra_all(&start, |&node| neighbours(graph, node));
        for (node, cost) in
            theirs.iter().map(|(&node, way)| (node, way.1 as Cost)).chain([(start, 0)])
        {
            let least = expected.entry(class(node)).or_insert(cost);
            *least = cost.min(*least);
        }
    }
    let all = expected.len();
    expected.retain(|_, cost| max_cost.is_none_or(|bound| *cost <= bound));

    let mut reachable = graph.search(puzzle, max_cost).reachable();
    let given: Vec<_> = reachable.by_ref().collect();
    assert!(
        given.is_sorted_by_key(|&(_, cost)| cost) && given.len() == expected.len(),
        "{given:?}"
    );
    assert_eq!(
        given.iter().map(|&(node, cost)| (class(node), cost)).collect::<BTreeMap<_, _>>(),
        expected
    );
    assert_eq!(reachable.stopped(), None);
    assert!(if reachable.is_complete() { given.len() == all } else { max_cost.is_some() });
    for node in 0..graph.nodes {
        let path = reachable.path_to(&node);
        assert_eq!(path.as_ref().map(|path| path.cost()), expected.get(&class(node)).copied());
        let ending_here =
            Graph { goals: vec![node, node ^ usize::from(graph.is_mirrored)], ..graph.clone() };
        assert!(path.is_none_or(|path| ending_here.is_real(&path)));
    }

    let mut cut_short = graph.search(puzzle, max_cost).budget(Budget::new().nodes(1)).reachable();
    let first: Vec<_> = cut_short.by_ref().collect();
    assert!(given.starts_with(&first));
    assert!(first == given || cut_short.stopped() == Some(StopReason::Nodes));
}

fn judge_cheapest(graph: &Graph, puzzle: &impl Puzzle<State = Node, Move = Edge>) {
    // A solution ends at its first goal, so for the oracle no move leaves one.
    let mut ending = graph.clone();
    ending
        .edges
        .iter_mut()
        .filter(|edge| graph.goals.contains(&edge.0))
        .for_each(|edge| edge.0 = usize::MAX);
    let all = ending.solutions(0);
    let least = all.first().map(|best| best.0);
    let mut expected: Vec<_> =
        all.into_iter().filter(|way| Some(way.0) == least).map(|way| way.1).collect();
    expected.sort();

    // A move is on a cheapest walk if the cheapest ways to it and on from it add up.
    let to = |node| Graph { goals: vec![node], ..ending.clone() }.best_cost(0);
    let is_on_a_walk = |&&(from, next, cost): &&(Node, Node, Cost)| {
        from != usize::MAX
            && least.is_some()
            && to(from).zip(ending.best_cost(next)).map(|(a, b)| a + u128::from(cost) + b) == least
    };
    let used = Graph {
        edges: ending.edges.iter().filter(is_on_a_walk).copied().collect(),
        ..Graph::default()
    };
    let closes_a_cycle = |edge: &(Node, Node, Cost)| {
        Graph { goals: vec![edge.0], ..used.clone() }.best_cost(edge.1).is_some()
    };

    let cheapest = Search::new(puzzle).cheapest_solutions().unwrap();
    assert_eq!(cheapest.cost().map(u128::from), least);
    if used.edges.iter().any(closes_a_cycle) {
        assert_eq!(cheapest.count(), Err(Uncountable::Endless));
    } else {
        assert_eq!(cheapest.count(), Ok(expected.len() as u128));
    }
    if cheapest.count().is_ok() || !graph.is_mirrored {
        assert!(cheapest.iter().all(|solution| graph.is_real(&solution)));
        assert_eq!(
            cheapest.iter().map(|solution| solution.moves().to_vec()).collect::<Vec<_>>(),
            expected
        );
    }
    let class = |node: Node| node | usize::from(graph.is_mirrored);
    let on_walks = used.edges.iter().map(|edge| edge.1).chain(least.map(|_| 0));
    assert_eq!(
        cheapest.states().map(|&node| class(node)).collect::<BTreeSet<_>>(),
        on_walks.map(class).collect()
    );
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn reachable_gives_each_state_at_its_least_cost(graph in graphs(), second in 0..8_usize, bound in 0..6_u64) {
        prop_assume!(has_modest_costs(&graph));
        let graph = Graph { starts: Some(vec![0, second % graph.nodes]), ..graph };
        for max_cost in [None, Some(bound)] {
            both_ways!(graph, |puzzle, _costs| judge_reachable(&graph, puzzle, max_cost));
        }
    }

    #[test]
    fn cheapest_solutions_are_those_of_brute_force(graph in graphs()) {
        prop_assume!(has_modest_costs(&graph));
        both_ways!(graph, |puzzle, _costs| judge_cheapest(&graph, puzzle));
    }

    #[test]
    fn closures_give_the_canonical_solution(graph in graphs()) {
        let route = weighted(0, |&node| neighbours(&graph, node), |node| graph.goals.contains(node));
        let report = fewest::solve(&route.guided_by(|&node| graph.bounds[node].unwrap_or(Cost::MAX)));
        let expected = graph.canonical().filter(|best| best.0 <= Cost::MAX.into());
        let expected = expected.map(|(_, edges, _)| edges.iter().map(|&edge| graph.edges[edge].1).collect());
        prop_assert_eq!(report.solution().map(|found| found.states()[1..].to_vec()), expected);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn grids_have_as_many_cheapest_paths_as_astar_bag_finds(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let prices: Vec<u8> = (0..36).map(|_| random.u8(1..4)).collect();
        let steps = |&at: &usize| {
            let around = [(at % 6 < 5, at + 1), (at < 30, at + 6), (at % 6 > 0, at.wrapping_sub(1)), (at > 5, at.wrapping_sub(6))];
            around.into_iter().filter(|step| step.0).map(|(_, to)| (to, prices[to])).collect::<Vec<_>>()
        };
        let (mut theirs, cost) = astar_bag_collect(&0, steps, |_| 0, |&at| at == 35).unwrap();
        let grid = weighted(0, steps, |&at| at == 35);
        let cheapest = Search::new(&grid).cheapest_solutions().unwrap();
        let mut ours: Vec<_> = cheapest.iter().map(|way| way.states().to_vec()).collect();
        prop_assert_eq!((cheapest.cost(), cheapest.count()), (Some(cost.into()), Ok(theirs.len() as u128)));
        ours.sort();
        theirs.sort();
        prop_assert!(ours == theirs);

        let onward = |&at: &usize| steps(&at).into_iter().map(|step| step.0).filter(move |&to| to > at && !(to + seed as usize % 9).is_multiple_of(7));
        let free = weighted(0, |at| onward(at).map(|to| (to, 0)), |&at| at == 35);
        let count = Search::new(&free).cheapest_solutions().unwrap().count();
        prop_assert_eq!(count, Ok(count_paths(0, onward, |&at| at == 35) as u128));
    }
}

#[test]
fn a_negative_cost_stops_every_search_and_analysis() {
    // The move goes on, or straight back.
    [3, 1].into_iter().for_each(judge_negative_move_to);
}

fn judge_negative_move_to(next: i32) {
    let route =
        fewest::sync::weighted(0, |&n| [if n == 2 { (next, -1) } else { (n + 1, 1) }], |&n| n == 5);
    let textbook = fewest::StrategyKind::TEXTBOOK.iter().map(|&kind| Box::new(kind) as _);
    for strategy in &Vec::from_iter(
        strategies().into_iter().filter(|one| one.name() != "bidirectional").chain(textbook),
    ) {
        let stopped = Search::new(&route).run(strategy).stopped();
        assert_eq!(stopped.unwrap().reason, StopReason::FaultyPuzzle, "{}", strategy.name());
    }
    let (search, mut reachable) = (Search::new(&route), Search::new(&route).reachable());
    assert_eq!(
        (reachable.by_ref().count(), reachable.stopped()),
        (3, Some(StopReason::FaultyPuzzle))
    );
    assert_eq!(search.cheapest_solutions().unwrap_err().reason, StopReason::FaultyPuzzle);
    assert_eq!(search.solve_space().unwrap_err().reason, StopReason::FaultyPuzzle);
    assert_eq!(search.check().faults()[0].kind, FaultKind::NegativeCost);
    assert_eq!(fewest::replay(&route, 0, &[1, 1, -1]), Err(ReplayError::NegativeCost { index: 2 }));
}

#[test]
fn a_cost_beyond_64_bits_never_wraps() {
    let route = weighted(0, |&n| (n == 0).then_some((1, 1_u128 << 64)), |&n| n == 1);
    assert_eq!(fewest::solve(&route).stopped().unwrap().reason, StopReason::CostOverflow);
}

#[test]
fn closures_may_change_their_surroundings() {
    let (mut expanded, mut tested, mut estimated) = (Vec::new(), 0, 0);
    let successors = |&n: &i32| {
        expanded.push(n);
        [n + 1]
    };
    let is_goal = |&n: &i32| {
        tested += 1;
        n == 3
    };
    let line = unweighted(0, successors, is_goal).guided_by(|&n| {
        estimated += 1;
        2 - n
    });
    assert_eq!(fewest::solve(&line).solution().unwrap().cost(), 3);
    assert!(expanded == [0, 1, 2] && tested >= 4 && estimated >= 4);
}

#[test]
fn a_change_of_move_order_cannot_shorten_the_list() {
    let calls = std::cell::Cell::new(0);
    let fickle = |&(x, y): &(u8, u8)| {
        let mut moves = [('E', (x + 1, y)), ('N', (x, y + 1))];
        moves.rotate_left(calls.replace(calls.get() + 1) % 2);
        moves
    };
    let city = fewest::from_fn((0, 0), fickle, |&at| at == (5, 5));
    let best = Search::new(&city).optimal_solutions().unwrap();
    let listed: BTreeSet<_> = best.iter().map(|way| way.moves().to_vec()).collect();
    assert_eq!((best.count(), listed.len()), (Ok(252), 252));

    // Here the second way on from the start is there for the search, and gone for the count.
    let mut is_first_call = true;
    let vanishing = unweighted(
        0,
        |&n| {
            if n > 0 {
                vec![3]
            } else {
                vec![1, 2][..1 + usize::from(std::mem::take(&mut is_first_call))].to_vec()
            }
        },
        |&n| n == 3,
    );
    assert_eq!(
        Search::new(&vanishing).optimal_solutions().unwrap_err().reason,
        StopReason::FaultyPuzzle
    );
}

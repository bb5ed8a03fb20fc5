//! `Perimeter` and its table, against true distances.

use std::collections::HashMap;

use fewest::{
    Budget, Cost, Lack, Layering, Perimeter, PerimeterTable, Puzzle, Search, Shuffle, StopReason,
    Strategy,
};
use proptest::prelude::proptest;

use crate::graph::{
    Edge, Graph, Node, SHRUNK, Shareable, both_ways, graphs, long_thin_graph, seeded,
};

fn forms<'t, P: Shareable + 't>(table: &'t PerimeterTable<&P>) -> Vec<Box<dyn Strategy<P> + 't>> {
    vec![
        Box::new(Perimeter.with_table(table)),
        #[cfg(feature = "parallel")]
        Box::new(fewest::ParallelPerimeter.threads(3).with_table(table)),
    ]
}

/// One table serves every search, however the one before it ended.
fn judge_all<P: Shareable<State = Node, Move = Edge>>(graph: &Graph, puzzle: &P, limit: u64) {
    let table = PerimeterTable::new(puzzle);
    for strategy in forms(&table) {
        let budgets =
            [Budget::new().nodes(limit), Budget::new().memory(limit as usize * 150).nodes(300)];
        for budget in budgets {
            graph.judge(
                &graph.search(puzzle, None).budget(budget).run(&strategy),
                None,
                "on a budget",
            );
        }
        for max_cost in [Some(limit % 4), None] {
            graph.judge(&graph.search(puzzle, max_cost).run(&strategy), max_cost, strategy.name());
        }
    }
    for node in 0..graph.nodes {
        let (bound, truth) = (table.lower_bound(&node), graph.best_cost(node));
        assert!(
            truth.is_none_or(|truth| bound.is_some_and(|bound| u128::from(bound) <= truth)),
            "{graph:?}"
        );
    }
}

/// Every node has a few edges to anywhere, so that layers grow quickly.
pub fn bushy_graph(seed: u64, dearest: Cost) -> Graph {
    let (mut random, nodes) = (fastrand::Rng::with_seed(seed), 400);
    let mut edge = |_| {
        (
            random.usize(..nodes),
            random.usize(..nodes),
            if dearest == 1 { 1 } else { random.u64(..dearest) },
        )
    };
    Graph {
        nodes,
        edges: (0..3 * nodes).map(&mut edge).collect(),
        goals: vec![7, 8],
        ..Graph::default()
    }
}

/// Bellman and Ford's algorithm.
pub fn distances(graph: &Graph) -> HashMap<Node, Cost> {
    let mut known: HashMap<_, _> = graph.goals.iter().map(|&goal| (goal, 0)).collect();
    loop {
        let before = known.clone();
        for &(from, to, cost) in &graph.edges {
            if let Some(through) = known.get(&to).map(|rest| rest + cost) {
                known.entry(from).and_modify(|old| *old = through.min(*old)).or_insert(through);
            }
        }
        if known == before {
            return known;
        }
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn it_gives_the_canonical_path(
        graph in graphs(),
        picks in proptest::collection::vec(0..100_usize, 0..4),
        is_blind: bool,
        limit in 0..20_u64,
    ) {
        let starts = (picks.len() != 1).then(|| picks.iter().map(|pick| pick % graph.nodes).collect());
        let graph = Graph { starts, bounds: if is_blind { vec![] } else { graph.bounds }, ..graph };
        both_ways!(graph, |puzzle, _costs| judge_all(&graph, puzzle, limit));
    }
}

#[test]
fn a_growing_table_stays_below_the_true_distances_and_nears_them() {
    for (seed, dearest) in (0..24).zip([1, 1, 3, 1000].into_iter().cycle()) {
        let graph =
            if seed < 16 { bushy_graph(seed, dearest) } else { long_thin_graph(seed, dearest) };
        let truth = distances(&graph);
        both_ways!(graph, |puzzle, _costs| {
            let table = PerimeterTable::new(puzzle);
            let forms = forms(&table);
            let budget =
                Budget::new().memory(if (8..16).contains(&seed) { 40_000 } else { 4 << 20 });
            for start in 0..20 {
                let search = Search::new(puzzle).start_at(start).tuned(&SHRUNK);
                let expected = search.run(fewest::Bfs).into_solution();
                let found = search.budget(budget.clone()).run(&forms[start % forms.len()]);
                assert_eq!(found.solution(), expected.as_ref(), "seed {seed}: {found:?}");
                assert_eq!(found.solution().map(|it| it.cost()), truth.get(&start).copied());
                let is_admissible =
                    |(node, &true_cost)| table.lower_bound(node).is_some_and(|it| it <= true_cost);
                assert!(truth.iter().all(is_admissible), "seed {seed}");
            }
            let bounds: Cost = truth.keys().filter_map(|node| table.lower_bound(node)).sum();
            assert!(3 * bounds > truth.values().sum() || seed >= 16, "seed {seed}: {bounds}");
        });
    }
}

/// A stack of pancakes, with its goal.
struct Pancakes([u8; 9], [u8; 9]);

const SORTED: [u8; 9] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const MIXED: [u8; 9] = [1, 3, 5, 7, 0, 2, 8, 4, 6];

impl Puzzle for Pancakes {
    type State = [u8; 9];
    type Move = usize;

    fn start(&self) -> [u8; 9] {
        self.0
    }

    fn successors(&self, &stack: &[u8; 9]) -> impl IntoIterator<Item = (usize, [u8; 9])> {
        (2..=9).map(move |count| {
            let mut flipped = stack;
            flipped[..count].reverse();
            (count, flipped)
        })
    }

    fn is_goal(&self, stack: &[u8; 9]) -> bool {
        *stack == self.1
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = [u8; 9]>> {
        Some([self.1])
    }

    fn layering(&self) -> Layering {
        Layering::Reversible
    }
}

#[test]
fn the_table_grows_with_the_search_and_is_paid_for_once() {
    let pancakes = Pancakes(SORTED, SORTED);
    let table = PerimeterTable::new(&pancakes);
    let solve = |start| Search::new(&pancakes).start_at(start).run(Perimeter.sweeping(&table));
    assert!(solve([2, 0, 1, 3, 4, 5, 6, 7, 8]).stats().expanded < 30);
    let (first, second) = (solve(MIXED), solve(MIXED));
    let plain = Search::new(&Pancakes(MIXED, SORTED)).run(fewest::Bfs);
    assert_eq!((first.solution(), second.solution()), (plain.solution(), plain.solution()));
    assert!(first.stats().expanded * 20 < plain.stats().expanded);
    let later: u64 = (0..20).map(|_| solve(MIXED).stats().expanded).sum();
    assert!(later < 10 * first.stats().expanded);

    // The table for one goal says nothing of another.
    let other = Search::new(&Pancakes(SORTED, MIXED)).run(Perimeter.sweeping(&table));
    assert_eq!(other.stopped().unwrap().lack, Some(Lack::OwnTable));
}

#[test]
fn a_damaged_file_is_refused() {
    let table = PerimeterTable::new(Box::new(Pancakes(MIXED, SORTED)));
    let folder = tempfile::tempdir().unwrap();
    let _ = Search::new(table.puzzle()).run(Perimeter.sweeping(&table));
    let path = folder.path().join("table");
    table.save(&path, "pancakes").unwrap();
    table.load(&path, "pancakes", usize::MAX).unwrap();
    let whole = std::fs::read(&path).unwrap();
    for place in (0..100).chain([whole.len() / 2, whole.len() - 1]) {
        let mut bytes = whole.clone();
        bytes[place] ^= 0x40;
        for damaged in [&bytes[..], &whole[..place]] {
            std::fs::write(&path, damaged).unwrap();
            assert!(table.load(&path, "pancakes", usize::MAX).is_err(), "byte {place}");
        }
    }
}

#[test]
fn it_needs_a_way_back_from_the_goals() {
    let one_way = fewest::from_fn(0_u8, |&n| [((), n / 2)], |&n| n == 1);
    let report = Search::new(&one_way).run(Perimeter);
    let stopped = report.stopped().unwrap();
    assert_eq!((stopped.reason, stopped.lack), (StopReason::Unsupported, Some(Lack::Goals)));
}

#[test]
fn a_shuffle_takes_each_byte_from_where_it_is_told() {
    fn try_out<const N: usize>() {
        let mut random = fastrand::Rng::with_seed(N as u64);
        for _ in 0..50 {
            let from: [u8; N] = std::array::from_fn(|_| random.usize(..N) as u8);
            let bytes: [u8; N] = std::array::from_fn(|_| random.u8(..));
            assert_eq!(
                Shuffle::new(from).unwrap().apply(&bytes),
                from.map(|from| bytes[usize::from(from)])
            );
        }
    }
    [try_out::<1>, try_out::<20>, try_out::<32>, try_out::<54>, try_out::<128>]
        .iter()
        .for_each(|test| test());
}

/// Counts down to 0, and lists no predecessor above its start. It may have endless useless moves.
struct Countdown(u32, usize);

impl Puzzle for Countdown {
    type State = u32;
    type Move = ();

    fn start(&self) -> u32 {
        self.0
    }
    fn successors(&self, &n: &u32) -> impl IntoIterator<Item = ((), u32)> {
        std::iter::repeat_n(((), n.saturating_sub(1)), self.1)
    }
    fn is_goal(&self, &n: &u32) -> bool {
        n == 0
    }
    fn predecessors(&self, &n: &u32) -> Option<impl IntoIterator<Item = ((), u32)>> {
        Some(std::iter::repeat_n(((), n + 1), if n < self.0 { self.1 } else { 0 }))
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = u32>> {
        Some([0])
    }
}

#[test]
fn a_start_that_the_predecessors_leave_out_gets_no_proof_and_endless_moves_keep_to_a_budget() {
    let countdown = Countdown(5, 1);
    let table = PerimeterTable::new(&countdown).expecting(1000);
    for start in [5, 5, 5, 5, 5, 5, 9, 5] {
        let search = Search::new(&countdown).start_at(start).on_progress(|_| _ = table.bytes());
        let cost = search.run(Perimeter.sweeping(&table)).solution().map(|found| found.cost());
        assert_eq!(cost, (start == 5).then_some(5));
    }
    let budget = Budget::new().time(std::time::Duration::from_millis(20)).memory(1 << 20);
    assert!(
        Search::new(&Countdown(9, usize::MAX)).budget(budget).run(Perimeter).stopped().is_some()
    );
}

//! The textbook searches, against brute force and the published counts.

use fewest::puzzles::tiles::{Board, Tiles};
use fewest::{
    Budget, Cut, Event, Puzzle, Search, StopReason, StrategyKind, Traced, textbook, unweighted,
};
use proptest::prelude::proptest;

use crate::graph::{Edge, Graph, Node, both_ways, graphs, seeded};

fn judge(graph: &Graph, puzzle: &impl Puzzle<State = Node, Move = Edge>, bound: u64, seed: u64) {
    for (&kind, max_cost) in
        StrategyKind::TEXTBOOK.iter().flat_map(|kind| [(kind, None), (kind, Some(bound))])
    {
        // IDA* goes round cycles until it meets a goal or a bound.
        let is_near = max_cost.is_some() || graph.canonical().is_some_and(|best| best.0 < 9);
        let ends = kind != StrategyKind::TextbookIdaStar || is_near;
        let search = || graph.search(puzzle, max_cost);
        if ends {
            graph.judge(&search().run(kind), max_cost, kind.as_str());
            graph.judge(
                &search().any_optimal().run(kind),
                max_cost,
                &format!("{kind}, any optimal"),
            );
        }
        let (nodes, bytes) = (seed % 60, (seed >> 8) as usize % 4000);
        let report = search().budget(Budget::new().nodes(nodes).memory(bytes)).run(kind);
        graph.judge(&report, max_cost, &format!("{kind} on a budget"));
        assert!(report.stats().expanded <= nodes && report.stats().peak_memory <= bytes, "{kind}");
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn they_give_the_canonical_path(graph in graphs(), bound in 0..6_u64, seed: u64) {
        let starts = seed.is_multiple_of(3).then(|| vec![seed as usize % graph.nodes, 0]);
        let graph = Graph { starts, ..graph };
        both_ways!(graph, |puzzle, _costs| judge(&graph, puzzle, bound, seed));
    }
}

/// Instances 12, 55 and 79 of Korf (1985), with the nodes that his IDA* generated.
#[test]
fn ida_star_generates_the_published_number_of_nodes() {
    let instances = [
        ([14, 1, 9, 6, 4, 8, 12, 5, 7, 2, 3, 0, 10, 11, 13, 15], 45, 546_344),
        ([13, 8, 14, 3, 9, 1, 0, 7, 15, 5, 4, 10, 12, 2, 6, 11], 41, 927_212),
        ([0, 1, 9, 7, 11, 13, 5, 3, 14, 12, 4, 2, 8, 6, 10, 15], 42, 540_860),
    ];
    let goal = Board::new(4, 4, Vec::from_iter(0..16)).unwrap();
    for (cells, length, generated) in instances {
        let tiles = Tiles::new(&Board::new(4, 4, cells).unwrap(), &goal).unwrap();
        let report = Search::new(&tiles).run(textbook::IdaStar);
        assert_eq!((report.lower_bound(), report.stats().generated), (length, generated));
        // A move changes the Manhattan distance by one, so an estimate changes by 0 or 2.
        let first = tiles.lower_bound(&tiles.start()).unwrap();
        assert!(report.passes().iter().map(|pass| pass.threshold).eq((first..=length).step_by(2)));
        assert_eq!(report.passes().iter().map(|pass| pass.generated).sum::<u64>(), generated);
    }
}

#[test]
fn dfs_dives_to_a_first_solution() {
    let place = |queens: &Vec<i8>| {
        let is_safe = |&column: &i8| {
            queens
                .iter()
                .rev()
                .zip(1..)
                .all(|(&other, rows)| ![0, rows].contains(&(other - column).abs()))
        };
        (0..14).filter(is_safe).map(|column| [&queens[..], &[column]].concat()).collect::<Vec<_>>()
    };
    let queens = unweighted(Vec::new(), place, |queens| queens.len() == 14);
    let search = Search::new(&queens).max_cost(14).budget(Budget::new().nodes(2000));
    let first = search.run(textbook::Dfs).into_best().unwrap();
    // The first solution in this order, from OEIS A141843.
    assert_eq!(first.states()[14], [0, 2, 4, 6, 11, 9, 12, 3, 13, 8, 1, 5, 7, 10]);
    assert_eq!(search.without_widening().run(fewest::Dfs).best(), Some(&first));
}

#[test]
fn too_deep_a_recursion_is_a_stop() {
    let run = || {
        let line = unweighted(0_u32, |&n| [n + 1], |&n| n == 1 << 30).guided_by(|&n| (1 << 30) - n);
        [StrategyKind::TextbookDfs, StrategyKind::TextbookIdaStar]
            .map(|kind| Search::new(&line).run(kind).stopped().unwrap().reason)
    };
    let thread = std::thread::Builder::new().stack_size(400 << 10).spawn(run).unwrap();
    assert_eq!(thread.join().unwrap(), [StopReason::TooDeep; 2]);
}

#[test]
fn a_trace_tells_each_step() {
    let diamond = unweighted(
        'a',
        |at| match at {
            'a' => vec!['b', 'c'],
            'b' => vec!['a', 'c'],
            _ => vec!['d'],
        },
        |&at| at == 'd',
    );
    let steps = |kind| {
        let mut steps = Vec::new();
        let traced = Traced::new(&diamond, |event| {
            steps.push(match event {
                Event::Pass { threshold } => format!("pass {threshold}"),
                Event::Expand { state, .. } => format!("expand {state}"),
                Event::Generate { state, distance, .. } => format!("{state}{}", distance.cost),
                Event::CutOff { why: Cut::Duplicate, .. } => "seen".into(),
                Event::Solution(found) => format!("found {}", found.cost()),
                _ => "cut".into(),
            });
        });
        assert_eq!(Search::new(&traced).run(kind).lower_bound(), 2);
        steps.join(", ")
    };
    assert_eq!(
        steps(StrategyKind::TextbookBfs),
        "pass 1, expand a, b1, c1, pass 2, expand b, c2, seen, expand c, d2, found 2"
    );
    let dfs = "expand a, b1, expand b, c2, expand c, d3, found 3, c1, expand c, d2, found 2";
    assert_eq!(steps(StrategyKind::TextbookDfs), format!("pass {}, {dfs}", u64::MAX));
}

#[test]
fn with_costs_breadth_first_search_expands_each_state_once() {
    let mut graph = crate::maps::Map(20).graph((0, 0), (19, 19), &|_| true);
    let mut random = fastrand::Rng::with_seed(20);
    graph.edges.iter_mut().for_each(|edge| edge.2 = random.u64(1..1000));
    let stats = *graph.search(&graph.weighted(), None).run(StrategyKind::TextbookBfs).stats();
    assert!(stats.expanded < 400 && stats.reopened == 0, "{stats:?}");
}

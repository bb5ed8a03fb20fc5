//! Every strategy counts its work in the same way, and says what it did.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use fewest::{Budget, IdaStar, Puzzle, Report, StrategyKind};
use proptest::prelude::proptest;

use crate::graph::{Edge, Graph, Node, Watcher, both_ways, graphs, seeded};

fn counts(report: &Report<Node, Edge>) -> [u64; 2] {
    [report.stats().expanded, report.stats().generated]
}

fn judge_records(
    graph: &Graph,
    puzzle: &impl Puzzle<State = Node, Move = Edge>,
    watcher: &Watcher,
) {
    for &kind in StrategyKind::ALL.iter().chain(StrategyKind::TEXTBOOK) {
        let report = graph.search(puzzle, None).budget(Budget::new().nodes(200)).run(kind);
        let (stats, passes) = (report.stats(), report.passes());
        assert_eq!(watcher.traced.swap(0, Relaxed), stats.expanded, "{kind}");
        let sums = passes
            .iter()
            .fold([0; 2], |sums, pass| [sums[0] + pass.expanded, sums[1] + pass.generated]);
        assert!(passes.is_empty() || sums == counts(&report), "{kind}: {passes:?}");
        assert!(stats.passes == 0 || stats.passes == passes.len() as u64, "{kind}: {passes:?}");
        assert!(stats.reopened <= stats.expanded, "{kind}");
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn traces_and_passes_add_up_to_the_statistics(graph in graphs()) {
        let watcher = Arc::new(Watcher::default());
        let graph = Graph { watcher: Some(watcher.clone()), ..graph };
        both_ways!(graph, |puzzle, _costs| judge_records(&graph, puzzle, &watcher));
    }

    /// With no goal, a search that remembers its states expands each that it can reach once.
    #[test]
    fn a_flood_counts_each_move_but_the_one_straight_back(graph in graphs()) {
        // Two-way moves along a tree, so that each state has one parent.
        let parent = |node: Node| graph.edges.get(node).map_or(0, |edge| edge.0 % node);
        let edges = (1..graph.nodes).flat_map(|node| [(parent(node), node, 1), (node, parent(node), 1)]);
        let tree = Graph { edges: edges.collect(), goals: Vec::new(), bounds: Vec::new(), is_mirrored: false, ..graph.clone() };
        both_ways!(tree, |puzzle, costs| {
            use StrategyKind::*;
            for kind in [Bfs, AStar, Dfs, TextbookBfs, TextbookDfs, TextbookAStar] {
                let report = tree.search(puzzle, None).without_hand_overs().without_widening().run(kind);
                assert_eq!(counts(&report), [tree.nodes as u64; 2], "{kind} {costs}");
            }
        });
    }

    #[test]
    fn without_their_tunings_the_twins_do_the_same_work(graph in graphs()) {
        let edges = graph.edges.iter().map(|edge| (edge.0, edge.1, 1)).collect();
        let graph = Graph { edges, bounds: Vec::new(), is_mirrored: false, ..graph };
        let puzzle = graph.unit().unwrap();
        let search = graph.search(&puzzle, Some(6)).without_widening();
        if graph.canonical().is_none_or(|best| best.0 > 6) {
            return Ok(());
        }
        assert_eq!(search.run(StrategyKind::Bfs).passes(), search.run(StrategyKind::TextbookBfs).passes());
        let tuned = search.run(IdaStar.table_size(0));
        assert_eq!(tuned.passes(), search.run(StrategyKind::TextbookIdaStar).passes());
    }
}

#[test]
fn a_star_owns_up_to_going_breadth_first() {
    let edges = vec![(0, 1, 1), (1, 2, 1), (2, 3, 1)];
    for (bound, hands_over) in [(0, true), (1, false)] {
        let bounds = vec![Some(0), Some(bound)];
        let line =
            Graph { nodes: 4, edges: edges.clone(), goals: vec![3], bounds, ..Graph::default() };
        let puzzle = line.unit().unwrap();
        assert_eq!(
            line.search(&puzzle, None).run(StrategyKind::AStar).stats().handed_over,
            hands_over
        );
        assert!(!line.search(&puzzle, None).run(StrategyKind::Bfs).stats().handed_over);
    }
}

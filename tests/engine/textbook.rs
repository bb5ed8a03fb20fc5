//! The textbook searches of the example, against the oracle that judges the tuned ones.

#[path = "../../examples/textbook/searches.rs"]
mod searches;

use fewest::{Search, StopReason, Strategy};
use proptest::prelude::proptest;

use crate::graph::{both_ways, graphs, seeded};

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn they_give_the_canonical_path_and_a_star_a_cheapest(graph in graphs(), bound in 0..6_u64) {
        for max_cost in [None, Some(bound)] {
            if let Some(puzzle) = graph.unit() {
                let strategies: [&dyn Strategy<_>; 3] = [&searches::Bfs, &searches::IdaStar, &searches::Dfs];
                for strategy in &strategies[..2 + usize::from(max_cost.is_some())] {
                    graph.judge(&graph.search(&puzzle, max_cost).run(strategy), max_cost, strategy.name());
                }
            }
            if graph.edges.iter().all(|edge| edge.2 < 1 << 32) {
                both_ways!(graph, |puzzle, _costs| {
                    let report = graph.search(puzzle, max_cost).run(searches::AStar);
                    graph.judge(&report, max_cost, "textbook astar, any optimal");
                });
            }
        }
        let refused = Search::new(&graph.weighted()).run(searches::Bfs).stopped();
        assert_eq!(refused.map(|stopped| stopped.reason), Some(StopReason::Unsupported));
    }
}

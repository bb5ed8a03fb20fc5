//! What the interface promises to accept.

use std::rc::Rc;
use std::sync::Arc;

use fewest::puzzles::jump::JumpLine;
use fewest::{
    Bfs, Bidirectional, DenseIndex, Heuristic, Puzzle, ReplayError, Search, StopReason,
    StrategyKind, WithHeuristic, from_fn, replay,
};

use crate::cases::parse;
use crate::graph::Graph;

#[test]
fn three_methods_need_no_further_traits() {
    /// Not `Send`, `Sync`, `Ord`, `Debug` or `'static`.
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct Rest<'t>(&'t str, Rc<()>);

    let text = String::from("abc");
    let shorter = |rest: &Rest<'_>| rest.0.len().checked_sub(1);
    for kind in StrategyKind::ALL {
        let report = {
            let successors = |rest: &Rest| {
                shorter(rest).map(|len| (Rc::new(()), Rest(&text[..len], Rc::new(()))))
            };
            let puzzle = from_fn(Rest(&text, Rc::new(())), successors, |rest| rest.0.is_empty());
            Search::new(&puzzle).run(kind)
        };
        match kind {
            StrategyKind::Bidirectional => {
                assert_eq!(report.stopped().unwrap().reason, StopReason::Unsupported)
            }
            _ => assert_eq!(report.solution().unwrap().cost(), 3),
        }
    }
}

#[test]
fn wrappers_forward_every_power() {
    let graph = Graph { is_dense: true, is_mirrored: true, ..parse("SB1 BG1", "") };
    let puzzle = graph.unit().unwrap();
    let wrapped = WithHeuristic::new(&puzzle, |_: &usize| Some(0));
    assert_eq!(wrapped.dense_index(&3), Some(DenseIndex { index: 3, count: 8 }));
    assert_eq!(wrapped.representative(&2), Some(3));

    // It takes predecessors, goals and unit costs.
    let line = JumpLine::new([1, 2, 4, 1, 1, 1, 7]);
    let report = Search::new(&&WithHeuristic::new(&line, |_: &usize| Some(0))).run(Bidirectional);
    assert_eq!(report.solution().unwrap().cost(), 4);
}

#[test]
fn bfs_never_consults_the_lower_bound() {
    let graph = parse("SA1 AG1", "");
    let forbidden = |_: &usize| panic!("consulted");
    assert!(
        Search::new(&WithHeuristic::new(graph.weighted(), forbidden)).run(Bfs).solution().is_some()
    );
    assert!(
        Search::new(&WithHeuristic::new(graph.unit().unwrap(), forbidden))
            .run(Bfs)
            .solution()
            .is_some()
    );
}

#[test]
fn any_strategy_starts_anywhere() {
    let line = JumpLine::new([1, 2, 4, 1, 1, 1, 7]);
    for kind in StrategyKind::ALL {
        assert_eq!(
            Search::new(&line).start_at(3).run(kind).solution().unwrap().states(),
            [3, 2, 6]
        );
    }
}

#[test]
fn strategy_names_parse_back() {
    for &kind in StrategyKind::ALL {
        assert_eq!(kind.to_string().parse(), Ok(kind));
    }
    assert!("best".parse::<StrategyKind>().unwrap_err().to_string().contains("\"best\""));
}

#[test]
fn an_index_out_of_range_stops_the_search() {
    let graph = Graph { nodes: 2, is_dense: true, ..parse("SA1 AB1 BG1", "") };
    for kind in [StrategyKind::Bfs, StrategyKind::AStar, StrategyKind::Bidirectional] {
        let report = Search::new(&graph.unit().unwrap()).run(kind);
        assert_eq!(report.stopped().unwrap().reason, StopReason::FaultyPuzzle);
    }
}

#[test]
fn replay_verifies_moves() {
    let graph = parse("SA2 AG3 ABM BG0", "");
    let play =
        |moves: &[usize]| replay(&graph.weighted(), 0, moves).map(|solution| solution.cost());
    assert_eq!(play(&[0, 1]), Ok(5));
    assert_eq!(play(&[0]), Err(ReplayError::NotAGoal));
    assert_eq!(play(&[0, 3]), Err(ReplayError::IllegalMove { index: 1 }));
    assert_eq!(play(&[0, 2, 3]), Err(ReplayError::CostOverflow));

    let nameless = from_fn(0, |&n| [((), n + 1), ((), n + 2)], |&n| n == 1);
    assert_eq!(replay(&nameless, 0, &[()]), Err(ReplayError::AmbiguousMove { index: 0 }));
}

#[test]
fn a_comparison_notices_a_wrong_answer() {
    let honest = parse("SA1 AG1 SB1 BC1 CG1", "");
    assert!(Search::new(&honest.unit().unwrap()).compare(StrategyKind::ALL).agrees());

    let misled = parse("SA1 AG1 SB1 BC1 CG1", "A9");
    let comparison =
        Search::new(&misled.unit().unwrap()).compare([StrategyKind::Bfs, StrategyKind::AStar]);
    assert!(!comparison.agrees());
    let table = comparison.to_string();
    let cells: Vec<Vec<&str>> =
        table.lines().map(|line| line.split_whitespace().take(3).collect()).collect();
    assert_eq!(
        cells,
        [["strategy", "outcome", "cost"], ["bfs", "solved", "2"], ["astar", "solved", "3"]]
    );
}

#[test]
fn combined_heuristics_and_shared_puzzles_can_cross_threads() {
    fn cost_on_another_thread(puzzle: impl Puzzle + Sync) -> Option<u64> {
        let solve = || fewest::solve(&puzzle).solution().map(|solution| solution.cost());
        std::thread::scope(|scope| scope.spawn(solve).join().unwrap())
    }
    let line = Arc::new(JumpLine::new([1, 2, 4, 1, 1, 1, 7]));
    let none = |_: &usize| Some(0);
    let guided = WithHeuristic::new(Box::new(line), none.plus(none).max(none).plus(none));
    assert_eq!(cost_on_another_thread(guided), Some(4));
}

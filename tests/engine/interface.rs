//! What the interface promises to accept.

use std::rc::Rc;
use std::sync::Arc;

use fewest::puzzles::jump::JumpLine;
use fewest::{
    Bfs, Bidirectional, DenseIndex, Heuristic, Layering, Monitor, MoveCost, Outcome, Puzzle,
    ReplayError, Search, StopReason, Strategy, StrategyKind, WithHeuristic, from_fn, replay,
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
    /// Overrides every method, with answers that no default gives.
    struct Odd;
    impl Puzzle for Odd {
        type State = u8;
        type Move = u8;

        fn start(&self) -> u8 {
            1
        }
        fn successors(&self, _: &u8) -> impl IntoIterator<Item = (u8, u8)> {
            [(2, 1)]
        }
        fn is_goal(&self, _: &u8) -> bool {
            true
        }
        fn cost(&self, _: &u8, _: &u8, _: &u8) -> impl MoveCost {
            3
        }
        fn lower_bound(&self, _: &u8) -> Option<u64> {
            Some(4)
        }
        fn guess(&self, _: &u8) -> Option<u64> {
            Some(11)
        }
        fn predecessors(&self, _: &u8) -> Option<impl IntoIterator<Item = (u8, u8)>> {
            Some([(5, 5)])
        }
        fn goals(&self) -> Option<impl IntoIterator<Item = u8>> {
            Some([6])
        }
        fn dense_index(&self, _: &u8) -> Option<DenseIndex> {
            Some(DenseIndex { index: 7, count: 8 })
        }
        fn representative(&self, _: &u8) -> Option<u8> {
            Some(9)
        }
        fn layering(&self) -> Layering {
            Layering::Forward
        }
        fn move_pruning(&self) -> Option<impl Fn(u32, &u8) -> Option<u32>> {
            Some(|_, _: &u8| None)
        }
        fn heap_bytes(&self, _: &u8) -> usize {
            10
        }
    }
    fn answers<P: Puzzle<State = u8, Move = u8>>(puzzle: P) -> String {
        let lists = (
            Vec::from_iter(puzzle.successors(&0)),
            puzzle.predecessors(&0).map(Vec::from_iter),
            puzzle.goals().map(Vec::from_iter),
        );
        let numbers = (
            puzzle.start(),
            puzzle.cost(&0, &0, &0).get(),
            puzzle.lower_bound(&0),
            puzzle.heap_bytes(&0),
            puzzle.lower_bound_against(&0, 9),
            puzzle.guess(&0),
        );
        let rule = puzzle.move_pruning().map(|rule| rule(0, &2));
        format!(
            "{:?}",
            (
                lists,
                numbers,
                rule,
                puzzle.is_goal(&0),
                puzzle.dense_index(&0),
                puzzle.representative(&0),
                puzzle.layering()
            )
        )
    }
    // Its one move leads back to the start, so the rule that is learned is the same as its own.
    let rule = Search::new(&Odd).learn_pruning(1, |_| ()).unwrap();
    let pointers = [
        answers::<&Odd>(&Odd),
        answers(Box::new(Odd)),
        answers(Rc::new(Odd)),
        answers(Arc::new(Odd)),
    ];
    let adapters = [
        answers(WithHeuristic::new(Odd, |_: &u8| Some(4))),
        answers(rule.apply_to(Odd)),
        answers(fewest::WithGuess::new(Odd, |_| 11)),
        answers(fewest::Traced::new(Odd, |_| {})),
    ];
    pointers.iter().chain(&adapters).for_each(|wrapped| assert_eq!(*wrapped, answers(Odd)));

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

#[test]
fn any_optimal_solutions_agree_if_their_costs_do() {
    let steps = |&(x, y): &(u8, u8)| [((x + 1, y), 1), ((x, y + 1), 1), ((x + 1, y + 1), 2)];
    let inside = |at: &(u8, u8)| steps(at).into_iter().filter(|&((x, y), _)| x.max(y) <= 5);
    let grid = fewest::weighted((0, 0), inside, |&at| at == (5, 5));
    let kinds = [StrategyKind::AStar, StrategyKind::IdaStar];
    let comparison = Search::new(&grid).any_optimal().compare(kinds);
    assert_ne!(comparison.rows()[0].report.solution(), comparison.rows()[1].report.solution());
    assert!(comparison.agrees());
}

/// Hands in the moves 2 and 1 from the first start, and then leaves the search to `0`.
struct WarmStart<T>(T);

impl<P: Puzzle<Move = u8>, T: Strategy<P>> Strategy<P> for WarmStart<T> {
    fn search(&self, puzzle: &P, start: P::State, monitor: &mut Monitor) -> Searched<P> {
        self.0.search(puzzle, start, monitor)
    }

    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut fewest::Incumbent<P::State, u8>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        best.offer(fewest::replay(puzzle, starts[0].clone(), &[2, 1]).unwrap(), monitor);
        self.0.search_from(puzzle, starts, best, monitor)
    }
}

type Searched<P> = Result<Outcome<<P as Puzzle>::State, <P as Puzzle>::Move>, StopReason>;

/// Has only `search`, which is right or else denies that there is a solution.
struct Bare {
    is_right: bool,
}

impl<P: Puzzle> Strategy<P> for Bare {
    fn search(&self, puzzle: &P, start: P::State, monitor: &mut Monitor) -> Searched<P> {
        if self.is_right { Bfs.search(puzzle, start, monitor) } else { Ok(Outcome::Unsolvable) }
    }
}

#[test]
fn a_solution_handed_in_is_neither_lost_nor_taken_for_canonical() {
    let stairs = fewest::from_fn(0_u8, |&n| [(1, n + 1), (2, n + 2)], |&n| n == 3);
    let search = Search::new(&stairs).start_at_any([0, 10]);
    assert_eq!(search.run(WarmStart(Bare { is_right: true })).solution().unwrap().moves(), [1, 2]);
    let denied = search.run(WarmStart(Bare { is_right: false }));
    assert_eq!(denied.stopped().unwrap().reason, StopReason::FaultyPuzzle);
    assert_eq!(denied.best().unwrap().moves(), [2, 1]);
}

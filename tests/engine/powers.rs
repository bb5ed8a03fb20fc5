//! The builders, on every kind of puzzle and in any order.

use std::rc::Rc;

use fewest::*;

/// A walk along a line of 21 cells, from the middle to either end.
struct Line;

fn steps(at: i8) -> impl Iterator<Item = i8> {
    [at - 1, at + 1].into_iter().filter(|next| next.abs() <= 10)
}

impl Puzzle for Line {
    type State = i8;
    type Move = ();

    fn start(&self) -> i8 {
        0
    }
    fn successors(&self, &at: &i8) -> impl IntoIterator<Item = ((), i8)> {
        steps(at).map(|next| ((), next))
    }
    fn is_goal(&self, at: &i8) -> bool {
        at.abs() == 10
    }
    fn cost(&self, _: &i8, (): &(), _: &i8) -> impl MoveCost {
        3_u32
    }
}

#[track_caller]
fn has_every_power(puzzle: impl Puzzle<State = i8>, cost: Cost) {
    assert_eq!((puzzle.lower_bound(&-4), puzzle.lower_bound_against(&-4, 0)), (Some(6), Some(6)));
    assert_eq!((puzzle.guess(&-4), puzzle.representative(&-4)), (Some(60), Some(4)));
    assert_eq!(puzzle.dense_index(&-4), Some(DenseIndex { index: 6, count: 21 }));
    assert_eq!(puzzle.heap_bytes(&-4), 4);
    assert!(puzzle.goals().unwrap().into_iter().eq([-10, 10]));
    let ways_in = puzzle.predecessors(&-4).unwrap().into_iter();
    let ways_in = ways_in.map(|(mv, before)| (before, puzzle.cost(&before, &mv, &-4).get()));
    assert!(ways_in.eq([(-5, cost), (-3, cost)]));
}

/// Each builder comes both before and after each other.
macro_rules! in_both_orders {
    ($puzzle:expr, $cost:expr, $form:expr) => {
        has_every_power(
            $puzzle
                .guided_by(|at| 10 - at.abs())
                .guessing(|at| 100 - 10 * at.abs())
                .backwards([-10, 10], |&at| steps(at).map($form))
                .symmetric(|at| at.abs())
                .indexed(21, |at| (at + 10) as usize)
                .owning(|at| at.unsigned_abs().into()),
            $cost,
        );
        has_every_power(
            $puzzle
                .owning(|at| at.unsigned_abs().into())
                .indexed(21, |at| (at + 10) as usize)
                .symmetric(|at| at.abs())
                .backwards([-10, 10], |&at| steps(at).map($form))
                .guessing(|at| 100 - 10 * at.abs())
                .guided_by(|at| Some(10 - at.abs())),
            $cost,
        );
    };
}

#[test]
fn every_puzzle_takes_every_builder_in_any_order() {
    // The cost has the type of a state, so only the values can show that the two are not swapped.
    let (named, priced, bare) = (|at: i8| ((), at), |at: i8| (at, 2_i8), |at: i8| at);
    let is_goal = |at: &i8| Line.is_goal(at);
    in_both_orders!(Line, 3, named);
    in_both_orders!(&Line, 3, named);
    in_both_orders!(Rc::new(Line), 3, named);
    in_both_orders!(Traced::new(Line, |_| {}), 3, named);
    in_both_orders!(WithHeuristic::new(Line, |_: &i8| None), 3, named);
    in_both_orders!(from_fn(0, |&at| steps(at).map(named), is_goal), 1, named);
    in_both_orders!(weighted(0, |&at| steps(at).map(priced), is_goal), 2, priced);
    in_both_orders!(unweighted(0, |&at| steps(at), is_goal), 1, bare);
    in_both_orders!(sync::weighted(0, |&at| steps(at).map(priced), is_goal), 2, priced);
    in_both_orders!(sync::unweighted(0, |&at| steps(at), is_goal), 1, bare);
}

#[test]
fn a_chain_keeps_to_the_kind_of_closure_that_it_began_with() {
    fn is_shareable(_: impl Puzzle + Send + Sync + Clone) {}
    is_shareable(
        sync::unweighted(0, |&at| steps(at), |_| false).symmetric(|at| at.abs()).guided_by(|_| 0),
    );

    let mut calls = 0;
    let counting =
        unweighted(0, |&at| steps(at), |_| false).symmetric(|at| at.abs()).guided_by(|_| {
            calls += 1;
            -calls
        });
    assert_eq!([0, 1].map(|at| counting.lower_bound(&at)), [Some(0); 2]);
    assert_eq!(calls, 2);
}

#[test]
fn a_new_symmetry_does_not_inherit_a_promise_about_the_old() {
    let board = puzzles::pegs::Board::from_rows(&["PP.PP"]).unwrap();
    let solitaire = puzzles::pegs::Pegs::anywhere(&board).jumps_only().with_symmetry();
    assert_eq!(solitaire.layering(), Layering::Graded);
    assert_eq!(solitaire.symmetric(|&state| state).layering(), Layering::Forward);
}

#[test]
fn a_puzzle_of_named_moves_runs_in_a_stepper_and_by_bare_names() {
    let puzzle = from_fn(1_u32, |&n| [("+1", n + 1), ("x2", n * 2)], |&n| n == 10);
    let search = Search::new(&puzzle);
    let stepped = search.stepper(IdaStar).step(Budget::new()).unwrap();
    let by_default = [search.run(IdaStar::default()), search.run(Dfs::default())];
    for report in by_default.into_iter().chain([stepped, search.run(IdaStar), search.run(Dfs)]) {
        assert_eq!(report.solution().unwrap().moves(), ["+1", "x2", "+1", "x2"]);
    }
}

#[test]
fn a_strategy_that_has_neither_method_stops() {
    struct Empty;
    impl Strategy<Line> for Empty {}
    assert_eq!(Search::new(&Line).run(Empty).stopped().unwrap().reason, StopReason::TooDeep);
}

#[test]
fn behind_a_reference_a_state_is_never_taken_for_a_cost() {
    let line = weighted(0_u32, |&n| [(n + 1, 5_u32)], |&n| n == 3);
    let swapped = (&line).backwards([3], |&n| n.checked_sub(1).map(|before| (before, 5)));
    let stopped = Search::new(&swapped).run(Bidirectional).stopped().unwrap();
    assert_eq!(stopped.cause, Some(Cause::MissingPredecessor));

    let sound = (&line).backwards([3], |&n| n.checked_sub(1).map(|before| (5, before)));
    assert_eq!(Search::new(&sound).run(Bidirectional).solution().unwrap().cost(), 15);
}

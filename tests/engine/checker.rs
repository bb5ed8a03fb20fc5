//! Each fault is planted, and must be caught.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};

use fewest::analysis::FaultKind;
use fewest::{
    Budget, Cancel, Cost, DenseIndex, Layering, MoveCost, Puzzle, Search, StopReason, check,
    from_fn,
};
use proptest::prelude::{prop_assert, proptest};

use crate::graph::{graphs, seeded};

/// A walk from 0 along -5..=5 to either end, with every power, and one fault of the named kind.
struct Planted(&'static str);

impl Planted {
    fn at(&self, fault: &str, state: i32, place: i32) -> bool {
        self.0 == fault && state == place
    }
}

impl Puzzle for Planted {
    type State = i32;
    type Move = i32;

    fn start(&self) -> i32 {
        0
    }
    fn successors(&self, &n: &i32) -> impl IntoIterator<Item = (i32, i32)> {
        let is_open =
            move |&(by, to): &(i32, i32)| to.abs() <= 5 && !(by == -1 && self.at("one way", n, 3));
        [(-1, n - 1), (1, n + 1)].into_iter().filter(is_open)
    }
    fn is_goal(&self, &n: &i32) -> bool {
        n.abs() == 5 || self.at("extra goal", n, -4)
    }
    fn cost(&self, _: &i32, _: &i32, &to: &i32) -> impl MoveCost {
        1 + Cost::from(self.at("lopsided cost", to, -3))
    }
    fn lower_bound(&self, &n: &i32) -> Option<Cost> {
        let exact = if self.0 == "extra goal" { 0 } else { 5 - n.unsigned_abs() };
        let extra = self.at("too high", n, 2) || self.at("goal not zero", n, 5);
        (!self.at("dead", n, -2)).then_some(Cost::from(exact) + Cost::from(extra))
    }
    fn predecessors(&self, &n: &i32) -> Option<impl IntoIterator<Item = (i32, i32)>> {
        let is_real = move |&(_, from): &(i32, i32)| {
            from.abs() <= 5 && self.successors(&from).into_iter().any(|(_, to)| to == n)
        };
        let real = [(1, n - 1), (-1, n + 1)].into_iter().filter(is_real);
        Some(
            real.skip(self.at("forgetful", n, 2).into())
                .chain(self.at("inventive", n, 2).then_some((2, 0))),
        )
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = i32>> {
        Some([5, -5].into_iter().chain((self.0 == "false goal").then_some(1)))
    }
    fn dense_index(&self, &n: &i32) -> Option<DenseIndex> {
        let collides = self.at("collides", n, 3) || self.at("image collides", n, -4);
        let index = if collides { 7 } else { (n + 5) as usize };
        Some(DenseIndex { index, count: if self.0 == "short count" { 10 } else { 11 } })
    }
    fn representative(&self, &n: &i32) -> Option<i32> {
        Some(if self.0 == "swaps" { -n } else { n.abs() })
    }
    fn layering(&self) -> Layering {
        if self.0 == "forward" { Layering::Forward } else { Layering::Reversible }
    }
}

#[test]
fn planted_faults_are_found_where_they_are() {
    let planted = [
        ("too high", FaultKind::Overestimate { bound: 4, cost: 3 }, 2),
        ("goal not zero", FaultKind::BoundAtGoal, 5),
        ("dead", FaultKind::FalseDeadEnd, -2),
        ("forgetful", FaultKind::MissingPredecessor, 2),
        ("inventive", FaultKind::FalsePredecessor, 2),
        ("extra goal", FaultKind::MissingGoal, -4),
        ("extra goal", FaultKind::SymmetryBreaksGoal, -4),
        ("collides", FaultKind::IndexCollision { index: 7 }, -3),
        ("image collides", FaultKind::IndexCollision { index: 7 }, -4),
        ("forgetful", FaultKind::SymmetryBreaksPredecessors, -2),
        ("short count", FaultKind::IndexOutOfRange, -5),
        ("swaps", FaultKind::UnstableRepresentative, -1),
        ("one way", FaultKind::SymmetryBreaksMoves, -3),
        ("one way", FaultKind::FalseLayering, 2),
        ("lopsided cost", FaultKind::SymmetryBreaksCosts, -2),
        ("forward", FaultKind::FalseLayering, -1),
    ];
    for (name, kind, state) in planted {
        let checked = check(&Planted(name));
        let fault = checked.faults().iter().find(|fault| fault.kind == kind);
        let fault = fault.unwrap_or_else(|| panic!("{name}: {checked}"));
        assert_eq!(fault.state, state, "{name}");
        assert_eq!(fault.moves, vec![state.signum(); state.unsigned_abs() as usize], "{name}");
    }
    assert_eq!(check(&Planted("false goal")).faults()[0].kind, FaultKind::FalseGoal);
    assert_eq!(check(&Planted("none")).to_string(), "no faults in all 11 states");
}

#[test]
fn an_iterated_hash_set_is_caught() {
    let successors = |&n: &u32| (1..6).map(|by| (by, (n + by) % 20)).collect::<HashSet<_>>();
    let checked = check(&from_fn(0, successors, |_| false));
    assert_eq!(checked.faults()[0].kind, FaultKind::UnstableSuccessors);
}

#[test]
fn a_hash_of_what_eq_ignores_is_caught() {
    #[derive(Clone, Debug, Eq)]
    struct Counted {
        place: u32,
        moves: u32,
    }
    impl PartialEq for Counted {
        fn eq(&self, other: &Self) -> bool {
            self.place == other.place
        }
    }
    impl Hash for Counted {
        fn hash<H: Hasher>(&self, hasher: &mut H) {
            (self.place, self.moves).hash(hasher);
        }
    }
    let next = |at: &Counted| [((), Counted { place: (at.place + 1) % 500, moves: at.moves + 1 })];
    let checked = check(&from_fn(Counted { place: 0, moves: 0 }, next, |_| false));
    assert_eq!(
        (checked.faults()[0].kind, checked.faults()[0].moves.len()),
        (FaultKind::EqHashMismatch, 500)
    );
}

#[test]
fn a_partial_check_says_so() {
    let endless = from_fn(0_u64, |&n| [((), n + 1)], |_| false);
    let checked = Search::new(&endless).budget(Budget::new().nodes(9)).check();
    assert!(checked.passed() && !checked.is_complete());
    assert_eq!(
        checked.to_string(),
        "no faults in the first 10 states (out of nodes); the others are untested, so check a smaller instance too"
    );
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn sound_puzzles_pass_under_any_budget(graph in graphs(), nodes in 0..12_u64, bytes in 0..3000_usize) {
        let puzzle = graph.weighted();
        for budget in [Budget::new().nodes(nodes), Budget::new().memory(bytes)] {
            let checked = Search::new(&puzzle).budget(budget).check();
            prop_assert!(checked.passed(), "{}", checked);
        }
    }
}

#[test]
fn a_path_that_ends_short_of_a_goal_does_not_judge_the_bound() {
    let line =
        fewest::unweighted(0, |&n| (n < 9).then_some(n + 1), |&n| n == 9).guided_by(|&n| 9 - n);
    let mut reachable = Search::new(&line).reachable();
    reachable.by_ref().for_each(drop);
    assert!(Search::new(&line).check_along(&reachable.path_to(&4).unwrap()).passed());
}

#[test]
fn no_fault_rests_on_a_cancelled_expansion() {
    for calls in 0..60 {
        let (cancel, left) = (Cancel::new(), std::cell::Cell::new(calls));
        let step = |n: i32| {
            left.set(left.get() - 1);
            if left.get() < 0 {
                (cancel.cancel(), Some(5)).1
            } else {
                (0..=5).contains(&n).then_some(n)
            }
        };
        let line =
            fewest::unweighted(0, |&n| step(n + 1), |&n| n == 5).backwards([5], |&n| step(n - 1));
        let checked = Search::new(&line.guided_by(|&n| 5 - n))
            .budget(Budget::new().cancel_on(&cancel))
            .check();
        assert!(checked.passed(), "{checked}");
        assert_eq!(checked.stopped(), cancel.is_cancelled().then_some(StopReason::Cancelled));
    }
}

#[test]
fn endless_moves_stop_the_check_and_a_guess_is_left_alone() {
    let checked = check(&from_fn(0_u8, |_| (0_u64..).map(|name| (name, 1)), |_| false));
    assert_eq!((checked.passed(), checked.stopped()), (true, Some(StopReason::Unsupported)));

    let walk = fewest::unweighted(0, |&n| [n + 1, n - 1], |&n| n == 9);
    let guessing = walk.guessing(|_| -> u8 { panic!("the guess was asked for") });
    assert!(Search::new(&guessing).budget(Budget::new().nodes(9)).check().passed());
}

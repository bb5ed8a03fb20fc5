//! Heuristics from keys: held to true distances, refused where false, cut short, and stored.

use std::cell::Cell;
use std::fs;

use fewest::analysis::FaultKind;
use fewest::patterns::{AbstractionError, FileProblem, LoadOrBuildError, Recipe, load_or_build};
use fewest::{
    Budget, Cancel, Cost, Heuristic, Lack, Layering, MoveCost, Puzzle, Search, StopReason,
    WithHeuristic, unweighted, weighted,
};
use proptest::prelude::{any, prop_assert, prop_assert_eq, proptest};

use crate::graph::{Graph, Node, both_ways, graphs, seeded};

/// The key that forgets nothing. Keys of one type share their compiled code.
pub const WHOLE_STATE: fn(&Node) -> Node = |&node| node;

/// Whether `bound` is no higher than the true distance anywhere.
fn is_admissible(graph: &Graph, bound: &impl Heuristic<Node>) -> bool {
    (0..graph.nodes).all(|node| {
        let is_low = |cost| bound.estimate(&node).is_some_and(|bound| u128::from(bound) <= cost);
        graph.best_cost(node).is_none_or(is_low)
    })
}

/// The true distance, as high as a cost goes.
fn exact(graph: &Graph, node: Node) -> Option<Cost> {
    graph.best_cost(node).map(|cost| cost.min(Cost::MAX.into()) as Cost)
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_key_that_loses_no_distance_gives_them_all(graph in graphs(), radius in 0..4_u64) {
        let class = |&node: &Node| node | usize::from(graph.is_mirrored);
        both_ways!(graph, |puzzle, _costs| {
            let table = Search::new(puzzle).abstraction(class).unwrap();
            let near = Search::new(puzzle).max_cost(radius).abstraction(class).unwrap();
            prop_assert!(is_admissible(&graph, &near));
            for node in 0..graph.nodes {
                let (cost, bound) = (exact(&graph, node), near.estimate(&node));
                prop_assert_eq!(table.estimate(&node), cost);
                prop_assert!(bound == cost || bound > Some(radius));
            }
        });
    }

    #[test]
    fn any_keys_are_refused_or_admissible(graph in graphs(), keys in any::<[[u8; 10]; 2]>(), payers in any::<u128>()) {
        let (puzzle, key) = (graph.weighted(), |table: usize, &node: &Node| keys[table][node] % 7);
        let search = Search::new(&puzzle);
        let checked = search.check_abstraction(|node| key(0, node));
        match search.abstraction(|node| key(0, node)) {
            Ok(table) => prop_assert!(is_admissible(&graph, &table) && checked.passed()),
            Err(AbstractionError::FalseKey { first, second, .. }) => {
                prop_assert!(first != second && key(0, &first) == key(0, &second));
            }
            Err(error) => panic!("{error}"),
        }
        let payer = |from: &Node, to: &Node| (payers >> (10 * from + to)) as usize % 2;
        let sum = search.additive_abstraction(2, key, |_| (), payer);
        prop_assert!(sum.ok().is_none_or(|sum| is_admissible(&graph, &sum)));
        // With the whole state as its context, any key is true.
        prop_assert!(is_admissible(&graph, &search.additive_abstraction(2, key, |&node| node, payer).unwrap()));
    }

    #[test]
    fn a_table_that_is_cut_short_is_admissible(graph in graphs(), nodes in 0..9_u64, bytes in 0..6000_usize) {
        for budget in [Budget::new().nodes(nodes), Budget::new().memory(bytes)] {
            both_ways!(graph, |puzzle, _costs| {
                let table = Search::new(puzzle).budget(budget.clone()).abstraction(WHOLE_STATE).unwrap();
                prop_assert!(is_admissible(&graph, &table));
                let is_exact = (0..graph.nodes).all(|node| table.estimate(&node) == exact(&graph, node));
                prop_assert!(is_exact || table.stopped().is_some());
                prop_assert!(table.stats().expanded <= nodes || table.stats().peak_memory <= bytes);
            });
        }
    }

    #[test]
    fn no_table_rests_on_a_cancelled_expansion(graph in graphs(), calls in 0..24_u32) {
        let (cancel, left) = (Cancel::new(), Cell::new(calls));
        let into = |&node: &Node| {
            left.get().checked_sub(1).map_or_else(|| cancel.cancel(), |fewer| left.set(fewer));
            let edges = graph.edges.iter().filter(|edge| edge.1 == node && !cancel.is_cancelled());
            Vec::from_iter(edges.map(|edge| (edge.0, edge.2)))
        };
        let puzzle = weighted(0, |_| None::<(Node, Cost)>, |_| false).backwards(graph.goals.clone(), into);
        let table = Search::new(&puzzle).budget(Budget::new().cancel_on(&cancel)).abstraction(|&node| node).unwrap();
        prop_assert!(is_admissible(&graph, &table));
        prop_assert_eq!(table.stopped(), cancel.is_cancelled().then_some(StopReason::Cancelled));
    }
}

type Board = [u8; 9];
const SOLVED: Board = [0, 1, 2, 3, 4, 5, 6, 7, 8];

/// The 8-puzzle, which says only that its moves can be undone.
struct Eight;

fn blank(board: &Board) -> usize {
    board.iter().position(|&tile| tile == 0).unwrap()
}

impl Puzzle for Eight {
    type State = Board;
    type Move = ();

    fn start(&self) -> Board {
        [8, 0, 6, 5, 4, 7, 2, 3, 1]
    }
    fn successors(&self, &board: &Board) -> impl IntoIterator<Item = ((), Board)> {
        let at = blank(&board);
        let is_beside =
            move |&to: &usize| (at / 3).abs_diff(to / 3) + (at % 3).abs_diff(to % 3) == 1;
        (0..9).filter(is_beside).map(move |to| {
            let mut next = board;
            next.swap(at, to);
            ((), next)
        })
    }
    fn is_goal(&self, board: &Board) -> bool {
        *board == SOLVED
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = Board>> {
        Some([SOLVED])
    }
    fn layering(&self) -> Layering {
        Layering::Reversible
    }
}

fn half(table: usize, board: &Board) -> Board {
    board.map(|tile| if tile != 0 && usize::from(tile / 5) == table { tile } else { 9 })
}

fn mover(from: &Board, to: &Board) -> usize {
    (to[blank(from)] / 5).into()
}

/// Reinefeld (1993) gives 31 moves for this start.
#[test]
fn additive_tables_solve_the_hardest_eight_puzzle() {
    let sum = Search::new(&Eight).additive_abstraction(2, half, blank, mover).unwrap();
    assert_eq!(sum.key_count(), 2 * 9 * 8 * 7 * 6);
    assert!(sum.bytes() <= 9 * sum.key_count());
    let report = fewest::solve(&WithHeuristic::new(Eight, &sum));
    assert_eq!(report.solution().unwrap().cost(), 31);
    assert!(report.stats().expanded < 3000, "{:?}", report.stats());
}

#[test]
fn a_key_has_the_least_distance_of_its_many_contexts() {
    let steps = |&(x, y): &(u32, u32)| {
        [(x + 1, y), (x, y + 1)].into_iter().filter(|&(x, y)| x < 9 && y < 200)
    };
    let field = unweighted((0, 0), |_| None, |_| false).backwards([(3, 0), (0, 150)], steps);
    let sum =
        Search::new(&field).additive_abstraction(1, |_, at| at.0, |at| at.1, |_, _| 0).unwrap();
    assert_eq!(
        Vec::from_iter((0..9).filter_map(|x| sum.estimate(&(x, 0)))),
        [0, 1, 2, 0, 1, 2, 3, 4, 5]
    );
    assert_eq!(sum.stats().expanded, 6 * 200 + 3 * 50);
}

#[test]
fn a_key_that_forgets_the_blank_is_refused_with_two_states() {
    for tile in 1..9 {
        let key = |board: &Board| board.iter().position(|&other| other == tile);
        let error = Search::new(&Eight).abstraction(key).unwrap_err();
        let AbstractionError::FalseKey { first, second, .. } = error else { panic!("{error}") };
        assert!(first != second && key(&first) == key(&second));
        assert!(error.to_string().ends_with(&format!("{first:?}\n  state: {second:?}")));

        let fault = Search::new(&Eight).check_abstraction(key).faults()[0].clone();
        assert_eq!(
            (fault.kind, key(&fault.twin.unwrap())),
            (FaultKind::FalseKey, key(&fault.state))
        );
    }
}

#[test]
fn a_key_that_is_false_only_far_from_the_goals_is_refused() {
    // Two rails, one of which has shortcuts from some way out.
    let into = |&(at, rail): &(u32, bool)| {
        let steps = [(1, rail), (1, !rail), (if rail && at > 5000 { 2 } else { 1 }, rail)];
        steps.map(|(by, rail)| (at + by, rail)).into_iter().filter(|&(at, _)| at < 20_000)
    };
    let rails = unweighted((0, false), |_| None, |_| false).backwards([(0, false)], into);
    assert!(matches!(
        Search::new(&rails).abstraction(|state| state.0),
        Err(AbstractionError::FalseKey { .. })
    ));
}

#[test]
fn what_a_puzzle_lacks_is_named() {
    struct OneWay;
    impl Puzzle for OneWay {
        type State = u8;
        type Move = ();

        fn start(&self) -> u8 {
            0
        }
        fn successors(&self, _: &u8) -> impl IntoIterator<Item = ((), u8)> {
            [((), 1)]
        }
        fn is_goal(&self, &n: &u8) -> bool {
            n == 1
        }
        fn goals(&self) -> Option<impl IntoIterator<Item = u8>> {
            Some([1])
        }
    }
    assert_eq!(Search::new(&OneWay).abstraction(|&n| n).unwrap_err(), Lack::Predecessors.into());
    let line = weighted(0, |&n| (n < 3).then_some((n + 1, n - 1)), |&n| n == 3);
    assert_eq!(Search::new(&line).abstraction(|&n| n).unwrap_err(), Lack::Goals.into());
    let line = line.backwards([3], |&n| (n > 0).then_some((n - 1, n - 2)));
    let error = Search::new(&line).abstraction(|&n| n).unwrap_err().to_string();
    assert_eq!(error, "the puzzle is faulty: a move costs -1, but costs may not be negative");
}

#[test]
fn a_move_is_priced_in_its_own_direction() {
    struct Hill;
    impl Puzzle for Hill {
        type State = u8;
        type Move = bool;

        fn start(&self) -> u8 {
            0
        }
        fn successors(&self, &n: &u8) -> impl IntoIterator<Item = (bool, u8)> {
            [(false, n.saturating_sub(1)), (true, 9.min(n + 1))]
        }
        fn is_goal(&self, &n: &u8) -> bool {
            n == 5
        }
        fn cost(&self, _: &u8, &is_up: &bool, _: &u8) -> impl MoveCost {
            if is_up { 1000 } else { 1 }
        }
        fn goals(&self) -> Option<impl IntoIterator<Item = u8>> {
            Some([5])
        }
        fn layering(&self) -> Layering {
            Layering::Reversible
        }
    }
    let table = Search::new(&Hill).abstraction(|&n| n).unwrap();
    assert_eq!([0, 9].map(|n| table.estimate(&n)), [Some(5000), Some(4)]);
}

#[test]
fn endless_moves_and_many_distances_keep_to_the_budget() {
    let fan = unweighted(0_u64, |&n| n + 1.., |_| false).backwards([0], |&n| n + 1..);
    let table =
        Search::new(&fan).budget(Budget::new().memory(1 << 17)).abstraction(|&n| n).unwrap();
    assert_eq!((table.stopped(), table.estimate(&0)), (Some(StopReason::Memory), Some(0)));

    let line = weighted(0_u64, |_| None, |_| false).backwards([0], |&n| [(n + 1, 3)]);
    let table = Search::new(&line).budget(Budget::new().nodes(70_000)).abstraction(|&n| n).unwrap();
    let bounds = Vec::from_iter((0..70_000).map(|n| table.estimate(&n).unwrap()));
    assert!((0..).zip(&bounds).all(|(n, &bound)| bound <= 3 * n));
    assert!((0..).zip(&bounds).filter(|&(n, bound)| bound + 3 < 3 * n).count() < 10);
    assert!(table.bytes() <= 12 * 70_001 + 100);
}

#[test]
fn a_cancellation_does_not_wait_for_a_large_table() {
    let keys_after = |expansions| {
        let cancel = Cancel::new();
        let children = |&n: &u64| {
            (n == expansions).then(|| cancel.cancel());
            [2 * n, 2 * n + 1]
        };
        let tree = unweighted(9, |&n| [n / 2], |&n| n == 1).backwards([1], children);
        let table = Search::new(&tree)
            .budget(Budget::new().cancel_on(&cancel))
            .abstraction(|&n| n)
            .unwrap();
        assert_eq!((table.stopped(), table.estimate(&1)), (Some(StopReason::Cancelled), Some(0)));
        table.key_count()
    };
    assert_eq!(keys_after(150_000), 0);
    assert!(keys_after(10_000) > 0);
}

#[test]
fn load_or_build_builds_once_and_replaces_only_tables() {
    let (folder, search) = (tempfile::tempdir().unwrap(), Search::new(&Eight).max_cost(12));
    let path = folder.path().join("new").join("table");
    let was_built = |search: &Search<Eight>, identity, kept: u8| {
        let key = move |board: &Board| board.map(|tile| tile.min(kept));
        let table = load_or_build(&path, search.abstraction_recipe(identity, key))?;
        assert!(table.estimate(&SOLVED) == Some(0) && table.estimate(&Eight.start()) > Some(0));
        Ok::<_, LoadOrBuildError<_>>(table.stats().expanded > 0)
    };
    assert!(was_built(&Search::new(&Eight).budget(Budget::new().nodes(9)), "one", 3).unwrap());
    assert!(!path.exists(), "it was cut short");
    let near = Search::new(&Eight).max_cost(4);
    let steps = [(&near, "one", 3), (&search, "one", 3), (&search, "two", 3), (&search, "two", 2)];
    for (search, identity, kept) in steps {
        assert_eq!([0; 2].map(|_| was_built(search, identity, kept).unwrap()), [true, false]);
    }
    fs::write(&path, &fs::read(&path).unwrap()[..99]).unwrap();
    assert!(was_built(&search, "two", 2).unwrap());

    fs::write(&path, "a letter").unwrap();
    assert!(was_built(&search, "two", 2).unwrap_err().to_string().ends_with("not a pattern table"));
    assert_eq!(fs::read(&path).unwrap(), b"a letter");
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/dials-v1.abstraction");

#[test]
fn a_version_1_file_still_loads_and_no_damage_goes_unnoticed() {
    let turns = |&[a, b]: &[usize; 2]| {
        [[(a + 1) % 5, b], [(a + 4) % 5, b], [a, (b + 1) % 5], [a, (b + 4) % 5]]
    };
    let lock = unweighted([2, 2], turns, |&dials| dials == [0, 0]).backwards([[0, 0]], turns);
    // The key has each kind of part that `Hash` hands over in its own way.
    let key = |dial: usize, dials: &[usize; 2]| {
        let at = dials[dial];
        (at as u8, [at; 3], [at as u8; 19], [at as u16; 2], Some(at as i64), at.to_string())
    };
    let search = Search::new(&lock);
    let recipe =
        search.additive_recipe("dials", 2, key, |_| (), |from, to| usize::from(from[1] != to[1]));
    let loaded = recipe.load(FIXTURE).unwrap();
    for (a, b) in (0..25).map(|both| (both / 5, both % 5)) {
        assert_eq!(loaded.estimate(&[a, b]), Some((a.min(5 - a) + b.min(5 - b)) as Cost));
    }

    let good = fs::read(FIXTURE).unwrap();
    for len in 0..good.len() {
        assert!(matches!(recipe.load_bytes(&good[..len]), Err(FileProblem::Truncated)));
    }
    for bit in 0..8 * good.len() {
        let mut bytes = good.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(recipe.load_bytes(&bytes).is_err());
    }
}

//! Building, combining and storing pattern tables.

use std::fs;

use fewest::analysis::FaultKind;
use fewest::patterns::{BuildError, FileProblem, Pattern, PatternBuilder, PatternTable};
use fewest::{
    Budget, Cancel, Cost, DenseIndex, Heuristic, MoveCost, Puzzle, Search, StopReason,
    WithHeuristic,
};
use proptest::prelude::{prop_assert_eq, proptest};

use crate::graph::{Graph, Node, Walk, graphs, seeded, strategies};

/// Keyed so that mirror images, real or not, share an entry.
impl<C: MoveCost> Pattern for Walk<'_, C> {
    fn identity(&self) -> String {
        "graph".into()
    }

    fn key(&self, &node: &Node) -> Option<DenseIndex> {
        Some(DenseIndex { index: node / 2, count: self.0.nodes.div_ceil(2) })
    }
}

/// Count down to 0, by one or by halving. The last number has no moves.
#[derive(Clone, Copy, Debug)]
struct Countdown(usize);

impl Puzzle for Countdown {
    type State = usize;
    type Move = ();

    fn start(&self) -> usize {
        self.0 - 2
    }
    fn successors(&self, &n: &usize) -> impl IntoIterator<Item = ((), usize)> {
        (1..self.0 - 1).contains(&n).then(|| [((), n - 1), ((), n / 2)]).into_iter().flatten()
    }
    fn is_goal(&self, &n: &usize) -> bool {
        n == 0
    }
    fn predecessors(&self, &n: &usize) -> Option<impl IntoIterator<Item = ((), usize)>> {
        Some(
            [n + 1, 2 * n, 2 * n + 1]
                .into_iter()
                .filter(|n| (1..self.0 - 1).contains(n))
                .map(|n| ((), n)),
        )
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = usize>> {
        Some([0])
    }
    fn dense_index(&self, &index: &usize) -> Option<DenseIndex> {
        Some(DenseIndex { index, count: self.0 })
    }
}

impl Pattern for Countdown {
    fn identity(&self) -> String {
        format!("countdown {}", self.0)
    }
}

/// Each move removes one binary digit at most, and halving always does.
fn assert_exact(table: &PatternTable<Countdown>) {
    let last = table.pattern().0 - 1;
    for n in 0..last {
        assert_eq!(table.distance(&n), Some((usize::BITS - n.leading_zeros()).into()));
    }
    assert_eq!(table.distance(&last), None);
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_coarse_table_keeps_the_minimum_and_strategies_stay_right(graph in graphs()) {
        let graph = Graph { is_dense: true, ..graph };
        let table = PatternBuilder::new().build(graph.weighted()).unwrap();
        for node in 0..graph.nodes {
            let sharing = [node, node ^ 1].into_iter().filter(|&other| other < graph.nodes);
            let least = sharing.filter_map(|other| graph.best_cost(other)).min();
            prop_assert_eq!(table.distance(&node), least.map(|cost| cost.min(254) as Cost));
        }
        let guided = WithHeuristic::new(graph.weighted(), table.heuristic(|&node| node));
        for strategy in strategies() {
            graph.judge(&Search::new(&guided).run(&strategy), None, &format!("{} weighted", strategy.name()));
        }
    }
}

#[test]
fn any_number_of_threads_builds_the_exact_table() {
    for threads in [1, 2, 7] {
        assert_exact(&PatternBuilder::new().threads(threads).build(Countdown(300_000)).unwrap());
    }
}

#[test]
fn the_checker_catches_a_sum_that_counts_moves_twice() {
    let table = PatternBuilder::new().build(Countdown(50)).unwrap();
    let bound = || table.heuristic(|&n: &usize| n);
    assert!(fewest::check(&WithHeuristic::new(Countdown(50), bound().max(bound()))).passed());
    let checked = fewest::check(&WithHeuristic::new(Countdown(50), bound().plus(bound())));
    assert_eq!(checked.faults()[0].kind, FaultKind::Overestimate { bound: 12, cost: 6 });
}

#[test]
fn building_keeps_to_its_budget() {
    let build =
        |budget, size| PatternBuilder::new().budget(budget).build(Countdown(size)).unwrap_err();
    let too_large = BuildError::TooLarge { needed: usize::MAX - 1, available: 1 << 20 };
    assert_eq!(build(Budget::new().memory(1 << 20), usize::MAX / 2), too_large);
    assert_eq!(build(Budget::new().nodes(10), 100), BuildError::Stopped(StopReason::Nodes));

    let mut builder = PatternBuilder::new().budget(Budget::new().nodes(150));
    assert!(builder.build(Countdown(100)).is_ok() && builder.build(Countdown(100)).is_err());

    let cancel = Cancel::new();
    let builder = PatternBuilder::new().budget(Budget::new().cancel_on(&cancel));
    let cancelled = builder.on_progress(|_| cancel.cancel()).build(Countdown(100));
    assert_eq!(cancelled.unwrap_err(), BuildError::Stopped(StopReason::Cancelled));

    let unnumbered = Graph { nodes: 1, ..Graph::default() };
    assert_eq!(
        PatternBuilder::new().build(unnumbered.weighted()).err(),
        Some(BuildError::Missing("dense_index"))
    );
}

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/countdown-v1.pattern");

#[test]
fn a_version_1_file_still_loads_and_is_what_gets_written() {
    assert_exact(&PatternTable::load(Countdown(10), FIXTURE).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    PatternBuilder::new().build(Countdown(10)).unwrap().save(&path).unwrap();
    assert_eq!(fs::read(path).unwrap(), fs::read(FIXTURE).unwrap());
}

#[test]
fn no_damage_goes_unnoticed() {
    let (good, folder) = (fs::read(FIXTURE).unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().join("table");
    let problem = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        PatternTable::load(Countdown(10), &path).unwrap_err().problem
    };
    for len in 0..good.len() {
        assert!(matches!(problem(&good[..len]), FileProblem::Truncated), "cut to {len}");
    }
    for bit in 0..8 * good.len() {
        let mut bytes = good.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(match (bit / 8, problem(&bytes)) {
            (0..8, found) => matches!(found, FileProblem::NotATable),
            (8..12, found) => matches!(found, FileProblem::UnknownVersion(_)),
            (_, found) => matches!(found, FileProblem::Damaged | FileProblem::Truncated),
        });
    }
    assert!(matches!(problem(&[&good[..], &[0]].concat()), FileProblem::Damaged));
    let foreign = PatternTable::load(Countdown(11), FIXTURE).unwrap_err().to_string();
    assert!(foreign.ends_with(
        r#"is for "countdown 10" with 10 entries, not for "countdown 11" with 11 entries"#
    ));
}

#[test]
fn racing_writers_never_show_a_reader_half_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    let table = PatternBuilder::new().build(Countdown(100_000)).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for _ in 0..10 {
                    table.save(&path).unwrap();
                    assert_exact(&PatternTable::load(Countdown(100_000), &path).unwrap());
                }
            });
        }
    });
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

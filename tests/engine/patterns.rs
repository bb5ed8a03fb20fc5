//! Building and combining pattern tables.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fewest::analysis::FaultKind;
use fewest::patterns::{BuildError, Pattern, PatternBuilder, PatternTable, Ranking};
use fewest::{
    Budget, Cancel, Cause, Cost, DenseIndex, Heuristic, MoveCost, Puzzle, Search, StopReason,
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
        Some(DenseIndex { index: node / 2, count: self.graph.nodes.div_ceil(2) })
    }
}

/// Count down to 0, by one or by halving. The last number has no moves.
#[derive(Clone, Copy, Debug)]
pub struct Countdown(pub usize);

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
    const IS_AUDITED: bool = false;

    fn identity(&self) -> String {
        format!("countdown {}", self.0)
    }
}

/// A pattern over numbers, to be swept with this as its `state_at`.
#[derive(Debug)]
struct Swept<A>(A, fn(usize) -> Option<usize>);

impl<A: Pattern<State = usize>> Puzzle for Swept<A> {
    type State = usize;
    type Move = A::Move;

    fn start(&self) -> usize {
        self.0.start()
    }
    fn successors(&self, n: &usize) -> impl IntoIterator<Item = (A::Move, usize)> {
        self.0.successors(n)
    }
    fn is_goal(&self, n: &usize) -> bool {
        self.0.is_goal(n)
    }
    fn cost(&self, from: &usize, mv: &A::Move, to: &usize) -> impl MoveCost {
        self.0.cost(from, mv, to)
    }
    fn predecessors(&self, n: &usize) -> Option<impl IntoIterator<Item = (A::Move, usize)>> {
        self.0.predecessors(n)
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = usize>> {
        self.0.goals()
    }
    fn dense_index(&self, n: &usize) -> Option<DenseIndex> {
        self.0.dense_index(n)
    }
}

impl<A: Pattern<State = usize>> Pattern for Swept<A> {
    const IS_AUDITED: bool = false;

    fn identity(&self) -> String {
        self.0.identity()
    }
    fn key(&self, n: &usize) -> Option<DenseIndex> {
        self.0.key(n)
    }
    fn state_at(&self, index: usize) -> Option<usize> {
        self.1(index)
    }
}

/// A ring of numbers. Each of the strides is a move, at a cost that is drawn from a list.
#[derive(Clone, Copy, Debug)]
struct Ring {
    strides: &'static [usize],
    costs: &'static [Cost],
}

const RING: usize = 100_003;

impl Puzzle for Ring {
    type State = usize;
    type Move = usize;

    fn start(&self) -> usize {
        1
    }
    fn successors(&self, &n: &usize) -> impl IntoIterator<Item = (usize, usize)> {
        self.strides.iter().map(move |&stride| (stride, (n + stride) % RING))
    }
    fn is_goal(&self, &n: &usize) -> bool {
        n == 0
    }
    fn cost(&self, from: &usize, stride: &usize, _: &usize) -> impl MoveCost {
        self.costs[(from ^ stride).count_ones() as usize % self.costs.len()]
    }
    fn predecessors(&self, &n: &usize) -> Option<impl IntoIterator<Item = (usize, usize)>> {
        Some(self.strides.iter().map(move |&stride| (stride, (n + RING - stride) % RING)))
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = usize>> {
        Some([0])
    }
    fn dense_index(&self, &index: &usize) -> Option<DenseIndex> {
        Some(DenseIndex { index, count: RING })
    }
}

impl Pattern for Ring {
    const IS_AUDITED: bool = false;

    fn identity(&self) -> String {
        format!("{self:?}")
    }
}

/// Each move removes one binary digit at most, and halving always does.
pub fn assert_exact(table: &PatternTable<impl Pattern<State = usize>>) {
    let last = table.pattern().start() + 1;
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
        let swept = PatternBuilder::new().build(Swept(graph.weighted(), Some)).unwrap();
        let unit = graph.unit().map(|unit| PatternBuilder::new().build(Swept(unit, Some)).unwrap());
        for node in 0..graph.nodes {
            prop_assert_eq!(swept.distance(&node), table.distance(&node));
            if let Some(unit) = &unit {
                prop_assert_eq!(unit.distance(&node), table.distance(&node));
            }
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
        let mut builder = PatternBuilder::new().threads(threads);
        assert_exact(&builder.build(Countdown(300_000)).unwrap());
        assert_exact(&builder.build(Swept(Countdown(300_000), Some)).unwrap());
    }
}

#[test]
fn a_sweep_equals_the_queue_with_any_costs_and_threads() {
    const SCATTERED: &[usize] = &[1, 331, 20_011, 77_777];
    let rings = [
        Ring { strides: SCATTERED, costs: &[0, 1, 1, 1, 1] },
        Ring { strides: SCATTERED, costs: &[0] },
        Ring { strides: SCATTERED, costs: &[2, 3, 7, 40, Cost::MAX] },
        // Most distances are beyond what a table holds.
        Ring { strides: &[1, 50], costs: &[1] },
    ];
    for ring in rings {
        let queued = PatternBuilder::new().build(ring).unwrap();
        for threads in [1, 2, 7] {
            let swept = PatternBuilder::new().threads(threads).build(Swept(ring, Some)).unwrap();
            let differs = |n: &usize| swept.distance(n) != queued.distance(n);
            assert_eq!((0..RING).find(differs), None, "{ring:?} on {threads} threads");
        }
    }
}

#[test]
fn a_sweep_needs_three_bits_a_state_and_keeps_to_its_budget() {
    const STATES: usize = 1 << 20;
    let builder = |budget| PatternBuilder::new().threads(2).budget(budget);
    let build = |budget| builder(budget).build(Swept(Countdown(STATES), Some)).map(drop);
    let enough = STATES + 3 * STATES / 8 + 1000;
    assert_eq!(build(Budget::new().memory(enough)), Ok(()));
    assert!(matches!(build(Budget::new().memory(enough - 1000)), Err(BuildError::TooLarge { .. })));

    // The last number cannot reach the goal.
    assert_eq!(build(Budget::new().nodes(STATES as u64 - 1)), Ok(()));
    assert_eq!(build(Budget::new().nodes(STATES as u64 - 2)), Err(StopReason::Nodes.into()));

    // Each cost keeps one more layer waiting.
    let costly = Swept(Ring { strides: &[1, 331, 20_011], costs: &[1, 2, 3, 4, 5] }, Some);
    let built = builder(Budget::new().memory(RING + RING / 2)).build(costly);
    assert_eq!(built.err(), Some(StopReason::Memory.into()));

    static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::new);
    let cancelling = |index| {
        static LATE: AtomicUsize = AtomicUsize::new(0);
        assert!(!CANCEL.is_cancelled() || LATE.fetch_add(1, Relaxed) < 100, "the sweep went on");
        if index == 1100 {
            CANCEL.cancel();
        }
        Some(index)
    };
    let mut cancellable = builder(Budget::new().cancel_on(&CANCEL));
    let built = cancellable.build(Swept(Countdown(STATES), cancelling));
    assert_eq!(built.err(), Some(StopReason::Cancelled.into()));
}

#[test]
fn a_faulty_state_at_is_an_error() {
    let error = |state_at| PatternBuilder::new().build(Swept(Countdown(50), state_at)).unwrap_err();
    assert_eq!(error(|index| Some(index & !4)), Cause::FalseStateAt.into());
    assert_eq!(error(|index| (index != 7).then_some(index)), BuildError::Missing("state_at"));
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

/// A puzzle over numbers, with the given dense index.
struct Indexed<P>(P, usize, fn(usize) -> usize);

impl<P: Puzzle<State = usize>> Puzzle for Indexed<P> {
    type State = usize;
    type Move = P::Move;

    fn start(&self) -> usize {
        self.0.start()
    }
    fn successors(&self, n: &usize) -> impl IntoIterator<Item = (P::Move, usize)> {
        self.0.successors(n)
    }
    fn is_goal(&self, n: &usize) -> bool {
        self.0.is_goal(n)
    }
    fn cost(&self, from: &usize, mv: &P::Move, to: &usize) -> impl MoveCost {
        self.0.cost(from, mv, to)
    }
    fn predecessors(&self, n: &usize) -> Option<impl IntoIterator<Item = (P::Move, usize)>> {
        self.0.predecessors(n)
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = usize>> {
        self.0.goals()
    }
    fn dense_index(&self, &n: &usize) -> Option<DenseIndex> {
        Some(DenseIndex { index: self.2(n), count: self.1 })
    }
}

impl<P: Puzzle<State = usize>> Pattern for Indexed<P> {
    fn identity(&self) -> String {
        "indexed".into()
    }
}

/// A one-way ring of six that ends at its goal, 0. `price` is that of the move from a number.
fn one_way(
    start: usize,
    price: &(dyn Fn(usize) -> Option<i32> + Sync),
) -> impl Puzzle<State = usize> + Sync {
    let step = |from: usize, other| Some(other).zip(price(from)).filter(|_| from != 0);
    fewest::sync::weighted(start, move |&n| step(n, (n + 1) % 6), |&n| n == 0)
        .backwards([0], move |&n| step((n + 5) % 6, (n + 5) % 6))
}

#[test]
fn an_index_that_collides_is_refused() {
    let error = |ring| PatternBuilder::new().build(ring).err();
    let swept = |ring| PatternBuilder::new().build(Swept(ring, Some)).err();
    let ring = |start| Indexed(one_way(start, &|_| Some(1)), 6, |n| [0, 1, 2, 3, 3, 5][n]);
    let collision = Some(BuildError::IndexCollision { index: 3 });
    assert_eq!([error(ring(1)), swept(ring(1))], [collision.clone(), collision]);

    // The checker finds it whether or not the start comes that way.
    for start in [1, 5] {
        let fault = fewest::check(&ring(start)).faults()[0].clone();
        assert_eq!(fault.kind, FaultKind::IndexCollision { index: 3 });
        assert_eq!(fault.state + fault.twin.unwrap(), 3 + 4);
    }
}

#[test]
fn a_large_index_that_drops_a_digit_is_refused() {
    let halved = Indexed(Countdown(1 << 22), 1 << 22, |n| if n < 1000 { n } else { n | 1 });
    let built = PatternBuilder::new().threads(2).build(halved);
    assert!(matches!(built.err(), Some(BuildError::IndexCollision { .. })));
}

#[test]
fn no_dense_table_rests_on_a_cancelled_expansion_or_a_negative_cost() {
    for at in 1..6 {
        for is_swept in [false, true] {
            let cancel = Cancel::new();
            let error = |price: &(dyn Fn(usize) -> Option<i32> + Sync)| {
                let mut builder = PatternBuilder::new().budget(Budget::new().cancel_on(&cancel));
                let ring = Indexed(one_way(0, price), 6, |n| n);
                if is_swept {
                    builder.build(Swept(ring, Some)).err()
                } else {
                    builder.build(ring).err()
                }
            };
            assert_eq!(
                error(&|n| Some(if n == at { -5 } else { 2 })),
                Some(Cause::NegativeCost { cost: -5 }.into())
            );
            let giving_up = |n| if n == at { (cancel.cancel(), None).1 } else { Some(1) };
            assert_eq!(error(&giving_up), Some(StopReason::Cancelled.into()));
        }
    }
}

#[test]
fn placements_are_ranked_in_order_and_with_no_gaps() {
    let (ranking, mut next) = (Ranking::new(6, 3).unwrap(), 0);
    for [a, b, c] in
        (0..343_u16).map(|all| [all / 49, all / 7 % 7, all % 7].map(|place| place as u8))
    {
        let is_valid = a != b && b != c && a != c && a.max(b).max(c) < 6;
        let expected = is_valid.then_some(DenseIndex { index: next, count: 120 });
        assert_eq!(ranking.dense_index(&[a, b, c]), expected);
        if is_valid {
            assert_eq!(ranking.unrank(next), Some([a, b, c]));
            next += 1;
        }
    }
    assert_eq!((ranking.unrank::<3>(120), ranking.unrank::<2>(0)), (None, None));
    assert_eq!(ranking.unrank(119), Some([5, 4, 3, 0, 1]));
    assert_eq!(ranking.dense_index(&[0, 1]), None);

    let wide = Ranking::new(256, 3).unwrap();
    assert_eq!(wide.unrank(wide.count() - 1), Some([255, 254, 253]));
    assert_eq!(Ranking::new(0, 0).map(|empty| empty.count()), Some(1));
    assert_eq!([(3, 4), (257, 1), (21, 21), (256, 9)].map(|(n, k)| Ranking::new(n, k)), [None; 4]);
}

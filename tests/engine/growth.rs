//! Work and memory at ten times the size, counted in the states that a search makes and holds.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fewest::{
    Budget, Cancel, Cost, MoveCost, Puzzle, Search, StopReason, Strategy, StrategyKind, Unit,
};

use crate::graph::strategies;

#[derive(Default)]
struct Meter {
    made: AtomicUsize,
    live: AtomicUsize,
    peak: AtomicUsize,
}

/// A number, whose every copy the meter sees.
struct At<'m>(u64, &'m Meter);

impl Meter {
    fn at(&self, number: u64) -> At<'_> {
        self.made.fetch_add(1, Relaxed);
        self.peak.fetch_max(self.live.fetch_add(1, Relaxed) + 1, Relaxed);
        At(number, self)
    }
}

impl Clone for At<'_> {
    fn clone(&self) -> Self {
        self.1.at(self.0)
    }
}

impl Drop for At<'_> {
    fn drop(&mut self) {
        self.1.live.fetch_sub(1, Relaxed);
    }
}

impl PartialEq for At<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for At<'_> {}

impl Hash for At<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

const GOAL: u64 = u64::MAX;

/// A puzzle of numbers, from 0 to [`GOAL`].
struct Space<'s, C> {
    /// A number's successor at some place, with its cost, if it has that many.
    successor: &'s (dyn Fn(u64, u64) -> Option<(u64, Cost)> + Sync),
    bound: &'s (dyn Fn(u64) -> Cost + Sync),
    cost: fn(Cost) -> C,
    heap_bytes: usize,
    meter: &'s Meter,
}

impl<'s, C: MoveCost> Puzzle for Space<'s, C> {
    type State = At<'s>;
    type Move = Cost;

    fn start(&self) -> At<'s> {
        self.meter.at(0)
    }
    fn successors(&self, &At(number, _): &At<'s>) -> impl IntoIterator<Item = (Cost, At<'s>)> {
        (0..)
            .map_while(move |place| (self.successor)(number, place))
            .map(|(next, cost)| (cost, self.meter.at(next)))
    }
    fn is_goal(&self, at: &At) -> bool {
        at.0 == GOAL
    }
    fn cost(&self, _: &At<'s>, &cost: &Cost, _: &At<'s>) -> impl MoveCost {
        (self.cost)(cost)
    }
    fn lower_bound(&self, at: &At) -> Option<Cost> {
        Some(if at.0 == GOAL { 0 } else { (self.bound)(at.0) })
    }
    fn heap_bytes(&self, _: &At) -> usize {
        self.heap_bytes
    }
}

fn unit<'s>(
    meter: &'s Meter,
    successor: &'s (dyn Fn(u64, u64) -> Option<(u64, Cost)> + Sync),
) -> Space<'s, Unit> {
    Space { successor, bound: &|_| 0, cost: |_| Unit, heap_bytes: 0, meter }
}

fn priced<'s>(
    meter: &'s Meter,
    successor: &'s (dyn Fn(u64, u64) -> Option<(u64, Cost)> + Sync),
) -> Space<'s, Cost> {
    Space { successor, bound: &|_| 0, cost: |cost| cost, heap_bytes: 0, meter }
}

fn one_way<P: crate::graph::Shareable>() -> impl Iterator<Item = Box<dyn Strategy<P>>> {
    strategies().into_iter().filter(|strategy| strategy.name() != "bidirectional")
}

/// `work` gives some counts for a size. At ten times the size, none may be twenty times as large.
fn assert_linear(size: u64, work: impl Fn(u64, &Meter) -> Vec<(String, usize)>) {
    let [small, large] = [size, 10 * size].map(|size| work(size, &Meter::default()));
    for ((name, small), (_, large)) in small.into_iter().zip(large) {
        assert!(large < 20 * small, "{name}: {small}, and then {large}");
    }
}

/// The states that each strategy makes to prove the `optimum`, in one run and in slices of one node.
fn made_by_each<C: MoveCost + Sync>(space: &Space<C>, optimum: Cost) -> Vec<(String, usize)> {
    let made = |name: String, lower_bound| {
        assert_eq!(lower_bound, optimum, "{name}");
        (name, space.meter.made.swap(0, Relaxed))
    };
    let whole = one_way().map(|strategy| {
        made(strategy.name().into(), Search::new(space).run(&strategy).lower_bound())
    });
    let kinds = StrategyKind::ALL.iter().filter(|&&kind| kind != StrategyKind::Bidirectional);
    let sliced = kinds.map(|kind| {
        let mut stepper = Search::new(&space).stepper(kind);
        let report =
            std::iter::repeat_with(|| stepper.step(Budget::new().nodes(1))).flatten().next();
        made(format!("{kind} in slices"), report.unwrap().lower_bound())
    });
    whole.chain(sliced).collect()
}

#[test]
fn a_wide_start_takes_linear_work() {
    assert_linear(5000, |width, meter| {
        let successor = |number, place| match number {
            0 => (place < width).then_some((place + 1, 1)),
            _ => (number == width && place == 0).then_some((GOAL, 1)),
        };
        made_by_each(&unit(meter, &successor), 2)
    });
}

#[test]
fn a_long_thin_space_takes_linear_work() {
    assert_linear(10_000, |length, meter| {
        let successor = |number: u64, place| {
            let jump = fastrand::Rng::with_seed(number).u64(1..10);
            let next = [number.abs_diff(jump), number + jump].get(place as usize).copied()?;
            Some((if next >= length { GOAL } else { next }, 1))
        };
        let line = unit(meter, &successor);
        let report = Search::new(&line).run(StrategyKind::IdaStar);
        assert!(report.stats().handed_over);
        meter.made.store(0, Relaxed);
        made_by_each(&line, report.lower_bound())
    });
}

#[test]
fn frequent_improvements_take_linear_work() {
    assert_linear(2000, |length, meter| {
        // Each exit from a line is a better solution than the one before.
        let successor = |number, place| match place {
            0 => Some((GOAL, 3 * (length - number))),
            _ => (place == 1 && number < length).then_some((number + 1, 1)),
        };
        let line = priced(meter, &successor);
        assert_eq!(
            Search::new(&line).without_widening().run(StrategyKind::Dfs).lower_bound(),
            length
        );
        let dive = ("one dive".into(), meter.made.swap(0, Relaxed));
        [made_by_each(&line, length), vec![dive]].concat()
    });
}

#[test]
fn memory_follows_the_states_and_not_their_reopenings() {
    const WIDTH: u64 = 20;
    let (meter, length) = (&Meter::default(), 1500);
    let successor = |number: u64, place| {
        let (x, y) = (number % WIDTH, number / WIDTH);
        let (x, y) = *[(x + 1, y), (x, y + 1), (x.saturating_sub(1), y), (x, y.saturating_sub(1))]
            .get(place as usize)?;
        Some((if y == length { GOAL } else { x.min(WIDTH - 1) + y * WIDTH }, 1))
    };
    let bound = |number| {
        if fastrand::Rng::with_seed(number).u8(..10) == 0 { length - number / WIDTH } else { 0 }
    };
    let (unit, priced) = (
        Space { bound: &bound, ..unit(meter, &successor) },
        Space { bound: &bound, ..priced(meter, &successor) },
    );
    let [unit, priced] = [
        *Search::new(&unit).run(StrategyKind::AStar).stats(),
        *Search::new(&priced).run(StrategyKind::AStar).stats(),
    ];
    for stats in [unit, priced] {
        assert!(stats.reopened > WIDTH * length / 2, "{stats:?}");
        assert!(stats.peak_memory < 300 * (WIDTH * length) as usize, "{stats:?}");
    }
}

#[test]
fn a_long_path_of_large_states_keeps_to_the_budget() {
    let meter = &Meter::default();
    let successor =
        |number, place| (place == 0).then_some((if number == 999 { GOAL } else { number + 1 }, 1));
    let (bound, heap_bytes) = (|number| 1000 - number, 10_000);
    let unit = Space { bound: &bound, heap_bytes, ..unit(meter, &successor) };
    let priced = Space { heap_bytes, ..priced(meter, &successor) };
    for megabytes in [5, 12, 15, 21, 25, 32, 45, 200] {
        let budget = Budget::new().memory(megabytes * 1_000_000);
        for (first, second) in one_way().zip(one_way()) {
            let first_stop = Search::new(&unit).budget(budget.clone()).run(&first).stopped();
            let second_stop = Search::new(&priced).budget(budget.clone()).run(&second).stopped();
            let (peak, name) = (meter.peak.swap(0, Relaxed), first.name());
            assert!(peak <= megabytes * 100 + 10, "{name} held {peak} states in {megabytes} MB");
            assert!(megabytes < 200 || first_stop.or(second_stop).is_none(), "{name}");
        }
    }
}

#[test]
fn starts_count_against_the_budget() {
    let meter = &Meter::default();
    let space = unit(meter, &|_, _| None);
    let search = Search::new(&space)
        .start_at_any((0..100_000).map(|number| meter.at(number)))
        .budget(Budget::new().memory(1 << 20));
    for strategy in one_way() {
        assert_eq!(search.run(strategy).stopped().unwrap().reason, StopReason::Memory);
    }
    assert!(meter.peak.load(Relaxed) < 100_010);
}

#[test]
fn a_memory_limit_ends_with_its_slice() {
    // Without a table, or a beam, the paths across this grid are too many.
    let successor = |number: u64, place| match number + [1, 1000].get(place as usize)? {
        30_030 => Some((GOAL, 1)),
        next => Some((next, 1)),
    };
    let meter = &Meter::default();
    let grid = &unit(meter, &successor);
    for kind in [StrategyKind::Dfs, StrategyKind::IdaStar, StrategyKind::Anytime] {
        let search = Search::new(&grid);
        let mut stepper = search.stepper(kind);
        assert!(stepper.step(Budget::new().nodes(3).memory(3000)).is_none(), "{kind}");
        let nodes = 2 * Search::new(grid).run(kind).stats().expanded;
        assert_eq!(
            stepper.step(Budget::new().nodes(nodes)).map(|report| report.lower_bound()),
            Some(60),
            "{kind}"
        );
    }
}

#[test]
fn each_thread_stops_within_32_expansions_of_a_cancellation() {
    for strategy in 0..one_way::<Space<Unit>>().count() {
        let (meter, cancel, expanded) = (&Meter::default(), Cancel::new(), AtomicUsize::new(0));
        let after = AtomicUsize::new(0);
        let successor = |number: u64, place| {
            if place == 0 && cancel.is_cancelled() {
                after.fetch_add(1, Relaxed);
            } else if place == 0 && expanded.fetch_add(1, Relaxed) == 40_000 {
                cancel.cancel();
            }
            (place < 4).then(|| {
                (number.wrapping_mul(4).wrapping_add(place + 1) >> u8::from(number >> 60 > 0), 1)
            })
        };
        let (tree, strategy) = (unit(meter, &successor), one_way().nth(strategy).unwrap());
        let report = Search::new(&tree).budget(Budget::new().cancel_on(&cancel)).run(&strategy);
        assert_eq!(report.stopped().unwrap().reason, StopReason::Cancelled);
        let threads = if strategy.name().contains("parallel") { 5 } else { 1 };
        assert!(after.load(Relaxed) <= 32 * threads, "{}: {after:?}", strategy.name());
    }
}

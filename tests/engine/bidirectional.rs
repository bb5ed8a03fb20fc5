//! `Bidirectional` with costs, from closures, and on puzzles that are only reversible. The property
//! tests of all strategies cover small graphs.

use std::cell::Cell;

use fewest::{
    Bfs, Bidirectional, Budget, Cancel, Cost, Lack, Layering, MoveCost, Outcome, Puzzle, Search,
    StopReason, weighted,
};

type Spot = (u8, u8);

/// A square of ground, where entering a cell costs what `prices` says.
struct Ground {
    side: u8,
    prices: Vec<Cost>,
    goal: Spot,
}

impl Ground {
    fn around(&self, (x, y): Spot) -> impl Iterator<Item = Spot> {
        let beside = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
        beside.into_iter().filter(|&(x, y)| x.max(y) < self.side)
    }

    fn price(&self, (x, y): Spot) -> Cost {
        self.prices[usize::from(x) * usize::from(self.side) + usize::from(y)]
    }
}

impl Puzzle for Ground {
    type State = Spot;
    type Move = ();

    fn start(&self) -> Spot {
        (self.side / 4, self.side / 3)
    }
    fn successors(&self, &at: &Spot) -> impl IntoIterator<Item = ((), Spot)> {
        self.around(at).map(|next| ((), next))
    }
    fn is_goal(&self, &at: &Spot) -> bool {
        at == self.goal
    }
    fn cost(&self, _: &Spot, (): &(), &to: &Spot) -> impl MoveCost {
        self.price(to)
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = Spot>> {
        Some([self.goal])
    }
    fn layering(&self) -> Layering {
        Layering::Reversible
    }
}

#[test]
fn among_many_ties_and_free_moves_it_finds_the_canonical_path() {
    let mut work = [0, 0];
    for seed in 0..120 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (side, prices) =
            (random.u8(2..50), [0..1, 0..2, 1..2, 1..3, 0..9][random.usize(..5)].clone());
        let prices = (0..usize::from(side).pow(2)).map(|_| random.u64(prices.clone())).collect();
        let ground = Ground { side, prices, goal: (random.u8(..side), random.u8(..side)) };
        let (plain, met) = (Search::new(&ground).run(Bfs), Search::new(&ground).run(Bidirectional));
        let expected = plain.solution().unwrap();
        assert_eq!(met.solution(), Some(expected), "seed {seed}");
        work = [work[0] + met.stats().expanded, work[1] + plain.stats().expanded];

        let out = |&at: &Spot| ground.around(at).map(|next| (next, ground.price(next)));
        let into =
            |&at: &Spot| Vec::from_iter(ground.around(at).map(|before| (before, ground.price(at))));
        let roads =
            weighted(ground.start(), out, |&at| at == ground.goal).backwards([ground.goal], into);
        assert_eq!(
            Search::new(&roads).run(Bidirectional).solution().unwrap().states(),
            expected.states()
        );

        let any = Search::new(&roads).any_optimal().run(Bidirectional).into_solution().unwrap();
        let cells = std::collections::HashSet::<_>::from_iter(any.states());
        assert_eq!((any.cost(), cells.len()), (expected.cost(), any.states().len()), "seed {seed}");

        if let Some(less) = expected.cost().checked_sub(1) {
            assert_eq!(
                Search::new(&roads).max_cost(less).run(Bidirectional).outcome(),
                &Outcome::NoneWithinBound
            );
        }
    }
    assert!(work[0] < work[1], "{work:?}");
}

#[test]
fn neither_side_proves_anything_by_a_negative_cost_or_a_cancelled_expansion() {
    let reason = |report: fewest::Report<i32, i32>| report.stopped().map(|stopped| stopped.reason);
    for at in 0..5 {
        let price = |from| if from == at { -5 } else { 2 };
        let line = weighted(0, |&n| [(n + 1, price(n))], |&n| n == 5)
            .backwards([5], |&n| [(n - 1, price(n - 1))]);
        assert_eq!(reason(Search::new(&line).run(Bidirectional)), Some(StopReason::FaultyPuzzle));

        let (cancel, calls) = (Cancel::new(), Cell::new(0));
        let step = |to| {
            if calls.replace(calls.get() + 1) == at {
                (cancel.cancel(), None).1
            } else {
                Some((to, 2))
            }
        };
        let line = weighted(0, |&n| step(n + 1), |&n| n == 5).backwards([5], |&n| step(n - 1));
        let report = Search::new(&line).budget(Budget::new().cancel_on(&cancel)).run(Bidirectional);
        assert!(report.lower_bound() <= 10);
        assert_eq!(reason(report), Some(StopReason::Cancelled));
    }
}

#[test]
fn what_a_puzzle_lacks_is_named() {
    let line = weighted(0, |&n| [(n + 1, 2)], |&n| n == 5);
    let stopped = Search::new(&line).run(Bidirectional).stopped().unwrap();
    assert_eq!((stopped.reason, stopped.lack), (StopReason::Unsupported, Some(Lack::Goals)));
    assert!(stopped.to_string().ends_with("needs the puzzle's `goals`"), "{stopped}");
}

/// Deadlines and slices are looked at between expansions, so no work may pile up apart from those.
#[test]
fn lookups_are_spread_among_the_expansions() {
    let (lookups, most) = (Cell::new(0), Cell::new(0));
    let children = |&n: &i64| {
        most.set(lookups.take().max(most.get()));
        [2 * n, 2 * n + n.signum()]
    };
    // Two endless trees that never meet, and are no true puzzle.
    let trees =
        fewest::unweighted(1, children, |&n| n == -1).backwards([-1], children).symmetric(|&n| {
            lookups.set(lookups.get() + 1);
            n
        });
    let report =
        Search::new(&trees).without_audits().budget(Budget::new().nodes(5000)).run(Bidirectional);
    assert_eq!(report.stopped().map(|stopped| stopped.reason), Some(StopReason::Nodes));
    assert!(most.get() < 20, "{}", most.get());
}

//! Large states, small stacks, tight memory and panics.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use fewest::analysis::FaultKind;
use fewest::puzzles::tiles::{Board, Tiles};
use fewest::{
    AStar, Anytime, Bfs, Budget, DenseIndex, Incumbent, Layering, Monitor, Outcome, Puzzle, Search,
    Solution, StopReason, Strategy, StrategyKind, WithHeuristic, from_fn,
};

fn one_way() -> impl Iterator<Item = StrategyKind> {
    StrategyKind::ALL.iter().copied().filter(|&kind| kind != StrategyKind::Bidirectional)
}

fn on_a_stack_of(bytes: usize, work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(bytes).spawn(work).unwrap().join().unwrap();
}

#[test]
fn large_inline_states_fit_a_spawned_thread() {
    on_a_stack_of(2 << 20, || {
        let bumped = |state: &[u8; 16384]| {
            [0, 1, 2, 3].map(|place| {
                let mut next = *state;
                next[place] += 1;
                (place, next)
            })
        };
        let puzzle = from_fn([0; 16384], bumped, |state| state[0] == 3);
        for kind in one_way() {
            assert_eq!(
                Search::new(&puzzle).run(kind).solution().map(|found| found.cost()),
                Some(3)
            );
        }
    });
}

#[test]
fn a_small_stack_is_not_charged_to_the_budget() {
    on_a_stack_of(128 << 10, || {
        let line = from_fn(0, |&n| [((), n + 1)], |&n| n == 2000);
        for kind in one_way() {
            let report = Search::new(&line).budget(Budget::new().memory(1 << 20)).run(kind);
            assert_eq!(report.solution().map(|found| found.cost()), Some(2000), "{kind}");
        }
    });
}

#[test]
fn successors_that_wait_are_counted() {
    static LIVE: AtomicUsize = AtomicUsize::new(0);
    static PEAK: AtomicUsize = AtomicUsize::new(0);
    /// Counts as if it owned 4,096 bytes.
    #[derive(PartialEq, Eq, Hash)]
    struct Bulk(u64);
    fn bulk(number: u64) -> Bulk {
        PEAK.fetch_max(LIVE.fetch_add(4096, Relaxed) + 4096, Relaxed);
        Bulk(number)
    }
    impl Clone for Bulk {
        fn clone(&self) -> Self {
            bulk(self.0)
        }
    }
    impl Drop for Bulk {
        fn drop(&mut self) {
            LIVE.fetch_sub(4096, Relaxed);
        }
    }
    struct Bushy;
    impl Puzzle for Bushy {
        type State = Bulk;
        type Move = ();

        fn start(&self) -> Bulk {
            bulk(0)
        }
        fn successors(&self, &Bulk(number): &Bulk) -> impl IntoIterator<Item = ((), Bulk)> {
            (1..=4096).map(move |child| ((), bulk(number.wrapping_mul(4096) + child)))
        }
        fn is_goal(&self, _: &Bulk) -> bool {
            false
        }
        fn heap_bytes(&self, _: &Bulk) -> usize {
            4096
        }
    }
    for strategy in crate::graph::strategies() {
        let _ =
            Search::new(&Bushy).budget(Budget::new().memory(20_000_000).nodes(3000)).run(&strategy);
        assert!(PEAK.swap(0, Relaxed) < 20_100_000, "{}", strategy.name());
    }
}

#[test]
fn a_clique_fits_in_the_memory_of_its_states() {
    let clique = from_fn(0_u32, |_| (0..100_000).map(|to| ((), to)), |_| false);
    let report = Search::new(&clique).budget(Budget::new().memory(4_000_000).nodes(100)).run(Bfs);
    assert_eq!(report.stopped().unwrap().reason, StopReason::Nodes);
}

#[test]
fn memory_follows_the_search_and_not_the_dense_count() {
    struct Scattered;
    impl Puzzle for Scattered {
        type State = usize;
        type Move = ();

        fn start(&self) -> usize {
            0
        }
        fn successors(&self, &at: &usize) -> impl IntoIterator<Item = ((), usize)> {
            [((), at + 259_999)]
        }
        fn is_goal(&self, &at: &usize) -> bool {
            at == 1000 * 259_999
        }
        fn lower_bound(&self, at: &usize) -> Option<u64> {
            Some((!self.is_goal(at)).into())
        }
        fn dense_index(&self, &index: &usize) -> Option<DenseIndex> {
            Some(DenseIndex { index, count: 260_000_000 })
        }
    }
    for kind in one_way() {
        let report = Search::new(&Scattered).run(kind);
        assert!(report.solution().is_some() && report.stats().peak_memory < 1 << 20, "{kind}");
    }
}

#[test]
fn a_census_counts_classes_once_when_the_start_is_not_symmetric() {
    struct Lopsided(Layering);
    impl Puzzle for Lopsided {
        type State = i32;
        type Move = ();

        fn start(&self) -> i32 {
            1
        }
        fn successors(&self, &n: &i32) -> impl IntoIterator<Item = ((), i32)> {
            let steps = match n.abs() {
                1 => vec![2, 1000],
                300 => vec![],
                1300 => vec![-2],
                other => vec![other + 1],
            };
            steps.into_iter().map(move |to| ((), to * n.signum()))
        }
        fn is_goal(&self, _: &i32) -> bool {
            false
        }
        fn representative(&self, n: &i32) -> Option<i32> {
            Some(n.abs())
        }
        fn layering(&self) -> Layering {
            self.0
        }
    }
    assert_eq!(Search::new(&Lopsided(Layering::Forward)).census().state_count(), 601);
    assert!(fewest::check(&Lopsided(Layering::Forward)).passed());
    assert_eq!(
        fewest::check(&Lopsided(Layering::Graded)).faults()[0].kind,
        FaultKind::FalseLayering
    );
}

#[cfg(feature = "parallel")]
#[test]
fn a_panic_on_one_thread_stops_the_others() {
    let strategies: [&dyn Strategy<_>; 2] =
        [&fewest::ParallelIdaStar.threads(3), &fewest::ParallelBfs.threads(3)];
    let calls = AtomicU64::new(0);
    // One endless pass: every path looks as if it could still end in 60 moves.
    let successors = |&(depth, path): &(u64, u64)| {
        assert!(calls.fetch_add(1, Relaxed) != 300_000, "the puzzle's own");
        [0, 1].map(|turn| ((), (depth + 1, path.wrapping_mul(2) + turn)))
    };
    let tree = WithHeuristic::new(from_fn((0, 0), successors, |_| false), |state: &(u64, u64)| {
        Some(60_u64.saturating_sub(state.0))
    });
    for strategy in strategies {
        let run = || Search::new(&tree).budget(Budget::new().nodes(200_000_000)).run(strategy);
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).is_err());
        assert!(calls.swap(0, Relaxed) < 100_000_000, "{}", strategy.name());
    }
}

#[test]
fn expansions_that_turn_slow_overrun_by_little() {
    static MILLIS: AtomicU64 = AtomicU64::new(0);
    let slowing = |&n: &u64| {
        MILLIS.fetch_add(if n > 5000 { 5 } else { 0 }, Relaxed);
        [((), n + 1)]
    };
    let (line, clock) =
        (from_fn(0, slowing, |_| false), || Duration::from_millis(MILLIS.load(Relaxed)));
    for kind in [StrategyKind::Bfs, StrategyKind::Anytime] {
        let report = Search::new(&line)
            .budget(Budget::new().time(Duration::from_millis(100)).clock(clock))
            .run(kind);
        assert_eq!(report.stopped().unwrap().reason, StopReason::Time);
        assert!(
            report.stats().elapsed <= Duration::from_millis(180),
            "{kind}: {:?}",
            report.stats()
        );
    }
}

/// The hardest kind of 15-puzzle, which takes 80 moves.
fn hardest() -> Tiles {
    let board = Board::new(4, 4, [0, 12, 9, 13, 15, 11, 10, 14, 3, 7, 5, 6, 4, 8, 2, 1]).unwrap();
    Tiles::new(&board, &board.blank_last()).unwrap()
}

#[test]
fn anytime_goes_on_when_its_memory_is_full() {
    let run = |nodes| {
        Search::new(&hardest()).budget(Budget::new().memory(200_000).nodes(nodes)).run(Anytime)
    };
    let (early, late) = (run(100_000), run(3_000_000));
    assert_eq!(late.stopped().unwrap().reason, StopReason::Nodes);
    assert!(late.stats().peak_memory <= 200_000 && late.lower_bound() > early.lower_bound());
    assert!((late.lower_bound()..=late.best().unwrap().cost()).contains(&80));
    assert_eq!(run(100_000).best(), early.best());
}

#[test]
fn check_tests_the_bound_beyond_what_it_explores() {
    let tiles = hardest();
    let inflated =
        WithHeuristic::new(&tiles, |state: &_| tiles.lower_bound(state).map(|bound| 1000 * bound));
    let checked = fewest::check(&inflated);
    assert!(matches!(checked.faults()[0].kind, FaultKind::Overestimate { .. }), "{checked}");

    let found = Search::new(&tiles).run(Anytime.first_solution());
    assert_eq!(found.stopped().unwrap().reason, StopReason::GoodEnough);
    let brief = || Budget::new().nodes(1);
    assert!(Search::new(&inflated).budget(brief()).check().passed());
    assert!(!Search::new(&inflated).budget(brief()).check_along(found.best().unwrap()).passed());
    assert!(Search::new(&tiles).budget(brief()).check_along(found.best().unwrap()).passed());
}

#[test]
fn a_strategy_of_ones_own_hands_in_paths_and_takes_several_starts() {
    struct OneStart;
    impl<P: Puzzle> Strategy<P> for OneStart {
        fn search(
            &self,
            puzzle: &P,
            start: P::State,
            monitor: &mut Monitor,
        ) -> Result<Outcome<P::State, P::Move>, StopReason> {
            AStar.search(puzzle, start, monitor)
        }
    }
    struct FirstMove;
    impl<P: Puzzle> Strategy<P> for FirstMove {
        fn search(
            &self,
            _: &P,
            _: P::State,
            _: &mut Monitor,
        ) -> Result<Outcome<P::State, P::Move>, StopReason> {
            Err(StopReason::Unsupported)
        }
        fn search_from(
            &self,
            puzzle: &P,
            starts: &[P::State],
            best: &mut Incumbent<P::State, P::Move>,
            monitor: &mut Monitor,
        ) -> Result<Outcome<P::State, P::Move>, StopReason> {
            let step = puzzle.successors(&starts[0]).into_iter().next();
            best.offer(Solution::from_steps(puzzle, starts[0].clone(), step).unwrap(), monitor);
            Err(StopReason::GoodEnough)
        }
    }
    let line = from_fn(9, |&n| [((), n + 1), ((), n - 1)], |&n| n == 10);
    let report = Search::new(&line).run(FirstMove);
    assert_eq!((report.solution(), report.best().unwrap().states()), (None, &[9, 10][..]));

    assert_eq!(report.into_best().unwrap().cost(), 1);

    let crowd = Search::new(&line).start_at_any([1000; 40]).budget(Budget::new().memory(1 << 18));
    assert!(crowd.run(OneStart).solution().is_some(), "one search's memory serves the next");
    let search = Search::new(&line).start_at_any([40, 12, 8]);
    assert_eq!(search.run(OneStart).solution().unwrap().states(), [12, 11, 10]);
    let stopped = search.budget(Budget::new().nodes(20)).run(OneStart);
    assert!(stopped.stopped().is_some() && stopped.lower_bound() <= 2);
}

#[test]
fn a_stepper_outlives_its_search_and_crosses_threads() {
    let mut stepper = Search::new(&std::sync::Arc::new(hardest())).stepper(Anytime);
    assert!(stepper.step(Budget::new().nodes(10)).is_none() && stepper.best().is_none());
    on_a_stack_of(1 << 20, move || {
        assert!(stepper.step(Budget::new().nodes(50_000)).is_none());
        assert_eq!(stepper.progress().best_cost, Some(stepper.best().unwrap().cost()));
    });
}

//! Stopping a search.

use std::time::Duration;

use fewest::puzzles::tiles::{Board, Tiles};
use fewest::{Bfs, Budget, Cancel, IdaStar, Puzzle, Search, StopReason, StrategyKind};

use crate::graph::strategies;

/// Far beyond every strategy here. Korf's instance 88 takes 65 moves.
fn hard() -> Tiles {
    let board = Board::new(4, 4, [15, 2, 12, 11, 14, 13, 9, 5, 1, 3, 8, 7, 0, 10, 6, 4]).unwrap();
    Tiles::new(&board, &board.blank_first()).unwrap()
}

#[test]
fn each_limit_stops_each_strategy_and_is_named() {
    let (puzzle, cancelled) = (hard(), Cancel::new());
    cancelled.cancel();
    let budgets = [
        (Budget::new().time(Duration::from_millis(20)), StopReason::Time),
        (Budget::new().time(Duration::ZERO), StopReason::Time),
        (Budget::new().nodes(50_000), StopReason::Nodes),
        (Budget::new().cancel_on(&cancelled), StopReason::Cancelled),
    ];
    for (budget, reason) in budgets {
        for strategy in strategies() {
            let stopped =
                Search::new(&puzzle).budget(budget.clone()).run(&strategy).stopped().unwrap();
            assert_eq!(stopped.reason, reason, "{}", strategy.name());
            assert!((1..=65).contains(&stopped.lower_bound), "{}", strategy.name());
        }
    }
}

#[test]
fn progress_can_cancel_a_running_search() {
    let puzzle = hard();
    for strategy in strategies() {
        let (cancel, mut seen) = (Cancel::new(), Vec::new());
        let search = Search::new(&puzzle).budget(Budget::new().cancel_on(&cancel));
        let report = search
            .on_progress(|progress| {
                seen.push((progress.lower_bound, progress.stats.expanded, progress.stats.elapsed));
                if progress.stats.expanded > 10_000 {
                    cancel.cancel();
                }
            })
            .run(&strategy);
        let (stopped, stats) = (report.stopped().unwrap(), report.stats());
        assert_eq!(stopped.reason, StopReason::Cancelled);
        assert!(seen.len() >= 3 && seen.is_sorted(), "{}: {seen:?}", strategy.name());
        assert_eq!(seen.last(), Some(&(stopped.lower_bound, stats.expanded, stats.elapsed)));
    }
}

#[test]
fn a_node_budget_stops_at_the_same_point_whatever_the_clock_does() {
    let puzzle = hard();
    for kind in StrategyKind::ALL {
        let stop = |budget: Budget| {
            let report = Search::new(&puzzle).budget(budget.nodes(123_456)).run(kind);
            (report.stopped(), report.stats().expanded, report.stats().generated)
        };
        let plain = stop(Budget::new());
        assert_eq!(plain.1, 123_456);
        assert_eq!(plain, stop(Budget::new().time(Duration::MAX)), "{kind}");
    }
}

#[test]
fn a_slow_puzzle_is_checked_at_every_expansion() {
    let (cancel, calls) = (Cancel::new(), std::cell::Cell::new(0));
    let successors = |&n: &u32| {
        std::thread::sleep(Duration::from_millis(2));
        calls.set(calls.get() + 1);
        if calls.get() == 21 {
            cancel.cancel();
        }
        [((), n + 1)]
    };
    let puzzle = fewest::from_fn(0, successors, |_| false);
    let report = Search::new(&puzzle).budget(Budget::new().cancel_on(&cancel)).run(Bfs);
    assert_eq!(report.stats().expanded, 21);
}

#[test]
fn heap_memory_in_states_counts() {
    struct Bulky;
    impl Puzzle for Bulky {
        type State = (u32, Vec<u8>);
        type Move = ();

        fn start(&self) -> Self::State {
            (0, vec![0; 10_000])
        }
        fn successors(
            &self,
            (n, bulk): &Self::State,
        ) -> impl IntoIterator<Item = ((), Self::State)> {
            [((), (n + 1, bulk.clone()))]
        }
        fn is_goal(&self, (n, _): &Self::State) -> bool {
            *n == 200
        }
        fn heap_bytes(&self, (_, bulk): &Self::State) -> usize {
            bulk.capacity()
        }
    }
    for strategy in strategies().iter().filter(|strategy| strategy.name() != "bidirectional") {
        let run = |bytes| Search::new(&Bulky).budget(Budget::new().memory(bytes)).run(strategy);
        assert_eq!(run(1 << 20).stopped().unwrap().reason, StopReason::Memory);
        assert!(run(100 << 20).solution().is_some());
    }
}

#[test]
fn a_tight_memory_budget_shrinks_the_table_and_keeps_the_answer() {
    let board = Board::new(3, 3, [8, 6, 7, 2, 5, 4, 3, 0, 1]).unwrap();
    let puzzle = Tiles::new(&board, &board.blank_last()).unwrap();
    let tight = Search::new(&puzzle).budget(Budget::new().memory(4096)).run(IdaStar);
    assert_eq!(tight.outcome(), Search::new(&puzzle).run(Bfs).outcome());
}

#[cfg(feature = "parallel")]
#[test]
fn threads_share_a_table_in_the_memory_that_is_enough_for_one() {
    /// A square of cells, in which the last is the goal if `1`.
    struct Grid(usize, bool);

    impl Puzzle for Grid {
        type State = usize;
        type Move = ();

        fn start(&self) -> usize {
            0
        }
        fn successors(&self, &at: &usize) -> impl IntoIterator<Item = ((), usize)> {
            let (side, x, y) = (self.0, at % self.0, at / self.0);
            let around = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
            around
                .into_iter()
                .filter(move |&(x, y)| x.max(y) < side)
                .map(move |(x, y)| ((), y * side + x))
        }
        fn is_goal(&self, &at: &usize) -> bool {
            self.1 && at + 1 == self.0 * self.0
        }
        fn dense_index(&self, &index: &usize) -> Option<fewest::DenseIndex> {
            Some(fewest::DenseIndex { index, count: self.0 * self.0 })
        }
    }

    for (grid, threads, bytes) in
        [(Grid(10, false), 2, 30_000), (Grid(20, true), 8, 100_000), (Grid(60, true), 8, 2_000_000)]
    {
        let search = Search::new(&grid).budget(Budget::new().memory(bytes));
        let report = search.run(fewest::ParallelIdaStar.threads(threads));
        assert_eq!(report.outcome(), Search::new(&grid).run(Bfs).outcome());
    }
}

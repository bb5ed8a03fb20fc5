//! How much work a search does.

use fewest::{AStar, Bfs, Search, StrategyKind, weighted};

type Cell = (i32, i32);

#[test]
fn any_optimal_crosses_a_plateau_without_searching_it() {
    let open = |&(x, y): &Cell| {
        [((x + 1, y), 1), ((x, y + 1), 1)].into_iter().filter(|&((x, y), _)| x.max(y) <= 300)
    };
    let grid = fewest::sync::weighted((0, 0), open, |&at| at == (300, 300))
        .guided_by(|&(x, y)| 600 - x - y);
    for strategy in
        crate::graph::strategies().iter().filter(|strategy| !strategy.name().contains(['b']))
    {
        let report = Search::new(&grid).any_optimal().run(strategy);
        assert_eq!(report.solution().map(|found| found.cost()), Some(600));
        assert!(report.stats().expanded < 2000, "{}: {:?}", strategy.name(), report.stats());
    }
}

/// Martelli's family, on which plain A* makes 3,145,767 expansions at this size.
#[test]
fn an_inconsistent_bound_is_at_worst_quadratic() {
    const N: u64 = 20;
    let successors = |&s: &u64| match s {
        _ if s == 2 * N => vec![(s + 1, 8_u64 << N)],
        _ if s % 2 == 0 => vec![(s + 1, 0), (s + 2, 1 << (N - s / 2))],
        _ => vec![(s + 1, 0)],
    };
    let bound = |&s: &u64| if s % 2 == 1 && s < 2 * N { 4_u64 << (N - s / 2) } else { 0 };
    let puzzle = weighted(0, successors, |&s| s == 2 * N + 1).guided_by(bound);
    for search in [Search::new(&puzzle), Search::new(&puzzle).any_optimal()] {
        let report = search.run(AStar);
        assert_eq!(report.solution(), search.run(Bfs).solution());
        assert!(
            report.stats().reopened > 0 && report.stats().expanded <= (2 * N + 2).pow(2) / 2,
            "{:?}",
            report.stats()
        );
    }
}

#[cfg(feature = "parallel")]
#[test]
fn threads_change_neither_the_solution_nor_the_counts() {
    let flips = |stack: &Vec<u8>| {
        let flipped = |count| {
            [stack[..count].iter().rev().copied().collect(), stack[count..].to_vec()].concat()
        };
        (2..=stack.len()).map(|count| (count, flipped(count))).collect::<Vec<_>>()
    };
    let pancakes = fewest::from_fn(vec![1, 3, 5, 7, 0, 2, 4, 6], flips, |stack| stack.is_sorted());
    let search = Search::new(&pancakes);
    let summary = |threads| {
        let strategy = fewest::ParallelBfs.threads(threads);
        let limited = Search::new(&pancakes).budget(fewest::Budget::new().nodes(9000));
        [search.run(strategy), limited.run(strategy)].map(|report| {
            (report.outcome().clone(), report.stats().expanded, report.stats().generated)
        })
    };
    assert_eq!(&summary(1)[0].0, search.run(Bfs).outcome());
    for threads in [2, 3, 16] {
        assert_eq!(summary(threads), summary(1));
        // From OEIS A092113.
        assert_eq!(
            search.parallel_census(threads).layers(),
            [1, 7, 42, 251, 1191, 4281, 10561, 15011, 8520, 455]
        );
    }
}

/// One pass can reach each state by ever fewer free moves.
#[test]
fn free_moves_do_not_keep_a_pass_going_round() {
    let turns = |ring: &[u8; 7]| {
        let turned = |at: usize| {
            let mut ring = *ring;
            ring.swap(at, (at + 3) % 7);
            ring.swap((at + 1) % 7, (at + 2) % 7);
            (ring, [0, 1, 0, 0, 3, 0, 2][at])
        };
        std::array::from_fn::<_, 7, _>(turned)
    };
    let puzzle = weighted([6, 5, 2, 0, 3, 1, 4], turns, |ring| ring.is_sorted());
    for kind in [StrategyKind::IdaStar, StrategyKind::Dfs] {
        let report = Search::new(&puzzle).run(kind);
        assert_eq!(report.outcome(), Search::new(&puzzle).run(Bfs).outcome());
        assert!(report.stats().expanded < 20 * 2520, "{kind}: {:?}", report.stats());
    }
}

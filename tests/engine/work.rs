//! How often a search calls the puzzle, and how its work grows.

use std::cell::RefCell;
use std::collections::HashMap;

use fewest::puzzles::jump::JumpLine;
use fewest::{AStar, Bfs, Cost, Puzzle, Search, StrategyKind, unweighted, weighted};

type Cell = (i32, i32);
/// A cost, and a number of moves.
type Distance = (Cost, u32);

/// A grid with a tenth of its cells walled off, which notes what it is asked.
struct Watched {
    side: i32,
    prices: Vec<Cost>,
    expansions: RefCell<HashMap<Cell, u32>>,
    /// For each cell: the best arrival yet, and how many have been the best yet.
    arrivals: RefCell<HashMap<Cell, (Distance, u32)>>,
    estimates: RefCell<HashMap<Cell, u32>>,
}

impl Watched {
    fn new(side: i32, dearest: Cost, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let price = |cell| {
            if cell > 3 * side && random.u8(..10) == 0 { 0 } else { random.u64(1..=dearest) }
        };
        let (expansions, estimates) = Default::default();
        let arrivals = HashMap::from([((0, 0), ((0, 0), 1))]).into();
        Self {
            side,
            prices: (0..side * side).map(price).collect(),
            expansions,
            arrivals,
            estimates,
        }
    }

    fn steps(&self, at @ &(x, y): &Cell) -> Vec<(Cell, Cost)> {
        *self.expansions.borrow_mut().entry(*at).or_default() += 1;
        let inside = [(x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1)]
            .into_iter()
            .filter(|&(x, y)| x.min(y) >= 0 && x.max(y) < self.side);
        let steps: Vec<_> = inside
            .map(|(x, y)| ((x, y), self.prices[(y * self.side + x) as usize]))
            .filter(|step| step.1 > 0)
            .collect();
        let arrivals = &mut *self.arrivals.borrow_mut();
        let (cost, moves) = arrivals[at].0;
        for &(to, price) in &steps {
            let known = arrivals.entry(to).or_insert(((Cost::MAX, 0), 0));
            if (cost + price, moves + 1) < known.0 {
                *known = ((cost + price, moves + 1), known.1 + 1);
            }
        }
        steps
    }

    /// Consistent, and zero for the first `blind` steps.
    fn estimate(&self, at @ &(x, y): &Cell, blind: i32) -> i32 {
        *self.estimates.borrow_mut().entry(*at).or_default() += 1;
        let left = 2 * (self.side - 1) - x - y;
        if blind > 0 { left.min((x + y - blind).max(0)) } else { left }
    }

    fn judge(&self, puzzle: &impl Puzzle<State = Cell>, kind: StrategyKind) -> Option<Vec<Cell>> {
        let report = Search::new(puzzle).run(kind);
        let (optimum, path) =
            (report.lower_bound(), report.solution().map(|found| found.states().to_vec()));
        for (cell, &count) in self.expansions.borrow().iter() {
            assert!(
                count == 1 || path.as_ref().is_some_and(|path| path.contains(cell)),
                "{kind} {cell:?}"
            );
        }
        for (cell, &count) in self.estimates.borrow().iter() {
            let ((cost, _), improvements) = self.arrivals.borrow()[cell];
            // A long walk does not store the states that are too dear, so it cannot know them again.
            let is_too_dear = cost + (2 * (self.side - 1) - cell.0 - cell.1) as Cost > optimum;
            assert!(count <= improvements || self.side > 500 && is_too_dear, "{kind} {cell:?}");
        }
        path
    }
}

/// The largest grid is past the size at which lookups are made in batches.
#[test]
fn a_state_is_expanded_once_and_estimated_only_when_it_is_reached_better() {
    for (seed, side) in [(1, 12), (2, 30), (3, 30), (4, 260), (5, 260), (5, 640)] {
        let is_goal = |&at: &Cell| at == (side - 1, side - 1);
        let mut paths = Vec::new();
        for (kind, blind) in
            [(StrategyKind::Bfs, 0), (StrategyKind::AStar, 0), (StrategyKind::AStar, 5)]
        {
            let grid = Watched::new(side, 1, seed);
            let bare =
                unweighted((0, 0), |at| grid.steps(at).into_iter().map(|step| step.0), is_goal);
            let unit = grid.judge(&bare.guided_by(|at| grid.estimate(at, blind)), kind);
            let grid = Watched::new(side, 4, seed);
            let route = weighted((0, 0), |at| grid.steps(at), is_goal);
            paths.push((unit, grid.judge(&route.guided_by(|at| grid.estimate(at, blind)), kind)));
        }
        assert!(paths.iter().all(|pair| *pair == paths[0]));
    }
}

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
        assert!(report.stats().expanded <= (2 * N + 2).pow(2) / 2, "{:?}", report.stats());
    }
}

#[test]
fn deepening_along_a_jump_line_grows_with_its_length() {
    let expansions = |length: usize, kind| {
        let solve = |seed| {
            let mut random = fastrand::Rng::with_seed(seed);
            let line = JumpLine::new((0..length).map(|_| random.u64(1..10)).collect::<Vec<_>>());
            let report = Search::new(&line).run(kind);
            assert_eq!(report.outcome(), Search::new(&line).run(Bfs).outcome());
            report.stats().expanded
        };
        (0..5).map(solve).sum::<u64>()
    };
    for kind in [StrategyKind::IdaStar, StrategyKind::Dfs] {
        let work = [1000, 10_000, 100_000].map(|length| expansions(length, kind));
        println!("{kind}: {work:?}");
        assert!(work.windows(2).all(|pair| pair[1] <= 15 * pair[0]), "{kind}: {work:?}");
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
        let strategy = fewest::ParallelBfs::default().threads(threads);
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

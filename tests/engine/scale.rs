//! Spaces on which a natural implementation blows up. Node budgets stand in for clocks.

use fewest::{
    AStar, Bfs, Budget, Cost, Dfs, IdaStar, MoveCost, Puzzle, Search, Strategy, WithHeuristic,
    from_fn,
};

use crate::graph::{Shareable, strategies, with_table};

type Cell = (u32, u32);

fn grid(side: u32, goal: Option<Cell>) -> impl Shareable<State = Cell, Move = char> {
    let successors = move |&(x, y): &Cell| {
        let moves = [
            ('N', (x, y.wrapping_sub(1))),
            ('W', (x.wrapping_sub(1), y)),
            ('E', (x + 1, y)),
            ('S', (x, y + 1)),
        ];
        moves.into_iter().filter(move |&(_, (x, y))| x < side && y < side)
    };
    from_fn((0, 0), successors, move |&cell| Some(cell) == goal)
}

/// A puzzle with costs from a closure of the state moved to.
struct Priced<P, F>(P, F);

impl<P: Puzzle, F: Fn(&P::State) -> Cost> Puzzle for Priced<P, F> {
    type State = P::State;
    type Move = P::Move;

    fn start(&self) -> P::State {
        self.0.start()
    }
    fn successors(&self, state: &P::State) -> impl IntoIterator<Item = (P::Move, P::State)> {
        self.0.successors(state)
    }
    fn is_goal(&self, state: &P::State) -> bool {
        self.0.is_goal(state)
    }
    fn cost(&self, _: &P::State, _: &P::Move, to: &P::State) -> impl MoveCost {
        self.1(to)
    }
}

fn one_way<P: Shareable>() -> impl Iterator<Item = Box<dyn Strategy<P>>> {
    strategies().into_iter().filter(|strategy| strategy.name() != "bidirectional")
}

fn within<P: Puzzle>(puzzle: &P, nodes: u64) -> Search<'_, '_, P> {
    Search::new(puzzle).budget(Budget::new().nodes(nodes))
}

#[test]
fn an_open_grid_with_no_goal_is_proved_unsolvable() {
    let puzzle = grid(30, None);
    for strategy in one_way().chain(with_table(900)) {
        assert!(within(&puzzle, 2_000_000).run(&strategy).is_unsolvable(), "{}", strategy.name());
    }
    let free = Priced(&puzzle, |_: &Cell| 0);
    for strategy in one_way() {
        assert!(within(&free, 5_000_000).run(&strategy).is_unsolvable(), "{}", strategy.name());
    }
}

#[test]
fn a_plateau_is_not_searched_path_by_path() {
    // The bound is exact but for a wall around the goal, so all paths look alike until they end.
    let open = grid(60, None);
    let walled = WithHeuristic::new(&open, |&(x, y): &Cell| Some(Cost::from(118 - x - y)));
    for strategy in one_way() {
        let report = within(&walled, 500_000).max_cost(118).run(&strategy);
        assert_eq!(report.stopped(), None, "{}", strategy.name());
    }
}

#[test]
fn varied_costs_take_few_passes() {
    let puzzle = Priced(grid(25, Some((24, 24))), |&(x, y): &Cell| {
        Cost::from(1 + (x * 7919 + y * y * 104_729) % 1000)
    });
    let expected = Search::new(&puzzle).run(Bfs).into_solution();
    for strategy in one_way() {
        let report = within(&puzzle, 5_000_000).run(&strategy);
        assert!(report.stats().passes < 100, "{}: {:?}", strategy.name(), report.stats());
        assert_eq!(report.into_solution(), expected);
    }
}

#[test]
fn a_corridor_into_a_bushy_tree_does_not_trap_a_widened_pass() {
    // After 1,000 forced moves come free choices, for ever. The goal is the last of depth 8.
    let successors = |&(depth, path): &(u32, u64)| {
        (0..if depth < 1000 { 1 } else { 2 })
            .map(move |turn| ((), (depth + 1, path.wrapping_mul(3).wrapping_add(turn))))
    };
    let puzzle = from_fn((0, 0), successors, |&state| state == (1008, 3280));
    for strategy in one_way() {
        let report = within(&puzzle, 3_000_000).max_cost(100_000).run(&strategy);
        assert_eq!(report.solution().map(|found| found.cost()), Some(1008), "{}", strategy.name());
    }
}

#[test]
fn a_million_moves_fit_a_small_stack() {
    const LENGTH: u64 = 1_000_000;
    let solve = || {
        let chain = from_fn(0, |&n| [((), n + 1)], |&n| n == LENGTH);
        let exact = WithHeuristic::new(&chain, |&n: &u64| Some(LENGTH.saturating_sub(n)));
        let reports = [
            Search::new(&chain).run(Bfs),
            Search::new(&chain).run(AStar),
            Search::new(&chain).max_cost(LENGTH).run(Dfs),
            Search::new(&exact).run(IdaStar),
            Search::new(&Priced(&chain, |_: &u64| 1)).run(IdaStar.table_size(0)),
            #[cfg(feature = "parallel")]
            Search::new(&exact).run(fewest::ParallelIdaStar),
        ];
        for report in reports {
            assert!(report.solution().unwrap().states().iter().copied().eq(0..=LENGTH));
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(solve).unwrap().join().unwrap();
}

#[test]
fn large_states_do_not_overflow_the_stack() {
    let solve = || {
        let chain =
            from_fn([0_u32; 4096], |state| [((), [state[0] + 1; 4096])], |state| state[0] == 500);
        Search::new(&chain).run(IdaStar).solution().unwrap().cost()
    };
    assert_eq!(
        std::thread::Builder::new().stack_size(1 << 20).spawn(solve).unwrap().join().unwrap(),
        500
    );
}

#[test]
fn states_are_compared_in_full_when_all_hash_alike() {
    #[derive(Clone, PartialEq, Eq)]
    struct Colliding(u32);
    impl std::hash::Hash for Colliding {
        fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
    }
    let successors = |n: &Colliding| [('+', Colliding(n.0 + 1)), ('x', Colliding(n.0 * 2))];
    let puzzle = from_fn(Colliding(1), successors, |n| n.0 == 100);
    for strategy in one_way().chain(with_table(7)) {
        let moves: String =
            Search::new(&puzzle).run(strategy).solution().unwrap().moves().iter().collect();
        assert_eq!(moves, "++xxx+xx");
    }
}

/// The search is large enough for batches, and the walk long enough to look ahead.
#[test]
fn a_long_walk_finds_the_path_of_plain_ida_star() {
    use fewest::puzzles::tiles::{Board, Tiles};

    let board = Board::new(4, 4, [13, 12, 11, 6, 4, 1, 2, 10, 7, 14, 0, 5, 8, 9, 15, 3]).unwrap();
    let tiles = Tiles::new(&board, &board.blank_first()).unwrap();
    let search = Search::new(&tiles);
    let (canonical, plain) = (fewest::solve(&tiles), search.run(fewest::IdaStar.table_size(0)));
    assert_eq!(canonical.solution(), plain.solution());
    let before_the_walk = search.any_optimal().run(fewest::AStar).stats().expanded;
    assert!(
        before_the_walk > 200_000 && canonical.stats().expanded > before_the_walk + 50_000,
        "{before_the_walk} {:?}",
        canonical.stats()
    );
}

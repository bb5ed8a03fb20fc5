//! What works with no imports at all. The expected values are published, or plain arithmetic.

use std::time::Duration;

use fewest::patterns::PatternBuilder;
use fewest::puzzles::jump::JumpLine;
use fewest::puzzles::tiles::{Board, Patterns, Tiles};
use fewest::{AStar, Budget, Puzzle, Report, Search, StopReason, StrategyKind};

use crate::{endless, forward_strategies};

const LONG: usize = 200_000;

/// One of the 8-puzzle's two hardest boards: 31 moves, in 40 ways (Reinefeld, 1993).
fn hardest_eight() -> Tiles {
    let board = Board::new(3, 3, [8, 6, 7, 2, 5, 4, 3, 0, 1]).unwrap();
    Tiles::new(&board, &board.blank_last()).unwrap()
}

fn line(moves: usize) -> JumpLine {
    JumpLine::new(vec![1; moves + 1])
}

/// From corner to corner of a 10 by 10 grid, paying 2 to go east and 3 to go south.
fn grid() -> impl Puzzle<State = (u64, u64)> {
    let steps = |&(x, y): &(u64, u64)| {
        [((x + 1, y), 2), ((x, y + 1), 3)].into_iter().filter(|&((x, y), _)| x.max(y) <= 10)
    };
    fewest::weighted((0, 0), steps, |&corner| corner == (10, 10))
}

fn cost<S, M>(report: &Report<S, M>) -> u64 {
    report.solution().unwrap_or_else(|| panic!("{}", report.outcome())).cost()
}

fn reason<S, M>(report: &Report<S, M>) -> Option<StopReason> {
    report.stopped().map(|stopped| stopped.reason)
}

#[unsafe(no_mangle)]
extern "C" fn check_every_strategy_whole_and_in_slices() {
    let tiles = hardest_eight();
    let search = Search::new(&tiles);
    for kind in StrategyKind::ALL {
        let whole = search.run(kind);
        assert_eq!(cost(&whole), 31, "{kind}");
        let mut stepper = search.stepper(kind);
        assert!(stepper.step(Budget::new().nodes(1)).is_none(), "{kind}");
        let mut slices = std::iter::repeat_with(|| stepper.step(Budget::new().nodes(100)));
        assert_eq!(slices.find_map(|end| end).unwrap().solution(), whole.solution(), "{kind}");
    }
}

#[unsafe(no_mangle)]
extern "C" fn check_analyses_of_the_eight_puzzle() {
    let tiles = hardest_eight();
    let search = Search::new(&tiles);
    let half_of_all_layouts = (1..=9).product::<usize>() / 2;
    assert_eq!(search.census().state_count(), half_of_all_layouts as u64);
    assert_eq!(search.reachable().count(), half_of_all_layouts);

    let optimal = search.optimal_solutions().unwrap();
    assert_eq!((optimal.count(), optimal.iter().count()), (Ok(40), 40));

    let space = search.solve_space().unwrap();
    assert_eq!((space.distance(&tiles.start()), space.hardest().count()), (Ok(Some(31)), 2));

    let comparison = search.compare(StrategyKind::ALL);
    assert!(comparison.agrees() && comparison.rows().iter().all(|row| cost(&row.report) == 31));

    let checked = search.check();
    assert!(checked.passed() && checked.is_complete());
    assert_eq!(checked.state_count(), half_of_all_layouts);
}

#[unsafe(no_mangle)]
extern "C" fn check_analyses_with_costs() {
    let grid = grid();
    let search = Search::new(&grid);
    let cheapest = search.cheapest_solutions().unwrap();
    let twenty_choose_ten = (11..=20).product::<u128>() / (1..=10).product::<u128>();
    assert_eq!((cheapest.cost(), cheapest.count()), (Some(50), Ok(twenty_choose_ten)));
    let costs: Vec<_> = search.reachable().map(|((x, y), cost)| (cost, 2 * x + 3 * y)).collect();
    assert!(costs.len() == 121 && costs.is_sorted() && costs.iter().all(|(a, b)| a == b));
    assert!(!fewest::check(&fewest::WithHeuristic::new(&grid, |_: &_| Some(51))).passed());
}

#[unsafe(no_mangle)]
extern "C" fn check_pattern_tables() {
    let tiles = hardest_eight();
    let goal = tiles.board(&tiles.start()).blank_last();
    let patterns = Patterns::build(&goal, &mut PatternBuilder::new().threads(0)).unwrap();
    let guided = Search::new(&tiles.with_patterns(&patterns).unwrap()).run(AStar);
    assert_eq!(cost(&guided), 31);
    assert!(guided.stats().expanded < Search::new(&tiles).run(AStar).stats().expanded);
}

#[unsafe(no_mangle)]
extern "C" fn check_every_strategy_on_a_long_line() {
    let line = line(LONG);
    let search = Search::new(&line);
    for kind in StrategyKind::ALL {
        assert_eq!(cost(&search.run(kind)), LONG as u64, "{kind}");
        let stepped = search.stepper(kind).step(Budget::new()).unwrap();
        assert_eq!(cost(&stepped), LONG as u64, "{kind}");
    }
}

#[unsafe(no_mangle)]
extern "C" fn check_large_states_fit_the_stack() {
    let next = |state: &[u32; 4096]| [((), state.map(|word| word + 1))];
    let line = fewest::from_fn([0; 4096], next, |state| state[0] == 500);
    for kind in forward_strategies() {
        assert_eq!(cost(&Search::new(&line).run(kind)), 500, "{kind}");
    }
}

/// With no budget, it is the host that refuses memory.
#[unsafe(no_mangle)]
extern "C" fn check_endless_depth_runs_out_of_memory() {
    let endless = endless();
    for budget in [Budget::new().memory(16 << 20), Budget::new()] {
        for kind in forward_strategies() {
            let report = Search::new(&endless).budget(budget.clone()).run(kind);
            assert_eq!(reason(&report), Some(StopReason::Memory), "{kind}");
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn check_a_time_limit_needs_a_clock() {
    let (line, no_clock) = (line(3), Some(StopReason::NoClock));
    let hour = Budget::new().time(Duration::from_secs(3600));
    let search = Search::new(&line).budget(hour.clone());
    for kind in StrategyKind::ALL {
        assert_eq!(reason(&search.run(kind)), no_clock, "{kind}");
        assert_eq!(reason(&search.stepper(kind).step(Budget::new()).unwrap()), no_clock, "{kind}");
        let sliced = Search::new(&line).stepper(kind).step(hour.clone());
        assert_eq!(sliced.as_ref().and_then(reason), no_clock, "{kind}");
    }
    assert_eq!(search.census().stopped(), no_clock);
    assert_eq!(search.check().stopped(), no_clock);
    assert_eq!(search.solve_space().err().map(|stopped| stopped.reason), no_clock);
    assert_eq!(search.optimal_solutions().err().map(|stopped| stopped.reason), no_clock);
    assert_eq!(search.cheapest_solutions().err().map(|stopped| stopped.reason), no_clock);
    let mut reachable = search.reachable();
    reachable.by_ref().for_each(drop);
    assert_eq!(reachable.stopped(), no_clock);
    let goal = Board::new(2, 2, [1, 2, 3, 0]).unwrap();
    let built = Patterns::build(&goal, &mut PatternBuilder::new().budget(hour));
    assert_eq!(built.err(), Some(StopReason::NoClock.into()));
}

//! `find_path`, weighted A* and greedy search.

use fewest::{
    AStar, Budget, Cost, FirstPath, Greedy, Puzzle, Report, Search, Steppable, StopReason,
    Strategy, WeightedAStar, find_path, weighted,
};
use proptest::prelude::{prop_assume, proptest};

use crate::graph::{Edge, Graph, Node, both_ways, graphs, seeded};

/// The report of one run, which a run in slices must agree with.
fn run<P: Puzzle<State = Node, Move = Edge>, S: Strategy<P> + Steppable + Copy>(
    graph: &Graph,
    puzzle: &P,
    max_cost: Option<Cost>,
    strategy: S,
) -> Report<Node, Edge> {
    let report = graph.search(puzzle, max_cost).run(strategy);
    let mut stepper = graph.search(&puzzle, max_cost).stepper(strategy);
    let sliced =
        std::iter::repeat_with(|| stepper.step(Budget::new().nodes(1))).flatten().next().unwrap();
    assert_eq!((sliced.outcome(), sliced.best()), (report.outcome(), report.best()));
    assert!(report.best().is_none_or(|best| graph.is_real(best)));
    report
}

fn judge(
    graph: &Graph,
    puzzle: &impl Puzzle<State = Node, Move = Edge>,
    max_cost: Option<Cost>,
    is_admissible: bool,
) {
    let optimum = graph
        .canonical()
        .map(|best| best.0 as Cost)
        .filter(|&cost| max_cost.is_none_or(|most| cost <= most));
    let first = graph.search(puzzle, max_cost).find_path().unwrap();
    assert_eq!(first.as_ref(), run(graph, puzzle, max_cost, FirstPath).best());
    assert_eq!(first.is_some(), optimum.is_some());
    if !is_admissible {
        return;
    }
    assert_eq!(first.map(|path| path.cost()), optimum);
    let weighted = [1, 2]
        .map(|weight| (weight, run(graph, puzzle, max_cost, WeightedAStar::new(weight as f64))));
    for (weight, report) in
        weighted.into_iter().chain([(Cost::MAX, run(graph, puzzle, max_cost, Greedy))])
    {
        assert_eq!(report.best().is_some(), optimum.is_some());
        if let Some((best, optimum)) = report.best().zip(optimum) {
            let bound = report.lower_bound();
            assert!(bound <= optimum && report.solution().is_none(), "{report:?}");
            assert!(weight > 2 || best.cost() <= weight * bound, "{weight}: {report:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn they_lose_no_path_and_keep_their_promises(graph in graphs(), most in 0..12_u64, seed: u64) {
        prop_assume!(graph.edges.iter().all(|edge| edge.2 < 1 << 32));
        let graph = Graph { starts: Some(vec![0, seed as usize % graph.nodes]), ..graph };
        let max_cost = (most < 6).then_some(most);
        both_ways!(graph, |puzzle, _costs| judge(&graph, puzzle, max_cost, true));

        let mut random = fastrand::Rng::with_seed(seed);
        let bounds = (0..graph.nodes).map(|_| Some(random.u64(..) >> random.u8(..64))).collect();
        let graph = Graph { bounds, ..graph };
        both_ways!(graph, |puzzle, _costs| judge(&graph, puzzle, max_cost, false));
    }
}

type Cell = (u32, u32);

fn terrain<'f>(
    goal: Cell,
    steps: &'f dyn Fn(&Cell) -> Vec<(Cell, u32)>,
    bound: &'f dyn Fn(&Cell) -> u32,
) -> impl Puzzle<State = Cell, Move = u32> + 'f {
    weighted((0, 0), steps, move |&at| at == goal).guided_by(bound)
}

#[test]
fn a_heuristic_that_is_too_high_is_followed() {
    let steps = |&(x, y): &Cell| {
        let around = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
        let inside = around.into_iter().filter(|&(x, y)| x.max(y) < 200);
        inside.map(|(x, y)| ((x, y), 10 + (7 * x + y * y) % 5)).collect()
    };
    let bound = |&(x, y): &Cell| 30 * (398 - x - y);
    let grid = terrain((199, 199), &steps, &bound);
    let (_, theirs) =
        pathfinding::prelude::astar(&(0, 0), steps, bound, |&at| at == (199, 199)).unwrap();
    assert!(
        find_path(&grid).unwrap().unwrap().cost().abs_diff(theirs.into())
            <= Cost::from(theirs) / 100
    );
    let report = Search::new(&grid).run(AStar);
    assert!(
        report.stats().expanded < 1000 && report.solution().is_none() && report.best().is_some()
    );
    let stopped = Search::new(&grid).budget(Budget::new().nodes(9)).find_path().unwrap_err();
    assert_eq!((stopped.reason, stopped.lower_bound), (StopReason::Nodes, 0));

    let steps =
        |&(x, y): &Cell| vec![((x + 1, y), 1000), ((x, y + 1), 1000), ((x + 1, y + 1), 1414)];
    let rounded =
        |&(x, y): &Cell| ((f64::from(x) - 3.0).hypot(f64::from(y) - 3.0) * 1000.0).round() as u32;
    assert_eq!(find_path(&terrain((3, 3), &steps, &rounded)).unwrap().unwrap().cost(), 4242);
}

#[test]
fn a_guess_leads_and_proves_nothing() {
    let steps = |&(x, y): &Cell| vec![((x + 1, y), 1), ((x, y + 1), 1)];
    let wild = |&(x, y): &Cell| 1000 * (x.abs_diff(40) + y.abs_diff(40));
    let grid = fewest::WithGuess::new(terrain((40, 40), &steps, &|_| 0), wild);
    for report in [Search::new(&grid).run(Greedy), Search::new(&grid).run(WeightedAStar::new(1.0))]
    {
        assert_eq!((report.stats().expanded, report.best().unwrap().cost()), (80, 80));
        assert!(report.lower_bound() <= 80 && !report.outcome().to_string().contains("too high"));
    }
    for weight in [0.99, -1.0, f64::NAN] {
        let stopped = Search::new(&grid).run(WeightedAStar::new(weight)).stopped().unwrap();
        assert_eq!(stopped.reason, StopReason::InvalidWeight);
    }
}

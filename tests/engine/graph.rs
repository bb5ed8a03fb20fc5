//! Explicit graphs as puzzles, a brute-force oracle for them, and the strategies to try.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use fewest::{
    Cancel, Cost, DenseIndex, Dfs, Event, IdaStar, Layering, MoveCost, Outcome, Puzzle, Report,
    Search, Solution, StopReason, Strategy, StrategyKind, Tunings, Unit,
};
use proptest::prelude::{Strategy as Generator, *};
use proptest::sample::select;
use proptest::test_runner::RngSeed;

pub type Node = usize;
/// A move is the place of its edge in the list.
pub type Edge = usize;

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub nodes: usize,
    pub edges: Vec<(Node, Node, Cost)>,
    /// `None` for node 0 alone.
    pub starts: Option<Vec<Node>>,
    pub goals: Vec<Node>,
    pub bounds: Vec<Option<Cost>>,
    pub is_dense: bool,
    /// Whether nodes `2k` and `2k + 1` are mirror images.
    pub is_mirrored: bool,
    /// Whether its searches take the paths that are meant for large ones.
    pub is_shrunk: bool,
    pub watcher: Option<Arc<Watcher>>,
    pub slip: Option<Slip>,
}

/// A mistake in what a graph says of the way back.
#[derive(Clone, Copy, Debug)]
pub enum Slip {
    DropsMove(Edge),
    /// Lists an edge as if it came from another node too.
    InventsMove(Edge, Node),
    SameBothWays,
    DropsGoal(Node),
    InventsGoal(Node),
    Claims(Layering),
    /// It is `Reversible`, and lists no predecessors.
    OnlyReversible,
}

#[derive(Debug, Default)]
pub struct Watcher {
    /// The expansions that a trace was told of.
    pub traced: AtomicU64,
    pub listings: AtomicU64,
    /// From this listing on, the graph cancels the search and gives no successors.
    pub fails_at: Option<(u64, Cancel)>,
    /// Once it is set, this node has no successors.
    pub blocked: OnceLock<Node>,
}

impl Watcher {
    fn fails(&self, node: Node) -> bool {
        let listing = self.listings.fetch_add(1, Relaxed);
        self.fails_at.as_ref().filter(|at| listing >= at.0).inspect(|at| at.1.cancel()).is_some()
            || self.blocked.get() == Some(&node)
    }
}

pub const SHRUNK: Tunings = Tunings {
    breadth_first_batches_from: 3,
    least_group: 1,
    round: [2, 5],
    best_first_batches_from: 3,
    keeps_children_up_to: 4,
    stack_bytes: 400,
    wide: 2,
    most_skipped_slack: 8,
    stretch: 16,
    evidence: 40,
    solo: 6,
    least_shared_entries: 2,
    beam_turn: 2,
    entries_before_scouting: 0,
};

/// The graph as a puzzle that starts at node 0, with costs of type `C`.
pub struct Walk<'g, C> {
    pub graph: &'g Graph,
    price: fn(Cost) -> C,
    moves_from: Vec<Vec<(Edge, Node)>>,
    moves_into: Vec<Vec<(Edge, Node)>>,
}

impl<'g, C> Walk<'g, C> {
    fn new(graph: &'g Graph, price: fn(Cost) -> C) -> Self {
        // One test gives a count of nodes that is too low.
        let nodes =
            graph.edges.iter().fold(graph.nodes, |most, edge| most.max(edge.0.max(edge.1) + 1));
        let mut moves_from = vec![Vec::new(); nodes];
        let mut moves_into = moves_from.clone();
        for (edge, &(from, to, _)) in graph.edges.iter().enumerate() {
            moves_from[from].push((edge, to));
            moves_into[to].push((edge, from));
        }
        match graph.slip {
            Some(Slip::DropsMove(edge)) => {
                moves_into[graph.edges[edge].1].retain(|into| into.0 != edge)
            }
            Some(Slip::InventsMove(edge, from)) => {
                moves_into[graph.edges[edge].1].push((edge, from))
            }
            Some(Slip::SameBothWays) => moves_into = moves_from.clone(),
            _ => {}
        }
        Self { graph, price, moves_from, moves_into }
    }
}

impl Graph {
    pub fn weighted(&self) -> Walk<'_, Cost> {
        Walk::new(self, |cost| cost)
    }

    pub fn unit(&self) -> Option<Walk<'_, Unit>> {
        self.edges.iter().all(|edge| edge.2 == 1).then(|| Walk::new(self, |_| Unit))
    }

    /// Every path without a cycle from `from` to a goal, with its cost, the canonical one first.
    pub fn solutions(&self, from: Node) -> Vec<(u128, Vec<Edge>)> {
        let mut found = Vec::new();
        let mut paths = vec![(vec![from], Vec::new(), 0)];
        while let Some((nodes, edges, cost)) = paths.pop() {
            let here = nodes[edges.len()];
            for (edge, &(source, to, price)) in self.edges.iter().enumerate() {
                if source == here && !nodes.contains(&to) {
                    let longer = ([&nodes[..], &[to]].concat(), [&edges[..], &[edge]].concat());
                    paths.push((longer.0, longer.1, cost + u128::from(price)));
                }
            }
            if self.goals.contains(&here) {
                found.push((cost, edges));
            }
        }
        found.sort_by_key(|(cost, edges)| (*cost, edges.len(), edges.clone()));
        found
    }

    /// The last node and the edges of each path from `from` that meets no node twice and passes through
    /// no goal, in move order.
    pub fn loop_free_paths(&self, from: Node) -> Vec<(Node, Vec<Edge>)> {
        let (mut found, mut paths) = (Vec::new(), vec![(from, Vec::new())]);
        while let Some((end, edges)) = paths.pop() {
            let is_new =
                |node| node != from && edges.iter().all(|&edge: &Edge| self.edges[edge].1 != node);
            for (edge, &(source, to, _)) in self.edges.iter().enumerate().rev() {
                if source == end && is_new(to) && !self.goals.contains(&end) {
                    paths.push((to, [&edges[..], &[edge]].concat()));
                }
            }
            found.push((end, edges));
        }
        found
    }

    pub fn best_cost(&self, from: Node) -> Option<u128> {
        self.solutions(from).first().map(|best| best.0)
    }

    pub fn starts(&self) -> Vec<Node> {
        self.starts.clone().unwrap_or(vec![0])
    }

    /// The cost, the moves and the start of the canonical solution.
    pub fn canonical(&self) -> Option<(u128, Vec<Edge>, Node)> {
        let best_from = |start| {
            self.solutions(start).into_iter().next().map(|(cost, edges)| (cost, edges, start))
        };
        self.starts()
            .into_iter()
            .filter_map(best_from)
            .min_by_key(|(cost, edges, _)| (*cost, edges.len()))
    }

    pub fn search<'p, P: Puzzle<State = Node>>(
        &self,
        puzzle: &'p P,
        max_cost: Option<Cost>,
    ) -> Search<'p, 'static, P> {
        let search = max_cost.into_iter().fold(Search::new(puzzle), Search::max_cost);
        let search = search.tuned(if self.is_shrunk { &SHRUNK } else { &Tunings::USUAL });
        self.starts.clone().into_iter().fold(search, Search::start_at_any)
    }

    /// Whether `solution` leads from a start to a goal, through the states and at the cost it says.
    pub fn is_real(&self, solution: &Solution<Node, Edge>) -> bool {
        let (edges, nodes) =
            (solution.moves().iter().map(|&edge| self.edges[edge]), solution.states());
        edges
            .clone()
            .map(|edge| (edge.0, edge.1))
            .eq(nodes.windows(2).map(|pair| (pair[0], pair[1])))
            && edges.map(|edge| u128::from(edge.2)).sum::<u128>() == solution.cost().into()
            && self.starts().contains(&nodes[0])
            && self.goals.contains(&nodes[nodes.len() - 1])
    }

    /// Panics unless `report` is true of this graph, and says all that it should.
    pub fn judge(&self, report: &Report<Node, Edge>, max_cost: Option<Cost>, label: &str) {
        let canonical = self.canonical();
        let best = canonical.as_ref();
        let is_within = |cost: u128| cost <= max_cost.unwrap_or(Cost::MAX).into();
        let is_sound =
            report.best().is_none_or(|found| self.is_real(found) && is_within(found.cost().into()))
                && best.is_none_or(|best| u128::from(report.lower_bound()) <= best.0);
        let is_true = is_sound
            && match report.outcome() {
                Outcome::Solved(solution) if label.contains("any optimal") => {
                    best.is_some_and(|best| best.0 == solution.cost().into())
                }
                Outcome::Solved(solution) => {
                    best == Some(&(
                        solution.cost().into(),
                        solution.moves().to_vec(),
                        solution.states()[0],
                    ))
                }
                Outcome::Unsolvable => best.is_none(),
                Outcome::NoneWithinBound => {
                    max_cost.is_some() && best.is_none_or(|best| !is_within(best.0))
                }
                Outcome::Stopped(stopped) => {
                    let may_overflow =
                        max_cost.is_none() && self.edges.iter().any(|edge| edge.2 > 1 << 32);
                    let is_fair = match stopped.reason {
                        StopReason::CostOverflow => {
                            may_overflow && best.is_none_or(|best| !is_within(best.0))
                        }
                        StopReason::Nodes | StopReason::Memory => label.contains("budget"),
                        StopReason::Cancelled => label.contains("cancelled"),
                        _ => false,
                    };
                    is_fair && best.is_none_or(|best| u128::from(stopped.lower_bound) <= best.0)
                }
                _ => false,
            };
        assert!(is_true, "{label}, max_cost {max_cost:?}: {report:?}\nbest: {best:?}\n{self:?}");
    }
}

impl<C: MoveCost> Puzzle for Walk<'_, C> {
    type State = Node;
    type Move = Edge;

    fn start(&self) -> Node {
        0
    }

    fn successors(&self, &node: &Node) -> impl IntoIterator<Item = (Edge, Node)> {
        let fails = self.graph.watcher.as_ref().is_some_and(|watcher| watcher.fails(node));
        if fails { &[][..] } else { &self.moves_from[node] }.iter().copied()
    }

    fn is_goal(&self, node: &Node) -> bool {
        self.graph.goals.contains(node)
    }

    fn cost(&self, _: &Node, &edge: &Edge, _: &Node) -> impl MoveCost {
        (self.price)(self.graph.edges[edge].2)
    }

    fn lower_bound(&self, &node: &Node) -> Option<Cost> {
        self.graph.bounds.get(node).copied().unwrap_or(Some(0))
    }

    fn predecessors(&self, &node: &Node) -> Option<impl IntoIterator<Item = (Edge, Node)>> {
        let lists_them = !matches!(self.graph.slip, Some(Slip::OnlyReversible));
        lists_them.then(|| self.moves_into[node].iter().rev().copied())
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = Node>> {
        let mut goals = self.graph.goals.clone();
        match self.graph.slip {
            Some(Slip::DropsGoal(node)) => goals.retain(|&goal| goal != node),
            Some(Slip::InventsGoal(node)) => goals.push(node),
            _ => {}
        }
        Some(goals)
    }

    fn layering(&self) -> Layering {
        match self.graph.slip {
            Some(Slip::Claims(layering)) => layering,
            Some(Slip::OnlyReversible) => Layering::Reversible,
            _ => Layering::Unknown,
        }
    }

    fn dense_index(&self, &index: &Node) -> Option<DenseIndex> {
        self.graph.is_dense.then_some(DenseIndex { index, count: self.graph.nodes })
    }

    fn representative(&self, &node: &Node) -> Option<Node> {
        self.graph.is_mirrored.then_some(node | 1)
    }

    fn trace(&self, event: Event<Node, Edge>) {
        if let (Some(watcher), Event::Expand { .. }) = (&self.graph.watcher, event) {
            watcher.traced.fetch_add(1, Relaxed);
        }
    }
}

/// Runs `$check` with `$puzzle` as the graph with real costs and, if it can be, with unit costs.
macro_rules! both_ways {
    ($graph:expr, |$puzzle:ident, $costs:ident| $check:expr) => {{
        let ($puzzle, $costs) = (&$graph.weighted(), "weighted");
        $check;
        if let Some(ref $puzzle) = $graph.unit() {
            let $costs = "unit";
            $check;
        }
    }};
}
pub(crate) use both_ways;

/// A puzzle that the parallel strategy can run too.
pub trait Shareable: Puzzle<State: Send + Sync, Move: Send + Sync> + Sync {}
impl<P: Puzzle<State: Send + Sync, Move: Send + Sync> + Sync> Shareable for P {}

/// Every strategy, with its default settings but for more threads than there are likely cores.
pub fn strategies<P: Shareable>() -> Vec<Box<dyn Strategy<P>>> {
    let kinds = StrategyKind::ALL.iter().map(|&kind| Box::new(kind) as Box<dyn Strategy<P>>);
    #[cfg(feature = "parallel")]
    let kinds = kinds.chain([Box::new(fewest::ParallelIdaStar.threads(5)) as _]);
    #[cfg(feature = "parallel")]
    let kinds = kinds.chain([Box::new(fewest::ParallelBfs.threads(3)) as _]);
    kinds.collect()
}

/// Every strategy that searches from the goals.
pub fn backward_strategies<P: Shareable>() -> Vec<Box<dyn Strategy<P>>> {
    vec![
        Box::new(StrategyKind::Bidirectional),
        Box::new(fewest::Perimeter),
        #[cfg(feature = "parallel")]
        Box::new(fewest::ParallelPerimeter.threads(3)),
    ]
}

/// The strategies that have a table, with one of `entries`.
pub fn with_table<P: Shareable>(entries: usize) -> Vec<Box<dyn Strategy<P>>> {
    vec![
        Box::new(Dfs.table_size(entries)),
        Box::new(IdaStar.table_size(entries)),
        #[cfg(feature = "parallel")]
        Box::new(fewest::ParallelIdaStar.threads(1 + entries % 3).table_size(entries)),
    ]
}

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(0x00fe_3e57);
    // `PROPTEST_CASES` asks for a longer run.
    let asked = std::env::var("PROPTEST_CASES").ok().and_then(|count| count.parse().ok());
    let cases = cases.max(asked.unwrap_or(0));
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Small graphs with cycles, self-loops, parallel and free moves, huge costs, any number of goals,
/// symmetry, and lower bounds that are admissible but seldom consistent.
pub fn graphs() -> impl Generator<Value = Graph> {
    const HUGE: Cost = Cost::MAX;
    let palettes: &[&[Cost]] = &[
        &[1],
        &[1],
        &[0, 1],
        &[0, 1, 2, 3],
        &[0],
        &[1, 5, 700, 1500],
        &[0, 1, HUGE / 2, HUGE - 1, HUGE],
    ];
    (1..=8_usize, select(palettes)).prop_flat_map(|(nodes, palette)| {
        let edges = prop::collection::vec(
            (0..nodes, 0..nodes, select(palette), any::<bool>()),
            0..=2 * nodes + 3,
        );
        let goals = prop::collection::vec(prop_oneof![1 => 0..nodes, 3 => nodes / 2..nodes], 0..=2);
        let shares = prop::collection::vec(0..=4_u8, 2 * nodes);
        (edges, goals, shares, any::<[bool; 2]>(), prop::bool::weighted(0.25)).prop_map(
            move |(edges, goals, shares, [is_dense, is_shrunk], is_mirrored)| {
                let mut graph = Graph { nodes, goals, is_dense, is_shrunk, ..Graph::default() };
                graph.edges = edges.iter().map(|&(from, to, cost, _)| (from, to, cost)).collect();
                if is_mirrored && nodes <= 5 {
                    graph = mirrored(&graph, edges.iter().map(|edge| edge.3));
                }
                graph.bounds =
                    (0..graph.nodes).map(|node| bound(&graph, node, shares[node])).collect();
                graph
            },
        )
    })
}

/// Two copies of each node, with some edges crossing over. The second copy tries its moves in
/// the opposite order, so that mirror images break ties differently.
fn mirrored(half: &Graph, crossings: impl Iterator<Item = bool>) -> Graph {
    let copy = |(&(from, to, cost), crosses)| (2 * from, 2 * to + usize::from(crosses), cost);
    let mut edges: Vec<_> = half.edges.iter().zip(crossings).map(copy).collect();
    edges.extend(edges.clone().into_iter().rev().map(|(from, to, cost)| (from ^ 1, to ^ 1, cost)));
    let goals = half.goals.iter().flat_map(|goal| [2 * goal, 2 * goal + 1]).collect();
    Graph { nodes: 2 * half.nodes, edges, goals, is_mirrored: true, ..half.clone() }
}

/// `share` thirds of the true cost, or all of it.
fn bound(graph: &Graph, node: Node, share: u8) -> Option<Cost> {
    match graph.best_cost(node) {
        Some(cost) => Some((cost * u128::from(share.min(3)) / 3).try_into().unwrap_or(Cost::MAX)),
        None => (share < 4).then_some(share.into()),
    }
}

/// Too large for brute force. It has unit costs if `dearest` is low.
pub fn long_thin_graph(seed: u64, dearest: Cost) -> Graph {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut graph = Graph {
        nodes: 120,
        goals: vec![119, 115],
        is_shrunk: seed.is_multiple_of(2),
        ..Graph::default()
    };
    for from in (0..120_usize).flat_map(|node| [node; 3]) {
        let cost = if dearest < 15 { 1 } else { random.u64(..dearest) };
        graph.edges.push((from, random.usize(from.saturating_sub(2)..120.min(from + 6)), cost));
    }
    graph
}

/// Mostly a tree, some of whose paths meet, with up to three moves that lead back.
pub fn tangled_graph(seed: u64) -> Graph {
    let mut random = fastrand::Rng::with_seed(seed);
    let nodes = random.usize(12..48);
    let mut pairs =
        Vec::from_iter((1..nodes).map(|to| (random.usize(to.saturating_sub(6)..to), to)));
    for count in 0..random.usize(..14) + random.usize(..4) {
        let (a, b) = (random.usize(..nodes), random.usize(..nodes));
        pairs.push(if count < seed as usize % 4 {
            (a.max(b), a.min(b))
        } else {
            (a.min(b), a.max(b))
        });
    }
    random.shuffle(&mut pairs);
    Graph {
        nodes,
        edges: pairs.into_iter().map(|(from, to)| (from, to, random.u64(..3))).collect(),
        goals: (0..random.usize(1..6)).map(|_| random.usize(nodes / 2..nodes)).collect(),
        is_shrunk: random.u8(..4) > 0,
        ..Graph::default()
    }
}

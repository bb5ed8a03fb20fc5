//! The census in bits, against a plain breadth-first search.

use std::collections::HashSet;

use fewest::analysis::{Census, FaultKind};
use fewest::patterns::Ranking;
use fewest::{Budget, Cause, DenseIndex, Layering, Puzzle, Search, StopReason, sync};

use crate::graph::SHRUNK;

/// Each node's successors. Its index is `spread` times its number, and the gaps are no states.
struct Net {
    moves: Vec<Vec<usize>>,
    spread: usize,
    layering: Layering,
}

impl Puzzle for Net {
    type State = usize;
    type Move = ();

    fn start(&self) -> usize {
        0
    }
    fn successors(&self, &node: &usize) -> impl IntoIterator<Item = ((), usize)> {
        self.moves[node].iter().map(|&next| ((), next))
    }
    fn is_goal(&self, _: &usize) -> bool {
        false
    }
    fn dense_index(&self, node: &usize) -> Option<DenseIndex> {
        Some(DenseIndex { index: node * self.spread, count: self.moves.len() * self.spread })
    }
    fn unrank(&self, index: usize) -> Option<usize> {
        index.is_multiple_of(self.spread).then_some(index / self.spread)
    }
    fn layering(&self) -> Layering {
        self.layering
    }
}

impl Net {
    fn random(random: &mut fastrand::Rng, nodes: usize, layering: Layering) -> Self {
        let mut moves = vec![Vec::new(); nodes];
        for _ in 0..nodes * random.usize(1..5) {
            let (from, to) = (random.usize(..nodes), random.usize(..nodes));
            moves[from].push(to);
            if layering == Layering::Reversible {
                moves[to].push(from);
            }
        }
        Self { moves, spread: 1, layering }
    }

    fn layers(&self, starts: &[usize]) -> Vec<u64> {
        let (mut seen, mut layers) = (HashSet::new(), Vec::new());
        let mut layer = Vec::from_iter(starts.iter().copied().filter(|&start| seen.insert(start)));
        while !layer.is_empty() {
            layers.push(layer.len() as u64);
            let reached = layer.iter().flat_map(|&node| &self.moves[node]).copied();
            layer = reached.filter(|&node| seen.insert(node)).collect();
        }
        layers
    }
}

fn on_any_threads<P: Puzzle<State: Send + Sync> + Sync>(search: &Search<P>) -> Vec<Census> {
    vec![
        search.census(),
        #[cfg(feature = "parallel")]
        search.parallel_census(3),
    ]
}

#[test]
fn it_has_the_layers_of_a_breadth_first_search_under_any_budget() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..200 {
        let nodes = if round % 20 < 2 { 60_000 } else { random.usize(1..300) };
        let layering = [Layering::Reversible, Layering::Unknown][round % 2];
        let net = Net { spread: 1 + round % 3 / 2, ..Net::random(&mut random, nodes, layering) };
        let starts = Vec::from_iter((0..random.usize(1..4)).map(|_| random.usize(..nodes)));
        let expected = net.layers(&starts);
        let search = || Search::new(&net).start_at_any(starts.clone()).tuned(&SHRUNK);
        for census in
            on_any_threads(&search()).into_iter().chain([search().without_audits().census()])
        {
            assert_eq!((census.layers(), census.is_complete()), (&expected[..], true), "{round}");
        }
        let (work, bytes, depth) = (random.u64(..nodes as u64), random.usize(..nodes), round % 7);
        for census in on_any_threads(&search().max_cost(depth as u64)) {
            assert_eq!(census.layers(), &expected[..expected.len().min(depth + 1)]);
        }
        for budget in [Budget::new().nodes(work), Budget::new().memory(bytes).nodes(work)] {
            for census in on_any_threads(&search().budget(budget)) {
                assert!(expected.starts_with(census.layers()) && census.stats().expanded <= work);
                assert!(!census.is_complete() || census.layers() == expected, "{round}");
            }
        }
    }
}

#[test]
fn an_unused_index_whose_moves_lead_only_out_is_not_counted() {
    let mut net = Net::random(&mut fastrand::Rng::with_seed(2), 1000, Layering::Reversible);
    net.moves.extend((0..20).map(|wall| vec![wall, wall + 20]));
    net.moves[0].extend(1..1000);
    net.moves[1..1000].iter_mut().for_each(|moves| moves.push(0));
    assert_eq!(Search::new(&net).census().layers(), [1, 999]);
}

#[test]
fn a_false_claim_stops_it_with_its_cause() {
    let caught = |census: Census| (census.stopped(), census.cause(), census.layers().len());
    let faulty = |cause| (Some(StopReason::FaultyPuzzle), Some(cause), 1);
    let one_way = vec![vec![1, 2], vec![0, 3], vec![0], vec![]];
    let net = Net { moves: one_way, spread: 1, layering: Layering::Reversible };
    assert_eq!(caught(Search::new(&net).census()), faulty(Cause::FalseLayering));

    let line = || sync::unweighted(0_usize, |&n| (n < 50).then_some(n + 1), |_| false);
    let shared = line().ranked(51, |&n| n.min(40), |&index| index);
    assert_eq!(caught(Search::new(&shared).census()), faulty(Cause::SharedIndex));
    let mistaken = line().ranked(51, |&n| n, |&index| if index == 7 { 8 } else { index });
    assert_eq!(caught(Search::new(&mistaken).census()), faulty(Cause::FalseStateAt));
    assert_eq!(fewest::check(&mistaken).faults()[0].kind, FaultKind::FalseUnrank);
    let short = line().ranked(30, |&n| n, |&index| index);
    assert_eq!(Search::new(&short).census().cause(), Some(Cause::IndexOutOfRange));
    assert_eq!(mistaken.indexed(51, |&n| 50 - n).unrank(3), None);
}

/// The layers are a row of sequence A092113 of the OEIS.
#[test]
fn nine_pancakes_take_a_few_bits_a_stack() {
    let ranking = Ranking::new(9, 9).unwrap();
    let flips = |&stack: &[u8; 9]| {
        (2..=9).map(move |count| {
            let mut flipped = stack;
            flipped[..count].reverse();
            flipped
        })
    };
    let pancakes = sync::unweighted([0, 1, 2, 3, 4, 5, 6, 7, 8], flips, |_| false);
    let pancakes = pancakes.ranked(
        ranking.count(),
        |stack| ranking.rank(stack),
        |&at| ranking.unrank(at).unwrap(),
    );
    let published = [1, 8, 56, 391, 2278, 10_666, 38_015, 93_585, 132_697, 79_379, 5804];
    for census in on_any_threads(&Search::new(&pancakes)) {
        assert_eq!(census.layers(), published);
        assert!(census.stats().peak_memory < 362_880 * 5 / 8, "{:?}", census.stats());
    }
}

#[test]
fn with_symmetry_it_counts_classes() {
    let steps = |&n: &i32| [n - 1, n + 1].into_iter().filter(|next| next.abs() <= 40);
    let line = sync::unweighted(0, steps, |_| false).symmetric(|n| n.abs());
    let line = line.ranked(81, |&n| (n + 40) as usize, |&index| index as i32 - 40);
    assert_eq!(Search::new(&line).census().layers(), [1; 41]);
}

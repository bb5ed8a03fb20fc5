//! A* as a game's programmer would write it: no budget, no options, and 32-bit costs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;

use fxhash::FxHashMap;

/// The least cost yet of each state.
pub trait Costs<S> {
    fn forget_all(&mut self);
    /// `u32::MAX` for a new state.
    fn of(&mut self, state: S) -> &mut u32;
}

impl<S: Eq + Hash> Costs<S> for FxHashMap<S, u32> {
    fn forget_all(&mut self) {
        self.reserve(100);
    }

    #[inline(always)]
    fn of(&mut self, state: S) -> &mut u32 {
        self.entry(state).or_insert(u32::MAX)
    }
}

/// A cost for each index, beside the number of the query that wrote it.
pub struct Stamped<F> {
    cells: Vec<(u32, u32)>,
    query: u32,
    index: F,
}

impl<F> Stamped<F> {
    pub fn new(count: usize, index: F) -> Self {
        Self { cells: vec![(0, 0); count], query: 0, index }
    }
}

impl<S, F: Fn(&S) -> usize> Costs<S> for Stamped<F> {
    fn forget_all(&mut self) {
        self.query += 1;
    }

    #[inline(always)]
    fn of(&mut self, state: S) -> &mut u32 {
        let (cost, query) = &mut self.cells[(self.index)(&state)];
        if std::mem::replace(query, self.query) != self.query {
            *cost = u32::MAX;
        }
        cost
    }
}

/// The last state of a path, what it costs, and the place of the path that it extends.
struct Node<S> {
    state: S,
    cost: u32,
    parent: u32,
}

pub struct PlainAStar<S, C> {
    costs: C,
    nodes: Vec<Node<S>>,
    /// An estimate, a bound and a node's place, from the high bits down.
    open: BinaryHeap<Reverse<u128>>,
}

impl<S: Copy + Eq, C: Costs<S>> PlainAStar<S, C> {
    pub fn new(costs: C) -> Self {
        Self { costs, nodes: Vec::with_capacity(64), open: BinaryHeap::with_capacity(64) }
    }

    pub fn find<I: Iterator<Item = (S, u32)>>(
        &mut self,
        [from, to]: [S; 2],
        steps: impl Fn(S) -> I,
        bound: impl Fn(S) -> u32,
    ) -> Option<(Vec<S>, u32)> {
        self.costs.forget_all();
        self.nodes.clear();
        self.open.clear();
        *self.costs.of(from) = 0;
        self.nodes.push(Node { state: from, cost: 0, parent: u32::MAX });
        self.open.push(Reverse(0));
        while let Some(Reverse(entry)) = self.open.pop() {
            let parent = entry as u32;
            let Node { state, cost: so_far, .. } = self.nodes[parent as usize];
            if state == to {
                return Some((self.path_to(parent), so_far));
            } else if so_far > *self.costs.of(state) {
                continue;
            }
            for (state, price) in steps(state) {
                let (cost, least) = (so_far + price, self.costs.of(state));
                if cost < *least {
                    *least = cost;
                    let (left, place) = (u128::from(bound(state)), self.nodes.len() as u128);
                    self.open.push(Reverse((u128::from(cost) + left) << 64 | left << 32 | place));
                    self.nodes.push(Node { state, cost, parent });
                }
            }
        }
        None
    }

    fn path_to(&self, mut place: u32) -> Vec<S> {
        let mut path = Vec::new();
        while let Some(node) = self.nodes.get(place as usize) {
            path.push(node.state);
            place = node.parent;
        }
        path.reverse();
        path
    }
}

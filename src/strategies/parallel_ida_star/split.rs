//! Cuts a pass into subtrees.

use std::{iter, mem};

use crate::cost::{Cost, Distance};
use crate::engine::cutoffs::Cutoffs;
use crate::engine::depth_first::{Pass, Root};
use crate::engine::transpositions::Transpositions;
use crate::monitor::Monitor;
use crate::puzzle::Puzzle;
use crate::report::StopReason;
use crate::solution::Solution;
use crate::storage::{Arrival, metered};

/// A space that has not branched out by this depth is left as it is.
const MAX_DEPTH: usize = 64;

/// The top of the search tree. Its leaves, in depth-first order, are the roots of the subtrees.
pub(super) struct Prefixes<P: Puzzle> {
    nodes: Vec<Node<P>>,
    leaves: Vec<usize>,
    heap_bytes: usize,
    pub cutoffs: Cutoffs,
}

struct Node<P: Puzzle> {
    state: P::State,
    distance: Distance,
    /// The parent node and the move from it.
    origin: Option<(usize, P::Move)>,
}

impl<P: Puzzle> Prefixes<P> {
    /// Grows the tree a level at a time, until it has about `wanted` leaves.
    pub fn new(
        puzzle: &P,
        start: &P::State,
        pass: Pass,
        wanted: usize,
        table: &mut Transpositions<P>,
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let (nodes, leaves) = (Vec::new(), Vec::new());
        let mut tree = Self { nodes, leaves, heap_bytes: 0, cutoffs: Cutoffs::default() };
        let root = Node { state: start.clone(), distance: Distance::ZERO, origin: None };
        tree.add_leaf(puzzle, root, monitor)?;
        for _ in 0..MAX_DEPTH {
            if tree.leaves.len() >= wanted {
                break;
            }
            let level = mem::take(&mut tree.leaves);
            for &leaf in &level {
                // A goal stays a leaf, and so keeps its place in the order.
                if tree.leaves.len() >= 4 * wanted || puzzle.is_goal(&tree.nodes[leaf].state) {
                    metered::push(&mut tree.leaves, leaf, monitor)?;
                } else {
                    tree.expand(puzzle, leaf, pass, table, monitor)?;
                }
            }
            metered::free(level, monitor);
        }
        Ok(tree)
    }

    fn expand(
        &mut self,
        puzzle: &P,
        parent: usize,
        pass: Pass,
        table: &mut Transpositions<P>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let (from, distance) = (self.nodes[parent].state.clone(), self.nodes[parent].distance);
        // Equal arrivals have equally many moves, so within a level they come in depth-first order.
        if !table.is_news(&from, Arrival { distance, pass: pass.number }, Cost::MAX, monitor)? {
            return Ok(());
        }
        monitor.expand()?;
        for (mv, state) in puzzle.successors(&from) {
            if self.lineage(parent).nth(1).is_some_and(|before| before.state == state) {
                continue;
            }
            monitor.generate();
            let further = distance.step(puzzle.cost(&from, &mv, &state));
            if let Some(reach) = self.cutoffs.admit(puzzle, &state, further, pass.limit) {
                let node = Node { state, distance: reach.distance, origin: Some((parent, mv)) };
                self.add_leaf(puzzle, node, monitor)?;
            }
        }
        Ok(())
    }

    fn add_leaf(
        &mut self,
        puzzle: &P,
        node: Node<P>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let heap_bytes = puzzle.heap_bytes(&node.state);
        monitor.reserve(heap_bytes)?;
        self.heap_bytes += heap_bytes;
        metered::push(&mut self.leaves, self.nodes.len(), monitor)?;
        metered::push(&mut self.nodes, node, monitor)
    }

    /// A node, then its ancestors.
    fn lineage(&self, node: usize) -> impl Iterator<Item = &Node<P>> {
        iter::successors(self.nodes.get(node), |node| self.nodes.get(node.origin.as_ref()?.0))
    }

    pub fn root(&self, subtree: usize) -> Option<Root<'_, P::State>> {
        let mut lineage = self.lineage(*self.leaves.get(subtree)?);
        let leaf = lineage.next()?;
        let parent = lineage.next().map(|parent| &parent.state);
        Some(Root { state: &leaf.state, parent, distance: leaf.distance })
    }

    /// The whole solution, given the `rest` of it from the root of `subtree`.
    pub fn join(
        &self,
        subtree: usize,
        rest: &Solution<P::State, P::Move>,
    ) -> Solution<P::State, P::Move> {
        let mut prefix: Vec<_> = self.lineage(self.leaves[subtree]).collect();
        prefix.reverse();
        let moves = prefix.iter().filter_map(|node| Some(&node.origin.as_ref()?.1));
        let states = prefix.iter().map(|node| &node.state);
        Solution::new(
            moves.chain(rest.moves()).cloned().collect(),
            states.chain(&rest.states()[1..]).cloned().collect(),
            rest.cost(),
        )
    }

    pub fn free(self, monitor: &mut Monitor) {
        monitor.release(self.heap_bytes);
        metered::free(self.nodes, monitor);
        metered::free(self.leaves, monitor);
    }
}

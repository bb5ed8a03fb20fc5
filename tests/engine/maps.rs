//! Grids and lines, as graphs.

use crate::graph::{Graph, Node};

pub type Cell = (usize, usize);

/// A square map of `side` cells, numbered row by row.
#[derive(Clone, Copy)]
pub struct Map(pub usize);

impl Map {
    pub fn node(self, (x, y): Cell) -> Node {
        y * self.0 + x
    }

    /// The four steps around each cell that `is_open`.
    pub fn graph(self, start: Cell, goal: Cell, is_open: &dyn Fn(Cell) -> bool) -> Graph {
        let mut edges = Vec::new();
        for from @ (x, y) in (0..self.0 * self.0).map(|node| (node % self.0, node / self.0)) {
            for to in [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))] {
                if to.0.max(to.1) < self.0 && is_open(from) && is_open(to) {
                    edges.push((self.node(from), self.node(to), 1));
                }
            }
        }
        let (starts, goals) = (Some(vec![self.node(start)]), vec![self.node(goal)]);
        Graph { nodes: self.0 * self.0, edges, starts, goals, ..Graph::default() }
    }
}

/// Steps of one, either way, along so many `nodes`.
pub fn line(nodes: usize, start: Node, goals: &[Node]) -> Graph {
    let edges = (1..nodes).flat_map(|node| [(node - 1, node, 1), (node, node - 1, 1)]).collect();
    Graph { nodes, edges, starts: Some(vec![start]), goals: goals.into(), ..Graph::default() }
}

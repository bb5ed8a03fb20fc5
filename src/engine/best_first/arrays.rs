//! The memory of one search, kept for the next.

use std::hash::Hash;

use super::graph::{Kept, SearchGraph};
use super::{BestFirst, Order};
use crate::model::Over;
use crate::run::Monitor;
use crate::storage::{OpenList, StateIds};

/// A dense array is worth making for many searches, unless it takes more than this.
const MOST_DENSE_BYTES: usize = 1 << 30;

/// Empty arrays. The moves are not among them, so that each search may have its own type of those.
pub(crate) struct Arrays<S> {
    states: StateIds<S>,
    graph: SearchGraph,
    open: OpenList,
}

impl<S> Default for Arrays<S> {
    #[inline]
    fn default() -> Self {
        let graph = SearchGraph::new(Kept::FirstParent);
        Self { states: StateIds::default(), graph, open: OpenList::default() }
    }
}

impl<S: Clone + Eq + Hash, M: Clone, O: Order> BestFirst<S, M, O> {
    /// Takes `arrays` for a search that has not begun, and will keep only first parents.
    #[inline(always)]
    pub fn take_over(
        &mut self,
        arrays: &mut Arrays<S>,
        puzzle: &impl Over<S, M>,
        sample: Option<&S>,
        monitor: &mut Monitor,
    ) {
        self.swap(arrays);
        let count = sample.and_then(|sample| puzzle.dense_index(sample)).map_or(0, |it| it.count);
        self.states.index_densely(MOST_DENSE_BYTES, count, monitor);
    }

    /// Ends the search, and gives back what it has [taken over](Self::take_over).
    #[inline(always)]
    pub fn give_back(&mut self, arrays: &mut Arrays<S>, monitor: &Monitor) {
        self.states.clear();
        if monitor.has_memory_limit() {
            // Arrays that have grown already would let the next search get further in its budget.
            self.states.shrink();
            std::mem::swap(&mut self.states, &mut arrays.states);
        } else {
            self.frontier.graph.clear();
            self.frontier.open.clear();
            self.swap(arrays);
        }
    }

    #[inline(always)]
    fn swap(&mut self, Arrays { states, graph, open }: &mut Arrays<S>) {
        std::mem::swap(&mut self.states, states);
        std::mem::swap(&mut self.frontier.graph, graph);
        std::mem::swap(&mut self.frontier.open, open);
    }
}

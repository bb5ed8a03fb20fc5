//! Makes a tree of the trace of a search.

mod drawing;

use std::collections::VecDeque;
use std::fmt;

use fxhash::FxHashMap;

use super::dot::MARKED;
use crate::model::{Cost, Cut, Distance, Event, Puzzle, Solution};

/// Far more than anyone can read, and about what Graphviz can lay out.
const MOST_NODES: usize = 10_000;

/// The steps of one small search, to be drawn as a tree. It keeps the first 10,000 nodes.
///
/// The [`textbook`](crate::textbook) strategies tell of every step. The tuned ones tell only of
/// their expansions, so each is hung under the first expanded state with a move that explains it.
/// Those of a search backwards from the goals stand alone.
///
/// ```
/// use fewest::analysis::SearchTree;
/// use fewest::{Bfs, Search, Traced};
///
/// let puzzle = fewest::from_fn(1, |&n| [("+1", n + 1), ("x3", n * 3)], |&n| n == 7);
/// let mut tree = SearchTree::new(&puzzle);
/// let _ = Search::new(&Traced::new(&puzzle, |event| tree.record(&event))).run(Bfs);
/// let dot = tree.to_dot(ToString::to_string, ToString::to_string);
/// assert!(dot.contains(r"#4\n6"), "6 is the fourth to be expanded");
/// ```
pub struct SearchTree<P: Puzzle> {
    puzzle: P,
    nodes: Vec<TreeNode<P::State, P::Move>>,
    /// The nodes that may yet be expanded.
    waiting: FxHashMap<NodeKey<P>, usize>,
    /// The node that was expanded last at each depth, which is the one that generates the next.
    parents: FxHashMap<u32, usize>,
    /// For a strategy that tells of no moves: those from the first `listed` nodes that are unused.
    untold: FxHashMap<NodeKey<P>, VecDeque<Edge<P::Move>>>,
    listed: usize,
    expansions: usize,
    thresholds: Vec<Cost>,
    /// Whether each pass carries on from the one before, and so needs no tree of its own.
    is_layered: bool,
    /// Where the best solution ends.
    best: Option<usize>,
    is_cut_short: bool,
}

type NodeKey<P> = (<P as Puzzle>::State, Distance);
/// A parent, and the move from it.
type Edge<M> = (usize, M);

struct TreeNode<S, M> {
    state: S,
    parent: Option<Edge<M>>,
    distance: Option<Distance>,
    bound: Option<Cost>,
    /// How many passes had begun.
    pass: usize,
    /// Its place among the expansions, from 1.
    number: Option<usize>,
    cut: Option<Cut>,
    is_goal: bool,
}

impl<P: Puzzle> SearchTree<P> {
    /// A tree of no steps, for a search of `puzzle`, which may be a reference.
    pub fn new(puzzle: P) -> Self {
        let (nodes, waiting, parents, untold, listed) = Default::default();
        let (expansions, thresholds, is_layered, best, is_cut_short) = Default::default();
        Self {
            puzzle,
            nodes,
            waiting,
            parents,
            untold,
            listed,
            expansions,
            thresholds,
            is_layered,
            best,
            is_cut_short,
        }
    }

    /// Adds the next step that a [`Traced`](crate::Traced) puzzle shows.
    pub fn record(&mut self, event: &Event<P::State, P::Move>) {
        self.is_cut_short |= self.nodes.len() >= MOST_NODES;
        match *event {
            _ if self.is_cut_short => {}
            Event::Announce => {}
            Event::Pass { threshold } => self.thresholds.push(threshold),
            Event::Expand { state, distance, bound } => self.expand(state, distance, bound),
            Event::Generate { mv, state, distance, bound, .. } => {
                let parent = self.parents.get(&distance.moves.wrapping_sub(1));
                self.add(state, parent.map(|&parent| (parent, mv.clone())), Some(distance), bound);
            }
            Event::CutOff { state, why } => {
                let at = self.fresh().filter(|&last| self.nodes[last].state == *state);
                let at = at.unwrap_or_else(|| self.add(state, None, None, None));
                self.nodes[at].cut = Some(why);
            }
            Event::Solution(solution) => self.mark(solution),
        }
    }

    /// The last node, if nothing has become of it yet.
    fn fresh(&self) -> Option<usize> {
        let last = self.nodes.last()?;
        (last.cut.is_none() && last.number.is_none()).then(|| self.nodes.len() - 1)
    }

    /// The last node waits only once it is clear that it is not cut off.
    fn enqueue_fresh(&mut self) {
        if let Some(at) = self.fresh() {
            let TreeNode { state, distance, .. } = &self.nodes[at];
            self.waiting.extend(distance.map(|distance| ((state.clone(), distance), at)));
        }
    }

    fn add(
        &mut self,
        state: &P::State,
        parent: Option<Edge<P::Move>>,
        distance: Option<Distance>,
        bound: Option<Cost>,
    ) -> usize {
        self.enqueue_fresh();
        let (state, pass, number, cut) = (state.clone(), self.thresholds.len(), None, None);
        self.nodes.push(TreeNode {
            state,
            parent,
            distance,
            bound,
            pass,
            number,
            cut,
            is_goal: false,
        });
        self.nodes.len() - 1
    }

    fn expand(&mut self, state: &P::State, distance: Option<Distance>, bound: Option<Cost>) {
        self.enqueue_fresh();
        let at = distance.and_then(|distance| self.waiting.remove(&(state.clone(), distance)));
        let at = at.unwrap_or_else(|| {
            let parent = distance.and_then(|distance| self.explain(state, distance));
            self.add(state, parent, distance, bound)
        });
        self.expansions += 1;
        self.nodes[at].number = Some(self.expansions);
        let parent = self.nodes[at].parent.as_ref().map(|&(parent, _)| &self.nodes[parent]);
        self.is_layered |= parent.is_some_and(|parent| parent.pass != self.thresholds.len());
        self.parents.extend(distance.map(|distance| (distance.moves, at)));
    }

    /// The first move that leads to `state` at `distance`, and has not been drawn.
    fn explain(&mut self, state: &P::State, distance: Distance) -> Option<Edge<P::Move>> {
        if distance == Distance::ZERO {
            if self.nodes.last()?.pass != self.thresholds.len() {
                (self.untold, self.listed) = (FxHashMap::default(), self.nodes.len());
            }
            return None;
        }
        for (at, TreeNode { state: from, distance, .. }) in
            self.nodes.iter().enumerate().skip(self.listed)
        {
            for (mv, to) in self.puzzle.successors(from).into_iter().take(MOST_NODES) {
                let cost = self.puzzle.cost(from, &mv, &to);
                if let Some(further) = distance.and_then(|so_far| so_far.step(cost).ok()?) {
                    self.untold.entry((to, further)).or_default().push_back((at, mv));
                }
            }
        }
        self.listed = self.nodes.len();
        self.untold.get_mut(&(state.clone(), distance))?.pop_front()
    }

    /// `end` and its ancestors.
    fn path_back(&self, end: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(end, |&at| Some(self.nodes[at].parent.as_ref()?.0))
    }

    /// The last node that the path through `states` leads to.
    fn end_of(&self, states: &[P::State]) -> Option<usize> {
        (0..self.nodes.len()).rfind(|&end| {
            let path = self.path_back(Some(end)).map(|at| &self.nodes[at].state);
            self.nodes[end].cut.is_none() && path.eq(states.iter().rev())
        })
    }

    fn mark(&mut self, solution: &Solution<P::State, P::Move>) {
        self.best = self.end_of(solution.states()).or_else(|| {
            let (goal, before) = solution.states().split_last()?;
            let parent = self.end_of(before).zip(solution.moves().last().cloned());
            let is_drawn = parent.is_some() || before.is_empty();
            is_drawn.then(|| self.add(goal, parent, Some(solution.distance()), None))
        });
        self.best.inspect(|&end| self.nodes[end].is_goal = true);
    }

    /// The tree in Graphviz's DOT language, with a box for each depth-first pass.
    ///
    /// Expanded states are numbered in order. Each shows its cost so far, `g`, and any lower bound,
    /// `h`. A path that was cut off is grey and says why, and the best solution is bold. Labels may
    /// hold any text.
    pub fn to_dot(
        &self,
        state_label: impl Fn(&P::State) -> String,
        move_label: impl Fn(&P::Move) -> String,
    ) -> String {
        let mut marks = vec![""; self.nodes.len()];
        self.path_back(self.best).for_each(|at| marks[at] = MARKED);
        let labelled = self.nodes.iter().map(|node| TreeNode {
            state: state_label(&node.state),
            parent: node.parent.as_ref().map(|(parent, mv)| (*parent, move_label(mv))),
            distance: node.distance,
            bound: node.bound,
            pass: node.pass,
            number: node.number,
            cut: node.cut,
            is_goal: node.is_goal,
        });
        let thresholds = (!self.is_layered).then_some(&self.thresholds[..]);
        drawing::to_dot(&Vec::from_iter(labelled), &marks, thresholds, self.is_cut_short)
    }
}

impl<P: Puzzle> fmt::Debug for SearchTree<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SearchTree").field("nodes", &self.nodes.len()).finish_non_exhaustive()
    }
}

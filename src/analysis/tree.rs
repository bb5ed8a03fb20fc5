//! Drawing the trace of a search.

use std::fmt::{self, Write};
use std::hash::Hash;

use fxhash::FxHashMap;

use super::dot::{MARKED, Quoted};
use crate::model::{Cost, Cut, Distance, Event, Solution};

/// Far more than anyone can read, and about what Graphviz can lay out.
const MOST_NODES: usize = 10_000;
const HEADER: &str = "digraph search {
  ordering=out; nodesep=0.15; ranksep=0.25; fontname=sans;
  node [shape=box, style=rounded, fontname=monospace, fontsize=11, height=0.3, width=0.4];
  edge [fontname=monospace, fontsize=11, arrowsize=0.6];
";

/// The steps of one small search, to be drawn as a tree. It keeps the first 10,000 nodes.
///
/// The [`textbook`](crate::textbook) strategies tell of every step. Of one that tells only of its
/// expansions, the picture is a chain of them.
///
/// ```
/// use fewest::analysis::SearchTree;
/// use fewest::{Bfs, Search, Traced};
///
/// let puzzle = fewest::from_fn(1, |&n| [("+1", n + 1), ("x3", n * 3)], |&n| n == 7);
/// let mut tree = SearchTree::new();
/// let _ = Search::new(&Traced::new(&puzzle, |event| tree.record(&event))).run(Bfs);
/// let dot = tree.to_dot(ToString::to_string, ToString::to_string);
/// assert!(dot.contains(r"#4\n6"), "6 is the fourth to be expanded");
/// ```
pub struct SearchTree<S, M> {
    nodes: Vec<Node<S, M>>,
    /// The nodes that may yet be expanded, by their state and distance.
    waiting: FxHashMap<(S, Distance), usize>,
    /// The node that was expanded last at each depth, which is the one that generates the next.
    parents: FxHashMap<u32, usize>,
    expansions: usize,
    thresholds: Vec<Cost>,
    /// Whether each pass carries on from the one before, and so needs no tree of its own.
    is_layered: bool,
    /// Where the best solution ends.
    best: Option<usize>,
    is_cut_short: bool,
}

struct Node<S, M> {
    state: S,
    parent: Option<(usize, M)>,
    distance: Option<Distance>,
    bound: Option<Cost>,
    /// How many passes had begun.
    pass: usize,
    /// Its place among the expansions, from 1.
    number: Option<usize>,
    cut: Option<Cut>,
    is_goal: bool,
}

impl<S: Clone + Eq + Hash, M: Clone> SearchTree<S, M> {
    /// A tree of no steps.
    pub fn new() -> Self {
        let (nodes, waiting, parents, expansions, thresholds, is_layered, best, is_cut_short) =
            Default::default();
        Self { nodes, waiting, parents, expansions, thresholds, is_layered, best, is_cut_short }
    }

    /// Adds the next step that a [`Traced`](crate::Traced) puzzle shows.
    pub fn record(&mut self, event: &Event<S, M>) {
        self.is_cut_short |= self.nodes.len() >= MOST_NODES;
        match *event {
            _ if self.is_cut_short => {}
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
            Event::Solution(solution) => {
                self.best = (0..self.nodes.len()).rfind(|&end| self.spells(end, solution));
                self.best.inspect(|&end| self.nodes[end].is_goal = true);
            }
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
            let Node { state, distance, .. } = &self.nodes[at];
            self.waiting.extend(distance.map(|distance| ((state.clone(), distance), at)));
        }
    }

    fn add(
        &mut self,
        state: &S,
        parent: Option<(usize, M)>,
        distance: Option<Distance>,
        bound: Option<Cost>,
    ) -> usize {
        self.enqueue_fresh();
        let (state, pass, number, cut) = (state.clone(), self.thresholds.len(), None, None);
        self.nodes.push(Node { state, parent, distance, bound, pass, number, cut, is_goal: false });
        self.nodes.len() - 1
    }

    fn expand(&mut self, state: &S, distance: Option<Distance>, bound: Option<Cost>) {
        self.enqueue_fresh();
        let at = distance.and_then(|distance| self.waiting.remove(&(state.clone(), distance)));
        let at = at.unwrap_or_else(|| self.add(state, None, distance, bound));
        self.expansions += 1;
        self.nodes[at].number = Some(self.expansions);
        self.is_layered |= self.nodes[at].pass != self.thresholds.len();
        self.parents.extend(distance.map(|distance| (distance.moves, at)));
    }

    /// `end` and its ancestors.
    fn path_back(&self, end: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(end, |&at| Some(self.nodes[at].parent.as_ref()?.0))
    }

    fn spells(&self, end: usize, solution: &Solution<S, M>) -> bool {
        let Node { distance, cut, .. } = self.nodes[end];
        let states = self.path_back(Some(end)).map(|at| &self.nodes[at].state);
        distance == Some(solution.distance())
            && cut.is_none()
            && states.eq(solution.states().iter().rev())
    }

    /// The tree in Graphviz's DOT language, with a box for each depth-first pass.
    ///
    /// Expanded states are numbered in order. Each shows its cost so far, `g`, and any lower bound,
    /// `h`. A path that was cut off is grey and says why, and the best solution is bold. Labels may
    /// hold any text.
    pub fn to_dot(
        &self,
        state_label: impl Fn(&S) -> String,
        move_label: impl Fn(&M) -> String,
    ) -> String {
        let mut marks = vec![""; self.nodes.len()];
        self.path_back(self.best).for_each(|at| marks[at] = MARKED);
        let (mut dot, mut at) = (String::from(HEADER), 0);
        for pass in self.nodes.chunk_by(|a, b| self.is_layered || a.pass == b.pass) {
            dot += &match pass[0].pass.checked_sub(1).filter(|_| !self.is_layered) {
                None => "  subgraph {\n".into(),
                Some(number) => {
                    let caption = match self.thresholds[number] {
                        Cost::MAX => "no threshold".into(),
                        threshold => format!("threshold {threshold}"),
                    };
                    format!("  subgraph cluster_{number} {{ color=gray; label=\"{caption}\";\n")
                }
            };
            for (place, node) in pass.iter().enumerate() {
                let (label, mark) = (node.label(&state_label(&node.state)), marks[at]);
                dot += &format!("    {at} [label={}{}{mark}];\n", Quoted(&label), node.style());
                if let Some((parent, mv)) = &node.parent {
                    let label = format!(" {}", move_label(mv));
                    dot += &format!("    {parent} -> {at} [label={}{mark}];\n", Quoted(&label));
                } else if place > 0 && node.distance != Some(Distance::ZERO) && node.cut.is_none() {
                    dot += &format!("    {} -> {at} [style=dotted];\n", at - 1);
                }
                at += 1;
            }
            dot += "  }\n";
        }
        if self.is_cut_short {
            dot += &format!("  label=\"cut short after {MOST_NODES} nodes\";\n");
        }
        dot + "}\n"
    }
}

impl<S, M> Node<S, M> {
    fn label(&self, state: &str) -> String {
        let mut label =
            self.number.map(|number| format!("#{number}\n")).unwrap_or_default() + state;
        if let Some(Distance { cost, .. }) = self.distance {
            let bound = self.bound.map(|bound| format!(" h={bound}")).unwrap_or_default();
            let _ = write!(label, "\ng={cost}{bound}");
        }
        label += match self.cut {
            None => "",
            Some(Cut::OverLimit) => "\nover limit",
            Some(Cut::DeadEnd) => "\ndead end",
            Some(Cut::Duplicate) => "\nduplicate",
            Some(Cut::Cycle) => "\ncycle",
        };
        label
    }

    fn style(&self) -> &'static str {
        match self.cut {
            Some(_) => ", color=gray, fontcolor=gray40, style=\"rounded,dashed\"",
            None if self.is_goal => ", peripheries=2",
            None => "",
        }
    }
}

impl<S: Clone + Eq + Hash, M: Clone> Default for SearchTree<S, M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S, M> fmt::Debug for SearchTree<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SearchTree").field("nodes", &self.nodes.len()).finish_non_exhaustive()
    }
}

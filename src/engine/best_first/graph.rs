//! What a best-first search knows of each state, and of the moves between states.

use crate::model::{Cost, Distance, Puzzle, StopReason, has_unit_costs};
use crate::run::Monitor;
use crate::storage::{Id, OpenList, metered, prefetch};

/// Ids and places in the list of edges leave this bit free for a mark.
const MARK: u32 = 1 << 31;
/// A node's status shares a word with its moves.
const STATUS_SHIFT: u32 = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NodeStatus {
    Open,
    /// Open again, since a better path was found after it had been closed.
    Reopened,
    Closed,
    /// Once the search is over: known to lie on an optimal solution, or passed by the walk.
    Marked,
}

impl NodeStatus {
    #[inline(always)]
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open | Self::Reopened)
    }
}

/// Which moves of the best paths to each state are kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kept {
    FirstParent,
    AllParents,
    /// The first parent, and the children in move order. Only with unit costs.
    Children,
}

#[derive(Clone, Copy)]
struct NodeRecord {
    moves_and_status: u32,
    /// The first parent or, if marked, the place of the state's newest edge.
    link: u32,
}

impl NodeRecord {
    /// An open state, if its numbers leave room for the mark and the status.
    #[inline(always)]
    fn new(
        id: Id,
        parent: Option<Id>,
        Distance { moves, .. }: Distance,
    ) -> Result<Self, StopReason> {
        let fits = id < MARK && moves >> STATUS_SHIFT == 0;
        let node = Self { moves_and_status: moves, link: parent.unwrap_or(id) };
        if fits { Ok(node) } else { Err(StopReason::Memory) }
    }
}

/// The best distance to each stored state, by id, and the moves that achieve it.
pub(crate) struct SearchGraph {
    nodes: Vec<NodeRecord>,
    /// Empty with unit costs.
    costs: Vec<Cost>,
    pub kept: Kept,
    /// A further parent or a child, and the link that it replaced.
    edges: Vec<(Id, u32)>,
    /// Links the edges that a better path has made stale, so that they are used again.
    spare: u32,
    pub has_reopened: bool,
    pub start_count: Id,
}

impl SearchGraph {
    #[inline]
    pub fn new(kept: Kept) -> Self {
        let (nodes, costs, edges) = Default::default();
        Self { nodes, costs, kept, edges, spare: 0, has_reopened: false, start_count: 0 }
    }

    /// Empties the graph, and keeps its memory.
    #[inline]
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.costs.clear();
        self.edges.clear();
        (self.spare, self.has_reopened, self.start_count) = (0, false, 0);
    }

    #[inline(always)]
    pub fn moves(&self, id: Id) -> u32 {
        self.nodes[id as usize].moves_and_status % (1 << STATUS_SHIFT)
    }

    #[inline(always)]
    pub fn cost(&self, puzzle: &impl Puzzle, id: Id) -> Cost {
        if has_unit_costs(puzzle) { self.moves(id).into() } else { self.costs[id as usize] }
    }

    /// The cost of `parent`, or 0 if there is none or costs are not kept. It cannot panic, so it is
    /// compiled away where it is not used.
    #[inline(always)]
    pub fn cost_before(&self, parent: Option<Id>) -> Cost {
        parent.and_then(|id| self.costs.get(id as usize)).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn distance(&self, puzzle: &impl Puzzle, id: Id) -> Distance {
        Distance { cost: self.cost(puzzle, id), moves: self.moves(id) }
    }

    #[inline(always)]
    pub fn status(&self, id: Id) -> NodeStatus {
        match self.nodes[id as usize].moves_and_status >> STATUS_SHIFT {
            0 => NodeStatus::Open,
            1 => NodeStatus::Reopened,
            2 => NodeStatus::Closed,
            _ => NodeStatus::Marked,
        }
    }

    #[inline(always)]
    pub fn set_status(&mut self, id: Id, status: NodeStatus) {
        let word = &mut self.nodes[id as usize].moves_and_status;
        *word = *word % (1 << STATUS_SHIFT) + ((status as u32) << STATUS_SHIFT);
    }

    #[inline(always)]
    pub fn prefetch(&self, puzzle: &impl Puzzle, id: Id) {
        prefetch(&self.nodes, id as usize);
        if !has_unit_costs(puzzle) {
            prefetch(&self.costs, id as usize);
        }
    }

    /// Records the first path to `id`, which is the next new id. A start has no `parent`.
    #[inline(always)]
    pub fn add(
        &mut self,
        puzzle: &impl Puzzle,
        id: Id,
        parent: Option<Id>,
        distance: Distance,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let node = NodeRecord::new(id, parent, distance)?;
        self.start_count += Id::from(parent.is_none());
        if !has_unit_costs(puzzle) {
            metered::push(&mut self.costs, distance.cost, monitor)?;
        }
        metered::push(&mut self.nodes, node, monitor)
    }

    /// Records a better path to `id`, and gives its new status.
    #[inline(always)]
    pub fn improve(
        &mut self,
        puzzle: &impl Puzzle,
        id: Id,
        parent: Option<Id>,
        distance: Distance,
    ) -> Result<NodeStatus, StopReason> {
        let (node, was) = (NodeRecord::new(id, parent, distance)?, self.status(id));
        if !has_unit_costs(puzzle) {
            self.costs[id as usize] = distance.cost;
        }
        // The ties of a beaten path no longer count. Reusing their edges keeps memory in step with
        // the states.
        let mut stale = std::mem::replace(&mut self.nodes[id as usize], node).link;
        while let Some(place) = stale.checked_sub(MARK) {
            let next = std::mem::replace(&mut self.edges[place as usize].1, self.spare);
            (self.spare, stale) = (stale, next);
        }
        if was == NodeStatus::Open {
            return Ok(was);
        }
        self.has_reopened = true;
        self.set_status(id, NodeStatus::Reopened);
        Ok(NodeStatus::Reopened)
    }

    /// Records that the best path yet to `id` comes from `parent`, if children are kept.
    #[inline(always)]
    pub fn add_child(
        &mut self,
        parent: Id,
        id: Id,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        if self.kept == Kept::Children { self.add_edge(parent, id, monitor) } else { Ok(()) }
    }

    /// Records that the closed state `parent` reaches `id` as well as the best path does.
    #[inline(always)]
    pub fn tie(&mut self, parent: Id, id: Id, monitor: &mut Monitor) -> Result<(), StopReason> {
        let (owner, other) = match self.kept {
            Kept::FirstParent => return Ok(()),
            Kept::AllParents => (id, parent),
            Kept::Children => (parent, id),
        };
        self.add_edge(owner, other, monitor)
    }

    #[inline(always)]
    fn add_edge(&mut self, owner: Id, other: Id, monitor: &mut Monitor) -> Result<(), StopReason> {
        let place = match self.spare.checked_sub(MARK) {
            Some(place) => {
                self.spare = self.edges[place as usize].1;
                place
            }
            None if self.edges.len() < MARK as usize => self.edges.len() as u32,
            None => return Err(StopReason::Memory),
        };
        let link = &mut self.nodes[owner as usize].link;
        metered::put(&mut self.edges, place, (other, *link), monitor)?;
        *link = MARK | place;
        Ok(())
    }

    /// Where the edges of `id` lead, the newest first. Some children may since have been reached
    /// by a better path.
    #[inline]
    pub fn neighbours(&self, id: Id) -> impl Iterator<Item = Id> {
        let mut link = self.nodes[id as usize].link;
        std::iter::from_fn(move || {
            let other;
            (other, link) = self.edges[link.checked_sub(MARK)? as usize];
            Some(other)
        })
    }

    #[inline]
    pub fn first_parent(&self, id: Id) -> Option<Id> {
        let mut link = self.nodes[id as usize].link;
        while link >= MARK {
            link = self.edges[(link - MARK) as usize].1;
        }
        (id >= self.start_count).then_some(link)
    }

    /// The state before `id` on each best path to it, once for each move. All parents must be kept.
    #[inline]
    pub fn parents(&self, id: Id) -> impl Iterator<Item = Id> {
        self.neighbours(id).chain(self.first_parent(id))
    }

    /// `id`, its first parent, and so on to a start.
    #[inline]
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| self.first_parent(id))
    }

    /// Whether there is just one best path to `id`. All parents must be kept.
    #[inline]
    pub fn is_only_path(&self, id: Id) -> bool {
        self.edges.is_empty() || self.lineage(id).all(|id| self.neighbours(id).next().is_none())
    }

    /// Marks `goals` as useful, and every state on a best path to one.
    pub fn mark_useful(&mut self, goals: &[Id], monitor: &mut Monitor) -> Result<(), StopReason> {
        let mut unmarked = Vec::new();
        goals.iter().try_for_each(|&goal| metered::push(&mut unmarked, goal, monitor))?;
        for round in 0.. {
            monitor.poll_round(round)?;
            let Some(id) = unmarked.pop() else { break };
            if self.status(id) != NodeStatus::Marked {
                self.set_status(id, NodeStatus::Marked);
                self.parents(id)
                    .try_for_each(|parent| metered::push(&mut unmarked, parent, monitor))?;
            }
        }
        metered::free(unmarked, monitor);
        Ok(())
    }

    /// From now on keeps only first parents.
    #[cold]
    pub fn forget_children(&mut self, monitor: &mut Monitor) {
        for id in 0..self.nodes.len() as Id {
            self.nodes[id as usize].link = self.first_parent(id).unwrap_or(id);
        }
        metered::free(std::mem::take(&mut self.edges), monitor);
        (self.kept, self.spare) = (Kept::FirstParent, 0);
    }

    /// Marks each open state whose estimate in `open` is above `most`.
    pub fn mark_open_states_above(&mut self, most: Cost, open: &OpenList) {
        for id in 0..self.nodes.len() as Id {
            let status = self.status(id);
            self.set_status(id, if status.is_open() { NodeStatus::Marked } else { status });
        }
        for id in open.within(most) {
            let status = self.status(id);
            self.set_status(
                id,
                if status == NodeStatus::Marked { NodeStatus::Open } else { status },
            );
        }
    }

    /// Marks `id` as reached in this many `moves`. Its parent stays as it is.
    #[inline(always)]
    pub fn mark_at(&mut self, id: Id, moves: u32) {
        self.nodes[id as usize].moves_and_status =
            moves | (NodeStatus::Marked as u32) << STATUS_SHIFT;
    }

    /// Adds an open state that no path is to be traced through.
    #[inline(always)]
    pub fn add_loose(&mut self, moves: u32, monitor: &mut Monitor) -> Result<(), StopReason> {
        metered::push(&mut self.nodes, NodeRecord { moves_and_status: moves, link: 0 }, monitor)
    }
}

//! What a best-first search knows of each state, and of the moves between states.

use super::path::{copy_states, keeps_moves, retrace};
use crate::model::{Cost, Distance, Puzzle, Solution, StopReason, has_unit_costs};
use crate::run::Monitor;
use crate::storage::{Id, metered, prefetch};

/// How a path ends: in a parent and, if moves are kept, the move from it. `None` for a start.
pub(crate) type Step<M> = Option<(Id, Option<M>)>;

/// Ids and places in the list of edges leave this bit free for a mark.
const MARK: u32 = 1 << 31;
/// A node's status shares a word with its moves.
const STATUS_SHIFT: u32 = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Open,
    Closed,
    /// Known to lie on an optimal solution, or known not to.
    Useful,
    Useless,
}

/// What is kept of paths that are as good as the best to a state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Edges {
    None,
    /// Each state's parents.
    Backward,
    /// Each state's children. Only with unit costs.
    Forward,
}

#[derive(Clone, Copy)]
struct Node {
    moves_and_status: u32,
    /// The first parent or, if marked, the place of the state's newest edge.
    link: u32,
}

/// The best distance to each stored state, by id, and the moves that achieve it.
pub(crate) struct SearchGraph<M> {
    nodes: Vec<Node>,
    /// Empty with unit costs.
    costs: Vec<Cost>,
    /// The move from each state's first parent, if moves are kept.
    moves: Vec<M>,
    pub kept: Edges,
    /// A further parent or a child, and the link that it replaced.
    edges: Vec<(Id, u32)>,
    pub start_count: Id,
}

impl<M: Clone> SearchGraph<M> {
    #[inline]
    pub fn new(kept: Edges) -> Self {
        let (nodes, costs, moves, edges) = Default::default();
        Self { nodes, costs, moves, kept, edges, start_count: 0 }
    }

    #[inline(always)]
    pub fn moves(&self, id: Id) -> u32 {
        self.nodes[id as usize].moves_and_status % (1 << STATUS_SHIFT)
    }

    #[inline(always)]
    pub fn cost(&self, puzzle: &impl Puzzle, id: Id) -> Cost {
        if has_unit_costs(puzzle) { self.moves(id).into() } else { self.costs[id as usize] }
    }

    #[inline(always)]
    pub fn distance(&self, puzzle: &impl Puzzle, id: Id) -> Distance {
        Distance { cost: self.cost(puzzle, id), moves: self.moves(id) }
    }

    #[inline(always)]
    pub fn status(&self, id: Id) -> Status {
        match self.nodes[id as usize].moves_and_status >> STATUS_SHIFT {
            0 => Status::Open,
            1 => Status::Closed,
            2 => Status::Useful,
            _ => Status::Useless,
        }
    }

    #[inline(always)]
    pub fn set_status(&mut self, id: Id, status: Status) {
        let word = &mut self.nodes[id as usize].moves_and_status;
        *word = *word % (1 << STATUS_SHIFT) + ((status as u32) << STATUS_SHIFT);
    }

    /// Makes every open state useless but those that are `spared`.
    #[inline]
    pub fn dismiss_all_but(&mut self, spared: impl Iterator<Item = Id>) {
        let len = self.nodes.len() as Id;
        let mut change = |id, from, to| {
            let status = self.status(id);
            self.set_status(id, if status == from { to } else { status });
        };
        (0..len).for_each(|id| change(id, Status::Open, Status::Useless));
        spared.for_each(|id| change(id, Status::Useless, Status::Open));
    }

    #[inline(always)]
    pub fn prefetch(&self, puzzle: &impl Puzzle, id: Id) {
        prefetch(&self.nodes, id as usize);
        if !has_unit_costs(puzzle) {
            prefetch(&self.costs, id as usize);
        }
    }

    /// Records the best path yet to `id`, which may be the next new id.
    #[inline(always)]
    pub fn open(
        &mut self,
        puzzle: &impl Puzzle<Move = M>,
        id: Id,
        step: Step<M>,
        Distance { cost, moves }: Distance,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        if id >= MARK || moves >> STATUS_SHIFT > 0 {
            return Err(StopReason::Memory);
        }
        let mut link = id;
        if let Some((parent, mv)) = step {
            link = parent;
            if has_unit_costs(puzzle) && self.kept == Edges::Forward {
                self.add_edge(parent, id, monitor)?;
            }
            if let Some(mv) = mv {
                metered::put(&mut self.moves, id - self.start_count, mv, monitor)?;
            }
        } else {
            self.start_count += 1;
        }
        if !has_unit_costs(puzzle) {
            metered::put(&mut self.costs, id, cost, monitor)?;
        }
        metered::put(&mut self.nodes, id, Node { moves_and_status: moves, link }, monitor)
    }

    /// Records that the closed state `parent` reaches `id` as well as the best path does.
    #[inline(always)]
    pub fn tie(&mut self, parent: Id, id: Id, monitor: &mut Monitor) -> Result<(), StopReason> {
        let (owner, other) = match self.kept {
            Edges::None => return Ok(()),
            Edges::Backward => (id, parent),
            Edges::Forward => (parent, id),
        };
        self.add_edge(owner, other, monitor)
    }

    #[inline(always)]
    fn add_edge(&mut self, owner: Id, other: Id, monitor: &mut Monitor) -> Result<(), StopReason> {
        let (link, place) = (&mut self.nodes[owner as usize].link, self.edges.len());
        if place >= MARK as usize {
            return Err(StopReason::Memory);
        }
        metered::push(&mut self.edges, (other, *link), monitor)?;
        *link = MARK | place as u32;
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

    /// The state before `id` on each best path to it, once for each move. Edges must be backward.
    #[inline]
    pub fn parents(&self, id: Id) -> impl Iterator<Item = Id> {
        self.neighbours(id).chain(self.first_parent(id))
    }

    /// `id`, its first parent, and so on to a start.
    #[inline]
    fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| self.first_parent(id))
    }

    /// Whether there is just one best path to `id`. Edges must be backward.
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
            if self.status(id) != Status::Useful {
                self.set_status(id, Status::Useful);
                self.parents(id)
                    .try_for_each(|parent| metered::push(&mut unmarked, parent, monitor))?;
            }
        }
        metered::free(unmarked, monitor);
        Ok(())
    }

    /// The first best path that was found to `id`, which is a place in `states`.
    #[inline]
    pub fn path_to<P: Puzzle<Move = M>>(
        &self,
        puzzle: &P,
        states: &[P::State],
        id: Id,
        monitor: &mut Monitor,
    ) -> Result<Solution<P::State, M>, StopReason> {
        let length = self.moves(id) as usize;
        let mut moves = metered::with_capacity(length, monitor)?;
        let stored = self.lineage(id).map(|id| {
            if keeps_moves(puzzle) && id >= self.start_count {
                moves.push(self.moves[(id - self.start_count) as usize].clone());
            }
            &states[id as usize]
        });
        let mut path = copy_states(puzzle, stored, length + 1, monitor)?;
        path.reverse();
        moves.reverse();
        retrace(puzzle, path, moves, monitor)
    }

    /// Stands for every move, if moves hold no data.
    pub fn any_move(&self) -> Option<&M> {
        self.moves.first().filter(|_| size_of::<M>() == 0)
    }
}

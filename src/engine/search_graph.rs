//! What a best-first search knows of each state, and of the moves between states.

use super::path::{copy_states, keeps_moves, retrace};
use crate::cost::{Cost, Distance};
use crate::monitor::Monitor;
use crate::puzzle::{Puzzle, has_unit_costs};
use crate::report::StopReason;
use crate::solution::Solution;
use crate::storage::{Id, metered, prefetch};

/// How a path ends: in a parent and, if moves are kept, the move from it. `None` for a start.
pub(crate) type Step<M> = Option<(Id, Option<M>)>;

/// A place in the list of children.
pub(crate) type Place = u32;
/// The place of a state's children while it has none.
pub(crate) const CHILDLESS: Place = Place::MAX;

/// Ids and places leave this bit free for a mark.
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
    /// Each state's children, in move order. Only with unit costs.
    Forward,
}

#[derive(Clone, Copy)]
struct Node {
    /// The cost. With unit costs the moves say that, so this is the estimate while the state is
    /// open, and then the place of its children.
    word: u64,
    moves_and_status: u32,
    /// The parent or, if marked, the place of the newest tie.
    link: u32,
}

/// The best distance to each stored state, by id, and the moves that achieve it.
pub(crate) struct SearchGraph<M> {
    nodes: Vec<Node>,
    /// The move from each state's first parent, if moves are kept.
    moves: Vec<M>,
    pub edges: Edges,
    /// A further parent, and the link that it replaced.
    ties: Vec<(Id, u32)>,
    /// One run for each expansion, with its first child marked.
    children: Vec<Id>,
    pub start_count: Id,
}

impl<M: Clone> SearchGraph<M> {
    #[inline]
    pub fn new(edges: Edges) -> Self {
        let (nodes, moves, ties, children) = Default::default();
        Self { nodes, moves, edges, ties, children, start_count: 0 }
    }

    #[inline(always)]
    pub fn distance(&self, puzzle: &impl Puzzle, id: Id) -> Distance {
        let node = &self.nodes[id as usize];
        let moves = node.moves_and_status % (1 << STATUS_SHIFT);
        Distance { cost: if has_unit_costs(puzzle) { moves.into() } else { node.word }, moves }
    }

    /// Of an open state, with unit costs.
    #[inline]
    pub fn estimate(&self, id: Id) -> Cost {
        self.nodes[id as usize].word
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

    #[inline(always)]
    pub fn close(&mut self, puzzle: &impl Puzzle, id: Id) {
        self.set_status(id, Status::Closed);
        if has_unit_costs(puzzle) {
            self.nodes[id as usize].word = CHILDLESS.into();
        }
    }

    /// Takes back [`close`](Self::close), with unit costs.
    pub fn reopen(&mut self, id: Id, estimate: Cost) {
        self.set_status(id, Status::Open);
        self.nodes[id as usize].word = estimate;
    }

    #[inline(always)]
    pub fn prefetch(&self, id: Id) {
        self.nodes.get(id as usize).into_iter().for_each(prefetch);
    }

    /// Records the best path yet to `id`, which may be the next new id.
    #[inline(always)]
    pub fn open(
        &mut self,
        puzzle: &impl Puzzle<Move = M>,
        id: Id,
        step: Step<M>,
        (distance, estimate): (Distance, Cost),
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        if id >= MARK || distance.moves >> STATUS_SHIFT > 0 {
            return Err(StopReason::Memory);
        }
        let mut link = id;
        if let Some((parent, mv)) = step {
            link = parent;
            self.add_child(puzzle, parent, id, monitor)?;
            if let Some(mv) = mv {
                metered::put(&mut self.moves, id - self.start_count, mv, monitor)?;
            }
        } else {
            self.start_count += 1;
        }
        let word = if has_unit_costs(puzzle) { estimate } else { distance.cost };
        metered::put(
            &mut self.nodes,
            id,
            Node { word, moves_and_status: distance.moves, link },
            monitor,
        )
    }

    /// Records that the closed state `parent` reaches `id` as well as the best path does.
    #[inline(always)]
    pub fn tie(
        &mut self,
        puzzle: &impl Puzzle,
        parent: Id,
        id: Id,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        if self.edges != Edges::Backward {
            return self.add_child(puzzle, parent, id, monitor);
        }
        let (link, place) = (&mut self.nodes[id as usize].link, next_place(&self.ties)?);
        metered::push(&mut self.ties, (parent, *link), monitor)?;
        *link = MARK | place;
        Ok(())
    }

    #[inline(always)]
    fn add_child(
        &mut self,
        puzzle: &impl Puzzle,
        parent: Id,
        id: Id,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        if has_unit_costs(puzzle) && self.edges == Edges::Forward {
            let (first, place) =
                (&mut self.nodes[parent as usize].word, next_place(&self.children)?);
            let is_first = *first == CHILDLESS.into();
            *first = (*first).min(place.into());
            metered::push(&mut self.children, id | if is_first { MARK } else { 0 }, monitor)?;
        }
        Ok(())
    }

    /// The next child that the closed state `id` still has a best path to. `last` is the place of
    /// the one before, or else [`CHILDLESS`].
    #[inline]
    pub fn next_child(&self, puzzle: &impl Puzzle, id: Id, last: &mut Place) -> Option<Id> {
        let (first, moves) =
            (self.nodes[id as usize].word as Place, self.distance(puzzle, id).moves);
        loop {
            *last = if *last == CHILDLESS { first } else { *last + 1 };
            let entry = self
                .children
                .get(*last as usize)
                .filter(|&&entry| entry < MARK || *last == first)?;
            if self.distance(puzzle, entry % MARK).moves > moves {
                return Some(entry % MARK);
            }
        }
    }

    /// The state before `id` on each best path to it, once for each move, and the first last.
    #[inline]
    pub fn parents(&self, id: Id) -> impl Iterator<Item = Id> {
        let mut link = Some(self.nodes[id as usize].link);
        std::iter::from_fn(move || match link.take()? {
            tie @ MARK.. => {
                let (parent, older) = self.ties[(tie - MARK) as usize];
                link = Some(older);
                Some(parent)
            }
            parent => (id >= self.start_count).then_some(parent),
        })
    }

    /// `id`, its first parent, and so on to a start.
    #[inline]
    fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| {
            self.parents(id).last().filter(|_| id >= self.start_count)
        })
    }

    /// Whether there is just one best path to `id`.
    #[inline]
    pub fn is_only_path(&self, id: Id) -> bool {
        self.ties.is_empty() || self.lineage(id).all(|id| self.nodes[id as usize].link < MARK)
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
        let length = self.distance(puzzle, id).moves as usize;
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

#[inline(always)]
fn next_place<T>(list: &[T]) -> Result<Place, StopReason> {
    if list.len() < MARK as usize { Ok(list.len() as Place) } else { Err(StopReason::Memory) }
}

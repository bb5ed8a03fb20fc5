//! Puzzles as the searches see them: without their bound, without any power, or backwards.

use std::error::Error;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{DenseIndex, Distance, Event, Layering, MoveCost, Puzzle, UnitCosts, WithHeuristic};
use crate::messages::messages;

/// `puzzle` without its lower bound.
#[inline]
pub(crate) fn blind<P: Puzzle>(puzzle: &P) -> impl Puzzle<State = P::State, Move = P::Move> {
    WithHeuristic::new(puzzle, |_: &P::State| Some(0))
}

/// `puzzle` with only its moves, costs and goal test: no claim that could make a search go wrong.
pub(crate) fn plain<P: Puzzle>(puzzle: &P) -> impl Puzzle<State = P::State, Move = P::Move> {
    Plain(puzzle)
}

// This is no adapter, since a power that is added to `Puzzle` must stay hidden here.
struct Plain<'p, P>(&'p P);

impl<P: Puzzle> Puzzle for Plain<'_, P> {
    type State = P::State;
    type Move = P::Move;

    fn start(&self) -> P::State {
        self.0.start()
    }

    #[inline]
    fn successors(&self, state: &P::State) -> impl IntoIterator<Item = (P::Move, P::State)> {
        self.0.successors(state)
    }

    #[inline]
    fn is_goal(&self, state: &P::State) -> bool {
        self.0.is_goal(state)
    }

    #[inline]
    fn cost(&self, from: &P::State, mv: &P::Move, to: &P::State) -> impl MoveCost {
        self.0.cost(from, mv, to)
    }

    #[inline]
    fn heap_bytes(&self, state: &P::State) -> usize {
        self.0.heap_bytes(state)
    }
}

/// What a puzzle needs, and does not have, to be searched backwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lack {
    /// [`Puzzle::goals`] returns `None`.
    Goals,
    /// [`Puzzle::predecessors`] returns `None`, and there is no move back to stand in.
    Predecessors,
    /// The [`PerimeterTable`](crate::PerimeterTable) was made for another puzzle.
    OwnTable,
}

messages! {
    Lack,
    Self::Goals => "searching backwards needs the puzzle's `goals`",
    Self::Predecessors => "searching backwards needs the puzzle's `predecessors`, or `Layering::Reversible`",
    Self::OwnTable =>
        "the perimeter table belongs to another puzzle: make one for each, and give other starts \
         with `start_at`",
}

impl Error for Lack {}

/// The moves *into* each state, at their own costs. It has no goal, bound or pruning rule.
///
/// They are the puzzle's predecessors or, if it is reversible and lists none, the moves that undo
/// its successors. With unit costs, a move keeps the name of the one that it undoes.
pub(crate) struct Reversed<'p, P> {
    puzzle: &'p P,
    has_gaps: AtomicBool,
}

impl<'p, P: Puzzle> Reversed<'p, P> {
    pub fn new(puzzle: &'p P) -> Self {
        Self { puzzle, has_gaps: AtomicBool::new(false) }
    }

    /// Where a search of this puzzle begins, if it can be searched.
    pub fn starts(&self) -> Result<impl Iterator<Item = P::State> + use<'p, P>, Lack> {
        let puzzle = self.puzzle;
        let goals = puzzle.goals().ok_or(Lack::Goals)?;
        let has_moves = puzzle.layering() == Layering::Reversible
            || puzzle.predecessors(&puzzle.start()).is_some();
        if has_moves { Ok(goals.into_iter()) } else { Err(Lack::Predecessors) }
    }

    /// Fails if the moves into some state could not be listed. Ask before giving out a proof.
    pub fn confirm(&self) -> Result<(), Lack> {
        if self.has_gaps.load(Relaxed) { Err(Lack::Predecessors) } else { Ok(()) }
    }

    /// The cheapest move from `from` to `to`.
    #[inline]
    fn move_between(&self, from: &P::State, to: &P::State) -> Option<P::Move> {
        let leading = self.puzzle.successors(from).into_iter().filter(|(_, next)| next == to);
        // A negative cost ranks first, so that it is seen, and one that overflows last.
        let rank = |mv: &P::Move| {
            let step = Distance::ZERO.step(self.puzzle.cost(from, mv, to));
            step.ok().map(|step| (step.is_none(), step))
        };
        leading.map(|(mv, _)| mv).min_by_key(rank).or_else(|| self.note_gap())
    }

    #[cold]
    fn note_gap<T>(&self) -> Option<T> {
        self.has_gaps.store(true, Relaxed);
        None
    }
}

impl<P: Puzzle> Puzzle for Reversed<'_, P> {
    type State = P::State;
    type Move = P::Move;

    fn start(&self) -> P::State {
        self.puzzle.start()
    }

    #[inline(always)]
    fn successors(&self, state: &P::State) -> impl IntoIterator<Item = (P::Move, P::State)> {
        let puzzle = self.puzzle;
        if let Some(listed) = puzzle.predecessors(state) {
            return Ways::Listed(listed.into_iter());
        }
        if puzzle.layering() != Layering::Reversible {
            self.note_gap::<()>();
        }
        Ways::Undone(puzzle.successors(state).into_iter().filter_map(move |(mv, before)| {
            let mv = if P::UNIT_COSTS { mv } else { self.move_between(&before, state)? };
            Some((mv, before))
        }))
    }

    fn is_goal(&self, _: &P::State) -> bool {
        false
    }

    #[inline]
    fn cost(&self, to: &P::State, mv: &P::Move, from: &P::State) -> impl MoveCost {
        self.puzzle.cost(from, mv, to)
    }

    #[inline]
    fn dense_index(&self, state: &P::State) -> Option<DenseIndex> {
        self.puzzle.dense_index(state)
    }

    #[inline]
    fn representative(&self, state: &P::State) -> Option<P::State> {
        self.puzzle.representative(state)
    }

    #[inline]
    fn heap_bytes(&self, state: &P::State) -> usize {
        self.puzzle.heap_bytes(state)
    }

    #[inline]
    fn trace(&self, event: Event<P::State, P::Move>) {
        self.puzzle.trace(event);
    }
}

/// Either list of moves. For most puzzles the compiler knows which.
enum Ways<L, U> {
    Listed(L),
    Undone(U),
}

impl<L: Iterator, U: Iterator<Item = L::Item>> Iterator for Ways<L, U> {
    type Item = L::Item;

    #[inline(always)]
    fn next(&mut self) -> Option<L::Item> {
        match self {
            Self::Listed(moves) => moves.next(),
            Self::Undone(moves) => moves.next(),
        }
    }
}

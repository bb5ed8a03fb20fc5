//! The trait that describes a puzzle.

use std::hash::Hash;

use super::{Cost, Event, MoveCost, Unit, heap};

/// A start, the moves from each state, and a goal test.
///
/// Those three methods make a puzzle. The others are optional: each one tells the strategies
/// something that makes them faster or able to do more. [`check`](crate::check) tests that what
/// they say is true, and [the guide](crate::guide::writing_a_puzzle) introduces them one by one.
///
/// ```
/// use fewest::Puzzle;
///
/// /// Reach a number from 1 by adding one or doubling.
/// struct Reach(u32);
///
/// impl Puzzle for Reach {
///     type State = u32;
///     type Move = &'static str;
///
///     fn start(&self) -> u32 {
///         1
///     }
///     fn successors(&self, &n: &u32) -> impl IntoIterator<Item = (&'static str, u32)> {
///         [("+1", n + 1), ("x2", n * 2)]
///     }
///     fn is_goal(&self, &n: &u32) -> bool {
///         n == self.0
///     }
/// }
///
/// let report = fewest::solve(&Reach(10));
/// assert_eq!(report.solution().unwrap().states(), [1, 2, 4, 5, 10]);
/// ```
#[allow(unused_variables)]
#[diagnostic::on_unimplemented(
    note = "a `fractional` route is no puzzle: give it to `find_path` or a `Workspace`"
)]
pub trait Puzzle {
    /// A position. Searches store millions of these, so small, heap-free states are fastest.
    type State: Clone + Eq + Hash;

    /// The name of a move, as solutions list it. Use `()` if the states say enough.
    type Move: Clone;

    /// Where the puzzle begins.
    fn start(&self) -> Self::State;

    /// Each move from `state`, with the state that it leads to.
    ///
    /// The order is part of the puzzle: it breaks ties, so it must be the same on every call.
    fn successors(
        &self,
        state: &Self::State,
    ) -> impl IntoIterator<Item = (Self::Move, Self::State)>;

    /// Whether `state` solves the puzzle.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// What a move costs. Override it to return any [`Integer`](crate::Integer). Zero is allowed,
    /// and a negative cost stops a search that meets it.
    fn cost(&self, from: &Self::State, mv: &Self::Move, to: &Self::State) -> impl MoveCost {
        Unit
    }

    /// A heuristic: never above the true cost from `state` to a goal. It need not be consistent.
    ///
    /// `None` says that no goal can be reached from here.
    fn lower_bound(&self, state: &Self::State) -> Option<Cost> {
        Some(0)
    }

    /// As [`lower_bound`](Self::lower_bound), for a search that drops `state` if the bound is above
    /// `limit`. A bound that has several parts may return the first that is.
    #[inline(always)]
    fn lower_bound_against(&self, state: &Self::State, limit: Cost) -> Option<Cost> {
        self.lower_bound(state)
    }

    /// How far `state` looks to be from a goal, where `None` lets the lower bound stand in.
    ///
    /// It need not be a bound, since it prunes nothing and proves nothing. It leads the beam of
    /// [`Anytime`](crate::Anytime), and weighted and greedy search.
    fn guess(&self, state: &Self::State) -> Option<Cost> {
        None
    }

    /// Each move that leads to `state`, with the state that it is made from, in any order.
    ///
    /// With [`goals`](Self::goals), this lets a search run backwards. Return `Some` for every
    /// state or for none. A state may be left out only if no start that is ever searched from
    /// reaches it or a mirror image of it.
    fn predecessors(
        &self,
        state: &Self::State,
    ) -> Option<impl IntoIterator<Item = (Self::Move, Self::State)>> {
        None::<[(Self::Move, Self::State); 0]>
    }

    /// Every goal state, for searches that run backwards.
    fn goals(&self) -> Option<impl IntoIterator<Item = Self::State>> {
        None::<[Self::State; 0]>
    }

    /// A number that no other state has, which lets searches use arrays in place of hashing.
    ///
    /// Return `Some` with the same count for every state, or `None` for all.
    fn dense_index(&self, state: &Self::State) -> Option<DenseIndex> {
        None
    }

    /// The state whose [`dense_index`](Self::dense_index) is `index`. With this, a large
    /// [census](crate::Search::census) keeps three bits for each index, and no states.
    ///
    /// Return `Some` for the index of every state, or `None` for all. If the puzzle is
    /// [`Reversible`](Layering::Reversible), an unused index may be asked for too. Give it `None`, or
    /// any state that `successors` can be asked about.
    fn unrank(&self, index: usize) -> Option<Self::State> {
        None
    }

    /// The one state that stands for `state` and all its mirror images.
    ///
    /// Searches then store one state of each such class. States of a class must agree on being
    /// goals, and their moves must pair off with equal costs and results of the same class. So
    /// must their [`predecessors`](Self::predecessors), if the puzzle lists them. Return `Some` for
    /// every state or for none.
    fn representative(&self, state: &Self::State) -> Option<Self::State> {
        None
    }

    /// What is known about where moves lead, which lets a census forget old states.
    fn layering(&self) -> Layering {
        Layering::Unknown
    }

    /// A rule that says which runs of moves are redundant, so that depth-first strategies can skip
    /// them.
    ///
    /// The rule is a small automaton. Given a number that sums up the moves so far, 0 at a start,
    /// and one more move, it returns the new number, or `None` if the path now ends in a redundant
    /// run. A run is redundant if another is legal wherever it is, has the same effect, and is
    /// better: cheaper, or else shorter, or else earlier in the order of `successors`.
    /// Without a rule, searches skip the move straight back; with one, that is the rule's job.
    ///
    /// [`Search::learn_pruning`](crate::Search::learn_pruning) finds such a rule for many puzzles.
    fn move_pruning(&self) -> Option<impl Fn(u32, &Self::Move) -> Option<u32>> {
        None::<fn(u32, &Self::Move) -> Option<u32>>
    }

    /// The heap memory that `state` owns, so that a memory budget can count it.
    ///
    /// By default it is estimated from what the state's `Hash` goes through, and is 0 for a type that
    /// has nothing to drop. Overriding it saves the time of that estimate, which shows on a board such
    /// as `Vec<Option<u8>>`. Override it also where `Hash` misleads:
    ///
    /// - The estimate is **too low** for a stored hash, boxes, linked lists, spare capacity, nearly
    ///   empty sets of items over 8 bytes, and large sets of small `isize` triples. A search may then
    ///   take several times its budget.
    /// - It is **often too low** for a list of mostly empty enum variants, if the large ones are
    ///   absent, take over 64 bytes (24 if they only end rows), hold only `isize`s and enums, have a
    ///   `#[repr]`, or are not the first field of their items.
    /// - It is **too high** for memory that all states share, a `VecDeque<u8>`, and lists of `bool`s,
    ///   small enums, wrapped bytes, pairs or small arrays. So it is for a board whose last cell is the
    ///   only one of its kind, with more fields after it. A search may then stop at a small part of
    ///   its budget.
    #[inline]
    fn heap_bytes(&self, state: &Self::State) -> usize {
        heap::estimate(state)
    }

    /// Strategies tell of their steps here. [`Traced`](crate::Traced) hands them to a closure.
    #[inline(always)]
    fn trace(&self, event: Event<Self::State, Self::Move>) {}
}

/// A state's number among the states of its puzzle. See [`Puzzle::dense_index`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DenseIndex {
    /// The number of this state, below `count`.
    pub index: usize,
    /// How many numbers there are. Some may be unused.
    pub count: usize,
}

/// Where moves can lead, if states are put in layers by their fewest moves from the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layering {
    /// A move may lead to any layer.
    Unknown,
    /// Every move can be undone by one move, as in a sliding puzzle.
    Reversible,
    /// No move leads to an earlier layer, as in peg solitaire. This is not relied on after
    /// [`start_at`](crate::Search::start_at), which changes the layers, nor with symmetry, since
    /// a mirror image may lie in an earlier layer.
    Forward,
    /// As `Forward`, and mirror images lie in the same layer, so it holds with symmetry too.
    Graded,
}

/// Any puzzle with these states and moves. A search loop owns such values, and is handed the
/// puzzle on each call.
pub(crate) trait Over<S, M>: Puzzle<State = S, Move = M> {}

impl<P: Puzzle> Over<P::State, P::Move> for P {}

/// [`has_unit_costs`] as a constant. Choose between two searches by this: the compiler then never
/// generates the other, where behind a function it would, only to optimise it away.
pub(crate) trait UnitCosts {
    const UNIT_COSTS: bool;
}

impl<P: Puzzle> UnitCosts for P {
    const UNIT_COSTS: bool = returns_unit(&P::cost);
}

/// The return type of `cost` has no name, so it is read off the method itself.
const fn returns_unit<P, S, M, C: MoveCost>(_: &impl FnOnce(P, S, M, S) -> C) -> bool {
    C::IS_UNIT
}

/// Whether `puzzle` leaves [`Puzzle::cost`] as it is, so that every move costs 1. The compiler
/// knows the answer.
#[inline(always)]
#[allow(unused_variables)]
pub fn has_unit_costs<P: Puzzle>(puzzle: &P) -> bool {
    P::UNIT_COSTS
}

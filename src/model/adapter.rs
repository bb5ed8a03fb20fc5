//! The one way to wrap a puzzle.
//!
//! An [`Adapter`] replaces some methods of a puzzle, and [`With`] puts the two together. All that
//! forwards a method is generated from one list, so no wrapper can leave a method out.

use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

use super::forms::{Named, Shared};
use super::{Cost, DenseIndex, Event, Layering, MoveCost, Puzzle};

/// A puzzle with one more power, and otherwise unchanged. The builders of
/// [`Powers`](crate::Powers) make one, and can be called on it in turn.
///
/// Write `impl Puzzle` where you need its type. `A` is what it adds, and `Style` tells the next
/// builder what kind of closure to take.
#[derive(Clone)]
#[must_use]
pub struct With<P, A, Style = Shared<Named>> {
    puzzle: P,
    adapter: A,
    style: PhantomData<fn() -> Style>,
}

impl<P, A, Style> With<P, A, Style> {
    #[inline]
    pub(crate) fn adapt(puzzle: P, adapter: A) -> Self {
        Self { puzzle, adapter, style: PhantomData }
    }

    pub(crate) fn adapter(&self) -> &A {
        &self.adapter
    }
}

impl<P: fmt::Debug, A, Style> fmt::Debug for With<P, A, Style> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("With").field("puzzle", &self.puzzle).finish_non_exhaustive()
    }
}

/// Generates [`Adapter`], and `Puzzle` for [`With`] and for each kind of pointer.
macro_rules! forward {
    ($(fn $method:ident($($argument:ident: $type:ty),*) -> $output:ty;)*) => {
        /// Each method of [`Puzzle`], given the puzzle that is wrapped. The default is its own.
        pub trait Adapter<P: Puzzle> {
            $(#[inline(always)]
            fn $method(&self, puzzle: &P, $($argument: $type),*) -> $output {
                puzzle.$method($($argument),*)
            })*
        }

        // A method that is added to `Puzzle` and not to the list below fails this lint.
        #[deny(clippy::missing_trait_methods)]
        impl<P: Puzzle, A: Adapter<P>, Style> Puzzle for With<P, A, Style> {
            type State = P::State;
            type Move = P::Move;

            $(#[inline(always)]
            fn $method(&self, $($argument: $type),*) -> $output {
                self.adapter.$method(&self.puzzle, $($argument),*)
            })*
        }

        forward!([&P, Box<P>, Rc<P>, Arc<P>] {
            $(#[inline(always)]
            fn $method(&self, $($argument: $type),*) -> $output {
                (**self).$method($($argument),*)
            })*
        });
    };
    ([$($pointer:ty),*] $methods:tt) => {
        $(forward!($pointer => $methods);)*
    };
    ($pointer:ty => { $($methods:tt)* }) => {
        impl<P: Puzzle> Puzzle for $pointer {
            type State = P::State;
            type Move = P::Move;

            $($methods)*
        }
    };
}

forward! {
    fn start() -> P::State;
    fn successors(state: &P::State) -> impl IntoIterator<Item = (P::Move, P::State)>;
    fn is_goal(state: &P::State) -> bool;
    fn cost(from: &P::State, mv: &P::Move, to: &P::State) -> impl MoveCost;
    fn lower_bound(state: &P::State) -> Option<Cost>;
    fn lower_bound_against(state: &P::State, limit: Cost) -> Option<Cost>;
    fn guess(state: &P::State) -> Option<Cost>;
    fn predecessors(state: &P::State) -> Option<impl IntoIterator<Item = (P::Move, P::State)>>;
    fn goals() -> Option<impl IntoIterator<Item = P::State>>;
    fn dense_index(state: &P::State) -> Option<DenseIndex>;
    fn unrank(index: usize) -> Option<P::State>;
    fn representative(state: &P::State) -> Option<P::State>;
    fn layering() -> Layering;
    fn move_pruning() -> Option<impl Fn(u32, &P::Move) -> Option<u32>>;
    fn heap_bytes(state: &P::State) -> usize;
    fn trace(event: Event<P::State, P::Move>) -> ();
}

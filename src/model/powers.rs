//! The builders that give a puzzle one more power, each through an [`Adapter`] for one closure.

use std::marker::PhantomData;

use super::cost::sealed::Primitive;
use super::forms::{Call, Exclusive, Form, Named, Shared};
use super::{Adapter, Closures, Cost, DenseIndex, Heuristic, Integer, Layering, Puzzle, With};

/// The builders, for closures of one kind: `$Fn` says what they may do, `$Held` holds them, and
/// `$Form` is how they list moves.
macro_rules! builders {
    ($public:vis, $Fn:ident, $Held:ident, $Form:ty, $State:ty, $Move:ty) => {
        /// Gives it a [lower bound](Puzzle::lower_bound): an integer that is never above the cost
        /// from a state to a goal. One below zero counts as zero. The closure may also return an
        /// `Option`, where `None` says that no goal can be reached.
        $public fn guided_by<E: Estimate, F: $Fn(&$State) -> E>(
            self,
            bound: F,
        ) -> With<Self, Bound<Estimated<$Held<F>>>, $Held<$Form>> {
            With::adapt(self, Bound(Estimated($Held::new(bound))))
        }

        /// Gives it a [guess](Puzzle::guess) of how far a state is from a goal, which need not be a
        /// bound. One below zero counts as zero.
        $public fn guessing<E: Integer, F: $Fn(&$State) -> E>(
            self,
            rating: F,
        ) -> With<Self, Guess<$Held<F>>, $Held<$Form>> {
            With::adapt(self, Guess($Held::new(rating)))
        }

        /// Gives it every [goal](Puzzle::goals) and the [moves into](Puzzle::predecessors) each
        /// state, so that it can be searched backwards.
        ///
        /// `predecessors` gives pairs of a move and the state that it is made from. In a chain of
        /// builders on [`weighted`](crate::weighted) or [`unweighted`](crate::unweighted), it has
        /// the form of their `successors` instead. A reference or a wrapper ends that chain.
        $public fn backwards<I, F: $Fn(&$State) -> I>(
            self,
            goals: impl IntoIterator<Item = $State>,
            predecessors: F,
        ) -> With<Self, Backwards<$State, $Held<F>, $Form>, $Held<$Form>>
        where
            $Form: Form<$State, $Move>,
            I: IntoIterator<Item = <$Form as Form<$State, $Move>>::Item>,
        {
            let (goals, predecessors) = (goals.into_iter().collect(), $Held::new(predecessors));
            With::adapt(self, Backwards { goals, predecessors, form: PhantomData })
        }

        /// Gives it a symmetry: the one [state that stands for](Puzzle::representative) a state and
        /// all its mirror images.
        $public fn symmetric<F: $Fn(&$State) -> $State>(
            self,
            representative: F,
        ) -> With<Self, Symmetry<$Held<F>>, $Held<$Form>> {
            With::adapt(self, Symmetry($Held::new(representative)))
        }

        /// Gives it a [dense index](Puzzle::dense_index): for each state, a number below `count`
        /// that no other state has.
        $public fn indexed<F: $Fn(&$State) -> usize>(
            self,
            count: usize,
            index: F,
        ) -> With<Self, Numbering<$Held<F>>, $Held<$Form>> {
            With::adapt(self, Numbering { count, index: $Held::new(index) })
        }

        /// As [`indexed`](Self::indexed), with the [way back](Puzzle::unrank) from a number to its
        /// state.
        $public fn ranked<F: $Fn(&$State) -> usize, U: $Fn(&usize) -> $State>(
            self,
            count: usize,
            index: F,
            state: U,
        ) -> With<Self, Ranks<$Held<F>, $Held<U>>, $Held<$Form>> {
            let numbering = Numbering { count, index: $Held::new(index) };
            With::adapt(self, Ranks { numbering, state: $Held::new(state) })
        }

        /// Says how much [heap memory](Puzzle::heap_bytes) a state owns, where the estimate from
        /// its `Hash` will not do.
        $public fn owning<F: $Fn(&$State) -> usize>(
            self,
            heap_bytes: F,
        ) -> With<Self, HeapSize<$Held<F>>, $Held<$Form>> {
            With::adapt(self, HeapSize($Held::new(heap_bytes)))
        }
    };
}

/// Builders that give any puzzle an optional method of [`Puzzle`] from a closure.
///
/// They go in any order, and each replaces what the puzzle had for that method. They take the
/// puzzle by value; to keep it, call them on a reference. A puzzle made of closures has them
/// without this import.
///
/// ```
/// use fewest::*;
///
/// // Two tokens that look alike walk along a line, to its end.
/// let onward = |&[a, b]: &[u8; 2]| [[a + 1, b], [a, b + 1]].into_iter().filter(|next| next.iter().all(|&at| at <= 9));
/// let back = |&[a, b]: &[u8; 2]| a.checked_sub(1).map(|a| [a, b]).into_iter().chain(b.checked_sub(1).map(|b| [a, b]));
/// let tokens = unweighted([0, 0], onward, |&at| at == [9, 9])
///     .guided_by(|&[a, b]| 18 - a - b)
///     .symmetric(|&[a, b]| [a.min(b), a.max(b)])
///     .indexed(100, |&[a, b]| usize::from(10 * a + b))
///     .backwards([[9, 9]], back);
/// assert!(check(&tokens).passed());
/// assert_eq!(Search::new(&tokens).run(Bidirectional).solution().unwrap().cost(), 18);
/// assert_eq!(Search::new(&tokens).census().state_count(), 55);
/// ```
pub trait Powers: Puzzle + Sized {
    builders!(, Fn, Shared, Named, Self::State, Self::Move);
}

impl<P: Puzzle> Powers for P {}

// These come before the trait's, and so a chain of builders keeps the style that it began in.
impl<S, M, N, G, Moves> Closures<S, M, N, Shared<G>, Moves>
where
    Self: Puzzle<State = S, Move = M>,
{
    builders!(pub, Fn, Shared, Moves, S, M);
}

impl<S, M, N, G, Moves> Closures<S, M, N, Exclusive<G>, Moves>
where
    Self: Puzzle<State = S, Move = M>,
{
    builders!(pub, FnMut, Exclusive, Moves, S, M);
}

impl<P: Puzzle, A: Adapter<P>, Moves> With<P, A, Shared<Moves>> {
    builders!(pub, Fn, Shared, Moves, P::State, P::Move);
}

impl<P: Puzzle, A: Adapter<P>, Moves> With<P, A, Exclusive<Moves>> {
    builders!(pub, FnMut, Exclusive, Moves, P::State, P::Move);
}

/// A puzzle with a [`Heuristic`] value, such as a table, in place of its own lower bound. For a
/// closure, [`guided_by`](Powers::guided_by) is shorter.
///
/// ```
/// use fewest::WithHeuristic;
///
/// let walk = fewest::from_fn(0_i64, |&n| [('-', n - 1), ('+', n + 1)], |&n| n == 1000);
/// let guided = WithHeuristic::new(&walk, |n: &i64| Some(n.abs_diff(1000)));
/// assert!(fewest::solve(&guided).stats().expanded < fewest::solve(&walk).stats().expanded);
/// ```
pub type WithHeuristic<P, H> = With<P, Bound<H>>;

impl<P: Puzzle, H: Heuristic<P::State>> WithHeuristic<P, H> {
    /// Wraps `puzzle`, which may be a reference.
    #[inline]
    pub fn new(puzzle: P, heuristic: H) -> Self {
        Self::adapt(puzzle, Bound(heuristic))
    }
}

/// A puzzle with another [guess](Puzzle::guess), as [`guessing`](Powers::guessing) makes it.
///
/// ```
/// use fewest::{Puzzle, WithGuess};
///
/// let walk = fewest::from_fn(0_i64, |&n| [('-', n - 1), ('+', n + 1)], |&n| n == 1000);
/// let hopeful = WithGuess::new(&walk, |&n| 3 * n.abs_diff(1000));
/// assert_eq!((hopeful.guess(&0), hopeful.lower_bound(&0)), (Some(3000), Some(0)));
/// ```
pub type WithGuess<P, G> = With<P, Guess<Shared<G>>>;

impl<P: Puzzle, E: Integer, G: Fn(&P::State) -> E> WithGuess<P, G> {
    /// Wraps `puzzle`, which may be a reference.
    pub fn new(puzzle: P, guess: G) -> Self {
        puzzle.guessing(guess)
    }
}

/// What a closure may give as a lower bound.
#[diagnostic::on_unimplemented(
    message = "a lower bound must be an integer, or an `Option` of one, but this one is `{Self}`",
    note = "for `f32` or `f64` costs and bounds, use `fewest::fractional`; with integer costs, round the bound down"
)]
pub trait Estimate {
    fn to_bound(self) -> Option<Cost>;
}

#[diagnostic::do_not_recommend]
impl<I: Integer> Estimate for I {
    #[inline]
    fn to_bound(self) -> Option<Cost> {
        Some(self.clamped())
    }
}

impl<I: Integer> Estimate for Option<I> {
    #[inline]
    fn to_bound(self) -> Option<Cost> {
        self.map(Primitive::clamped)
    }
}

/// A closure that gives an [`Estimate`], as a [`Heuristic`].
#[derive(Clone)]
pub struct Estimated<F>(F);

impl<S, F: Call<S, Output: Estimate>> Heuristic<S> for Estimated<F> {
    #[inline(always)]
    fn estimate(&self, state: &S) -> Option<Cost> {
        self.0.call(state).to_bound()
    }
}

#[derive(Clone)]
pub struct Bound<H>(H);

impl<P: Puzzle, H: Heuristic<P::State>> Adapter<P> for Bound<H> {
    #[inline]
    fn lower_bound(&self, _: &P, state: &P::State) -> Option<Cost> {
        self.0.estimate(state)
    }

    #[inline(always)]
    fn lower_bound_against(&self, _: &P, state: &P::State, limit: Cost) -> Option<Cost> {
        self.0.estimate_against(state, limit)
    }
}

#[derive(Clone)]
pub struct Guess<F>(F);

impl<P: Puzzle, F: Call<P::State, Output: Integer>> Adapter<P> for Guess<F> {
    #[inline]
    fn guess(&self, _: &P, state: &P::State) -> Option<Cost> {
        Some(self.0.call(state).clamped())
    }
}

#[derive(Clone)]
pub struct Backwards<S, F, Moves> {
    goals: Vec<S>,
    predecessors: F,
    form: PhantomData<Moves>,
}

impl<P: Puzzle, F, Moves> Adapter<P> for Backwards<P::State, F, Moves>
where
    Moves: Form<P::State, P::Move>,
    F: Call<P::State, Output: IntoIterator<Item = Moves::Item>>,
{
    #[inline]
    fn predecessors(
        &self,
        _: &P,
        state: &P::State,
    ) -> Option<impl IntoIterator<Item = (P::Move, P::State)>> {
        Some(self.predecessors.call(state).into_iter().map(Moves::split))
    }

    fn goals(&self, _: &P) -> Option<impl IntoIterator<Item = P::State>> {
        Some(self.goals.iter().cloned())
    }
}

#[derive(Clone)]
pub struct Symmetry<F>(F);

impl<P: Puzzle, F: Call<P::State, Output = P::State>> Adapter<P> for Symmetry<F> {
    #[inline]
    fn representative(&self, _: &P, state: &P::State) -> Option<P::State> {
        Some(self.0.call(state))
    }

    /// That mirror images lie in one layer was promised of the puzzle's own symmetry, not of this.
    fn layering(&self, puzzle: &P) -> Layering {
        match puzzle.layering() {
            Layering::Graded => Layering::Forward,
            other => other,
        }
    }
}

#[derive(Clone)]
pub struct Numbering<F> {
    count: usize,
    index: F,
}

impl<P: Puzzle, F: Call<P::State, Output = usize>> Adapter<P> for Numbering<F> {
    #[inline]
    fn dense_index(&self, _: &P, state: &P::State) -> Option<DenseIndex> {
        Some(DenseIndex { index: self.index.call(state), count: self.count })
    }

    /// The puzzle's own would undo another index.
    fn unrank(&self, _: &P, _: usize) -> Option<P::State> {
        None
    }
}

#[derive(Clone)]
pub struct Ranks<F, G> {
    numbering: Numbering<F>,
    state: G,
}

impl<P: Puzzle, F, G> Adapter<P> for Ranks<F, G>
where
    F: Call<P::State, Output = usize>,
    G: Call<usize, Output = P::State>,
{
    #[inline]
    fn dense_index(&self, puzzle: &P, state: &P::State) -> Option<DenseIndex> {
        self.numbering.dense_index(puzzle, state)
    }

    #[inline]
    fn unrank(&self, _: &P, index: usize) -> Option<P::State> {
        Some(self.state.call(&index))
    }
}

#[derive(Clone)]
pub struct HeapSize<F>(F);

impl<P: Puzzle, F: Call<P::State, Output = usize>> Adapter<P> for HeapSize<F> {
    #[inline]
    fn heap_bytes(&self, _: &P, state: &P::State) -> usize {
        self.0.call(state)
    }
}

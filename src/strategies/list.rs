//! The one list of strategies that need no threads, and all that follows from it: their names,
//! their [`Strategy`] and [`Steppable`], and [`StrategyKind`].

use std::error::Error;
use std::fmt;
use std::str::FromStr;

use super::stepwise::{Resumable, Stepwise};
use super::{
    AStar, Anytime, Backtrack, Bfs, Bidirectional, Dfs, FirstPath, Greedy, IdaStar, WeightedAStar,
};
use crate::model::{Puzzle, StopReason};
use crate::run::{Incumbent, Monitor, Outcome, Searched, Stepped, Strategy};
use crate::textbook;

macro_rules! strategies {
    (
        exact { $($exact:ident $exact_name:literal,)* }
        inexact { $($inexact:ident $inexact_name:literal,)* }
        textbook { $($kind:ident $kind_name:literal $plain:ident,)* }
    ) => {
        stepwise!($($exact $exact_name)* $($inexact $inexact_name)*);
        kinds!($($exact $exact_name $exact,)* $($kind $kind_name textbook::$plain,)*);

        impl StrategyKind {
            /// Every tuned kind.
            pub const ALL: &[Self] = &[$(Self::$exact),*];
            /// Every [`textbook`] kind.
            pub const TEXTBOOK: &[Self] = &[$(Self::$kind),*];
        }

        impl Steppable for StrategyKind {
            fn prepare<P: Puzzle>(self) -> Result<AnyRun<P>, StopReason> {
                match self {
                    $(Self::$exact => $exact.prepare(),)*
                    $(Self::$kind)|* => Err(StopReason::Unsupported),
                }
            }
        }
    };
}

/// All that follows from [`Stepwise`].
macro_rules! stepwise {
    ($($strategy:ident $name:literal)*) => {
        /// An enum and no trait object, so that a stepper is `Send` exactly if its puzzle is.
        enum Runs<P: Puzzle> {
            $($strategy($strategy, Option<Box<<$strategy as Stepwise>::Run<P>>>),)*
        }

        impl<P: Puzzle> Resumable<P> for AnyRun<P> {
            fn step(
                &mut self,
                puzzle: &P,
                starts: &[P::State],
                best: &mut Incumbent<P::State, P::Move>,
                monitor: &mut Monitor,
            ) -> Stepped<Outcome<P::State, P::Move>> {
                match &mut self.0 {
                    $(Runs::$strategy(_, Some(run)) => return resume(&mut **run, puzzle, starts, best, monitor),
                    Runs::$strategy(strategy, run) => *run = Some(strategy.begin(puzzle, starts, monitor)?.into()),)*
                }
                Ok(None)
            }
        }

        $(impl<P: Puzzle> Strategy<P> for $strategy {
            fn name(&self) -> &str {
                $name
            }

            #[inline]
            fn search_from(
                &self,
                puzzle: &P,
                starts: &[P::State],
                best: &mut Incumbent<P::State, P::Move>,
                monitor: &mut Monitor,
            ) -> Searched<P> {
                self.run_to_the_end(puzzle, starts, best, monitor)
            }
        }

        impl Steppable for $strategy {
            fn prepare<P: Puzzle>(self) -> Result<AnyRun<P>, StopReason> {
                Ok(AnyRun(Runs::$strategy(self, None)))
            }
        })*
    };
}

/// [`StrategyKind`], from each kind's name and value.
macro_rules! kinds {
    ($($kind:ident $name:literal $strategy:expr,)*) => {
        /// A single-threaded strategy with its default settings, picked at run time. The default
        /// is A*.
        ///
        /// ```
        /// use fewest::{Search, StrategyKind};
        ///
        /// let strategy: StrategyKind = "ida".parse()?;
        /// let puzzle = fewest::from_fn(0, |&n| [((), n + 1)], |&n| n == 3);
        /// assert_eq!(Search::new(&puzzle).run(strategy).solution().unwrap().cost(), 3);
        /// # Ok::<(), fewest::UnknownStrategy>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum StrategyKind {
            $(#[doc = concat!("[`", stringify!($strategy), "`], named `", $name, "`.")]
            $kind,)*
        }

        impl StrategyKind {
            /// The name that it prints as and parses from.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }
        }

        impl<P: Puzzle> Strategy<P> for StrategyKind {
            fn name(&self) -> &str {
                self.as_str()
            }

            fn search_from(
                &self,
                puzzle: &P,
                starts: &[P::State],
                best: &mut Incumbent<P::State, P::Move>,
                monitor: &mut Monitor,
            ) -> Searched<P> {
                match self {
                    $(Self::$kind => $strategy.search_from(puzzle, starts, best, monitor),)*
                }
            }
        }
    };
}

strategies! {
    exact {
        Bfs "bfs",
        Dfs "dfs",
        IdaStar "ida",
        AStar "astar",
        Bidirectional "bidirectional",
        Anytime "anytime",
    }
    inexact {
        FirstPath "first-path",
        WeightedAStar "weighted-astar",
        Greedy "greedy",
        Backtrack "backtrack",
    }
    textbook {
        TextbookBfs "textbook-bfs" Bfs,
        TextbookDfs "textbook-dfs" Dfs,
        TextbookIddfs "textbook-iddfs" Iddfs,
        TextbookIdaStar "textbook-ida" IdaStar,
        TextbookAStar "textbook-astar" AStar,
    }
}

/// A strategy that a [`Stepper`](crate::Stepper) can run: any built-in one that needs no threads,
/// but for [`Perimeter`](crate::Perimeter) and the [`textbook`] ones. A [`StrategyKind`] that
/// names one of those stops at its first step as [`Unsupported`](StopReason::Unsupported).
#[diagnostic::on_unimplemented(
    note = "a stepper takes its strategy by value, and cannot run `Perimeter`, the parallel or textbook strategies, or one of your own"
)]
pub trait Steppable {
    #[doc(hidden)]
    fn prepare<P: Puzzle>(self) -> Result<AnyRun<P>, StopReason>;
}

impl Steppable for &StrategyKind {
    fn prepare<P: Puzzle>(self) -> Result<AnyRun<P>, StopReason> {
        (*self).prepare()
    }
}

/// Any strategy of the list, with its run once that has begun.
pub struct AnyRun<P: Puzzle>(Runs<P>);

/// Out of line, so that strategies with one type of run share its code.
#[inline(never)]
fn resume<P: Puzzle>(
    run: &mut impl Resumable<P>,
    puzzle: &P,
    starts: &[P::State],
    best: &mut Incumbent<P::State, P::Move>,
    monitor: &mut Monitor,
) -> Stepped<Outcome<P::State, P::Move>> {
    run.step(puzzle, starts, best, monitor)
}

impl StrategyKind {
    fn every() -> impl Iterator<Item = Self> {
        Self::ALL.iter().chain(Self::TEXTBOOK).copied()
    }
}

#[allow(clippy::derivable_impls, reason = "the list has no place to mark a default")]
impl Default for StrategyKind {
    fn default() -> Self {
        Self::AStar
    }
}

impl fmt::Display for StrategyKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A name that no [`StrategyKind`] has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownStrategy(String);

impl fmt::Display for UnknownStrategy {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known = Vec::from_iter(StrategyKind::every().map(StrategyKind::as_str)).join(", ");
        write!(f, "unknown strategy {:?}: expected one of {known}", self.0)
    }
}

impl Error for UnknownStrategy {}

impl FromStr for StrategyKind {
    type Err = UnknownStrategy;

    #[inline]
    fn from_str(name: &str) -> Result<Self, UnknownStrategy> {
        let named = Self::every().find(|kind| kind.as_str().eq_ignore_ascii_case(name));
        named.ok_or_else(|| UnknownStrategy(name.to_owned()))
    }
}

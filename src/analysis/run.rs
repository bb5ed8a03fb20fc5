//! A report as a plain record that is not generic. Comparisons and experiments are made of these.

use std::ops::Deref;
use std::sync::Arc;
use std::{fmt, str};

use crate::messages::messages;
use crate::model::{Cost, Distance, Solution, StopReason};
use crate::run::{Outcome, Report, Stats};

/// How one strategy did on one instance.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// The label of the instance.
    pub instance: Label,
    /// The label of the strategy or configuration.
    pub strategy: Arc<str>,
    /// How it ended.
    pub ending: Ending,
    /// The length of the [best solution](Report::best) found, proved or not.
    pub best: Option<Distance>,
    /// No solution costs less than this.
    pub lower_bound: Cost,
    /// The work that it took.
    pub stats: Stats,
}

/// An [`Outcome`] without its solution. It prints as in a comparison's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// As [`Outcome::Solved`].
    Solved,
    /// As [`Outcome::Unsolvable`].
    Unsolvable,
    /// As [`Outcome::NoneWithinBound`].
    NoneWithinBound,
    /// As [`Outcome::Stopped`].
    Stopped(StopReason),
}

messages! {
    Ending,
    Self::Solved => "solved",
    Self::Unsolvable => "unsolvable",
    Self::NoneWithinBound => "none within limit",
    Self::Stopped(reason) => "{reason}",
}

impl<S, M> From<&Outcome<S, M>> for Ending {
    fn from(outcome: &Outcome<S, M>) -> Self {
        match outcome {
            Outcome::Solved(_) => Self::Solved,
            Outcome::Unsolvable => Self::Unsolvable,
            Outcome::NoneWithinBound => Self::NoneWithinBound,
            Outcome::Stopped(stopped) => Self::Stopped(stopped.reason),
        }
    }
}

impl Run {
    /// The row for `report`.
    pub fn new<S, M>(
        instance: impl Into<Label>,
        strategy: impl Into<Arc<str>>,
        report: &Report<S, M>,
    ) -> Self {
        Self {
            instance: instance.into(),
            strategy: strategy.into(),
            ending: report.outcome().into(),
            best: report.best().map(Solution::distance),
            lower_bound: report.lower_bound(),
            stats: *report.stats(),
        }
    }

    /// The length of its solution, if that is proved best.
    pub fn solved(&self) -> Option<Distance> {
        self.best.filter(|_| self.ending == Ending::Solved)
    }

    /// The cost of its solution, if that is proved best.
    pub fn cost(&self) -> Option<Cost> {
        self.solved().map(|length| length.cost)
    }

    /// The length of the solution that it finished with: one that is proved best, or
    /// [good enough](StopReason::GoodEnough).
    #[inline]
    pub(super) fn answer(&self) -> Option<Distance> {
        let is_finished =
            matches!(self.ending, Ending::Solved | Ending::Stopped(StopReason::GoodEnough));
        self.best.filter(|_| is_finished)
    }
}

/// Whether any of the `runs` on one instance found a solution, proved or not, that is cheaper than
/// another had proved possible.
pub(super) fn are_disputed<'r>(mut runs: impl Iterator<Item = &'r Run> + Clone) -> bool {
    let Some(cheapest) = runs.clone().filter_map(|run| run.best).min() else { return false };
    runs.any(|run| run.lower_bound > cheapest.cost || run.ending == Ending::Unsolvable)
}

/// The name of an instance. Any string converts into one, and it reads as a `str`.
#[derive(Clone)]
pub struct Label(Text);

#[derive(Clone)]
enum Text {
    Given(Arc<str>),
    /// A number, and how many digits it has. Allocating them would show beside a tiny search.
    Digits([u8; 20], u8),
}

impl Label {
    #[inline]
    pub(crate) fn numbered(mut number: usize) -> Self {
        let (mut digits, len) = ([0; 20], number.checked_ilog10().unwrap_or(0) as u8 + 1);
        for digit in digits[..len.into()].iter_mut().rev() {
            (*digit, number) = (b'0' + (number % 10) as u8, number / 10);
        }
        Self(Text::Digits(digits, len))
    }
}

impl<T: Into<Arc<str>>> From<T> for Label {
    fn from(text: T) -> Self {
        Self(Text::Given(text.into()))
    }
}

impl Deref for Label {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match &self.0 {
            Text::Given(text) => text,
            Text::Digits(digits, len) => {
                str::from_utf8(&digits[..(*len).into()]).unwrap_or_default()
            }
        }
    }
}

impl PartialEq for Label {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Label {}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}

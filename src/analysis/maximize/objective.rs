//! Branch and bound, as an objective of backtracking.
//!
//! The worth of a state is the greatest total of a path through it. With no bound that is exact. With
//! one it is only a ceiling, since a state that is cut off counts for all that its bound allows.

use crate::engine::backtracking::{Objective, Verdict, Worth};
use crate::model::{Cause, Integer, Over, Primitive};

/// A step down to a path that is already known costs as much as this many recalls earn.
const DESCENT_COST: i64 = 8;
/// So a small search shows every improvement.
const FIRST_CREDIT: i64 = 1 << 13;

/// A closure that a search may have been given. Its type says whether it has, so asking costs nothing.
pub trait Optional<S> {
    type Output;
    const IS_GIVEN: bool;

    fn call(&mut self, state: &S) -> Self::Output;
}

/// Stands for a closure that was not given, and always gives this value.
pub struct Absent<T>(pub(super) T);

impl<S, T: Copy> Optional<S> for Absent<T> {
    type Output = T;
    const IS_GIVEN: bool = false;

    #[inline(always)]
    fn call(&mut self, _: &S) -> T {
        self.0
    }
}

impl<S, T, F: FnMut(&S) -> T> Optional<S> for F {
    type Output = T;
    const IS_GIVEN: bool = true;

    #[inline(always)]
    fn call(&mut self, state: &S) -> T {
        self(state)
    }
}

pub(super) struct Maximizing<B, G> {
    bound: B,
    is_goal: G,
    /// Only a path of a greater total is of interest.
    pub to_beat: i64,
    /// Whether the search is on its way down to a path that is known to be the best yet.
    is_descending: bool,
    descent_credit: i64,
}

#[derive(Clone, Copy)]
pub(super) struct Earned {
    pub total: i64,
    /// The lowest ceiling along the path. Under a true bound no total is higher.
    pub most: i64,
}

/// No path has the least total, so that it can stand for none.
impl Worth for i64 {
    const NOTHING: i64 = i64::MIN;

    #[inline(always)]
    fn and(self, other: i64) -> i64 {
        self.max(other)
    }
}

/// A sum, if it is in the range of totals.
#[inline(always)]
fn add(total: i64, gain: i64) -> Option<i64> {
    total.checked_add(gain).filter(|&sum| sum != i64::NOTHING)
}

/// The total that is nearest to a sum that `gain` has taken out of range.
#[cold]
fn beyond(gain: i64) -> i64 {
    if gain < 0 { i64::NOTHING + 1 } else { i64::MAX }
}

impl<B, G> Maximizing<B, G> {
    pub fn new(bound: B, is_goal: G) -> Self {
        let (to_beat, descent_credit) = (i64::NOTHING, FIRST_CREDIT);
        Self { bound, is_goal, to_beat, is_descending: false, descent_credit }
    }

    /// Notes that the search has reached a path of this `total`.
    pub fn reach(&mut self, total: i64) {
        (self.to_beat, self.is_descending) = (total, false);
    }

    /// Sends the search straight to the first path of this `total`, which is known to exist.
    pub fn descend_to(&mut self, total: i64) {
        (self.to_beat, self.is_descending) = (total.saturating_sub(1), true);
    }
}

impl<S, R: Integer, B, G> Objective<S, R> for Maximizing<B, G>
where
    B: Optional<S, Output: Integer>,
    G: Optional<S, Output = bool>,
{
    type Score = Earned;
    type Worth = i64;

    const START: Earned = Earned { total: 0, most: i64::MAX };

    #[inline(always)]
    fn after(
        _: &impl Over<S, R>,
        earned: Earned,
        _: &S,
        reward: &R,
        _: &S,
    ) -> Result<Option<Earned>, Cause> {
        let total = reward.to_reward().and_then(|reward| add(earned.total, reward));
        Ok(total.map(|total| Earned { total, ..earned }))
    }

    #[inline(always)]
    fn judge(&mut self, _: &impl Over<S, R>, state: &S, earned: &mut Earned) -> Verdict<i64> {
        let is_goal = self.is_goal.call(state);
        let worth = if is_goal || !G::IS_GIVEN { earned.total } else { i64::NOTHING };
        let ceiling = if is_goal {
            earned.total
        } else if B::IS_GIVEN {
            let left = self.bound.call(state).to_reward().unwrap_or(i64::MAX);
            add(earned.total, left).unwrap_or_else(|| beyond(left))
        } else {
            i64::MAX
        };
        earned.most = earned.most.min(ceiling);
        if worth > self.to_beat {
            // It goes on whatever the bound says, which costs little and shows up one that is too low.
            Verdict::Solution { worth, goes_on: !is_goal }
        } else if ceiling <= self.to_beat {
            Verdict::Leaf(worth.max(ceiling))
        } else {
            Verdict::Branch(worth)
        }
    }

    /// An exact worth can show a better path without the search having walked it. Walking each one
    /// would take the length of a path for every state, so most only raise the total to beat.
    #[inline(always)]
    fn recall(&mut self, worth: i64, then: Earned, now: Earned, _: u32) -> Option<i64> {
        if worth == i64::NOTHING {
            return Some(worth);
        }
        let worth = i128::from(worth) - i128::from(then.total) + i128::from(now.total);
        let worth = i64::try_from(worth).ok().filter(|&worth| worth != i64::NOTHING)?;
        self.descent_credit += 1;
        if worth <= self.to_beat {
            Some(worth)
        } else if B::IS_GIVEN {
            None
        } else if self.is_descending || self.descent_credit > 0 {
            self.descent_credit -= DESCENT_COST;
            self.descend_to(worth);
            None
        } else {
            self.to_beat = worth;
            Some(worth)
        }
    }
}

//! Branch and bound, as an objective of backtracking.
//!
//! The worth of a state is the greatest total of a path through it. With no bound that is exact. With
//! one it is only a ceiling, since a state that is cut off counts for all that its bound allows.

use crate::engine::backtracking::{Objective, Verdict, Worth};
use crate::model::{Cause, Integer, Over};

/// A step down to a path that is already known costs as much as this many recalls earn.
const DESCENT_COST: i64 = 8;
/// So a small search shows every improvement.
const FIRST_CREDIT: i64 = 1 << 13;

pub(super) struct Maximizing<B> {
    bound: Option<B>,
    ends_anywhere: bool,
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

impl<B> Maximizing<B> {
    pub fn new(bound: Option<B>, ends_anywhere: bool) -> Self {
        let (to_beat, descent_credit) = (i64::NOTHING, FIRST_CREDIT);
        Self { bound, ends_anywhere, to_beat, is_descending: false, descent_credit }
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

impl<S, R: Integer, E: Integer, B: FnMut(&S) -> E> Objective<S, R> for Maximizing<B> {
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
        let total = reward.to_reward().and_then(|reward| earned.total.checked_add(reward));
        Ok(total.filter(|&total| total != i64::NOTHING).map(|total| Earned { total, ..earned }))
    }

    #[inline(always)]
    fn judge(&mut self, puzzle: &impl Over<S, R>, state: &S, earned: &mut Earned) -> Verdict<i64> {
        let is_goal = puzzle.is_goal(state);
        let worth = if is_goal || self.ends_anywhere { earned.total } else { i64::NOTHING };
        let ceiling = match &mut self.bound {
            _ if is_goal => earned.total,
            Some(bound) => {
                let left = bound(state).to_reward().unwrap_or(i64::MAX);
                earned.total.saturating_add(left).max(i64::NOTHING + 1)
            }
            None => i64::MAX,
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
        } else if self.bound.is_some() {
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

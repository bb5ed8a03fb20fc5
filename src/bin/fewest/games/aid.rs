//! When to get something that speeds a search up, but takes a while itself.
//!
//! The policy: search with what is at hand for as long as the better aid would take to get, and
//! only then get it and begin again. Whichever would have been the right choice, this head start
//! makes a run at most about twice as slow.

use std::sync::Mutex;
use std::time::Duration;

use fewest::{Budget, Stats, StopReason};

use crate::context::Context;
use crate::tasks::answer::Answer;
use crate::threads::lock;

/// Pattern tables, a pruning rule or a perimeter. The puzzles of a batch share it and its head
/// start.
pub struct Aid<T>(Mutex<Stock<T>>);

#[derive(Clone)]
struct Stock<T> {
    at_hand: T,
    /// What is left of it. `None` if there is nothing better to get.
    head_start: Option<Allowance>,
}

/// Limits on a search, beside those of the command line.
#[derive(Clone, Copy, Default)]
pub struct Allowance {
    time: Option<Duration>,
    expansions: Option<u64>,
}

impl<T: Clone> Aid<T> {
    pub fn new(at_hand: T, head_start: Option<Allowance>) -> Self {
        Self(Mutex::new(Stock { at_hand, head_start }))
    }

    pub fn at_hand(&self) -> T {
        lock(&self.0).at_hand.clone()
    }

    pub fn can_improve(&self) -> bool {
        lock(&self.0).head_start.is_some()
    }

    /// The better aid, at once. `improve` is called for it only once, while other threads wait.
    pub fn best(&self, improve: impl FnOnce(T) -> T) -> T {
        let mut stock = lock(&self.0);
        if stock.head_start.take().is_some() {
            stock.at_hand = improve(stock.at_hand.clone());
        }
        stock.at_hand.clone()
    }

    /// Calls `search` under the policy, and for no more than is `allowed` in all.
    pub fn search<'v>(
        &self,
        allowed: Allowance,
        context: &mut Context,
        improve: impl FnOnce(T, &Context) -> T,
        search: impl Fn(&T, Allowance, &mut Context) -> Answer<'v>,
    ) -> Answer<'v> {
        let Stock { at_hand, head_start } = context.wait_for(|_| lock(&self.0).clone());
        let Some(head_start) = head_start else { return search(&at_hand, allowed, context) };
        let first = search(&at_hand, allowed.min(head_start), context);
        drop(at_hand);
        context.wait_for(|puzzle| {
            let left = &mut lock(&self.0).head_start;
            *left = left.map(|left| left.less(&first.stats, puzzle.workers));
        });
        let is_spent = match first.stop_reason() {
            Some(StopReason::Nodes) => head_start.expansions.is_some(),
            Some(StopReason::Time | StopReason::Memory) => head_start.time.is_some(),
            _ => false,
        };
        if !is_spent || context.time_left() == Some(Duration::ZERO) {
            return first;
        }
        let better = context.wait_for(|puzzle| self.best(|at_hand| improve(at_hand, puzzle)));
        search(&better, allowed.less(&first.stats, 1), context).after(first)
    }
}

impl Allowance {
    pub fn time(time: Duration) -> Self {
        Self { time: Some(time), expansions: None }
    }

    pub fn expansions(count: u64) -> Self {
        Self { time: None, expansions: Some(count) }
    }

    pub fn budget(self, context: &Context) -> Budget {
        let budget = context.budget(least(self.time, context.time_left()));
        self.expansions.into_iter().fold(budget, Budget::nodes)
    }

    fn min(self, other: Self) -> Self {
        Self {
            time: least(self.time, other.time),
            expansions: least(self.expansions, other.expansions),
        }
    }

    /// What is left after a search, of which `side_by_side` ran in the same time.
    fn less(self, spent: &Stats, side_by_side: usize) -> Self {
        Self {
            time: self.time.map(|time| time.saturating_sub(spent.elapsed / side_by_side as u32)),
            expansions: self.expansions.map(|count| count.saturating_sub(spent.expanded)),
        }
    }
}

/// The tighter of two limits.
fn least<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
    one.into_iter().chain(other).min()
}

//! Counts a running search's work, and holds it to its budget.
//!
//! A loop pays one comparison for each expansion. Only when the count reaches the next *checkpoint*
//! does the monitor look at the clock, the node limit and the cancel handle. Memory is *reserved*
//! before it is allocated, so a budget is never overrun and then noticed.
//!
//! Five methods run a piece of work under other terms, and restore the old ones afterwards:
//!
//! | method | the work | file |
//! |---|---|---|
//! | `for_nodes` | gets a *turn* of so many expansions, and then pauses | `turns` |
//! | `with_quota` | has its own share of the memory | `memory` |
//! | `with_scratch_memory` | holds its memory only while it runs | `memory` |
//! | `on_subproblem` | proves nothing about the whole search | `proof` |
//! | `on_threads` | is split among threads | `workers` |
//!
//! This file has the counts, and `watch` has the checkpoints.

mod memory;
mod proof;
mod stack;
mod turns;
mod watch;
mod workers;

use std::cell::RefCell;

use memory::Memory;
pub(crate) use memory::Quota;
use proof::Proof;
use stack::StackGuard;
pub(crate) use turns::Stepped;
use turns::Turn;
use watch::Watch;
#[cfg(feature = "parallel")]
pub(crate) use workers::{SharedCounts, Worker};

use super::passes::PassLog;
use super::{Budget, Progress, Stats, Tunings};
use crate::model::{Cost, StopReason};

/// A progress callback that can be called through a shared reference.
pub(crate) type OnProgress<'c> = Box<dyn Fn(&Progress) + 'c>;

pub(crate) fn on_progress<'c>(callback: impl FnMut(&Progress) + 'c) -> OnProgress<'c> {
    let callback = RefCell::new(callback);
    Box::new(move |progress| callback.borrow_mut()(progress))
}

/// What a search is asked for, and how it may go about it.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub max_cost: Option<Cost>,
    pub any_optimal: bool,
    pub hands_over: bool,
    pub widens: bool,
    pub audits: bool,
    pub tunings: &'static Tunings,
}

impl Default for Terms {
    #[inline]
    fn default() -> Self {
        let tunings = &Tunings::USUAL;
        Self {
            max_cost: None,
            any_optimal: false,
            hands_over: true,
            widens: true,
            audits: true,
            tunings,
        }
    }
}

/// What a search has spent and learned. It outlasts the monitor of any one slice.
#[derive(Default)]
pub(crate) struct Ledger {
    pub stats: Stats,
    pub(super) passes: PassLog,
    memory: Memory,
    proof: Proof,
}

impl Ledger {
    pub fn progress(&self) -> Progress {
        let (lower_bound, best_cost) = (self.proof.lower_bound(), self.proof.best_cost);
        Progress { lower_bound, best_cost, stats: self.stats }
    }
}

/// A [`Strategy`](crate::Strategy)'s link to the budget and the statistics.
///
/// The strategy tells it of each step, and passes any error up with `?`. The
/// [`textbook`](crate::textbook) strategies show how.
pub struct Monitor<'a> {
    pub(crate) terms: Terms,
    pub(crate) ledger: Ledger,
    memory_limit: usize,
    watch: Watch<'a>,
    turn: Turn,
    stack: StackGuard,
}

impl<'a> Monitor<'a> {
    #[inline(always)]
    pub(crate) fn new(budget: &Budget, on_progress: Option<&'a dyn Fn(&Progress)>) -> Self {
        Self::on_terms(Terms::default(), budget, on_progress)
    }

    #[inline(always)]
    pub(crate) fn on_terms(
        terms: Terms,
        budget: &Budget,
        on_progress: Option<&'a dyn Fn(&Progress)>,
    ) -> Self {
        Self {
            terms,
            ledger: Ledger::default(),
            memory_limit: budget.memory.unwrap_or(usize::MAX),
            watch: Watch::new(budget, on_progress),
            turn: Turn::ENDLESS,
            stack: StackGuard::default(),
        }
    }

    /// For work that no budget covers.
    pub(crate) fn unlimited() -> Self {
        Self::new(&Budget::new(), None)
    }

    /// The most that a solution may cost, if the search has a bound. The strategy must keep to it:
    /// nothing here does.
    #[inline]
    pub fn max_cost(&self) -> Option<Cost> {
        self.terms.max_cost
    }

    /// As [`max_cost`](Self::max_cost), or `u64::MAX` if there is no limit.
    #[inline]
    pub fn cost_limit(&self) -> Cost {
        self.terms.max_cost.unwrap_or(Cost::MAX)
    }

    /// Whether [any cheapest solution](crate::Search::any_optimal) will do.
    #[inline]
    pub fn any_optimal(&self) -> bool {
        self.terms.any_optimal
    }

    /// Call this before listing a state's successors. It fails once the budget is spent.
    #[inline]
    pub fn expand(&mut self) -> Result<(), StopReason> {
        self.expansions_allowed()?;
        self.count_expanded();
        Ok(())
    }

    /// Call this for each successor that [counts](Stats::generated). The starts are counted already.
    #[inline]
    pub fn generate(&mut self) {
        self.ledger.stats.generated += 1;
    }

    /// Call this for each expansion that [counts as reopened](Stats::reopened).
    #[inline]
    pub fn reopen(&mut self) {
        self.ledger.stats.reopened += 1;
    }

    /// Call this before a depth-first pass that looks for solutions of up to `threshold`.
    pub fn begin_pass(&mut self, threshold: Cost) -> Result<(), StopReason> {
        self.begin_layer(threshold).map(|()| self.ledger.stats.passes += 1)
    }

    /// Call this before generating the states that lie `depth` moves from the start.
    #[inline(always)]
    pub fn begin_layer(&mut self, depth: Cost) -> Result<(), StopReason> {
        while let Err(bytes) = self.ledger.passes.push([depth, self.expanded(), self.generated()]) {
            self.reserve(bytes)?;
            self.ledger.passes.grow()?;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn count_expanded(&mut self) {
        self.ledger.stats.expanded += 1;
    }

    #[inline]
    pub(crate) fn expanded(&self) -> u64 {
        self.ledger.stats.expanded
    }

    #[inline]
    pub(crate) fn generated(&self) -> u64 {
        self.ledger.stats.generated
    }

    #[inline]
    pub(crate) fn tunings(&self) -> &'static Tunings {
        self.terms.tunings
    }
}

//! Iterative deepening: depth-first passes under a rising limit, which is the *threshold*.
//!
//! A pass that finds nothing proves that no solution is cheaper than its cheapest cutoff. That is
//! the *floor*. IDA* as published makes it the next threshold; here the threshold may be *widened*
//! beyond it, to save passes. A pass therefore goes on after a goal until the floor rules out a
//! better one, and so any threshold gives the canonical solution.
//!
//! `threshold` chooses the limits, `depth_first` makes a pass, and `parallel` shares one out.

#[cfg(feature = "parallel")]
mod parallel;
mod threshold;

use std::hash::Hash;

#[cfg(feature = "parallel")]
pub(crate) use parallel::ParallelPasses;
use threshold::Threshold;
pub(crate) use threshold::Widening;

use super::depth_first::{DepthFirst, PassEvent, Stamp, Target, TranspositionTable};
use crate::model::{Distance, Event, Over, StopReason, has_unit_costs};
use crate::run::{Incumbent, Monitor, Outcome, Stepped};

pub(crate) struct Deepening<S, M> {
    threshold: Threshold,
    search: DepthFirst<S, M>,
    is_in_pass: bool,
    stamps_used: u32,
    /// In the passes before this one.
    expanded: u64,
    keeps_re_expanding: bool,
}

/// How a pass ended.
enum PassEnding {
    /// It has found the best solution within its limit, or that there is none.
    Whole,
    /// It used up its allowance, and proved nothing.
    Abandoned,
}

impl<S: Clone + Eq + Hash, M: Clone> Deepening<S, M> {
    /// With a table of `table_size` entries, or the default.
    pub fn new(
        puzzle: &impl Over<S, M>,
        starts: &[S],
        widening: Widening,
        table_size: Option<usize>,
        monitor: &mut Monitor,
    ) -> Self {
        let lowest = starts.iter().filter_map(|start| puzzle.lower_bound(start)).min();
        monitor.prove(lowest.unwrap_or(0));
        let threshold = Threshold::new(lowest, widening, monitor);
        let search = DepthFirst::new(TranspositionTable::new(table_size));
        Self {
            threshold,
            search,
            is_in_pass: false,
            stamps_used: 0,
            expanded: 0,
            keeps_re_expanding: false,
        }
    }

    /// Goes on with a pass, or begins the next.
    pub fn step(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        if let Some(outcome) = self.begin_pass(puzzle, monitor)? {
            return best.verify(outcome, monitor).map(Some);
        }
        let Some(ending) = self.go_on(puzzle, starts, best, monitor)? else { return Ok(None) };
        self.end_pass(ending, best, monitor)
    }

    /// Begins a pass, unless one is under way or the outcome is clear without it.
    fn begin_pass(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        if self.is_in_pass {
            return Ok(None);
        }
        self.expanded += self.threshold.work;
        let Some(floor) = self.threshold.floor(monitor) else {
            return Ok(Some(Outcome::Unsolvable));
        };
        let Some(threshold) = self.threshold.raise(floor, monitor) else {
            return Ok(Some(Outcome::NoneWithinBound));
        };
        monitor.begin_pass(threshold)?;
        puzzle.trace(Event::Pass { threshold });
        // A pruning rule spares only the canonical path, so the table must spare that one too.
        let ranks_by_cost =
            has_unit_costs(puzzle) || monitor.any_optimal() && puzzle.move_pruning().is_none();
        let (stamp, limit) = (self.stamps(1)?, Distance::any_costing(threshold));
        let target = Target { stamp, limit, floor, ranks_by_cost };
        self.is_in_pass = true;
        self.search.begin(puzzle, target, monitor).map(|()| None)
    }

    /// Searches to the next goal, or for a stretch. After a goal it looks only for better ones.
    fn go_on(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<PassEnding> {
        let (Self { threshold, search, .. }, stretch) = (&mut *self, monitor.tunings().stretch);
        // It stops at fixed counts, so that a search in slices decides just as a whole one does.
        let (before, nodes) = (threshold.work, stretch - threshold.work % stretch);
        let step = |monitor: &mut Monitor| search.step(puzzle, starts, monitor);
        match monitor.for_nodes(nodes.min(threshold.allowance()), &mut threshold.work, step)? {
            Some(PassEvent::Goal(length)) if search.target.tighten(length) => {
                search.found.offer_to(best, monitor)?
            }
            Some(_) => return Ok(Some(PassEnding::Whole)),
            None => {}
        }
        if self.threshold.work == before + nodes {
            self.look_for_re_expansion(monitor);
        }
        Ok((self.threshold.allowance() == 0).then_some(PassEnding::Abandoned))
    }

    fn end_pass(
        &mut self,
        ending: PassEnding,
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        self.is_in_pass = false;
        self.look_for_re_expansion(monitor);
        let (cutoffs, found) = (self.search.cutoffs, &mut self.search.found);
        let is_solved = found.distance().is_some_and(|found| found.cost <= self.threshold.limit);
        let outcome = match (ending, cutoffs.cheapest()) {
            (PassEnding::Abandoned, _) => {
                self.threshold.retreat();
                None
            }
            _ if is_solved => found.take().map(Outcome::Solved),
            (_, Some(cheapest)) => {
                self.threshold.pass_failed(cheapest);
                None
            }
            (_, None) => Some(cutoffs.conclude(monitor)?),
        };
        outcome.map(|outcome| best.verify(outcome, monitor)).transpose()
    }

    /// The first of `count` new stamps.
    fn stamps(&mut self, count: usize) -> Result<Stamp, StopReason> {
        let first = self.stamps_used;
        self.stamps_used =
            u32::try_from(u64::from(first) + count as u64).or(Err(StopReason::Memory))?;
        Ok(Stamp { first_of_pass: first, own: first })
    }

    /// Only counts decide when this is called, so that no slicing changes what a search does.
    fn look_for_re_expansion(&mut self, monitor: &Monitor) {
        let expanded = self.expanded + self.threshold.work;
        self.keeps_re_expanding |=
            self.search.duplicates.repeats.are_mostly_repeats(expanded, monitor.tunings().evidence);
    }

    /// Whether the table has shown the passes going over the same few states again and again.
    pub fn keeps_re_expanding(&self) -> bool {
        self.keeps_re_expanding
    }

    /// Whether it has shown that many states are reached by several paths.
    pub fn has_many_duplicates(&self, monitor: &Monitor) -> bool {
        self.search.duplicates.repeats.has_many_duplicates(monitor.tunings().evidence)
    }

    /// The bytes that the table may take, if the states so far are far from filling them.
    pub fn ample_room(&self, monitor: &Monitor) -> Option<usize> {
        self.search.duplicates.table.ample_room(self.search.duplicates.repeats.first, monitor)
    }
}

//! Where a sweep begins: at the ends of some paths, which are in canonical order.

use std::ops::Range;

use crate::model::{Cost, Puzzle, StopReason};
use crate::run::Monitor;
use crate::storage::{Id, metered};

/// How a state was reached.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub distance: Cost,
    pub parent: Id,
    /// Of the [pruning rule](Puzzle::move_pruning).
    pub run: u32,
}

/// A tree of states. Those of its `frontier` are the roots of the sweep.
pub(crate) struct Roots<'a, S> {
    pub(super) states: &'a [S],
    pub(super) links: &'a [Link],
    pub(super) frontier: Range<usize>,
}

impl<S: Clone> Roots<'_, S> {
    /// The states from a source to state `id`. For unit costs.
    pub fn path_to(&self, id: usize) -> Vec<S> {
        let parent = |&id: &usize| {
            Some(self.links[id]).filter(|link| link.distance > 0).map(|link| link.parent as usize)
        };
        let ids = std::iter::successors(Some(id), parent);
        let mut path: Vec<_> = ids.map(|id| self.states[id].clone()).collect();
        path.reverse();
        path
    }
}

/// Every path of some length from a few sources. Unlike stored layers, it keeps paths that meet,
/// since a listing needs them all.
pub(crate) struct Fan<S> {
    states: Vec<S>,
    links: Vec<Link>,
    pub frontier: Range<usize>,
    pub radius: Cost,
}

impl<S: Clone> Fan<S> {
    /// Each source comes with its run of the pruning rule.
    pub fn new(
        puzzle: &impl Puzzle<State = S>,
        sources: impl Iterator<Item = (S, u32)>,
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let mut fan = Self { states: Vec::new(), links: Vec::new(), frontier: 0..0, radius: 0 };
        for (source, run) in sources {
            fan.push(puzzle, source, Link { distance: 0, parent: 0, run }, monitor)?;
        }
        Ok(Self { frontier: 0..fan.states.len(), ..fan })
    }

    /// Makes each path one move longer.
    pub fn widen(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let (rule, distance) = (puzzle.move_pruning(), self.radius + 1);
        for parent in self.frontier.clone() {
            monitor.expand()?;
            let (state, run) = (self.states[parent].clone(), self.links[parent].run);
            for (mv, next) in puzzle.successors(&state) {
                if let Some(run) = rule.as_ref().map_or(Some(0), |rule| rule(run, &mv)) {
                    monitor.generate();
                    self.push(puzzle, next, Link { distance, parent: parent as Id, run }, monitor)?;
                }
            }
        }
        (self.frontier, self.radius) = (self.frontier.end..self.states.len(), distance);
        Ok(())
    }

    fn push(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: S,
        link: Link,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        monitor.reserve(puzzle.heap_bytes(&state))?;
        metered::push(&mut self.states, state, monitor)?;
        metered::push(&mut self.links, link, monitor)
    }

    pub fn roots(&self) -> Roots<'_, S> {
        Roots { states: &self.states, links: &self.links, frontier: self.frontier.clone() }
    }
}

//! Listing and counting the best solutions that meet no state twice, by backtracking over a
//! [`PathDag`].

use std::cell::Cell;
use std::{iter, mem};

use super::backtrack::count_paths;
use super::path_dag::PathDag;
use crate::engine::backtracking::{Backtracking, Listing};
use crate::model::{Puzzle, Solution, StopReason, from_fn, unweighted};
use crate::run::Monitor;
use crate::storage::{Id, metered};

/// A state with its id, and the state by which the path entered its component, unless it is that one.
type Entered<S> = (S, Id, Option<S>);

impl<P: Puzzle> PathDag<'_, P> {
    /// The solutions in move order, each made when it is asked for.
    pub fn iter(&self) -> impl Iterator<Item = Solution<P::State, P::Move>> {
        let onward = |(state, id): &(P::State, Id)| {
            let steps = self.steps(state, *id).expect("the moves changed after they were counted");
            steps.into_iter().map(|(mv, next, id)| (mv, (next, id)))
        };
        let is_goal = |&(_, id): &(P::State, Id)| self.moves_from(id).is_empty();
        let monitor = &mut Monitor::unlimited();
        let mut listing = self.starts.first().map(|start| {
            let ties = from_fn(start.clone(), onward, is_goal);
            (Backtracking::new(&ties, &self.starts, Listing::new(monitor), monitor), ties)
        });
        // A monitor would keep the iterator on one thread, so it holds only the ledger.
        let mut ledger = mem::take(&mut monitor.ledger);
        iter::from_fn(move || {
            let ((search, ties), monitor) = (listing.as_mut()?, &mut Monitor::unlimited());
            mem::swap(&mut ledger, &mut monitor.ledger);
            let search = search.as_mut().map_err(|reason| *reason);
            let next = search.and_then(|search| search.next_solution(ties, monitor));
            mem::swap(&mut ledger, &mut monitor.ledger);
            let (moves, states) = next.expect("there is memory for a solution")?.into_parts();
            let states = states.into_iter().map(|(state, _)| state).collect();
            Some(Solution::new(moves, states, self.cost?))
        })
    }

    /// How many solutions [`iter`](Self::iter) gives. It saturates.
    ///
    /// A path cannot return to a strongly connected component that it has left. So the count from a
    /// state where it enters one is the same every time. Backtracking remembers that count, since an
    /// [`Entered`] state of that kind lies on no cycle.
    pub fn count_loop_free(&self, monitor: &mut Monitor) -> Result<u128, StopReason> {
        let (components, fault) = (&self.components(monitor)?, Cell::new(None));
        let onward = |(state, id, entrance): &Entered<P::State>| {
            let steps = self.steps(state, *id).inspect_err(|&cause| fault.set(Some(cause)));
            let entrance = entrance.as_ref().unwrap_or(state);
            let steps = steps.into_iter().flatten().filter(|(_, next, _)| next != entrance);
            Vec::from_iter(steps.map(|(_, next, to)| {
                let is_within = components[to as usize] == components[*id as usize];
                (next, to, is_within.then(|| entrance.clone()))
            }))
        };
        let mut starts = metered::with_capacity(self.starts.len(), monitor)?;
        starts.extend(self.starts.iter().map(|(start, id)| (start.clone(), *id, None)));
        let Some(first) = starts.first().cloned() else { return Ok(0) };
        let ties = unweighted(first, onward, |&(_, id, _)| self.moves_from(id).is_empty())
            .owning(|(state, ..)| 2 * self.puzzle.heap_bytes(state));
        let mut count = 0;
        count_paths(&ties, &starts, &mut count, monitor)?;
        fault.get().map_or(Ok(count), |cause| Err(monitor.blame(cause)))
    }

    /// By state, a number that it shares with those it lies on a cycle with: Gabow's path-based
    /// search for strongly connected components.
    fn components(&self, monitor: &mut Monitor) -> Result<Vec<u32>, StopReason> {
        // Until its component is closed, a state's label is its place in `open`, from 1.
        let mut labels: Vec<u32> = metered::zeroed(self.len(), monitor)?;
        let (mut open, mut roots, mut path) = (Vec::new(), Vec::new(), Vec::new());
        let (mut starts, mut component) = (self.starts.iter().map(|&(_, id)| id), u32::MAX);
        for round in 0.. {
            monitor.poll_round(round)?;
            let next = match path.last_mut() {
                Some((_, moves)) => Iterator::next(moves).map(|(_, to): &(_, Id)| *to),
                None => starts.next(),
            };
            match next.map(|id| (id, labels[id as usize])) {
                Some((id, 0)) => {
                    metered::push(&mut open, id, monitor)?;
                    labels[id as usize] = open.len() as u32;
                    metered::push(&mut roots, labels[id as usize], monitor)?;
                    metered::push(
                        &mut path,
                        (labels[id as usize], self.moves_from(id).iter()),
                        monitor,
                    )?;
                }
                Some((_, label)) => while roots.pop_if(|root| *root > label).is_some() {},
                None => {
                    let Some((label, _)) = path.pop() else { break };
                    if roots.pop_if(|root| *root == label).is_some() {
                        open.drain(label as usize - 1..)
                            .for_each(|id| labels[id as usize] = component);
                        component -= 1;
                    }
                }
            }
        }
        Ok(labels)
    }
}

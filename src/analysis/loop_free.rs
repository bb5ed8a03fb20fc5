//! Listing and counting the best solutions that meet no state twice.

use std::{iter, slice};

use fxhash::FxHashSet;

use super::path_dag::{PathDag, Successor};
use crate::model::{Cause, Puzzle, Solution, StopReason};
use crate::run::Monitor;
use crate::storage::{Id, metered};

/// A depth-first walk over the paths of a [`PathDag`], in move order.
///
/// Where free moves form cycles, the path can wall itself in. A state from which it found no goal
/// then stays blocked for as long as the walls stand, as in Johnson's listing of cycles. So the
/// time from one solution to the next is polynomial.
struct PathLister<'d, 'p, P: Puzzle> {
    dag: &'d PathDag<'p, P>,
    starts: slice::Iter<'d, (P::State, Id)>,
    path: Vec<ListedState<P>>,
    /// The states of the path, and those that it has walled in. Empty if there is no cycle.
    blocked: FxHashSet<P::State>,
    walled_in: Vec<P::State>,
}

struct ListedState<P: Puzzle> {
    /// `None` at the start.
    mv: Option<P::Move>,
    state: P::State,
    id: Id,
    /// The first last.
    untried: Vec<Successor<P>>,
    /// How many solutions begin with the path so far.
    solutions: u128,
    walled_in_before: usize,
}

type Extension<P> = (Option<<P as Puzzle>::Move>, <P as Puzzle>::State, Id);

impl<'d, 'p, P: Puzzle> PathLister<'d, 'p, P> {
    fn new(dag: &'d PathDag<'p, P>) -> Self {
        let (path, blocked, walled_in) = Default::default();
        Self { dag, starts: dag.starts.iter(), path, blocked, walled_in }
    }

    /// The next way on from the end of the path.
    fn next_extension(&mut self) -> Option<Extension<P>> {
        let Some(end) = self.path.last_mut() else {
            return self.starts.next().map(|(start, id)| (None, start.clone(), *id));
        };
        let mut steps = iter::from_fn(|| end.untried.pop());
        steps
            .find(|(_, next, _)| !self.blocked.contains(next))
            .map(|(mv, to, id)| (Some(mv), to, id))
    }

    /// Lengthens the path, and says whether that makes it a solution.
    fn enter(&mut self, (mv, state, id): Extension<P>) -> Result<bool, Cause> {
        if self.dag.count.is_none() {
            self.blocked.insert(state.clone());
        }
        let (untried, walled_in_before) = (self.dag.steps(&state, id)?, self.walled_in.len());
        let is_goal = untried.is_empty();
        self.path.push(ListedState {
            mv,
            state,
            id,
            untried,
            solutions: is_goal.into(),
            walled_in_before,
        });
        Ok(is_goal)
    }

    /// Shortens the path. Gives the state that it leaves, and the solutions found beyond that.
    fn leave(&mut self) -> Option<(Id, u128)> {
        let ListedState { state, id, solutions, walled_in_before, .. } = self.path.pop()?;
        self.walled_in.push(state);
        // This state leads to a goal, so those that it walled in may too, once it is off the path.
        if solutions > 0 {
            for state in self.walled_in.drain(walled_in_before..) {
                self.blocked.remove(&state);
            }
        }
        self.credit(solutions);
        Some((id, solutions))
    }

    fn credit(&mut self, solutions: u128) {
        if let Some(end) = self.path.last_mut() {
            end.solutions = end.solutions.saturating_add(solutions);
        }
    }

    /// About what it holds, if every state is like the last.
    fn bytes(&self) -> usize {
        let Some(ListedState { state, untried, .. }) = self.path.last() else { return 0 };
        let states = self.blocked.capacity() + self.walled_in.len();
        let each = size_of::<Successor<P>>() + self.dag.puzzle.heap_bytes(state);
        self.path.capacity() * size_of::<ListedState<P>>()
            + (states + self.path.len() * (untried.len() + 1)) * each
    }
}

impl<P: Puzzle> PathDag<'_, P> {
    /// The solutions in move order, each made when it is asked for.
    pub fn iter(&self) -> impl Iterator<Item = Solution<P::State, P::Move>> {
        let mut walk = PathLister::new(self);
        iter::from_fn(move || {
            loop {
                let Some(extension) = walk.next_extension() else {
                    walk.leave()?;
                    continue;
                };
                if walk.enter(extension).expect("the moves changed after they were counted") {
                    let moves = walk.path.iter().filter_map(|frame| frame.mv.clone());
                    let states = walk.path.iter().map(|frame| frame.state.clone());
                    return Some(Solution::new(moves.collect(), states.collect(), self.cost?));
                }
            }
        })
    }

    /// How many solutions [`iter`](Self::iter) gives. It saturates.
    ///
    /// A path cannot return to a strongly connected component that it has left. So the count from a
    /// state where it enters one is the same every time, and only the paths within a component are
    /// walked.
    pub fn count_loop_free(&self, monitor: &mut Monitor) -> Result<u128, StopReason> {
        let components = self.components(monitor)?;
        let mut known: Vec<u128> = metered::zeroed(components.len(), monitor)?;
        let (mut walk, mut reserved) = (PathLister::new(self), 0);
        let is_entrance = |walk: &PathLister<P>, id: Id| {
            walk.path
                .last()
                .is_none_or(|end| components[end.id as usize] != components[id as usize])
        };
        loop {
            match walk.next_extension() {
                Some((.., id)) if is_entrance(&walk, id) && known[id as usize] > 0 => {
                    walk.credit(known[id as usize]);
                }
                Some(extension) => {
                    monitor.expand()?;
                    walk.enter(extension).map_err(|cause| monitor.blame(cause))?;
                    monitor.reserve(walk.bytes().saturating_sub(reserved))?;
                    reserved = walk.bytes().max(reserved);
                }
                None => match walk.leave() {
                    Some((id, count)) if is_entrance(&walk, id) => known[id as usize] = count,
                    Some(_) => {}
                    None => break,
                },
            }
        }
        Ok(self.starts.iter().map(|&(_, id)| known[id as usize]).fold(0, u128::saturating_add))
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

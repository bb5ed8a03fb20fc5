//! Breadth-first search, one layer at a time.

use std::hash::Hash;
use std::ops::Range;

use smallvec::SmallVec;

use super::path::{copy_states, keeps_moves, repeated, retrace};
use crate::model::{Cost, Over, Solution, StopReason};
use crate::run::{Monitor, Outcome};
use crate::storage::{FITS_IN_CACHE, Id, Key, Parents, Store, is_light, metered};

/// Successors wait in batches of this many, so that their cache misses overlap.
pub(super) const BATCH: usize = 192;
/// How many parents are expanded together, at least and at most.
const GROUP: [usize; 2] = [if cfg!(test) { 1 } else { 4 }, 64];

/// Every state within some number of moves of the starts. The store doubles as the queue.
///
/// Parents are expanded in order and their moves tried in order, so each layer is sorted by the
/// canonical path to its states, and a state's first parent lies on that path.
pub(crate) struct BreadthFirst<S, M, const IDS: bool = false> {
    pub states: Store<S, IDS>,
    /// The first parent of each state, if paths are wanted.
    parents: Option<Parents>,
    /// Stands for every move, if moves hold no data.
    pub any_move: Option<M>,
    start_count: Id,
    /// The outermost whole layer, and its distance from the starts.
    pub frontier: Range<Id>,
    pub depth: Cost,
    /// The first state of the frontier that has not been expanded.
    pub next: Id,
    batch: Vec<Waiting<S>>,
}

/// A successor that has yet to be looked up, after the id of its parent.
pub(super) type Waiting<S> = (Id, S, Key<S>);

pub(crate) enum Paths {
    Kept,
    Dropped,
}

/// A state just beyond the frontier, and its parent.
pub(crate) struct Found<S> {
    pub parent: Id,
    pub state: S,
}

/// What a caller wants of the states beyond the frontier.
pub(crate) struct Filter<W, A> {
    /// Ends the search at a state.
    pub is_wanted: W,
    /// Sees each other state once, and says whether to store it.
    pub admits: A,
}

/// Stores every state, and wants none.
pub(crate) fn everything<S>() -> Filter<impl Fn(&S) -> bool, impl FnMut(&S) -> bool> {
    Filter { is_wanted: |_: &S| false, admits: |_: &S| true }
}

impl<S: Clone + Eq + Hash, M: Clone, const IDS: bool> BreadthFirst<S, M, IDS> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(
        puzzle: &impl Over<S, M>,
        starts: impl IntoIterator<Item = S>,
        paths: Paths,
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let mut starts = starts.into_iter().peekable();
        let mut states = Store::for_states_like(puzzle, starts.peek(), monitor)?;
        let mut parents = matches!(paths, Paths::Kept).then(Parents::default);
        for (round, start) in starts.enumerate() {
            monitor.poll_round(round)?;
            if states.insert(puzzle, start, monitor)?.is_some() {
                parents.as_mut().map_or(Ok(()), |parents| parents.push(0, monitor))?;
            }
        }
        let (start_count, batch) = (states.len() as Id, Vec::new());
        let frontier = 0..start_count;
        Ok(Self {
            states,
            parents,
            any_move: None,
            start_count,
            frontier,
            depth: 0,
            next: 0,
            batch,
        })
    }

    /// Looks one layer further for a goal. `None` leaves the matter open.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn look_further(
        &mut self,
        puzzle: &impl Over<S, M>,
        admits: impl FnMut(&S) -> bool,
        monitor: &mut Monitor,
    ) -> Result<Option<Outcome<S, M>>, StopReason> {
        if let Some(outcome) = self.verdict(puzzle, monitor) {
            return Ok(Some(outcome));
        }
        let mut filter = Filter { is_wanted: |state: &S| puzzle.is_goal(state), admits };
        let Some(goal) = self.advance(puzzle, &mut filter, monitor)? else { return Ok(None) };
        let solution = self.solution_at(puzzle, goal, monitor)?;
        Ok(Some(Outcome::Solved(solution)))
    }

    /// The outcome, if it is clear without another layer.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn verdict(
        &self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Option<Outcome<S, M>> {
        if self.next == 0
            && let Some(goal) = self.states.states().iter().find(|start| puzzle.is_goal(start))
        {
            Some(Outcome::Solved(Solution::new(Vec::new(), vec![goal.clone()], 0)))
        } else if self.frontier.is_empty() {
            Some(Outcome::Unsolvable)
        } else if self.depth >= monitor.cost_limit() {
            Some(Outcome::NoneWithinBound)
        } else {
            monitor.prove(self.depth + 1);
            None
        }
    }

    /// Adds the next layer, or stops halfway at the first state that is wanted.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn advance(
        &mut self,
        puzzle: &impl Over<S, M>,
        filter: &mut Filter<impl Fn(&S) -> bool, impl FnMut(&S) -> bool>,
        monitor: &mut Monitor,
    ) -> Result<Option<Found<S>>, StopReason> {
        while self.next < self.frontier.end {
            if let Some(found) = self.expand_some(puzzle, filter, monitor)? {
                return Ok(Some(found));
            }
        }
        self.close_layer();
        Ok(None)
    }

    /// Makes the states beyond the frontier the new frontier.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn close_layer(&mut self) {
        self.frontier = self.frontier.end..self.states.len() as Id;
        self.depth += 1;
    }

    /// Expands the next state of the frontier, or in a large search the next few.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn expand_some(
        &mut self,
        puzzle: &impl Over<S, M>,
        filter: &mut Filter<impl Fn(&S) -> bool, impl FnMut(&S) -> bool>,
        monitor: &mut Monitor,
    ) -> Result<Option<Found<S>>, StopReason> {
        if self.states.is_crowded() {
            self.states.make_room(puzzle, monitor)?;
        }
        let allowed = monitor.expansions_allowed()?;
        let waiting = (self.frontier.end - self.next) as usize;
        if is_light::<S>() && self.states.len() > FITS_IN_CACHE && waiting >= GROUP[0] {
            let count = waiting.min(allowed.min(GROUP[1] as u64) as usize);
            return self.expand_group(puzzle, count, filter, monitor);
        }

        let parent = self.next;
        self.next += 1;
        monitor.count_expanded();
        let mut found = None;
        let (from, mut states) = self.states.lend(parent);
        for (mv, state) in puzzle.successors(&from) {
            monitor.generate();
            let key = states.key(puzzle, &state);
            if states.find(puzzle, &state, &key).is_some() {
                continue;
            }
            if keeps_moves(puzzle) {
                self.any_move = Some(mv);
            }
            if (filter.is_wanted)(&state) {
                found = Some(Found { parent, state });
                break;
            } else if (filter.admits)(&state) {
                states.push(puzzle, state, &key, monitor)?;
                self.parents.as_mut().map_or(Ok(()), |parents| parents.push(parent, monitor))?;
            }
        }
        self.states.settle(monitor)?;
        Ok(found)
    }

    /// Expands `count` states, with the same result as one by one but far fewer stalls.
    #[inline(never)]
    fn expand_group(
        &mut self,
        puzzle: &impl Over<S, M>,
        count: usize,
        filter: &mut Filter<impl Fn(&S) -> bool, impl FnMut(&S) -> bool>,
        monitor: &mut Monitor,
    ) -> Result<Option<Found<S>>, StopReason> {
        let first = self.next;
        self.next += count as Id;
        let mut group = SmallVec::<[S; GROUP[1]]>::new();
        group.extend(self.states.states()[first as usize..][..count].iter().cloned());
        let lists = group.iter().map(|parent| puzzle.successors(parent));
        let found = if has_light_items(&lists) {
            self.enqueue_at_once(puzzle, first, lists, filter, monitor)?
        } else {
            self.enqueue(puzzle, first, lists, filter, monitor)?
        };
        self.store_batch(puzzle, &mut filter.admits, monitor)?;
        Ok(found)
    }

    /// Asks for all the lists before it looks at any, so that whatever the puzzle has to fetch
    /// from memory is fetched for all of them at once.
    // Not inlined, so that heavy lists never get this much of the stack.
    #[inline(never)]
    fn enqueue_at_once(
        &mut self,
        puzzle: &impl Over<S, M>,
        first: Id,
        lists: impl Iterator<Item: IntoIterator<Item = (M, S)>>,
        filter: &mut Filter<impl Fn(&S) -> bool, impl FnMut(&S) -> bool>,
        monitor: &mut Monitor,
    ) -> Result<Option<Found<S>>, StopReason> {
        let mut held = SmallVec::<[_; GROUP[1]]>::new();
        held.extend(lists);
        self.enqueue(puzzle, first, held.drain(..), filter, monitor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enqueue(
        &mut self,
        puzzle: &impl Over<S, M>,
        first: Id,
        lists: impl Iterator<Item: IntoIterator<Item = (M, S)>>,
        filter: &mut Filter<impl Fn(&S) -> bool, impl FnMut(&S) -> bool>,
        monitor: &mut Monitor,
    ) -> Result<Option<Found<S>>, StopReason> {
        for (parent, successors) in (first..).zip(lists) {
            monitor.count_expanded();
            for (_, state) in successors {
                monitor.generate();
                if (filter.is_wanted)(&state) {
                    return Ok(Some(Found { parent, state }));
                }
                let key = self.states.key(puzzle, &state);
                self.states.prefetch(&key);
                metered::push(&mut self.batch, (parent, state, key), monitor)?;
                if self.batch.len() >= BATCH {
                    self.store_batch(puzzle, &mut filter.admits, monitor)?;
                }
            }
        }
        Ok(None)
    }

    #[inline(never)]
    fn store_batch(
        &mut self,
        puzzle: &impl Over<S, M>,
        admits: &mut impl FnMut(&S) -> bool,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        self.batch.iter_mut().for_each(|(_, _, key)| self.states.guess(key));
        let mut batch = std::mem::take(&mut self.batch);
        for (parent, state, key) in batch.drain(..) {
            if !self.states.contains(puzzle, &state, &key) && admits(&state) {
                self.store(puzzle, (parent, state, key), monitor)?;
            }
        }
        self.batch = batch;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn store(
        &mut self,
        puzzle: &impl Over<S, M>,
        (parent, state, key): Waiting<S>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        self.states.adder().push(puzzle, state, &key, monitor)?;
        self.parents.as_mut().map_or(Ok(()), |parents| parents.push(parent, monitor))
    }

    /// The state before `id` on the canonical path to it.
    pub fn parent(&self, id: Id) -> Option<Id> {
        self.parents.as_ref()?.lineage(id).nth(1).filter(|_| id >= self.start_count)
    }

    /// The states on the canonical path to `id`, with room for `capacity` in all.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn states_to(
        &self,
        puzzle: &impl Over<S, M>,
        id: Id,
        capacity: usize,
        monitor: &mut Monitor,
    ) -> Result<Vec<S>, StopReason> {
        let mut lineage = self.parents.as_ref().ok_or(StopReason::Unsupported)?.lineage(id);
        let mut is_whole = false;
        let back_to_a_start = std::iter::from_fn(|| {
            let id = lineage.next().filter(|_| !is_whole)?;
            is_whole = id < self.start_count;
            Some(&self.states[id])
        });
        let mut path = copy_states(puzzle, back_to_a_start, capacity, monitor)?;
        path.reverse();
        Ok(path)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn solution_at(
        &self,
        puzzle: &impl Over<S, M>,
        goal: Found<S>,
        monitor: &mut Monitor,
    ) -> Result<Solution<S, M>, StopReason> {
        let mut path = self.states_to(puzzle, goal.parent, self.depth as usize + 2, monitor)?;
        path.push(goal.state);
        let moves = repeated(self.any_move.as_ref(), path.len() - 1, monitor)?;
        retrace(puzzle, path, moves, monitor)
    }

    /// Gives the search's memory back to the budget.
    pub fn free(self, puzzle: &impl Over<S, M>, monitor: &mut Monitor) {
        self.parents.into_iter().for_each(|parents| parents.free(monitor));
        metered::free(self.batch, monitor);
        self.states.free(puzzle, monitor);
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn has_light_items<I: Iterator>(_: &I) -> bool {
    !std::mem::needs_drop::<I::Item>() && size_of::<I::Item>() <= 256
}

impl<S: Clone + Eq + Hash, M: Clone> BreadthFirst<S, M> {
    /// Drops all but the frontier and the `kept` states before it, once that frees enough to pay
    /// for the work. Only between layers, and without paths.
    pub fn forget_all_but(
        &mut self,
        puzzle: &impl Over<S, M>,
        kept: Id,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let old = self.frontier.start.saturating_sub(kept);
        if old as usize >= (self.states.len() / 8).max(BATCH) {
            self.states.forget(puzzle, old as usize, monitor)?;
            self.frontier = self.frontier.start - old..self.frontier.end - old;
            self.next = self.frontier.start;
        }
        Ok(())
    }
}

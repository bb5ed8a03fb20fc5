//! What is known of the states around the goals, and how it grows.

use std::hash::Hash;

use super::filter::{BloomFilter, OuterLayers, hash_of};
use super::layers::StoredLayers;
use super::roots::Roots;
use super::sweep::{Aim, Sweep, Swept};
use crate::engine::audit::{Auditor, Sample, Side, WayBack};
use crate::engine::path::{complete, retrace};
use crate::model::{
    Cause, Cost, Distance, Layering, Puzzle, Reversed, Solution, StopReason, UnitCosts,
    has_unit_costs,
};
use crate::run::Monitor;

/// What a search may take when its budget does not say.
const DEFAULT_MEMORY: usize = 1 << 30;
/// The size of a layer is estimated from the paths below so many states, at least so far apart.
const SAMPLES: usize = 101;
const LEAST_STRIDE: usize = 13;
/// More would mean that the paths have all but stopped branching.
const MOST_FILTERS: usize = 32;
/// Later searches may be easier than this one, so the table is grown for no more of them than this.
const FORESIGHT: usize = 16;
/// A pass ends early if it finds a goal.
const LIKELY_SHARE: f64 = 0.5;

/// Carries out a sweep, on one thread or several.
pub(crate) type RunSweep<'c, P> =
    &'c dyn Fn(&Sweep<P>, &mut Monitor) -> Result<Swept<<P as Puzzle>::State>, StopReason>;

/// Inner layers of whole states and, with unit costs, a filter for each distance beyond it. A false
/// hit in a filter only lowers a bound.
pub(crate) struct GoalDistances<S> {
    pub inner: StoredLayers<S>,
    /// How far their audit has come.
    pub sample: Sample,
    /// They begin where the inner layers end, but for a table that is fresh from a file and has
    /// none of those.
    pub(super) outer: OuterLayers,
    /// Of the goals that it was made for.
    pub(super) fingerprint: Option<u64>,
    /// The states generated to build it, and by the searches that have used it.
    built: f64,
    pub searched: f64,
    /// How many searches it has been opened for, and how many are expected if that is known.
    searches: usize,
    expected: usize,
    /// A search's memory that was too little for another layer.
    full_at: usize,
}

impl<S> Default for GoalDistances<S> {
    fn default() -> Self {
        Self::new(None, OuterLayers::default())
    }
}

pub(crate) fn memory_for(monitor: &Monitor) -> usize {
    if monitor.memory_limit() == usize::MAX { DEFAULT_MEMORY } else { monitor.memory_limit() }
}

impl<S> GoalDistances<S> {
    pub(super) fn new(fingerprint: Option<u64>, outer: OuterLayers) -> Self {
        let built = outer.filters.iter().map(|filter| filter.entries as f64).sum();
        let sample = Sample::new(Side::Backward);
        let (inner, searched, searches, expected, full_at) = Default::default();
        Self { inner, sample, outer, fingerprint, built, searched, searches, expected, full_at }
    }

    pub fn bytes(&self) -> usize {
        self.inner.bytes + self.outer.bytes()
    }

    /// Whether it has its goals, and no gap before its filters.
    pub(super) fn is_open(&self) -> bool {
        let has_gap = self.has_filters() && self.inner.radius + 1 < self.outer.first;
        self.fingerprint.is_some() && self.inner.states.len() > 0 && !has_gap
    }

    /// With unit costs, it covers every state up to this far from a goal.
    pub fn radius(&self) -> Cost {
        self.inner.radius + self.outer.filters.len() as Cost
    }

    pub fn has_filters(&self) -> bool {
        !self.outer.filters.is_empty()
    }

    /// The sizes of the last three layers, the outermost first.
    fn sizes(&self) -> [f64; 3] {
        let inner = self.inner.sizes.into_iter().map(|size| size as u64);
        let mut sizes = inner.chain(self.outer.filters.iter().map(|filter| filter.entries)).rev();
        std::array::from_fn(|_| sizes.next().unwrap_or(0).max(1) as f64)
    }

    /// How many times larger a layer is than the one before. Some puzzles alternate.
    pub fn growth(&self) -> f64 {
        let [last, _, third] = self.sizes();
        (last / third).sqrt().max(1.0)
    }

    fn next_size(&self) -> f64 {
        self.sizes()[1] * self.growth().powi(2)
    }

    /// Notes that one more of the `expected` searches has begun.
    pub fn count_search(&mut self, expected: usize) {
        (self.searches, self.expected) = (self.searches + 1, expected);
    }

    /// Whether the table, with another layer, would have cost less than the searching that is
    /// likely to come. `work` is that of the next pass.
    pub fn is_worth_growing(&self, work: f64) -> bool {
        // Where nobody has said, the future is taken to be as long as the past.
        let (repeats, past) = match self.expected.checked_sub(self.searches) {
            Some(later) => {
                (FORESIGHT.min(later + 1), ((later + 1) as f64 / self.searches as f64).min(1.0))
            }
            None => (1, 1.0),
        };
        self.built + self.next_size() <= past * self.searched + repeats as f64 * work * LIKELY_SHARE
    }
}

impl<S: Clone + Eq + Hash> GoalDistances<S> {
    /// Makes the table ready for a search, whose budget it counts against. A table that was
    /// made for other goals begins again.
    pub fn open<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let reversed = Reversed::new(puzzle);
        let goals = |monitor: &mut Monitor| reversed.starts().map_err(|lack| monitor.lacks(lack));
        let mut fingerprint = u64::from(has_unit_costs(puzzle));
        // A list of predecessors may leave out what the puzzle's own start cannot reach.
        let start = puzzle.start();
        if !is_its_own_reverse(puzzle) && puzzle.predecessors(&start).is_some() {
            fingerprint ^= hash_of(puzzle, &start).rotate_left(2);
        }
        for (round, goal) in goals(monitor)?.enumerate() {
            monitor.poll_round(round)?;
            let near = (round == 0).then(|| reversed.successors(&goal)).into_iter().flatten();
            let hashes = near.take(4096).map(|(_, before)| hash_of(puzzle, &before).rotate_left(1));
            fingerprint =
                hashes.fold(fingerprint.wrapping_add(hash_of(puzzle, &goal)), u64::wrapping_add);
        }
        if self.fingerprint.replace(fingerprint) != Some(fingerprint) {
            *self = Self::new(Some(fingerprint), OuterLayers::default());
        }
        // A smaller budget than the last one's costs the outermost layers.
        while self.bytes() > monitor.memory_left() / 16 * 15 && self.outer.filters.pop().is_some() {
        }
        if monitor.reserve(self.bytes()).is_err() {
            *self = Self::new(Some(fingerprint), OuterLayers::default());
        }
        if self.inner.states.len() == 0 {
            let inner = StoredLayers::around(&reversed, goals(monitor)?, monitor)?;
            self.inner = monitor.confirm().map(|()| inner)?;
        }
        self.inner.is_full &= memory_for(monitor) <= self.full_at;
        while self.has_filters() && self.inner.radius + 1 < self.outer.first {
            if !self.grow_inner(puzzle, None, monitor)? {
                monitor.release(self.outer.filters.drain(..).map(|filter| filter.bytes()).sum());
            }
        }
        Ok(())
    }

    /// Whether a state that it lacks may yet be within `cost` of a goal.
    pub fn is_short_of(&self, puzzle: &impl Puzzle<State = S>, cost: Cost) -> bool {
        let filters = self.outer.filters.len() as Cost;
        self.inner.beyond(puzzle).is_some_and(|beyond| beyond.saturating_add(filters) <= cost)
    }

    /// A lower bound on the cost from `state` to a goal, or `None` if it has no way there. It may
    /// say less where the answer cannot be above `limit`.
    #[inline]
    pub fn bound(&self, puzzle: &impl Puzzle<State = S>, state: &S, limit: Cost) -> Option<Cost> {
        let Some(beyond) = self.inner.beyond(puzzle) else {
            return self.inner.distance(puzzle, state);
        };
        // The table cannot give more than the limit, so the lookup would prune nothing.
        if limit != Cost::MAX && limit >= beyond + self.outer.filters.len() as Cost {
            return Some(0);
        }
        Some(match self.inner.distance(puzzle, state) {
            Some(distance) => distance.min(beyond),
            None if !self.has_filters() => beyond,
            None => {
                let hash = hash_of(puzzle, state);
                beyond
                    + self.outer.filters.iter().take_while(|filter| !filter.may_hold(hash)).count()
                        as Cost
            }
        })
    }

    /// Reaches further, and says whether it could.
    pub fn grow<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        run_sweep: RunSweep<P>,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        if memory_for(monitor) <= self.full_at || self.inner.beyond(puzzle).is_none() {
            return Ok(false);
        }
        let (before, radius) = (monitor.generated(), self.radius());
        let has_grown = if P::UNIT_COSTS {
            // Once the filters are at their limit, only the inner layers can go on, whatever it costs.
            let work = self.next_size().max(self.built);
            let work = (self.outer.filters.len() < MOST_FILTERS).then_some(work);
            while self.radius() == radius && self.grow_inner(puzzle, work, monitor)? {}
            self.radius() > radius
                || self.inner.frontier.is_empty()
                || self.outer.filters.len() < MOST_FILTERS
                    && self.add_filter(puzzle, run_sweep, monitor)?
        } else {
            self.grow_inner(puzzle, None, monitor)?
        };
        self.built += (monitor.generated() - before) as f64;
        if !has_grown {
            self.full_at = memory_for(monitor);
        }
        Ok(has_grown)
    }

    /// If a sweep of so much `work` is to come, it grows only if that pays.
    fn grow_inner<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        work: Option<f64>,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        fn grow<P: Puzzle>(
            inner: &mut StoredLayers<P::State>,
            puzzle: &P,
            work: Option<f64>,
            monitor: &mut Monitor,
        ) -> Result<bool, StopReason> {
            match work {
                Some(work) => inner.grow_for(puzzle, work, memory_for(monitor), monitor),
                None => inner.grow(puzzle, memory_for(monitor) / 2, monitor),
            }
        }
        let (reversed, before) = (Reversed::new(puzzle), self.inner.states.len());
        let has_grown = match is_its_own_reverse(puzzle) {
            true => grow(&mut self.inner, puzzle, work, monitor),
            false => grow(&mut self.inner, &reversed, work, monitor),
        };
        // A puzzle that cancels its search may return what it likes.
        if self.inner.states.len() > before && monitor.confirm().is_err() {
            self.fingerprint = None;
        }
        self.confirm_moves(&reversed, monitor)?;
        // A filter is of no more use once the inner layers have its states whole.
        while self.has_filters()
            && (self.outer.first <= self.inner.radius || self.inner.frontier.is_empty())
        {
            monitor.release(self.outer.filters.remove(0).bytes());
            self.outer.first += 1;
        }
        self.audit_new_states(puzzle, monitor).and(has_grown)
    }

    fn add_filter<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        run_sweep: RunSweep<P>,
        monitor: &mut Monitor,
    ) -> Result<bool, StopReason> {
        // The rest is for the search.
        let memory = memory_for(monitor);
        let rest = (memory / 4).min(8 << 20).max(memory / 16);
        let room =
            monitor.memory_left().min(memory.saturating_sub(self.bytes())).saturating_sub(rest);
        let reversed = Reversed::new(puzzle);
        let fill = |monitor: &mut Monitor| {
            let batch = Sweep::<P>::batch_for(monitor);
            let sink = BloomFilter::new(1, 1, monitor)?;
            let sampling = Sweep {
                puzzle,
                reversed: (!is_its_own_reverse(puzzle)).then_some(&reversed),
                roots: self.inner.roots(),
                moves: self.outer.filters.len() as Cost + 1,
                aim: Aim::Fill(&sink),
                batch,
                work: 0.0,
                allowance: u64::MAX,
            };
            let frontier = self.inner.frontier.clone();
            // A filter cannot grow, so its size is estimated first, from the paths below a few
            // states.
            let samples = frontier
                .clone()
                .step_by(frontier.len().div_ceil(SAMPLES).max(LEAST_STRIDE))
                .map(|id| id..id + 1);
            let share = samples.len() as f64 / frontier.len() as f64;
            let mut entries = sampling.over(samples, monitor)?.ends as f64 / share;
            loop {
                let words =
                    BloomFilter::words_for(entries as u64, room).ok_or(StopReason::Memory)?;
                let filter = BloomFilter::new(entries as u64, words, monitor)?;
                let (roots, aim) = (self.inner.roots(), Aim::Fill(&filter));
                let filling = Sweep { roots, aim, work: entries, ..sampling };
                let filled = run_sweep(&filling, monitor)?.ends as f64;
                if filled <= 2.0 * entries {
                    return monitor.confirm().map(|()| filter);
                }
                // Those states were not typical, and a filter that is overfull prunes nothing.
                monitor.release(filter.bytes());
                entries = filled;
            }
        };
        let filter = match monitor.with_scratch_memory(fill) {
            Err(StopReason::Memory) => return Ok(false),
            filled => filled?,
        };
        self.confirm_moves(&reversed, monitor)?;
        monitor.reserve(filter.bytes())?;
        self.outer.first = self.inner.radius + 1;
        self.outer.filters.push(filter);
        Ok(true)
    }

    /// This comes as the table grows, since a search that runs out of time still gives a lower bound.
    fn audit_new_states<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let (inner, new) = (&self.inner, &self.inner.states()[self.sample.seen..]);
        if !monitor.terms.audits || new.len() < Sample::BATCH {
            return Ok(());
        }
        let is_listed = |state: &S| inner.is_source(puzzle, state);
        let audited = Auditor::new(puzzle, way_back(puzzle), Some(&is_listed)).test_new(
            &mut self.sample,
            new,
            monitor,
        );
        // The search's own audit finds the states again.
        audited.map_err(|finding| finding.reason(monitor))
    }

    /// A table that lacks some moves proves nothing, now or later.
    fn confirm_moves(
        &mut self,
        reversed: &Reversed<impl Puzzle>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        reversed
            .confirm()
            .map_err(|lack| monitor.lacks(lack))
            .inspect_err(|_| self.fingerprint = None)
    }

    /// The sweep that looks for a solution of `moves` beyond its `roots`. Only a listing has a
    /// `slack`.
    pub fn sweep<'a, P: Puzzle<State = S>>(
        &'a self,
        puzzle: &'a P,
        roots: Roots<'a, S>,
        moves: Cost,
        slack: Option<Cost>,
        work: f64,
        monitor: &Monitor,
    ) -> Sweep<'a, P> {
        let batch = Sweep::<P>::batch_for(monitor);
        let aim = Aim::Find { inner: &self.inner, outer: &self.outer, slack };
        Sweep { puzzle, reversed: None, roots, moves, aim, batch, work, allowance: u64::MAX }
    }

    /// The canonical solution that begins with `path`, which ends at a goal or in the inner layers.
    pub fn complete<P: Puzzle<State = S>>(
        &self,
        puzzle: &P,
        path: Vec<S>,
        monitor: &mut Monitor,
    ) -> Result<Solution<S, P::Move>, StopReason> {
        let end = &path[path.len() - 1];
        let left = if puzzle.is_goal(end) { Some(0) } else { self.inner.distance(puzzle, end) };
        let cost = path.len() as Cost - 1 + left.ok_or_else(|| monitor.blame(Cause::LostPath))?;
        let is_on_the_way = |state: &S, so_far: Distance| {
            self.inner.distance(puzzle, state) == Some(cost - so_far.cost)
        };
        let path = retrace(puzzle, path, None, monitor)?;
        complete(puzzle, path, Distance::of_moves(cost as u32), is_on_the_way, monitor)
    }
}

/// What the table takes the moves into a state from.
pub(crate) fn way_back(puzzle: &impl Puzzle) -> WayBack {
    if is_its_own_reverse(puzzle) { WayBack::Reversible } else { WayBack::of(puzzle) }
}

/// Then a state is as far from a goal as the goal is from it, and the pruning rule serves both ways.
#[inline(always)]
fn is_its_own_reverse(puzzle: &impl Puzzle) -> bool {
    has_unit_costs(puzzle) && puzzle.layering() == Layering::Reversible
}

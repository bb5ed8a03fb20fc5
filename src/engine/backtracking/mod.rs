//! Backtracking: depth-first search over every path that meets no state twice, in move order.
//!
//! An [`Objective`] says what the search is for: to list solutions, to count them, or to find the
//! greatest reward. A path runs up a *score*, such as its cost, and what lies below a state has a
//! *worth*, such as the number of solutions there. A move to a state on the path is *refused*.
//!
//! The algorithm is `step`, `visit` and `retreat`. The `table` knows which states are on the path,
//! and the worth of those that have been searched. On a tree it finds nothing, so there a `scout`
//! takes the small subtrees by plain recursion. `pace` decides how small.

mod listing;
mod objective;
mod pace;
mod scout;
mod table;

use std::hash::Hash;

pub(crate) use listing::Listing;
pub(crate) use objective::{Objective, Verdict, Worth};
use pace::Pace;
use scout::{Note, Scout};
pub(crate) use table::DEFAULT_BYTES;
use table::{Entry, Stamp, Table};

use crate::model::{Event, Over, StopReason, plain};
use crate::run::{Monitor, Stepped};
use crate::storage::{Id, StateSet, metered};

pub(crate) struct Backtracking<S, M, O: Objective<S, M>> {
    pub objective: O,
    starts: StateSet<S>,
    next_start: usize,
    /// The worth of the starts that have been searched.
    finished: O::Worth,
    path: Vec<Frame<M, O::Worth>>,
    /// How many of its frames the last solution had too.
    unchanged: usize,
    /// The moves that the frames have listed and not tried, each with its state's hash, the next last.
    untried: Vec<(M, S, u32)>,
    /// The way to where a scout gave up, the next step last.
    trail: Vec<Note<O::Worth>>,
    table: Table<S, O::Score, O::Worth>,
    pace: Pace,
    /// How often the loop has gone round. It must look at the clock even if it expands nothing.
    rounds: u64,
}

/// A state on the path.
struct Frame<M, Worth> {
    id: Id,
    /// The move that led to it.
    mv: Option<M>,
    /// Of itself, and of the moves that have been tried.
    worth: Worth,
    moves: Moves,
    /// Where its moves begin in `untried`.
    first_untried: usize,
    /// The earliest visit that has blocked a move from here or below.
    blocked_by: Stamp,
    work_before: u64,
}

/// How many of a state's moves have been listed.
#[derive(Clone, Copy)]
enum Moves {
    Unexpanded,
    First(u32),
    All,
}

impl Moves {
    #[inline]
    fn first(count: usize) -> Result<Self, StopReason> {
        count.try_into().map(Self::First).or(Err(StopReason::Memory))
    }
}

impl<S: Clone + Eq + Hash, M: Clone, O: Objective<S, M>> Backtracking<S, M, O> {
    /// A start that is given twice counts once.
    pub fn new(
        puzzle: &impl Over<S, M>,
        starts: &[S],
        objective: O,
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let mut distinct = StateSet::default();
        for (round, start) in starts.iter().enumerate() {
            monitor.poll_round(round)?;
            distinct.insert(&plain(puzzle), start.clone(), monitor)?;
        }
        Ok(Self {
            objective,
            starts: distinct,
            next_start: 0,
            finished: O::Worth::NOTHING,
            path: Vec::new(),
            unchanged: 0,
            untried: Vec::new(),
            trail: Vec::new(),
            table: Table::new(),
            pace: Pace::new(monitor.tunings()),
            rounds: 0,
        })
    }

    /// Searches on to the next [solution](Verdict::Solution), which is then the [path](Self::path_from),
    /// and gives its score. There is none once every path has been tried.
    pub fn step(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Option<O::Score>> {
        loop {
            self.rounds += 1;
            if self.rounds.is_multiple_of(1 << 10) && monitor.should_yield()?
                || !self.table.has_room(puzzle, monitor)?
            {
                break;
            }
            let (mv, state, hash) = match self.path.last() {
                None => {
                    let Some(start) = self.starts.states().get(self.next_start) else {
                        return Ok(Some(None));
                    };
                    self.next_start += 1;
                    (None, start.clone(), self.table.prefetch(start))
                }
                Some(top) if top.first_untried < self.untried.len() => {
                    let Some((mv, state, hash)) = self.untried.pop() else { continue };
                    monitor.release(puzzle.heap_bytes(&state));
                    (Some(mv), state, hash)
                }
                Some(Frame { moves: Moves::All, .. }) => {
                    self.retreat(puzzle, monitor)?;
                    continue;
                }
                Some(_) if monitor.is_turn_over() => break,
                Some(_) => {
                    self.list_moves(puzzle, monitor)?;
                    continue;
                }
            };
            if let Some(score) = self.visit(puzzle, mv, state, hash, monitor)? {
                return Ok(Some(Some(score)));
            }
        }
        Ok(None)
    }

    /// Extends the path to `state`, unless its worth is plain without that. If the path is then a
    /// solution, this gives its score.
    #[inline(always)]
    fn visit(
        &mut self,
        puzzle: &impl Over<S, M>,
        mv: Option<M>,
        state: S,
        hash: u32,
        monitor: &mut Monitor,
    ) -> Result<Option<O::Score>, StopReason> {
        let known = self.table.find(puzzle, &state, hash);
        if let Some(id) = known.filter(|&id| self.table[id].is_on_path) {
            self.refuse(id, monitor);
            return Ok(None);
        }
        let mut score = O::START;
        if let (Some(top), Some(mv)) = (self.path.last(), &mv) {
            monitor.generate();
            match O::after(puzzle, self.table[top.id].score, self.table.state(top.id), mv, &state) {
                Ok(Some(further)) => score = further,
                Ok(None) => {
                    self.trail.clear();
                    return self.objective.note_overflow().map(|()| None);
                }
                Err(cause) => return Err(monitor.blame(cause)),
            }
        }
        if let Some(id) = known.filter(|&id| self.table.remembers(id)) {
            let Entry { worth, score: then, work, stamp, .. } = self.table[id];
            if let Some(worth) = self.objective.recall(worth, then, score, work) {
                self.pace.note_meeting(work);
                self.add(worth, stamp);
                return Ok(None);
            }
        }
        let (worth, moves, solution) = match self.objective.judge(puzzle, &state, &mut score) {
            Verdict::Leaf(worth) => {
                self.add(worth, Stamp::NEVER);
                return Ok(None);
            }
            Verdict::Solution { worth, goes_on: true } => (worth, Moves::Unexpanded, Some(score)),
            Verdict::Solution { worth, goes_on: false } => (worth, Moves::All, Some(score)),
            Verdict::Branch(worth) => {
                if let Some(worth) = self.scout(puzzle, &state, score, worth, monitor)? {
                    self.add(worth, Stamp::NEVER);
                    return Ok(None);
                }
                match self.trail.pop() {
                    Some(Note { tried, worth }) => (worth, Moves::first(tried)?, None),
                    None => (worth, Moves::Unexpanded, None),
                }
            }
        };
        let entry = self.table.new_entry(score, worth);
        let id = match known {
            Some(id) => {
                self.table[id] = entry;
                id
            }
            None => self.table.insert(puzzle, (state, hash), entry, self.path.len(), monitor)?,
        };
        let (first_untried, work_before) = (self.untried.len(), self.pace.work(monitor));
        let frame =
            Frame { id, mv, worth, moves, first_untried, blocked_by: Stamp::NEVER, work_before };
        metered::push(&mut self.path, frame, monitor)?;
        Ok(solution)
    }

    /// Takes the last state off the path, once all its moves have been tried.
    #[inline(always)]
    fn retreat(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let Some(Frame { id, worth, blocked_by, work_before, .. }) = self.path.pop() else {
            return Ok(());
        };
        self.unchanged = self.unchanged.min(self.path.len());
        self.add(worth, blocked_by);
        let is_on_cycle = blocked_by <= self.table[id].stamp;
        if is_on_cycle && worth != O::Worth::NOTHING {
            self.table.forget_cycles();
        }
        let work = self.pace.work(monitor).wrapping_sub(work_before);
        let is_unwanted =
            work < self.pace.allowance() || self.table.is_overfull(self.path.len(), monitor);
        if self.table.is_newest(id) && is_unwanted {
            return self.table.remove_newest(puzzle, monitor);
        }
        let (entry, work) = (&mut self.table[id], work.try_into().unwrap_or(u32::MAX));
        let stamp = if is_on_cycle { entry.stamp } else { Stamp::NEVER };
        *entry = Entry { is_on_path: false, stamp, worth, work, ..*entry };
        self.pace.note_entry(self.table.len());
        Ok(())
    }

    /// Refuses a move to a state of the path.
    #[inline(always)]
    fn refuse(&mut self, id: Id, monitor: &mut Monitor) {
        let depth = self.path.len() - 1;
        if id != self.path[depth.saturating_sub(1)].id {
            monitor.generate();
        }
        self.pace.note_meeting(0);
        // A move from a state to itself is refused on every path, so nothing depends on this one.
        let is_cycle = id != self.path[depth].id;
        self.add(O::Worth::NOTHING, if is_cycle { self.table[id].stamp } else { Stamp::NEVER });
    }

    /// Ends the move in hand, and adds what it was worth to the state that it was made from.
    #[inline(always)]
    fn add(&mut self, worth: O::Worth, blocked_by: Stamp) {
        self.trail.clear();
        match self.path.last_mut() {
            Some(top) => {
                top.worth = top.worth.and(worth);
                top.blocked_by = top.blocked_by.min(blocked_by);
            }
            None => self.finished = self.finished.and(worth),
        }
    }

    /// Lists more moves of the last state. Few are listed at first, since a solution may come soon.
    /// Then each listing takes as many as it skips, which keeps the time linear.
    #[inline(always)]
    fn list_moves(
        &mut self,
        puzzle: &impl Over<S, M>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let Some((top, before)) = self.path.split_last_mut() else { return Ok(()) };
        let (state, parent) = (self.table.state(top.id), before.last().map(|parent| parent.id));
        let skipped = match top.moves {
            Moves::First(listed) => listed as usize,
            _ => {
                monitor.expand()?;
                let distance = O::distance(self.table[top.id].score);
                puzzle.trace(Event::Expand { state, distance, bound: None });
                0
            }
        };
        let most = skipped.max(monitor.tunings().wide as usize);
        top.moves = Moves::All;
        for (listed, (mv, next)) in puzzle.successors(state).into_iter().skip(skipped).enumerate() {
            if listed == most {
                top.moves = Moves::first(skipped + most)?;
                break;
            }
            // The move straight back is so common that it is refused here, with no lookup.
            if let Some(parent) =
                parent.filter(|&id| self.trail.is_empty() && next == *self.table.state(id))
            {
                top.blocked_by = top.blocked_by.min(self.table[parent].stamp);
                self.pace.note_meeting(0);
                continue;
            }
            monitor.reserve(puzzle.heap_bytes(&next))?;
            let hash = self.table.prefetch(&next);
            metered::push(&mut self.untried, (mv, next, hash), monitor)?;
        }
        self.untried[top.first_untried..].reverse();
        Ok(())
    }

    /// The worth of `state`, if a scout can search all below it. One that gives up leaves a trail.
    #[inline(always)]
    fn scout(
        &mut self,
        puzzle: &impl Over<S, M>,
        state: &S,
        score: O::Score,
        worth: O::Worth,
        monitor: &mut Monitor,
    ) -> Result<Option<O::Worth>, StopReason> {
        let allowance = self.pace.allowance();
        if allowance == 0 || !self.trail.is_empty() {
            return Ok(None);
        }
        Scout::new(puzzle, &mut self.objective, &mut self.trail, allowance, monitor)
            .set_out(state, score, worth)
    }

    /// Each state of the path from `depth` on, after the move that led to it.
    pub fn path_from(
        &self,
        depth: usize,
    ) -> impl ExactSizeIterator<Item = (Option<&M>, &S)> + Clone {
        self.path[depth..].iter().map(|frame| (frame.mv.as_ref(), self.table.state(frame.id)))
    }

    /// How many states the path begins with that it had at the last call.
    pub fn take_unchanged(&mut self) -> usize {
        std::mem::replace(&mut self.unchanged, self.path.len())
    }

    /// The worth of all that has been searched so far.
    pub fn worth(&self) -> O::Worth {
        self.path.iter().fold(self.finished, |sum, frame| sum.and(frame.worth))
    }

    /// Begins a finished search again, with what the table knows.
    pub fn restart(&mut self) {
        (self.next_start, self.finished) = (0, O::Worth::NOTHING);
    }
}

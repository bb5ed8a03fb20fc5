//! Lists every solution up to some cost, with a perimeter's table.
//!
//! It is iterative deepening that goes on after a solution: each pass walks the paths depth first,
//! and gives out those whose length is exactly its threshold. Near the goals, the table tells the
//! walk which moves are worth making. Further out a sweep, which is far quicker than the walk, finds
//! the next path that is: the *lead*. The walk skips all that comes before the lead.

use std::ops::ControlFlow;

use fxhash::FxHashSet;

use super::guided::Guided;
use super::swept::MOST_SURPRISE;
use crate::heuristics::perimeter::{Fan, GoalDistances, RunSweep};
use crate::model::{Cost, Distance, Event, Puzzle, Solution, StopReason, UnitCosts};
use crate::run::Monitor;
use crate::storage::metered;

/// A long sweep begins with at least so many paths, which threads can share out.
const LEAST_ROOTS: usize = 1024;

pub(super) type OnSolution<'c, S, M> = &'c mut dyn FnMut(&Solution<S, M>) -> ControlFlow<()>;

/// A state on a path.
struct Step<P: Puzzle> {
    /// `None` at a start.
    mv: Option<P::Move>,
    state: P::State,
    spent: Distance,
    /// Of the pruning rule.
    run: u32,
}

pub(super) struct Lister<'t, P: Puzzle> {
    puzzle: &'t P,
    table: &'t mut GoalDistances<P::State>,
    run_sweep: RunSweep<'t, P>,
    /// Whether to have leads found. Sweeps follow neither costs nor a strong bound well.
    sweeps: bool,
    /// What the best solution costs.
    optimum: Cost,
    threshold: Distance,
    /// The least estimate that this pass has cut off.
    next_threshold: Option<Distance>,
    path: Vec<Step<P>>,
    /// The steps that are still to be tried, the next one last.
    pending: Vec<Step<P>>,
    /// The rest of the lead, each state with its depth, and the next one last.
    lead: Vec<(u32, P::State)>,
}

impl<'t, P: Puzzle> Lister<'t, P> {
    /// `table` is open, and `best` is a solution that is proved to be so.
    pub fn new(
        puzzle: &'t P,
        table: &'t mut GoalDistances<P::State>,
        run_sweep: RunSweep<'t, P>,
        sweeps: bool,
        best: &Solution<P::State, P::Move>,
        monitor: &Monitor,
    ) -> Self {
        // Any solution of that cost would not do: only the canonical one has nothing before it.
        let (threshold, lead) = match monitor.any_optimal() {
            true if !P::UNIT_COSTS => (Distance { cost: best.cost(), moves: 0 }, Vec::new()),
            true => (best.distance(), Vec::new()),
            false => (best.distance(), as_lead(best.states().to_vec(), 0)),
        };
        let (optimum, next_threshold, path, pending) = (best.cost(), None, Vec::new(), Vec::new());
        Self {
            puzzle,
            table,
            run_sweep,
            sweeps,
            optimum,
            threshold,
            next_threshold,
            path,
            pending,
            lead,
        }
    }

    /// Gives `tell` each solution that costs at most `slack` more than the best.
    pub fn list(
        mut self,
        starts: &[P::State],
        slack: Cost,
        tell: OnSolution<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        let limit = self.optimum.saturating_add(slack).min(monitor.cost_limit());
        loop {
            monitor.begin_pass(self.threshold.cost)?;
            self.puzzle.trace(Event::Pass { threshold: self.threshold.cost });
            let mut seen = FxHashSet::default();
            for start in starts.iter().filter(|&start| seen.insert(start)) {
                let step = Step { mv: None, state: start.clone(), spent: Distance::ZERO, run: 0 };
                self.postpone(step, monitor)?;
            }
            self.pending.reverse();
            self.pass(tell, monitor)?;
            match self.next_threshold.take().filter(|next| next.cost <= limit) {
                Some(next) => self.threshold = next,
                None => return Ok(()),
            }
        }
    }

    fn pass(
        &mut self,
        tell: OnSolution<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Result<(), StopReason> {
        while let Some(step) = self.next_step(monitor)? {
            let (puzzle, spent) = (self.puzzle, step.spent);
            discard(puzzle, &mut self.path, spent.moves as usize, monitor);
            let is_goal = puzzle.is_goal(&step.state);
            let is_wanted = (is_goal || !self.closes_a_loop(&step)) && self.is_within_reach(&step);
            metered::push(&mut self.path, step, monitor)?;
            if is_wanted && is_goal && spent == self.threshold {
                // A puzzle that has cancelled its search may have left out earlier moves.
                monitor.confirm()?;
                if tell(&self.solution()).is_break() {
                    return Err(StopReason::GoodEnough);
                }
            }
            if is_wanted && (!is_goal || spent.moves == 0) {
                self.expand(monitor)?;
            }
        }
        Ok(())
    }

    /// The next step that may lead to a solution, as far as the lead can tell.
    fn next_step(&mut self, monitor: &mut Monitor) -> Result<Option<Step<P>>, StopReason> {
        while let Some(depth) = self.pending.last().map(|step| step.spent.moves) {
            let siblings = self.pending.partition_point(|step| step.spent.moves < depth);
            let on_lead = self.lead.pop().filter(|&(at, _)| at == depth).and_then(|(_, state)| {
                self.pending[siblings..].iter().rposition(|step| step.state == state)
            });
            if let Some(place) = on_lead {
                self.skip_to(siblings + place + 1, monitor);
                return Ok(self.pending.pop());
            }
            self.lead.clear();
            let left = self.threshold.cost.saturating_sub(depth.into());
            if !(P::UNIT_COSTS && self.sweeps && self.table.is_short_of(self.puzzle, left)) {
                return Ok(self.pending.pop());
            }
            match self.find_lead(siblings, left, monitor)? {
                Some(path) => self.lead = as_lead(path, depth),
                None => self.skip_to(siblings, monitor),
            }
        }
        Ok(None)
    }

    /// Leaves so many steps pending. The others may yet have longer solutions.
    fn skip_to(&mut self, count: usize, monitor: &mut Monitor) {
        if count < self.pending.len() {
            let moves = self.threshold.moves.saturating_add(1);
            self.cut_off(match P::UNIT_COSTS {
                true => Distance::of_moves(moves),
                false => Distance { moves, ..self.threshold },
            });
        }
        discard(self.puzzle, &mut self.pending, count, monitor);
    }

    /// The first path from any of the pending steps from `first` on that can end within `left` moves.
    fn find_lead(
        &mut self,
        first: usize,
        left: Cost,
        monitor: &mut Monitor,
    ) -> Result<Option<Vec<P::State>>, StopReason> {
        let (puzzle, siblings) = (self.puzzle, &self.pending[first..]);
        let slack = self.threshold.cost - self.optimum;
        loop {
            // As in a search, a sweep that is far longer than expected gives way to the table.
            let allowance = MOST_SURPRISE * (self.table.searched + LEAST_ROOTS as f64);
            let work = |table: &GoalDistances<P::State>| {
                let unseen = left.saturating_sub(table.radius()) as f64;
                allowance.min(siblings.len() as f64 * table.growth().powf(unseen))
            };
            // That test expects a pass to end half-way, and this one does not.
            while self.table.radius() < left
                && self.table.is_worth_growing(2.0 * work(self.table))
                && self.table.grow(puzzle, self.run_sweep, monitor)?
            {}
            let (table, before) = (&*self.table, monitor.generated());
            let swept = monitor.with_scratch_memory(|monitor| {
                let sources = siblings.iter().rev().map(|step| (step.state.clone(), step.run));
                let mut fan = Fan::new(puzzle, sources, monitor)?;
                let most = LEAST_ROOTS.min(monitor.memory_left() >> 16);
                while fan.frontier.len() < most && fan.radius + table.radius() + 2 < left {
                    fan.widen(puzzle, monitor)?;
                }
                let (moves, work) = (left - fan.radius, work(table));
                let mut sweep = table.sweep(puzzle, fan.roots(), moves, Some(slack), work, monitor);
                sweep.allowance = allowance as u64;
                (self.run_sweep)(&sweep, monitor)
            });
            self.table.searched += (monitor.generated() - before) as f64 + siblings.len() as f64;
            if !matches!(swept, Err(StopReason::TooDeep)) {
                return Ok(swept?.path);
            }
        }
    }

    /// A loop that costs more than this pass's slack is left for the bound to cut off.
    fn closes_a_loop(&self, step: &Step<P>) -> bool {
        let since = step.spent.cost.saturating_sub(self.threshold.cost - self.optimum);
        let mut recent = self.path.iter().rev().take_while(|earlier| earlier.spent.cost >= since);
        recent.any(|earlier| earlier.state == step.state)
    }

    fn is_within_reach(&mut self, Step { state, spent, .. }: &Step<P>) -> bool {
        let left = self.threshold.cost.saturating_sub(spent.cost);
        let bound = Guided::adapt(self.puzzle, self.table).lower_bound_against(state, left);
        let Some(cost) = bound.and_then(|bound| bound.checked_add(spent.cost)) else {
            return false;
        };
        let estimate = match P::UNIT_COSTS {
            true => Distance::of_moves(cost.try_into().unwrap_or(u32::MAX)),
            false => Distance { cost, ..*spent },
        };
        if estimate > self.threshold {
            self.cut_off(estimate);
        }
        estimate <= self.threshold
    }

    fn cut_off(&mut self, estimate: Distance) {
        self.next_threshold = Some(self.next_threshold.map_or(estimate, |next| next.min(estimate)));
    }

    /// Makes the successors of the path's end pending.
    fn expand(&mut self, monitor: &mut Monitor) -> Result<(), StopReason> {
        monitor.expand()?;
        let (puzzle, first, last) = (self.puzzle, self.pending.len(), self.path.len() - 1);
        let Step { ref state, spent, run, .. } = self.path[last];
        let (state, rule) = (state.clone(), puzzle.move_pruning());
        puzzle.trace(Event::Expand { state: &state, distance: Some(spent), bound: None });
        for (round, (mv, next)) in puzzle.successors(&state).into_iter().enumerate() {
            monitor.poll_round(round)?;
            let run = match &rule {
                Some(rule) => rule(run, &mv),
                None => (last == 0 || self.path[last - 1].state != next).then_some(0),
            };
            let Some(run) = run else { continue };
            monitor.generate();
            if let Some(spent) = monitor.add_move(spent, puzzle.cost(&state, &mv, &next))? {
                self.postpone(Step { mv: Some(mv), state: next, spent, run }, monitor)?;
            }
        }
        self.pending[first..].reverse();
        if !self.sweeps {
            self.table.searched += (self.pending.len() - first) as f64;
            if self.table.is_short_of(puzzle, self.threshold.cost)
                && self.table.is_worth_growing(0.0)
            {
                self.table.grow(puzzle, self.run_sweep, monitor)?;
            }
        }
        Ok(())
    }

    fn postpone(&mut self, step: Step<P>, monitor: &mut Monitor) -> Result<(), StopReason> {
        monitor.reserve(self.puzzle.heap_bytes(&step.state))?;
        metered::push(&mut self.pending, step, monitor)
    }

    fn solution(&self) -> Solution<P::State, P::Move> {
        let moves = self.path.iter().filter_map(|step| step.mv.clone()).collect();
        let states = self.path.iter().map(|step| step.state.clone()).collect();
        Solution::new(moves, states, self.threshold.cost)
    }
}

/// `path` begins at this `depth`.
fn as_lead<S>(path: Vec<S>, depth: u32) -> Vec<(u32, S)> {
    (depth..depth + path.len() as u32).zip(path).rev().collect()
}

/// Keeps the first `count` of `steps`, and gives the memory of the others back.
fn discard<P: Puzzle>(puzzle: &P, steps: &mut Vec<Step<P>>, count: usize, monitor: &mut Monitor) {
    monitor.release(steps.drain(count..).map(|step| puzzle.heap_bytes(&step.state)).sum());
}

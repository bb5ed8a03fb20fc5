//! Iterative deepening: depth-first passes under a rising bound.

use super::depth_first::{Ending, Pass, Root};
use super::transpositions::Transpositions;
use crate::cost::{Cost, Distance};
use crate::monitor::Monitor;
use crate::puzzle::Puzzle;
use crate::report::{Outcome, StopReason};
use crate::search::Searched;

/// How far a pass may reach beyond the proven lower bound.
///
/// Reaching further saves passes, but such a pass must go on after its first goal, in case there
/// is a better one.
#[derive(Clone, Copy)]
pub(crate) enum Widening {
    /// Twice as far after every pass.
    Always,
    /// Not at all while each pass takes twice the work of the last, as in textbook IDA*.
    WhenSlow,
}

/// Deepens on this thread, with a table of `table_size` entries or the default.
pub(crate) fn solve<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    widening: Widening,
    table_size: Option<usize>,
    monitor: &mut Monitor,
) -> Searched<P> {
    let mut table = Transpositions::new(puzzle, table_size, monitor.memory_left());
    deepen(puzzle, start, widening, monitor, |pass, allowance, monitor| {
        let last = monitor.expanded().saturating_add(allowance);
        pass.run(puzzle, Root::at(start), &mut table, &|expanded| expanded > last, monitor)
    })
}

/// Calls `run_pass` until one settles the matter. Each gets a number of expansions after which
/// it should be abandoned.
pub(crate) fn deepen<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    widening: Widening,
    monitor: &mut Monitor,
    mut run_pass: impl FnMut(Pass, u64, &mut Monitor) -> Result<Ending<P::State, P::Move>, StopReason>,
) -> Searched<P> {
    let Some(mut proven) = puzzle.lower_bound(start) else {
        return Ok(Outcome::Unsolvable);
    };
    let mut schedule = Schedule { widening, margin: 0, last_work: 0, slow_passes: 0 };
    for number in 1..=u32::MAX {
        monitor.prove(proven);
        if proven > monitor.cost_limit() {
            return Ok(Outcome::NoneWithinBound);
        }
        let bound = proven.saturating_add(schedule.margin).min(monitor.cost_limit());
        let allowance = if bound > proven { schedule.allowance() } else { u64::MAX };
        let floor = Distance { cost: proven, moves: 0 };
        let pass = Pass { number, limit: Distance::any_costing(bound), floor };

        monitor.count_pass();
        let before = monitor.expanded();
        match run_pass(pass, allowance, monitor)? {
            Ending::Solved(solution) => return Ok(Outcome::Solved(solution)),
            Ending::Failed(cutoffs) => {
                let Some(next) = cutoffs.cheapest() else { return cutoffs.conclude(monitor) };
                schedule.adjust(monitor.expanded() - before, next - bound);
                proven = next;
            }
            Ending::Abandoned => schedule.margin /= 4,
        }
    }
    Err(StopReason::Memory)
}

struct Schedule {
    widening: Widening,
    /// How far the next bound lies above the proven one.
    margin: Cost,
    last_work: u64,
    slow_passes: u32,
}

impl Schedule {
    /// Where a narrow space suddenly opens up, a wide pass could take for ever.
    fn allowance(&self) -> u64 {
        self.last_work.saturating_mul(8).saturating_add(1024)
    }

    /// Follows a pass that took `work`, and whose cheapest cutoff lay `gap` above its bound.
    fn adjust(&mut self, work: u64, gap: Cost) {
        /// The first passes are tiny, and their growth says little.
        const PATIENCE: u32 = 3;
        let is_slow = work / 2 < self.last_work;
        self.slow_passes += u32::from(is_slow);
        let widen = match self.widening {
            Widening::Always => true,
            Widening::WhenSlow => is_slow && self.slow_passes > PATIENCE,
        };
        if widen {
            self.margin = self.margin.saturating_mul(2).max(gap);
        } else if work / 4 > self.last_work {
            self.margin /= 2;
        }
        self.last_work = work;
    }
}

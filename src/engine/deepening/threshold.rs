//! Raises the limit from one pass to the next.

use crate::model::Cost;
use crate::run::Monitor;

/// How far a pass may reach beyond the proven lower bound.
///
/// Reaching further saves passes, but such a pass must go on after its first goal, in case there
/// is a better one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Widening {
    /// Twice as far after every pass.
    Always,
    /// Not at all while each pass takes twice the work of the last, as in textbook IDA*.
    WhenSlow,
}

pub(super) struct Threshold {
    /// `None` if the margin is fixed: at nothing, or at all there is.
    widening: Option<Widening>,
    /// No solution costs less. `None` if there is none at all.
    proven: Option<Cost>,
    /// How far the next limit lies above that.
    margin: Cost,
    /// Of the current pass.
    pub limit: Cost,
    /// The expansions of the current pass, and of the last that failed.
    pub work: u64,
    pub last_work: u64,
    slow_passes: u32,
}

impl Threshold {
    pub fn new(proven: Option<Cost>, widening: Widening, monitor: &Monitor) -> Self {
        let margin =
            if widening == Widening::Always && !monitor.terms.widens { Cost::MAX } else { 0 };
        let widening = monitor.terms.widens.then_some(widening);
        Self { widening, proven, margin, limit: 0, work: 0, last_work: 0, slow_passes: 0 }
    }

    /// The least that a solution can cost, by this search or by another that takes turns with it.
    pub fn floor(&mut self, monitor: &mut Monitor) -> Option<Cost> {
        self.proven = self.proven.map(|proven| proven.max(monitor.lower_bound()));
        self.proven.inspect(|&proven| monitor.prove(proven))
    }

    /// The limit of the next pass, unless it would be too high to be of interest.
    pub fn raise(&mut self, floor: Cost, monitor: &Monitor) -> Option<Cost> {
        // A limit above a known solution would only admit worse ones.
        let highest = monitor.best_cost().unwrap_or(Cost::MAX).min(monitor.cost_limit());
        (self.limit, self.work) = (floor.saturating_add(self.margin).min(highest), 0);
        (floor <= highest).then_some(self.limit)
    }

    /// The expansions that the pass has left. Where a narrow space suddenly opens up, a wide pass
    /// could take for ever.
    pub fn allowance(&self) -> u64 {
        if self.widening.is_none() || Some(self.limit) == self.proven {
            return u64::MAX;
        }
        self.last_work.saturating_mul(8).saturating_add(1024).saturating_sub(self.work)
    }

    /// Follows a pass that was abandoned.
    pub fn retreat(&mut self) {
        self.margin /= 4;
    }

    /// Follows a pass that found nothing. No solution costs less than its `cheapest` cutoff.
    pub fn pass_failed(&mut self, cheapest: Cost) {
        /// The first passes are tiny, and their growth says little.
        const PATIENCE: u32 = 3;
        // While each pass doubles the work, all earlier ones together cost no more than the last.
        let is_slow = self.work / 2 < self.last_work;
        self.slow_passes += u32::from(is_slow);
        match self.widening {
            None => {}
            Some(Widening::WhenSlow) if !is_slow || self.slow_passes <= PATIENCE => {
                self.margin >>= u32::from(self.work / 4 > self.last_work);
            }
            Some(_) => self.margin = self.margin.saturating_mul(2).max(cheapest - self.limit),
        }
        (self.proven, self.last_work) = (Some(cheapest), self.work);
    }
}

use super::log::{Guidance, Log, Searched};
use super::path::Path;
use crate::{Cost, Cut, Distance, Incumbent, Monitor, Puzzle, Solution, StopReason, Strategy};

/// Iterative-deepening A* (Korf 1985): one depth-first pass for each threshold, cut off where the
/// cost so far plus the lower bound exceeds it. The next threshold is the lowest that was cut off.
///
/// It skips only the move straight back, and cycles of free moves, so its counts are the published
/// ones. A cyclic puzzle with no solution needs `max_cost` or a budget. A path too deep for the stack
/// stops it as [`TooDeep`](StopReason::TooDeep).
#[derive(Clone, Copy, Debug, Default)]
pub struct IdaStar;

impl<P: Puzzle> Strategy<P> for IdaStar {
    fn name(&self) -> &str {
        "textbook-ida"
    }

    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        let max_cost = monitor.cost_limit();
        let mut log = Log::new(puzzle, Guidance::LowerBound, monitor);
        let mut threshold = log.least_estimate(starts).min(max_cost);
        loop {
            log.prove(threshold);
            log.begin_pass(threshold)?;
            let mut pass = Pass { log: &mut log, threshold, next_threshold: None, found: None };
            for start in starts {
                if let Some(node) = pass.log.start(start).filter(|_| !pass.is_over()) {
                    pass.visit(&Path { node, before: None })?;
                }
            }
            match (pass.found, pass.next_threshold) {
                (None, Some(next)) if next <= max_cost => threshold = next,
                (found, _) => return log.conclude(found, best),
            }
        }
    }
}

struct Pass<'p, 'l, 'm, P: Puzzle> {
    log: &'p mut Log<'l, 'm, P>,
    threshold: Cost,
    next_threshold: Option<Cost>,
    found: Option<Solution<P::State, P::Move>>,
}

impl<P: Puzzle> Pass<'_, '_, '_, P> {
    fn visit(&mut self, path: &Path<P>) -> Result<(), StopReason> {
        let (puzzle, node) = (self.log.puzzle, &path.node);
        let (estimate, Distance { cost, moves }) = (node.estimate(), node.distance);
        // With real costs the pass goes on after a goal, for a path as cheap with fewer moves.
        let is_beaten = self.found.as_ref().is_some_and(|found| found.distance().moves <= moves);
        if estimate > self.threshold || is_beaten {
            self.next_threshold =
                Some(self.next_threshold.map_or(estimate, |next| next.min(estimate)));
            self.log.cut_off(&node.state, Cut::OverLimit);
            return Ok(());
        }
        let mut for_free = path.links().skip(1).take_while(|link| link.node.distance.cost == cost);
        if for_free.any(|link| link.node.state == node.state) {
            self.log.cut_off(&node.state, Cut::Cycle);
            return Ok(());
        }

        if puzzle.is_goal(&node.state) {
            self.found = path.to_solution(puzzle);
            return Ok(());
        }
        path.enter(self.log)?;
        self.log.expand(node)?;
        for (mv, next) in puzzle.successors(&node.state) {
            if let Some(node) = self.log.generate(path.parent(), node, &mv, next)? {
                self.visit(&Path { node, before: Some((path, mv)) })?;
            }
            if self.is_over() {
                break;
            }
        }
        path.leave(self.log);
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.found.as_ref().is_some_and(|found| self.log.is_unbeatable(found.distance()))
    }
}

use super::log::{Guidance, Log, Searched};
use super::path::Path;
use crate::{
    Cost, Cut, Distance, Incumbent, Monitor, Puzzle, Solution, StopReason, Strategy, has_unit_costs,
};

/// Recursive depth-first search: one pass under [`max_cost`](crate::Search::max_cost), with branch
/// and bound.
///
/// It offers each solution as it meets it, so a stopped search has a [`best`](crate::Report::best),
/// and then looks only for better ones. The lower bound prunes. It remembers nothing but its path,
/// on which it never repeats a state; a path too deep for the stack stops it as
/// [`TooDeep`](StopReason::TooDeep).
#[derive(Clone, Copy, Debug, Default)]
pub struct Dfs;

impl<P: Puzzle> Strategy<P> for Dfs {
    fn name(&self) -> &str {
        "textbook-dfs"
    }

    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        let limit = monitor.cost_limit();
        let mut log = Log::new(puzzle, Guidance::LowerBound, monitor);
        log.prove(log.least_estimate(starts));
        let (found, _) = dive(starts, limit, &mut log, best)?;
        log.conclude(found, best)
    }
}

/// The best solution, and the least that one can cost which was cut off.
type Catch<P> = (Option<Solution<<P as Puzzle>::State, <P as Puzzle>::Move>>, Option<Cost>);

/// Tries every loop-free path that may lead to a solution of at most `limit`.
pub(super) fn dive<P: Puzzle>(
    starts: &[P::State],
    limit: Cost,
    log: &mut Log<P>,
    best: &mut Incumbent<P::State, P::Move>,
) -> Result<Catch<P>, StopReason> {
    log.begin_pass(limit)?;
    let mut dive = Dive { log, best, limit, found: None, cheapest_cut: None };
    for start in starts {
        if let Some(node) = dive.log.start(start).filter(|_| !dive.is_over()) {
            dive.visit(&Path { node, before: None })?;
        }
    }
    Ok((dive.found, dive.cheapest_cut))
}

struct Dive<'d, 'l, 'm, 'b, P: Puzzle> {
    log: &'d mut Log<'l, 'm, P>,
    best: &'d mut Incumbent<'b, P::State, P::Move>,
    limit: Cost,
    found: Option<Solution<P::State, P::Move>>,
    cheapest_cut: Option<Cost>,
}

impl<P: Puzzle> Dive<'_, '_, '_, '_, P> {
    fn visit(&mut self, path: &Path<P>) -> Result<(), StopReason> {
        let (puzzle, node) = (self.log.puzzle, &path.node);
        if path.links().skip(1).any(|link| link.node.state == node.state) {
            self.log.cut_off(&node.state, Cut::Cycle);
            return Ok(());
        }
        // The least length of a solution by this path. Any state but a goal is a move from one.
        let is_goal = puzzle.is_goal(&node.state);
        let moves = node.distance.moves + u32::from(!is_goal);
        let cost = node.estimate().max(if has_unit_costs(puzzle) { moves.into() } else { 0 });
        let is_beaten =
            self.found.as_ref().is_some_and(|found| found.distance() <= Distance { cost, moves });
        if cost > self.limit || is_beaten {
            self.cheapest_cut = Some(self.cheapest_cut.map_or(cost, |cut| cut.min(cost)));
            self.log.cut_off(&node.state, Cut::OverLimit);
            return Ok(());
        }

        if is_goal {
            self.found = path.to_solution(puzzle);
            self.found.iter().for_each(|found| self.best.offer(found.clone(), self.log.monitor));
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

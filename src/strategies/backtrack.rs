//! The first solution in move order.

use std::hash::Hash;

use super::stepwise::{Begun, Resumable, Stepwise};
use crate::engine::backtracking::{Backtracking, Listing};
use crate::model::{Puzzle, StopReason};
use crate::run::{Incumbent, Monitor, Outcome, Stepped};

/// Plain depth-first search: is there any solution, or any within
/// [`max_cost`](crate::Search::max_cost)?
///
/// It ends at the first solution that [`backtrack`](crate::Search::backtrack) would list, as
/// [`GoodEnough`](StopReason::GoodEnough). The report has that as [`best`](crate::Report::best).
/// If it finds none, that is a proof. In an endless space it needs `max_cost` or a budget.
///
/// A trace shows some expansions that a textbook would not make, such as turns round a cycle before that
/// is noticed. How many depends on where a stepper pauses, but no solution does.
///
/// ```
/// use fewest::{Backtrack, Outcome, Search};
///
/// let puzzle = fewest::unweighted(1, |&n| [n + 1, n * 2], |&n| n == 10);
/// let report = Search::new(&puzzle).max_cost(6).run(Backtrack);
/// assert_eq!(report.best().unwrap().states(), [1, 2, 3, 4, 5, 10]);
/// assert_eq!(Search::new(&puzzle).max_cost(3).run(Backtrack).outcome(), &Outcome::NoneWithinBound);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Backtrack;

impl Stepwise for Backtrack {
    type Run<P: Puzzle> = Backtracking<P::State, P::Move, Listing>;

    fn begin<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        monitor: &mut Monitor,
    ) -> Begun<Self, P> {
        let bounds = starts.iter().filter_map(|start| puzzle.lower_bound(start));
        monitor.prove(bounds.min().unwrap_or(0));
        Backtracking::new(puzzle, starts, Listing::new(monitor), monitor)
    }
}

impl<S: Clone + Eq + Hash, M: Clone, P: Puzzle<State = S, Move = M>> Resumable<P>
    for Backtracking<S, M, Listing>
{
    fn step(
        &mut self,
        puzzle: &P,
        _: &[S],
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        let Some(found) = self.next_cost(puzzle, monitor)? else { return Ok(None) };
        match found {
            Some(cost) => {
                best.offer(self.solution(puzzle, cost, monitor)?, monitor);
                Err(StopReason::GoodEnough)
            }
            None if self.objective.is_complete(monitor)? => Ok(Some(Outcome::Unsolvable)),
            None => Ok(Some(Outcome::NoneWithinBound)),
        }
    }
}

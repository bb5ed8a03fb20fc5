//! The trait for what carries out a search.

use crate::model::{Puzzle, Solution, StopReason};
use crate::run::{Incumbent, Monitor, Outcome};

/// A way to solve a puzzle.
///
/// Implement one of two methods: [`search`](Self::search), which is the simpler, or
/// [`search_from`](Self::search_from), which sees all the starts and can offer unproved solutions.
///
/// Every strategy gives the same answer, so one of your own should return the
/// [canonical solution](Outcome::Solved) and respect [`Monitor::max_cost`].
/// The [`textbook`](crate::textbook) strategies are five whole ones.
pub trait Strategy<P: Puzzle> {
    /// A short name, for tables.
    fn name(&self) -> &str {
        std::any::type_name::<Self>()
    }

    /// Searches from `start`. An error becomes [`Outcome::Stopped`], with the best lower bound
    /// that `monitor` was told of.
    fn search(
        &self,
        puzzle: &P,
        start: P::State,
        monitor: &mut Monitor<'_>,
    ) -> Result<Outcome<P::State, P::Move>, StopReason> {
        // Each default calls the other, so a strategy that has neither method must stop somehow.
        monitor.descend()?;
        self.search_from(puzzle, &[start], &mut Incumbent::default(), monitor)
    }

    /// What a [`Search`](crate::Search) calls: searches from any of `starts`, and may offer
    /// unproved solutions to `best`.
    ///
    /// By default it calls [`search`](Self::search) for each start in turn. Override it to do
    /// better than that, or to have something to show when stopped. A strategy that wraps another
    /// should forward this too, or it loses the other's unproved solutions.
    ///
    /// ```
    /// use fewest::{Incumbent, Monitor, Outcome, Puzzle, Search, Solution, StopReason, Strategy};
    ///
    /// /// Takes the first move each time.
    /// struct Greedy;
    /// type Searched<P> = Result<Outcome<<P as Puzzle>::State, <P as Puzzle>::Move>, StopReason>;
    ///
    /// impl<P: Puzzle> Strategy<P> for Greedy {
    ///     fn search_from(&self, puzzle: &P, starts: &[P::State], best: &mut Incumbent<P::State, P::Move>, monitor: &mut Monitor) -> Searched<P> {
    ///         let start = starts.first().ok_or(StopReason::Unsupported)?;
    ///         let (mut at, mut steps) = (start.clone(), Vec::new());
    ///         while !puzzle.is_goal(&at) {
    ///             monitor.expand()?;
    ///             let step = puzzle.successors(&at).into_iter().next().ok_or(StopReason::Unsupported)?;
    ///             at = step.1.clone();
    ///             steps.push(step);
    ///         }
    ///         let found = Solution::from_steps(puzzle, start.clone(), steps);
    ///         best.offer(found.ok_or(StopReason::CostOverflow)?, monitor);
    ///         Err(StopReason::GoodEnough)
    ///     }
    /// }
    ///
    /// let report = Search::new(&fewest::unweighted(1, |&n| [n + 1, n * 2], |&n| n == 10)).run(Greedy);
    /// assert_eq!((report.solution(), report.best().map(Solution::cost)), (None, Some(9)));
    /// ```
    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<'_, P::State, P::Move>,
        monitor: &mut Monitor<'_>,
    ) -> Result<Outcome<P::State, P::Move>, StopReason> {
        if let [start] = starts {
            return self.search(puzzle, start.clone(), monitor);
        }
        // What `best` held before may be as good as the canonical solution, without being it.
        let (mut proved, mut failure) = (None::<Solution<_, _>>, Ok(Outcome::Unsolvable));
        for start in starts {
            // Later starts matter only if they do as well as the best yet.
            let max_cost = best.get().map(Solution::cost).or(monitor.max_cost());
            let search = |part: &mut Monitor| self.search(puzzle, start.clone(), part);
            let ended =
                monitor.with_scratch_memory(|monitor| monitor.on_subproblem(max_cost, search));
            match ended {
                Ok(Outcome::Solved(solution)) => {
                    best.offer(solution.clone(), monitor);
                    proved = proved.into_iter().chain([solution]).min_by_key(Solution::distance);
                }
                Ok(Outcome::Unsolvable) => {}
                Ok(Outcome::Stopped(stopped)) => return Err(stopped.reason),
                too_dear @ (Ok(_) | Err(StopReason::CostOverflow)) => failure = too_dear,
                Err(reason) => return Err(reason),
            }
        }
        proved.map_or(failure, |solution| Ok(Outcome::Solved(solution)))
    }
}

/// What [`Strategy::search`] returns.
pub(crate) type Searched<P> =
    Result<Outcome<<P as Puzzle>::State, <P as Puzzle>::Move>, StopReason>;

macro_rules! forward_strategy {
    ($($pointer:ty),*) => {$(
        impl<P: Puzzle, S: Strategy<P> + ?Sized> Strategy<P> for $pointer {
            fn name(&self) -> &str {
                (**self).name()
            }

            fn search(&self, puzzle: &P, start: P::State, monitor: &mut Monitor) -> Searched<P> {
                (**self).search(puzzle, start, monitor)
            }

            #[inline]
            fn search_from(
                &self,
                puzzle: &P,
                starts: &[P::State],
                best: &mut Incumbent<P::State, P::Move>,
                monitor: &mut Monitor,
            ) -> Searched<P> {
                (**self).search_from(puzzle, starts, best, monitor)
            }
        }
    )*};
}
forward_strategy!(&S, Box<S>);

//! The strategy that finds the best solution with a table, and then has a [`Lister`] find the rest.

use std::cell::RefCell;
use std::ops::{ControlFlow, Deref};

use super::lister::Lister;
use super::{Threading, WithTable};
use crate::heuristics::perimeter::RunSweep;
use crate::model::{Cost, Puzzle, Solution};
use crate::run::{Incumbent, Monitor, Outcome, Searched, Strategy};

#[expect(private_bounds, reason = "only the two perimeter strategies make one")]
impl<P: Puzzle, T: Threading<P>, Held: Deref<Target = P>, const HAS_IDA: bool>
    WithTable<'_, T, Held, HAS_IDA>
{
    /// This strategy, made to call `on_solution` with every solution that costs at most `slack` more
    /// than the best: in canonical order, and each as it is found.
    ///
    /// The search is [solved](Outcome::Solved) once the list is complete. If `on_solution` breaks off,
    /// it stops as [`GoodEnough`](crate::StopReason::GoodEnough).
    ///
    /// A solution meets no state twice, ends at its first goal, and has no run that the puzzle's
    /// [pruning rule](Puzzle::move_pruning) calls redundant. A start that is a goal also gets the
    /// ways back to one, but for a step out and straight back. Paths that meet are each followed, so
    /// where they meet very often, or have many different costs,
    /// [`Search::solutions`](crate::Search::solutions) is quicker.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use fewest::{Perimeter, PerimeterTable, Search};
    ///
    /// let steps = |&n: &i32| [n - 1, n + 1, n - 3, n + 3];
    /// let line = fewest::unweighted(0, steps, |&n| n == 4).backwards([4], steps);
    /// let (table, mut found) = (PerimeterTable::new(&line), Vec::new());
    /// let listing = Perimeter.with_table(&table).listing(0, |solution| {
    ///     found.push(solution.states().to_vec());
    ///     ControlFlow::Continue(())
    /// });
    /// assert!(Search::new(&line).run(listing).solution().is_some());
    /// assert_eq!(found, [[0, 1, 4], [0, 3, 4]]);
    /// ```
    pub fn listing(
        self,
        slack: Cost,
        on_solution: impl FnMut(&Solution<P::State, P::Move>) -> ControlFlow<()>,
    ) -> impl Strategy<P> {
        Listing { search: self, slack, on_solution: RefCell::new(on_solution) }
    }
}

struct Listing<Search, F> {
    search: Search,
    slack: Cost,
    on_solution: RefCell<F>,
}

impl<P: Puzzle, T: Threading<P>, Held: Deref<Target = P>, F, const HAS_IDA: bool> Strategy<P>
    for Listing<WithTable<'_, T, Held, HAS_IDA>, F>
where
    F: FnMut(&Solution<P::State, P::Move>) -> ControlFlow<()>,
{
    fn name(&self) -> &str {
        self.search.name()
    }

    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        let search = &self.search;
        search.holding_the_table(puzzle, monitor, |table, monitor| {
            let first = match search.search_with(table, puzzle, starts, best, monitor)? {
                Outcome::Solved(first) => first,
                unsolved => return Ok(unsolved),
            };
            monitor.prove(first.cost());
            best.offer(first.clone(), monitor);
            monitor.with_scratch_memory(|monitor| {
                table.open(puzzle, monitor)?;
                let run_sweep: RunSweep<P> = &|sweep, monitor| search.0.sweep(sweep, monitor);
                let sweeps = search.sweeps_from(puzzle, starts);
                let lister = Lister::new(puzzle, table, run_sweep, sweeps, &first, monitor);
                lister.list(starts, self.slack, &mut *self.on_solution.borrow_mut(), monitor)
            })?;
            Ok(Outcome::Solved(first))
        })
    }
}

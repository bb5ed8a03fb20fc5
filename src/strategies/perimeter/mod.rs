//! Iterative deepening towards a table of the states around the goals.
//!
//! The table gains a layer whenever that costs less than the searching that it saves. `swept` is
//! the quick way, for unit costs and no other bound; `guided` hands the table to IDA* as a
//! heuristic. `with_table` chooses between them, and `listing` goes on to the other solutions.
//! The table itself is in `heuristics/perimeter`.

mod guided;
mod lister;
mod listing;
#[cfg(feature = "parallel")]
mod parallel;
mod swept;
mod task;
mod with_table;

#[cfg(feature = "parallel")]
pub use parallel::ParallelPerimeter;
pub use with_table::WithTable;

use std::ops::Deref;

use self::task::Task;
use super::stepwise::Resumable;
use crate::heuristics::perimeter::{PerimeterTable, Sweep, Swept};
use crate::model::{Puzzle, StopReason};
use crate::run::{Incumbent, Monitor, Outcome, Searched, Stepped, Strategy};

/// IDA* with a heuristic that comes for free: the distances of the states around the goals. A state
/// that is not among them is farther than they all are.
///
/// The table grows in step with the search, as far as the memory budget allows, or to 1 GiB without
/// one. The puzzle's own bound counts too. It needs [`goals`](Puzzle::goals), and either
/// [`predecessors`](Puzzle::predecessors) or [`Layering::Reversible`](crate::Layering::Reversible).
///
/// With unit costs, the table holds the nearest states whole, and each further layer as a Bloom filter
/// of about 12 bits a state. If the heuristic is also 0 at the start, the passes run in batches, which
/// is the quick way. Otherwise IDA* runs with the higher of the two bounds. With costs, the table holds
/// whole states only. The statistics count the table's work too.
///
/// Where paths keep meeting, as on a map, and the table has no room to tell, it
/// [hands over](crate::Stats::handed_over) to [`Bidirectional`](crate::Bidirectional), in all of the memory.
/// If that is too little, the quick way stops as out of memory, and the others go on with IDA*.
///
/// ```
/// use fewest::{Layering, Perimeter, Puzzle, Search};
///
/// /// Sort a stack of pancakes by flipping its top.
/// struct Pancakes([u8; 10]);
///
/// impl Puzzle for Pancakes {
///     type State = [u8; 10];
///     type Move = usize;
///
///     fn start(&self) -> [u8; 10] {
///         self.0
///     }
///     fn successors(&self, stack: &[u8; 10]) -> impl IntoIterator<Item = (usize, [u8; 10])> {
///         (2..=10).map(|count| {
///             let mut flipped = *stack;
///             flipped[..count].reverse();
///             (count, flipped)
///         })
///     }
///     fn is_goal(&self, stack: &[u8; 10]) -> bool {
///         stack.is_sorted()
///     }
///     fn goals(&self) -> Option<impl IntoIterator<Item = [u8; 10]>> {
///         Some([[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]])
///     }
///     fn layering(&self) -> Layering {
///         Layering::Reversible
///     }
/// }
///
/// let stack = Pancakes([1, 3, 5, 7, 9, 0, 2, 4, 6, 8]);
/// let report = Search::new(&stack).run(Perimeter);
/// assert_eq!(report.solution().unwrap().cost(), 10);
/// # assert_eq!(report.solution(), Search::new(&stack).run(fewest::Bidirectional).solution());
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Perimeter;

impl Perimeter {
    /// This strategy with a table that outlasts the search, so that many starts share its cost.
    /// A search of any other puzzle than the table's own stops as [`Unsupported`](crate::StopReason::Unsupported).
    ///
    /// ```
    /// use fewest::puzzles::tiles::{Board, Tiles};
    /// use fewest::{Perimeter, PerimeterTable, Puzzle, Search};
    ///
    /// let goal = Board::new(3, 3, [1, 2, 3, 4, 5, 6, 7, 8, 0])?;
    /// let tiles = Tiles::new(&goal, &goal)?;
    /// let table = PerimeterTable::new(&tiles).expecting(2);
    /// for (cells, moves) in [([8, 1, 3, 4, 0, 2, 7, 6, 5], 14), ([8, 6, 7, 2, 5, 4, 3, 0, 1], 31)] {
    ///     let start = Tiles::new(&Board::new(3, 3, cells)?, &goal)?.start();
    ///     let report = Search::new(&tiles).start_at(start).run(Perimeter.with_table(&table));
    ///     assert_eq!(report.solution().unwrap().cost(), moves);
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_table<P: Puzzle, Held: Deref<Target = P>>(
        self,
        table: &PerimeterTable<Held>,
    ) -> WithTable<'_, Self, Held, true> {
        WithTable(self, table)
    }

    /// As [`with_table`](Self::with_table), for a puzzle with unit costs and little or no bound of
    /// its own. It leaves out the IDA* that others need, and so compiles far sooner. Other costs
    /// stop it as [`Unsupported`](crate::StopReason::Unsupported).
    pub fn sweeping<P: Puzzle, Held: Deref<Target = P>>(
        self,
        table: &PerimeterTable<Held>,
    ) -> WithTable<'_, Self, Held, false> {
        WithTable(self, table)
    }
}

impl<P: Puzzle> Strategy<P> for Perimeter {
    fn name(&self) -> &str {
        "perimeter"
    }

    fn search_from(
        &self,
        puzzle: &P,
        starts: &[P::State],
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Searched<P> {
        self.with_table(&PerimeterTable::new(puzzle)).search_from(puzzle, starts, best, monitor)
    }
}

/// What differs between a search on one thread and on several.
trait Threading<P: Puzzle>: Strategy<P> {
    fn sweep(&self, sweep: &Sweep<P>, monitor: &mut Monitor)
    -> Result<Swept<P::State>, StopReason>;

    /// Calls [`guided::search`].
    fn deepen(
        &self,
        task: Task<P>,
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<P::State, P::Move>>;
}

impl<P: Puzzle> Threading<P> for Perimeter {
    fn sweep(
        &self,
        sweep: &Sweep<P>,
        monitor: &mut Monitor,
    ) -> Result<Swept<P::State>, StopReason> {
        sweep.alone(monitor)
    }

    fn deepen(
        &self,
        task: Task<P>,
        best: &mut Incumbent<P::State, P::Move>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<P::State, P::Move>> {
        let starts = task.starts;
        guided::search(task, best, monitor, |run, guided, best, monitor| {
            run.step(guided, starts, best, monitor)
        })
    }
}

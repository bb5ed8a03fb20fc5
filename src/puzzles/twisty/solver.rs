//! The quickest way to solve a twisty puzzle.

use std::cell::RefCell;
use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;

use super::group::PermutationGroup;
use super::packed::Packed;
use super::pieces::{Position, Turn};
use super::puzzle::Twisty;
use crate::patterns::FileError;
use crate::{
    Cost, Incumbent, Monitor, Outcome, PerimeterTable, Puzzle, Solution, StopReason, Strategy,
};

/// [`Perimeter`](crate::Perimeter) search for the scrambles of one puzzle, on positions that fit
/// the processor's vectors. They share one table, which grows as they need it.
///
/// It uses only the public interface, so a puzzle of your own can be as quick: make the state an
/// array of bytes and a move a [`Shuffle`](crate::Shuffle), give it a pruning rule and
/// `Layering::Reversible`, and run [`Perimeter::sweeping`](crate::Perimeter::sweeping).
///
/// Another puzzle, or another choice of moves or of their metric, stops it as
/// [`Unsupported`](StopReason::Unsupported).
///
/// ```
/// use fewest::Search;
/// use fewest::puzzles::twisty::{Solver, Twisty};
///
/// let cube = Twisty::cube();
/// let solver = Solver::new(&cube);
/// for scramble in cube.scrambles("R U2 F' D \n U D U' D' B")? {
///     let report = Search::new(&scramble.puzzle).run(&solver);
///     let turns = report.solution().unwrap().moves().iter();
///     let names: Vec<_> = turns.map(|&turn| cube.name(turn)).collect();
///     assert_eq!(names.join(" "), ["D' F U2 R'", "B'"][scramble.line - 1]);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Solver {
    form: Box<dyn AnySize + Send + Sync>,
    group: PermutationGroup,
    identity: String,
    threads: usize,
}

impl Solver {
    /// A solver on one thread, with an empty table.
    // Inline, so that only a program that calls this compiles the searches.
    #[inline]
    pub fn new(puzzle: &Twisty) -> Self {
        // The smallest packing that fits is the quickest.
        let form = (Packed::<32>::new(puzzle).map(Tabled::boxed))
            .or_else(|| Packed::<64>::new(puzzle).map(Tabled::boxed))
            .or_else(|| Packed::<128>::new(puzzle).map(Tabled::boxed))
            .unwrap_or_else(|| Tabled::boxed(puzzle.clone()));
        Self { form, group: PermutationGroup::of(puzzle), identity: puzzle.identity(), threads: 1 }
    }

    /// Uses `count` threads, where 0 means one for each core. It needs the feature `parallel`.
    #[cfg(feature = "parallel")]
    pub fn threads(self, count: usize) -> Self {
        Self { threads: count, ..self }
    }

    /// As [`PerimeterTable::expecting`].
    #[inline]
    pub fn expecting(self, scrambles: usize) -> Self {
        Self { form: self.form.expecting(scrambles), ..self }
    }

    /// This solver, made to call `on_solution` with every solution that is at most `slack` moves longer
    /// than the best. See [`WithTable::listing`](crate::WithTable::listing). Turns that commute come in
    /// one order only. It takes one start.
    pub fn listing(
        &self,
        slack: Cost,
        on_solution: impl FnMut(&Solution<Position, Turn>) -> ControlFlow<()>,
    ) -> impl Strategy<Twisty> {
        Listing { solver: self, slack, on_solution: RefCell::new(on_solution) }
    }

    #[inline]
    fn solve(
        &self,
        puzzle: &Twisty,
        start: Position,
        listing: Option<(Cost, OnSolution)>,
        monitor: &mut Monitor,
    ) -> Searched {
        if puzzle.identity() != self.identity {
            return Err(StopReason::Unsupported);
        } else if !self.group.may_reach(&start) {
            return Ok(Outcome::Unsolvable);
        }
        self.form.search(puzzle, start, listing, self.threads, monitor)
    }

    /// The memory that the table takes.
    pub fn table_bytes(&self) -> usize {
        self.form.bytes()
    }

    /// As [`PerimeterTable::saved_bytes`].
    pub fn saved_bytes(&self) -> usize {
        self.form.saved_bytes()
    }

    /// As [`PerimeterTable::save`], under the puzzle's [identity](Twisty::identity).
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        self.form.save(path.as_ref(), &self.identity)
    }

    /// As [`PerimeterTable::load`].
    pub fn load(&self, path: impl AsRef<Path>, max_bytes: usize) -> Result<(), FileError> {
        self.form.load(path.as_ref(), &self.identity, max_bytes)
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("identity", &self.identity).finish_non_exhaustive()
    }
}

type Searched = Result<Outcome<Position, Turn>, StopReason>;
type OnSolution<'c> = &'c mut dyn FnMut(&Solution<Position, Turn>) -> ControlFlow<()>;

impl Strategy<Twisty> for Solver {
    fn name(&self) -> &str {
        "perimeter"
    }

    #[inline]
    fn search(&self, puzzle: &Twisty, start: Position, monitor: &mut Monitor) -> Searched {
        self.solve(puzzle, start, None, monitor)
    }
}

struct Listing<'s, F> {
    solver: &'s Solver,
    slack: Cost,
    on_solution: RefCell<F>,
}

impl<F: FnMut(&Solution<Position, Turn>) -> ControlFlow<()>> Strategy<Twisty> for Listing<'_, F> {
    fn name(&self) -> &str {
        self.solver.name()
    }

    fn search_from(
        &self,
        puzzle: &Twisty,
        starts: &[Position],
        best: &mut Incumbent<Position, Turn>,
        monitor: &mut Monitor,
    ) -> Searched {
        let [start] = starts else { return Err(StopReason::Unsupported) };
        let (mut first, on_solution) = (None, &mut *self.on_solution.borrow_mut());
        let mut tell = |solution: &Solution<_, _>| {
            first.get_or_insert_with(|| solution.clone());
            on_solution(solution)
        };
        let ended =
            self.solver.solve(puzzle, start.clone(), Some((self.slack, &mut tell)), monitor);
        first.into_iter().for_each(|first| best.offer(first, monitor));
        ended
    }
}

/// The puzzle in the form that suits its size, with its table.
struct Tabled<P: Puzzle>(PerimeterTable<Box<P>>);

/// A [`Tabled`] of any size.
trait AnySize {
    fn search(
        &self,
        twisty: &Twisty,
        start: Position,
        listing: Option<(Cost, OnSolution)>,
        threads: usize,
        monitor: &mut Monitor,
    ) -> Searched;
    fn expecting(self: Box<Self>, scrambles: usize) -> Box<dyn AnySize + Send + Sync>;
    fn bytes(&self) -> usize;
    fn saved_bytes(&self) -> usize;
    fn save(&self, path: &Path, identity: &str) -> Result<(), FileError>;
    fn load(&self, path: &Path, identity: &str, max_bytes: usize) -> Result<(), FileError>;
}

impl<P: Puzzle + 'static> Tabled<P>
where
    Self: AnySize + Send + Sync,
{
    fn boxed(puzzle: P) -> Box<dyn AnySize + Send + Sync> {
        // Every turn has its inverse, and the identity is the whole definition.
        Box::new(Self(PerimeterTable::new(Box::new(puzzle)).without_audits()))
    }
}

impl<P: Puzzle<State: From<Position> + Send + Sync, Move = Turn> + Send + Sync + 'static> AnySize
    for Tabled<P>
{
    fn search(
        &self,
        twisty: &Twisty,
        start: Position,
        listing: Option<(Cost, OnSolution)>,
        threads: usize,
        monitor: &mut Monitor,
    ) -> Searched {
        #[cfg(feature = "parallel")]
        let perimeter = crate::ParallelPerimeter.threads(threads);
        #[cfg(not(feature = "parallel"))]
        let (perimeter, _) = (crate::Perimeter, threads);
        let (strategy, packed) = (perimeter.sweeping(&self.0), start.clone().into());
        let unpack = |found: &Solution<P::State, Turn>| {
            crate::replay(twisty, start.clone(), found.moves()).or(Err(StopReason::FaultyPuzzle))
        };
        let outcome = match listing {
            Some((slack, on_solution)) => {
                let mut told = Ok(ControlFlow::Continue(()));
                let tell = |found: &_| {
                    told = unpack(found).map(|solution| on_solution(&solution));
                    told.unwrap_or(ControlFlow::Break(()))
                };
                let outcome =
                    strategy.listing(slack, tell).search(self.0.puzzle(), packed, monitor);
                told.and(outcome)
            }
            None => strategy.search(self.0.puzzle(), packed, monitor),
        };
        Ok(match outcome? {
            Outcome::Solved(found) => Outcome::Solved(unpack(&found)?),
            Outcome::Unsolvable => Outcome::Unsolvable,
            Outcome::NoneWithinBound => Outcome::NoneWithinBound,
            Outcome::Stopped(stopped) => Outcome::Stopped(stopped),
        })
    }

    fn expecting(self: Box<Self>, scrambles: usize) -> Box<dyn AnySize + Send + Sync> {
        Box::new(Self(self.0.expecting(scrambles)))
    }

    fn bytes(&self) -> usize {
        self.0.bytes()
    }

    fn saved_bytes(&self) -> usize {
        self.0.saved_bytes()
    }

    fn save(&self, path: &Path, identity: &str) -> Result<(), FileError> {
        self.0.save(path, identity)
    }

    fn load(&self, path: &Path, identity: &str, max_bytes: usize) -> Result<(), FileError> {
        self.0.load(path, identity, max_bytes)
    }
}

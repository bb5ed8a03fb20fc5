use std::fmt;

use super::a_star::AStarRun;
use super::anytime::AnytimeRun;
use super::bidirectional::BidirectionalRun;
use super::{AStar, Anytime, Bfs, Bidirectional, Dfs, IdaStar, StrategyKind};
use crate::engine::deepening::{Deepening, Widening};
use crate::model::{Puzzle, Solution, StopReason, blind};
use crate::run::{
    Budget, Incumbent, Ledger, Monitor, Outcome, Progress, Report, Search, Searched, Settings,
};

/// A search that runs a slice at a time. See [`Search::stepper`].
#[must_use = "it searches only when it is stepped"]
pub struct Stepper<P: Puzzle> {
    puzzle: P,
    settings: Settings,
    run: Run<P::State, P::Move>,
    ledger: Ledger,
    best: Option<Solution<P::State, P::Move>>,
    report: Option<Report<P::State, P::Move>>,
}

/// A strategy that a [`Stepper`] can run: any built-in one that needs no threads.
#[diagnostic::on_unimplemented(
    note = "a stepper runs only built-in strategies that need no threads, given by value"
)]
pub trait Steppable: sealed::Planned {}

mod sealed {
    #[derive(Clone, Copy)]
    pub enum Plan {
        Bfs,
        AStar,
        Bidirectional,
        Dfs(super::Dfs),
        IdaStar(super::IdaStar),
        Anytime(super::Anytime),
    }

    pub trait Planned {
        fn plan(self) -> Plan;
    }
}
use sealed::{Plan, Planned};

macro_rules! steppable {
    ($($strategy:ty => $plan:expr,)*) => {$(
        impl Steppable for $strategy {}

        impl Planned for $strategy {
            fn plan(self) -> Plan {
                $plan(self)
            }
        }
    )*};
}
steppable! {
    Bfs => |_| Plan::Bfs,
    AStar => |_| Plan::AStar,
    Bidirectional => |_| Plan::Bidirectional,
    Dfs => Plan::Dfs,
    IdaStar => Plan::IdaStar,
    Anytime => Plan::Anytime,
    &StrategyKind => |kind: &StrategyKind| (*kind).plan(),
    StrategyKind => |kind| match kind {
        StrategyKind::Bfs => Plan::Bfs,
        StrategyKind::AStar => Plan::AStar,
        StrategyKind::Bidirectional => Plan::Bidirectional,
        StrategyKind::Dfs => Dfs::default().plan(),
        StrategyKind::IdaStar => IdaStar::default().plan(),
        StrategyKind::Anytime => Anytime::default().plan(),
    },
}

enum Run<S, M> {
    Planned(Plan, Vec<S>),
    /// Without its lower bound, A* is breadth-first search.
    Bfs(Box<AStarRun<S, M>>),
    AStar(Box<AStarRun<S, M>>),
    Bidirectional(Option<Box<BidirectionalRun<S, M>>>),
    Deepening(Box<Deepening<S, M>>),
    Anytime(Box<AnytimeRun<S, M>>),
}

impl<P: Puzzle + Clone> Search<'_, '_, P> {
    /// Sets up a search that runs a slice at a time, as between the frames of a game.
    ///
    /// The stepper has a clone of the puzzle, and borrows nothing. For a puzzle that is large, or
    /// not `Clone` as one from [`from_fn`](crate::from_fn) is not, search an `Arc` of it or a
    /// reference to it: `Search::new(&&puzzle)`. It is `Send` if the puzzle, its
    /// states and its moves are.
    ///
    /// This search's starts, bound and budget cover the whole, with only the time inside
    /// [`step`](Stepper::step) counted. Its callbacks are not called: ask the stepper instead.
    ///
    /// ```
    /// use fewest::{AStar, Budget, Search};
    ///
    /// let puzzle = fewest::unweighted(1, |&n| [n + 1, n * 2], |&n| n == 1000);
    /// let mut stepper = Search::new(&puzzle).stepper(AStar);
    /// let report = loop {
    ///     if let Some(report) = stepper.step(Budget::new().nodes(100)) {
    ///         break report;
    ///     }
    ///     println!("at least {} moves", stepper.progress().lower_bound);
    /// };
    /// assert_eq!(report.solution().unwrap().cost(), 14);
    /// ```
    pub fn stepper(&self, strategy: impl Steppable) -> Stepper<P> {
        let (settings, monitor) = (self.settings.clone(), &mut self.settings.monitor(None));
        let run =
            self.with_starts(monitor, |starts, _| Run::Planned(strategy.plan(), starts.to_vec()));
        Stepper {
            puzzle: self.puzzle.clone(),
            settings,
            run,
            ledger: monitor.ledger,
            best: None,
            report: None,
        }
    }
}

impl<P: Puzzle> Stepper<P> {
    /// Searches on until `slice` runs out of nodes or time, or is cancelled, which gives `None`.
    /// Once the search has ended, this and every later call give its report.
    ///
    /// A slice of any time, or of one node, makes some progress. A memory limit in it ends the search, as the
    /// search's own does. What the search has stored is freed when the stepper is dropped.
    pub fn step(&mut self, slice: Budget) -> Option<Report<P::State, P::Move>> {
        if self.report.is_none() {
            self.settings.budget.clock = self.settings.budget.clock.or(slice.clock);
            let monitor = &mut self.settings.monitor(None);
            monitor.ledger = self.ledger;
            monitor.resume(self.ledger.stats);
            let mut best = Incumbent { solution: self.best.take(), on_improvement: None };
            match monitor
                .for_slice(&slice, |monitor| {
                    resume(&mut self.run, &self.puzzle, &mut best, monitor)
                })
                .transpose()
            {
                Some(ended) => self.report = Some(best.report(ended, monitor)),
                None => (self.best, _) = (best.solution, monitor.finish()),
            }
            self.ledger = monitor.ledger;
        }
        self.report.clone()
    }

    /// How far the search has come.
    pub fn progress(&self) -> Progress {
        self.ledger.progress()
    }

    /// The best solution yet, proved or not.
    pub fn best(&self) -> Option<&Solution<P::State, P::Move>> {
        self.report.as_ref().map_or(self.best.as_ref(), Report::best)
    }
}

fn resume<P: Puzzle>(
    run: &mut Run<P::State, P::Move>,
    puzzle: &P,
    best: &mut Incumbent<P::State, P::Move>,
    monitor: &mut Monitor,
) -> Searched<P> {
    match run {
        Run::Planned(plan, starts) => {
            *run = begin(*plan, puzzle, starts, monitor)?;
            resume(run, puzzle, best, monitor)
        }
        Run::Bfs(run) => run.resume(&blind(puzzle), best, monitor),
        Run::AStar(run) => run.resume(puzzle, best, monitor),
        Run::Bidirectional(Some(run)) => run.resume(puzzle, monitor),
        Run::Bidirectional(None) => Ok(Outcome::Unsolvable),
        Run::Deepening(run) => run.resume(puzzle, best, monitor),
        Run::Anytime(run) => run.resume(puzzle, best, monitor),
    }
}

fn begin<P: Puzzle>(
    plan: Plan,
    puzzle: &P,
    starts: &[P::State],
    monitor: &mut Monitor,
) -> Result<Run<P::State, P::Move>, StopReason> {
    let mut deepening = |widening, table_size| {
        Run::Deepening(Deepening::new(puzzle, starts, widening, table_size, monitor).into())
    };
    Ok(match plan {
        Plan::Dfs(dfs) => deepening(Widening::Always, dfs.table_size),
        Plan::IdaStar(ida) => deepening(Widening::WhenSlow, ida.table_size),
        Plan::Bfs => Run::Bfs(AStarRun::new(&blind(puzzle), starts, monitor)?.into()),
        Plan::AStar => Run::AStar(AStarRun::new(puzzle, starts, monitor)?.into()),
        Plan::Bidirectional => {
            Run::Bidirectional(BidirectionalRun::new(puzzle, starts, monitor)?.map(Box::new))
        }
        Plan::Anytime(anytime) => {
            Run::Anytime(AnytimeRun::new(anytime, puzzle, starts, monitor).into())
        }
    })
}

impl<P: Puzzle> fmt::Debug for Stepper<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stepper").field("progress", &self.progress()).finish_non_exhaustive()
    }
}

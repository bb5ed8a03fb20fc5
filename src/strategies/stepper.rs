use std::fmt;
use std::hash::Hash;

use super::anytime::AnytimeRun;
use super::hand_overs::{BestFirstRun, DeepeningRun};
use super::{
    AStar, Anytime, Bfs, Bidirectional, Dfs, FirstPath, Greedy, IdaStar, StrategyKind,
    WeightedAStar,
};
use crate::engine::best_first::Order;
use crate::engine::bidirectional::BothEnds;
use crate::engine::deepening::Widening;
use crate::model::{Over, Puzzle, Solution, StopReason, blind};
use crate::run::{
    Budget, Incumbent, Ledger, Monitor, Outcome, Progress, Report, Search, Settings, Stepped,
};

/// A search that runs a slice at a time. See [`Search::stepper`].
#[must_use = "it searches only when it is stepped"]
pub struct Stepper<P: Puzzle> {
    puzzle: P,
    settings: Settings,
    starts: Vec<P::State>,
    run: Run<P::State, P::Move>,
    ledger: Ledger,
    best: Option<Solution<P::State, P::Move>>,
    report: Option<Report<P::State, P::Move>>,
}

/// A strategy that a [`Stepper`] can run: any built-in one that needs no threads, but for the
/// [`textbook`](crate::textbook) ones.
#[diagnostic::on_unimplemented(
    note = "a stepper runs only the tuned strategies that need no threads, given by value"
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
        FirstPath,
        Weighted(super::WeightedAStar),
        Greedy,
        Stop(super::StopReason),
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
    FirstPath => |_| Plan::FirstPath,
    WeightedAStar => Plan::Weighted,
    Greedy => |_| Plan::Greedy,
    &StrategyKind => |kind: &StrategyKind| (*kind).plan(),
    StrategyKind => |kind| match kind {
        StrategyKind::Bfs => Plan::Bfs,
        StrategyKind::AStar => Plan::AStar,
        StrategyKind::Bidirectional => Plan::Bidirectional,
        StrategyKind::Dfs => Dfs::default().plan(),
        StrategyKind::IdaStar => IdaStar::default().plan(),
        StrategyKind::Anytime => Anytime::default().plan(),
        _ => Plan::Stop(StopReason::Unsupported),
    },
}

enum Run<S, M> {
    Planned(Plan),
    Bfs(Box<BestFirstRun<S, M>>),
    BestFirst(Box<BestFirstRun<S, M>>),
    Bidirectional(Box<BothEnds<S, M>>),
    Deepening(Box<DeepeningRun<S, M>>),
    Anytime(Box<AnytimeRun<S, M>>),
}

impl<P: Puzzle + Clone> Search<'_, '_, P> {
    /// Sets up a search that runs a slice at a time, as between the frames of a game.
    ///
    /// The stepper has a clone of the puzzle, and borrows nothing. For a puzzle that is large or
    /// not `Clone`, search an `Arc` of it, or a reference to it: `Search::new(&&puzzle)`. It is
    /// `Send` if the puzzle, its states and its moves are.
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
        let starts = self.with_starts(monitor, |starts, _| Ok(starts.to_vec()));
        Stepper {
            puzzle: self.puzzle.clone(),
            settings,
            run: Run::Planned(
                starts.as_ref().map_or_else(|&reason| Plan::Stop(reason), |_| strategy.plan()),
            ),
            starts: starts.unwrap_or_default(),
            ledger: std::mem::take(&mut monitor.ledger),
            best: None,
            report: None,
        }
    }
}

impl<P: Puzzle> Stepper<P> {
    /// Searches on until `slice` runs out of nodes or time, or is cancelled, which gives `None`.
    /// Once the search has ended, this and every later call give its report. A puzzle that gives up
    /// must cancel the search's own budget, since cancelling a slice is only a pause.
    ///
    /// A slice of any time, or of one node, makes some progress. A memory limit in it holds for that
    /// slice alone, and ends the search if it is not enough. What the search has stored is freed when
    /// the stepper is dropped.
    pub fn step(&mut self, slice: Budget) -> Option<Report<P::State, P::Move>> {
        if self.report.is_none() {
            self.settings.budget.clock = self.settings.budget.clock.or(slice.clock);
            let monitor = &mut self.settings.monitor(None);
            monitor.ledger = std::mem::take(&mut self.ledger);
            monitor.resume(monitor.ledger.stats);
            let mut best = Incumbent { solution: self.best.take(), on_improvement: None };
            let step = |monitor: &mut Monitor| {
                self.run.step(&self.puzzle, &self.starts, &mut best, monitor)
            };
            match monitor.for_slice(&slice, step).transpose() {
                Some(ended) => self.report = Some(best.report(ended, monitor)),
                None => (self.best, _) = (best.solution, monitor.finish()),
            }
            self.ledger = std::mem::take(&mut monitor.ledger);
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

impl<S: Clone + Eq + Hash, M: Clone> Run<S, M> {
    fn step(
        &mut self,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        best: &mut Incumbent<S, M>,
        monitor: &mut Monitor,
    ) -> Stepped<Outcome<S, M>> {
        match self {
            Self::Planned(plan) => {
                *self = Self::new(*plan, puzzle, starts, monitor)?;
                Ok(None)
            }
            Self::Bfs(run) => run.step(&blind(puzzle), starts, best, monitor),
            Self::BestFirst(run) => run.step(puzzle, starts, best, monitor),
            Self::Bidirectional(run) => run.step(puzzle, monitor),
            Self::Deepening(run) => run.step(puzzle, starts, best, monitor),
            Self::Anytime(run) => run.step(puzzle, starts, best, monitor),
        }
    }

    fn new(
        plan: Plan,
        puzzle: &impl Over<S, M>,
        starts: &[S],
        monitor: &mut Monitor,
    ) -> Result<Self, StopReason> {
        let mut deepening = |widening, table_size| {
            Ok(Self::Deepening(
                DeepeningRun::new(puzzle, starts, widening, table_size, monitor).into(),
            ))
        };
        let order = match plan {
            Plan::Dfs(dfs) => return deepening(Widening::Always, dfs.table_size),
            Plan::IdaStar(ida) => return deepening(Widening::WhenSlow, ida.table_size),
            Plan::Bfs => {
                return Ok(Self::Bfs(BestFirstRun::blind(&blind(puzzle), starts, monitor)?.into()));
            }
            Plan::Bidirectional => {
                return Ok(Self::Bidirectional(BothEnds::new(puzzle, starts, monitor)?.into()));
            }
            Plan::Anytime(anytime) => return Ok(Self::Anytime(AnytimeRun::new(anytime).into())),
            Plan::Stop(reason) => return Err(reason),
            Plan::AStar => Order::optimal(monitor),
            Plan::FirstPath => Order::AsGiven,
            Plan::Weighted(weighted) => weighted.order()?,
            Plan::Greedy => Order::Greedy,
        };
        Ok(Self::BestFirst(BestFirstRun::new(puzzle, starts, order, monitor)?.into()))
    }
}

impl<P: Puzzle> fmt::Debug for Stepper<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stepper").field("progress", &self.progress()).finish_non_exhaustive()
    }
}

//! Running each configuration on each instance.

use std::cell::RefCell;
use std::convert::Infallible;
use std::error::Error;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use super::{Csv, Label, Results, Run};
use crate::analysis::text::printable;
use crate::messages::messages;
use crate::model::{Cost, Puzzle};
use crate::run::{Budget, Cancel, Progress, Report, Search, Strategy};

const STATUS_INTERVAL: Duration = Duration::from_millis(100);

/// Instances and labelled configurations, to be run each on each. See [the module](super).
#[must_use]
pub struct Experiment<'a, P: Puzzle> {
    instances: Instances<'a, P>,
    names: Vec<Label>,
    configurations: Vec<(Arc<str>, Configuration<'a, P>)>,
    budget: Budget,
    max_cost: Option<Cost>,
    on_progress: Option<OnStatus<'a>>,
}

enum Instances<'a, P: Puzzle> {
    Starts(&'a P, Vec<P::State>),
    Puzzles(Vec<P>),
}

/// Makes the run of a trial, under the labels of the instance and of the configuration.
type Configuration<'a, P> = Box<dyn FnMut(&Trial<P>, Label, Arc<str>) -> Run + 'a>;
type OnStatus<'a> = Box<dyn FnMut(&Status) + 'a>;

impl<'a, P: Puzzle> Experiment<'a, P> {
    /// An experiment whose instances are `starts` of one puzzle.
    pub fn on_starts(puzzle: &'a P, starts: impl IntoIterator<Item = P::State>) -> Self {
        Self::on(Instances::Starts(puzzle, Vec::from_iter(starts)))
    }

    /// An experiment whose instances are `puzzles`, each from its own start.
    pub fn on_puzzles(puzzles: impl IntoIterator<Item = P>) -> Self {
        Self::on(Instances::Puzzles(Vec::from_iter(puzzles)))
    }

    fn on(instances: Instances<'a, P>) -> Self {
        let (names, configurations, budget, max_cost, on_progress) = Default::default();
        Self { instances, names, configurations, budget, max_cost, on_progress }
    }

    /// Labels the instances, in order. One that gets no name goes by its number, from 1.
    pub fn named(mut self, names: impl IntoIterator<Item: fmt::Display>) -> Self {
        let names = names.into_iter().take(self.instances.len());
        self.names = Vec::from_iter(names.map(|name| name.to_string().into()));
        self
    }

    /// Limits the work of each run. Cancelling its handle ends the whole experiment.
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// Gives each run this [`max_cost`](Search::max_cost).
    pub fn max_cost(mut self, limit: Cost) -> Self {
        self.max_cost = Some(limit);
        self
    }

    /// Adds a strategy, under its [name](Strategy::name).
    pub fn strategy(self, strategy: impl Strategy<P> + 'a) -> Self {
        let name = strategy.name().to_owned();
        self.configuration(&name, move |trial| trial.search().run(&strategy))
    }

    /// Adds several strategies, such as [`StrategyKind::ALL`](crate::StrategyKind::ALL).
    pub fn strategies(self, strategies: impl IntoIterator<Item: Strategy<P> + 'a>) -> Self {
        strategies.into_iter().fold(self, Self::strategy)
    }

    /// Adds any way to solve an instance: with other settings, say, or another heuristic. A label
    /// that is taken already gets a number after it.
    ///
    /// ```
    /// use fewest::analysis::experiment::Experiment;
    /// use fewest::{AStar, WithHeuristic};
    ///
    /// let line = fewest::unweighted(0_i64, |&n| [n - 1, n + 1], |&n| n == 0);
    /// let guided = WithHeuristic::new(&line, |n: &i64| Some(n.unsigned_abs()));
    /// let results = Experiment::on_starts(&line, [50])
    ///     .configuration("any optimal", |trial| trial.search().any_optimal().run(AStar))
    ///     .configuration("guided", |trial| trial.search_of(&guided).run(AStar))
    ///     .run();
    /// assert_eq!(results.runs()[1].stats.expanded, 50);
    /// ```
    pub fn configuration<S, M>(
        mut self,
        label: &str,
        mut solve: impl FnMut(&Trial<P>) -> Report<S, M> + 'a,
    ) -> Self {
        let (mut unique, mut number) = (label.to_owned(), 1);
        while self.configurations.iter().any(|(taken, _)| **taken == unique) {
            number += 1;
            unique = format!("{label} ({number})");
        }
        let run = move |trial: &Trial<P>, instance, label| Run::new(instance, label, &solve(trial));
        self.configurations.push((unique.into(), Box::new(run)));
        self
    }

    /// Calls `callback` about ten times a second, within runs too, and once at the end.
    pub fn on_progress(mut self, callback: impl FnMut(&Status) + 'a) -> Self {
        self.on_progress = Some(Box::new(callback));
        self
    }

    /// Runs every configuration on the first instance, then on the second, and so on.
    pub fn run(self) -> Results {
        self.run_each(|_| Ok::<_, Infallible>(())).0
    }

    /// As [`run`](Self::run), and writes each run to `out` as soon as it ends. See [`Csv`].
    pub fn run_to_csv(self, out: impl io::Write) -> Result<Results, CsvError> {
        let (results, written) = match Csv::new(out) {
            Ok(mut csv) => self.run_each(|run| csv.write(run)),
            Err(error) => (Results::default(), Err(error)),
        };
        match written {
            Ok(()) => Ok(results),
            Err(source) => Err(CsvError { source, results }),
        }
    }

    fn run_each<E>(
        mut self,
        mut on_run: impl FnMut(&Run) -> Result<(), E>,
    ) -> (Results, Result<(), E>) {
        let total = self.instances.len() * self.configurations.len();
        let (mut runs, mut spent, mut ended) = (Vec::with_capacity(total), Duration::ZERO, Ok(()));
        let watcher = self.on_progress.map(|tell| RefCell::new(Watcher { tell, due: spent }));
        let mut names = self.names.into_iter();
        'instances: for number in 0..self.instances.len() {
            let name = names.next().unwrap_or_else(|| Label::numbered(number + 1));
            let (puzzle, start) = self.instances.get(number);
            for (label, configuration) in &mut self.configurations {
                let (finished, name, label) = (runs.len(), &name, &*label);
                let on_progress = watcher.as_ref().map(|watcher| {
                    move |progress: &Progress| {
                        let (running, elapsed) =
                            (Some((&**name, &**label)), spent + progress.stats.elapsed);
                        watcher.borrow_mut().offer(&Status { finished, total, running, elapsed });
                    }
                });
                let on_progress = on_progress.as_ref().map(|tell| tell as _);
                let (budget, max_cost) = (&self.budget, self.max_cost);
                let trial = Trial { puzzle, start, budget, max_cost, on_progress };
                let run = configuration(&trial, name.clone(), label.clone());
                (spent, ended) = (spent + run.stats.elapsed, on_run(&run));
                runs.push(run);
                if ended.is_err() || budget.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
                    break 'instances;
                }
            }
        }
        if let Some(mut watcher) = watcher.map(RefCell::into_inner) {
            (watcher.tell)(&Status { finished: runs.len(), total, running: None, elapsed: spent });
        }
        (Results { runs }, ended)
    }
}

impl<P: Puzzle> Instances<'_, P> {
    fn len(&self) -> usize {
        match self {
            Self::Starts(_, starts) => starts.len(),
            Self::Puzzles(puzzles) => puzzles.len(),
        }
    }

    fn get(&self, number: usize) -> (&P, Option<&P::State>) {
        match self {
            Self::Starts(puzzle, starts) => (puzzle, Some(&starts[number])),
            Self::Puzzles(puzzles) => (&puzzles[number], None),
        }
    }
}

impl<P: Puzzle> fmt::Debug for Experiment<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Experiment")
            .field("instances", &self.instances.len())
            .finish_non_exhaustive()
    }
}

/// One instance, as a [configuration](Experiment::configuration) is handed it.
pub struct Trial<'t, P: Puzzle> {
    puzzle: &'t P,
    start: Option<&'t P::State>,
    budget: &'t Budget,
    max_cost: Option<Cost>,
    on_progress: Option<&'t dyn Fn(&Progress)>,
}

impl<'t, P: Puzzle> Trial<'t, P> {
    /// The instance's puzzle.
    pub fn puzzle(&self) -> &'t P {
        self.puzzle
    }

    /// A search of the instance, with the experiment's budget and cost limit.
    pub fn search(&self) -> Search<'t, 't, P> {
        self.set_up(self.puzzle)
    }

    /// The same search of a variant of the puzzle, such as one
    /// [with another heuristic](crate::WithHeuristic). It starts where the instance does. If the
    /// instances differ in more than that, make the variant from [`puzzle`](Self::puzzle).
    pub fn search_of<'p, Q: Puzzle<State = P::State>>(&self, puzzle: &'p Q) -> Search<'p, 't, Q> {
        let search = self.set_up(puzzle);
        if self.start.is_some() { search } else { search.start_at(self.puzzle.start()) }
    }

    fn set_up<'p, Q: Puzzle<State = P::State>>(&self, puzzle: &'p Q) -> Search<'p, 't, Q> {
        let search = Search::new(puzzle).budget(self.budget.clone());
        let search = self.start.cloned().into_iter().fold(search, Search::start_at);
        let search = self.max_cost.into_iter().fold(search, Search::max_cost);
        self.on_progress.into_iter().fold(search, Search::on_progress)
    }
}

impl<P: Puzzle> fmt::Debug for Trial<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trial").field("budget", self.budget).finish_non_exhaustive()
    }
}

/// How far an experiment has come. It prints as one line. See [`Experiment::on_progress`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Status<'s> {
    /// How many runs have ended.
    pub finished: usize,
    /// How many there are to be.
    pub total: usize,
    /// The labels of the instance and the configuration that are being run; `None` at the end.
    pub running: Option<(&'s str, &'s str)>,
    /// The time that the searches have taken.
    pub elapsed: Duration,
}

impl fmt::Display for Status<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { finished, total, running, elapsed } = self;
        let now =
            running.map(|(instance, label)| printable(&format!("; now {label} on {instance}")));
        let (seconds, now) = (elapsed.as_secs_f64(), now.unwrap_or_default());
        f.pad(&format!("{finished} of {total} runs in {seconds:.1} s{now}"))
    }
}

/// Each search reports as it begins and ends, which for quick ones is far too often.
struct Watcher<'a> {
    tell: OnStatus<'a>,
    due: Duration,
}

impl Watcher<'_> {
    fn offer(&mut self, status: &Status) {
        if status.elapsed >= self.due {
            self.due = status.elapsed + STATUS_INTERVAL;
            (self.tell)(status);
        }
    }
}

/// The CSV could not be written, which ended the experiment.
#[derive(Debug)]
#[non_exhaustive]
pub struct CsvError {
    /// Why.
    pub source: io::Error,
    /// The runs that had ended, with the one that was not written.
    pub results: Results,
}

messages! {
    CsvError,
    Self { source, .. } => "cannot write the CSV: {source}",
}

impl Error for CsvError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(&self.source)
    }
}

//! What the user has asked for, taken as a whole.

use std::path::Path;

use fewest::{Cost, StrategyKind};

use crate::args::games::{Game, Goal, Pegs, Tiles, Twisty};
use crate::args::{Compare, Explore, Manner, Options, Solve};
use crate::error::Error;
use crate::input::is_standard;
use crate::output::destination;
use crate::strategy::Name;

/// Programs count on these rows. Anytime search would add little, since its proof is IDA*'s.
const COMPARED: [StrategyKind; 5] = [
    StrategyKind::Bfs,
    StrategyKind::Dfs,
    StrategyKind::IdaStar,
    StrategyKind::AStar,
    StrategyKind::Bidirectional,
];

pub struct Request {
    pub task: Task,
    pub game: Game,
    pub options: Options,
}

pub enum Task {
    Solve(Solve),
    Compare(Compare),
    Explore(Explore),
}

impl Request {
    /// Refuses options that clash and outputs that are unfit, before any work is done.
    pub fn check(&self) -> Result<(), Error> {
        let conflict = |one: &str, other: &str| Err(Error::Conflict(one.into(), other.into()));
        let outputs = self.outputs();
        if self.strategy() == Name::Perimeter || self.compared(1).contains(&Name::Perimeter) {
            if !self.is_twisty() {
                return Err(Error::NoDefinition);
            } else if self.is_traced() && self.strategy() == Name::Perimeter {
                return conflict(outputs[0].0, "--strategy perimeter");
            }
        }
        match &self.task {
            Task::Solve(Solve { count: Some(_), .. }) => self.check_listing("--count")?,
            Task::Solve(Solve { slack: Some(_), .. }) => self.check_listing("--slack")?,
            Task::Explore(Explore { symmetry: true, .. }) if self.is_twisty() => {
                return Err(Error::NoSymmetry);
            }
            _ => {}
        }
        match (&self.task, outputs.first()) {
            (Task::Solve(_) | Task::Explore(_), Some((option, _))) if self.is_batch() => {
                return conflict(
                    option,
                    if self.options.batch { "--batch" } else { "--scrambles" },
                );
            }
            (Task::Explore(_), Some((option, _))) if self.options.limit.is_some() => {
                return conflict(option, "--limit");
            }
            _ => {}
        }
        let printed = outputs.iter().filter(|(_, path)| is_standard(path));
        let mut printed = printed.map(|(option, _)| format!("{option} -"));
        if let Some(first) = printed.next()
            && let Some(second) = printed.next().or(self.options.json.then(|| "--json".into()))
        {
            return conflict(&first, &format!("{second}, which also prints to standard output"));
        }
        destination::check(&self.inputs(), &outputs)
    }

    /// Refuses what cannot go with a list of solutions, which `option` has asked for.
    pub fn check_listing(&self, option: &str) -> Result<(), Error> {
        let other = match (self.outputs().first(), self.strategy()) {
            (Some((output, _)), _) => output.to_string(),
            (_, Name::Perimeter) => return Ok(()),
            (_, name) if self.is_twisty() => {
                format!("--strategy {name}: only perimeter lists here")
            }
            (_, Name::Backtrack) => "--strategy backtrack, which proves nothing shortest".into(),
            _ => return Ok(()),
        };
        Err(Error::Conflict(option.into(), other))
    }

    /// The values of `--count` and `--slack`.
    pub fn listing(&self) -> (Option<u64>, Option<Cost>) {
        if let Task::Solve(task) = &self.task { (task.count, task.slack) } else { (None, None) }
    }

    pub fn is_listing(&self) -> bool {
        self.listing() != (None, None)
    }

    pub fn is_batch(&self) -> bool {
        self.options.batch || matches!(self.game, Game::Twisty(Twisty { scrambles: Some(_), .. }))
    }

    pub fn is_traced(&self) -> bool {
        matches!(&self.task, Task::Solve(task) if task.trace.is_some() || task.dot.is_some())
    }

    /// Whether an output file of `-` takes the place of the usual results.
    pub fn prints_a_file(&self) -> bool {
        self.outputs().iter().any(|(_, path)| is_standard(path))
    }

    /// Whether this is classic peg solitaire, where all solutions are equally long.
    pub fn is_solitaire(&self) -> bool {
        matches!(self.game, Game::Pegs(Pegs { jumps_only: true, .. }))
    }

    /// Whether it is plain backtracking with nothing to keep it from going deep.
    pub fn backtracks_without_limit(&self) -> bool {
        self.strategy() == Name::Backtrack && self.options.limit.is_none()
    }

    pub fn manner(&self) -> Manner {
        match &self.task {
            Task::Solve(Solve { manner, .. }) | Task::Compare(Compare { manner, .. }) => *manner,
            Task::Explore(_) => Manner::default(),
        }
    }

    /// What `solve` runs: the strategy that is named, or else the one that suits the puzzle.
    pub fn strategy(&self) -> Name {
        match (&self.task, &self.game) {
            (Task::Solve(Solve { strategy: Some(named), .. }), _) => *named,
            _ if self.is_solitaire() && self.manner().any_optimal => Name::ANYTIME,
            (_, Game::Twisty(_)) if !self.is_traced() => Name::Perimeter,
            (_, Game::Jump(_)) => Name::BFS,
            (_, Game::Pegs(_) | Game::Tiles(_) | Game::Twisty(_)) => Name::IDA,
        }
    }

    /// What `compare` runs.
    pub fn compared(&self, threads: usize) -> Vec<Name> {
        match &self.task {
            Task::Compare(task) if !task.strategies.is_empty() => task.strategies.clone(),
            _ => {
                let parallel = (threads > 1).then_some(Name::ParallelIda);
                let own = self.is_twisty().then_some(Name::Perimeter);
                COMPARED.map(Name::Kind).into_iter().chain(parallel).chain(own).collect()
            }
        }
    }

    pub fn is_twisty(&self) -> bool {
        matches!(self.game, Game::Twisty(_))
    }

    fn inputs(&self) -> Vec<&Path> {
        match &self.game {
            Game::Jump(jump) => Vec::from_iter(jump.file.as_deref()),
            Game::Tiles(Tiles { file, goal: Goal::File(goal), .. }) => vec![file, goal],
            Game::Tiles(Tiles { file, .. }) | Game::Pegs(Pegs { file, .. }) => vec![file],
            Game::Twisty(Twisty { definition, scrambles, .. }) => {
                scrambles.as_deref().into_iter().chain([&**definition]).collect()
            }
        }
    }

    /// Each file to be written, after its option.
    fn outputs(&self) -> Vec<(&'static str, &Path)> {
        let named = match &self.task {
            Task::Solve(task) => vec![("--trace", &task.trace), ("--dot", &task.dot)],
            Task::Compare(task) => vec![("--csv", &task.csv), ("--plot", &task.plot)],
            Task::Explore(task) => vec![("--dot", &task.dot)],
        };
        named.into_iter().filter_map(|(option, path)| Some((option, path.as_deref()?))).collect()
    }
}

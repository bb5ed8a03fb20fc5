//! Finds which pattern tables a goal can have, and loads or builds them.

use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;
use fewest::StopReason;
use fewest::patterns::{BuildError, FileError, PatternBuilder, PatternTable};
use fewest::puzzles::tiles::{Board, Group, Partition, Patterns};

use super::cost;
use crate::args::games::Heuristic;
use crate::context::Context;
use crate::games::aid::{Aid, Allowance};
use crate::games::folder::{Folder, loading_time};
use crate::machine;
use crate::output;

/// On larger boards the groups are so small that their tables are used only when asked for.
const MAX_CELLS_UNASKED: usize = 25;
/// A search this quick is not worth leaving files behind for.
const MIN_HEAD_START: Duration = Duration::from_millis(100);

pub struct Cache<'a> {
    folder: Folder,
    heuristic: Option<Heuristic>,
    builds_unasked: bool,
    /// That of the whole run, since a build holds up every thread that needs it.
    context: &'a Context<'a>,
    /// How many puzzles the run has, and so how many time limits a build can draw on.
    puzzles: u32,
}

#[derive(Clone)]
pub struct LoadedPatterns {
    pub patterns: Arc<Patterns>,
    /// What they take from the memory for searching. Only large tables count.
    pub bytes: usize,
}

/// What a goal has, and what it could get.
pub struct Choice {
    pub tables: Aid<Option<LoadedPatterns>>,
    /// Better tables, to be tried in this order until some can be had.
    upgrades: Vec<Source>,
}

struct Source {
    partition: Partition,
    cells: usize,
    is_large: bool,
    may_build: bool,
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("the large pattern tables take {0}, which is more memory than there is to spare")]
    TooLarge(ByteSize),
    #[error("a pattern table is missing")]
    Missing,
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Build(#[from] BuildError),
}

impl<'a> Cache<'a> {
    pub fn new(
        context: &'a Context<'a>,
        heuristic: Option<Heuristic>,
        builds_unasked: bool,
        puzzles: usize,
    ) -> Self {
        let (folder, puzzles) = (Folder::open(), puzzles.try_into().unwrap_or(u32::MAX));
        Self { folder, heuristic, builds_unasked, context, puzzles }
    }

    /// Whether [`upgrade`](Self::upgrade) would have to build tables.
    pub fn must_build(&self, choice: &Choice) -> bool {
        choice.tables.can_improve()
            && choice.upgrades.first().is_some_and(|source| !self.missing(source).is_empty())
    }

    /// The best tables that the time and the memory allow, or else those `at_hand`.
    pub fn upgrade(
        &self,
        choice: &Choice,
        at_hand: Option<LoadedPatterns>,
        puzzle: &Context,
    ) -> Option<LoadedPatterns> {
        for (tried, source) in (1..).zip(&choice.upgrades) {
            let obtained = self.obtain(source, puzzle);
            self.context.progress.show(String::new());
            let instead = match tried < choice.upgrades.len() || at_hand.is_some() {
                true => "smaller pattern tables",
                false => "the Manhattan distance in place of pattern tables",
            };
            match obtained {
                Ok(tables) => return Some(tables),
                Err(Failure::Build(BuildError::Stopped(StopReason::Cancelled))) => break,
                Err(failure) => self.warn(format!("{failure}; using {instead}")),
            }
        }
        at_hand
    }

    pub fn choice(&self, goal: &Board) -> Choice {
        let (mut at_hand, cells) = (None, goal.tiles().len());
        let standard = |may_build| Source {
            partition: Partition::standard(goal),
            cells,
            is_large: false,
            may_build,
        };
        let large = |may_build| {
            Some(Source { partition: Partition::large(goal)?, cells, is_large: true, may_build })
        };
        let upgrades: Vec<Source> = match self.heuristic {
            Some(Heuristic::Manhattan) => Vec::new(),
            Some(Heuristic::Patterns) => vec![standard(true)],
            Some(Heuristic::LargePatterns) => {
                let large = large(true);
                if large.is_none() {
                    let size = format!("{}x{}", goal.width(), goal.height());
                    self.note(format!(
                        "only 4x4 and 5x5 have large pattern tables, so {size} gets the usual ones"
                    ));
                }
                large.into_iter().chain([standard(true)]).collect()
            }
            None if cells > MAX_CELLS_UNASKED => Vec::new(),
            None => {
                at_hand = self.obtain(&standard(false), self.context).ok();
                let large = large(false).filter(|large| {
                    self.missing(large).is_empty()
                        && cost::bytes(&large.groups()) <= self.context.memory / 2
                });
                let may_build = at_hand.is_none() && self.builds_unasked;
                large.into_iter().chain(may_build.then(|| standard(true))).collect()
            }
        };
        let head_start = upgrades.first().map(|source| {
            let loading = loading_time(cost::bytes(&source.groups()) as u64);
            let building = cost::building(&self.missing(source), self.context.threads);
            Allowance::time(MIN_HEAD_START.max(loading + building))
        });
        Choice { tables: Aid::new(at_hand, head_start), upgrades }
    }

    fn missing(&self, source: &Source) -> Vec<Group> {
        source
            .partition
            .distinct_groups()
            .filter(|group| self.folder.find(&group.file_name()).is_none())
            .collect()
    }

    fn obtain(&self, source: &Source, puzzle: &Context) -> Result<LoadedPatterns, Failure> {
        let groups = source.groups();
        let bytes = if source.is_large { cost::bytes(&groups) } else { 0 };
        if bytes > self.context.memory {
            return Err(Failure::TooLarge(ByteSize(bytes as u64)));
        }
        let (mut tables, mut missing) = (Vec::new(), Vec::new());
        for (place, group) in groups.iter().enumerate() {
            let file = self.folder.find(&group.file_name());
            match file.map(|path| PatternTable::load(group.clone(), path)) {
                Some(Ok(table)) => tables.push(table),
                unusable if source.may_build => {
                    if let Some(Err(error)) = unusable {
                        self.note(format!("{error}; rebuilding it"));
                    }
                    missing.push((place, group.clone()));
                }
                Some(Err(error)) => return Err(error.into()),
                None => return Err(Failure::Missing),
            }
        }

        let (places, missing): (Vec<_>, Vec<_>) = missing.into_iter().unzip();
        if !missing.is_empty() {
            let held = cost::bytes(&groups) - cost::bytes(&missing);
            let mut builder = self.builder(&missing, held, source.is_large, puzzle);
            let mut is_storing = true;
            for (place, group) in places.into_iter().zip(missing) {
                // No budget covers a group's moves, and they cannot fail cleanly, so the room must be there.
                let needed = cost::moves_bytes(&group, source.cells);
                if machine::reservable(needed) < needed {
                    return Err(BuildError::Stopped(StopReason::Memory).into());
                }
                let table = builder.build(group)?;
                // Stored at once, so that a build that is stopped loses only one.
                if is_storing
                    && let Err(problem) =
                        self.folder.store(&table.pattern().file_name(), |path| table.save(path))
                {
                    self.warn(format!("the pattern tables cannot be cached: {problem}"));
                    is_storing = false;
                }
                tables.insert(place, table);
            }
        }
        let patterns = Patterns::new(&source.partition, tables).expect("each group has its table");
        Ok(LoadedPatterns { patterns: patterns.into(), bytes })
    }

    /// A builder for `groups`, beside tables of `held` bytes. A long build is announced.
    fn builder(
        &self,
        groups: &[Group],
        held: usize,
        is_long: bool,
        puzzle: &Context,
    ) -> PatternBuilder<'a> {
        let Context { progress, threads, memory, .. } = self.context;
        // The other half is for searching without these tables, should they not be ready by then.
        let time = puzzle.time_left().map(|left| (left / 2).saturating_mul(self.puzzles));
        let budget = self.context.budget(time).memory(memory.saturating_sub(held));
        let builder = PatternBuilder::new().threads(*threads).budget(budget);
        if !is_long {
            return builder.on_progress(|built| progress.building(built));
        }
        let cost = cost::describe(groups, held, *threads);
        self.note(format!("building large pattern tables, once, which takes {cost}"));
        let states: usize = groups.iter().map(cost::states).sum();
        builder.on_progress(move |built| {
            let percent = 100 * built.stats.expanded / states as u64;
            progress.show(format!("building large pattern tables: {percent}%"));
        })
    }

    fn note(&self, message: String) {
        self.context.progress.suspend(|| output::note(message));
    }

    fn warn(&self, message: String) {
        self.context.progress.suspend(|| output::warning(message));
    }
}

impl Source {
    fn groups(&self) -> Vec<Group> {
        self.partition.distinct_groups().collect()
    }
}

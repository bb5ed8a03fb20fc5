//! Keeps pattern tables in memory for this run, and in a folder for the next.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fewest::StopReason;
use fewest::patterns::{BuildError, FileError, FileProblem, PatternBuilder};
use fewest::puzzles::tiles::{Board, Patterns};

use crate::context::Context;
use crate::output;

pub struct Cache<'a> {
    folder: Option<PathBuf>,
    /// That of the whole run, since a build holds up every thread that needs it.
    context: &'a Context<'a>,
    /// How many puzzles the run has, and so how many time limits a build can draw on.
    puzzles: u32,
    by_goal: Mutex<HashMap<Board, Entry>>,
}

enum Entry {
    Ready(Arc<Patterns>),
    /// With the reason, unless there simply is no file.
    NotStored(Option<FileError>),
    /// Building failed, and would again.
    Unavailable,
}

impl<'a> Cache<'a> {
    pub fn new(context: &'a Context<'a>, puzzles: usize) -> Self {
        let chosen = std::env::var_os("FEWEST_CACHE_DIR").filter(|folder| !folder.is_empty());
        let folder = chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("fewest")));
        let puzzles = puzzles.try_into().unwrap_or(u32::MAX);
        Self { folder, context, puzzles, by_goal: Mutex::default() }
    }

    /// The tables, if they need no building.
    pub fn load(&self, goal: &Board) -> Option<Arc<Patterns>> {
        self.entry(&mut self.lock(), goal).patterns()
    }

    /// The tables, unless building them takes too much time or memory.
    pub fn load_or_build(&self, goal: &Board, puzzle: &Context) -> Option<Arc<Patterns>> {
        let mut by_goal = self.lock();
        let entry = self.entry(&mut by_goal, goal);
        if let Entry::NotStored(error) = entry {
            if let Some(error) = error {
                self.context.progress.aside(|| output::note(format!("{error}; rebuilding it")));
            }
            *entry = self.build(goal, puzzle);
            self.context.progress.show(String::new());
        }
        entry.patterns()
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Board, Entry>> {
        self.by_goal.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn entry<'m>(&self, by_goal: &'m mut HashMap<Board, Entry>, goal: &Board) -> &'m mut Entry {
        let is_absent = |error: &FileError| {
            let absences = [ErrorKind::NotFound, ErrorKind::NotADirectory];
            matches!(&error.problem, FileProblem::Io(error) if absences.contains(&error.kind()))
        };
        by_goal.entry(goal.clone()).or_insert_with(|| {
            match self.folder.as_ref().map(|folder| Patterns::load(goal, folder)) {
                Some(Ok(patterns)) => Entry::Ready(patterns.into()),
                Some(Err(error)) if !is_absent(&error) => Entry::NotStored(Some(error)),
                _ => Entry::NotStored(None),
            }
        })
    }

    fn build(&self, goal: &Board, puzzle: &Context) -> Entry {
        let Context { progress, threads, .. } = self.context;
        let warn = |message: String| progress.aside(|| output::warning(message));
        let builder =
            PatternBuilder::new().threads(*threads).on_progress(|built| progress.building(built));
        // The other half is for searching without tables, should these not be ready by then.
        let time = puzzle.time_left().map(|left| (left / 2).saturating_mul(self.puzzles));
        match Patterns::build(goal, &mut builder.budget(self.context.budget(time))) {
            Ok(patterns) => {
                if let Err(problem) = self.store(&patterns) {
                    warn(format!("the pattern tables cannot be cached: {problem}"));
                }
                Entry::Ready(patterns.into())
            }
            Err(BuildError::Stopped(StopReason::Cancelled)) => Entry::Unavailable,
            Err(error) => {
                warn(format!("{error}; using the Manhattan distance in place of pattern tables"));
                Entry::Unavailable
            }
        }
    }

    fn store(&self, patterns: &Patterns) -> Result<(), StoreError> {
        let folder = self.folder.as_ref().ok_or(StoreError::NoFolder)?;
        std::fs::create_dir_all(folder)
            .map_err(|error| StoreError::Folder(folder.clone(), error))?;
        Ok(patterns.save(folder)?)
    }
}

#[derive(Debug, thiserror::Error)]
enum StoreError {
    #[error("there is no cache folder; FEWEST_CACHE_DIR can name one")]
    NoFolder,
    #[error("{}: {}", .0.display(), .1)]
    Folder(PathBuf, std::io::Error),
    #[error(transparent)]
    File(#[from] FileError),
}

impl Entry {
    fn patterns(&self) -> Option<Arc<Patterns>> {
        if let Self::Ready(patterns) = self { Some(patterns.clone()) } else { None }
    }
}

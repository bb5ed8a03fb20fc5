//! Solves scrambles with one table, which is loaded once that is worth the time, and stored if it
//! was costly.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytesize::ByteSize;
use fewest::puzzles::twisty::{Solver, Twisty};

use super::aid::{Aid, Allowance};
use super::folder::{Folder, loading_time};
use crate::context::Context;
use crate::output;
use crate::tasks::answer::Answer;
use crate::threads::lock;

/// Storing a table may add about a tenth to the time that a run has searched for.
const COSTLY_SECONDS_PER_BYTE: f64 = 10e-9;
/// A run this quick is not worth leaving a file behind for.
const MIN_COSTLY: Duration = Duration::from_secs(1);

pub struct SharedPerimeter {
    solver: Aid<Arc<Solver>>,
    scrambles: usize,
    folder: Folder,
    file_name: String,
    /// The size of the stored table, unless it is missing or has proved unfit.
    stored_bytes: Mutex<Option<u64>>,
    searched: Mutex<Duration>,
}

impl SharedPerimeter {
    pub fn new(puzzle: &Twisty, scrambles: usize, threads: usize) -> Self {
        let (folder, file_name) = (Folder::open(), puzzle.identity() + ".perimeter");
        let stored =
            folder.find(&file_name).and_then(|path| path.metadata().ok()).map(|file| file.len());
        let empty = Solver::new(puzzle).threads(threads).expecting(scrambles);
        let solver = Aid::new(empty.into(), stored.map(loading_time).map(Allowance::time));
        Self {
            solver,
            scrambles,
            folder,
            file_name,
            stored_bytes: stored.into(),
            searched: Mutex::default(),
        }
    }

    pub fn solve<'v>(&self, puzzle: &'v Twisty, context: &mut Context) -> Answer<'v> {
        let load = |_, context: &Context| self.load(puzzle, context).into();
        let answer =
            self.solver.search(Allowance::default(), context, load, |solver, allowed, context| {
                Answer::new(context.search(puzzle, allowed.budget(context)).run(&**solver), puzzle)
            });
        *lock(&self.searched) += answer.stats.elapsed;
        answer
    }

    fn load(&self, puzzle: &Twisty, context: &Context) -> Solver {
        let solver = Solver::new(puzzle).threads(context.threads).expecting(self.scrambles);
        // The rest of the memory is for the search.
        let loaded =
            self.folder.find(&self.file_name).map(|path| solver.load(path, context.memory / 8 * 7));
        if let Some(Err(error)) = loaded {
            context.progress.suspend(|| output::note(format!("{error}; rebuilding it")));
            *lock(&self.stored_bytes) = None;
        }
        solver
    }

    /// Stores the table, if it was costly and is larger than the one that is stored.
    pub fn store(&self) {
        let solver = self.solver.at_hand();
        let bytes = solver.saved_bytes() as u64;
        let costly = Duration::from_secs_f64(bytes as f64 * COSTLY_SECONDS_PER_BYTE);
        if bytes <= lock(&self.stored_bytes).unwrap_or(0)
            || *lock(&self.searched) < costly.max(MIN_COSTLY)
        {
            return;
        }
        match self.folder.store(&self.file_name, |path| solver.save(path)) {
            Ok(path) => output::note(format!(
                "{} keeps a table of {} for the next run",
                path.display(),
                ByteSize(bytes)
            )),
            Err(problem) => output::warning(format!("the table cannot be cached: {problem}")),
        }
    }
}

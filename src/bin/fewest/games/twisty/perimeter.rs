//! Solves scrambles with one table, which is loaded once that is worth the time, and stored if it
//! was costly.

use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use fewest::StopReason;
use fewest::puzzles::twisty::{Position, Solver, Turn, Twisty};

use crate::context::Context;
use crate::games::folder::Folder;
use crate::output;
use crate::tasks::answer::Answer;

const LOADING_SECONDS_PER_BYTE: f64 = 0.5e-9;
/// Storing a table may add about a tenth to the time that a run has searched for.
const COSTLY_SECONDS_PER_BYTE: f64 = 10e-9;
/// A run this quick is not worth leaving a file behind for.
const MIN_COSTLY: Duration = Duration::from_secs(1);

pub struct Perimeter {
    solver: Solver,
    scrambles: usize,
    folder: Folder,
    file_name: String,
    /// The stored table, until it is loaded.
    unloaded: Option<PathBuf>,
    stored_bytes: u64,
    searched: Duration,
}

impl Perimeter {
    pub fn new(puzzle: &Twisty, scrambles: usize, threads: usize) -> Self {
        let (folder, file_name) = (Folder::open(), puzzle.identity() + ".perimeter");
        let unloaded = folder.find(&file_name);
        let stored_bytes =
            unloaded.iter().flat_map(|path| path.metadata()).map(|file| file.len()).sum();
        let solver = Solver::new(puzzle).threads(threads).expecting(scrambles);
        Self {
            solver,
            scrambles,
            folder,
            file_name,
            unloaded,
            stored_bytes,
            searched: Duration::ZERO,
        }
    }

    /// Loads the stored table only after searching for about as long as that takes.
    pub fn solve(&mut self, puzzle: &Twisty, context: &mut Context) -> Answer<Position, Turn> {
        let loading = Duration::from_secs_f64(self.stored_bytes as f64 * LOADING_SECONDS_PER_BYTE);
        let head_start = self.unloaded.is_some().then(|| loading.saturating_sub(self.searched));
        let answer =
            self.search(puzzle, head_start.into_iter().chain(context.time_left()).min(), context);
        let is_hard = answer.stop_reason() == Some(StopReason::Time)
            && context.time_left() != Some(Duration::ZERO);
        let Some(path) = self.unloaded.take_if(|_| is_hard) else { return answer };

        self.solver = Solver::new(puzzle).threads(context.threads).expecting(self.scrambles);
        // The rest of the memory is for the search.
        if let Err(error) = context.wait_for(|run| self.solver.load(path, run.memory / 8 * 7)) {
            context.progress.aside(|| output::note(format!("{error}; rebuilding it")));
            self.stored_bytes = 0;
        }
        self.search(puzzle, context.time_left(), context).after(answer)
    }

    /// Stores the table, if it was costly and is larger than the one that is stored.
    pub fn store(&self) {
        let bytes = self.solver.table_bytes() as u64;
        let costly = Duration::from_secs_f64(bytes as f64 * COSTLY_SECONDS_PER_BYTE);
        if bytes <= self.stored_bytes || self.searched < costly.max(MIN_COSTLY) {
            return;
        }
        match self.folder.store(&self.file_name, |path| self.solver.save(path)) {
            Ok(path) => output::note(format!(
                "{} keeps a table of {} for the next run",
                path.display(),
                ByteSize(bytes)
            )),
            Err(problem) => output::warning(format!("the table cannot be cached: {problem}")),
        }
    }

    fn search(
        &mut self,
        puzzle: &Twisty,
        time: Option<Duration>,
        context: &Context,
    ) -> Answer<Position, Turn> {
        let answer = Answer::from(context.search(puzzle, time).run(&self.solver));
        self.searched += answer.stats.elapsed;
        answer
    }
}
